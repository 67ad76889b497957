"""Weighted sums of a table's rows: a sparse matrix product, without importing SciPy."""

import numpy as np
from numpy.typing import NDArray

from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import kernel


def sum_rows(table: NDArray[np.int8], rows: Ints, weights: Floats, bounds: Array) -> Floats:
    """For each group of `rows`, cut at `bounds`, the weighted sum of those rows of `table`. Row -1 is skipped."""
    sums = np.zeros((len(bounds) - 1, table.shape[1]), np.float32)
    _sum_rows(table, rows, weights.astype(np.float32, copy=False), bounds.astype(np.int32), sums)
    return sums


def unit_rows(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-9)[:, None], np.float32)


@kernel
def _sum_rows(table: NDArray[np.int8], rows: Ints, weights: Floats, bounds: Ints, sums: Floats) -> None:
    for group in range(len(sums)):
        for at in range(bounds[group], bounds[group + 1]):
            row, weight = rows[at], weights[at]
            if row >= 0:
                for column in range(table.shape[1]):
                    sums[group, column] += weight * np.float32(table[row, column])
