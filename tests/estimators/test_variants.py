"""The paper's other forms, and classic output coding, against independent programs."""

from functools import partial

import cvxpy as cp
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.svm import LinearSVC

from polycode import ClassicCodeClassifier, CodeOnlyClassifier, PolycodeClassifier, load_model
from polycode.estimators import code_only
from polycode.solver.model import margins
from polycode.storage.model_file import model_bytes
from tests import oracle
from tests.problems import clusters, random_words, slow_after_first

X, Y = clusters(0, 40, 4, noise=1.0)
METRIC = np.array([[2.0, 0.8], [0.8, 0.5]])
# A trial on held-out rows has no bearing on J.
uncalibrated = partial(PolycodeClassifier, validation_fraction=None)


def leads(S, y=Y):
    """Each row's own score less its best other, for CVXPY."""
    return cp.hstack([S[i, c] - cp.max(S[i, np.arange(4) != c]) for i, c in enumerate(y)])


def least(objective, *constraints):
    return cp.Problem(cp.Minimize(objective), list(constraints)).solve(**oracle.PRECISE)


def never_rises(model):
    return np.all(np.diff([step.objective.total for step in model.trace_]) <= 1e-9)


@pytest.mark.parametrize("norm", [1, 2, np.inf])
@pytest.mark.parametrize("nu", slow_after_first(0.6, 0.15, 1.0))
def test_the_nu_form_is_the_optimum_of_its_program(nu, norm):
    T, H = random_words(0, 4, 3), oracle.all_stumps(X)
    W, r = cp.Variable((H.shape[1], 3)), cp.Variable()
    slack = cp.sum(cp.pos(r - leads(H @ W @ T.T))) / (nu * 40)
    best = least(slack - r, cp.sum(cp.norm(W, norm, axis=1)) <= 1)
    model = uncalibrated(
        nu=nu, code=T, learn_code=False, learner="stumps", norm=norm, tol=1e-6
    ).fit(X, Y)
    assert best < 0
    assert model.objective_ == pytest.approx(best, rel=1e-4)
    assert model.trace_[-1].bound <= best + 1e-7


@pytest.mark.parametrize("nu", [0.3, 0.45, 0.7, 0.9])
@pytest.mark.parametrize("learner", ["stumps", "rbf"])
def test_nu_bounds_the_shares_of_rows_short_of_the_margin_and_on_it(nu, learner):
    rows, labels = clusters(1, 80, 3, noise=0.7)
    model = uncalibrated(nu=nu, learner=learner, tol=0.01, random_state=0).fit(rows, labels)
    found, r = margins(model.decision_function(rows), labels), model.margin_
    assert r > 0
    assert np.mean(found < r - 1e-7) <= nu <= np.mean(found <= r + 1e-7)
    assert model.alpha_.sum() <= 1 + 1e-9
    assert np.sum(model.code_book_**2) <= 3 + 1e-6
    assert never_rises(model)


def test_the_nu_code_step_is_the_optimum_of_its_program():
    model = uncalibrated(nu=0.6, learner="stumps", tol=0.01).fit(X, Y)
    step = next(step for step in model.trace_ if step.kind == "code")
    T, r = cp.Variable((4, 3)), cp.Variable()
    slack = cp.sum(cp.pos(r - leads(step.model.embed(X) @ T.T))) / (0.6 * 40)
    assert step.objective.total == pytest.approx(least(slack - r, cp.sum_squares(T) <= 4), rel=1e-4)


def test_the_l1_code_step_is_the_optimum_of_its_program_and_sparse():
    model = uncalibrated(
        code_penalty="l1", code="random", code_length=6, learner="stumps", random_state=0
    ).fit(X, Y)
    step, rescaled = (
        next(step for step in model.trace_ if step.kind == kind) for kind in ("code", "rescaled")
    )
    T = cp.Variable((4, 6))
    best = least(cp.norm1(T) + cp.sum(cp.pos(1 - leads(step.model.embed(X) @ T.T))))
    assert step.objective.code + step.objective.slack == pytest.approx(best, rel=1e-6)
    assert rescaled.objective.code == pytest.approx(rescaled.objective.embedding)
    assert np.mean(model.code_book_ == 0) > 0.3
    assert never_rises(model)


@pytest.mark.parametrize(
    ("solver", "norm", "within"), [("alternating", 1, 1e-6), ("joint", 2, 1e-3)]
)
def test_the_identity_code_is_one_score_for_each_class(solver, norm, within):
    H = oracle.all_features(X)
    W = cp.Variable((3, 4))
    best = least(cp.sum(cp.norm(W, norm, axis=1)) + 2 * cp.sum(cp.pos(1 - leads(H @ W))))
    model = uncalibrated(2, code="identity", learn_code=False, learner="linear", tol=1e-6)
    model.set_params(solver=solver, norm=norm).fit(X, Y)
    assert model.objective_ == pytest.approx(best + 4, rel=within)
    np.testing.assert_array_equal(model.decision_function(X), model.transform(X))


@pytest.mark.parametrize("solver", ["alternating", "joint"])
@pytest.mark.slow
def test_mahalanobis_scores(solver):
    T, H = random_words(0, 4, 2), oracle.all_features(X)
    W = cp.Variable((3, 2))
    S = 2 * H @ W @ METRIC @ T.T - np.tile(np.diag(T @ METRIC @ T.T), (40, 1))
    best = least(cp.sum(cp.norm(W, 2, axis=1)) + cp.sum(cp.pos(1 - leads(S)))) + np.sum(T**2)
    model = uncalibrated(
        code=T, learner="linear", distance="mahalanobis", metric=METRIC, solver=solver, tol=1e-5
    )
    assert model.set_params(learn_code=False).fit(X, Y).objective_ == pytest.approx(best, rel=1e-3)

    model.set_params(learn_code=True, tol=1e-3).fit(X, Y)
    gaps = model.transform(X)[:, None] - model.code_book_
    np.testing.assert_allclose(
        model.decision_function(X), -np.einsum("ikl,lm,ikm->ik", gaps, METRIC, gaps), atol=1e-9
    )
    assert model.objective_ < 0.9 * best

    # No small move of the words alone can lower J, as it could if their gradient were wrong.
    def total(words):
        gaps = model.transform(X)[:, None] - words
        found = margins(-np.einsum("ikl,lm,ikm->ik", gaps, METRIC, gaps), Y)
        return np.sum(words**2) + np.maximum(1 - found, 0).sum()

    moves = 0.02 * np.random.default_rng(0).standard_normal((200, 4, 2))
    assert min(total(model.code_book_ + move) for move in moves) > 0.997 * total(model.code_book_)
    np.testing.assert_array_equal(
        load_model(model_bytes(model)).decision_function(X), model.decision_function(X)
    )


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("largest", [0, 10**6])
def test_the_code_alone_is_crammer_and_singers_machine(monkeypatch, largest, n_classes):
    monkeypatch.setattr(code_only, "_LARGEST_PROGRAM", largest)
    F, y = np.c_[X, np.ones(40)], Y % n_classes
    T = cp.Variable((n_classes, 3))
    S = F @ T.T
    slack = [cp.pos(1 - S[i, c] + cp.max(S[i, np.arange(n_classes) != c])) for i, c in enumerate(y)]
    model = CodeOnlyClassifier(C=3).fit(F, y)
    assert model.objective_ == pytest.approx(least(cp.sum_squares(T) + 3 * sum(slack)), rel=1e-3)
    np.testing.assert_array_equal(
        load_model(model_bytes(model)).predict_proba(F), model.predict_proba(F)
    )


def test_a_fitted_embedding_is_used_as_it_is_and_a_poor_one_is_mended():
    shifted = LogisticRegression().fit(X, (Y + 1) % 4)
    model = CodeOnlyClassifier(shifted).fit(X, Y)
    np.testing.assert_array_equal(model.transform(X), shifted.decision_function(X))
    assert model.score(X, Y) > shifted.score(X, Y) + 0.25
    assert CodeOnlyClassifier(LogisticRegression()).fit(X, Y).embedding_.score(X, Y) > 0.5


def test_classic_codes_agree_with_scikit_learns_special_cases():
    learner, new = LogisticRegression(), 2 * np.random.default_rng(0).standard_normal((300, 2))
    for decoding in ("exponential", "logistic"):
        ours = ClassicCodeClassifier(learner, code="one-vs-rest", decoding=decoding).fit(X, Y)
        np.testing.assert_array_equal(
            ours.predict(new), OneVsRestClassifier(learner).fit(X, Y).predict(new)
        )
    # It votes, and breaks ties by summed confidence, as the paper does.
    pairs = ClassicCodeClassifier(learner, code="all-pairs").fit(X, Y)
    np.testing.assert_array_equal(
        pairs.predict(new), OneVsOneClassifier(learner).fit(X, Y).predict(new)
    )
    np.testing.assert_array_equal(pairs.decision_function(new).argmax(axis=1), pairs.predict(new))
    hinge = ClassicCodeClassifier(
        LinearSVC(), code="sparse-random", decoding="hinge", random_state=0
    ).fit(X, Y)
    losses = np.maximum(1 - hinge.transform(new)[:, None] * hinge.code_book_, 0).sum(axis=2)
    np.testing.assert_allclose(hinge.decision_function(new), -losses, atol=1e-9)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PolycodeClassifier(nu=1.5), "at most 1"),
        (PolycodeClassifier(nu=0.5, solver="joint"), "need solver='alternating'"),
        (PolycodeClassifier(nu=0.5, distance="euclidean"), "needs distance='dot'"),
        (PolycodeClassifier(distance="mahalanobis"), "given together"),
        (PolycodeClassifier(distance="mahalanobis", metric=[[1, 2], [2, 1]]), "eigenvalue -1"),
        (PolycodeClassifier(distance="mahalanobis", metric=METRIC, code_length=3), "2 by 2"),
        (ClassicCodeClassifier(code="simplex"), "needs a code of"),
        (ClassicCodeClassifier(code=np.eye(4)), "2 . code - 1"),
        (CodeOnlyClassifier("tree"), "must be an estimator"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_settings_that_cannot_work_say_why(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, Y)


def test_the_code_alone_takes_a_class_later():
    rows, labels = clusters(1, 120, 4, noise=0.3)
    rows, seen = np.c_[rows, np.ones(120)], labels < 3
    model = CodeOnlyClassifier().fit(rows[seen], labels[seen]).add_class(3, rows[~seen][:5])
    assert np.mean(load_model(model_bytes(model)).predict(rows[~seen]) == 3) > 0.8
