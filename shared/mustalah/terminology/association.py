"""How strongly two things go together. Each takes their joint count, their own counts and the total."""

import numpy as np

from mustalah.columns import Array

Counts = Array | float


def log_likelihood(both: Array, first: Counts, second: Counts, total: float) -> Array:
    """Dunning's G² over the 2×2 table, and 0 where they don't attract."""
    both = both.astype(np.float64)
    cells = (
        (both, first, second),
        (first - both, first, total - second),
        (second - both, total - first, second),
        (total - first - second + both, total - first, total - second),
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = [np.where(seen > 0, seen * np.log(seen * total / row / column), 0) for seen, row, column in cells]
    return np.where(both * total > np.multiply(first, second, dtype=np.float64), 2 * np.sum(terms, axis=0), 0)


def pmi(both: Array, first: Array, second: Array, total: float) -> Array:
    ratios: Array = np.log2(both / (first / total * second))
    return ratios


def t_score(both: Array, first: Array, second: Array, total: float) -> Array:
    scores: Array = (both - first / total * second) / np.sqrt(both)
    return scores


def dice(both: Array, first: Array, second: Array, _total: float) -> Array:
    shares: Array = 2 * both / (first + second)
    return shares
