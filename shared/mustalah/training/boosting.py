"""Fitting boosted trees with scikit-learn, and keeping only their arrays."""

from collections.abc import Mapping

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from mustalah.columns import Array
from mustalah.trees import DEPTH, Trees


def fit_trees(features: Mapping[str, Array], wanted: Array, trees: int, rate: float) -> Trees:
    model = HistGradientBoostingClassifier(
        learning_rate=rate,
        max_iter=trees,
        max_depth=DEPTH,
        max_leaf_nodes=None,
        max_features=0.2,
        l2_regularization=5,
        early_stopping=False,
        random_state=0,
    )
    model.fit(np.array(list(features.values()), np.float32).T, wanted)
    tested, thresholds, leaves = [], [], []
    # Scikit-learn has no public view of these trees. A test compares our predictions with its own.
    for (predictor,) in model._predictors:
        nodes, places = predictor.nodes, [np.zeros(1, np.int64)]
        for _ in range(DEPTH):
            # An early leaf is both of its own children.
            level = nodes[places[-1]]
            children = [np.where(level["is_leaf"], places[-1], level[side]) for side in ("left", "right")]
            places.append(np.column_stack(children).ravel())
        inner = nodes[np.concatenate([places[0], *places[:-1]])]
        tested.append(inner["feature_idx"])
        thresholds.append(inner["num_threshold"])
        leaves.append(nodes["value"][places[-1]] + model._baseline_prediction.item() / trees)
    return Trees(list(features), np.array(tested, np.int32), *np.array([thresholds, leaves], np.float32))
