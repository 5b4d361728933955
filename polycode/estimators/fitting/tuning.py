"""The fit with no settings: tune each learner family by cross-validation, refit them, and blend."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from polycode.arrays import Floats, Seed, generator, is_sparse
from polycode.estimators.fitting.log_loss import LogLoss, one_imagined_error
from polycode.estimators.fitting.solve import Plan, solve
from polycode.estimators.fitting.training_set import HeldOut, TrainingSet
from polycode.estimators.runtime.budget import TUNING_SHARE, Budget, Task
from polycode.estimators.runtime.memory import for_columns, for_features, for_scores, require_memory
from polycode.estimators.runtime.warnings import warn
from polycode.learners import RBF, Learner, Linear, Ridges, Trees
from polycode.solver.blend import blend
from polycode.solver.model import Model, is_collapsed
from polycode.solver.problem import Settings
from polycode.solver.steps import StopReason

# Pulls the families' weights towards each other. It is worth about this many rows of evidence.
_EVENNESS = 10.0
# A larger C must lower the log loss by this share. A tie can mean that the folds' fits hardly moved
# at that C, and the fit to all rows may then move far.
_CLEAR_GAIN = 0.01


@dataclass(frozen=True)
class Family:
    """A learner, and the rising values of C at which it is tried."""

    learner: Learner
    penalties: tuple[float, ...]
    tol: float = 1e-2
    max_passes: int = 10

    def fit(self, data: TrainingSet, seed: int, deadline: float = math.inf) -> list[Model]:
        """A model for each C that there is time for, each started from the last."""
        settings = Settings(
            early_stopping=True, tol=self.tol, max_passes=self.max_passes, deadline=deadline
        )
        models: list[Model] = []
        for C in self.penalties:
            plan = Plan(self.learner, C=C, settings=settings, seed=seed)
            last = solve(data, plan, models[-1] if models else None)[-1]
            if last.reason is StopReason.INTERRUPTED:
                # It is meant for all the fits, so it is the budget's to handle.
                raise KeyboardInterrupt
            models.append(last.model)
            if last.reason is StopReason.TIME_BUDGET:
                break
        return models

    def fit_fold(
        self, data: TrainingSet, held_out: Floats, seed: int, deadline: float = math.inf
    ) -> tuple[list[Model], Floats]:
        """Models of the other rows, and their scores of those held out, (n_penalties, m, k)."""
        models = self.fit(data.scaled(1 - held_out), seed, deadline)
        return models, np.array([model.scores(data.X[held_out > 0]) for model in models])


# Trees stop growing by themselves once no leaf's edge exceeds 1, so one C serves them. In a blend,
# half of their usual number is enough.
FAMILIES = {
    "trees": Family(Trees(), (1.0,), tol=1e-3, max_passes=5),
    "ridges": Family(Ridges(), (0.1, 1.0, 10.0)),
    "rbf": Family(RBF(width=0.5), (1.0, 10.0, 100.0)),
    "linear": Family(Linear(), (0.1, 1.0, 10.0)),
}
# On sparse rows it matters more when a fit stops than what C is, so the path is one of passes.
_SPARSE_FAMILIES = {"linear": Family(Linear(), (1.0,) * 8, max_passes=1)}


@dataclass(frozen=True, eq=False)
class Blend:
    model: Model
    families: dict[str, dict[str, float]]
    held: HeldOut[Any]


@dataclass(frozen=True, eq=False)
class _Tuned:
    """A `family` that ends at its best C, with calibrated `scores` of the rows held out."""

    family: Family
    temperature: float = 1.0
    scores: Floats = field(default_factory=lambda: np.zeros(0))
    log_loss: float = math.nan
    of_first_fold: Model | None = None
    weight: float = 1 / len(FAMILIES)


def tuned_blend(data: TrainingSet, random_state: Seed, budget: Budget) -> Blend:
    """If the budget runs out, a family's model of the first fold stands in for its whole fit."""
    _require_memory(data)
    tried = _SPARSE_FAMILIES if is_sparse(data.X) else FAMILIES
    data, rng = data.with_unit_weights(), generator(random_state)
    seed, folds = int(rng.integers(2**31)), data.folds(rng)
    if folds:
        tuned, tested, may_refit = _cross_validate(tried, data, folds, seed, budget)
    else:
        # Every class has one row, so nothing can be held out: fit closely, and blend evenly.
        tuned, tested, may_refit = {name: _Tuned(one) for name, one in tried.items()}, data, True

    chosen = {name: one for name, one in tuned.items() if one.weight > 0}
    tasks: list[Task] = [
        (f"{name} on all rows", partial(one.family.fit, data, seed)) for name, one in chosen.items()
    ]
    paths = budget.results(tasks) if may_refit else []
    if not folds and not paths:
        paths = [budget.last_resort(tasks[0])]
    models = {name: one.of_first_fold for name, one in chosen.items() if one.of_first_fold}
    models |= {name: path[-1] for name, path in zip(chosen, paths, strict=False)}
    shares = [tuned[name].weight / tuned[name].temperature for name in models]
    model = blend(list(models.values()), shares)
    if not budget.reason and is_collapsed(model, model.embed(data.X)):
        message = "No learner family beat chance on held-out rows: the model says nothing."
        warn(message, ConvergenceWarning)

    total = sum(one.weight for one in tuned.values())
    families = {
        name: {
            "C": one.family.penalties[-1],
            "weight": one.weight / total,
            "log_loss": one.log_loss,
        }
        for name, one in tuned.items()
    }
    scores = np.sum([one.weight * one.scores for one in chosen.values()], axis=0)
    return Blend(model, families, HeldOut(tested, scores if folds else model.scores(data.X)))


def _require_memory(data: TrainingSet) -> None:
    n_rows, advice = data.X.shape[0], "use PolycodeClassifier or PolycodeRanker, which tune nothing"
    scores = for_scores(n_rows, data.n_classes, 220, f"{advice}, or fewer rows")
    n_columns = 0 if is_sparse(data.X) else min(n_rows, 1000)
    require_memory([for_features(data.X), scores, for_columns(n_rows, n_columns)])


def _cross_validate(
    families: dict[str, Family], data: TrainingSet, folds: list[Floats], seed: int, budget: Budget
) -> tuple[dict[str, _Tuned], TrainingSet, bool]:
    """The families that there was time for, the rows tested, and whether they may be refitted.

    They may not if even the first fit was cut short, since that has another scale than a whole one.
    """
    tasks: list[Task] = [
        (f"{name} in fold {number}", partial(family.fit_fold, data, fold, seed))
        for (number, fold), (name, family) in product(enumerate(folds, 1), families.items())
    ]
    ended = budget.results(tasks, TUNING_SHARE)
    results = ended or [budget.last_resort(tasks[0])]
    names = list(families)[: len(results)]
    n_folds = len(results) // len(names)
    tested = data.scaled(*folds[:n_folds])
    log_loss = tested.log_loss()
    tuned = {
        name: _at_best_penalty(families[name], results[place :: len(names)][:n_folds], log_loss)
        for place, name in enumerate(names)
    }
    weights = _blend_weights(np.array([one.scores for one in tuned.values()]), log_loss)
    for name, weight in zip(names, weights.tolist(), strict=True):
        tuned[name] = replace(tuned[name], weight=weight)
    return tuned, tested, bool(ended)


def _at_best_penalty(
    family: Family, by_fold: list[tuple[list[Model], Floats]], log_loss: LogLoss
) -> _Tuned:
    candidates, first_models = [], by_fold[0][0]
    for place, scores in enumerate(np.hstack([scores for _, scores in by_fold])):
        temperature = log_loss.temperature(scores)
        scores = scores / temperature
        loss = log_loss.summed(scores, 0)[0] / float(log_loss.weights.sum())
        path = replace(family, penalties=family.penalties[: place + 1])
        candidates.append(_Tuned(path, temperature, scores, loss, first_models[place]))
    least = min(one.log_loss for one in candidates)
    return next(one for one in candidates if one.log_loss <= (1 + _CLEAR_GAIN) * least)


def _blend_weights(scores: Floats, log_loss: LogLoss) -> Floats:
    """Weights of at least 0 whose sum of scores has the least log loss. That calibrates it too."""
    doubt = one_imagined_error(log_loss)

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, slopes = log_loss.summed(np.tensordot(weights, scores, 1), doubt)
        spread = weights - weights.mean()
        value += _EVENNESS * float(spread @ spread)
        return value, np.tensordot(scores, slopes, 2) + 2 * _EVENNESS * spread

    even = np.full(len(scores), 1 / len(scores))
    weights = minimize(loss, even, jac=True, bounds=[(0, None)] * len(scores)).x
    # If nothing predicts, the least loss is at 0, which would leave no model at all.
    return weights if weights.any() else 1e-3 * even
