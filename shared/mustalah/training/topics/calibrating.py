"""Fitting the calibration to margins of documents that the model had not seen."""

import numpy as np
from scipy.optimize import minimize

from mustalah.columns import Array
from mustalah.topics.calibration import Calibration, blend, leads, probability

# Where a few documents leave the curves, for margins of unit spread, and how many documents that guess is worth.
_GUESS = np.array([[0.5, 0.5, -1.0], [1.0, 1.0, -1.0]]).ravel()
_GUESS_WORTH = 1.0


def calibrate(margins: Array, evidence: Array, topics: Array, shares: Array) -> Calibration:
    """Logistic regression, one topic against the rest. Slopes are never negative, so scores keep the margins' order."""
    half_evidence = max(float(np.median(evidence)), 1e-3)
    spread = max(float(margins.std()), 1e-9)
    inputs = np.stack([margins / spread, leads(margins) / spread, np.ones(margins.shape)], axis=2)
    design = np.einsum("dc,dti->dtci", blend(evidence, half_evidence), inputs).reshape(margins.size, -1)
    right = (topics[:, None] == np.arange(margins.shape[1])).ravel()
    weights = np.repeat(shares / shares.mean(), margins.shape[1])

    def loss(curves: Array) -> tuple[float, Array]:
        log_odds, drift = design @ curves, curves - _GUESS
        value = weights @ (np.logaddexp(0, log_odds) - right * log_odds) + _GUESS_WORTH * drift @ drift / 2
        return value, design.T @ (weights * (probability(log_odds) - right)) + _GUESS_WORTH * drift

    found = minimize(loss, _GUESS, jac=True, method="L-BFGS-B", bounds=[(0, None), (0, None), (None, None)] * 2)
    return Calibration(found.x.reshape(2, 3) / [spread, spread, 1], half_evidence)
