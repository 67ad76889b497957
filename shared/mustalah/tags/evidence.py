"""Each document's likeliest entries, and the evidence for each."""

from dataclasses import dataclass

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array, Floats, owners
from mustalah.key_index import KeyIndex
from mustalah.tagging.protocol import ADJ
from mustalah.tags.archive_tables import ENTRY_STATISTICS, ArchiveTables
from mustalah.tags.mentions import HALF_PLACE, Mentions
from mustalah.tags.sparse import Sparse

Features = dict[str, Array]

SHORTLIST = 40
_TYPICAL_WORDS, _NEIGHBOURS, _CLOSE_NEIGHBOURS, _LEADING_TAGS = 32, 24, 4, 6
_OPENING_TOKENS = 50
_TITLE_WEIGHT, _VERB_WEIGHT = 2, 0.25


@dataclass(frozen=True)
class BatchEvidence:
    """The words and mentions of a batch, which don't depend on the archive. A row for each document."""

    words: Sparse  # How much each known word is used.
    opening: Sparse  # The words of the title, and at half the weight those that follow it.
    mentions: Mentions
    lengths: Array

    @classmethod
    def of(cls, candidates: Candidates, index: KeyIndex, mentions: Mentions) -> "BatchEvidence":
        tagged, field_bounds = candidates.tagged, candidates.tagged.tokens.field_bounds
        words = index.find(candidates.words)
        known = np.flatnonzero(words >= 0)
        words, fields = words.take(known), owners(known.searchsorted(field_bounds))
        documents, in_title = fields >> 1, fields & 1 == 0
        places = (known - field_bounds.take(fields & ~1)).astype(np.float32)
        weights = 1 + np.float32(_TITLE_WEIGHT) * in_title + HALF_PLACE / (HALF_PLACE + places)
        weights[tagged.tags.take(known) > ADJ] = _VERB_WEIGHT
        shape = len(tagged.documents), len(index)
        used = Sparse.of_cells(documents, words, weights, *shape).merged()
        early = np.flatnonzero(places < _OPENING_TOKENS)
        opening = Sparse.of_cells(documents[early], words[early], 0.5 + 0.5 * in_title[early], *shape).merged()
        used, opening = used.with_values(np.log1p(used.values)), opening.with_values(opening.values.clip(max=1))
        return cls(used, opening, mentions, np.diff(tagged.tokens.document_bounds))


def unit_vectors(words: Sparse, rarity: Floats) -> Sparse:
    vectors = words.with_values(words.values * rarity.take(words.columns))
    return vectors.divide_rows(np.sqrt(vectors.with_values(vectors.values**2).row_sums()) + 1e-9)


def shortlist_entries(batch: BatchEvidence, tables: ArchiveTables) -> tuple[Sparse, Features]:
    """The shortlist, as a cell for each document and entry, and the features of its cells."""
    vectors = unit_vectors(batch.words, tables.rarity)
    typical = vectors.best(_TYPICAL_WORDS)
    similar = typical.times(tables.postings).best(_NEIGHBOURS)
    similar = similar.with_values(similar.values**2)
    neighbours = _shares(similar)
    named = batch.mentions.prominence
    rates = tables.statistic("rate", named.columns)

    by_neighbours = neighbours.times(tables.carried)
    by_words = _shares(typical).times(tables.suggested_by_word)
    by_mentions = named.divide_rows(named.row_sums() + 1).times(tables.suggested_by_mention)
    by_name = named.with_values(np.exp(rates / 2) * (0.15 + named.values))
    votes = Sparse.join_rows(by_neighbours, by_words.with_values(2 * by_words.values), by_mentions, by_name).merged()
    shortlist = votes.with_values(votes.values * (tables.statistic("articles", votes.columns) >= 0)).best(SHORTLIST)

    rows, cells = shortlist.rows, named.find(shortlist)
    statistics = dict(zip(ENTRY_STATISTICS, tables.entry_statistics.take(shortlist.columns, axis=0).T, strict=True))
    named_nearby = neighbours.times(tables.mentioned).at(shortlist)
    confirmed_nearby = neighbours.times(tables.confirmed).at(shortlist)
    linear, carried_nearby = vectors.dots(shortlist, tables.word_weights), by_neighbours.at(shortlist)
    used = batch.words.with_values(np.ones_like(batch.words.values))
    return shortlist, {
        **{name: np.append(values, 0).take(cells) for name, values in batch.mentions.features.items()},
        **statistics,
        "is_named": cells >= 0,
        "rate_if_named": statistics["rate"] * (cells >= 0),
        "neighbours": carried_nearby,
        "log_neighbours": np.log(carried_nearby + 0.01),
        "close_neighbours": _shares(similar.best(_CLOSE_NEIGHBOURS)).times(tables.carried).at(shortlist),
        "named_nearby": np.sqrt(named_nearby),
        "rate_nearby": (confirmed_nearby + 0.05 * np.exp(statistics["rate"])) / (named_nearby + 0.05),
        "familiarity": np.log(similar.row_sums() + 0.01).take(rows),
        "by_words": np.log(by_words.at(shortlist) + 0.003),
        "by_mentions": np.log(by_mentions.at(shortlist) + 0.003),
        "by_companions": np.log(_shares(shortlist.best(_LEADING_TAGS)).times(tables.companions).at(shortlist) + 0.003),
        "linear": linear,
        "log_linear": np.log(linear.clip(min=0) + 0.02),
        "label_in_text": used.dots(shortlist, tables.label_words),
        "label_in_opening": batch.opening.dots(shortlist, tables.label_words),
        "label_weight": np.sqrt(vectors.dots(shortlist, tables.label_words)),
        "document_length": np.log1p(batch.lengths).clip(max=8).take(rows),
        "votes": np.log(shortlist.values + 0.01),
        "all_votes": np.log(shortlist.row_sums() + 0.01).take(rows),
        "rank": np.log1p(np.arange(len(rows)) - shortlist.bounds.take(rows)),
    }


def _shares(cells: Sparse) -> Sparse:
    return cells.divide_rows(cells.row_sums())
