"""Fitting a classifier with scikit-learn, and keeping only its matrices."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from mustalah.columns import Array, Bools, Floats
from mustalah.keyphrases.network import Network

# The untrained ranking adds up its features with these weights, which put them on about one scale.
_STATISTICAL = {"term_frequency": 0.5, "first_occurrence": -1.5, "sentence_count": 0.5, "c_value": 0.5, "tf_idf": 0.1}
_STATISTICAL_BIAS = -3.5
_LONGEST_EPOCH = 50_000


@dataclass(frozen=True)
class FeatureRows:
    features: list[str]
    rows: Floats
    chosen: Bools
    weights: Floats

    @classmethod
    def joined(cls, parts: Sequence["FeatureRows"]) -> "FeatureRows":
        columns = zip(*((part.rows, part.chosen, part.weights) for part in parts), strict=True)
        return cls(parts[0].features, *map(np.concatenate, columns))

    def draw(self, count: int, random: np.random.Generator) -> Array:
        """Rows drawn at random, by their weights."""
        running = self.weights.cumsum(dtype=np.float64)
        return np.asarray(running.searchsorted(random.random(count) * running[-1]))


@dataclass(frozen=True)
class Shape:
    """A network's hidden units, how many such networks are averaged, and how long and how cautiously each learns."""

    units: int
    members: int
    epochs: int
    decay: float
    dropout: float


def statistical(*, without: Sequence[str] = ()) -> Network:
    used = {name: weight for name, weight in _STATISTICAL.items() if name not in without}
    return _network(list(used), [np.array([[*used.values()]])], [np.array([_STATISTICAL_BIAS])], np.zeros(len(used)))


def fit(classifier: str, examples: FeatureRows, shape: Shape) -> Network:
    mean = examples.weights @ examples.rows / examples.weights.sum()
    spread = examples.rows.std(axis=0)
    # A feature that never varied here, such as the title's where no document has one, must have no weight later.
    scale = np.where(np.ptp(examples.rows, axis=0) > 0, 1 / np.maximum(spread, 0.1), 0).astype(np.float32)
    rows = (examples.rows - mean) * scale

    def on_raw_features(weights: list[Array], biases: list[Array]) -> Network:
        first = weights[0] * scale
        return _network(examples.features, [first, *weights[1:]], [biases[0] - first @ mean, *biases[1:]], mean)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        if classifier != "network":
            return on_raw_features(*_fit_linear(classifier, rows, examples))
        members = [on_raw_features(*_fit_network(rows, examples, shape, seed)) for seed in range(shape.members)]
    return blend(members, [1 / len(members)] * len(members))


def blend(networks: Sequence[Network], shares: Sequence[float]) -> Network:
    """One wide network whose log-odds are the weighted mean of those of several, each with one hidden layer."""
    pairs = list(zip(networks, shares, strict=True))
    weights = [np.vstack([n.weights[0] for n in networks]), np.hstack([share * n.weights[1] for n, share in pairs])]
    biases = [np.concatenate([n.biases[0] for n in networks]), np.dot(shares, [n.biases[1] for n in networks])]
    return _network(networks[0].features, weights, biases, np.dot(shares, [n.typical for n in networks]))


def with_terms(network: Network, terms: Mapping[str, float]) -> Network:
    """A network with one hidden layer, plus a weighted sum of some of its features."""
    row = np.array([terms.get(name, 0) for name in network.features])
    # One unit passes the sum where it is positive, and another where it is negative.
    weights = [np.vstack([network.weights[0], row, -row]), np.hstack([network.weights[1], [[1, -1]]])]
    return _network(
        network.features, weights, [np.append(network.biases[0], [0, 0]), network.biases[1]], network.typical
    )


def _network(features: list[str], weights: list[Array], biases: list[Array], typical: Array) -> Network:
    def singles(arrays: list[Array]) -> list[Floats]:
        return [np.ascontiguousarray(array, np.float32) for array in arrays]

    return Network(features, singles(weights), singles(biases), typical.astype(np.float32))


def _fit_linear(classifier: str, rows: Floats, examples: FeatureRows) -> tuple[list[Array], list[Array]]:
    weights = examples.weights / examples.weights.mean()
    if classifier == "lda":
        # It takes no weights, so it gets a sample drawn by them.
        drawn = examples.draw(len(rows), np.random.default_rng(0))
        model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01).fit(rows[drawn], examples.chosen[drawn])
    else:
        model = LogisticRegression(C=0.01) if classifier == "logistic" else LinearSVC(C=0.002, dual=False, tol=1e-2)
        model.fit(rows, examples.chosen, sample_weight=weights)
    # Platt's scaling turns each kind of margin into log-odds.
    platt = LogisticRegression().fit(model.decision_function(rows)[:, None], examples.chosen, sample_weight=weights)
    return [platt.coef_ * model.coef_], [platt.coef_[0] * model.intercept_ + platt.intercept_]


def _fit_network(rows: Floats, examples: FeatureRows, shape: Shape, seed: int) -> tuple[list[Array], list[Array]]:
    """The weights after each epoch of the second half are averaged, which steadies them."""
    random = np.random.default_rng(seed)
    epoch_size = min(_LONGEST_EPOCH, max(2 * len(rows), 2048))
    model = MLPClassifier(
        (shape.units,), alpha=shape.decay, batch_size=512, learning_rate_init=0.002, shuffle=False, random_state=seed
    )
    kept: list[list[Array]] = []
    for epoch in range(shape.epochs):
        drawn = examples.draw(epoch_size, random)
        sample = rows[drawn]
        if shape.dropout:
            sample *= random.integers(256, size=sample.shape, dtype=np.uint8) >= 256 * shape.dropout
            sample /= 1 - shape.dropout
        model.partial_fit(sample, examples.chosen[drawn], classes=[False, True])
        if epoch >= shape.epochs // 2:
            kept.append([array.copy() for array in (*model.coefs_, *model.intercepts_)])
    hidden, output, *biases = (np.mean(arrays, axis=0) for arrays in zip(*kept, strict=True))
    return [hidden.T, output.T], biases
