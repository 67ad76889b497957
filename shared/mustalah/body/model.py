"""The `body` part of a model: a conditional random field that labels tokens as the article or as boilerplate."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mustalah.body.features import FEATURES, RUN_START, list_features
from mustalah.columns import Array, Bools, Bytes, Floats
from mustalah.compiled import kernel, subroutine
from mustalah.key_index import KeyTable
from mustalah.model_files import load_part, make_part, save_part
from mustalah.tagging.protocol import Tagged

# Kinds that are written alike share a label: credits say who and where, and notices address the reader.
LABELS = 4
BODY, CREDIT, TEASER, NOTICE = range(LABELS)

# Raise the format with any change to the features: weights mean nothing under other ones.
_PART, _FORMAT = "body", 1


@dataclass(frozen=True)
class BodyModel:
    words: KeyTable  # By stem: the word's number, and its class.
    weights: Floats  # By feature: a score for each label, then one for changing to each label.
    transitions: Floats  # By the gap before a token, the label before it and its own.
    version: str = ""

    @classmethod
    def load(cls, folder: Path | None) -> "BodyModel":
        part = load_part(folder, _PART, _FORMAT)
        weights = part.arrays["weights"] * np.float32(part.settings["unit"])
        return cls(KeyTable.from_arrays(part.arrays, "words"), weights, part.arrays["transitions"], part.version)

    def save(self, folder: Path) -> None:
        unit = float(np.abs(self.weights).max()) / 127
        arrays = {"weights": np.rint(self.weights / unit).astype(np.int8), "transitions": self.transitions}
        save_part(folder, _PART, make_part(arrays | self.words.to_arrays("words"), unit=unit), _FORMAT)

    def find_boilerplate(self, tagged: Tagged) -> Bools:
        """Which tokens are boilerplate."""
        tokens, gaps, features = list_features(tagged, self.words.look_up(tagged.stems))
        labels, links = np.empty(len(tokens), np.uint8), np.empty((len(tokens), LABELS), np.uint8)
        _label(features, gaps, self.weights, self.transitions, np.zeros((3, 2 * LABELS), np.float32), links, labels)
        is_boilerplate = np.zeros(len(tagged.tokens), np.bool_)
        is_boilerplate[tokens[labels != BODY]] = True
        return is_boilerplate


@subroutine
def add_up(features: Array, row: int, weights: Floats, scores: Floats, into: int) -> None:
    """Sum the weights of one row of features."""
    a = b = c = d = e = f = g = h = np.float32(0)
    for column in range(FEATURES):
        at = features[row, column]
        a, b, c, d = a + weights[at, 0], b + weights[at, 1], c + weights[at, 2], d + weights[at, 3]
        e, f, g, h = e + weights[at, 4], f + weights[at, 5], g + weights[at, 6], h + weights[at, 7]
    scores[into, 0], scores[into, 1], scores[into, 2], scores[into, 3] = a, b, c, d
    scores[into, 4], scores[into, 5], scores[into, 6], scores[into, 7] = e, f, g, h


@kernel
def _label(
    features: Array, gaps: Bytes, weights: Floats, transitions: Floats, scores: Floats, links: Bytes, labels: Bytes
) -> None:
    """Viterbi over each run of rows, which starts from BODY. Rows 0 and 1 of `scores` take turns to hold the totals."""
    for row in range(len(gaps)):
        now, gap = row & 1, gaps[row] & ~RUN_START
        if gaps[row] & RUN_START:
            for label in range(LABELS):
                scores[1 - now, label] = 0 if label == BODY else -1e9
        add_up(features, row, weights, scores, 2)
        labels[row] = BODY
        for label in range(LABELS):
            best, link = scores[1 - now, label] + transitions[gap, label, label], label
            for before in range(LABELS):
                total = scores[1 - now, before] + transitions[gap, before, label] + scores[2, LABELS + label]
                if total > best and before != label:
                    best, link = total, before
            scores[now, label], links[row, label] = best + scores[2, label], link
            if scores[now, label] > scores[now, labels[row]]:
                labels[row] = label
    for row in range(len(gaps) - 1, 0, -1):
        if not gaps[row] & RUN_START:
            labels[row - 1] = links[row, labels[row]]
