"""A classifier as plain matrices: one layer is a linear model, and two are a small network."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mustalah.columns import Array, Floats, lookup_table
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.compiled.lanes import (
    ROWS_IN_REGISTERS,
    add_outer,
    add_product,
    at_least,
    load,
    prefetch,
    repeat,
    sum_parts,
    zeros,
)
from mustalah.errors import ModelError

# The rows and hidden units that are worked on together, in the processor's registers.
_ROWS, _UNITS = ROWS_IN_REGISTERS, 16


@dataclass(frozen=True)
class Network:
    features: list[str]
    weights: list[Floats]  # Per layer: outputs by inputs.
    biases: list[Floats]
    typical: Floats  # Each feature's mean in training.

    def log_odds(self, features: Mapping[str, Array]) -> Floats:
        rows = np.array([features[name] for name in self.features], np.float32).T
        return self.score(tuple(self.features), np.ascontiguousarray(rows))

    def score(self, columns: tuple[str, ...], rows: Floats, scores: Floats | None = None) -> Floats:
        """The log-odds of each row, written to `scores` if given. Its features must be among the `columns`."""
        scores = np.empty(len(rows), np.float32) if scores is None else scores
        if columns not in self._layouts:
            self._layouts[columns] = self._lay_out(columns)
        _apply(rows, rows.reshape(-1), *self._layouts[columns], scores)
        return scores

    @cached_property
    def _layouts(self) -> dict[tuple[str, ...], tuple[Floats, Floats, float, float]]:
        return {}

    def _lay_out(self, columns: tuple[str, ...]) -> tuple[Floats, Floats, float, float]:
        """A row of weights for each column up to the last in use, the units' biases and outputs, a floor and a bias."""
        places, units = [columns.index(name) for name in self.features], len(self.biases[0])
        first = np.zeros((max(places) + 3, -(-units // _UNITS) * _UNITS), np.float32)
        first[places, :units], first[-2, :units] = self.weights[0].T, self.biases[0]
        has_hidden = len(self.weights) > 1
        first[-1, :units] = self.weights[1][0] if has_hidden else 1
        floor, bias = (0.0, float(self.biases[1][0])) if has_hidden else (-np.inf, 0.0)
        return lookup_table(first[:-2]), first[-2:], floor, bias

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


@strict_subroutine
def chance(log_odds: np.float32) -> np.float32:
    """`probability`, for kernels."""
    return np.float32(np.float32(1) / (np.float32(1) + np.exp(-log_odds)))


@strict_kernel
def _apply(
    rows: Floats, cells: Floats, weights: Floats, units: Floats, floor: float, bias: float, scores: Floats
) -> None:
    """A matrix library rounds a row by where it stands, so a score would depend on the document's neighbours."""
    last, ahead = len(rows) - 1, _ROWS * rows.shape[1]
    for start in range(0, len(rows), _ROWS):
        totals = repeat(zeros(_UNITS), _ROWS)
        for unit in range(0, weights.shape[1], _UNITS):
            sums = repeat(load(units, 0, unit, _UNITS), _ROWS)
            for feature in range(len(weights)):
                # The next rows come from memory meanwhile.
                prefetch(cells, min(start * rows.shape[1] + ahead + _ROWS * feature, len(cells) - 1))
                sums = add_outer(sums, rows, start, last, feature, load(weights, feature, unit, _UNITS))
            totals = add_product(totals, at_least(sums, floor), repeat(load(units, 1, unit, _UNITS), _ROWS))
        for side, total in enumerate(sum_parts(totals, _ROWS)):
            scores[min(start + side, last)] = total + np.float32(bias)
