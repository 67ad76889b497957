import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from mustalah.errors import ModelError
from mustalah.training.boosting import fit_trees
from mustalah.trees import Trees

ROWS = np.random.default_rng(0).normal(size=(3, 333)).astype(np.float32)
FEATURES = dict(zip("abc", ROWS, strict=True))
WANTED = ROWS[0] * ROWS[1] > 0.2


def log_odds(trees):
    chances = trees.probability(FEATURES)
    return np.log(chances / (1 - chances))


def test_the_arrays_predict_what_scikit_learn_does(monkeypatch):
    fitted, fit = [], HistGradientBoostingClassifier.fit
    monkeypatch.setattr(HistGradientBoostingClassifier, "fit", lambda *arguments: fitted.append(fit(*arguments)))
    trees = Trees.from_arrays(fit_trees(FEATURES, WANTED, 20, 0.3).to_arrays("x"), "x")
    assert trees.probability(FEATURES) == pytest.approx(fitted[0].predict_proba(ROWS.T)[:, 1], abs=1e-5)


def test_a_blend_has_the_mean_log_odds_whatever_the_features_order():
    first, second = fit_trees(FEATURES, WANTED, 5, 0.3), fit_trees({"c": ROWS[2], "a": ROWS[0]}, ROWS[2] > 0, 9, 0.3)
    assert log_odds(first.blend(second, 0.25)) == pytest.approx(log_odds(first) / 4 + log_odds(second) * 0.75, abs=1e-5)


@pytest.mark.parametrize(("field", "damage"), [("tested", lambda a: a + 3), ("leaves", lambda a: a[:, 1:])])
def test_trees_that_would_read_out_of_bounds_are_refused(field, damage):
    arrays = fit_trees(FEATURES, WANTED, 2, 0.3).to_arrays("x")
    with pytest.raises(ModelError, match="damaged"):
        Trees.from_arrays(arrays | {f"x.{field}": damage(arrays[f"x.{field}"])}, "x")
