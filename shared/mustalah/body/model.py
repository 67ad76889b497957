"""The `body` part of a model: a conditional random field that labels tokens as the article or as boilerplate."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mustalah.body.features import FEATURE_BITS, FEATURES, RUN_START, list_features
from mustalah.columns import Array, Bools, Bytes, Floats, Ints, lookup_table
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.compiled.lanes import add_scaled, load, store, zeros
from mustalah.key_index import KeyTable
from mustalah.model_files import load_part, make_part, save_part
from mustalah.tagging.protocol import Tagged

# Kinds that are written alike share a label: credits say who and where, and notices address the reader.
LABELS = 4
BODY, CREDIT, TEASER, NOTICE = range(LABELS)
_SCORES = 2 * LABELS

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
        return cls(
            KeyTable.from_arrays(arrays, "words"), lookup_table(arrays["weights"]), arrays["transitions"], part.version
        )

    def save(self, folder: Path) -> None:
        arrays: dict[str, Array] = {
            "weights": self.weights,
            "transitions": self.transitions,
            **self.words.to_arrays("words"),
        }
        save_part(folder, _PART, make_part(arrays), _FORMAT)

    @cached_property
    def _facts(self) -> Array:
        """The values of `words` and a column more: NumPy copies rows of four numbers much faster than of three."""
        return np.pad(self.words.padded_values, ((0, 0), (0, 1)))

    def find_boilerplate(self, tagged: Tagged) -> Bools:
        """Which tokens are boilerplate."""
        tokens, gaps, features = list_features(tagged, self._facts.take(self.words.rows_of(tagged.tokens.forms), 0))
        scores, links = np.empty((len(tokens), _SCORES), np.float32), np.empty((len(tokens), LABELS + 1), np.uint8)
        is_boilerplate, totals = np.zeros(len(tagged.tokens), np.bool_), np.empty((2, LABELS), np.float32)
        _label(tokens, features, gaps, self.weights, self.transitions, scores, totals, links, is_boilerplate)
        return is_boilerplate


@strict_subroutine
def weight_row(features: Array, row: int, column: Any) -> int:
    return int(features[row, column] + ((column & 1) << FEATURE_BITS))


@strict_kernel
def _label(
    tokens: Ints, features: Array, gaps: Bytes, weights: Array, transitions: Floats, scores: Floats, totals: Floats,
    links: Bytes, is_boilerplate: Bools,
) -> None:  # fmt: skip
    """Viterbi over each run of rows, which starts from BODY. The last column of `links` is each row's best label."""
    for row in range(len(gaps)):
        total = zeros(_SCORES)
        for column in range(FEATURES):
            total = add_scaled(total, 1, load(weights, weight_row(features, row, column), 0, _SCORES))
        store(scores, row, 0, total)
    for row in range(len(gaps)):
        now, gap = row & 1, gaps[row] & ~RUN_START
        if gaps[row] & RUN_START:
            for label in range(LABELS):
                totals[1 - now, label] = 0 if label == BODY else -1e9
        leader = BODY
        for label in range(LABELS):
            best, link = totals[1 - now, label] + transitions[gap, label, label], label
            for before in range(LABELS):
                changed = totals[1 - now, before] + transitions[gap, before, label] + scores[row, LABELS + label]
                if before != label:
                    best, link = max(best, changed), link + (before - link) * (changed > best)
            totals[now, label], links[row, label] = best + scores[row, label], link
            leader = label if totals[now, label] > totals[now, leader] else leader
        links[row, LABELS] = leader
    chosen = LABELS
    for row in range(len(gaps) - 1, -1, -1):
        chosen = links[row, LABELS] if chosen == LABELS else chosen
        is_boilerplate[tokens[row]] = chosen != BODY
        chosen = LABELS if gaps[row] & RUN_START else links[row, chosen]
