"""Scoring each word as the beginning, inside or end of each type of name, and choosing the best names."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mustalah.columns import Array, Bools, Floats, Ints, lookup_table
from mustalah.compiled import strict_kernel
from mustalah.compiled.lanes import (
    add_outer,
    add_product,
    add_scaled,
    at_least,
    load,
    multiply,
    prefetch,
    repeat,
    store,
    sum_rows,
    zeros,
)
from mustalah.entities.features import DEEP, INPUT_SIZES, INPUTS, VECTORS, WIDE, Features
from mustalah.results import ENTITY_TYPES

TYPES = len(ENTITY_TYPES)
# A name scores BEGIN at its first word, INSIDE at each other, and END at its last. Any other word scores OUTSIDE.
BEGIN, INSIDE, END, OUTSIDE = range(0, 4 * TYPES, TYPES)
SCORES = OUTSIDE + 1
DIMENSIONS, HIDDEN = 32, 64
INPUT_BOUNDS = np.cumsum([0, *INPUT_SIZES])
DEEP_UNIT, WIDE_UNIT = np.float32(1 / 128), np.float32(1 / 64)
_ROWS = 4
_HIDDEN_TOGETHER, _SCORES_TOGETHER = _ROWS * HIDDEN, _ROWS * SCORES


@dataclass(frozen=True)
class NameNetwork:
    """One hidden layer, beside weights that go straight from features to scores."""

    inputs: Floats  # From the words' vectors, end to end, to the hidden layer.
    deep: Array  # int8, in DEEP_UNIT.
    outputs: Floats
    wide: Array  # int8, in WIDE_UNIT.

    def score(self, features: Features, vectors: Array) -> Floats:
        size = len(features.follows)
        scores, values = np.empty((size + _ROWS, SCORES), np.float32), np.empty((_ROWS, len(self.inputs)), np.int16)
        weights = *self._whole_inputs, self.deep, self.outputs, self.wide
        _score(*weights, vectors, *features[:3], values, np.empty((_ROWS, HIDDEN), np.float32), scores)
        return scores[:size]

    @cached_property
    def _whole_inputs(self) -> tuple[Array, Floats]:
        """`inputs` as `multiply` takes them, and each column's unit: the finest with which no sum can overflow."""
        sizes, greatest = np.abs(self.inputs), 128.0 * np.repeat(INPUT_SIZES, DIMENSIONS)
        units = np.maximum(sizes.max(axis=0) / (2**15 - 1), greatest @ sizes / 2e9).clip(1e-30).astype(np.float32)
        paired = np.rint(self.inputs / units).astype(np.int16).reshape(-1, 2, HIDDEN).swapaxes(1, 2)
        return lookup_table(paired.reshape(-1, 2 * HIDDEN)), units


def best_names(scores: Floats, follows: Bools) -> Ints:
    """The first row, the last row and the type of each name."""
    size = len(follows)
    found = np.empty((3, size), np.int32)
    start = _choose(
        scores, follows, np.zeros(TYPES, np.float32), np.zeros(TYPES, np.int32), np.empty_like(found), found
    )
    return found[:, start:]


@strict_kernel
def _score(
    inputs: Array, units: Floats, deep: Array, outputs: Floats, wide: Array, vectors: Array, vector_rows: Ints,
    deep_rows: Ints, wide_rows: Ints, values: Array, hidden: Floats, scores: Floats,
) -> None:  # fmt: skip
    """A few rows at a time share each weight that is read. A matrix library would round a row by where it stands."""
    last = len(wide_rows) - 1
    for start in range(0, len(wide_rows), _ROWS):
        for side in range(_ROWS):
            row, coming = min(start + side, last), min(start + side + _ROWS, last)
            for column in range(WIDE):
                prefetch(wide, wide_rows[coming, column])
            for column in range(DEEP):
                prefetch(deep, deep_rows[coming, column])
            for column in range(VECTORS):
                prefetch(vectors, vector_rows[coming, column])
            for part in range(INPUTS):
                vector = zeros(DIMENSIONS)
                for column in range(INPUT_BOUNDS[part], INPUT_BOUNDS[part + 1]):
                    vector = add_scaled(vector, 1, load(vectors, vector_rows[row, column], 0, DIMENSIONS))
                store(values, side, part * DIMENSIONS, vector)
            store(hidden, side, 0, add_scaled(zeros(HIDDEN), DEEP_UNIT, sum_rows(deep, deep_rows, row, DEEP, HIDDEN)))
            direct = sum_rows(wide, wide_rows, row, WIDE, SCORES)
            store(scores, start + side, 0, add_scaled(zeros(SCORES), WIDE_UNIT, direct))
        products = multiply(values, inputs, _ROWS, HIDDEN)
        sums = add_product(load(hidden, 0, 0, _HIDDEN_TOGETHER), products, repeat(load(units, 0, 0, HIDDEN), _ROWS))
        store(hidden, 0, 0, at_least(sums, 0))
        totals = load(scores, start, 0, _SCORES_TOGETHER)
        for at in range(HIDDEN):
            totals = add_outer(totals, hidden, 0, _ROWS, at, load(outputs, at, 0, SCORES))
        store(scores, start, 0, totals)


@strict_kernel
def _choose(scores: Floats, follows: Bools, open_totals: Floats, open_firsts: Ints, links: Ints, found: Ints) -> int:
    """Viterbi. Totals are relative to the best way of closing every name at the row before."""
    for row in range(len(follows)):
        best, links[0, row] = scores[row, OUTSIDE], -1
        for kind in range(TYPES):
            total = open_totals[kind] + scores[row, INSIDE + kind]
            if not follows[row] or scores[row, BEGIN + kind] > total:
                total, open_firsts[kind] = scores[row, BEGIN + kind], row
            open_totals[kind] = total
            if total + scores[row, END + kind] > best:
                best, links[0, row], links[1, row] = total + scores[row, END + kind], open_firsts[kind], kind
        for kind in range(TYPES):
            open_totals[kind] -= best
    start = len(follows)
    row = start - 1
    while row >= 0:
        if links[0, row] >= 0:
            start -= 1
            found[0, start], found[1, start], found[2, start] = links[0, row], row, links[1, row]
            row = links[0, row]
        row -= 1
    return start
