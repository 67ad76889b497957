"""Fitting a ranker to lessons, from nothing or on top of another ranker."""

from collections.abc import Sequence

import numpy as np

from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.key_index import KeyTable
from mustalah.keyphrases.features.evidence import Evidence, Features
from mustalah.keyphrases.features.screening import screening_features
from mustalah.keyphrases.knowledge import Background, Memory
from mustalah.keyphrases.network import Network
from mustalah.keyphrases.ranker import Ranker, eligible, judge_inputs
from mustalah.training.keyphrases.classifiers import Examples, Shape, blend, fit, statistical
from mustalah.training.keyphrases.labels import remember
from mustalah.training.keyphrases.lessons import Lesson, memories

SCREEN = Shape(units=24, members=1, epochs=24, decay=0.1, dropout=0)
JUDGE = Shape(units=48, members=4, epochs=16, decay=0.5, dropout=0.1)

# Of the candidates that nobody chose, the screen learns from about this many in each document.
_PASSED_OVER = 200
# Chosen phrases weigh more for the screen, whose job is to lose none.
_CHOSEN_WEIGHT = 3
# With this many documents of their own, a user's classifier and the one that it adapts have an equal say.
_EQUAL_SAY = 200


def fit_ranker(
    lessons: Sequence[Lesson], background: Background, classifier: str, base: Ranker | None = None
) -> Ranker:
    if classifier == "statistical":
        return Ranker(background, remember([]), statistical(without=("sentence_count", "c_value")), statistical())
    documents = sum(len(lesson) for lesson in lessons if not lesson.is_copy)
    share = documents / (documents + _EQUAL_SAY)
    memory, by_fold = memories(lessons, [_faded(base.memory, min(2 - 2 * share, 1))] if base else [])

    def learn(examples: list[Examples], shape: Shape, earlier: Network | None) -> Network:
        every = Examples.joined(examples)
        if every.chosen.all() or not every.chosen.any():
            raise InputError(
                "the data has one class only: training needs noun phrases that are keyphrases, and others that aren't"
            )
        own = fit(classifier, every, shape)
        return blend([own, earlier], [share, 1 - share]) if earlier else own

    def evidence(lesson: Lesson) -> Evidence:
        return Evidence(lesson.labelled.candidates, background, by_fold[lesson.fold])

    random = np.random.default_rng(0)
    screening = [_screening_examples(lesson, evidence(lesson), random) for lesson in lessons]
    screen = learn(screening, SCREEN, base.screen if base else None)
    judging = [_judging_examples(lesson, evidence(lesson), screen) for lesson in lessons]
    return Ranker(background, memory, screen, learn(judging, JUDGE, base.judge if base else None))


def _faded(memory: Memory, factor: float) -> Memory:
    phrases, words = (KeyTable(table.keys, table.values * factor) for table in (memory.phrases, memory.words))
    return Memory(phrases, words, memory.documents)


def _screening_examples(lesson: Lesson, evidence: Evidence, random: np.random.Generator) -> Examples:
    candidates, chosen = lesson.labelled.candidates, lesson.labelled.chosen
    chances = _PASSED_OVER / np.diff(candidates.phrase_bounds)[evidence.documents]
    rows = np.flatnonzero(eligible(candidates, evidence.documents) & (chosen | (random.random(len(chosen)) < chances)))
    features = {name: column[rows] for name, column in screening_features(evidence).items()}
    return _examples(features, chosen[rows], lesson.weight * np.where(chosen[rows], _CHOSEN_WEIGHT, 1))


def _judging_examples(lesson: Lesson, evidence: Evidence, screen: Network) -> Examples:
    phrases, features = judge_inputs(evidence, screen)
    return _examples(features, lesson.labelled.chosen[phrases], np.full(len(phrases), lesson.weight))


def _examples(features: Features, chosen: Array, weights: Array) -> Examples:
    rows = np.ascontiguousarray(np.array(list(features.values()), np.float32).T)
    return Examples(list(features), rows, chosen, weights.astype(np.float32))
