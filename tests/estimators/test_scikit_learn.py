"""scikit-learn's own checks, on every estimator."""

import re

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from polycode import (
    ClassicCodeClassifier,
    CodeMap,
    CodeOnlyClassifier,
    PolycodeClassifier,
    PolycodeClassifierCV,
    PolycodeOrdinalRegressor,
    PolycodeRanker,
    TableEncoder,
)
from polycode.codes import binary, layout, significance

pytestmark = pytest.mark.filterwarnings("ignore")

# These look at what a fit learns, or at whether two fits agree. The others look only at types,
# shapes, attributes and errors.
NEED_WHOLE_FITS = re.compile(
    r"classifiers_(train|classes|one_label)|class_weight|equivalence|idempotent|consistency"
)
ROUGH = {"tol": 0.5, "max_rounds": 1}


class OneHot:
    """scikit-learn's checks have no table of grades to offer, so their targets become one."""

    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y if y is None else self._grades(y), sample_weight)

    def predict(self, X):
        """They expect one column back, so each set of labels becomes a binary number."""
        return super().predict(X) @ [[1], [2], [4]]

    def score(self, X, y):
        return super().score(X, self._grades(y))

    def _grades(self, y):
        return np.asarray(y, dtype=float).reshape(-1, 1).astype(int) % 3 == np.arange(3)


class CheckedRanker(OneHot, PolycodeRanker):
    pass


@pytest.fixture
def subject(estimator, request, monkeypatch):
    """The estimator, with rough fits if the check needs no more."""
    if NEED_WHOLE_FITS.search(request.node.name):
        return estimator
    request.getfixturevalue("short_passes")
    monkeypatch.setattr(binary, "_MOST_DRAWS", 1)
    monkeypatch.setattr(significance, "_RESAMPLES", 5)
    monkeypatch.setattr(layout, "_smacof", lambda target, start: (start, 0.0))
    rough = {name: ROUGH[name] for name in ROUGH.keys() & estimator.get_params()}
    return clone(estimator).set_params(**rough)


@parametrize_with_checks(
    [PolycodeClassifier(learner="linear", solver="alternating", tol=0.05), TableEncoder()]
)
def test_the_classifier_and_the_encoder(subject, check):
    check(subject)


@pytest.mark.slow
@parametrize_with_checks(
    [
        CheckedRanker(learner="linear", tol=0.05),
        ClassicCodeClassifier(),
        CodeOnlyClassifier(),
        CodeMap(LogisticRegression()),
    ],
)
def test_the_other_estimators(subject, check):
    check(subject)


@pytest.mark.slow
@parametrize_with_checks(
    [PolycodeClassifier(), PolycodeClassifierCV(), PolycodeOrdinalRegressor(max_pairs=300)]
)
def test_those_that_grow_trees(subject, check):
    check(subject)
