"""Builds `ArchiveTables` from tagged articles."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array, diags_array, vstack

from mustalah.columns import Array
from mustalah.tags.archive_tables import ENTRY_STATISTICS, ArchiveTables
from mustalah.tags.evidence import BatchEvidence, unit_vectors
from mustalah.tags.sparse import Sparse

Matrix = Any  # SciPy's, which has no annotations.

# The days in which an article loses half its weight in what is used lately, and this season.
_LATELY, _SEASON = 20, 90
# The weight that it keeps however old it gets.
_LASTING = 0.15
_TYPICAL_WORDS, _POSTINGS, _SUGGESTIONS, _MODEL_WORDS = 60, 48, 12, 96
# The latest articles can be neighbours, and fewer still teach the linear models, whose cost is cubic.
_NEIGHBOUR_ARTICLES, _LINEAR_ARTICLES = 50_000, 5_000
_LINEAR_LEAST_USES, _RIDGE, _BLOCK = 2, 0.5, 256


@dataclass(frozen=True)
class ArchiveShard:
    """A batch of tagged articles."""

    evidence: BatchEvidence
    carried: Sparse
    given: Array  # How many tags each has, in the vocabulary or not.
    days: Array


def build_tables(shards: Sequence[ArchiveShard], label_words: Sparse, *, is_closed: bool) -> ArchiveTables:
    """Build the tables from shards, oldest first. Unless `is_closed`, an entry that none carries doesn't exist yet."""
    words = vstack([_to_scipy(shard.evidence.words) for shard in shards], "csr")
    named = vstack([_to_scipy(shard.evidence.mentions.prominence) for shard in shards], "csr")
    carried = vstack([_to_scipy(shard.carried) for shard in shards], "csr")
    days = np.concatenate([shard.days for shard in shards])
    ages = days.max() - days
    season = 0.5 ** (ages / _SEASON)
    weight = _LASTING + season

    frequencies = np.bincount(words.indices, minlength=words.shape[1])
    rarity = np.log((len(days) + 1) / (frequencies + 1)).astype(np.float32)
    shared_rarity = rarity * (frequencies >= 2)
    vectors = unit_vectors(_from_scipy(words), shared_rarity)
    typical = _to_scipy(vectors.best(_TYPICAL_WORDS))
    mentioned = _ones(named)
    latest = slice(-_NEIGHBOUR_ARTICLES, None)
    labels = label_words.with_values(rarity[label_words.columns] + 0.1)

    def chances(givens: Matrix, *, of_others: bool) -> Sparse:
        """The chance of each tag where each column of `givens` holds."""
        table = csr_array(diags_array(1 / (weight @ givens + 2)) @ (givens.T @ (diags_array(weight) @ carried)))
        return _from_scipy(table - diags_array(table.diagonal()) if of_others else table).best(_SUGGESTIONS)

    return ArchiveTables(
        rarity=shared_rarity,
        entry_statistics=_statistics(carried, named, ages, np.diff(label_words.bounds), is_closed),
        postings=_from_scipy((diags_array(0.5 + 0.5 * season) @ typical).tocsr()[latest].T).best(_POSTINGS),
        carried=_from_scipy(carried[latest]),
        mentioned=_from_scipy(mentioned[latest]),
        confirmed=_from_scipy(mentioned[latest].multiply(carried[latest])),
        suggested_by_word=chances(_ones(typical), of_others=False),
        suggested_by_mention=chances(named, of_others=True),
        companions=chances(carried, of_others=True),
        word_weights=_linear_models(*(rows[-_LINEAR_ARTICLES:] for rows in (_to_scipy(vectors), carried, weight))),
        label_words=labels.divide_rows(labels.row_sums()),
    )


def _statistics(carried: Matrix, named: Matrix, ages: Array, label_lengths: Array, is_closed: bool) -> Array:
    lately, season = 0.5 ** (ages / _LATELY), 0.5 ** (ages / _SEASON)
    weight, mentioned = _LASTING + season, _ones(named)
    confirmed, uses = mentioned.multiply(carried), carried.sum(axis=0)
    rate = (weight @ confirmed + 0.1) / (weight @ mentioned + 1)
    unused = np.full(len(uses), ages.max())
    np.minimum.at(unused, carried.indices, ages.repeat(np.diff(carried.indptr)))
    statistics = {
        "articles": np.where(is_closed | (uses > 0), np.log1p(uses), -1),
        "share_lately": np.log(lately @ carried / lately.sum() + 1e-4),
        "share_this_season": np.log(season @ carried / season.sum() + 1e-4),
        "days_unused": np.log1p(unused.clip(max=365)),
        "mention_share": np.log(mentioned.sum(axis=0) / len(ages) + 1e-3),
        "unmentioned_share": (weight @ carried - weight @ confirmed + 0.3) / (weight @ carried + 1),
        "words": label_lengths.clip(max=6),
        "rate": np.log(rate),
        "rate_lately": np.log((lately @ confirmed + rate) / (lately @ mentioned + 1) + 0.01),
        "rate_when_prominent": np.log((weight @ named.multiply(carried) + 0.3) / (weight @ named + 1) + 0.01),
    }
    return np.column_stack([statistics[name] for name in ENTRY_STATISTICS]).astype(np.float32)


def _linear_models(vectors: Matrix, carried: Matrix, weight: Array) -> Sparse:
    """Ridge regression in its dual form, where one factorisation serves every entry. Only large weights are kept."""
    similarities = np.empty((len(weight), len(weight)), np.float32)
    transposed = vectors.T.tocsr()
    for start in range(0, len(weight), _BLOCK):
        similarities[start : start + _BLOCK] = (vectors[start : start + _BLOCK] @ transposed).toarray()
    similarities[np.diag_indices(len(weight))] += _RIDGE / weight
    factor = cho_factor(similarities.T, overwrite_a=True, check_finite=False)
    entries, by_entry = np.flatnonzero(carried.sum(axis=0) >= _LINEAR_LEAST_USES), carried.tocsc()
    # Rarer words would only let a model learn its articles by heart.
    usable = np.flatnonzero(np.diff(transposed.indptr) >= 2)
    transposed, size = transposed[usable], min(_MODEL_WORDS, len(usable))
    columns: list[Array] = [np.empty(0)]
    values: list[Array] = [np.empty(0)]
    for start in range(0, len(entries) if size else 0, _BLOCK):
        targets = by_entry[:, entries[start : start + _BLOCK]].toarray()
        weights = np.ascontiguousarray((transposed @ cho_solve(factor, targets, check_finite=False)).T)
        largest = np.sort(np.argpartition(-np.abs(weights), size - 1, axis=1)[:, :size])
        columns.append(usable[largest].ravel())
        values.append(np.take_along_axis(weights, largest, axis=1).ravel())
    cells = entries.repeat(size), np.concatenate(columns), np.concatenate(values)
    return Sparse.of_cells(*cells, carried.shape[1], vectors.shape[1])


def _ones(matrix: Matrix) -> Matrix:
    return csr_array((np.ones_like(matrix.data), matrix.indices.copy(), matrix.indptr), matrix.shape)


def _to_scipy(table: Sparse) -> Matrix:
    # A copy, since SciPy sorts in place.
    return csr_array((table.values, table.columns, table.bounds), (table.height, table.width), copy=True)


def _from_scipy(matrix: Matrix) -> Sparse:
    rows = matrix.tocsr()
    return Sparse(
        rows.indptr.astype(np.int32), rows.indices.astype(np.int32), rows.data.astype(np.float32), rows.shape[1]
    )
