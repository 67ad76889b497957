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
    """An answer stands while its corpus is unchanged.

    While documents stream in, it stands for `patience` seconds more, unless `settle` is called meanwhile.
    """

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._settled: dict[str, int] = {}
        self._lock = threading.Lock()

    def settle(self, corpus: str, revision: int) -> None:
        """From now on, every answer reflects at least that revision."""
        with self._lock:
            self._settled[corpus] = max(revision, self._settled.get(corpus, 0))

    def get(self, corpus: str, revision: int, question: Hashable, compute: Callable[[], Answer]) -> Answer:
        with self._lock:
            entry = self._entries.get((corpus, question))
            if (
                entry
                and entry.revision >= self._settled.get(corpus, 0)
                and (entry.revision == revision or monotonic() - entry.answered < self._patience)
            ):
                self._entries.move_to_end((corpus, question))
                return cast(Answer, entry.answer)
        answer = compute()
        with self._lock:
            self._entries[corpus, question] = _Entry(revision, monotonic(), answer)
            self._entries.move_to_end((corpus, question))
            if len(self._entries) > _CAPACITY:
                self._entries.popitem(last=False)
        return answer
