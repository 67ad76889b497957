"""Sums by hash over a stream, in memory that grows with the distinct hashes only."""

import numpy as np

from mustalah.columns import Array, Floats, Hashes

_LEAST_MERGE = 2_000_000


class HashSums:
    def __init__(self, columns: int) -> None:
        self._keys, self._values = [np.empty(0, np.uint64)], [np.empty((0, columns), np.float32)]
        self._waiting = 0

    def add(self, keys: Hashes, values: Array) -> None:
        self._keys.append(keys)
        self._values.append(values.astype(np.float32))
        self._waiting += len(keys)
        if self._waiting > max(_LEAST_MERGE, 2 * len(self._keys[0])):
            self.totals()

    def totals(self) -> tuple[Hashes, Floats]:
        """The sorted, distinct hashes, and the sum of each one's rows."""
        keys, groups = np.unique(np.concatenate(self._keys), return_inverse=True)
        sums = np.empty((len(keys), self._values[0].shape[1]), np.float32)
        for column in range(sums.shape[1]):
            sums[:, column] = np.bincount(groups, np.concatenate([v[:, column] for v in self._values]), len(keys))
        self._keys, self._values, self._waiting = [keys], [sums], 0
        return keys, sums
