import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from scipy.stats import somersd
from sklearn.tree import DecisionTreeClassifier

from polycode import PolycodeOrdinalRegressor, load_model
from polycode.estimators.ordinal import level_pairs
from polycode.storage.model_file import model_bytes
from tests import oracle


def levelled(seed, n_rows):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n_rows, 3))
    return X, np.digitize(X @ [1, -2, 0] + 0.5 * rng.standard_normal(n_rows), [-2, 0, 1])


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("solver", "slack"), [("alternating", 1e-3), ("joint", 1e-2)])
@pytest.mark.parametrize("learner", ["linear", "stumps"])
def test_it_reaches_the_optimum_of_the_linear_program(learner, solver, slack, seed):
    X, y = levelled(seed, 20)
    H = oracle.all_features(X) if learner == "linear" else oracle.all_stumps(X)
    better, worse = np.nonzero(y[:, None] > y)
    w = cp.Variable(H.shape[1])
    J = cp.norm1(w) + 3 * 20 / len(better) * cp.sum(cp.pos(1 - (H[better] - H[worse]) @ w))
    least = cp.Problem(cp.Minimize(J)).solve(**oracle.PRECISE)

    model = PolycodeOrdinalRegressor(3, learner=learner, solver=solver, tol=1e-4, random_state=0)
    assert model.fit(X, y).objective_ == pytest.approx(least, rel=slack)
    assert model.fit_pairs(X, np.c_[better, worse]).objective_ == pytest.approx(least, rel=slack)
    f = model.decision_function(X)
    loss = 60 * np.maximum(1 - f[better] + f[worse], 0).mean()
    assert model.objective_ == pytest.approx(model.model_.alpha.sum() + loss)


@pytest.mark.parametrize(
    "learner", ["trees", "rbf", "ridges", DecisionTreeClassifier(max_depth=3)], ids=str
)
def test_every_learner_orders_new_rows(learner):
    (X, y), (new, truth) = levelled(0, 150), levelled(1, 300)
    model = PolycodeOrdinalRegressor(
        learner=learner, max_pairs=1500, early_stopping=True, random_state=0
    )
    score = model.fit(X, y).score(new, truth)
    assert score > 0.88
    assert 2 * score - 1 == pytest.approx(somersd(truth, model.decision_function(new)).statistic)
    assert np.abs(model.predict(new) - truth).mean() < 0.45


def test_named_levels_keep_their_order_also_in_a_file():
    (X, y), levels = levelled(0, 60), ["poor", "fair", "good", "fine"]
    names, model = np.array(levels)[y], PolycodeOrdinalRegressor(learner="linear", random_state=0)
    expected = np.array(levels)[model.fit(X, y).predict(X)]
    np.testing.assert_array_equal(model.fit(X, names, levels).predict(X), expected)
    model.fit(X, pd.Series(pd.Categorical(names, levels, ordered=True)))
    np.testing.assert_array_equal(load_model(model_bytes(model)).predict(X), expected)
    assert model.score(X, names) > 0.9
    with pytest.raises(ValueError, match="Give levels"):
        model.fit(X, names)
    with pytest.raises(ValueError, match="'fine', which the levels lack"):
        model.fit(X, names, levels[:3])
    with pytest.raises(ValueError, match="from 0 to 59"):
        model.fit_pairs(X, [[0, 60]])
    with pytest.raises(ValueError, match="knows no levels"):
        model.set_params(C=10).fit_pairs(X, [[0, 1], [1, 2]]).predict(X)


def test_sampled_pairs_are_distinct_and_in_order():
    places = np.random.default_rng(0).integers(4, size=50)
    every = {*zip(*np.nonzero(places[:, None] > places), strict=True)}
    assert {*map(tuple, level_pairs(places, 10**6, np.random.default_rng(0)))} == every
    some = {*map(tuple, level_pairs(places, 100, np.random.default_rng(0)))}
    assert len(some) == 100
    assert some < every
