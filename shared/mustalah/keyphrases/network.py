"""A classifier as plain matrices: one layer is a linear model, and two are a small network."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mustalah.columns import Array, Floats
from mustalah.compiled import kernel
from mustalah.errors import ModelError

# Phrases scored together: their features stay in the processor's cache.
_TILE = 64


@dataclass(frozen=True)
class Network:
    features: list[str]
    weights: list[Floats]  # Per layer: outputs by inputs.
    biases: list[Floats]
    typical: Floats  # Each feature's mean in training.

    def log_odds(self, features: Mapping[str, Array]) -> Floats:
        count = len(features[self.features[0]])
        inputs = np.zeros((len(self.features), -(-count // _TILE) * _TILE), np.float32)
        for row, name in zip(inputs[:, :count], self.features, strict=True):
            row[:] = features[name]
        has_hidden = len(self.weights) > 1
        output = self.weights[1][0] if has_hidden else np.ones(1, np.float32)
        scores = np.full(inputs.shape[1], self.biases[1][0] if has_hidden else 0, np.float32)
        weights = self._padded_weights
        tile, sums = np.zeros((weights.shape[1], _TILE), np.float32), np.empty(_TILE, np.float32)
        floor = np.float32(0 if has_hidden else -np.inf)
        _apply(inputs, weights, self.biases[0], floor, output, tile, sums, scores)
        return scores[:count]

    @cached_property
    def _padded_weights(self) -> Floats:
        """The kernel takes eight features at a time."""
        return np.pad(self.weights[0], ((0, 0), (0, -len(self.features) % 8)))

    def to_arrays(self, name: str) -> dict[str, Array]:
        arrays: dict[str, Array] = {f"{name}.features": np.array(self.features), f"{name}.typical": self.typical}
        for layer, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            arrays |= {f"{name}.weights.{layer}": weights, f"{name}.bias.{layer}": bias}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> "Network":
        layers = range(sum(key.startswith(f"{name}.weights.") for key in arrays))
        network = cls(
            arrays[f"{name}.features"].tolist(),
            [arrays[f"{name}.weights.{layer}"] for layer in layers],
            [arrays[f"{name}.bias.{layer}"] for layer in layers],
            arrays[f"{name}.typical"],
        )
        # The kernel checks no bounds, and a model may come from anywhere.
        units = len(network.biases[0])
        expected = [(units, len(network.features)), (1, units)] if len(layers) > 1 else [(1, len(network.features))]
        if [weights.shape for weights in network.weights] != expected or len(network.biases[-1]) != 1:
            raise ModelError(f"the model's {name} is damaged: its layers don't fit together")
        return network


def probability(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * log_odds))


@kernel
def _apply(
    inputs: Floats,
    weights: Floats,
    biases: Floats,
    floor: np.float32,
    output: Floats,
    tile: Floats,
    sums: Floats,
    scores: Floats,
) -> None:
    """A matrix library rounds a row by where it stands, so a score would depend on the document's neighbours."""
    features = len(inputs)
    for start in range(0, len(scores), _TILE):
        for feature in range(features):
            for at in range(_TILE):
                tile[feature, at] = inputs[feature, np.uint64(start + at)]
        for unit in range(len(weights)):
            for at in range(_TILE):
                sums[at] = biases[unit]
            for first in range(0, features, 8):
                w0, w1, w2, w3, w4, w5, w6, w7 = weights[unit, first : first + 8]
                rows = tile[first : first + 8]
                for at in range(len(sums)):
                    total = sums[at] + w0 * rows[0, at] + w1 * rows[1, at] + w2 * rows[2, at] + w3 * rows[3, at]
                    sums[at] = total + w4 * rows[4, at] + w5 * rows[5, at] + w6 * rows[6, at] + w7 * rows[7, at]
            for at in range(_TILE):
                scores[np.uint64(start + at)] += output[unit] * max(sums[at], floor)
