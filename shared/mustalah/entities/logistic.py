"""Logistic models over rows of categories, with a hashed weight for each column and value."""

from functools import reduce
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from mustalah.columns import Floats, Hashes
from mustalah.compiled import strict_kernel, strict_subroutine

WEIGHT_BITS = 17

_FIRST, _SECOND, _THIRD = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93], np.uint64)


def _combine(_: Any, *kinds: Any) -> Any:
    """In a kernel: one category for each combination of any number of whole numbers."""

    def write(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        parts = (builder.extract_value(given[0], place) for place in range(len(kinds)))
        values = [context.cast(builder, part, kind, types.uint64) for part, kind in zip(parts, kinds, strict=True)]
        return reduce(lambda total, value: builder.add(builder.mul(total, value.type(int(_SECOND))), value), values)

    return types.uint64(types.StarArgTuple.from_types(kinds)), write


combine = intrinsic(_combine)


@strict_subroutine
def log_step(count: float, per_doubling: int) -> int:
    """A count as a category, on a logarithmic scale."""
    return int(np.log2(np.float32(count) + np.float32(1)) * per_doubling + 0.001)


def log_odds(weights: Floats, rows: Hashes) -> Floats:
    scores = np.empty(len(rows), np.float32)
    _add_weights(weights, rows, scores)
    return scores


@strict_subroutine
def slot(template: int, first: Any, second: Any, bits: int) -> Any:
    """Where the weight of a feature with two values is, in a table of `2 ** bits` rows."""
    mixed = np.uint64(first) * _FIRST + np.uint64(second) * _SECOND + np.uint64(template) * _THIRD
    return (mixed ^ mixed >> np.uint64(32)) * _FIRST >> np.uint64(64 - bits)


@strict_kernel
def _add_weights(weights: Floats, rows: Hashes, scores: Floats) -> None:
    for row in range(len(rows)):
        total = np.float32(0)
        for column in range(rows.shape[1]):
            total += weights[slot(column, rows[row, column], 0, WEIGHT_BITS)]
        scores[row] = total
