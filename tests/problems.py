"""Small seeded problems."""

import numpy as np

from polycode.learners import as_learner
from polycode.solver.preferences import multiclass_preferences
from polycode.solver.problem import Problem


def clusters(seed, n_rows=24, n_classes=3, n_features=2, noise=0.8):
    rng = np.random.default_rng(seed)
    y = np.arange(n_rows) % n_classes
    centres = 1.5 * rng.standard_normal((n_classes, n_features))
    return centres[y] + noise * rng.standard_normal((n_rows, n_features)), y


def multiclass_problem(X, y, cost=1.0, learner="stumps"):
    ones = np.ones(len(y))
    preferences = multiclass_preferences(y, y.max() + 1, cost * ones)
    return Problem(X, preferences, as_learner(learner), ones)


def random_words(seed, n_classes, length):
    return np.random.default_rng(1000 + seed).standard_normal((n_classes, length))
