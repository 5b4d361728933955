"""Far values must not flatten a feature, and ordinary ones must be left alone."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from polycode import CodeMap, PolycodeClassifier, load_model
from polycode.arrays import Standardiser, ordinary_range
from polycode.codes.from_data import code_from_data
from polycode.storage.model_file import model_bytes

SMOOTH = ["linear", "rbf", "ridges"]


def fitted(learner, X, y):
    model = PolycodeClassifier(
        learner=learner, early_stopping=True, validation_fraction=None, random_state=0
    )
    return model.fit(X, y)


@pytest.mark.parametrize("seed", range(5))
def test_ordinary_columns_are_standardised_as_scikit_learn_does(seed):
    rng = np.random.default_rng(seed)
    draws = [rng.normal(size=200), rng.exponential(size=200), rng.integers(0, 1000, 200)]
    draws += [rng.poisson(0.2, 200), 999.0 * (rng.random(200) < 0.1), np.arange(800, 1000)]
    draws += [rng.normal(size=200) + 1000 * (np.arange(200) % 3 == 0)]
    X, weights = np.array(draws).T, rng.uniform(1, 3, 200)
    expected = StandardScaler().fit(X, sample_weight=weights).transform(new := np.r_[X, 50 * X])
    np.testing.assert_allclose(Standardiser.fit(X, weights).with_flags(new), expected, atol=1e-9)


@pytest.mark.parametrize(
    "far", [[-99999], [1650], [999] * 200, [-1e6] * 40, [1e4, 1e6, 1e8, -9999, -1e300]]
)
def test_the_ordinary_range_leaves_out_far_values(far):
    heights = np.random.default_rng(0).normal(170, 9, 90).round()
    assert ordinary_range(np.r_[heights, far]) == (heights.min(), heights.max())


@pytest.mark.parametrize("learner", SMOOTH)
@pytest.mark.parametrize("fault", ["one row", "several rows", "cells", "new cells"])
def test_far_values_cost_little(learner, fault):
    X, new, y, truth = train_test_split(*load_wine(return_X_y=True), test_size=0.5, random_state=0)
    rng = np.random.default_rng(0)
    if fault == "one row":
        X[0] = -99999
    elif fault == "several rows":
        X[:5] = np.array([[-99999, -99999, 1e7, 99999, -1e9]]).T
    else:
        for rows in [X, new][fault == "new cells" :]:
            rows[rng.random(rows.shape) < 0.05] = -9999
    model = fitted(learner, X, y)
    assert model.score(new, truth) > 0.87
    assert np.array_equal(load_model(model_bytes(model)).transform(new), model.transform(new))


@pytest.mark.parametrize("learner", SMOOTH)
@pytest.mark.parametrize("far", [-999, 1e6])
def test_a_far_value_that_tells_the_class_still_does(learner, far):
    y = np.arange(300) % 2
    x = np.where(y == 1, far, np.random.default_rng(0).normal(size=300))[:, None]
    assert fitted(learner, x[:150], y[:150]).score(x[150:], y[150:]) == 1


def test_the_starting_code_keeps_its_order_beside_a_far_row():
    rng, y = np.random.default_rng(0), np.arange(160) % 8
    X = np.c_[np.cos(y * np.pi / 4), np.sin(y * np.pi / 4)] + rng.normal(0, 0.1, (160, 2))
    X[0] = -99999
    code = code_from_data(X, np.eye(8)[y], np.ones(160), 2, rng)
    np.testing.assert_allclose(np.sum(code * np.roll(code, 1, axis=0), axis=1), 0.5**0.5)


def test_sparse_rows_are_scaled_as_the_same_dense_ones_and_stay_sparse():
    rng = np.random.default_rng(0)
    X = rng.random((60, 200)) * (rng.random((60, 200)) < 0.05)
    X[:, 0], X[:50, 1], X[3, 5] = rng.normal(2000, 5, 60), rng.random(50), -99999
    standardise = Standardiser.fit(sparse.csr_array(X))
    Z = standardise(sparse.csr_array(X))
    np.testing.assert_allclose(Z.toarray(), standardise(X), atol=1e-9)
    assert Z.nnz <= np.count_nonzero(X) + 10
    assert (Z[3, 5], Z.toarray()[:, 0].std()) == (0, pytest.approx(1))


def test_a_saved_map_places_far_rows_as_before():
    X, y = load_wine(return_X_y=True)
    X[0], X[1:5, 3] = -99999, 1e7
    chart = CodeMap(PolycodeClassifier(learner="linear"), random_state=0).fit(X, y)
    assert np.array_equal(load_model(model_bytes(chart)).transform(X), chart.transform(X))


def test_a_code_for_a_gap_is_known_among_few_rows_and_a_high_price_is_none():
    assert ordinary_range(np.array([1.0, 2, 40, -99999])) == (1, 40)
    prices = Standardiser.fit(np.linspace(1, 400, 50)[:, None])
    assert np.diff(prices(np.array([[998.0], [999], [1000]])), axis=0).min() > 0
