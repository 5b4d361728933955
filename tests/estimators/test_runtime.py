"""Fits that keep to their time, memory and threads, and that survive Ctrl-C."""

import itertools
import time

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_info, threadpool_limits

from polycode import (
    ClassRelations,
    PolycodeClassifier,
    PolycodeClassifierCV,
    PolycodeRanker,
    PolycodeRankerCV,
    load_model,
)
from polycode.estimators import classifier
from polycode.estimators.fitting.cutoff import Cutoff
from polycode.estimators.runtime import memory
from polycode.estimators.runtime.threads import one_thread
from polycode.estimators.runtime.warnings import collected_warnings
from polycode.solver import preferences
from polycode.solver.iterate import Iterate
from polycode.storage.model_file import model_bytes
from tests.problems import clusters
from tests.relations.problems import described_blobs


@pytest.mark.parametrize("distance", ["dot", "euclidean"])
def test_scores_in_blocks_give_the_same_fit_and_no_preference_is_written_out(monkeypatch, distance):
    X, y = clusters(0, 60)
    model = PolycodeClassifier(learner="linear", distance=distance, random_state=0)
    whole = clone(model).set_params(validation_fraction=None).fit(X, y).objective_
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
@pytest.mark.parametrize(("model", "X", "y"), list(cv_fits()))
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
@pytest.mark.parametrize(("model", "X", "y"), list(cv_fits()))
@pytest.mark.usefixtures("short_passes")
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
    [(PolycodeClassifier(), classifier, "describe_classes"), (PolycodeRanker(), Cutoff, "fit")],
)
def test_a_second_interrupt_leaves_no_half_of_a_model(monkeypatch, model, owner, name):
    X, y = clusters(1, 30)
    interrupt(monkeypatch, Iterate, "pulls", 40)
    interrupt(monkeypatch, owner, name, 1)
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, y if owner is classifier else np.eye(3)[y])
    with pytest.raises(NotFittedError):
        model.predict(X)


def blas_threads():
    """Of NumPy's and SciPy's BLAS. Other packages may have loaded their own since."""
    return {one["num_threads"] for one in threadpool_info() if "scipy_openblas" in one["prefix"]}


def test_fits_that_overlap_keep_one_thread_and_then_give_back_the_users():
    with threadpool_limits(2, user_api="blas"):
        users = blas_threads()
        first, second = one_thread(), one_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == users == {2}


def test_a_fit_within_a_larger_job_passes_an_interrupt_on(monkeypatch):
    interrupt(monkeypatch, Iterate, "pulls", 20)
    with collected_warnings(), pytest.raises(KeyboardInterrupt):
        PolycodeClassifier(random_state=0).fit(*clusters(1, 30))


def test_a_fit_that_was_interrupted_starts_no_trials_with_hidden_classes(monkeypatch):
    X, y, table = described_blobs(0, 6, 20)
    model = PolycodeClassifier(class_relations=ClassRelations.from_attributes(table))
    interrupt(monkeypatch, Iterate, "pulls", 20)
    with pytest.warns(match="interrupted"), pytest.warns(match="Only 0 of the 5 trials"):
        model.set_params(random_state=0).fit(X[y != "kind c"], y[y != "kind c"])
    assert model.unseen_classes_.tolist() == ["kind c"]
