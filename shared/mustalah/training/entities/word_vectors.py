"""Word vectors and classes from untagged text. Only the nearest neighbours count, so alike means of one kind."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans
from sklearn.utils.extmath import randomized_svd

from mustalah.columns import Array, Floats
from mustalah.entities.words import CLASS, COMMON, COUNT, CUTS, MARGIN, NAME_SHARE, Words
from mustalah.key_index import KeyIndex
from mustalah.vectors import unit_rows

_LEAST_COUNT = 2
_DIMENSIONS, _CLASSES = 96, 400
_CONTEXT_WORDS, _COMMON_WORDS = 10_000, 4_000


@dataclass(frozen=True)
class WordVectors:
    """The arrays have a last row for unknown words."""

    index: KeyIndex
    counts: Array
    vectors: Floats


def learn_vectors(batches: Iterable[Words]) -> WordVectors:
    """The singular vectors of each word's positive mutual information with its neighbours and clitics."""
    hashes, cuts = map(np.concatenate, zip(*((words.hashes, words.cuts) for words in batches), strict=True))
    keys, counts = np.unique(hashes, return_counts=True)
    index, counts = KeyIndex(keys[counts >= _LEAST_COUNT]), np.append(counts[counts >= _LEAST_COUNT], 0)
    rows, size = index.find(hashes), len(index)
    contexts = np.minimum(_ranks(counts), _CONTEXT_WORDS)[rows]
    places = np.flatnonzero(rows[MARGIN:-MARGIN] >= 0) + MARGIN

    def count_with(columns: Array, width: int) -> sparse.csr_array:
        return sparse.csr_array((np.ones(len(places), np.float32), (rows[places], columns)), (size, width))

    blocks = [count_with(contexts[places + offset], _CONTEXT_WORDS + 1) for offset in (-2, -1, 1, 2)]
    blocks.append(count_with(cuts[places] * CUTS + cuts[places + 1], CUTS * CUTS))
    matrix = sparse.hstack(
        [_information(block) * weight for block, weight in zip(blocks, (0.6, 1, 1, 0.6, 1), strict=True)]
    ).tocsr()
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    matrix = sparse.diags_array((np.log1p(counts[:-1]) / np.maximum(lengths, 1e-6)).astype(np.float32)) @ matrix
    left, strengths, _ = randomized_svd(matrix, min(_DIMENSIONS, size), n_iter=3, random_state=0)
    vectors = np.zeros((size + 1, _DIMENSIONS), np.float32)
    vectors[:size, : left.shape[1]] = unit_rows(left * np.sqrt(strengths))
    return WordVectors(index, counts, vectors)


def list_facts(words: WordVectors, shares: Floats) -> Array:
    """The facts of a `WordTable`. `shares` has each word's share of uses in each part of a name."""
    points = np.hstack([words.vectors, 0.6 * shares])[:-1]
    frequent = points[_ranks(words.counts)[:-1] < 40_000]
    clusters = MiniBatchKMeans(min(_CLASSES, len(frequent)), batch_size=4096, max_iter=10, random_state=0).fit(frequent)
    facts = np.zeros((len(words.counts), 4), np.uint16)
    facts[:-1, CLASS], ranks = 1 + clusters.predict(points), _ranks(words.counts)
    facts[:, COMMON] = np.where(ranks < min(_COMMON_WORDS, len(points)), _CLASSES + 1 + ranks, facts[:, CLASS])
    facts[:, COUNT] = steps(words.counts)
    facts[:-1, NAME_SHARE] = 1 + np.digitize((shares[:-1] ** 2).sum(axis=1), (0.003, 0.02, 0.1, 0.3, 0.6, 0.85))
    return facts


def _ranks(counts: Array) -> Array:
    return np.asarray((-counts).argsort(kind="stable").argsort())


def _information(counts: sparse.csr_array) -> sparse.csr_array:
    # Smoothing keeps a rare neighbour from counting for too much.
    expected = counts.sum(axis=0) ** 0.75
    totals = counts.sum(axis=1).repeat(np.diff(counts.indptr))
    counts.data = np.maximum(np.log(counts.data * expected.sum() / (totals * expected[counts.indices])), 0)
    counts.eliminate_zeros()
    return counts.astype(np.float32)


def steps(counts: Array, per_doubling: float = 1) -> Array:
    """Counts as categories, on a logarithmic scale."""
    return np.asarray(np.log2(counts.astype(np.float32) + 1) * per_doubling + 0.001).astype(np.uint8)
