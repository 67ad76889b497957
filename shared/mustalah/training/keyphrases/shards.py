"""Labelled documents cut into batches and folds, and the memory that each fold may see."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from mustalah.candidates.batch import Candidates
from mustalah.keyphrases.knowledge import PhraseMemory
from mustalah.text.documents import Document, batches
from mustalah.training.keyphrases.labels import Labelled, compact, count_labels, label, subtract_counts

FOLDS = 10
# A source's weight grows as this power of its size: a large one counts for more, but doesn't drown a small one.
_SOURCE_POWER = 0.4
_COPY_WEIGHT = 0.3
_OPENING = re.compile(r"\s*(?:[^\s.،:]+[ \t]*){1,9}")


@dataclass(frozen=True)
class TrainingShard:
    """A labelled batch, the source and fold that it lies in, and how much each of its documents counts."""

    labelled: Labelled
    source: int
    fold: int
    weight: float
    # The same documents as another shard, altered. They are learnt from, but not counted or scored again.
    is_copy: bool = False

    def __len__(self) -> int:
        return len(self.labelled.candidates.tagged.documents)


def cut_into_shards(
    sources: Sequence[Sequence[Document]], find: Callable[[list[Document]], Candidates]
) -> list[TrainingShard]:
    """Label each source's batches. A fold is a stretch of time, so that a story's articles stay in one."""
    shards = []
    for source, documents in enumerate(sources):
        ordered = sorted(documents, key=lambda document: document.published.timestamp() if document.published else 0)
        dated = all(document.published for document in ordered)
        for fold in range(FOLDS):
            # A newsroom's habits drift, so its latest articles count three times as much as its oldest.
            weight = max(len(ordered), 50) ** (_SOURCE_POWER - 1) * (0.5 + fold / (FOLDS - 1) if dated else 1)
            stretch = ordered[fold * len(ordered) // FOLDS : (fold + 1) * len(ordered) // FOLDS]
            shards += [TrainingShard(label(find(batch)), source, fold, weight) for batch in batches(stretch)]
            titled = [_with_title(document) for document in stretch if not document.title]
            shards += [
                TrainingShard(label(find(b)), source, fold, _COPY_WEIGHT * weight, True) for b in batches(titled)
            ]
    return shards


def _with_title(document: Document) -> Document:
    """The opening words as a title. Without such copies, having a title would stand for the sources that do."""
    opening = _OPENING.match(document.text)
    return replace(document, title=opening[0] if opening else "")


def memories(
    shards: Sequence[TrainingShard], earlier: Sequence[PhraseMemory] = ()
) -> tuple[PhraseMemory, list[PhraseMemory]]:
    """The memory of all the shards, and for each fold that of all the others."""
    folds = [
        count_labels(shard.labelled for shard in shards if shard.fold == fold and not shard.is_copy)
        for fold in range(FOLDS)
    ]
    whole = compact(count_labels((), [*earlier, *folds]))
    return whole, [subtract_counts(whole, fold) for fold in folds]
