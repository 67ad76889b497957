"""Labelled documents cut into batches and folds, and the memory that each fold may see."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from mustalah.candidates.batch import Candidates
from mustalah.keyphrases.knowledge import Memory
from mustalah.text.documents import Document, batches
from mustalah.training.keyphrases.labels import Labelled, compact, forget, label, remember

FOLDS = 10
# A source's say grows as this power of its size: a large one counts for more, but doesn't drown a small one.
_SOURCE_POWER = 0.4
_COPY_WEIGHT = 0.3
_OPENING = re.compile(r"\s*(?:[^\s.،:]+[ \t]*){1,9}")


@dataclass(frozen=True)
class Lesson:
    """A labelled batch, the source and fold that it lies in, and how much each of its documents counts."""

    labelled: Labelled
    source: int
    fold: int
    weight: float
    # The same documents as another lesson, altered. They are learnt from, but not remembered or marked again.
    is_copy: bool = False

    def __len__(self) -> int:
        return len(self.labelled.candidates.tagged.documents)


def cut_into_lessons(
    sources: Sequence[Sequence[Document]], find: Callable[[list[Document]], Candidates]
) -> list[Lesson]:
    """A fold is a stretch of time, so that a story's other articles don't give its answers away."""
    lessons = []
    for source, documents in enumerate(sources):
        ordered = sorted(documents, key=lambda document: document.published.timestamp() if document.published else 0)
        dated = all(document.published for document in ordered)
        for fold in range(FOLDS):
            # A newsroom's habits drift, so its latest articles count three times as much as its oldest.
            weight = max(len(ordered), 50) ** (_SOURCE_POWER - 1) * (0.5 + fold / (FOLDS - 1) if dated else 1)
            stretch = ordered[fold * len(ordered) // FOLDS : (fold + 1) * len(ordered) // FOLDS]
            lessons += [Lesson(label(find(batch)), source, fold, weight) for batch in batches(stretch)]
            titled = [_with_title(document) for document in stretch if not document.title]
            lessons += [Lesson(label(find(b)), source, fold, _COPY_WEIGHT * weight, True) for b in batches(titled)]
    return lessons


def _with_title(document: Document) -> Document:
    """The opening words as a title. Without such copies, having a title would stand for the sources that do."""
    opening = _OPENING.match(document.text)
    return replace(document, title=opening[0] if opening else "")


def memories(lessons: Sequence[Lesson], earlier: Sequence[Memory] = ()) -> tuple[Memory, list[Memory]]:
    """The memory of all the lessons, and for each fold that of all the others."""
    folds = [
        remember(lesson.labelled for lesson in lessons if lesson.fold == fold and not lesson.is_copy)
        for fold in range(FOLDS)
    ]
    whole = compact(remember((), [*earlier, *folds]))
    return whole, [forget(whole, fold) for fold in folds]
