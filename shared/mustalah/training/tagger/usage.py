"""How words are used in untagged text: how often, beside what, and in which documents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from mustalah.columns import Array, Floats, owners
from mustalah.text.documents import Document, batches
from mustalah.text.letters import ARABIC, DIGIT, to_text
from mustalah.text.tokens import SENTENCE_START, tokenize

# Kinds of neighbour. A function word's kind is its usual tag in the treebank.
NEIGHBOURS = (
    "edge", "mark", "number", "other", "other ة", "ال", "ال ة", "ال ADJ", "ال ADJ ة", "و", "وال", "particle",
    "NOUN", "PROPN", "ADJ", "ADJ ة", "VERB", "ADP", "SCONJ", "PART", "AUX", "DET", "NUM", "CCONJ",
)  # fmt: skip
_KINDS = {name: number for number, name in enumerate(NEIGHBOURS)}
_SUBJECT_DIMENSIONS = 64
_MOST_SUBJECT_DOCUMENTS = 100_000


@dataclass
class Usage:
    """Row 0 of each table stands for the words that never occur."""

    rows: dict[str, int]
    counts: Array
    neighbours: Array  # How often each kind of word comes before it, then after it.
    subjects: Floats  # Near each other for words that occur in similar documents.

    def count(self, word: str) -> int:
        return int(self.counts[self.rows.get(word, 0)])

    def find(self, words: Iterable[str]) -> Array:
        return np.fromiter(map(self.rows.get, words, repeat(0)), np.int64)


def measure_usage(documents: Iterable[Document], usual_kinds: Mapping[str, str]) -> Usage:
    """`usual_kinds` gives the treebank's words their names in NEIGHBOURS, without the ة."""
    rows: dict[str, int] = {}
    seen: dict[int, tuple[int, int]] = {}
    neighbours = np.zeros((1, 2, len(NEIGHBOURS)), np.int32)
    occurrences: list[sparse.csr_array] = []
    for batch in batches(documents, 2_000_000):
        tokens = tokenize(batch)
        forms, firsts, local = np.unique(tokens.forms, return_index=True, return_inverse=True)
        text, bounds = to_text(tokens.letters), tokens.letter_bounds
        for form, first in zip(forms.tolist(), firsts.tolist(), strict=True):
            if form in seen:
                continue
            if tokens.kinds[first] == ARABIC:
                word = text[bounds[first] : bounds[first + 1]]
                seen[form] = rows.setdefault(word, len(rows) + 1), _neighbour_kind(word, usual_kinds)
            else:
                seen[form] = 0, _KINDS["number" if tokens.kinds[first] == DIGIT else "mark"]
        words, kinds = np.array([seen[form] for form in forms.tolist()], np.int32).reshape(-1, 2)[local].T
        if len(neighbours) <= len(rows):
            neighbours = np.pad(neighbours, ((0, len(rows)), (0, 0), (0, 0)))
        inside = tokens.flags & SENTENCE_START == 0
        for side, beside in enumerate((np.roll(kinds, 1) * inside, np.roll(kinds * inside, -1))):
            np.add.at(neighbours.reshape(-1), (words * 2 + side) * len(NEIGHBOURS) + beside, np.int32(1))
        if sum(part.shape[0] for part in occurrences) < _MOST_SUBJECT_DOCUMENTS:
            places = owners(tokens.document_bounds), words
            occurrences.append(sparse.csr_array((np.float32(words > 0), places), (len(batch), len(rows) + 1)))
    neighbours = neighbours[: len(rows) + 1]
    neighbours[0] = 0
    return Usage(rows, neighbours[:, 0].sum(axis=1), neighbours, _subjects(occurrences, len(rows) + 1))


def _neighbour_kind(word: str, usual_kinds: Mapping[str, str]) -> int:
    kind = usual_kinds.get(word) or next((start for start in ("وال", "ال") if word.startswith(start)), "other")
    return _KINDS.get(f"{kind} {word[-1]}", _KINDS.get(kind, _KINDS["other"]))


def _subjects(occurrences: list[sparse.csr_array], words: int) -> Floats:
    """Latent semantic analysis."""
    if words == 1:
        return np.zeros((1, 1), np.float32)
    for part in occurrences:
        part.resize((part.shape[0], words))
    matrix = sparse.vstack(occurrences, format="csr")
    spread = np.bincount(matrix.indices, minlength=words)
    matrix.data = np.log1p(matrix.data) * np.log((matrix.shape[0] + 1) / spread[matrix.indices], dtype=np.float32)
    matrix = normalize(matrix)
    documents, _, _ = randomized_svd(matrix, min(_SUBJECT_DIMENSIONS, *matrix.shape), n_iter=1, random_state=0)
    subjects: Floats = matrix.T @ documents
    return subjects
