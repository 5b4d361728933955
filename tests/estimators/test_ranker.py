import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.stats import kendalltau
from sklearn.base import clone
from sklearn.metrics import hamming_loss, label_ranking_loss
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from polycode import (
    PolycodeClassifier,
    PolycodeRanker,
    PolycodeRankerCV,
    grades_from_levels,
    grades_from_ranks,
)
from polycode.estimators.fitting.log_loss import PairLogLoss
from polycode.solver import graded
from polycode.solver.graded import graded_preferences, pair_counts
from polycode.solver.smoothing import GroupSlack, smooth_slack
from tests import oracle
from tests.problems import clusters, random_words

NAN = np.nan
pytestmark = pytest.mark.filterwarnings("ignore:.*were left out")


def graded_rows(seed, kind, n_rows=16, n_classes=4):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n_rows, 2))
    utility = X @ rng.standard_normal((2, n_classes)) + 0.4 * rng.standard_normal(
        (n_rows, n_classes)
    )
    grades = {
        "labels": utility > 0,
        "ranking": utility.argsort(axis=1).argsort(axis=1) + 1,
        "graded": np.digitize(utility, [-0.3, 0.4, 1.2]),
        "gaps": np.where(rng.random(utility.shape) < 0.25, NAN, np.digitize(utility, [-0.5, 0.5])),
    }
    return X, grades[kind].astype(float)


KINDS = ["labels", "ranking", "graded", "gaps"]


def test_a_rows_grades_become_the_preferences_of_problem_nine():
    found = graded_preferences(np.array([[3, 1, 1, 0, NAN]]), np.array([6.0]), rho=0.25)
    listed = zip(found.better, found.worse, found.margin, found.group, strict=True)
    assert list(listed) == [
        (0, 3, 1, 0),
        (1, 3, 1, 0),
        (2, 3, 1, 0),
        (0, 1, 0.25, 1),
        (0, 2, 0.25, 2),
    ]
    assert list(found.cost) == [6, 3, 3]


@pytest.mark.parametrize("kind", KINDS)
def test_pairs_are_counted_without_listing_them(kind):
    grades = graded_rows(0, kind, 60, 6)[1]
    expected = (grades[:, :, None] > grades[:, None]).sum(axis=(1, 2))
    np.testing.assert_array_equal(pair_counts(grades), expected)


@pytest.mark.parametrize("mu", [1, 0.01])
@pytest.mark.parametrize("kind", KINDS)
def test_the_fast_smoothed_slacks_agree_with_the_general_one(kind, mu):
    rng = np.random.default_rng(1)
    preferences = graded_preferences(graded_rows(0, kind, 40, 5)[1], rng.uniform(1, 3, 40), 0.5)
    scores, fast = 2 * rng.standard_normal((5, 40)), smooth_slack(preferences, np.float64)
    assert not isinstance(fast, GroupSlack)
    (value, pull), expected = fast(scores.copy(), mu), GroupSlack(preferences)(scores, mu)
    assert value == pytest.approx(expected[0])
    np.testing.assert_allclose(pull, expected[1], atol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("solver", "norm", "distance", "within"),
    [
        ("alternating", np.inf, "dot", 1e-6),
        ("alternating", 1, "euclidean", 1e-6),
        ("alternating", 2, "dot", 1e-4),
        ("joint", 2, "dot", 2e-3),
    ],
)
@pytest.mark.slow
def test_the_embedding_is_the_optimum_of_problem_nine(kind, solver, norm, distance, within):
    X, grades = graded_rows(2, kind)
    X, grades = X[pair_counts(grades) > 0], grades[pair_counts(grades) > 0]
    T, weights = random_words(0, 4, 2), np.random.default_rng(0).uniform(0.5, 2, len(X))
    weights /= weights.mean()
    H = oracle.all_stumps(X)
    W = cp.Variable((H.shape[1], 2))
    S = H @ W @ T.T if distance == "dot" else 2 * H @ W @ T.T - np.tile((T**2).sum(1), (len(X), 1))
    J = cp.sum(cp.norm(W, norm, axis=1)) + oracle.problem_nine(S, grades, 2, 0.7, weights)
    least = cp.Problem(cp.Minimize(J)).solve(**oracle.PRECISE) + (T**2).sum()
    model = PolycodeRanker(2, rho=0.7, code=T, learn_code=False, learner="stumps", tol=1e-6)
    model.set_params(solver=solver, norm=norm, distance=distance).fit(X, grades, weights)
    assert model.objective_ == pytest.approx(least, rel=within)


@pytest.mark.parametrize("kind", KINDS)
def test_the_code_step_is_the_optimum_of_problem_nine(kind):
    X, grades = graded_rows(3, kind)
    model = PolycodeRanker(code_length=2, learner="linear", solver="alternating").fit(X, grades)
    step = next(step for step in model.trace_ if step.kind == "code")
    T = cp.Variable((4, 2))
    slack = oracle.problem_nine(step.model.embed(X) @ T.T, grades, 1, 0.5, np.ones(len(X)))
    least = cp.Problem(cp.Minimize(cp.sum_squares(T) + slack)).solve(**oracle.PRECISE)
    assert step.objective.code + step.objective.slack == pytest.approx(least, rel=1e-5)


@pytest.mark.parametrize(
    "settings",
    [{}, {"learner": "rbf", "code_length": 2}, {"learner": "stumps", "solver": "alternating"}],
)
@pytest.mark.usefixtures("short_passes")
def test_one_hot_grades_give_the_classifier(settings):
    X, y = clusters(0, 32, 4)
    X, y = np.r_[X, X[:6]], np.r_[y, y[:3], y[2:5]]
    classifier = PolycodeClassifier(random_state=0, validation_fraction=None, **settings)
    classifier.fit(X, y)
    ranker = PolycodeRanker(random_state=0, **settings).fit(X, np.eye(4)[y])
    assert ranker.objective_ == classifier.objective_
    np.testing.assert_array_equal(ranker.decision_function(X), classifier.decision_function(X))
    np.testing.assert_array_equal(ranker.predict(X), np.eye(4)[classifier.predict(X)])


@pytest.mark.usefixtures("short_passes")
def test_only_the_order_of_grades_matters():
    X, grades = graded_rows(0, "gaps", 40)
    plain, stretched = (
        PolycodeRanker(learner="linear", code_length=2, random_state=0).fit(X, y)
        for y in (grades, 1e300 * grades**5)
    )
    assert plain.objective_ == stretched.objective_


@pytest.mark.parametrize("model", [PolycodeRanker(random_state=0), PolycodeRankerCV(0)], ids=repr)
@pytest.mark.slow
def test_label_sets_and_rankings_of_new_rows(model):
    rng = np.random.default_rng(0)
    X, centres = rng.uniform(-1, 1, (900, 2)), [[0.5, 0.5], [-0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]]
    distances = cdist(X, centres)
    labels = distances < 0.9
    model = clone(model).fit(X[:300], labels[:300])
    sets, ranks = model.predict(X[300:]), model.predict_ranks(X[300:])
    assert hamming_loss(labels[300:], sets) < 0.5 * hamming_loss(labels[300:], ranks == 1)
    np.testing.assert_array_equal(sets, ranks <= sets.sum(axis=1, keepdims=True))
    some = np.flatnonzero(~labels.all(axis=1))
    loss = label_ranking_loss(labels[some], model.decision_function(X[some]))
    assert model.score(X, labels) == pytest.approx(1 - loss)

    places = distances.argsort(axis=1).argsort(axis=1) + 1
    model.fit(X[:300], grades_from_ranks(np.where(rng.random((300, 4)) < 0.3, NAN, places[:300])))
    tau = np.mean(
        [kendalltau(*pair)[0] for pair in zip(places, model.predict_ranks(X), strict=True)]
    )
    assert tau > 0.85
    assert model.score(X, grades_from_ranks(places)) == pytest.approx((1 + tau) / 2)


def test_the_loss_that_tuning_uses_has_the_gradient_that_it_reports():
    rng, grades = np.random.default_rng(0), graded_rows(0, "gaps")[1]
    log_loss, (scores, way) = (
        PairLogLoss(grades, rng.uniform(1, 2, 16)),
        rng.standard_normal((2, 16, 4)),
    )
    ahead, behind = (log_loss.summed(scores + h * way, 0.1)[0] for h in (1e-6, -1e-6))
    assert (ahead - behind) / 2e-6 == pytest.approx(np.vdot(log_loss.summed(scores, 0.1)[1], way))


def test_ordered_levels_come_back_as_levels():
    X, names = np.linspace(0, 4, 80, endpoint=False)[:, None], ["poor", "fair", "good", "fine"]
    y = pd.Series(pd.Categorical.from_codes(X[:, 0].astype(int), names, ordered=True))
    grades = grades_from_levels(y)
    assert grades.iloc[25].to_dict() == {"poor": 3, "fair": 4, "good": 3, "fine": 2}
    model = PolycodeRanker(random_state=0).fit(X, grades)
    assert list(model.predict_best([[0.5], [1.5], [2.5], [3.5]])) == names
    assert model.score(X, grades[names[::-1]]) == model.score(X, grades) > 0.95
    assert list(grades_from_levels([10, 9, 2], reach=0).idxmax(axis=1)) == [10, 9, 2]


@pytest.mark.parametrize("model", [PolycodeRanker(), PolycodeRankerCV()], ids=repr)
@pytest.mark.usefixtures("short_passes")
def test_rows_and_classes_that_say_nothing_get_a_warning(model):
    X, grades = graded_rows(0, "ranking", 30)
    grades = pd.DataFrame(np.c_[grades > 2, np.zeros(30)], columns=[*"abcd", "never"])
    grades.iloc[:3] = [[0] * 5, [1] * 5, [NAN] * 5]
    with pytest.warns(UserWarning, match="row") as caught:
        model = clone(model).fit(X, grades)
    assert "3 of 30 rows have all labels, none" in str(caught[0].message)
    assert "class 'never'" in str(caught[1].message)
    assert np.isfinite(model.decision_function(X)).all()
    assert not model.predict(X)[:, -1].any()


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([[1, 0], [0, -1], [1, 0]], "cannot be negative.*Row 1, column 1 holds -1"),
        ([[1, 0], [0, np.inf], [1, 0]], "infinity"),
        ([0, 1, 2], r"shape \(3,\).*PolycodeClassifier"),
        ([[1], [0], [1]], r"shape \(3, 1\)"),
        ([[1, 0, 1], [0, 1, 0]], "X has 3 rows but y has 2"),
        ([["a"], ["a", "b"], []], "MultiLabelBinarizer"),
        (np.ones((3, 2)), "no order to learn"),
        (pd.DataFrame(np.eye(3), columns=[*"aba"]), "two columns called 'a'"),
    ],
)
def test_bad_grades_are_refused_with_the_cause(y, message):
    with pytest.raises(ValueError, match=message):
        PolycodeRanker().fit(np.eye(3), y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: grades_from_ranks([[0, 1]]), "start at 1"),
        (lambda: grades_from_levels(["low", "high"]), "pass levels"),
        (lambda: grades_from_levels([1, 2, 7], levels=[1, 2]), "holds 7"),
        (lambda: grades_from_levels([1, None]), "row 1"),
        (lambda: PolycodeRanker(rho=0).fit(np.eye(2), np.eye(2)), "rho must be"),
    ],
)
def test_other_bad_input_is_refused_with_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_too_many_pairs_are_refused_before_they_are_built(monkeypatch):
    monkeypatch.setattr(graded, "MAX_PREFERENCES", 50)
    with pytest.raises(ValueError, match="96 pairs"):
        PolycodeRanker().fit(*graded_rows(0, "ranking"))


@pytest.mark.usefixtures("short_passes")
def test_grades_may_be_sparse_boolean_or_nullable_and_go_through_a_search():
    X, labels = graded_rows(0, "labels", 60)
    forms = labels, labels > 0, sparse.csr_array(labels), pd.DataFrame(labels).astype("Int64")
    assert len({PolycodeRanker(learner="linear", tol=0.1).fit(X, y).objective_ for y in forms}) == 1
    pipeline = make_pipeline(StandardScaler(), PolycodeRanker(learner="linear", tol=0.1))
    search = GridSearchCV(pipeline, {"polycoderanker__C": [1, 10]}, cv=2)
    assert search.fit(*graded_rows(0, "gaps", 60)).best_score_ > 0.8
