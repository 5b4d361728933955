"""The code step (5): with f fixed, move the code words. And the rescaling of both."""

from __future__ import annotations

import warnings
from dataclasses import replace

import numpy as np
from scipy import sparse

from polycode.arrays import Bools, Floats, Ints
from polycode.solver.model import Distance, Model
from polycode.solver.preferences import Preferences
from polycode.solver.problem import Problem, Settings, SolverError

_NAME = "The code step's quadratic program"
_MAX_LINEARISATIONS = 60


def code_step(problem: Problem, model: Model, settings: Settings) -> Model:
    """Minimise sum ||t_c||^2 + sum cost xi over the free words.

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
        code, value = _solve(problem.preferences, embedded, model, free, damping)
        moved = problem.objective(model.with_code(code), embedded)
        promised, fall = objective.code + objective.slack - value, objective.total - moved.total
        # The current code is feasible, so a real rise can only be the solver's failure.
        if not (fall if exact else promised) >= -1e-4 * objective.total - 1e-6:
            raise SolverError(_NAME, "its solution is worse than the code it started from")
        if fall > 0:
            model, objective = model.with_code(code), moved
        if exact or promised <= max(settings.tol / 100, 1e-9) * objective.total:
            break
        damping *= 0.5 if fall > promised / 2 else 4
    return model


def _solve(
    preferences: Preferences, embedded: Floats, model: Model, free: Bools, damping: float
) -> tuple[Floats, float]:
    import cvxpy as cp

    n_classes, length = model.code.shape
    move = cp.Variable((int(free.sum()), length))
    moves = sparse.eye_array(n_classes, format="csc")[:, free] @ move
    slack = cp.Variable(len(preferences.cost), nonneg=True)

    def change_of_score(classes: Ints) -> cp.Expression:
        gradient = embedded[preferences.row]
        if model.distance is Distance.EUCLIDEAN:
            gradient = 2 * (gradient - model.code[classes])
        return cp.sum(cp.multiply(gradient, moves[classes]), axis=1)

    gain = change_of_score(preferences.better) - change_of_score(preferences.worse)
    shortfalls = preferences.shortfalls(model.distance.scores(embedded, model.code))
    cost = cp.sum_squares(model.code + moves) + preferences.cost @ slack
    program = cp.Problem(
        cp.Minimize(cost + damping * cp.sum_squares(move)),
        [gain + slack[preferences.group] >= shortfalls],
    )
    try:
        with warnings.catch_warnings():
            # "Inaccurate" is Clarabel's tolerance of 5e-5; the caller checks the true J anyway.
            warnings.filterwarnings("ignore", "Solution may be inaccurate")
            program.solve(solver=cp.CLARABEL)
    except cp.SolverError as error:
        raise SolverError(_NAME, "Clarabel gave up") from error
    if program.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise SolverError(_NAME, f"Clarabel reports “{program.status}”")
    return model.code + moves.value, float(program.value)


def can_rescale(model: Model, settings: Settings) -> bool:
    """Scale is free only with dot scores, and only if every word may move."""
    all_free = settings.free_words(len(model.code)).all()
    return bool(
        model.distance is Distance.DOT and all_free and model.code.any() and model.weights.any()
    )


def best_scale(model: Model) -> float:
    """T -> s T and alpha -> alpha / s keep every margin; this s gives the least J."""
    return float(model.alpha.sum() / (2 * np.sum(model.code**2))) ** (1 / 3)


def rescaled(model: Model) -> Model:
    scale = best_scale(model)
    return replace(model, code=model.code * scale, weights=model.weights / scale)
