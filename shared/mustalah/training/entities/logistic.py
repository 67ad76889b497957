"""Fitting the logistic models of `entities.logistic` by AdaGrad."""

from collections.abc import Sequence

import numpy as np

from mustalah.columns import Array, Bools, Floats, Hashes
from mustalah.compiled import kernel
from mustalah.entities.logistic import WEIGHT_BITS, slot


def fit_logistic(batches: Sequence[tuple[Hashes, Bools]], start: Floats, rate: float = 0.1, epochs: int = 4) -> Floats:
    """Weights for batches of features with their answers, going on from `start`."""
    weights = start.copy()
    if batches:
        rows = np.vstack([rows for rows, _ in batches])
        answers, squares = np.concatenate([answers for _, answers in batches]), np.ones_like(weights)
        random = np.random.default_rng(0)
        for _ in range(epochs):
            _learn(rows, answers, random.permutation(len(rows)), rate, weights, squares)
    return weights


@kernel
def _learn(rows: Hashes, answers: Bools, order: Array, rate: float, weights: Floats, squares: Floats) -> None:
    for row in order:
        odds = 0.0
        for column in range(rows.shape[1]):
            odds += weights[slot(column, rows[row, column], 0, WEIGHT_BITS)]
        error = 1 / (1 + np.exp(-odds)) - answers[row]
        for column in range(rows.shape[1]):
            at = slot(column, rows[row, column], 0, WEIGHT_BITS)
            squares[at] += error * error
            weights[at] -= rate * error / np.sqrt(squares[at])
