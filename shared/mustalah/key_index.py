"""Looking up many hashes at once in a fixed table."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mustalah.columns import Array, Hashes, Ints, lookup_table
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.compiled.lanes import prefetch

# How many rows ahead a loop asks for memory, so that it waits for many rows at once.
AHEAD = 64


class KeyIndex:
    """Sorted, distinct hashes. They are evenly spread, so a hash's leading bits say where it stands."""

    def __init__(self, keys: Hashes) -> None:
        bits = max(len(keys).bit_length(), 1)
        self._shift = np.uint64(64 - bits)
        # The sentinels stop every search.
        self._keys = lookup_table(keys.astype(np.uint64, copy=False), 2)
        self._keys[-2:] = 2**64 - 1
        self._directory = lookup_table(np.empty(0, np.int32), 2**bits + 1)
        _list_starts(self._keys, self._shift, self._directory)

    def __len__(self) -> int:
        return len(self._keys) - 2

    @property
    def keys(self) -> Hashes:
        return self._keys[:-2]

    @property
    def columns(self) -> tuple[Hashes, Ints, np.uint64]:
        """What a kernel passes to `find_row`."""
        return self._keys, self._directory, self._shift

    def find(self, hashes: Hashes, missing: int = -1) -> Ints:
        """The row of each hash, or `missing`: a table with one row more than the keys can hold a default there."""
        rows = np.empty(len(hashes), np.int32)
        _find(self._keys, self._directory, self._shift, np.ascontiguousarray(hashes), missing, rows)
        return rows


class KeyTable:
    """A row of values for each of some sorted, distinct hashes. Any other hash gets zeros."""

    def __init__(self, keys: Hashes, values: Array) -> None:
        if len(keys) != len(values):
            raise ValueError(f"{len(keys)} keys have {len(values)} rows")
        self.index = KeyIndex(keys)
        self.padded_values = lookup_table(values, 1)

    @property
    def keys(self) -> Hashes:
        return self.index.keys

    @property
    def values(self) -> Array:
        return self.padded_values[:-1]

    def rows_of(self, hashes: Hashes) -> Ints:
        """Rows of `padded_values`."""
        return self.index.find(hashes, len(self.padded_values) - 1)

    def look_up(self, hashes: Hashes) -> Array:
        return self.padded_values.take(self.index.find(hashes), axis=0)

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.keys": self.keys, f"{name}.values": self.values}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> "KeyTable":
        return cls(arrays[f"{name}.keys"], arrays[f"{name}.values"])


@strict_subroutine
def find_row(keys: Hashes, directory: Ints, shift: np.uint64, wanted: Any) -> int:
    """The row of one hash, or -1."""
    row: int = directory[wanted >> shift]
    # Most searches end here, with no branch to mispredict.
    row += keys[row] < wanted
    row += keys[row] < wanted
    while keys[row] < wanted:
        row += 1
    return row if (keys[row] == wanted) & (row < len(keys) - 2) else -1


@strict_kernel
def _list_starts(keys: Hashes, shift: np.uint64, directory: Ints) -> None:
    for row in range(len(keys) - 2):
        directory[np.int64(keys[row] >> shift) + 1] += 1
    for place in range(1, len(directory)):
        directory[place] += directory[place - 1]


@strict_kernel
def _find(keys: Hashes, directory: Ints, shift: np.uint64, hashes: Hashes, missing: int, rows: Ints) -> None:
    last = len(hashes) - 1
    for at in range(min(2 * AHEAD, len(hashes))):
        prefetch(directory, hashes[at] >> shift)
    for at in range(min(AHEAD, len(hashes))):
        prefetch(keys, directory[hashes[at] >> shift])
    for at in range(len(hashes)):
        prefetch(directory, hashes[min(at + 2 * AHEAD, last)] >> shift)
        prefetch(keys, directory[hashes[min(at + AHEAD, last)] >> shift])
        row = find_row(keys, directory, shift, hashes[at])
        rows[at] = row if row >= 0 else missing
