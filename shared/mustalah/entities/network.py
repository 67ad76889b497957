"""Scoring each word as the beginning, inside or end of each type of name, and choosing the best names."""

from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Bools, Floats, Ints
from mustalah.compiled import kernel, subroutine
from mustalah.entities.features import DEEP, VECTORS, WIDE, Features
from mustalah.results import ENTITY_TYPES

TYPES = len(ENTITY_TYPES)
# A name scores BEGIN at its first word, INSIDE at each other, and END at its last. Any other word scores OUTSIDE.
BEGIN, INSIDE, END, OUTSIDE = range(0, 4 * TYPES, TYPES)
SCORES = OUTSIDE + 1
DIMENSIONS, HIDDEN = 32, 64
WIDE_UNIT = np.float32(1 / 64)


class NameNetwork(NamedTuple):
    """One hidden layer, beside weights that go straight from features to scores."""

    inputs: Floats  # From the words' vectors, end to end, to the hidden layer.
    deep: Floats
    outputs: Floats
    wide: Array  # int8, in WIDE_UNIT.

    def score(self, features: Features, vectors: Array) -> Floats:
        scores = np.zeros((len(features.follows), SCORES), np.float32)
        room = np.zeros(VECTORS * DIMENSIONS, np.float32), np.zeros(HIDDEN, np.float32), np.zeros(SCORES, np.float32)
        _score(*self, vectors, features.vectors, features.deep, features.wide, *room, scores)
        return scores


def best_names(scores: Floats, follows: Bools) -> Ints:
    """The first row, the last row and the type of each name."""
    size = len(follows)
    found = np.empty((3, size), np.int32)
    start = _choose(scores, follows, np.zeros(TYPES, np.float32), np.zeros(TYPES, np.int32), found.copy(), found)
    return found[:, start:]


@subroutine
def _multiply(values: Floats, weights: Floats, sums: Floats) -> None:
    """A matrix library rounds a row by where it stands, so a name would depend on the document's neighbours."""
    for first in range(0, len(values), 8):
        a, b, c, d, e, f, g, h = values[first : first + 8]
        rows = weights[first : first + 8]
        for at in range(len(sums)):
            low = (a * rows[0, at] + b * rows[1, at]) + (c * rows[2, at] + d * rows[3, at])
            sums[at] += low + (e * rows[4, at] + f * rows[5, at]) + (g * rows[6, at] + h * rows[7, at])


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
    sums: Floats,
    scores: Floats,
) -> None:
    for row in range(len(scores)):
        for column in range(WIDE):
            at = np.uint32(wide_rows[row, column])
            for unit in range(SCORES):
                scores[row, unit] += wide[at, unit]
    for row in range(len(scores)):
        for column in range(VECTORS):
            at = vector_rows[row, column]
            for unit in range(DIMENSIONS):
                values[np.uint64(column * DIMENSIONS + unit)] = vectors[at, unit]
        for unit in range(HIDDEN):
            hidden[unit] = 0
        for column in range(DEEP):
            at = np.uint32(deep_rows[row, column])
            for unit in range(len(hidden)):
                hidden[unit] += deep[at, unit]
        _multiply(values, inputs, hidden)
        for unit in range(HIDDEN):
            hidden[unit] = max(hidden[unit], np.float32(0))
        for unit in range(SCORES):
            sums[unit] = scores[row, unit] * WIDE_UNIT
        _multiply(hidden, outputs, sums)
        for unit in range(SCORES):
            scores[row, unit] = sums[unit]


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
