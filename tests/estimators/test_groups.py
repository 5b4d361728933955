"""Tuning, calibration and the map, on subjects whose rows say nothing about a new one's class."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier

from polycode import CodeMap, PolycodeClassifier, PolycodeClassifierCV, PolycodeRanker, TableEncoder
from tests.problems import subjects, walks

NEW_X, NEW_Y, _ = subjects(99, 300, 1)


def shuffled(seed):
    X, y, subject = subjects(seed)
    order = np.random.default_rng(seed).permutation(len(y))
    return X[order], y[order], subject[order]


@pytest.mark.parametrize(
    "kind", [PolycodeClassifier, pytest.param(PolycodeClassifierCV, marks=pytest.mark.slow)]
)
def test_probabilities_for_new_subjects_are_as_unsure_as_they_should_be(kind):
    X, y, subject = shuffled(0)
    blind, told = kind(random_state=0).fit(X, y), kind(random_state=0).fit(X, y, groups=subject)
    assert log_loss(NEW_Y, told.predict_proba(NEW_X)) < 1.3
    assert log_loss(NEW_Y, blind.predict_proba(NEW_X)) > 1.6


def test_runs_are_found_with_no_groups_given():
    X, y, _ = walks(0)
    model = PolycodeClassifier(random_state=0).fit(X, y)
    assert log_loss(NEW_Y, model.predict_proba(NEW_X[:, :5])) < 1.3


@pytest.mark.usefixtures("short_passes")
def test_the_names_of_groups_make_no_difference():
    X, y, subject = shuffled(1)
    names = pd.Series([f"patient {99 - one}" for one in subject], index=range(5, 455))
    one, other = (
        PolycodeClassifier(learner="linear", tol=0.1, random_state=0).fit(X, y, groups=groups)
        for groups in (subject, names)
    )
    assert one.temperature_ == other.temperature_


def test_the_map_counts_the_confusions_of_new_subjects():
    X, y, subject = shuffled(2)
    chart = CodeMap(KNeighborsClassifier(3), 0).fit(X, y, groups=subject)
    assert np.trace(chart.confusion_) / len(y) < 0.5
    assert "found no structure" in chart.summary()


def test_a_category_that_one_subject_has_does_not_give_its_class_away():
    X, y, subject = subjects(0, 150, 4)
    table = pd.DataFrame({"x": X[:, 0], "town": [f"town {one}" for one in subject]})
    encoded = TableEncoder().fit_transform(table, y, groups=subject)
    assert np.mean(encoded[:, 1:4].argmax(axis=1) == y) < 0.45


@pytest.mark.parametrize("kind", [PolycodeClassifier, PolycodeClassifierCV, CodeMap])
def test_groups_of_the_wrong_length_are_refused(kind):
    with pytest.raises(ValueError, match=r"groups must have shape \(300,\)"):
        kind().fit(NEW_X, NEW_Y, groups=[1, 2])


@pytest.mark.parametrize("learner", ["linear", "trees"])
@pytest.mark.usefixtures("short_passes")
def test_shares_fit_like_the_same_weights_at_a_mean_of_1(learner):
    X, y = NEW_X[:90] + 2 * np.eye(6)[NEW_Y[:90]], NEW_Y[:90]
    weights = np.random.default_rng(0).uniform(0.5, 2, 90)
    for kind, target in [(PolycodeClassifier, y), (PolycodeRanker, np.eye(3)[y])]:
        model = kind(learner=learner, early_stopping=True, random_state=0)
        expected = model.fit(X, target, weights / weights.mean()).decision_function(X)
        for total in (1, 1e-6, 1e6 + 0.5):
            model.fit(X, target, total * weights / weights.sum())
            np.testing.assert_allclose(model.decision_function(X), expected, atol=1e-4)


def test_class_weights_that_are_shares_do_not_weaken_the_fit():
    X = NEW_X + 3 * np.eye(6)[NEW_Y]
    model = PolycodeClassifier(learner="linear", class_weight=dict.fromkeys(range(3), 1e-4))
    model.set_params(tol=0.1)
    assert model.fit(X, NEW_Y).score(X, NEW_Y) > 0.9
