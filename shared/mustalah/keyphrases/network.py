"""A classifier as plain matrices: one layer is a linear model, and more are a small network."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mustalah.columns import Array, Floats

# Phrases per matrix product, so that every layer's output stays in the processor's cache.
_BLOCK = 1024


@dataclass(frozen=True)
class Network:
    features: list[str]
    weights: list[Floats]  # Per layer: outputs by inputs.
    biases: list[Floats]
    typical: Floats  # Each feature's mean in training.

    def matrix(self, features: Mapping[str, Array]) -> Floats:
        """The network's inputs, a row for each feature and a column for each phrase."""
        return np.array([features[name] for name in self.features], np.float32)

    def log_odds(self, matrix: Floats) -> Floats:
        scores = np.empty(matrix.shape[1], np.float32)
        for start in range(0, len(scores), _BLOCK):
            values = matrix[:, start : start + _BLOCK]
            for layer, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
                if layer:
                    np.maximum(values, 0, out=values)
                values = weights @ values
                values += bias[:, None]
            scores[start : start + _BLOCK] = values[0]
        return scores

    def to_arrays(self, name: str) -> dict[str, Array]:
        arrays: dict[str, Array] = {f"{name}.features": np.array(self.features), f"{name}.typical": self.typical}
        for layer, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            arrays |= {f"{name}.weights.{layer}": weights, f"{name}.bias.{layer}": bias}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> "Network":
        layers = range(sum(key.startswith(f"{name}.weights.") for key in arrays))
        return cls(
            arrays[f"{name}.features"].tolist(),
            [arrays[f"{name}.weights.{layer}"] for layer in layers],
            [arrays[f"{name}.bias.{layer}"] for layer in layers],
            arrays[f"{name}.typical"],
        )


def probability(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * log_odds))
