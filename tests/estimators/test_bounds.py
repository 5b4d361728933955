"""Probabilities that can be trusted, and fits that keep to their time and memory."""

import itertools
import time

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics import log_loss

from polycode import (
    ClassRelations,
    CodeMap,
    PolycodeClassifier,
    PolycodeClassifierCV,
    PolycodeRanker,
    PolycodeRankerCV,
    load_model,
)
from polycode.estimators import classifier, holdout, memory, ranking
from polycode.solver import preferences
from polycode.solver.iterate import Iterate
from polycode.storage.model_file import model_bytes
from tests.problems import clusters
from tests.relations.problems import described_blobs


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


def test_with_many_rows_the_trial_is_the_model_and_has_the_j_of_all_rows(monkeypatch):
    monkeypatch.setattr(holdout, "_MOST_HELD", 100)
    X, y, _ = noisy(0, 2500)
    model = PolycodeClassifier(random_state=0).fit(X, y)
    scores, own = model.decision_function(X), np.eye(4, dtype=bool)[y]
    slack = np.maximum(1 - scores[own] + np.where(own, -np.inf, scores).max(axis=1), 0).sum()
    assert model.objective_ == pytest.approx(
        model.alpha_.sum() + np.sum(model.code_book_**2) + slack
    )
    np.testing.assert_array_equal(list(model.staged_predict(X))[-1], model.predict(X))


@pytest.mark.parametrize("kind", [PolycodeClassifier, PolycodeClassifierCV])
def test_repeated_rows_do_no_harm(kind):
    X, y, _ = noisy(0, 400)
    copies = np.repeat(range(400), np.random.default_rng(0).integers(4, 8, 400))
    plain, repeated = (kind(random_state=0).fit(X[rows], y[rows]) for rows in (slice(None), copies))
    assert repeated.score(NEW, TRUTH) > plain.score(NEW, TRUTH) - 0.02
    assert log_loss(TRUTH, repeated.predict_proba(NEW)) < 1.05 * log_loss(
        TRUTH, plain.predict_proba(NEW)
    )


def test_repeated_rows_hide_no_confusion_from_the_map():
    X, y, _ = noisy(0, 200)
    counts = CodeMap(random_state=0).fit(np.tile(X, (5, 1)), np.tile(y, 5)).confusion_
    assert np.trace(counts) / counts.sum() < 0.65


def test_a_few_useful_features_are_found_among_many():
    X, y = clusters(0, 900, 3, 4, noise=0.5)
    X = np.c_[np.random.default_rng(1).standard_normal((900, 1000)), X]
    model = PolycodeClassifier(random_state=0).fit(X[:300], y[:300])
    assert model.score(X[300:], y[300:]) > 0.9
    np.testing.assert_array_equal(load_model(model_bytes(model)).transform(X), model.transform(X))


@pytest.mark.parametrize("distance", ["dot", "euclidean"])
def test_scores_in_blocks_give_the_same_fit_and_no_preference_is_written_out(monkeypatch, distance):
    X, y = clusters(0, 60)
    model = PolycodeClassifier(learner="linear", distance=distance, random_state=0)
    whole = model.fit(X, y).objective_
    monkeypatch.setattr(preferences, "score_blocks", lambda *_: [slice(25), slice(25, None)])
    monkeypatch.delattr(preferences.LabelPreferences, "__getattr__")
    assert model.fit(X, y).objective_ == pytest.approx(whole, rel=1e-3)


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        (PolycodeClassifierCV(), "use PolycodeClassifier"),
        (PolycodeClassifier(solver="alternating"), "use solver='joint'"),
    ],
)
def test_a_fit_that_cannot_be_held_is_refused_with_advice(monkeypatch, model, advice):
    monkeypatch.setattr(memory, "free_bytes", lambda: 5e8)
    with pytest.raises(
        ValueError, match=rf"GB of memory, and 0\.5 GB are free.*500 classes: {advice}"
    ):
        model.fit(*clusters(0, 20_000, 500))


@pytest.fixture
def ticking(monkeypatch):
    """A clock that moves by one second for each look at it, so that no test depends on speed."""
    ticks = itertools.count(1)
    monkeypatch.setattr(time, "monotonic", lambda: float(next(ticks)))


@pytest.mark.usefixtures("ticking")
def test_a_time_budget_ends_a_pass_between_its_trees():
    with pytest.warns(ConvergenceWarning, match="max_time"):
        model = PolycodeClassifier(max_time=3, random_state=0).fit(*clusters(0, 200))
    assert 1 <= sum(len(batch.trees) for batch in model.model_.batches[1:]) <= 4


def cv_fits():
    X, y = clusters(1, 90, noise=0.4)
    yield PolycodeClassifierCV(0), X, y
    yield PolycodeRankerCV(0), X, np.eye(3)[y]
    X, y, table = described_blobs(0, 6, 20)
    relations, seen = ClassRelations.from_attributes(table), y != "kind c"
    yield PolycodeClassifierCV(0, class_relations=relations), X[seen], y[seen]


@pytest.mark.usefixtures("ticking")
@pytest.mark.filterwarnings("ignore:The relations")
@pytest.mark.parametrize("seconds", [1, 400, 2000])
@pytest.mark.parametrize(("model", "X", "y"), cv_fits())
def test_the_tuned_estimators_keep_to_a_time_budget(model, X, y, seconds, capsys):
    with pytest.warns(ConvergenceWarning, match="Time was up"):
        model.set_params(max_time=seconds, verbose=True).fit(X, y)
    assert load_model(model_bytes(model)).score(X, y) > 0.7
    assert seconds < 2000 or " s  1 of " in capsys.readouterr().err


def interrupt(monkeypatch, owner, name, at):
    calls, real = itertools.count(1), getattr(owner, name)

    def interrupted(*arguments, **keywords):
        if next(calls) == at:
            raise KeyboardInterrupt
        return real(*arguments, **keywords)

    monkeypatch.setattr(owner, name, interrupted)


@pytest.mark.parametrize("at", [1, 6, 14])
@pytest.mark.parametrize(("model", "X", "y"), cv_fits())
def test_an_interrupt_leaves_the_tuned_estimators_a_model(monkeypatch, model, X, y, at):
    interrupt(monkeypatch, Iterate, "__init__", at)
    with pytest.warns(ConvergenceWarning, match="interrupted"):
        model.fit(X, y)
    assert model.score(X, y) > 0.7


@pytest.mark.parametrize("at", [20, 400])
def test_an_interrupt_in_the_trial_or_after_it_leaves_a_calibrated_model(monkeypatch, at):
    X, y = clusters(1, 90, noise=0.4)
    interrupt(monkeypatch, Iterate, "pulls", at)
    with pytest.warns(ConvergenceWarning, match="interrupted"):
        model = PolycodeClassifier(random_state=0).fit(X, y)
    assert log_loss(y, model.predict_proba(X)) < 0.3


@pytest.mark.parametrize(
    ("model", "owner", "name"),
    [(PolycodeClassifier(), classifier, "class_means"), (PolycodeRanker(), ranking.Cutoff, "fit")],
)
def test_a_second_interrupt_leaves_no_half_of_a_model(monkeypatch, model, owner, name):
    X, y = clusters(1, 30)
    interrupt(monkeypatch, Iterate, "pulls", 40)
    interrupt(monkeypatch, owner, name, 1)
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, y if owner is classifier else np.eye(3)[y])
    with pytest.raises(NotFittedError):
        model.predict(X)
