"""How assigned tags compare with all that editors gave, whether or not the text or the vocabulary has them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from mustalah.analysis.analyzer import Analyzer
from mustalah.errors import InputError, ModelError
from mustalah.text.documents import Document, batches
from mustalah.vocabulary.names import EntryIndex, loose_key

CUTS = (3, 5, 10)
THRESHOLDS = (0.2, 0.5, 0.8)
NO_TAGS = "no document has tags: give each a `keyphrases` or `tags` list, or a tags or الوسوم column"


@dataclass
class TagScores:
    """For each document, how many tags editors gave it, and each assigned tag's score and whether it is among them."""

    given: list[int] = field(default_factory=list)
    assigned: list[Sequence[tuple[float, bool]]] = field(default_factory=list)

    def by_cut(self) -> list[tuple[int, float, float, float]]:
        """Each cut with its mean precision, recall and F1. Precision divides by the cut: a short list gains nothing."""
        given, rows = np.array(self.given), []
        for cut in CUTS:
            right = np.array([sum(is_right for _, is_right in tags[:cut]) for tags in self.assigned])
            means = (right / cut, right / given, 2 * right / (given + cut))
            precision, recall, f1 = (float(values.mean()) for values in means)
            rows.append((cut, precision, recall, f1))
        return rows

    def by_threshold(self) -> list[tuple[float, float, float, float, float]]:
        """Each threshold that some tag reaches, with tags per document, their mean score, precision and recall."""
        scores, is_right = np.array([tag for tags in self.assigned for tag in tags], float).reshape(-1, 2).T
        return [
            (
                least,
                kept.sum() / len(self.given),
                scores[kept].mean(),
                is_right[kept].mean(),
                is_right[kept].sum() / sum(self.given),
            )
            for least in THRESHOLDS
            if (kept := scores >= least).any()
        ]


def evaluate_tags(documents: Iterable[Document], analyzer: Analyzer) -> TagScores:
    assigner, scores = analyzer.assigner, TagScores()
    if assigner is None:
        raise ModelError("there are no tags to evaluate: give --model a folder from `train tags`, or give --vocabulary")
    directory = EntryIndex(assigner.entries)

    @cache
    def identity(name: str) -> int | str:
        number = directory.find(name)
        return loose_key(name) if number is None else number

    for batch in batches(document for document in documents if document.keyphrases):
        found = assigner.tags(analyzer.candidates(batch), max(CUTS))
        for document, tags in zip(batch, found, strict=True):
            given = set(map(identity, document.keyphrases))
            scores.given.append(len(given))
            scores.assigned.append([(tag.score, directory.ids[tag.id] in given) for tag in tags])
    if not scores.given:
        raise InputError(NO_TAGS)
    return scores
