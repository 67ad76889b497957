"""A classifier as plain matrices: one layer is a linear model, and more are a small network."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mustalah.columns import Array, Floats

# Every matrix product is of this many phrases. With one shape, rounding can't depend on a document's neighbours.
_TILE = 96
# So that a layer's output stays in the processor's cache.
_TILES_AT_ONCE = 8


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
        tiles = inputs.reshape(len(inputs), -1, _TILE).transpose(1, 2, 0)
        scores = np.empty(tiles.shape[:2], np.float32)
        for start in range(0, len(tiles), _TILES_AT_ONCE):
            values = tiles[start : start + _TILES_AT_ONCE]
            for layer, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
                if layer:
                    np.maximum(values, 0, out=values)
                values = values @ weights.T
                values += bias
            scores[start : start + _TILES_AT_ONCE] = values[:, :, 0]
        return scores.reshape(-1)[:count]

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
