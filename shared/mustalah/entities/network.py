"""Scoring each word as the beginning, inside or end of each type of name, and choosing the best names."""

from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Bools, Floats, Ints
from mustalah.compiled import kernel, subroutine
from mustalah.entities.features import DEEP, INPUT_SIZES, INPUTS, WIDE, Features
from mustalah.entities.lanes import add_scaled, load, store
from mustalah.results import ENTITY_TYPES

TYPES = len(ENTITY_TYPES)
# A name scores BEGIN at its first word, INSIDE at each other, and END at its last. Any other word scores OUTSIDE.
BEGIN, INSIDE, END, OUTSIDE = range(0, 4 * TYPES, TYPES)
SCORES = OUTSIDE + 1
DIMENSIONS, HIDDEN = 32, 64
INPUT_BOUNDS = np.cumsum([0, *INPUT_SIZES])
DEEP_UNIT, WIDE_UNIT = np.float32(1 / 128), np.float32(1 / 64)


class NameNetwork(NamedTuple):
    """One hidden layer, beside weights that go straight from features to scores."""

    inputs: Floats  # From the words' vectors, end to end, to the hidden layer.
    deep: Array  # int8, in DEEP_UNIT.
    outputs: Floats
    wide: Array  # int8, in WIDE_UNIT.

    def score(self, features: Features, vectors: Array) -> Floats:
        size = len(features.follows)
        scores, values = np.zeros((size + 3, SCORES), np.float32), np.zeros((4, INPUTS * DIMENSIONS), np.float32)
        _score(*self, vectors, *features[:3], values, np.zeros((5, HIDDEN), np.float32), scores)
        return scores[:size]


def best_names(scores: Floats, follows: Bools) -> Ints:
    """The first row, the last row and the type of each name."""
    size = len(follows)
    found = np.empty((3, size), np.int32)
    start = _choose(scores, follows, np.zeros(TYPES, np.float32), np.zeros(TYPES, np.int32), found.copy(), found)
    return found[:, start:]


@subroutine
def _multiply(values: Floats, weights: Floats, sums: Floats, start: int, width: int) -> None:
    """Add the products of four rows of `values` with `weights` to the four rows of `sums` from `start` on."""
    a, b = load(sums, start, width), load(sums, start + 1, width)
    c, d = load(sums, start + 2, width), load(sums, start + 3, width)
    for at in range(len(weights)):
        row = load(weights, at, width)
        a, b = add_scaled(a, values[0, at], row), add_scaled(b, values[1, at], row)
        c, d = add_scaled(c, values[2, at], row), add_scaled(d, values[3, at], row)
    for side, total in enumerate((a, b, c, d)):
        store(sums, start + side, total)


@kernel
def _score(
    inputs: Floats,
    deep: Array,
    outputs: Floats,
    wide: Array,
    vectors: Array,
    vector_rows: Ints,
    deep_rows: Ints,
    wide_rows: Ints,
    values: Floats,
    hidden: Floats,
    scores: Floats,
) -> None:
    """Four rows at a time share each weight that is read. A matrix library would round a row by where it stands."""
    # The last row of `hidden` stays zero.
    size = len(wide_rows)
    for row in range(size):
        total = load(scores, row, SCORES)
        for column in range(WIDE):
            total = add_scaled(total, WIDE_UNIT, load(wide, wide_rows[row, column], SCORES))
        store(scores, row, total)
    for start in range(0, size, 4):
        for side in range(4):
            row = min(start + side, size - 1)
            for part in range(INPUTS):
                vector = load(vectors, vector_rows[row, INPUT_BOUNDS[part]], DIMENSIONS)
                for column in range(INPUT_BOUNDS[part] + 1, INPUT_BOUNDS[part + 1]):
                    vector = add_scaled(vector, 1, load(vectors, vector_rows[row, column], DIMENSIONS))
                store(values, side * INPUTS + part, vector)
            sums = load(hidden, 4, HIDDEN)
            for column in range(DEEP):
                sums = add_scaled(sums, DEEP_UNIT, load(deep, deep_rows[row, column], HIDDEN))
            store(hidden, side, sums)
        _multiply(values, inputs, hidden, 0, HIDDEN)
        for side in range(4):
            for at in range(HIDDEN):
                hidden[side, at] = max(hidden[side, at], np.float32(0))
        _multiply(hidden, outputs, scores, start, SCORES)


@kernel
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
