"""Every setting gives a working model, whose methods and attributes agree with each other."""

import math

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from polycode import (
    ClassicCodeClassifier,
    CodeOnlyClassifier,
    PolycodeClassifier,
    PolycodeClassifierCV,
    PolycodeRanker,
    PolycodeRankerCV,
    design_code,
    grades_from_levels,
    grades_from_ranks,
)
from polycode.learners import RBF, Linear, Ridges, Stumps, Trees

X, Y = (part[::4] for part in load_iris(return_X_y=True))
GRADES = grades_from_levels(Y, levels=[0, 1, 2], reach=1)
WEIGHTS = 1.0 + np.arange(len(Y)) % 2
QUICK = {"learner": "linear", "tol": 0.1, "random_state": 0}
SHARED_SETTINGS = [
    {"C": 3.0, "code_length": 3, "code": "data", "early_stopping": True, "verbose": True},
    {"code": "identity", "learn_code": False, "solver": "joint", "max_time": 60.0},
    {"code": design_code("circle", 3), "distance": "euclidean", "early_stopping": False},
    {"distance": "mahalanobis", "metric": [[2.0, 0.5], [0.5, 1.0]]},
    {"solver": "alternating", "norm": math.inf, "rescale": False, "max_columns": 500},
    {"solver": "auto", "norm": 1, "code_penalty": "l1", "max_rounds": 30, "C": 3.0},
    *({"learner": name} for name in ("stumps", "trees", "rbf", "ridges")),
    {"learner": RBF(width=0.5, max_centres=20), "random_state": np.random.default_rng(0)},
    {"learner": Ridges(count=50, steepness=2.0), "random_state": np.random.RandomState(0)},
    *({"learner": one} for one in (Trees(max_depth=2), Stumps(), Linear(), LogisticRegression())),
]


@pytest.mark.parametrize(
    "settings",
    [*SHARED_SETTINGS, {"nu": 0.3}, {"class_weight": "balanced"}],
    ids=lambda one: "-".join(one),
)
@pytest.mark.usefixtures("short_passes")
def test_the_classifier(settings):
    model = PolycodeClassifier(**QUICK | settings).fit(X, Y, WEIGHTS)
    assert model.score(X, Y) > 0.85
    assert list(model.classes_[model.predict_proba(X).argmax(axis=1)]) == list(model.predict(X))
    assert list(list(model.staged_predict(X))[-1]) == list(model.predict(X))
    assert model.decision_function(X).shape == (len(X), 3)
    assert model.transform(X).shape == (len(X), model.code_book_.shape[1])
    last = model.trace_[-1]
    assert (last.kind, last.objective.total) == ("stopped", model.objective_)
    assert last.model.code is model.code_book_
    assert min(model.alpha_.sum(), model.margin_, model.temperature_) > 0
    assert model.stop_reason_.explanation.endswith(".")


@pytest.mark.parametrize(
    "settings", [*SHARED_SETTINGS, {"rho": 0.25}], ids=lambda one: "-".join(one)
)
@pytest.mark.usefixtures("short_passes")
def test_the_ranker(settings):
    model = PolycodeRanker(**QUICK | settings).fit(X, GRADES, WEIGHTS)
    assert model.score(X, GRADES, WEIGHTS) > 0.85
    assert list(model.predict_ranks(X).argmin(axis=1)) == list(model.predict_best(X))
    assert np.array_equal(list(model.staged_decision_function(X))[-1], model.decision_function(X))
    assert set(model.predict(X).ravel()) == {0, 1}
    assert model.objective_ == model.trace_[-1].objective.total


@pytest.mark.usefixtures("short_passes")
def test_the_estimators_with_no_settings():
    classifier = PolycodeClassifierCV(0, 1, class_weight={0: 2.0}).fit(X, Y, WEIGHTS)
    ranker = PolycodeRankerCV(0, 1, rho=0.4).fit(X, GRADES, WEIGHTS)
    assert min(classifier.score(X, Y), ranker.score(X, GRADES)) > 0.9
    for model in (classifier, ranker):
        assert model.families_.keys() >= {"trees", "ridges", "rbf", "linear"}
        assert model.families_["linear"].keys() >= {"C", "weight", "log_loss"}
        assert model.code_book_.shape == (3, 2)


@pytest.mark.parametrize("decoding", ["hamming", "hinge", "exponential", "logistic"])
def test_the_classic_code(decoding):
    model = ClassicCodeClassifier(
        GaussianNB(), code="dense-random", code_length=3, decoding=decoding, n_jobs=1
    )
    model.set_params(random_state=0).fit(X, Y)
    assert model.score(X, Y) > 0.8
    assert model.transform(X).shape == model.decision_function(X).shape == (len(X), 3)
    assert (len(model.estimators_), model.class_prior_.sum()) == (3, pytest.approx(1))


def test_the_code_alone():
    model = CodeOnlyClassifier(GaussianNB(), C=2.0, code_penalty="l1").fit(X, Y, WEIGHTS)
    assert model.score(X, Y) > 0.9
    assert isinstance(model.embedding_, GaussianNB)
    assert model.objective_ >= np.abs(model.code_book_).sum() - 1e-6


def test_grades():
    assert grades_from_ranks([[2, 1, np.nan]], unranked="last").tolist() == [[2, 3, 0]]
    assert GRADES.iloc[0].tolist() == [2, 1, 0]
