"""J with a prior on the code, against programs that write T = S^(1/2) B and penalise B."""

from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from scipy.linalg import sqrtm
from scipy.optimize import approx_fprime

from polycode.solver.alternation import alternate
from polycode.solver.code_step import code_step, rescaled
from polycode.solver.distances import Distance
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.problem import Settings
from polycode.solver.smooth_objective import SmoothObjective
from polycode.solver.smoothing import slack_blocks
from tests import oracle
from tests.problems import clusters, multiclass_problem, random_words


def held_problem(seed):
    X, y = clusters(seed, n_rows=32, n_classes=4)
    points = np.random.default_rng(seed).standard_normal((4, 2))
    covariance = 0.45 * points @ points.T + 0.1 * np.eye(4)
    problem = multiclass_problem(X, y, np.full(len(y), 2.0), "linear")
    return replace(problem, precision=np.linalg.inv(covariance)), y, sqrtm(covariance).real


def least_over_codes(F, y, root):
    B = cp.Variable((4, F.shape[1]))
    slack = oracle.problem_nine(F @ (root @ B).T, np.eye(4)[y], 2.0, 1, np.ones(len(y)))
    value = cp.Problem(cp.Minimize(cp.sum_squares(B) + slack)).solve(**oracle.PRECISE)
    return value, root @ B.value


@pytest.mark.parametrize("seed", range(3))
def test_the_code_step_is_the_optimum(seed):
    problem, y, root = held_problem(seed)
    *_, last = alternate(problem, Model.start(random_words(seed, 4, 2)), Settings(learn_code=False))
    moved = code_step(problem, last.model, Settings())
    value, code = least_over_codes(moved.embed(problem.X), y, root)
    parts = problem.objective(moved)
    assert parts.code + parts.slack == pytest.approx(value, rel=1e-5)
    np.testing.assert_allclose(moved.code, code, atol=2e-3)

    best = rescaled(moved, precision=problem.precision)
    for factor in (0.97, 1.03):
        other = replace(best, code=best.code * factor, weights=best.weights / factor)
        assert problem.objective(best).total < problem.objective(other).total


@pytest.mark.parametrize("seed", range(3))
def test_joint_descent_ends_where_neither_half_can_gain(seed):
    problem, y, root = held_problem(seed)
    *_, last = descend_jointly(problem, Model.start(random_words(seed, 4, 2)), Settings(tol=1e-4))
    value, _ = least_over_codes(last.model.embed(problem.X), y, root)
    assert last.objective.total == pytest.approx(last.objective.embedding + value, rel=5e-3)


@pytest.mark.parametrize("solve", [alternate, descend_jointly])
@pytest.mark.parametrize("distance", ["dot", "euclidean"])
def test_j_never_rises_and_the_identity_is_the_plain_j(solve, distance):
    problem, y, _ = held_problem(0)
    start = Model.start(random_words(0, 4, 2), distance=distance)
    steps = list(solve(problem, start, Settings(tol=1e-2)))
    assert np.diff([step.objective.total for step in steps]).max() < 1e-6
    plain = replace(problem, precision=np.eye(4)).objective(steps[-1].model).total
    assert plain == pytest.approx(oracle.objective(steps[-1].model, problem.X, y, 2.0))


@pytest.mark.parametrize("distance", Distance)
def test_the_smooth_gradient(distance):
    (problem, _, _), rng = held_problem(1), np.random.default_rng(0)
    table = oracle.all_features(problem.X)
    smooth = SmoothObjective(
        table,
        rng.standard_normal((table.shape[1], 2)),
        random_words(0, 4, 2),
        free=np.ones(4, dtype=bool),
        slack=slack_blocks(problem.preferences, float),
        distance=distance,
        mu=0.5,
        precision=problem.precision,
    )
    z = rng.standard_normal(len(smooth.start))
    np.testing.assert_allclose(smooth(z)[1], approx_fprime(z, lambda v: smooth(v)[0]), atol=1e-4)
