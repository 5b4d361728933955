"""Choosing C for each learner family, and the families' weights, by cross-validation."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from polycode.arrays import Bools, Floats, Ints
from polycode.codes.designs import design_code
from polycode.estimators.probability import fit_temperature
from polycode.learners import RBF, Learner, Linear, Ridges, Trees
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.preferences import multiclass_preferences
from polycode.solver.problem import Problem, Settings

N_FOLDS = 3
# Pulls the families' weights towards each other. It is worth about this many rows of evidence.
_EVENNESS = 10.0


@dataclass(frozen=True)
class Family:
    """A learner, and the rising values of C at which it is tried."""

    learner: Learner
    penalties: tuple[float, ...]
    tol: float = 3e-3


# Trees stop growing by themselves once no leaf's edge exceeds 1, so one C serves them.
FAMILIES = {
    "trees": Family(Trees(), (1.0,), tol=1e-3),
    "ridges": Family(Ridges(), (0.1, 1.0, 10.0)),
    "rbf": Family(RBF(width=0.5), (1.0, 10.0, 100.0)),
    "linear": Family(Linear(), (0.1, 1.0, 10.0)),
}


@dataclass(frozen=True, eq=False)
class Sample:
    X: Floats
    labels: Ints
    weights: Floats
    n_classes: int

    def keeping(self, kept: Bools) -> Sample:
        return replace(self, X=self.X[kept], labels=self.labels[kept], weights=self.weights[kept])


@dataclass(frozen=True, eq=False)
class Trial:
    """A family at its best C, with calibrated scores of rows that each fit had not seen."""

    n_penalties: int
    temperature: float
    scores: Floats
    log_loss: float


def assign_folds(labels: Ints, rng: np.random.Generator) -> Ints:
    """Deal each class's rows to the folds in turn. A class's only row is in none (-1)."""
    order = np.lexsort([rng.random(len(labels)), labels])
    folds = np.empty(len(labels), dtype=int)
    folds[order] = np.arange(len(labels)) % N_FOLDS
    return np.where(np.bincount(labels)[labels] > 1, folds, -1)


def fit_path(sample: Sample, family: Family, n_penalties: int, seed: int) -> list[Model]:
    """A model for each of the family's first values of C, each started from the last."""
    models = [Model.start(design_code("simplex", sample.n_classes))]
    settings = Settings(early_stopping=True, tol=family.tol)
    for C in family.penalties[:n_penalties]:
        preferences = multiclass_preferences(sample.labels, sample.n_classes, C * sample.weights)
        problem = Problem(sample.X, preferences, family.learner, sample.weights, seed)
        models.append(deque(descend_jointly(problem, models[-1], settings), maxlen=1)[0].model)
    return models[1:]


def fold_scores(sample: Sample, family: Family, unseen: Bools, seed: int) -> Floats:
    """Scores of the unseen rows at each C, (n_penalties, rows, k), from a fit to the others."""
    models = fit_path(sample.keeping(~unseen), family, len(family.penalties), seed)
    return np.array([model.scores(sample.X[unseen]) for model in models])


def best_trial(scores_by_penalty: Floats, sample: Sample) -> Trial:
    trials = []
    for place, scores in enumerate(scores_by_penalty):
        temperature = fit_temperature(scores, sample.labels, sample.weights)
        own = log_softmax(scores / temperature, axis=1)[np.arange(len(scores)), sample.labels]
        loss = -float(np.average(own, weights=sample.weights))
        trials.append(Trial(place + 1, temperature, scores / temperature, loss))
    return min(trials, key=lambda trial: trial.log_loss)


def blend_weights(trials: list[Trial], sample: Sample) -> Floats:
    """Weights of at least 0 whose sum of scores has the least log loss. That calibrates it too."""
    scores = np.array([trial.scores for trial in trials])
    # One imagined error keeps the weights finite when every row is classified correctly.
    doubt = 1 / (sample.weights.sum() + 2)
    own = sample.labels[:, None] == np.arange(sample.n_classes)
    targets = np.where(own, 1 - doubt, doubt / (sample.n_classes - 1))

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs, spread = (
            log_softmax(np.tensordot(weights, scores, 1), axis=1),
            weights - weights.mean(),
        )
        value = -sample.weights @ np.sum(targets * logs, axis=1) + _EVENNESS * spread @ spread
        residuals = (np.exp(logs) - targets) * sample.weights[:, None]
        return float(value), np.tensordot(scores, residuals, 2) + 2 * _EVENNESS * spread

    even = np.full(len(trials), 1 / len(trials))
    weights = minimize(loss, even, jac=True, bounds=[(0, None)] * len(trials)).x
    # If nothing predicts, the least loss is at 0, which would leave no model at all.
    return weights if weights.any() else 1e-3 * even
