"""Logistic models over columns of categories, with a hashed weight for each column and value."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mustalah.columns import Array, Floats, Hashes
from mustalah.compiled import kernel, subroutine

WEIGHT_BITS = 17
Columns = Sequence[Array]

_FIRST, _SECOND, _THIRD = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93], np.uint64)


def combine(*columns: Array) -> Hashes:
    """One category for each combination of values."""
    combined = columns[0].astype(np.uint64)
    for column in columns[1:]:
        combined *= _SECOND
        combined += column.astype(np.uint64, copy=False)
    return combined


def steps(values: Array, per_doubling: float = 1) -> Array:
    """Counts as categories, on a logarithmic scale."""
    return np.asarray(np.log2(values.astype(np.float32) + 1) * per_doubling + 0.001).astype(np.uint8)


def log_odds(weights: Floats, columns: Columns) -> Floats:
    scores = np.zeros(len(columns[0]), np.float32)
    for number, column in enumerate(columns):
        _add_weights(weights, number, np.ascontiguousarray(column, np.uint64), scores)
    return scores


@subroutine
def slot(template: int, first: Any, second: Any, bits: int) -> Any:
    """Where the weight of a feature with two values is, in a table of `2 ** bits` rows."""
    mixed = np.uint64(first) * _FIRST + np.uint64(second) * _SECOND + np.uint64(template) * _THIRD
    return (mixed ^ mixed >> np.uint64(32)) * _FIRST >> np.uint64(64 - bits)


@kernel
def _add_weights(weights: Floats, number: int, column: Hashes, scores: Floats) -> None:
    for row in range(len(column)):
        scores[row] += weights[slot(number, column[row], 0, WEIGHT_BITS)]
