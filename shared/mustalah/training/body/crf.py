"""Fitting the body model's weights by AdaGrad."""

import numpy as np

from mustalah.body.features import FEATURE_BITS, FEATURES, GAPS, RUN_START
from mustalah.body.model import BODY, CREDIT, LABELS, weight_row
from mustalah.columns import Array, Bytes, Floats
from mustalah.compiled import kernel

_EPOCHS, _RATE, _LEAST_ERROR = 6, 0.1, 1e-3
# Each step leaves out this share of the columns, so that no feature has to be there.
_DROPOUT = 0.15
# In training a wrong label (column) gains this score over the right one (row), so the model learns a margin against it.
# A missed dateline spoils the keyphrases, and a false teaser takes a whole sentence.
_MARGINS = np.zeros((LABELS, LABELS))
_MARGINS[BODY, CREDIT + 1 :], _MARGINS[CREDIT, BODY] = 0.4, 0.4


def fit_crf(features: Array, gaps: Bytes, labels: Bytes) -> tuple[Floats, Floats]:
    """The weights and the transitions."""
    random = np.random.default_rng(0)
    bounds = np.append(np.flatnonzero(gaps & RUN_START), len(gaps))
    # The second layer is AdaGrad's sums of squares.
    weights = np.zeros((2, 2 << FEATURE_BITS, 2 * LABELS), np.float32)
    transitions = np.zeros((2, GAPS, LABELS, LABELS), np.float32)
    weights[1], transitions[1] = 1, 1
    for _ in range(_EPOCHS):
        dropped = random.random((len(bounds), FEATURES)) < _DROPOUT
        _learn(features, gaps, labels, bounds, random.permutation(len(bounds) - 1), dropped, weights, transitions)
    return weights[0] * np.float32(1 - _DROPOUT), transitions[0]


@kernel
def _learn(
    features: Array,
    gaps: Bytes,
    labels: Bytes,
    bounds: Array,
    order: Array,
    dropped: Array,
    weights: Array,
    transitions: Floats,
) -> None:
    longest = np.diff(bounds).max()
    scores = np.empty(2 * LABELS, np.float32)
    odds, forward = np.empty((longest, LABELS, LABELS)), np.empty((longest + 1, LABELS))
    backward, earlier, errors = np.empty(LABELS), np.empty(LABELS), np.empty(2 * LABELS)
    for run in order:
        start, size = bounds[run], bounds[run + 1] - bounds[run]
        used = np.flatnonzero(~dropped[run])
        forward[: size + 1] = 0
        forward[0, BODY] = 1
        for at in range(size):
            scores[:] = 0
            for column in used:
                for output in range(2 * LABELS):
                    scores[output] += weights[0, weight_row(features, start + at, column), output]
            for before in range(LABELS):
                for label in range(LABELS):
                    score = scores[label] + transitions[0, gaps[start + at] & ~RUN_START, before, label]
                    score += scores[LABELS + label] * (before != label)
                    score += _MARGINS[labels[start + at], label]
                    odds[at, before, label] = np.exp(score)
                    forward[at + 1, label] += forward[at, before] * odds[at, before, label]
            forward[at + 1] /= forward[at + 1].sum()
        backward[:] = 1
        for at in range(size - 1, -1, -1):
            earlier[:], errors[:], total = 0, 0, 0.0
            for before in range(LABELS):
                for label in range(LABELS):
                    earlier[before] += odds[at, before, label] * backward[label]
                total += forward[at, before] * earlier[before]
            gap, right_before = gaps[start + at] & ~RUN_START, labels[start + at - 1] if at else BODY
            for before in range(LABELS):
                for label in range(LABELS):
                    error = forward[at, before] * odds[at, before, label] * backward[label] / total
                    error -= before == right_before and label == labels[start + at]
                    errors[label] += error
                    errors[LABELS + label] += error * (before != label)
                    transitions[1, gap, before, label] += error**2
                    transitions[0, gap, before, label] -= _RATE * error / np.sqrt(transitions[1, gap, before, label])
            for label in range(LABELS):
                backward[label] = earlier[label] / total
            for output in range(2 * LABELS):
                if abs(errors[output]) > _LEAST_ERROR:
                    for column in used:
                        row = weight_row(features, start + at, column)
                        weights[1, row, output] += errors[output] ** 2
                        weights[0, row, output] -= _RATE * errors[output] / np.sqrt(weights[1, row, output])
