import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from scipy.stats import somersd
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from polycode import PolycodeOrdinalRegressor, load_model, read_dataset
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


@pytest.mark.parametrize(
    "levels", [[3, 2, 1, 0], [0, 1, 2, 3], [2, 0, 3, 1], [0.5, -1.0, -2.0, -7.0], [*"dcba"]]
)
def test_a_perfect_fit_scores_1_in_any_order_of_levels(levels):
    X, y = np.arange(20.0)[:, None], np.repeat(levels, 5)
    categorical = pd.Series(pd.Categorical(y, levels, ordered=True))
    model = PolycodeOrdinalRegressor(10, learner="linear", tol=0.1, random_state=0)
    assert model.fit(X, categorical).score(X, categorical) == 1
    assert model.fit(X, y, levels).score(X, y) == model.score(X, y.astype(str)) == 1
    assert load_model(model_bytes(model)).score(X, y) == 1
    assert model.score(X[::-1], y) == 0
    assert model.fit(X[y != levels[1]], y[y != levels[1]], levels).score(X, y) == 1
    assert model.fit_pairs(X, [[19, 0]]).score(X, categorical) == 1


def test_levels_that_give_no_order_are_refused():
    X, model = [[0], [1]], PolycodeOrdinalRegressor(10, learner="linear")
    with pytest.raises(ValueError, match="levels has 1 twice"):
        model.fit(X, [1, 2], [1, 2, 1])
    with pytest.raises(ValueError, match="no order of their own"):
        model.fit_pairs(X, [[1, 0]]).score(X, ["low", "high"])


@pytest.mark.parametrize("has_encoder", [False, True])
def test_new_rows_are_read_like_an_ordinal_models(has_encoder):
    raw = "size,noise,quality\n" + "".join(f"{n}.5,{n % 3}.5,{3 - n // 5}\n" for n in range(15))
    data, model = read_dataset(raw.encode()), PolycodeOrdinalRegressor(10, learner="linear")
    model.fit(data.X.to_numpy() if has_encoder else data.X, data.y.astype(int), [3, 2, 1])
    like = make_pipeline(data.encoder().fit(data.X), model) if has_encoder else model
    new = read_dataset(raw.encode(), like=like)
    assert (list(new.X), like.score(new.X, data.y)) == (["size", "noise"], 1)
