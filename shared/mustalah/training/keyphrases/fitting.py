"""Fitting a ranker to shards, from nothing or on top of another ranker."""

from collections.abc import Sequence

import numpy as np

from mustalah.columns import Array, Floats
from mustalah.errors import InputError
from mustalah.key_index import KeyTable
from mustalah.keyphrases.features.column import NAMES, reranker_score
from mustalah.keyphrases.features.evidence import Evidence
from mustalah.keyphrases.features.rivals import add_rivals
from mustalah.keyphrases.features.screening import screening_rows
from mustalah.keyphrases.knowledge import Background, PhraseMemory, no_wording
from mustalah.keyphrases.network import Network
from mustalah.keyphrases.ranker import Ranker, eligible, reranker_inputs
from mustalah.training.keyphrases.classifiers import FeatureRows, Shape, blend, fit, statistical, with_terms
from mustalah.training.keyphrases.labels import count_labels
from mustalah.training.keyphrases.shards import TrainingShard, memories
from mustalah.training.keyphrases.wording import learn_wording

SCREEN = Shape(units=24, members=1, epochs=24, decay=0.1, dropout=0)
RERANKER = Shape(units=24, members=1, epochs=30, decay=0.3, dropout=0.1)
COMPARER = Shape(units=32, members=2, epochs=40, decay=0.3, dropout=0.1)

# Of the candidates that nobody chose, the screen learns from about this many in each document.
_PASSED_OVER = 200
# Chosen phrases weigh more for the screen, whose job is to lose none.
_CHOSEN_WEIGHT = 3
# With this many documents of their own, a user's classifier and the one that it adapts weigh the same.
_EQUAL_WEIGHT_DOCUMENTS = 200
# Short texts can't teach how far a long one's subject stands out, by coming early and often. Without long ones to learn
# from, these log-odds are added.
_LONG_TEXT_TOKENS = 2_500
_LONG_TEXT_TERMS = {"long_text_frequency": 0.8, "long_text_first_place": -0.4, "long_text_heading": 0.5}


def fit_ranker(
    shards: Sequence[TrainingShard], background: Background, classifier: str, base: Ranker | None = None
) -> Ranker:
    if classifier == "statistical":
        return Ranker(background, count_labels([]), statistical(without=("sentence_count", "c_value")), statistical())
    documents = sum(len(shard) for shard in shards if not shard.is_copy)
    share = documents / (documents + _EQUAL_WEIGHT_DOCUMENTS)
    memory, by_fold = memories(shards, [_scaled(base.memory, min(2 - 2 * share, 1))] if base else [])

    wording, wording_by_fold = learn_wording(shards, base.wording if base else no_wording())

    def learn(examples: list[FeatureRows], shape: Shape, earlier: Network | None) -> Network:
        every = FeatureRows.joined(examples)
        if every.chosen.all() or not every.chosen.any():
            raise InputError(
                "the data has one class only: training needs noun phrases that are keyphrases, and others that aren't"
            )
        own = fit(classifier, every, shape)
        return blend([own, earlier], [share, 1 - share]) if earlier else own

    def evidence(shard: TrainingShard) -> Evidence:
        return Evidence(shard.labelled.candidates, background, by_fold[shard.fold], wording_by_fold[shard.fold])

    random = np.random.default_rng(0)
    screening = [_screening_examples(shard, evidence(shard), random) for shard in shards]
    screen = learn(screening, SCREEN, base.screen if base else None)
    reranking = [_reranking_examples(shard, evidence(shard), screen) for shard in shards]
    reranker = learn(reranking, RERANKER, base.reranker if base else None)
    del screening, reranking
    comparing = [_reranking_examples(shard, evidence(shard), screen, reranker) for shard in shards]
    comparer = learn(comparing, COMPARER, base.comparer if base else None)
    if classifier == "network" and _has_few_long_texts(shards):
        # A base has these terms already, with its share of the weight.
        terms = {name: weight * (share if base else 1) for name, weight in _LONG_TEXT_TERMS.items()}
        screen, comparer = with_terms(screen, terms), with_terms(comparer, terms)
    return Ranker(background, memory, screen, reranker, wording, comparer)


def _has_few_long_texts(shards: Sequence[TrainingShard]) -> bool:
    sizes = np.concatenate([np.diff(shard.labelled.candidates.tagged.tokens.document_bounds) for shard in shards])
    return bool(np.mean(sizes > _LONG_TEXT_TOKENS) < 0.05)


def _scaled(memory: PhraseMemory, factor: float) -> PhraseMemory:
    phrases, words = (KeyTable(table.keys, table.values * factor) for table in (memory.phrases, memory.words))
    return PhraseMemory(phrases, words, memory.documents)


def _screening_examples(shard: TrainingShard, evidence: Evidence, random: np.random.Generator) -> FeatureRows:
    candidates, chosen = shard.labelled.candidates, shard.labelled.chosen
    chances = _PASSED_OVER / np.diff(candidates.phrase_bounds)[evidence.documents]
    rows = np.flatnonzero(eligible(candidates) & (chosen | (random.random(len(chosen)) < chances)))
    features = screening_rows(evidence, rows.astype(np.int32))
    return _examples(features, chosen[rows], shard.weight * np.where(chosen[rows], _CHOSEN_WEIGHT, 1))


def _reranking_examples(
    shard: TrainingShard, evidence: Evidence, screen: Network, reranker: Network | None = None
) -> FeatureRows:
    """The examples for the reranker or, given that, for the comparer."""
    shortlist = reranker_inputs(evidence, screen)
    if reranker:
        add_rivals(evidence, shortlist, reranker.score(NAMES, shortlist.rows))
    rows, phrases = shortlist.rows if reranker else shortlist.rows[:, :reranker_score], shortlist.phrases
    return _examples(rows, shard.labelled.chosen[phrases], np.full(len(phrases), shard.weight))


def _examples(rows: Floats, chosen: Array, weights: Array) -> FeatureRows:
    return FeatureRows(list(NAMES[: rows.shape[1]]), np.ascontiguousarray(rows), chosen, weights.astype(np.float32))
