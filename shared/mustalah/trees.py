"""Boosted decision trees as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import kernel
from mustalah.errors import ModelError

DEPTH = 6
# Rows scored together: their features stay in the processor's cache, and their walks overlap.
_TILE = 32


@dataclass(frozen=True)
class Trees:
    """Every tree is full to `DEPTH`, so a walk needs no branch. Node `n` has the children `2n` and `2n + 1`."""

    features: list[str]
    tested: Ints  # Per tree and node: the number of a feature.
    thresholds: Floats  # Per tree and node: a greater value goes to the second child.
    leaves: Floats  # Per tree and leaf: what it adds to the log-odds.

    def probability(self, features: Mapping[str, Array]) -> Array:
        inputs = np.array([features[name] for name in self.features], np.float32)
        sums = np.zeros(inputs.shape[1])
        tile, nodes = np.zeros((len(inputs), _TILE), np.float32), np.empty(_TILE, np.uint32)
        _add_leaves(inputs, self.tested, self.thresholds, self.leaves, tile, nodes, sums)
        return np.asarray(0.5 + 0.5 * np.tanh(0.5 * sums))

    def blend(self, other: "Trees", share: float) -> "Trees":
        """Trees whose log-odds are a weighted mean of these, with `share`, and of others."""
        features = [*dict.fromkeys(self.features + other.features)]
        renumbered = np.array([features.index(name) for name in other.features], np.int32)
        return Trees(
            features,
            np.vstack([self.tested, renumbered[other.tested]]),
            np.vstack([self.thresholds, other.thresholds]),
            np.vstack([self.leaves * share, other.leaves * (1 - share)], dtype=np.float32),
        )

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{field}": np.asarray(values) for field, values in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> "Trees":
        features, tested = arrays[f"{name}.features"].tolist(), arrays[f"{name}.tested"].astype(np.int32)
        thresholds, leaves = (arrays[f"{name}.{field}"].astype(np.float32) for field in ("thresholds", "leaves"))
        # The kernel checks no bounds, and a model may come from anywhere.
        fit = tested.shape == thresholds.shape == leaves.shape == (len(tested), 2**DEPTH) and np.isfinite(leaves).all()
        if not (fit and len(tested) and 0 <= tested.min() <= tested.max() < len(features)):
            raise ModelError(f"the model's {name} is damaged: its trees don't fit together")
        return cls(features, tested, thresholds, leaves)


@kernel
def _add_leaves(
    inputs: Floats, tested: Ints, thresholds: Floats, leaves: Floats, tile: Floats, nodes: Array, sums: Array
) -> None:
    for start in range(0, len(sums), _TILE):
        size = min(_TILE, len(sums) - start)
        for feature in range(len(inputs)):
            for at in range(size):
                tile[feature, at] = inputs[feature, np.uint64(start + at)]
        for tree in range(len(leaves)):
            for at in range(_TILE):
                nodes[at] = 2 + (tile[np.uint32(tested[tree, 1]), at] > thresholds[tree, 1])
            for _ in range(DEPTH - 1):
                for at in range(_TILE):
                    node = nodes[at]
                    nodes[at] = 2 * node + (tile[np.uint32(tested[tree, node]), at] > thresholds[tree, node])
            for at in range(size):
                sums[np.uint64(start + at)] += leaves[tree, np.uint32(nodes[at] - 2**DEPTH)]
