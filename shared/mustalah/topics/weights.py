"""A table of each feature's weight for each topic, and the margins that it gives a bag."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mustalah.columns import Array, Floats, Hashes, Ints, lookup_table
from mustalah.compiled import strict_kernel
from mustalah.compiled.lanes import add_scaled, load, prefetch, store, zeros
from mustalah.key_index import AHEAD, KeyIndex
from mustalah.topics.bags import Bags

# What a count is worth: repeats add less and less.
DAMPED = np.arange(256, dtype=np.float32) ** np.float32(0.7)

# A row is bytes, so that one cache miss fetches it all: the feature's importance, its scale, then its weights.
_FACTORS = 2
_STEPS = 6
# So many of its bytes are added up at once.
_WIDTH = 32
# Those first two bytes are logarithms. A negative byte indexes from the end.
_LEVELS = np.exp2(np.arange(256).astype(np.int8) / _STEPS).astype(np.float32)


@dataclass(frozen=True)
class Margins:
    """How far each document lies on each topic's side, and the length of its vector: how much there was to go on."""

    values: Floats
    evidence: Floats


class Weights:
    def __init__(self, keys: Hashes, rows: NDArray[np.int8]) -> None:
        self._index = KeyIndex(keys)
        self._table = lookup_table(np.empty((0, -(-rows.shape[1] // _WIDTH) * _WIDTH), np.int8), len(keys) + 1)
        self._rows = self._table[:-1, : rows.shape[1]]
        self._rows[:] = rows

    @classmethod
    def quantise(cls, keys: Hashes, importance: Array, weights: Array) -> "Weights":
        """`weights` apply to a document's damped counts times `importance`, scaled to unit length."""
        scales = _level(np.abs(weights).max(axis=1) / 127)
        steps = np.rint(weights / _LEVELS[scales, None]).clip(-127, 127)
        return cls(keys, np.column_stack([_level(importance), scales, steps]).astype(np.int8, order="C"))

    def margins(self, bags: Bags) -> Margins:
        table, rows = self._table, self._index.find(bags.keys, len(self._rows))
        sums, lengths = (np.empty((len(bags.bounds) - 1, *more), np.float32) for more in (table.shape[1:], ()))
        _add_up(table, _LEVELS, DAMPED, rows, bags.counts, bags.bounds, sums, lengths)
        values = np.divide(
            sums[:, _FACTORS : self._rows.shape[1]], np.maximum(lengths, 1e-9)[:, None], dtype=np.float32
        )
        return Margins(values, lengths)

    def overlaps(self, bags: Bags) -> Margins:
        """The Jaccard index of each bag and each topic's vocabulary, which is the features that have a weight."""
        rows = self._index.find(bags.keys)
        known = np.flatnonzero(rows >= 0)
        members = self._rows[rows[known], _FACTORS:] > 0
        running = np.concatenate([np.zeros((1, members.shape[1])), members.cumsum(axis=0)])
        bounds = known.searchsorted(bags.bounds)
        shared = np.diff(running[bounds], axis=0)
        either = np.diff(bags.bounds)[:, None] + self._vocabulary_sizes - shared
        return Margins((shared / np.maximum(either, 1)).astype(np.float32), np.sqrt(np.diff(bounds), dtype=np.float32))

    @cached_property
    def _vocabulary_sizes(self) -> Array:
        return np.asarray((self._rows[:, _FACTORS:] > 0).sum(axis=0))

    def to_arrays(self) -> dict[str, Array]:
        return {"keys": self._index.keys, "rows": self._rows}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Weights":
        return cls(arrays["keys"], arrays["rows"])


def rounded(importance: Array) -> Floats:
    """The importances that a table would store, so that training sees what classifying will."""
    return _LEVELS[_level(importance)]


def _level(values: Array) -> Array:
    # Rounded up, so that a scale holds its row's largest weight; the margin keeps a stored level as it is.
    return np.asarray(np.ceil(np.log2(np.maximum(values, 1e-30)) * _STEPS - 1e-3).clip(-128, 127), np.int8)


@strict_kernel
def _add_up(
    table: NDArray[np.int8], levels: Floats, damped: Floats, rows: Ints, counts: Ints, bounds: Ints, sums: Floats,
    lengths: Floats,
) -> None:  # fmt: skip
    """A row of `sums` is as wide as one of `table`, so its first columns mean nothing."""
    last = len(rows) - 1
    for document in range(len(sums)):
        for start in range(0, table.shape[1], _WIDTH):
            total, squares = zeros(_WIDTH), np.float32(0)
            for at in range(bounds[document], bounds[document + 1]):
                prefetch(table, rows[min(at + AHEAD, last)])
                row = rows[at]
                value = damped[min(counts[at], len(damped) - 1)] * levels[table[row, 0] & 255] * (row < len(table) - 1)
                squares += value * value
                total = add_scaled(total, value * levels[table[row, 1] & 255], load(table, row, start, _WIDTH))
            store(sums, document, start, total)
            lengths[document] = np.sqrt(squares)
