"""Learning the words' weights, so that the cosine of two articles tells whether they are one story."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit

from mustalah.columns import Array, Floats, owners, ranges
from mustalah.stories.profiles import DocumentWords

HIDDEN, _STEPS, _DECAY = 8, 35, 20.0
_NEIGHBOURS, _ROWS_AT_ONCE = 30, 500


class LabelledPairs(NamedTuple):
    """Pairs of documents. Each word that a pair shares has its `pair`, and its `rows` in the two documents."""

    words: DocumentWords
    is_same: Array
    importance: Array
    pair: Array
    rows: tuple[Array, Array]


def join_words(parts: Sequence[DocumentWords]) -> DocumentWords:
    counts = np.concatenate([np.diff(part.bounds) for part in parts])
    columns = zip(*(part[1:] for part in parts), strict=True)
    return DocumentWords(np.append(0, counts.cumsum()), *(np.concatenate(own, axis=-1) for own in columns))


def find_pairs(words: DocumentWords, stories: Array) -> LabelledPairs:
    """Each document with those that plain TF-IDF finds nearest, and with some more of its own story."""
    documents, size = owners(words.bounds), len(stories)
    _, columns, counts = np.unique(words.lemmas, return_inverse=True, return_counts=True)
    weights = np.log1p(size / counts[columns]) * np.exp(0.6 * words.features[1])
    matrix = csr_matrix(
        (weights / np.sqrt(np.bincount(documents, weights**2))[documents], (documents, columns)), (size, len(counts))
    )
    found = []
    for start in range(0, size, _ROWS_AT_ONCE):
        own = np.arange(start, min(start + _ROWS_AT_ONCE, size))
        cosines = (matrix[own] @ matrix.T).toarray()
        for scores in (cosines, cosines + (stories[own, None] == stories)):
            nearest = (-scores).argsort(axis=1)[:, : _NEIGHBOURS + 1]
            found.append((np.minimum(own[:, None], nearest) * size + np.maximum(own[:, None], nearest)).ravel())
    ones, others = np.divmod(np.unique(np.concatenate(found)), size)
    ones, others = ones[ones != others], others[ones != others]

    rows, pair = ranges(words.bounds[ones], words.bounds[ones + 1])
    places = csr_matrix((np.arange(1, len(columns) + 1), (documents, columns)), matrix.shape)
    partners = np.asarray(places[others[pair], columns[rows]]).ravel() - 1
    is_same, shared = stories[ones] == stories[others], partners >= 0
    # Or the few largest stories would be all that is learnt.
    importance = np.where(is_same, np.sqrt(2 / np.bincount(stories)[stories[ones]]), 1)
    return LabelledPairs(words, is_same, importance, pair[shared], (rows[shared], partners[shared]))


def fit_word_weights(pairs: LabelledPairs) -> tuple[Floats, Floats]:
    """The hidden layer and the output of `StoryModel.word_weights`."""
    inputs = len(pairs.words.features)
    start = np.append(np.random.default_rng(0).normal(0, 0.2, (inputs + 1) * HIDDEN), [0, 1])

    def split(values: Array) -> tuple[Floats, Floats]:
        layers = values[:-2].astype(np.float32).reshape(inputs + 1, HIDDEN)
        return layers[:-1], layers[-1]

    def loss(values: Array) -> tuple[float, Array]:
        total, gradient = _loss(pairs, *split(values), *values[-2:])
        return total + _DECAY * float(values[:-2] @ values[:-2]), gradient + np.append(2 * _DECAY * values[:-2], [0, 0])

    return split(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x)


def _loss(pairs: LabelledPairs, hidden: Floats, output: Floats, bias: float, scale: float) -> tuple[float, Array]:
    """The log loss of a logistic model on the pairs' cosines, and its gradient."""
    features, documents, (ones, others) = pairs.words.features, owners(pairs.words.bounds), pairs.rows
    active = np.maximum(hidden.T @ features, 0)
    weights = np.exp((output @ active).clip(-20, 20))
    units = weights / np.sqrt(np.bincount(documents, weights**2))[documents]
    products = units[ones] * units[others]
    cosines = np.bincount(pairs.pair, products, len(pairs.is_same))
    odds = bias + scale * 10 * (cosines - 0.4)
    errors = pairs.importance * (expit(odds) - pairs.is_same)
    by_product = (errors * scale * 10)[pairs.pair] * products
    by_unit = np.bincount(ones, by_product, len(units)) + np.bincount(others, by_product, len(units))
    by_log = (by_unit - units**2 * np.bincount(documents, by_unit)[documents]).astype(np.float32)
    layers = (features @ ((active > 0) * by_log).T * output).ravel(), active @ by_log
    gradient = np.concatenate([*layers, [errors.sum(), errors @ (10 * (cosines - 0.4))]])
    return float(pairs.importance @ (np.logaddexp(0, odds) - odds * pairs.is_same)), gradient
