from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.datasets import make_circles
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from polycode import PolycodeClassifier
from polycode.learners import LEARNERS, RBF, Ridges, Stumps, Trees, as_learner
from polycode.learners.dictionary import DictionarySearch
from polycode.learners.protocol import Constant, ExhaustiveSearch, Rows
from polycode.learners.rbf import joined_bumps
from tests import oracle


def rows_of(X):
    return Rows(X, np.ones(len(X)), np.random.default_rng(0))


def some_hypotheses(learner, X):
    search = learner.prepare(rows_of(X))
    if isinstance(search, ExhaustiveSearch):
        return search.hypotheses
    return search.train(np.random.default_rng(1).standard_normal(len(X)))


@pytest.fixture
def X():
    return np.random.default_rng(0).standard_normal((40, 3)).round(1)


def test_stumps_cut_at_every_midpoint(X):
    np.testing.assert_array_equal(
        some_hypotheses(Stumps(), X).values(X), oracle.all_stumps(X)[:, 1:]
    )


def test_stumps_are_binned_above_256_values():
    X = np.c_[np.arange(1024.0), np.arange(1024) % 256]
    stumps = some_hypotheses(Stumps(), X)
    np.testing.assert_array_equal(stumps.threshold[stumps.feature == 0], np.arange(3.5, 1020, 4))
    assert np.count_nonzero(stumps.feature == 1) == 255


def test_stumps_part_adjacent_floats():
    low = np.nextafter(1.0, 2)
    X = np.array([[low], [np.nextafter(low, 2)]])
    assert some_hypotheses(Stumps(), X).values(X).ravel().tolist() == [-1, 1]


@pytest.mark.parametrize("name", ["stumps", "linear", "rbf", "ridges"])
def test_pricing_equals_the_plain_sum(name, X):
    X[:, 1] = 7
    search = LEARNERS[name].prepare(rows_of(X))
    pull = np.random.default_rng(1).standard_normal((40, 2))
    table = search.hypotheses.values(X)
    np.testing.assert_allclose(search.correlations(pull), table.T @ pull, atol=1e-5)
    np.testing.assert_allclose(search.hypotheses.take(np.array([2, 0])).values(X), table[:, [2, 0]])


@pytest.mark.parametrize("name", LEARNERS)
def test_units_of_the_features_do_not_matter(name, X):
    moved = X * [1e-6, 1e200, 1] + [0, 0, 1e7]
    expected = some_hypotheses(LEARNERS[name], X).values(X)
    hypotheses = some_hypotheses(LEARNERS[name], moved)
    np.testing.assert_allclose(hypotheses.values(moved), expected, atol=1e-6)
    assert hypotheses.describe(0, ["a", "b", "c"]).startswith(("a ", "the "))


def test_a_tree_answers_as_scikit_learn_does():
    X, new = np.random.default_rng(0).standard_normal((2, 200, 1))
    targets = np.sin(4 * X[:, 0])
    ours = Trees(3).prepare(rows_of(X)).train(targets)
    theirs = DecisionTreeClassifier(max_depth=3).fit(X, np.sign(targets), np.abs(targets))
    np.testing.assert_array_equal(ours.values(new)[:, 0], theirs.predict(new))


def test_dictionaries_do_not_grow_with_the_rows(X):
    assert len(some_hypotheses(RBF(max_centres=10), X)) == 10
    assert len(some_hypotheses(Ridges(count=7), X)) == 7


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        ("stump", "one of 'stumps'"),
        (KNeighborsClassifier(), "takes no sample_weight"),
        (LinearRegression(), "scikit-learn classifier"),
        (DecisionTreeClassifier, r"write DecisionTreeClassifier\(\)"),
        (None, "scikit-learn classifier"),
        (RBF(width=0), "width must be a positive"),
        (Trees(max_depth=0), "max_depth must be a whole number"),
    ],
)
def test_an_unusable_learner_is_refused(learner, message, X):
    with pytest.raises(ValueError, match=message):
        as_learner(learner).prepare(rows_of(X))


@dataclass(frozen=True, eq=False)
class SquaredFeatures:
    feature: np.ndarray

    def __len__(self):
        return len(self.feature)

    def values(self, X):
        return X[:, self.feature] ** 2

    def take(self, indices):
        return SquaredFeatures(self.feature[indices])

    def describe(self, index, feature_names):
        return f"the square of {feature_names[self.feature[index]]}"


class Squares:
    def prepare(self, rows):
        return DictionarySearch(SquaredFeatures(np.arange(rows.X.shape[1])), rows)


@pytest.mark.parametrize("solver", ["auto", "alternating"])
def test_a_learner_of_ones_own_works_with_both_solvers(solver):
    X, y = make_circles(factor=0.5, random_state=0)
    assert PolycodeClassifier(learner=Squares(), solver=solver).fit(X, y).score(X, y) == 1


def test_only_like_bumps_that_follow_one_another_are_joined(X):
    bumps, shifted = (some_hypotheses(RBF(), rows) for rows in (X, X + 1))
    batches = [
        bumps.take([0, 1]),
        bumps.take([5]),
        replace(bumps, width=2),
        Constant(),
        bumps,
        shifted,
    ]
    joined = joined_bumps(batches)
    assert [*map(len, joined)] == [3, 40, 1, 40, 40]
    before, after = (np.hstack([one.values(X) for one in some]) for some in (batches, joined))
    np.testing.assert_allclose(after, before)
