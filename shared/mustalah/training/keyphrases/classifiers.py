"""Fitting a classifier with scikit-learn, and keeping only its matrices."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from mustalah.columns import Array, Bools, Floats
from mustalah.keyphrases.network import Network

CLASSIFIERS = ("network", "logistic", "lda", "svm", "statistical")

# The untrained ranking adds up its features with these signs, each divided by its usual spread.
_STATISTICAL = {"term_frequency": 1, "first_occurrence": -3, "sentence_count": 1, "c_value": 1, "tf_idf": 0.25}
_STATISTICAL_BIAS = -7


@dataclass(frozen=True)
class Examples:
    features: list[str]
    rows: Floats
    chosen: Bools
    weights: Floats


@dataclass(frozen=True)
class Shape:
    """A network's hidden layers, how many such networks are averaged, and how long and how cautiously each learns."""

    layers: tuple[int, ...]
    members: int
    epochs: int
    decay: float


def statistical(features: list[str]) -> Network:
    used = [name for name in _STATISTICAL if name in features]
    return Network(
        used,
        [np.array([[_STATISTICAL[name] for name in used]], np.float32)],
        [np.array([_STATISTICAL_BIAS], np.float32)],
        np.zeros(len(used), np.float32),
    )


def fit(classifier: str, examples: Examples, shape: Shape) -> Network:
    mean = np.average(examples.rows, axis=0, weights=examples.weights)
    spread = examples.rows.std(axis=0)
    # A feature that never varied here, such as the title's where no document has one, must have no say later.
    scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.05), 0)
    rows = ((examples.rows - mean) * scale).astype(np.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        if classifier == "network":
            weights, biases = _average([_fit_network(rows, examples, shape, seed) for seed in range(shape.members)])
        else:
            weights, biases = _fit_linear(classifier, rows, examples)
    weights[0] = weights[0] * scale
    biases[0] = biases[0] - weights[0] @ mean
    return Network(
        examples.features,
        [w.astype(np.float32) for w in weights],
        [b.astype(np.float32) for b in biases],
        mean.astype(np.float32),
    )


def _fit_linear(classifier: str, rows: Floats, examples: Examples) -> tuple[list[Array], list[Array]]:
    weights = examples.weights / examples.weights.mean()
    if classifier == "lda":
        # It takes no weights, so it gets a sample drawn by them.
        drawn = np.random.default_rng(0).choice(
            len(rows), len(rows), p=weights.astype(np.float64) / weights.sum(dtype=np.float64)
        )
        model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01).fit(rows[drawn], examples.chosen[drawn])
    else:
        model = LogisticRegression(C=0.05, max_iter=200) if classifier == "logistic" else LinearSVC(C=0.01, dual=False)
        model.fit(rows, examples.chosen, sample_weight=weights)
    # Platt's scaling turns each kind of margin into log-odds.
    platt = LogisticRegression().fit(model.decision_function(rows)[:, None], examples.chosen, sample_weight=weights)
    return [platt.coef_ * model.coef_], [platt.coef_[0] * model.intercept_ + platt.intercept_]


def _fit_network(rows: Floats, examples: Examples, shape: Shape, seed: int) -> tuple[list[Array], list[Array]]:
    """Each epoch draws examples by their weights. The epochs of the second half are averaged, which steadies them."""
    random = np.random.default_rng(seed)
    model = MLPClassifier(
        shape.layers,
        alpha=shape.decay,
        batch_size=min(512, len(rows)),
        learning_rate_init=0.002,
        shuffle=False,
        random_state=seed,
    )
    chances = examples.weights / examples.weights.sum(dtype=np.float64)
    kept: list[list[Array]] = []
    for epoch in range(shape.epochs):
        drawn = random.choice(len(rows), _EPOCH, p=chances / chances.sum())
        noisy = rows[drawn]
        model.partial_fit(noisy, examples.chosen[drawn], classes=[False, True])
        if epoch >= shape.epochs // 2:
            kept.append([array.copy() for array in (*model.coefs_, *model.intercepts_)])
    means = [np.mean(arrays, axis=0) for arrays in zip(*kept, strict=True)]
    return [weights.T for weights in means[: len(model.coefs_)]], means[len(model.coefs_) :]


_EPOCH = 50_000


def _average(members: list[tuple[list[Array], list[Array]]]) -> tuple[list[Array], list[Array]]:
    """One wide network whose log-odds are the mean of its members'."""
    first, *middle, last = zip(*(weights for weights, _ in members), strict=True)
    *hidden, output = zip(*(biases for _, biases in members), strict=True)
    weights = [np.vstack(first), *(block_diag(*layer) for layer in middle), np.hstack(last) / len(members)]
    return weights, [*map(np.concatenate, hidden), np.mean(output, axis=0)]
