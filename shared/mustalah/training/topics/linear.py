"""The default classifier: a support vector machine for each topic, averaged with naive Bayes into one matrix."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from mustalah.columns import Array, Hashes
from mustalah.topics.bags import PAIR, kinds
from mustalah.topics.weights import rounded
from mustalah.training.topics.examples import presence, sums_by_topic

MOST_FEATURES = 200_000
PAIR_IMPORTANCE = 0.9
TOPIC_BALANCE, OUTLET_BALANCE = 0.7, 1.0


@dataclass(frozen=True)
class Caution:
    """How closely the machines fit their examples, and how much naive Bayes counts beside them."""

    cost: float
    bayes: float


# What sets one outlet's sections apart is partly house style, so a model for other outlets fits more loosely.
ONE_OUTLET, MANY_OUTLETS = Caution(cost=3.0, bayes=0.0), Caution(cost=0.5, bayes=0.25)


@dataclass(frozen=True)
class FittedTopics:
    """The chosen columns of the examples, with their importance and their weight for each topic."""

    columns: Array
    importance: Array
    weights: Array


def fit_linear(
    keys: Hashes, counts: csr_matrix, topics: Array, sources: Array, caution: Caution, required: Array | None = None
) -> FittedTopics:
    """`topics` are numbered from 0 with none missing. The columns in `required` are always chosen."""
    count = topics.max() + 1
    shares = _shares(topics, sources)
    holding = sums_by_topic(presence(counts), topics, shares, count)
    documents = np.bincount(counts.indices, minlength=len(keys))
    telling = most_telling(holding)
    columns = np.union1d(telling[documents[telling] > 0], telling[:0] if required is None else required)
    rarity = np.log((len(topics) + 1) / (documents[columns] + 1)) + 1
    importance = rounded(rarity * np.where(kinds(keys[columns]) == PAIR, PAIR_IMPORTANCE, 1))
    vectors = unit_vectors(counts[:, columns], importance)
    holding = holding[columns]
    everywhere = holding.sum(axis=1)
    weights = np.column_stack(
        [
            separate(vectors, topics == topic, shares, caution.cost, holding[:, topic], everywhere - holding[:, topic])
            for topic in range(count)
        ]
    )
    bayes = _complement_bayes(sums_by_topic(vectors, topics, shares, count))
    weights += caution.bayes * bayes * (vectors @ weights).std() / max((vectors @ bayes).std(), 1e-9)
    return FittedTopics(columns, importance, weights)


def unit_vectors(counts: csr_matrix, importance: Array) -> csr_matrix:
    return normalize(_scaled(counts, importance), copy=False)


def separate(vectors: csr_matrix, inside: Array, shares: Array, cost: float, within: Array, without: Array) -> Array:
    """Weights that set some rows apart from the rest, given how many of either side hold each feature.

    A feature may take a larger weight the more lopsided those counts are, and the rarer it is.
    """
    lopsided = np.abs(np.log((within + 1) / (within + 1).sum() * (without + 1).sum() / (without + 1)))
    freedom = np.sqrt(lopsided + 1e-3) * (within + without + 5) ** -0.1
    scaled = _scaled(vectors, freedom)
    size = max(np.sqrt(scaled.data @ scaled.data / len(inside)), 1e-9)
    # With no intercept, a text that says nothing leans to no topic.
    machine = LinearSVC(C=cost / size**2, dual=True, fit_intercept=False, tol=0.1, max_iter=40, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        machine.fit(scaled, inside, shares)
    return np.asarray(machine.coef_[0] * freedom)


def _scaled(matrix: csr_matrix, factors: Array) -> csr_matrix:
    values = matrix.data * factors.astype(np.float64)[matrix.indices]
    return csr_matrix((values, matrix.indices, matrix.indptr), matrix.shape)


def _shares(topics: Array, sources: Array) -> Array:
    """What each document counts for, so that no large outlet or section drowns the others."""
    sections = np.unique(sources * (topics.max() + 1) + topics, return_inverse=True)[1]
    # The floors keep a stray document from counting as much as a whole section or outlet.
    section_sizes = np.maximum(np.bincount(sections), len(topics) / 200)[sections]
    outlet_sizes = np.maximum(np.bincount(sources), len(topics) / 10)[sources]
    shares = section_sizes**-TOPIC_BALANCE * outlet_sizes**-OUTLET_BALANCE
    return np.asarray(shares / shares.mean())


def most_telling(holding: Array) -> Array:
    """The features to keep, by how much their presence says about the topic times how often they are present."""
    expected = holding.sum(axis=1, keepdims=True) * (holding.sum(axis=0) / holding.sum())
    information = (holding * np.log((holding + 1e-9) / (expected + 1e-9))).sum(axis=1)
    return np.argsort(-information, kind="stable")[:MOST_FEATURES]


def _complement_bayes(sums: Array) -> Array:
    elsewhere = sums.sum(axis=1, keepdims=True) - sums + 0.1
    weights = -np.log(elsewhere / elsewhere.sum(axis=0))
    return np.asarray(weights - weights.mean(axis=1, keepdims=True))
