"""Precision, recall and F1 of a document's top phrases, against those of its given keyphrases that occur in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mustalah.analysis.analyzer import Analyzer
from mustalah.candidates.batch import Candidates
from mustalah.candidates.matching import PhraseMatcher
from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.results import Keyphrase
from mustalah.text.documents import Document, batches
from mustalah.training.keyphrases.labels import keys_of_label

CUTS = (5, 10)
NO_LABELS = "no document has labels: give each a `keyphrases` list, or a column named keyphrases, tags or الوسوم"
NEVER_PRESENT = (
    "none of the given keyphrases occurs in its document's title or text, so there is nothing to extract: "
    "for labels like these, use `mustalah train tags`"
)


@dataclass(frozen=True)
class KeyphraseScores:
    """A row for each document with a keyphrase in it: how many it has, and how many are found at each cut."""

    present: Array
    found: Array

    @classmethod
    def joined(cls, parts: Iterable["KeyphraseScores"]) -> "KeyphraseScores":
        listed = [cls(np.empty(0), np.empty((0, len(CUTS)))), *parts]
        return cls(np.concatenate([part.present for part in listed]), np.concatenate([part.found for part in listed]))

    @property
    def f1(self) -> Array:
        """Precision divides by the cut, so a short list gains nothing."""
        return np.asarray(2 * self.found / (self.present[:, None] + CUTS))

    def summary(self) -> list[tuple[int, float, float, float]]:
        """For each cut: the cut, then precision, recall and F1, averaged over the documents."""
        if not len(self.present):
            raise InputError(NEVER_PRESENT)
        means = [
            scores.mean(axis=0).tolist() for scores in (self.found / CUTS, self.found / self.present[:, None], self.f1)
        ]
        return list(zip(CUTS, *means, strict=True))


def evaluate_keyphrases(documents: Iterable[Document], analyzer: Analyzer) -> KeyphraseScores:
    parts = []
    for batch in batches(document for document in documents if document.keyphrases):
        candidates = analyzer.candidates(batch)
        parts.append(score_keyphrases(present_labels(candidates), analyzer.ranker.keyphrases(candidates)))
    if not parts:
        raise InputError(NO_LABELS)
    return KeyphraseScores.joined(parts)


def present_labels(candidates: Candidates) -> list[list[list[str]]]:
    """For each document, the possible keys of each distinct keyphrase of its own that occurs in it."""
    documents = candidates.tagged.documents
    texts = list(dict.fromkeys(text for document in documents for text in document.keyphrases))
    matched, firsts, _ = PhraseMatcher(texts).find(candidates)
    places = candidates.tagged.tokens.document_bounds.searchsorted(firsts, "right") - 1
    occurring = {(place, texts[n]) for place, n in zip(places.tolist(), matched.tolist(), strict=True)}
    return [
        list(
            {
                keys_of_label(text)[0]: keys_of_label(text)
                for text in document.keyphrases
                if (place, text) in occurring
            }.values()
        )
        for place, document in enumerate(documents)
    ]


def score_keyphrases(
    present: Sequence[Sequence[Sequence[str]]], found: Sequence[Sequence[Keyphrase]]
) -> KeyphraseScores:
    rows = [
        (len(labels), *(sum(any(phrase.key in keys for phrase in phrases[:cut]) for keys in labels) for cut in CUTS))
        for labels, phrases in zip(present, found, strict=True)
        if labels
    ]
    table = np.array(rows).reshape(-1, 1 + len(CUTS))
    return KeyphraseScores(table[:, 0], table[:, 1:])
