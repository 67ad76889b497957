"""From margins to the chance that a topic is right.

Each topic is judged on its own margin as well as on its lead over the others, so a document's scores need not add up
to 1: all are low when nothing fits. Short texts have their own curve, since their margins are noisier.
"""

from dataclasses import dataclass

import numpy as np

from mustalah.columns import Array


@dataclass(frozen=True)
class Calibration:
    """`curves` has a row for no evidence and one for plenty: the log-odds per margin, per lead, and at zero."""

    curves: Array
    half_evidence: float

    def log_odds(self, margins: Array, evidence: Array) -> Array:
        slopes = blend(evidence, self.half_evidence) @ self.curves
        return np.asarray(slopes[:, :1] * margins + slopes[:, 1:2] * leads(margins) + slopes[:, 2:])


def blend(evidence: Array, half_evidence: float) -> Array:
    """Each document's share in the two curves."""
    plenty = evidence / (evidence + half_evidence)
    return np.array([1 - plenty, plenty]).T


def leads(margins: Array) -> Array:
    """Each margin less the best of the document's others."""
    ordered = np.sort(margins, axis=1)
    best, second = ordered[:, -1:], ordered[:, -2:-1]
    return np.asarray(margins - np.where(margins == best, second, best))


def probability(log_odds: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
