"""Scoring each word as the beginning, inside or end of each type of name, and choosing the best names."""

from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Bools, Floats, Ints
from mustalah.compiled import kernel
from mustalah.entities.features import DEEP, INPUT_SIZES, INPUTS, WIDE, Features
from mustalah.entities.lanes import add_scaled, load, store
from mustalah.results import ENTITY_TYPES

TYPES = len(ENTITY_TYPES)
# A name scores BEGIN at its first word, INSIDE at each other, and END at its last. Any other word scores OUTSIDE.
BEGIN, INSIDE, END, OUTSIDE = range(0, 4 * TYPES, TYPES)
SCORES = OUTSIDE + 1
DIMENSIONS, HIDDEN = 32, 64
INPUT_BOUNDS = np.cumsum([0, *INPUT_SIZES])
WIDE_UNIT = np.float32(1 / 64)


class NameNetwork(NamedTuple):
    """One hidden layer, beside weights that go straight from features to scores."""

    inputs: Floats  # From the words' vectors, end to end, to the hidden layer.
    deep: Floats
    outputs: Floats
    wide: Array  # int8, in WIDE_UNIT.

    def score(self, features: Features, vectors: Array) -> Floats:
        size = len(features.follows)
        scores, values = np.zeros((size + 1, SCORES), np.float32), np.zeros((2, INPUTS * DIMENSIONS), np.float32)
        _score(*self, vectors, *features[:3], values, np.zeros((2, HIDDEN), np.float32), scores)
        return scores[:size]


def best_names(scores: Floats, follows: Bools) -> Ints:
    """The first row, the last row and the type of each name."""
    size = len(follows)
    found = np.empty((3, size), np.int32)
    start = _choose(scores, follows, np.zeros(TYPES, np.float32), np.zeros(TYPES, np.int32), found.copy(), found)
    return found[:, start:]


@kernel
def _score(
    inputs: Floats,
    deep: Floats,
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
    """Two rows at a time share each weight that is read. A matrix library would round a row by where it stands."""
    size = len(wide_rows)
    for row in range(size):
        total = load(scores, row, SCORES)
        for column in range(WIDE):
            total = add_scaled(total, WIDE_UNIT, load(wide, wide_rows[row, column], SCORES))
        store(scores, row, total)
    for pair in range(0, size, 2):
        for side in range(2):
            row = min(pair + side, size - 1)
            for part in range(INPUTS):
                vector = load(vectors, vector_rows[row, INPUT_BOUNDS[part]], DIMENSIONS)
                for column in range(INPUT_BOUNDS[part] + 1, INPUT_BOUNDS[part + 1]):
                    vector = add_scaled(vector, 1, load(vectors, vector_rows[row, column], DIMENSIONS))
                store(values, side * INPUTS + part, vector)
            sums = load(deep, deep_rows[row, 0], HIDDEN)
            for column in range(1, DEEP):
                sums = add_scaled(sums, 1, load(deep, deep_rows[row, column], HIDDEN))
            store(hidden, side, sums)
        one, other = load(hidden, 0, HIDDEN), load(hidden, 1, HIDDEN)
        for at in range(INPUTS * DIMENSIONS):
            weights = load(inputs, at, HIDDEN)
            one, other = add_scaled(one, values[0, at], weights), add_scaled(other, values[1, at], weights)
        store(hidden, 0, one)
        store(hidden, 1, other)
        first, second = load(scores, pair, SCORES), load(scores, pair + 1, SCORES)
        for at in range(HIDDEN):
            first = add_scaled(first, max(hidden[0, at], np.float32(0)), load(outputs, at, SCORES))
            second = add_scaled(second, max(hidden[1, at], np.float32(0)), load(outputs, at, SCORES))
        store(scores, pair, first)
        store(scores, pair + 1, second)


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
