"""Choosing C for each learner family, and the families' weights, by cross-validation."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from polycode.arrays import Floats
from polycode.estimators.log_loss import LogLoss, one_imagined_error
from polycode.estimators.samples import Sample
from polycode.learners import RBF, Learner, Linear, Ridges, Trees
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.problem import Settings
from polycode.solver.steps import StepKind
from polycode.splitter import Splitter

TUNING_FOLDS = 3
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


# Trees stop growing by themselves once no leaf's edge exceeds 1, so one C serves them. In a blend,
# half of their usual number is enough.
FAMILIES = {
    "trees": Family(Trees(), (1.0,), tol=1e-3, max_passes=5),
    "ridges": Family(Ridges(), (0.1, 1.0, 10.0)),
    "rbf": Family(RBF(width=0.5), (1.0, 10.0, 100.0)),
    "linear": Family(Linear(), (0.1, 1.0, 10.0)),
}


@dataclass(frozen=True, eq=False)
class TunedFamily:
    """A family at its best C, with calibrated scores of rows that each fit had not seen."""

    n_penalties: int
    temperature: float
    scores: Floats
    log_loss: float


def fold_shares(
    sample: Sample, rng: np.random.Generator, n_folds: int = TUNING_FOLDS, most: int | None = None
) -> list[Floats]:
    """For each fold, the share of each row's weight that it holds out."""
    return Splitter(n_folds, rng).shares(sample.strata, sample.copies, most)


def fit_path(
    sample: Sample, family: Family, n_penalties: int, seed: int, deadline: float = math.inf
) -> list[Model]:
    """A model for each of the family's first values of C, each started from the last."""
    models = [Model.start(sample.starting_code("data", None, seed))]
    settings = Settings(
        early_stopping=True, tol=family.tol, max_passes=family.max_passes, deadline=deadline
    )
    for C in family.penalties[:n_penalties]:
        problem = sample.problem(C, family.learner, seed)
        for step in descend_jointly(problem, models[-1], settings):
            if step.kind is StepKind.JOINT and time.monotonic() > deadline:
                return [*models[1:], step.model]
        models.append(step.model)
    return models[1:]


def fold_scores(sample: Sample, family: Family, held_out: Floats, seed: int) -> Floats:
    """Scores of the held-out rows at each C, (n_penalties, rows, k), from a fit to the rest."""
    return fold_path(sample, family, held_out, seed)[1]


def fold_path(
    sample: Sample, family: Family, held_out: Floats, seed: int, deadline: float = math.inf
) -> tuple[list[Model], Floats]:
    """The models behind `fold_scores`, and those scores."""
    models = fit_path(sample.scaled(1 - held_out), family, len(family.penalties), seed, deadline)
    return models, np.array([model.scores(sample.X[held_out > 0]) for model in models])


def tuned_family(scores_by_penalty: Floats, log_loss: LogLoss) -> TunedFamily:
    candidates = []
    for place, scores in enumerate(scores_by_penalty):
        temperature = log_loss.temperature(scores)
        loss = log_loss.summed(scores / temperature, 0)[0] / float(log_loss.weights.sum())
        candidates.append(TunedFamily(place + 1, temperature, scores / temperature, loss))
    least = min(one.log_loss for one in candidates)
    return next(one for one in candidates if one.log_loss <= (1 + _CLEAR_GAIN) * least)


def blend_weights(tuned: list[TunedFamily], log_loss: LogLoss) -> Floats:
    """Weights of at least 0 whose sum of scores has the least log loss. That calibrates it too."""
    scores, doubt = np.array([one.scores for one in tuned]), one_imagined_error(log_loss)

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, slopes = log_loss.summed(np.tensordot(weights, scores, 1), doubt)
        spread = weights - weights.mean()
        value += _EVENNESS * float(spread @ spread)
        return value, np.tensordot(scores, slopes, 2) + 2 * _EVENNESS * spread

    even = np.full(len(tuned), 1 / len(tuned))
    weights = minimize(loss, even, jac=True, bounds=[(0, None)] * len(tuned)).x
    # If nothing predicts, the least loss is at 0, which would leave no model at all.
    return weights if weights.any() else 1e-3 * even
