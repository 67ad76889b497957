"""Ranking a vocabulary's entries for each document."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise

import msgspec
import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array
from mustalah.keyphrases.network import probability
from mustalah.results import Tag
from mustalah.tags.evidence import BatchEvidence, shortlist_entries
from mustalah.tags.mentions import MentionFinder, Mentions
from mustalah.tags.model import TagClassifier, TagModel
from mustalah.tags.sparse import Sparse
from mustalah.tags.spellings import with_spellings
from mustalah.vocabulary.entries import Entry, Spellings
from mustalah.vocabulary.names import EntryIndex

# An entry that the text doesn't name is not offered on less than this.
_LEAST_CHANCE = 0.02


class TagAssigner:
    """Tags from a model, from a vocabulary alone, or from both.

    With both, the vocabulary says which entries exist and what they are called. Those that the model knows, by id or
    else by name, keep their history, and the others are matched alone. Threads may share an assigner.
    """

    def __init__(self, model: TagModel | None, vocabulary: Sequence[Entry] | None = None, spellings: Spellings = ()):
        self._classifier = model.classifier if model else None
        trained = model.entries if model and model.classifier else []
        entries = self._unmerged = list(vocabulary or (model.entries if model else []))
        shown = [self._vocabulary_number(entry) for entry in trained] if vocabulary else list(range(len(trained)))
        if spellings:
            entries, merged = with_spellings(entries, spellings)
            shown = [-1 if number < 0 else merged[number] for number in shown]
        self.entries = entries
        self._trained = len(trained)
        # A column for each of the model's entries, then for each that it lacks. `shown` says what each is shown as.
        shown += sorted(set(range(len(entries))).difference(shown))
        self._shown = np.array(shown, np.int64)
        # Where several columns are shown as one entry, the commonest takes all its mentions.
        main = {number: column for column, number in reversed(list(enumerate(shown)))}
        names = [
            trained[column].names if number < 0 else entries[number].names * (main[number] == column)
            for column, number in enumerate(shown)
        ]
        columns = {entry.id: main[number] for number, entry in enumerate(entries)}
        broader = [entries[number].broader if number >= 0 else [] for number in shown]
        self._finder = MentionFinder(names, [[columns[one] for one in ids if one in columns] for ids in broader])
        identity = msgspec.json.encode([model and model.version, vocabulary, spellings])
        self.version = blake2b(identity, digest_size=6).hexdigest()

    @cached_property
    def directory(self) -> EntryIndex:
        """An index of the entries as they were given, before spellings were merged."""
        return EntryIndex(self._unmerged)

    def tags(self, candidates: Candidates, top: int = 10, min_score: float = 0.0) -> list[list[Tag]]:
        """Each document's tags, best first."""
        mentions = self._finder.find(candidates)
        named = mentions.prominence
        untrained = probability(mentions.untrained_log_odds()) * mentions.shares
        chances = named.with_values(untrained * (named.columns >= self._trained))
        if self._classifier:
            chances = Sparse.join_rows(chances, self._predict(candidates, mentions, self._classifier))
        best = self._as_shown(chances, candidates.tagged.tokens.have_arabic()).best(top)
        scores = best.values.astype(np.float64).round(4).tolist()
        entries = map(self.entries.__getitem__, best.columns.tolist())
        tags = [Tag(entry.id, entry.label, score) for entry, score in zip(entries, scores, strict=True)]
        return [
            [tag for tag in tags[start:end] if tag.score >= min_score] for start, end in pairwise(best.bounds.tolist())
        ]

    def _predict(self, candidates: Candidates, mentions: Mentions, classifier: TagClassifier) -> Sparse:
        batch = BatchEvidence.of(candidates, classifier.words, mentions.within(self._trained))
        shortlist, features = shortlist_entries(batch, classifier.tables)
        chances = probability(classifier.network.log_odds(features))
        return shortlist.with_values(chances * ((chances >= _LEAST_CHANCE) | features["is_named"]))

    def _as_shown(self, chances: Sparse, wanted: Array) -> Sparse:
        """Chances by entry, for the wanted documents. An entry with several columns gets the chance of any of them."""
        entries = self._shown.take(chances.columns)
        cells = np.flatnonzero((entries >= 0) & (chances.values > 0) & wanted.take(chances.rows))
        misses = np.log1p(-chances.values.take(cells).clip(max=0.9999))
        shown = Sparse.of_cells(
            chances.rows.take(cells), entries.take(cells), misses, chances.height, len(self.entries)
        )
        shown = shown.merged()
        return shown.with_values(-np.expm1(shown.values))

    def _vocabulary_number(self, trained: Entry) -> int:
        """Which of the vocabulary's entries the model's is, or -1."""
        if trained.id in self.directory.ids:
            return self.directory.ids[trained.id]
        return next((number for number in map(self.directory.named, trained.names) if number is not None), -1)
