"""Answers kept for repeated questions."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from time import monotonic
from typing import Any, NamedTuple, TypeVar, cast

Answer = TypeVar("Answer")

_CAPACITY = 64


class _Entry(NamedTuple):
    revision: int
    answered: float
    answer: Any


class AnswerCache:
    """An answer stands while its corpus is unchanged, and for `patience` seconds unless it misses a promised change."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, question: Hashable, revision: int, promised: int, compute: Callable[[], Answer]) -> Answer:
        with self._lock:
            entry = self._entries.get(question)
            if (
                entry
                and entry.revision >= promised
                and (entry.revision == revision or monotonic() - entry.answered < self._patience)
            ):
                self._entries.move_to_end(question)
                return cast(Answer, entry.answer)
        answer = compute()
        with self._lock:
            self._entries[question] = _Entry(revision, monotonic(), answer)
            self._entries.move_to_end(question)
            if len(self._entries) > _CAPACITY:
                self._entries.popitem(last=False)
        return answer
