"""Looking up many hashes at once in a fixed table."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mustalah.columns import Array, Hashes, Ints
from mustalah.compiled import kernel, subroutine


class KeyIndex:
    """Sorted, distinct hashes. They are evenly spread, so a hash's leading bits say where it stands."""

    def __init__(self, keys: Hashes) -> None:
        bits = max(len(keys).bit_length(), 1)
        self._shift = np.uint64(64 - bits)
        # The sentinel stops every search.
        self._keys = np.append(keys, np.uint64(2**64 - 1))
        self._directory = np.zeros(2**bits + 1, np.int32)
        np.cumsum(np.bincount((keys >> self._shift).view(np.int64), minlength=2**bits), out=self._directory[1:])

    def __len__(self) -> int:
        return len(self._keys) - 1

    @property
    def keys(self) -> Hashes:
        return self._keys[:-1]

    @property
    def columns(self) -> tuple[Hashes, Ints, np.uint64]:
        """What a kernel passes to `find_row`."""
        return self._keys, self._directory, self._shift

    def find(self, hashes: Hashes) -> Ints:
        """The row of each hash, or -1: a table with one row more than the keys can hold a default there."""
        rows = np.empty(len(hashes), np.int32)
        _find(self._keys, self._directory, self._shift, np.ascontiguousarray(hashes), rows)
        return rows


class KeyTable:
    """A row of values for each of some sorted, distinct hashes. Any other hash gets zeros."""

    def __init__(self, keys: Hashes, values: Array) -> None:
        self.index = KeyIndex(keys)
        self.padded_values = np.concatenate([values, np.zeros((1, *values.shape[1:]), values.dtype)])

    @property
    def keys(self) -> Hashes:
        return self.index.keys

    @property
    def values(self) -> Array:
        return self.padded_values[:-1]

    def look_up(self, hashes: Hashes) -> Array:
        return self.padded_values.take(self.index.find(hashes), axis=0)

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.keys": self.keys, f"{name}.values": self.values}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> "KeyTable":
        return cls(arrays[f"{name}.keys"], arrays[f"{name}.values"])


@subroutine
def find_row(keys: Hashes, directory: Ints, shift: np.uint64, wanted: Any) -> int:
    """The row of one hash, or -1."""
    row: int = directory[wanted >> shift]
    while keys[row] < wanted:
        row += 1
    return row if keys[row] == wanted else -1


@kernel
def _find(keys: Hashes, directory: Ints, shift: np.uint64, hashes: Hashes, rows: Ints) -> None:
    # Short passes without branches let the processor wait for many cache misses at once.
    for index in range(len(hashes)):
        rows[index] = directory[hashes[index] >> shift]
    for index in range(len(hashes)):
        rows[index] += keys[rows[index]] < hashes[index]
    for index in range(len(hashes)):
        row = rows[index]
        while keys[row] < hashes[index]:
            row += 1
        rows[index] = row if keys[row] == hashes[index] else -1
