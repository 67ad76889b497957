"""`train keyphrases`: a ranker for some labelled documents, and how it does on those held out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from pathlib import Path

import numpy as np

from mustalah.analysis.analyzer import Analyzer
from mustalah.errors import InputError
from mustalah.keyphrases.knowledge import Background
from mustalah.keyphrases.ranker import Ranker
from mustalah.text.documents import Document, batches
from mustalah.training.keyphrases.evaluation import NEVER_PRESENT, NO_LABELS, Marks, mark, present_labels
from mustalah.training.keyphrases.fitting import fit_ranker
from mustalah.training.keyphrases.labels import forget, label, remember, text_hashes
from mustalah.training.keyphrases.lessons import FOLDS, cut_into_lessons

LEAST_DOCUMENTS = FOLDS
# With fewer documents than this, every one is held out in turn. With more, the latest fifth says enough.
_CROSS_VALIDATE_BELOW = 1_000
# An adapted ranker replaces the bundled one only if it is ahead by this many standard errors.
_SURE_GAIN = 1.65


@dataclass(frozen=True)
class Training:
    ranker: Ranker
    documents: int
    held_out: Marks
    bundled_held_out: Marks
    # The documents didn't show a gain, so `ranker` is the bundled one.
    kept_bundled: bool


def base_analyzer(folder: Path, tagger: str = "fast") -> Analyzer:
    """An analyzer with the tagger and background that a ranker will find in `folder`, or else in the bundled model."""
    return Analyzer(folder if any(folder.glob("*.npz")) else None, tagger)


def train_keyphrases(
    sources: Sequence[Sequence[Document]],
    analyzer: Analyzer,
    classifier: str = "network",
    bundled: Ranker | None = None,
    *,
    adapt: bool = False,
) -> Training:
    """Each source is one style of labelling. With `adapt`, build on `bundled`; it is marked on the same documents."""
    sources = [[document for document in documents if document.keyphrases] for documents in sources]
    count = sum(map(len, sources))
    if not count:
        raise InputError(NO_LABELS)
    if count < LEAST_DOCUMENTS:
        raise InputError(f"only {count} documents have keyphrases, and training needs at least {LEAST_DOCUMENTS}")
    lessons = cut_into_lessons(sources, analyzer.candidates)
    if not any(lesson.labelled.chosen.any() for lesson in lessons):
        raise InputError(NEVER_PRESENT)
    statistics = Background.load(analyzer.model)
    adaptable = adapt and bundled is not None and bundled.background.version == statistics.version
    base = without_documents(bundled, list(chain(*sources)), analyzer) if bundled and adaptable else None

    own_marks, bundled_marks = [], []
    pairs = range(0, FOLDS, 2)
    for first in pairs if count < _CROSS_VALIDATE_BELOW else pairs[-1:]:
        held = (first, first + 1)
        trial = fit_ranker([lesson for lesson in lessons if lesson.fold not in held], statistics, classifier, base)
        for lesson in lessons:
            if lesson.fold in held and not lesson.is_copy:
                candidates = lesson.labelled.candidates
                present = present_labels(candidates)
                own_marks.append(mark(present, trial.keyphrases(candidates)))
                if bundled:
                    bundled_marks.append(mark(present, bundled.keyphrases(candidates)))
    own, theirs = Marks.joined(own_marks), Marks.joined(bundled_marks)
    if bundled and base and not _is_better(own, theirs):
        return Training(bundled, count, own, theirs, kept_bundled=True)
    return Training(fit_ranker(lessons, statistics, classifier, base), count, own, theirs, kept_bundled=False)


def without_documents(ranker: Ranker, documents: list[Document], analyzer: Analyzer) -> Ranker:
    """A ranker that remembered these documents' answers would teach the new one to trust its memory blindly."""
    known = compress(documents, np.isin(text_hashes(documents), ranker.memory.documents))
    return replace(
        ranker, memory=forget(ranker.memory, remember(label(analyzer.candidates(batch)) for batch in batches(known)))
    )


def _is_better(own: Marks, bundled: Marks) -> bool:
    gains = (own.f1 - bundled.f1).mean(axis=1)
    return len(gains) > 1 and bool(gains.mean() > _SURE_GAIN * gains.std(ddof=1) / np.sqrt(len(gains)))
