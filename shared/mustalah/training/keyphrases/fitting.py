"""Training a ranker on labelled documents."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array
from mustalah.key_index import KeyTable
from mustalah.keyphrases.features import Evidence, Features
from mustalah.keyphrases.frequencies import MIN_COUNT, Frequencies
from mustalah.keyphrases.knowledge import Background, Memory
from mustalah.keyphrases.network import Network
from mustalah.keyphrases.ranker import SHORTLIST, Ranker, eligible, shortlist
from mustalah.text.documents import Document, batches
from mustalah.training.keyphrases.classifiers import Examples, Shape, fit
from mustalah.training.keyphrases.labels import Labelled, compact, label, remember

FOLDS = 10
SCREEN = Shape(layers=(24,), members=1, epochs=10, decay=0.01)
JUDGE = Shape(layers=(64,), members=3, epochs=12, decay=0.1)
# Of the candidates that nobody chose, the screen learns from about this many in each document.
_PASSED_OVER = 100


@dataclass(frozen=True)
class Lesson:
    """A labelled batch, the fold of its source that it lies in, and how much each of its documents counts."""

    labelled: Labelled
    source: int
    fold: int
    weight: float


def cut_into_lessons(
    sources: Sequence[Sequence[Document]], find: Callable[[list[Document]], Candidates]
) -> list[Lesson]:
    """A fold is a stretch of time, so that a story's other articles don't give its answers away."""
    lessons = []
    for source, documents in enumerate(sources):
        ordered = sorted(documents, key=lambda document: document.published.timestamp() if document.published else 0)
        for fold in range(FOLDS):
            stretch = ordered[fold * len(ordered) // FOLDS : (fold + 1) * len(ordered) // FOLDS]
            # A large source counts for more than a small one, but not so much as to drown it.
            lessons += [Lesson(label(find(batch)), source, fold, len(ordered) ** -0.6) for batch in batches(stretch)]
    return lessons


def memories(lessons: Sequence[Lesson], earlier: Sequence[Memory] = ()) -> tuple[Memory, list[Memory]]:
    """The memory of all the lessons, and for each fold that of all the others."""
    folds = [remember(lesson.labelled for lesson in lessons if lesson.fold == fold) for fold in range(FOLDS)]
    whole = compact(remember((), [*earlier, *folds]))

    def less(table: KeyTable, part: KeyTable) -> KeyTable:
        return KeyTable(table.keys, table.values - part.look_up(table.keys))

    return whole, [compact(Memory(less(whole.phrases, fold.phrases), less(whole.words, fold.words))) for fold in folds]


def screening_examples(lessons: Sequence[Lesson], background: Background, by_fold: Sequence[Memory]) -> Examples:
    random, parts = np.random.default_rng(0), []
    for lesson in lessons:
        candidates, chosen = lesson.labelled.candidates, lesson.labelled.chosen
        evidence = Evidence(candidates, background, by_fold[lesson.fold])
        features = evidence.screening()
        odds = np.minimum(_PASSED_OVER / np.maximum(np.diff(candidates.phrase_bounds), 1), 1)[evidence.documents]
        odds[chosen | (features["term_frequency"] > 1)] = 1
        rows = np.flatnonzero(eligible(candidates, evidence.documents) & (random.random(len(odds)) < odds))
        # Chosen phrases weigh more here: the screen's job is to lose none.
        weights = lesson.weight * np.where(chosen[rows], 5, 1)
        parts.append(_examples({name: column[rows] for name, column in features.items()}, chosen[rows], weights))
    return join(parts)


def judging_examples(
    lesson: Lesson, background: Background, memory: Memory, screen: Network, frequencies: Frequencies | None
) -> Examples:
    candidates = lesson.labelled.candidates
    evidence = Evidence(candidates, background, memory)
    screening = evidence.screening()
    scores = screen.log_odds(screen.matrix(screening))
    phrases = shortlist(candidates, evidence.documents, scores, SHORTLIST)
    features = evidence.detailed(screening, scores, phrases, frequencies)
    return _examples(features, lesson.labelled.chosen[phrases], np.full(len(phrases), lesson.weight))


def _examples(features: Features, chosen: Array, weights: Array) -> Examples:
    return Examples(list(features), np.array(list(features.values()), np.float32).T, chosen, weights.astype(np.float32))


def join(parts: Sequence[Examples]) -> Examples:
    rows, chosen, weights = (
        np.concatenate(columns) for columns in zip(*((p.rows, p.chosen, p.weights) for p in parts), strict=True)
    )
    return Examples(parts[0].features, np.ascontiguousarray(rows), chosen, weights)
