"""A phrase's written forms, and the cache of those that have been spelled."""

import threading
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cachetools import FIFOCache

# A corpus's fingerprint, a key's hash, and the number of one of its forms.
FormId = tuple[str, int, int]


class WrittenForm(NamedTuple):
    """`written` is `verbatim` without accusative alefs, and `text` is that without leading clitics.

    `lemmas` are those of `token_lemmas`.
    """

    text: str
    written: str
    key: str
    lemmas: tuple[int, ...]
    verbatim: str


class FormCache:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._forms = FIFOCache[FormId, WrittenForm](100_000)
        self._lock = threading.Lock()

    def get(self, ids: Sequence[FormId]) -> list[WrittenForm | None]:
        with self._lock:
            return list(map(self._forms.get, ids))

    def add(self, forms: Mapping[FormId, WrittenForm]) -> None:
        with self._lock:
            self._forms.update(forms)
