"""`train tags`: a vocabulary, tables of how it was used, and a network that weighs the evidence.

The network learns as it will work: from articles that come after all those in the tables. So its scores allow for how
news and editors' habits move on.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mustalah.analysis.analyzer import Analyzer
from mustalah.candidates.matching import possible_keys
from mustalah.columns import Array, Hashes, owners
from mustalah.errors import InputError
from mustalah.key_index import KeyIndex
from mustalah.keyphrases.network import Network, probability
from mustalah.tags.archive_tables import ArchiveTables
from mustalah.tags.evidence import BatchEvidence, shortlist_entries
from mustalah.tags.mentions import MentionFinder
from mustalah.tags.model import TagClassifier, TagModel
from mustalah.tags.sparse import Sparse
from mustalah.text.documents import Document, batches
from mustalah.text.hashing import hash_words
from mustalah.text.letters import ARABIC, DIGIT, LATIN
from mustalah.training.hash_sums import HashSums
from mustalah.training.keyphrases.classifiers import FeatureRows, Shape, fit
from mustalah.training.tags.archive_tables import ArchiveShard, build_tables
from mustalah.training.tags.evaluation import CUTS, NO_TAGS, TagScores
from mustalah.training.tags.vocabulary import learn_vocabulary
from mustalah.vocabulary.entries import Entry
from mustalah.vocabulary.names import EntryIndex, loose_key, without_qualifier

SHAPE = Shape(units=32, members=3, epochs=40, decay=0.05, dropout=0)

# The archive is cut into periods. From the third on, the tables of the earlier ones are tried on the next few.
_PERIODS, _FIRST_TRIAL, _TRIED_PERIODS = 10, 2, 2
_TRIED_BATCHES = 12
_LONGEST_GAP_DAYS = 7
_MOST_WORDS = 100_000
# How many tags, chosen and passed over, it takes to fit a linear model, and a network.
_LEAST_EXAMPLES, _NETWORK_EXAMPLES = 60, 3_000


@dataclass(frozen=True)
class TrainedTags:
    model: TagModel
    documents: int
    # Of a model that never saw the latest tenth, on that tenth.
    held_out: TagScores | None
    # The archive's tags that a given vocabulary lacks, and their uses.
    unknown: Counter[str]


@dataclass(frozen=True)
class _Trial:
    period: int
    shard: ArchiveShard
    shortlist: Sparse
    examples: FeatureRows


def train_tags(
    documents: Iterable[Document],
    analyzer: Analyzer | None = None,
    *,
    vocabulary: Sequence[Entry] | None = None,
    earlier: Sequence[Entry] = (),
    min_articles: int = 1,
) -> TrainedTags:
    """Learn from each document's `keyphrases`: ids or names of `vocabulary`, or else what a new vocabulary is made of.

    A new one has the tags of at least `min_articles` documents, under the ids that they have in `earlier`.
    """
    # Of two copies of a text, the later is the corrected one.
    archive, days = _in_order(list({one.text_id(): one for one in documents if one.keyphrases}.values()))
    if not archive:
        raise InputError(NO_TAGS)
    tag_lists = [document.keyphrases for document in archive]
    uses = Counter(name for names in tag_lists for name in names)
    entries = list(vocabulary or learn_vocabulary(tag_lists, earlier, min_articles))
    entries, numbers = _commonest_first(entries, uses)
    if not numbers:
        raise InputError(
            "none of the documents' tags is an id, label or alias of the vocabulary"
            if vocabulary
            else f"no tag with a letter or digit in it is on {min_articles} or more documents"
        )
    unknown = Counter({name: count for name, count in uses.items() if vocabulary and name not in numbers})
    words, label_words, periods = _prepare_shards(archive, days, entries, numbers, analyzer or Analyzer())

    def tables_of(count: int) -> ArchiveTables:
        return build_tables(
            [one for period in periods[:count] for one in period], label_words, is_closed=bool(vocabulary)
        )

    trials = []
    for start in range(_FIRST_TRIAL, len(periods)):
        tables = tables_of(start)
        for period in range(start, min(start + _TRIED_PERIODS, len(periods))):
            step = -(-len(periods[period]) // _TRIED_BATCHES)
            trials += [(start, _run_trial(tables, shard, period)) for shard in periods[period][::step]]
    network = _fit_network([trial for _, trial in trials])
    if network is None:
        return TrainedTags(TagModel(entries, None), len(archive), None, unknown)
    last = len(periods) - 1
    earlier_network = _fit_network([trial for _, trial in trials if trial.period < last])
    held_out = _score(earlier_network, [trial for start, trial in trials if start == last]) if earlier_network else None
    return TrainedTags(
        TagModel(entries, TagClassifier(words, tables_of(len(periods)), network)), len(archive), held_out, unknown
    )


def _in_order(documents: list[Document]) -> tuple[list[Document], Array]:
    """The documents, oldest first, and their days. Those without a date count as old as the oldest."""
    days = np.array([one.published.timestamp() / 86_400 if one.published else np.nan for one in documents])
    days = np.nan_to_num(days, nan=min(days[~np.isnan(days)], default=0))
    # A file may be sorted by section, which would pass for time.
    order = np.lexsort((np.random.default_rng(0).permutation(len(days)), days))
    # A mistyped year, or a few corrections long after the archive, must not make all the rest look old.
    gaps = np.diff(days[order], prepend=days.min(initial=np.inf)).clip(max=_LONGEST_GAP_DAYS)
    return [documents[number] for number in order], gaps.cumsum()


def _commonest_first(entries: list[Entry], uses: Counter[str]) -> tuple[list[Entry], dict[str, int]]:
    """The entries, and which of them each tag is."""
    directory = EntryIndex(entries)
    numbers = {name: number for name in uses if (number := directory.find(name)) is not None}
    totals = np.bincount(np.array([*numbers.values()], int), [uses[name] for name in numbers], len(entries))
    order = np.argsort(-totals, kind="stable")
    places = order.argsort().tolist()
    return [entries[number] for number in order], {name: places[number] for name, number in numbers.items()}


def _prepare_shards(
    archive: list[Document], days: Array, entries: list[Entry], numbers: dict[str, int], analyzer: Analyzer
) -> tuple[KeyIndex, Sparse, list[list[ArchiveShard]]]:
    """The words worth knowing, those of each label, and the shards of each period."""
    labels = [_label_words(entry) for entry in entries]
    hashes, bounds = hash_words([word for label in labels for word in label]), np.cumsum([0, *map(len, labels)])
    words = KeyIndex(np.union1d(_shared_words(archive, analyzer), hashes))
    label_words = Sparse.of_cells(owners(bounds), words.find(hashes), np.ones(len(hashes)), len(entries), len(words))
    finder, periods = MentionFinder([entry.names for entry in entries]), []
    for start, end in pairwise(np.unique(np.linspace(0, len(archive), _PERIODS + 1).astype(int)).tolist()):
        shards, done = [], start
        for batch in batches(archive[start:end]):
            candidates = analyzer.candidates(batch)
            tags = [{numbers[name] for name in one.keyphrases if name in numbers} for one in batch]
            columns = np.array([number for carried in tags for number in sorted(carried)], int)
            rows = owners(np.cumsum([0, *map(len, tags)]))
            carried = Sparse.of_cells(rows, columns, np.ones(len(rows)), len(batch), len(entries))
            lacking = [len({loose_key(name) for name in one.keyphrases if name not in numbers}) for one in batch]
            evidence = BatchEvidence.of(candidates, words, finder.find(candidates))
            shards.append(
                ArchiveShard(evidence, carried, np.diff(carried.bounds) + lacking, days[done : done + len(batch)])
            )
            done += len(batch)
        periods.append(shards)
    return words, label_words, periods


def _label_words(entry: Entry) -> list[str]:
    keys = possible_keys(without_qualifier(entry.label), leading_clitics=False)
    return list(dict.fromkeys(keys[0].split())) if keys else []


def _shared_words(archive: list[Document], analyzer: Analyzer) -> Hashes:
    """The commonest words that occur more than once."""
    sums = HashSums(1)
    for batch in batches(archive):
        candidates = analyzer.candidates(batch)
        is_word = np.isin(candidates.tagged.tokens.kinds, (ARABIC, LATIN, DIGIT))
        hashes, counts = np.unique(candidates.words[is_word], return_counts=True)
        sums.add(hashes, counts[:, None])
    words, totals = sums.totals()
    commonest = np.argsort(-totals[:, 0], kind="stable")[:_MOST_WORDS]
    return np.asarray(words[commonest[totals[commonest, 0] > 1]])


def _run_trial(tables: ArchiveTables, shard: ArchiveShard, period: int) -> _Trial:
    shortlist, features = shortlist_entries(shard.evidence, tables)
    rows = np.ascontiguousarray(np.array(list(features.values()), np.float32).T)
    chosen = shard.carried.find(shortlist) >= 0
    # The later the period, the more its tables and its editors' habits are like those to come.
    weights = np.full(len(rows), period**2, np.float32)
    return _Trial(period, shard, shortlist, FeatureRows(list(features), rows, chosen, weights))


def _fit_network(trials: Sequence[_Trial]) -> Network | None:
    if not trials:
        return None
    examples = FeatureRows.joined([trial.examples for trial in trials])
    fewest = min(examples.chosen.sum(), (~examples.chosen).sum()) // _TRIED_PERIODS
    if fewest < _LEAST_EXAMPLES:
        return None
    return fit("network" if fewest >= _NETWORK_EXAMPLES else "logistic", examples, SHAPE)


def _score(network: Network, trials: Sequence[_Trial]) -> TagScores:
    scores = TagScores()
    for trial in trials:
        features = dict(zip(network.features, trial.examples.rows.T, strict=True))
        best = trial.shortlist.with_values(probability(network.log_odds(features))).best(max(CUTS))
        tags = list(zip(best.values.tolist(), (trial.shard.carried.find(best) >= 0).tolist(), strict=True))
        scores.given += trial.shard.given.tolist()
        scores.assigned += [tags[start:end] for start, end in pairwise(best.bounds.tolist())]
    return scores
