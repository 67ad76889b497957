"""Learning how each common word behaves, from text that needs no labels."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from mustalah.candidates.batch import OPEN_END, OPEN_START, Candidates
from mustalah.columns import Array, Floats, Hashes, owners
from mustalah.errors import InputError
from mustalah.key_index import KeyTable
from mustalah.tagging.protocol import ADJ, ARTICLE, PARTICLE, are_names
from mustalah.vectors import unit_rows

MOST_WORDS, LEAST_COUNT, VECTOR_SIZE = 25_000, 8, 32
_NEIGHBOURS = 5_000


def learn_profiles(batches: Iterable[Candidates]) -> KeyTable:
    """For each common noun, name and adjective: how it is used, and a vector that says which words stand beside it."""
    words, is_nominal, is_first, *uses = map(np.concatenate, zip(*map(_token_uses, batches), strict=True))
    keys, numbers, counts = np.unique(words, return_inverse=True, return_counts=True)
    nominal_counts = np.bincount(numbers, is_nominal)
    common = np.sort(
        np.argsort(-nominal_counts, kind="stable")[: min(MOST_WORDS, (nominal_counts >= LEAST_COUNT).sum())]
    )
    if len(common) < 10 * VECTOR_SIZE:
        raise InputError("training from scratch needs more text: give some hundreds of articles at least")
    neighbours = np.argsort(-counts, kind="stable")[:_NEIGHBOURS]
    rows, columns = _places(common, len(keys))[numbers], _places(neighbours, len(keys))[numbers]
    sides = [_count_pairs(rows, np.roll(columns, shift), len(common)) for shift in (1, -1)]
    statistics = [
        np.log(counts[common]) / 12,
        *(np.bincount(numbers, use)[common] / counts[common] for use in (is_nominal, is_first, *uses)),
        *(np.sqrt(side.power(2).sum(axis=1).A1) / counts[common] for side in sides),
    ]
    profiles = np.column_stack([*statistics, _vectors(sides)])
    # Sixty-three levels say as much, and compress better.
    return KeyTable(keys[common], (profiles.clip(-1, 1) * 31).round().astype(np.int8))


def _token_uses(candidates: Candidates) -> tuple[Array, ...]:
    tagged, words = candidates.tagged, candidates.words
    is_first, goes_on, is_tail = np.zeros((3, len(words)), np.bool_)
    in_document: Hashes = words + owners(tagged.tokens.document_bounds).astype(np.uint64)
    is_first[np.unique(in_document, return_index=True)[1]] = True
    goes_on[candidates.lasts[candidates.flags & OPEN_END > 0]] = True
    is_tail[candidates.firsts[candidates.flags & OPEN_START > 0]] = True
    clitics = (tagged.clitics & clitic > 0 for clitic in (ARTICLE, PARTICLE))
    return words, tagged.tags <= ADJ, is_first, goes_on, is_tail, are_names(tagged.tags), tagged.tags == ADJ, *clitics


def _places(chosen: Array, size: int) -> Array:
    places = np.full(size, -1, np.int32)
    places[chosen] = np.arange(len(chosen))
    return places


def _count_pairs(rows: Array, columns: Array, words: int) -> csr_matrix:
    known = (rows >= 0) & (columns >= 0)
    return csr_matrix((np.ones(known.sum(), np.float32), (rows[known], columns[known])), shape=(words, _NEIGHBOURS))


def _vectors(sides: list[csr_matrix]) -> Floats:
    """The main directions of each word's positive mutual information with the words before and after it."""
    pairs = hstack(sides).tocoo()
    by_word, by_neighbour = pairs.sum(axis=1).A1, pairs.sum(axis=0).A1 ** 0.75
    pairs.data = np.log(pairs.data * by_neighbour.sum() / by_word[pairs.row] / by_neighbour[pairs.col]).clip(0)
    left, strengths, _ = randomized_svd(normalize(pairs), VECTOR_SIZE, n_iter=5, random_state=0)
    return 2 * unit_rows(left * np.sqrt(strengths))
