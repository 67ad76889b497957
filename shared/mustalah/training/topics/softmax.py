"""Softmax regression on sparse rows whose targets are chances, by stochastic gradient descent."""

import numpy as np
from scipy.sparse import csr_matrix

from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import kernel


def fit_softmax(vectors: csr_matrix, targets: Array, shares: Array, rates: Array, passes: int) -> Floats:
    """A weight for each column and topic. Each has its own first learning rate in `rates`, and all fall to zero."""
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(targets)) for _ in range(passes)])
    steps = (shares / shares.mean())[order] * np.linspace(1, 0, len(order), endpoint=False)
    weights, errors = np.zeros(rates.shape, np.float32), np.empty(targets.shape[1], np.float32)
    bounds, columns, order = (np.ascontiguousarray(one, np.int32) for one in (vectors.indptr, vectors.indices, order))
    values, targets, steps, rates = (np.ascontiguousarray(a, np.float32) for a in (vectors.data, targets, steps, rates))
    _descend(bounds, columns, values, targets, order, steps, rates, weights, errors)
    return weights


@kernel
def _descend(
    bounds: Ints,
    columns: Ints,
    values: Floats,
    targets: Floats,
    order: Ints,
    steps: Floats,
    rates: Floats,
    weights: Floats,
    errors: Floats,
) -> None:
    count = len(errors)
    for turn in range(len(order)):
        row = order[turn]
        for topic in range(count):
            errors[topic] = 0
        for at in range(bounds[row], bounds[row + 1]):
            column, value = columns[at], values[at]
            for topic in range(count):
                errors[topic] += value * weights[column, topic]
        highest, total = errors.max(), 0.0
        for topic in range(count):
            errors[topic] = np.exp(errors[topic] - highest)
            total += errors[topic]
        for topic in range(count):
            errors[topic] = steps[turn] * (targets[row, topic] - errors[topic] / total)
        for at in range(bounds[row], bounds[row + 1]):
            column, value = columns[at], values[at]
            for topic in range(count):
                weights[column, topic] += value * errors[topic] * rates[column, topic]
