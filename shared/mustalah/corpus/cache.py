"""Encoded answers, kept for repeated questions."""

import threading
from collections.abc import Callable, Hashable
from time import monotonic
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from mustalah.answers import EncodedAnswer
from mustalah.store.store import Store

_CAPACITY_BYTES = 64 * 2**20
# Counted for each entry, so that many empty answers fill the cache too.
_ENTRY_BYTES = 2**16


class _CachedAnswer(NamedTuple):
    revision: int
    answered: float
    answer: EncodedAnswer

    def size(self) -> int:
        return len(self.answer.content) + _ENTRY_BYTES


class AnswerCache:
    """Keeps an answer while its corpus is unchanged. Identical questions that arrive together share one computation.

    For `patience` seconds, an answer may also miss documents of jobs that are still running.
    """

    def __init__(self, store: Store, patience: float = 0.0) -> None:
        self._store, self._patience = store, patience
        self._entries = LRUCache[Hashable, _CachedAnswer](_CAPACITY_BYTES, _CachedAnswer.size)
        self._computing: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, corpus: str, question: Hashable, compute: Callable[[], EncodedAnswer]) -> EncodedAnswer:
        key, revision, required = (
            (corpus, question),
            self._store.revision(corpus),
            self._store.required_revision(corpus),
        )
        with self._lock:
            computing = self._computing.setdefault(key, threading.Lock())
        with computing:
            with self._lock:
                kept = self._entries.get(key)
            is_recent = kept and (kept.revision >= revision or monotonic() - kept.answered < self._patience)
            if kept and is_recent and kept.revision >= required:
                return kept.answer
            revision, answer = self._store.revision(corpus), compute()
            if (entry := _CachedAnswer(revision, monotonic(), answer)).size() <= _CAPACITY_BYTES:
                with self._lock:
                    self._entries[key] = entry
            return answer
