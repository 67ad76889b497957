"""Fitting the network as a conditional random field, to labels that may leave some words open."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mustalah.columns import Array, Bools, Floats, Ints, ranges
from mustalah.compiled import kernel
from mustalah.entities.features import (
    DEEP_BITS,
    INPUT_SIZES,
    INPUTS,
    TAGGER_DEEP,
    TAGGER_WIDE,
    WIDE,
    WIDE_BITS,
    WORD_COLUMNS,
    Features,
)
from mustalah.entities.network import (
    BEGIN,
    DEEP_UNIT,
    DIMENSIONS,
    END,
    HIDDEN,
    INPUT_BOUNDS,
    INSIDE,
    OUTSIDE,
    SCORES,
    TYPES,
    WIDE_UNIT,
    NameNetwork,
)

_RUN_ROWS, _RUNS_PER_STEP = 16, 24
_RATE, _DEEP_RATE, _WIDE_RATE = 0.003, 0.05, 0.08
# The shares that each step leaves out, so that no feature has to be there: not even the tagger's.
_WORD_DROPOUT, _VECTOR_DROPOUT, _HIDDEN_DROPOUT = 0.05, 0.2, 0.1
_DEEP_DROPOUT, _WIDE_DROPOUT, _TAGGER_DROPOUT = 0.3, 0.55, 0.15
# In training, missing a word of a name gains this score, which evens out precision and recall.
_MISS_COST = 1.0
_IS_OF_WORDS = np.isin(np.arange(WIDE), WORD_COLUMNS)


class Lesson(NamedTuple):
    features: Features
    allowed: Array  # For each row, a bit for each score that the labels allow.


class _Adam:
    def __init__(self, weights: Floats) -> None:
        self.weights, self._mean, self._square = weights, np.zeros_like(weights), np.zeros_like(weights)

    def step(self, gradient: Floats, rate: float) -> None:
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        self.weights -= rate * self._mean / (np.sqrt(self._square) + 1e-6)


def fit_network(
    lessons: Sequence[Lesson], vectors: Array, start: NameNetwork | None, epochs: int
) -> tuple[NameNetwork, Array]:
    """The network and its word vectors. From scratch, it also learns which DIMENSIONS of the given vectors to keep."""
    random = np.random.default_rng(0)
    vector_rows, deep_rows, wide_rows, follows = map(
        np.concatenate, zip(*(one.features for one in lessons), strict=True)
    )
    allowed = np.concatenate([one.allowed for one in lessons])
    # Pieces of about equal length, which no name crosses.
    starts = np.flatnonzero(~follows)
    edges = np.append(starts[np.diff(starts // _RUN_ROWS, prepend=-1) > 0], len(follows))

    def noise(rows: int, columns: int, size: float) -> Floats:
        return random.standard_normal((rows, columns), np.float32) * np.float32(size)

    def kept(shape: tuple[int, ...], dropout: float) -> Floats:
        return (random.integers(0, 256, shape, np.uint8) >= 256 * dropout) * np.float32(1 / (1 - dropout))

    # Stored vectors are whole numbers. They are brought to about unit size here, and the weights take the scale.
    scale: Any = np.float32(1 / max(np.sqrt(np.mean(np.square(vectors[::7], dtype=np.float32))), 1e-6))
    sizes = np.repeat(np.array(INPUT_SIZES, np.float32) ** -0.75, INPUT_SIZES)
    input_sizes = sizes[INPUT_BOUNDS[:-1]].repeat(DIMENSIONS)[:, None]
    if start:
        inputs, outputs = _Adam(start.inputs / scale / input_sizes), _Adam(start.outputs.copy())
        deep, wide, projection = start.deep * DEEP_UNIT, start.wide * WIDE_UNIT, None
    else:
        inputs, outputs = _Adam(noise(INPUTS * DIMENSIONS, HIDDEN, 0.03)), _Adam(noise(HIDDEN, SCORES, 0.1))
        deep, wide = np.zeros((1 << DEEP_BITS, HIDDEN), np.float32), np.zeros((1 << WIDE_BITS, SCORES), np.float32)
        projection = _Adam(noise(vectors.shape[1], DIMENSIONS, vectors.shape[1] ** -0.5))
    squares = np.full(len(deep), 0.01, np.float32), np.full(len(wide), 0.1, np.float32)
    table, count = vectors * scale, len(edges) - 1
    pieces = np.concatenate([random.permutation(count) for _ in range(epochs)])
    for done in range(0, len(pieces), _RUNS_PER_STEP):
        chosen = pieces[done : done + _RUNS_PER_STEP]
        rows, owners = ranges(edges[chosen], edges[chosen + 1])
        size, slowing = len(rows), min(1, 2 * (1 - done / len(pieces)))
        raw = np.zeros((size * INPUTS, table.shape[1]), np.float32)
        _gather(table, vector_rows[rows], kept((size, INPUT_BOUNDS[-1]), _WORD_DROPOUT) * sizes, raw)
        raw_kept = kept((size, INPUTS * DIMENSIONS), _VECTOR_DROPOUT)
        values = (raw @ projection.weights if projection else raw).reshape(size, -1) * raw_kept
        deep_kept, wide_kept = (
            kept((size, deep_rows.shape[1]), _DEEP_DROPOUT),
            kept((size, wide_rows.shape[1]), _WIDE_DROPOUT),
        )
        tagger_kept = kept((len(chosen), 1), _TAGGER_DROPOUT)[owners]
        deep_kept[:, :TAGGER_DEEP] *= tagger_kept
        wide_kept[:, :TAGGER_WIDE] *= tagger_kept
        hidden, step_deep, step_wide = values @ inputs.weights, deep_rows[rows], wide_rows[rows]
        _add_rows(deep, step_deep, deep_kept, hidden)
        slopes = (hidden > 0) * kept(hidden.shape, _HIDDEN_DROPOUT)
        hidden *= slopes
        scores = hidden @ outputs.weights
        _add_rows(wide, step_wide, wide_kept, scores)

        permitted = (allowed[rows, None] >> np.arange(SCORES) & 1).astype(np.float32)
        odds = np.exp(np.clip(scores, -30, 30), dtype=np.float64)
        costly = odds.copy()
        costly[:, OUTSIDE] *= np.exp(_MISS_COST * (1 - permitted[:, OUTSIDE]))
        errors = _chances(costly, follows[rows]) - _chances(odds * permitted, follows[rows])
        if projection:
            hidden_errors = errors @ outputs.weights.T * slopes
            value_errors = (hidden_errors @ inputs.weights.T * raw_kept).reshape(-1, DIMENSIONS)
            projection.step(raw.T @ value_errors, _RATE * slowing)
            outputs.step(hidden.T @ errors, _RATE * slowing)
            inputs.step(values.T @ hidden_errors, _RATE * slowing)
            _update_rows(deep, squares[0], step_deep, deep_kept, hidden_errors, _DEEP_RATE * slowing)
        else:
            # A trained network learns only about particular words, so that a few labels can't make it forget the rest.
            wide_kept *= _IS_OF_WORDS
        _update_rows(wide, squares[1], step_wide, wide_kept, errors, _WIDE_RATE * slowing)

    if projection:
        table = table @ projection.weights
        scale = np.maximum(np.abs(table).max(axis=0), 1e-6) / 63
        vectors = np.rint(table / scale).astype(np.int8)
        scale = np.tile(scale, INPUTS)[:, None]
    rounded = [np.rint(units).clip(-127, 127).astype(np.int8) for units in (deep / DEEP_UNIT, wide / WIDE_UNIT)]
    return NameNetwork(inputs.weights * scale * input_sizes, rounded[0], outputs.weights, rounded[1]), vectors


@kernel
def _gather(table: Floats, rows: Ints, weights: Floats, sums: Floats) -> None:
    for row in range(len(rows)):
        for part in range(INPUTS):
            for column in range(INPUT_BOUNDS[part], INPUT_BOUNDS[part + 1]):
                vector, weight, total = table[rows[row, column]], weights[row, column], sums[row * INPUTS + part]
                for unit in range(len(total)):
                    total[unit] += weight * vector[unit]


@kernel
def _add_rows(table: Floats, rows: Ints, weights: Floats, sums: Floats) -> None:
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            at, weight = rows[row, column], weights[row, column]
            for unit in range(sums.shape[1] if weight else 0):
                sums[row, unit] += weight * table[at, unit]


@kernel
def _update_rows(table: Floats, squares: Floats, rows: Ints, weights: Floats, errors: Floats, rate: float) -> None:
    """AdaGrad, with one sum of squares for each row of the table."""
    for row in range(len(rows)):
        square = np.float32(0)
        for unit in range(errors.shape[1]):
            square += errors[row, unit] * errors[row, unit]
        for column in range(rows.shape[1] if square > 1e-6 else 0):
            if weights[row, column]:
                at = rows[row, column]
                squares[at] += square
                step = np.float32(rate / np.sqrt(squares[at]))
                for unit in range(errors.shape[1]):
                    table[at, unit] -= step * errors[row, unit]


@kernel
def _chances(odds: Array, follows: Bools) -> Floats:
    """Forward and backward: how likely each score is to be part of the answer."""
    size = len(odds)
    chances, opened, closed = np.zeros((size, SCORES), np.float32), np.zeros((size + 1, TYPES)), np.ones(size + 1)
    totals, onward = np.ones(size), np.zeros(TYPES)
    for row in range(size):
        closed[row + 1] = total = closed[row] * odds[row, OUTSIDE]
        for kind in range(TYPES):
            inside = follows[row] * opened[row, kind] * odds[row, INSIDE + kind]
            opened[row + 1, kind] = closed[row] * odds[row, BEGIN + kind] + inside
            closed[row + 1] += opened[row + 1, kind] * odds[row, END + kind]
            total += opened[row + 1, kind]
        totals[row] = total
        closed[row + 1] /= total
        for kind in range(TYPES):
            opened[row + 1, kind] /= total
    after = 1 / closed[size]
    for row in range(size - 1, -1, -1):
        before = odds[row, OUTSIDE] * after / totals[row]
        chances[row, OUTSIDE] = closed[row] * before
        for kind in range(TYPES):
            chances[row, END + kind] = opened[row + 1, kind] * odds[row, END + kind] * after
            rest = (odds[row, END + kind] * after + onward[kind]) / totals[row]
            onward[kind] = follows[row] * odds[row, INSIDE + kind] * rest
            chances[row, BEGIN + kind] = closed[row] * odds[row, BEGIN + kind] * rest
            chances[row, INSIDE + kind] = opened[row, kind] * onward[kind]
            before += odds[row, BEGIN + kind] * rest
        after = before
    return chances
