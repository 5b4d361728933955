from functools import cache

import cvxpy as cp
import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_iris

from polycode import CodeOnlyClassifier, PolycodeClassifier, SolverError
from polycode.solver.alternation import alternate
from polycode.solver.code_step import can_rescale, code_step, rescaled
from polycode.solver.model import Model
from polycode.solver.problem import Settings
from tests import oracle
from tests.problems import clusters, multiclass_problem, random_words


@cache
def embedded_problem(seed, distance="dot"):
    X, y = clusters(seed, n_rows=32, n_classes=4)
    cost = np.random.default_rng(seed).uniform(1, 3, len(y))
    problem = multiclass_problem(X, y, cost, "linear")
    start = Model.start(random_words(seed, 4, 2), distance=distance)
    return problem, list(alternate(problem, start, Settings(learn_code=False)))[-1].model, y, cost


def optimality_residual(model, X, y, cost, free):
    """The least violation of stationarity by any multipliers that obey complementary slackness."""
    F, T = model.embed(X), model.code
    S = oracle.scores(F, T, model.distance)
    gradients, owners, slack = [], [], np.zeros(len(y))
    for i, a in enumerate(y):
        shortfall = np.where(np.arange(len(T)) == a, 0, 1 - S[i, a] + S[i])
        slack[i] = shortfall.max()
        for b in np.flatnonzero(shortfall > slack[i] - 1e-4):
            if b != a:
                by_word = np.tile(F[i], (len(T), 1)) if model.distance == "dot" else 2 * (F[i] - T)
                signs = (np.arange(len(T)) == a) * 1.0 - (np.arange(len(T)) == b)
                gradients.append((signs[:, None] * by_word)[free].ravel())
                owners.append(i)
    G, target = np.array(gradients).T, 2 * T[free].ravel()
    sums = np.c_[np.arange(len(y))[:, None] == owners, np.zeros(len(y))]
    minus_one = -np.ones(len(target))
    return linprog(
        np.r_[np.zeros(len(owners)), 1],
        A_ub=np.vstack([np.c_[G, minus_one], np.c_[-G, minus_one], sums]),
        b_ub=np.r_[target, -target, cost],
        A_eq=sums[slack > 1e-4],
        b_eq=cost[slack > 1e-4],
    ).fun


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("pinned", [(), (1,), (0, 3)])
@pytest.mark.parametrize("distance", ["dot", "euclidean"])
def test_meets_its_optimality_conditions(distance, pinned, seed):
    problem, model, y, cost = embedded_problem(seed, distance)
    settings = Settings(pinned=pinned, tol=1e-12)
    moved = code_step(problem, model, settings)
    free = settings.free_words(4)

    assert optimality_residual(moved, problem.X, y, cost, free) < 1e-3
    assert optimality_residual(model, problem.X, y, cost, free) > 1e-2
    np.testing.assert_array_equal(moved.code[~free], model.code[~free])
    np.testing.assert_array_equal(moved.weights, model.weights)


def test_rescaling_keeps_every_score_and_takes_the_best_scale():
    problem, model, _, _ = embedded_problem(0)
    best = rescaled(model)
    np.testing.assert_allclose(best.scores(problem.X), model.scores(problem.X), atol=1e-12)
    scales = np.geomspace(0.05, 20, 20001)
    penalties = model.alpha.sum() / scales + (model.code**2).sum() * scales**2
    assert best.alpha.sum() + (best.code**2).sum() == pytest.approx(penalties.min(), rel=1e-6)


def test_rescaling_applies_only_where_scale_is_free():
    model = embedded_problem(0)[1]
    assert can_rescale(model, Settings())
    assert not can_rescale(model, Settings(pinned=(0,)))
    assert not can_rescale(model, Settings(learn_code=False))
    assert not can_rescale(embedded_problem(0, "euclidean")[1], Settings())
    assert not can_rescale(Model.start(model.code), Settings())


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
def test_a_failed_program_is_an_error_with_advice(monkeypatch):
    problem, model, _, _ = embedded_problem(0)
    solve = cp.Problem.solve
    monkeypatch.setattr(cp.Problem, "solve", lambda self, **kw: solve(self, max_iter=1, **kw))
    with pytest.raises(SolverError, match=r"code step.*user_limit.*Try a C"):
        code_step(problem, model, Settings())


@pytest.mark.parametrize("C", [1e4, 1e6, 1e8])
@pytest.mark.parametrize("seed", range(3))
def test_an_l1_code_with_a_huge_C_reaches_the_linear_programs_optimum(C, seed):
    X, y = clusters(seed, n_rows=40, n_classes=3)
    rows, others = np.nonzero(y[:, None] != np.arange(3))
    signs = np.eye(3)[y[rows]] - np.eye(3)[others]
    leads = (signs[:, :, None] * X[rows, None]).reshape(len(rows), -1)
    costs = np.r_[np.ones(2 * leads.shape[1]), np.full(len(y), C)]
    least = linprog(costs, -np.c_[leads, -leads, np.eye(len(y))[rows]], -np.ones(len(rows))).fun
    model = CodeOnlyClassifier(C=C, code_penalty="l1").fit(X, y)
    assert model.objective_ == pytest.approx(least, rel=1e-3)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_the_alternation_takes_a_huge_C(penalty):
    X, y = load_iris(return_X_y=True)
    settings = {"learner": "stumps", "solver": "alternating", "validation_fraction": None}
    model = PolycodeClassifier(1e6, code_penalty=penalty, **settings).fit(X, y)
    assert (model.score(X, y), model.objective_ < 20) == (1, True)
