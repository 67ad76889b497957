"""The `body` part of a model: a conditional random field that labels tokens as the article or as boilerplate."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mustalah.body.features import FEATURE_BITS, FEATURES, RUN_START, list_features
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
    words: KeyTable  # By written form: its number, its class, and whether it is usually a verb.
    weights: NDArray[np.int8]  # By feature: a score for each label, then one for changing to each label.
    transitions: Floats  # By the gap before a token, the label before it and its own.
    version: str = ""

    @classmethod
    def quantise(cls, words: KeyTable, weights: Floats, transitions: Floats) -> "BodyModel":
        scale = 127 / np.abs(weights).max()
        return cls(words, np.rint(weights * scale).astype(np.int8), transitions * scale)

    @classmethod
    def load(cls, folder: Path | None) -> "BodyModel":
        part = load_part(folder, _PART, _FORMAT)
        arrays = part.arrays
        return cls(KeyTable.from_arrays(arrays, "words"), arrays["weights"], arrays["transitions"], part.version)

    def save(self, folder: Path) -> None:
        arrays: dict[str, Array] = {
            "weights": self.weights,
            "transitions": self.transitions,
            **self.words.to_arrays("words"),
        }
        save_part(folder, _PART, make_part(arrays), _FORMAT)

    def find_boilerplate(self, tagged: Tagged) -> Bools:
        """Which tokens are boilerplate."""
        tokens, gaps, features = list_features(tagged, self.words.look_up(tagged.tokens.forms))
        labels, links = np.empty(len(tokens), np.uint8), np.empty((len(tokens), LABELS), np.uint8)
        _label(features, gaps, self.weights, self.transitions, np.zeros((3, 2 * LABELS), np.float32), links, labels)
        is_boilerplate = np.zeros(len(tagged.tokens), np.bool_)
        is_boilerplate[tokens[labels != BODY]] = True
        return is_boilerplate


@subroutine
def weight_row(features: Array, row: int, column: Any) -> int:
    return int(features[row, column] + ((column & 1) << FEATURE_BITS))


@kernel
def _label(
    features: Array, gaps: Bytes, weights: Array, transitions: Floats, scores: Floats, links: Bytes, labels: Bytes
) -> None:
    """Viterbi over each run of rows, which starts from BODY. Rows 0 and 1 of `scores` take turns to hold the totals."""
    for row in range(len(gaps)):
        now, gap = row & 1, gaps[row] & ~RUN_START
        if gaps[row] & RUN_START:
            for label in range(LABELS):
                scores[1 - now, label] = 0 if label == BODY else -1e9
        # Eight scalars stay in registers, where an array would not.
        a = b = c = d = e = f = g = h = 0
        for column in range(FEATURES):
            at = weight_row(features, row, column)
            a, b, c, d = a + weights[at, 0], b + weights[at, 1], c + weights[at, 2], d + weights[at, 3]
            e, f, g, h = e + weights[at, 4], f + weights[at, 5], g + weights[at, 6], h + weights[at, 7]
        scores[2, 0], scores[2, 1], scores[2, 2], scores[2, 3] = a, b, c, d
        scores[2, 4], scores[2, 5], scores[2, 6], scores[2, 7] = e, f, g, h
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
