"""Wide sparse rows: never spelled out, as well predicted as by a linear SVM, and truly solved."""

import io

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import dump_svmlight_file
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from polycode import (
    ClassicCodeClassifier,
    ClassRelations,
    CodeMap,
    CodeOnlyClassifier,
    DataError,
    PolycodeClassifier,
    PolycodeClassifierCV,
    PolycodeOrdinalRegressor,
    PolycodeRanker,
    PolycodeRankerCV,
    load_model,
    read_dataset,
)
from polycode.arrays import VIEW_WIDTH
from polycode.evaluation.inspection.map_evidence import MapEvidence
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports.evaluation import OURS, Evaluation, evaluation_fits
from polycode.evaluation.splits import Splits
from polycode.splitting.copies import row_digests
from polycode.splitting.grouping import Grouping, Tie
from polycode.storage.model_file import model_bytes
from tests.problems import documents

X, Y = documents(0, 900)
OLD, NEW = slice(600), slice(600, None)


@pytest.fixture
def never_dense(monkeypatch):
    spell = sparse.csr_array.toarray

    def guarded(self, *arguments, **named):
        assert self.shape[1] <= VIEW_WIDTH
        return spell(self, *arguments, **named)

    monkeypatch.setattr(sparse.csr_array, "toarray", guarded)


def libsvm(X, y, **settings):
    dump_svmlight_file(X, y, file := io.BytesIO(), **settings)
    return file.getvalue()


@pytest.fixture(scope="module", params=range(3))
def corpus(request):
    X, y = documents(request.param, 1500)
    return X, y, LinearSVC().fit(X[OLD], y[OLD]).score(X[NEW], y[NEW])


@pytest.mark.usefixtures("never_dense")
@pytest.mark.parametrize(
    "estimator",
    [
        PolycodeClassifier(random_state=0),
        PolycodeClassifier(learner="linear", validation_fraction=None),
        PolycodeClassifier(distance="euclidean", random_state=0),
        PolycodeClassifierCV(0),
    ],
)
def test_it_predicts_as_well_as_a_linear_svm_and_is_stored(estimator, corpus):
    X, y, by_svm = corpus
    model = clone(estimator).fit(X[OLD], y[OLD])
    assert model.score(X[NEW], y[NEW]) > by_svm - 0.02 > 0.7
    assert np.array_equal(load_model(model_bytes(model)).transform(X), model.transform(X))


@pytest.mark.usefixtures("never_dense")
def test_the_other_estimators_keep_rows_sparse():
    sets = np.eye(4)[Y]
    for ranker in (PolycodeRanker(random_state=0), PolycodeRankerCV(0)):
        assert ranker.fit(X[OLD], sets[OLD]).score(X[NEW], sets[NEW]) > 0.9
    assert PolycodeOrdinalRegressor().fit(X[OLD], Y[OLD]).score(X[NEW], Y[NEW]) > 0.8
    for model in (ClassicCodeClassifier(LinearSVC()), CodeOnlyClassifier(LinearSVC())):
        assert model.fit(X[OLD], Y[OLD]).score(X[NEW], Y[NEW]) > 0.7
    chart = CodeMap(random_state=0).fit(X[OLD], Y[OLD])
    places = load_model(model_bytes(chart)).transform(X[NEW])
    nearest = np.linalg.norm(places[:, None] - chart.words_, axis=2).argmin(axis=1)
    assert np.array_equal(nearest, chart.estimator_.predict(X[NEW]))
    relations = ClassRelations.from_attributes(pd.DataFrame({"a": range(5), "b": [0, 1, 0, 1, 0]}))
    related = PolycodeClassifier(class_relations=relations, random_state=0).fit(X[OLD], Y[OLD])
    assert related.unseen_classes_.tolist() == [4]


@pytest.mark.parametrize("solver", ["joint", "alternating"])
def test_a_full_solve_reaches_the_least_trace_norm(solver):
    rng, y = np.random.default_rng(0), np.arange(18) % 3
    rows = sparse.csr_array(np.c_[rng.random((18, 12)) < 0.25, np.zeros((18, 1000))])
    code = np.array([[1, 0], [-0.5, 0.9], [-0.5, -0.9]])
    model = PolycodeClassifier(
        3,
        code=code,
        learn_code=False,
        solver=solver,
        early_stopping=False,
        validation_fraction=None,
    ).fit(rows, y)
    Z = rows[:, :12].toarray() / (rows.sum() / 18) ** 0.5
    W, b = cp.Variable((12, 2)), cp.Variable((1, 2))
    scores, own = (Z @ W + np.ones((18, 1)) @ b) @ code.T, np.eye(3)[y]
    slack = cp.max(scores + 1 - own, axis=1) - cp.sum(cp.multiply(scores, own), axis=1)
    least = cp.Problem(cp.Minimize(cp.normNuc(W) + cp.norm(b[0]) + 3 * cp.sum(slack))).solve()
    assert model.objective_ == pytest.approx(least + np.sum(code**2), rel=5e-3)


def test_the_form_of_the_rows_changes_nothing():
    model = PolycodeClassifier(random_state=0).fit(X, Y)
    expected, entries = model.decision_function(X), X.tocoo()
    halves = sparse.coo_array((np.tile(entries.data / 2, 2), np.tile(entries.coords, 2)), X.shape)
    for form in (sparse.csc_matrix(X), halves, X.astype(int)):
        assert np.array_equal(clone(model).fit(form, Y).decision_function(form), expected)
    np.testing.assert_allclose(model.decision_function(X.toarray()), expected, atol=1e-5)
    assert np.array_equal(row_digests(X), row_digests(X.toarray()))
    weights = 1 + (np.arange(900) < 50)
    twice = clone(model).fit(sparse.vstack([X, X[:50]]), np.r_[Y, Y[:50]])
    assert np.array_equal(twice.transform(X), clone(model).fit(X, Y, weights).transform(X))


def test_far_values_and_other_units_cost_little():
    plain = PolycodeClassifier(random_state=0).fit(X[OLD], Y[OLD]).score(X[NEW], Y[NEW])
    rows = sparse.hstack([X, np.random.default_rng(0).normal(2000, 9, (900, 1))], format="csr")
    rows.data[: rows.indptr[1]] = -99999
    model = PolycodeClassifier(random_state=0).fit(rows[OLD], Y[OLD])
    assert model.score(rows[NEW], Y[NEW]) > plain - 0.03


@pytest.mark.usefixtures("short_passes")
def test_other_learners_spell_the_rows_out_or_say_what_to_use():
    model = PolycodeClassifier(learner="stumps", early_stopping=True).fit(X[:60], Y[:60])
    assert np.array_equal(model.predict(X[:99]), model.predict(X[:99].toarray()))
    with pytest.raises(ValueError, match="Only the linear learner"):
        model.fit(sparse.eye_array(10**6, format="csr"), np.arange(10**6) % 2)


@pytest.mark.usefixtures("never_dense")
def test_copies_and_runs_of_sparse_rows_are_found():
    assert Grouping.of(X, Y).tie is Tie.NOTHING
    assert Grouping.of(sparse.vstack([X, X], format="csr"), np.r_[Y, Y]).tie is Tie.COPIES
    authors = np.arange(900) // 15
    assert Grouping.of(X + X[authors], authors % 3).tie is Tie.RUNS


@pytest.mark.usefixtures("never_dense")
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("second", [0, 1])
def test_libsvm_files_stay_sparse_and_may_count_from_0_or_1(first, second):
    data = read_dataset(libsvm(X[OLD], Y[OLD], zero_based=not first))
    assert (X[OLD, : data.X.shape[1]] != data.X).nnz == 0
    model = load_model(model_bytes(Recipe().fit(data)))
    new = read_dataset(libsvm(X[NEW], Y[NEW], zero_based=not second), like=model)
    assert (model.score(new.X, new.y) > 0.7, bool(new.warnings)) == (True, first != second)
    assert (X[NEW, : data.X.shape[1]] != new.X).nnz == 0
    one = read_dataset(libsvm(X[[600]], [0], zero_based=not first), like=model)
    assert (new.X[[0]] != one.X).nnz == 0
    assert read_dataset(libsvm(X[NEW], Y[NEW]), like=model[-1]).X.shape == new.X.shape
    with pytest.raises(DataError, match="must be a libsvm file"):
        read_dataset(b"a,b\n1,2\n", like=model)


def test_a_sparse_file_goes_through_scikit_learn_and_takes_roles_as_a_table():
    data = read_dataset(raw := libsvm(X[:200], Y[:200]))
    model = make_pipeline(data.encoder(), PolycodeClassifier(random_state=0))
    assert cross_val_score(model, data.X, data.y, cv=2).min() > 0.4
    assert sparse.vstack([data.X, data.X]).nnz == sparse.hstack([data.X, data.X]).nnz
    test = read_dataset(libsvm(X[190:300], Y[190:300]), like=data)
    assert len(Splits.of_all_rows(data, test=test).held_out[0]) == 100
    assert "feature 3" not in read_dataset(raw, roles={"feature 3": "ignored"}).X.columns


@pytest.mark.usefixtures("never_dense")
@pytest.mark.parametrize("is_graded", [False, True])
@pytest.mark.usefixtures("short_passes")
def test_a_sparse_file_is_judged_and_explained(is_graded):
    y = np.eye(4, dtype=int)[Y] | np.eye(4, dtype=int)[Y // 2] if is_graded else Y
    data = read_dataset(libsvm(X[:300], y[:300], multilabel=is_graded))
    splits = Splits.of_all_rows(data, 1)
    fits = [fit() for fit in evaluation_fits(splits, Recipe(), in_detail=True)]
    (fit,) = Evaluation(splits, Recipe(), fits).fits[OURS]
    scores = fit.model[-1].decision_function(data.X[fit.evidence.rows])
    assert np.array_equal(fit.evidence.scores.argmax(axis=1), scores.argmax(axis=1))
    # The classes' own words are those from 100 to 299.
    assert 100 <= int(fit.importance.idxmax().split()[1]) < 300
    assert MapEvidence.of_folds(splits, [fit.evidence]).tested.cells.shape == (300, 90)
