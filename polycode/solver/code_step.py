"""The code step (5): with f fixed, move the code words. And the rescaling of both."""

from __future__ import annotations

import warnings
from dataclasses import replace

import numpy as np
import scipy

from polycode.arrays import Bools, Floats, Ints
from polycode.solver.distances import Distance
from polycode.solver.model import Model
from polycode.solver.problem import Problem, Settings, SolverError, squared_size

_NAME = "The code step's quadratic program"
_MAX_LINEARISATIONS = 60
# The program always has a solution. With a large C, Clarabel would soon "prove" that it has none.
_NEVER_INFEASIBLE = dict.fromkeys(
    ("tol_infeas_abs", "tol_infeas_rel", "reduced_tol_infeas_abs", "reduced_tol_infeas_rel"), 0.0
)


def code_step(problem: Problem, model: Model, settings: Settings) -> Model:
    """Minimise sum ||t_c||^2 + sum cost xi over the free words, or its l1, nu or prior form.

    Dot scores need one quadratic program. Euclidean scores hold -||t_c||^2, which is not convex
    on the losing side of a preference. They need a sequence of programs, each with ||t_c||^2
    replaced by its tangent, and with a damping term that grows whenever the true J fails to fall.
    """
    embedded = model.embed(problem.X)
    free = settings.free_words(len(model.code))
    objective = problem.objective(model, embedded)
    exact = model.distance is Distance.DOT
    damping = 0.0 if exact else float(problem.preferences.cost.mean())
    for _ in range(_MAX_LINEARISATIONS):
        code, value = _solve(problem, embedded, model, free, damping)
        moved = problem.objective(model.with_code(code), embedded)
        promised = objective.total - objective.embedding - value
        fall = objective.total - moved.total
        # The current code is feasible, so a real rise can only be the solver's failure.
        if not (fall if exact else promised) >= -1e-4 * abs(objective.total) - 1e-6:
            raise SolverError(_NAME, "its solution is worse than the code it started from")
        if fall > 0:
            model, objective = model.with_code(code), moved
        if exact or promised <= max(settings.tol / 100, 1e-9) * objective.total:
            break
        damping *= 0.5 if fall > promised / 2 else 4
    return model


def _solve(
    problem: Problem, embedded: Floats, model: Model, free: Bools, damping: float
) -> tuple[Floats, float]:
    import cvxpy as cp

    preferences, is_sparse = problem.preferences, problem.code_penalty == "l1"
    n_classes, length = model.code.shape
    move = cp.Variable((int(free.sum()), length))
    moves = scipy.sparse.eye_array(n_classes, format="csc")[:, free] @ move
    slack = cp.Variable(len(preferences.cost), nonneg=True)

    def change_of_score(classes: Ints) -> cp.Expression:
        gradient = embedded[preferences.row]
        if model.distance is not Distance.DOT:
            gradient = 2 * model.distance.weighted(gradient - model.code[classes])
        return cp.sum(cp.multiply(gradient, moves[classes]), axis=1)

    gain = change_of_score(preferences.better) - change_of_score(preferences.worse)
    shortfalls = preferences.shortfalls(model.distance.scores(embedded, model.code))
    words, leads = model.code + moves, gain + slack[preferences.group]
    if problem.precision is not None:
        words = np.linalg.cholesky(problem.precision).T @ words
    cost = preferences.cost @ slack + damping * cp.sum_squares(move)
    if problem.free_margin:
        margin = cp.Variable()
        bounds = [leads >= shortfalls - 1 + margin, cp.norm(words, "fro") <= n_classes**0.5]
        program = cp.Problem(cp.Minimize(cost - margin), bounds)
    else:
        penalty = cp.sum(cp.abs(words)) if is_sparse else cp.sum_squares(words)
        program = cp.Problem(cp.Minimize(cost + penalty), [leads >= shortfalls])
    try:
        with warnings.catch_warnings():
            # "Inaccurate" is Clarabel's tolerance of 5e-5; the caller checks the true J anyway.
            warnings.filterwarnings("ignore", "Solution may be inaccurate")
            program.solve(solver=cp.CLARABEL, **_NEVER_INFEASIBLE)
    except cp.SolverError as error:
        raise SolverError(_NAME, "Clarabel gave up") from error
    if program.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise SolverError(_NAME, f"Clarabel reports “{program.status}”")
    code = model.code + moves.value
    if is_sparse:
        # An interior-point method only comes near to the zeros.
        code[free[:, None] & (np.abs(code) < 1e-7 * np.abs(code).max())] = 0
    return code, float(np.asarray(program.value))


def can_rescale(model: Model, settings: Settings) -> bool:
    """Scale is free only with dot scores, and only if every word may move."""
    is_free = model.distance is Distance.DOT and settings.free_words(len(model.code)).all()
    return bool(is_free and model.code.any() and model.weights.any())


def best_scale(model: Model, code_penalty: str = "l2", precision: Floats | None = None) -> float:
    """T -> s T and alpha -> alpha / s keep every margin; this s gives the least J."""
    if code_penalty == "l1":
        return float(model.alpha.sum() / np.abs(model.code).sum()) ** 0.5
    return float(model.alpha.sum() / (2 * squared_size(model.code, precision))) ** (1 / 3)


def rescaled(model: Model, code_penalty: str = "l2", precision: Floats | None = None) -> Model:
    scale = best_scale(model, code_penalty, precision)
    return replace(model, code=model.code * scale, weights=model.weights / scale)
