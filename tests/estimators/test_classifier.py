import datetime
import enum
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeClassifier
from threadpoolctl import threadpool_limits

from polycode import PolycodeClassifier
from polycode.estimators.fitting.log_loss import probabilities
from polycode.learners import LEARNERS
from tests import oracle
from tests.problems import clusters

X, y = clusters(0, n_rows=45)
Level = enum.Enum("Level", "LOW MID HIGH")


def test_pipeline_and_grid_search_on_a_data_frame():
    frame, target = load_iris(return_X_y=True, as_frame=True)
    model = PolycodeClassifier(early_stopping=True, random_state=0, validation_fraction=None)
    pipeline = make_pipeline(StandardScaler(), model)
    pipeline.set_output(transform="pandas")
    grid = {"polycodeclassifier__C": [0.5, 5], "polycodeclassifier__learner": ["linear", "stumps"]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(frame, target)
    assert search.best_score_ > 0.93
    embedded = search.transform(frame)
    assert list(embedded.columns) == ["polycodeclassifier0", "polycodeclassifier1"]


@pytest.mark.parametrize(
    "labels",
    [
        np.array(["NA", "hid", "hId"])[y],
        np.array([-5, 0, 10**12])[y],
        np.array([1.0, 2.0, 7.0])[y],
        y == 0,
        np.array([3, 1, 2], dtype=object)[y],
        np.array([b"a", b"b", b"c"])[y],
        np.array([datetime.date(2020, 1, day) for day in (1, 2, 3)])[y],
        np.array(list(Level))[y],
        np.array(["a", 1, 2.5], dtype=object)[y],
        pd.Series(pd.Categorical.from_codes(y, ["z", "y", "x"])),
        pd.Series(np.array(["a", "b", "c"])[y], dtype="string"),
    ],
)
def test_labels_of_any_type_come_back_as_given(labels):
    model = PolycodeClassifier(C=100, learner="stumps", early_stopping=True, random_state=0)
    model.set_params(validation_fraction=None).fit(X, labels)
    assert list(model.predict(X)) == list(labels)


@pytest.mark.filterwarnings("ignore:The budget")
@pytest.mark.parametrize("solver", ["auto", "alternating"])
@pytest.mark.parametrize("learner", [*LEARNERS, ExtraTreeClassifier(max_depth=2)])
@pytest.mark.usefixtures("short_passes")
def test_the_same_seed_gives_the_same_model_in_any_row_order(learner, solver):
    def fit(order):
        model = PolycodeClassifier(learner=learner, solver=solver, code="random", random_state=3)
        return model.set_params(tol=0.1, max_rounds=2, max_columns=6).fit(X[order], y[order])

    first, second = fit(slice(None)), pickle.loads(pickle.dumps(fit(slice(None, None, -1))))
    np.testing.assert_array_equal(first.predict_proba(X), second.predict_proba(X))


@pytest.mark.filterwarnings("ignore:The budget")
@pytest.mark.parametrize("solver", ["auto", "alternating"])
@pytest.mark.parametrize("distance", ["dot", "euclidean"])
@pytest.mark.usefixtures("short_passes")
def test_the_fitted_attributes_add_up(distance, solver):
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    model = PolycodeClassifier(
        C=2, distance=distance, solver=solver, class_weight={1: 3}, tol=0.1, random_state=0
    )
    model.set_params(max_rounds=2, max_columns=10).fit(X, y, weights)
    cost = 2 * weights * np.where(y == 1, 3, 1)
    assert model.objective_ == pytest.approx(oracle.objective(model.model_, X, y, cost))
    assert model.alpha_.sum() == pytest.approx(model.trace_[-1].objective.embedding)
    scores = oracle.scores(model.transform(X), model.code_book_, distance)
    np.testing.assert_allclose(model.decision_function(X), scores, atol=1e-9)
    stages = list(model.staged_predict(X))
    assert len(stages) == len(model.trace_)
    np.testing.assert_array_equal(stages[-1], model.predict(X))
    assert all(step.duals is None for step in model.trace_)


@pytest.mark.usefixtures("short_passes")
def test_balanced_class_weights_equal_sample_weights():
    labels = np.minimum(y, 1)
    weights = (len(y) / 2 / np.bincount(labels))[labels]
    balanced = PolycodeClassifier(class_weight="balanced", random_state=0).fit(X, labels)
    weighted = PolycodeClassifier(random_state=0).fit(X, labels, weights)
    assert balanced.objective_ == pytest.approx(weighted.objective_)


@pytest.mark.usefixtures("short_passes")
def test_a_given_code_is_used_as_given():
    code = np.array([[2.0, 0], [0, 1], [-1, -1]])
    model = PolycodeClassifier(code=code, learn_code=False).fit(X, y)
    np.testing.assert_array_equal(model.code_book_, code)
    assert code.flags.writeable


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_zero_embedding_warns_and_ties_agree(n_classes):
    with pytest.warns(ConvergenceWarning, match="collapsed"):
        model = PolycodeClassifier(C=1e-4).fit(X, y % n_classes)
    assert model.stop_reason_ == "collapsed"
    assert not model.transform(X).any()
    assert not model.decision_function(X).any()
    np.testing.assert_allclose(model.predict_proba(X), 1 / n_classes)
    np.testing.assert_array_equal(model.predict(X), model.predict_proba(X).argmax(axis=1))


def test_the_top_probability_is_the_top_score_to_the_last_digit():
    scores = np.array([[0, 1e-300, 0], [1, 1, 0], [0.1, 0, np.nextafter(0.1, 1)], [-1e9, 1e9, 0]])
    result = probabilities(scores, temperature=3.0)
    assert result.argmax(axis=1).tolist() == [1, 0, 2, 1]
    np.testing.assert_allclose(result.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"C": 0}, "C must be a positive"),
        ({"C": -1.0}, "C must be a positive"),
        ({"C": np.nan}, "C must be a positive"),
        ({"C": "1"}, "C must be a positive"),
        ({"code": np.eye(4)}, r"shape \(3, code length\).*got shape \(4, 4\)"),
        ({"code": [1, 2, 3]}, "shape"),
        ({"code": [[1, 2], [3], [4, 5]]}, "rectangular"),
        ({"code": [[1, 0], [0, 1], [1, -0.0]]}, "words 0 and 2 are equal"),
        ({"code": [[1], [2], [np.inf]]}, "NaN or infinity"),
        ({"code": np.eye(3), "code_length": 2}, "code_length is 2"),
        ({"code": "spiral"}, "code must be one of 'data'"),
        ({"code_length": 0}, "code_length must be a whole number"),
        ({"norm": 3}, "norm must be one of 1, 2, inf"),
        ({"distance": "l1"}, "distance must be one of 'dot', 'euclidean'"),
        ({"solver": "newton"}, "solver must be one of"),
        ({"early_stopping": None}, "early_stopping must be True or False"),
        ({"max_time": 0}, "max_time must be a positive"),
        ({"max_rounds": None}, "max_rounds must be a whole number"),
        ({"validation_fraction": 0.6}, "at most 0.5"),
        ({"relation_strength": 1}, "below 1"),
        ({"unseen_offset": np.inf}, "'auto' or a finite number"),
        ({"learn_code": "no"}, "learn_code must be True or False"),
        ({"class_weight": {0: -1}}, "class_weight must be finite and not negative"),
    ],
)
def test_bad_settings_name_the_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        PolycodeClassifier(**settings).fit(X, y)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, 0 * y), "only one class"),
        ((X, y, y == 1), "only one class"),
        ((X[:0], y[:0]), "0 sample"),
        ((np.where(X > 2, np.inf, X), y), "infinity"),
        ((X, X[:, 0]), "continuous"),
        ((X, X[:, 0].astype(object)), "continuous"),
        ((X, np.array(["a", "b", None])[y]), "missing"),
        ((X, y, -np.ones(len(y))), "not negative"),
    ],
)
def test_bad_data_name_the_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        PolycodeClassifier().fit(*arguments)


@pytest.mark.usefixtures("short_passes")
def test_a_failed_refit_does_not_answer_with_the_old_model():
    model = PolycodeClassifier(code=np.eye(3)).fit(X, y)
    with pytest.raises(ValueError, match="shape"):
        model.fit(X, y > 0)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_the_number_of_threads_does_not_change_the_model():
    rows, labels = clusters(0, n_rows=400, n_classes=8, n_features=5, noise=2)
    books = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            model = PolycodeClassifier(learner="ridges", early_stopping=True, random_state=0)
            books.append(model.fit(rows, labels).code_book_)
    np.testing.assert_array_equal(*books)


@pytest.mark.parametrize("extreme", [2**31 - 1, -1e200])
def test_one_extreme_cell_does_not_spoil_trees(extreme):
    rows = np.random.default_rng(0).standard_normal((600, 5))
    labels = rows[:, 0] > 0
    rows[0, 0] = extreme
    model = PolycodeClassifier(random_state=0, validation_fraction=None)
    model.fit(rows[:300], labels[:300])
    assert model.score(rows[300:], labels[300:]) > 0.97


@pytest.mark.parametrize("solver", ["joint", "alternating"])
@pytest.mark.parametrize("learner", ["trees", "linear"])
def test_constant_features_give_the_commonest_class(learner, solver):
    with pytest.warns(ConvergenceWarning, match="collapsed"):
        model = PolycodeClassifier(learner=learner, solver=solver).fit(0 * X, y > 0)
    assert model.predict(X).all()


@pytest.mark.usefixtures("short_passes")
def test_length_one_with_dot_scores_warns():
    with pytest.warns(UserWarning, match="only two classes"):
        PolycodeClassifier(code_length=1).fit(X, y)
