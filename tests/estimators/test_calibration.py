"""Probabilities that can be trusted, and trees that stop before they fit noise."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import log_loss

from polycode import (
    CodeMap,
    PolycodeClassifier,
    PolycodeClassifierCV,
    load_model,
)
from polycode.estimators.fitting import calibration
from polycode.estimators.fitting.training_set import LabelledSet
from polycode.storage.model_file import model_bytes
from tests.problems import clusters


def noisy(seed, n_rows, n_features=5):
    """With the true probabilities."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n_rows, n_features))
    true = softmax(X[:, :4], axis=1)
    return X, (true.cumsum(axis=1) < rng.random((n_rows, 1))).sum(axis=1), true


NEW, TRUTH, TRUE = noisy(99, 5000)


@pytest.mark.parametrize("seed", range(3))
def test_trees_stop_before_they_fit_noise_and_know_how_sure_they_are(seed):
    model = PolycodeClassifier(random_state=seed).fit(*noisy(seed, 2500)[:2])
    found = model.predict_proba(NEW)
    assert model.stop_reason_ == "overfitting"
    assert log_loss(TRUTH, found) < 1.05 * log_loss(TRUTH, TRUE)
    assert found.max(axis=1).mean() == pytest.approx(model.score(NEW, TRUTH), abs=0.05)
    assert load_model(model_bytes(model)).stop_reason_ == "overfitting"


def test_other_learners_are_calibrated_without_changing_their_model():
    X, y, _ = noisy(0, 400)
    honest, plain = (
        PolycodeClassifier(
            learner="stumps", early_stopping=True, random_state=0, validation_fraction=share
        ).fit(X, y)
        for share in (0.2, None)
    )
    np.testing.assert_array_equal(honest.decision_function(NEW), plain.decision_function(NEW))
    assert (
        log_loss(TRUTH, honest.predict_proba(NEW))
        < np.log(4)
        < log_loss(TRUTH, plain.predict_proba(NEW))
    )


@pytest.mark.parametrize(("extreme", "fraction"), [(1e5, 0.2), (-1e200, None)])
def test_one_extreme_cell_spoils_neither_probabilities_nor_none_of_these(extreme, fraction):
    X, y = clusters(1, 400, 3, 4, noise=0.6)
    model = PolycodeClassifier(learner="linear", early_stopping=True, validation_fraction=fraction)
    model.set_params(random_state=0).fit(X[:150], y[:150])
    clean = log_loss(y[150:], model.predict_proba(X[150:]))
    # Some of these rows would be held out.
    for row in range(6):
        spoilt = X[:150].copy()
        spoilt[row, 0] = extreme
        model.fit(spoilt, y[:150])
        assert log_loss(y[150:], model.predict_proba(X[150:])) < 1.3 * clean
        assert model.none_of_these(X[150:] + 10).mean() > 0.9


def test_where_most_rows_have_a_far_value_all_can_be_held_out():
    rng = np.random.default_rng(0)
    data = LabelledSet.of(rng.lognormal(0, 3, (60, 500)), np.arange(60) % 3, 3)
    assert np.sum(data.folds(rng), axis=0).tolist() == [1] * 60


@pytest.mark.usefixtures("short_passes")
def test_with_many_rows_the_trial_is_the_model_and_has_the_j_of_all_rows(monkeypatch):
    monkeypatch.setattr(calibration, "_MOST_HELD", 100)
    X, y, _ = noisy(0, 2500)
    model = PolycodeClassifier(random_state=0).fit(X, y)
    scores, own = model.decision_function(X), np.eye(4, dtype=bool)[y]
    slack = np.maximum(1 - scores[own] + np.where(own, -np.inf, scores).max(axis=1), 0).sum()
    assert model.objective_ == pytest.approx(
        model.alpha_.sum() + np.sum(model.code_book_**2) + slack
    )
    np.testing.assert_array_equal(list(model.staged_predict(X))[-1], model.predict(X))


@pytest.mark.parametrize("kind", [PolycodeClassifier, PolycodeClassifierCV])
@pytest.mark.slow
def test_repeated_rows_do_no_harm(kind):
    X, y, _ = noisy(0, 400)
    copies = np.repeat(range(400), np.random.default_rng(0).integers(4, 8, 400))
    plain, repeated = (kind(random_state=0).fit(X[rows], y[rows]) for rows in (slice(None), copies))
    assert repeated.score(NEW, TRUTH) > plain.score(NEW, TRUTH) - 0.02
    assert log_loss(TRUTH, repeated.predict_proba(NEW)) < 1.05 * log_loss(
        TRUTH, plain.predict_proba(NEW)
    )


@pytest.mark.slow
def test_repeated_rows_hide_no_confusion_from_the_map():
    X, y, _ = noisy(0, 200)
    counts = CodeMap(random_state=0).fit(np.tile(X, (5, 1)), np.tile(y, 5)).confusion_
    assert np.trace(counts) / counts.sum() < 0.65


@pytest.mark.slow
def test_a_few_useful_features_are_found_among_many():
    X, y = clusters(0, 900, 3, 4, noise=0.5)
    X = np.c_[np.random.default_rng(1).standard_normal((900, 1000)), X]
    model = PolycodeClassifier(random_state=0).fit(X[:300], y[:300])
    assert model.score(X[300:], y[300:]) > 0.9
    np.testing.assert_array_equal(load_model(model_bytes(model)).transform(X), model.transform(X))
