"""Small seeded problems."""

import os
from pathlib import Path

import numpy as np
import pytest

from polycode.learners import as_learner
from polycode.solver.preferences import Preferences, multiclass_preferences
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


def mixed_preferences():
    """Over 15 rows and 4 classes, with mixed margins and mixed groups; and as tuples."""
    rng = np.random.default_rng(0)
    tuples = [
        (rng.integers(15), *rng.choice(4, 2, replace=False), rng.uniform(0.2, 2), p // 2)
        for p in range(40)
    ]
    return Preferences(
        *map(np.array, zip(*tuples, strict=True)), rng.uniform(0.5, 3, 20), 15, 4
    ), tuples


def outside_file(name):
    """A file that may not be bundled. Where the folder is named, a missing file is a failure."""
    if not (folder := os.environ.get("POLYCODE_DATA")):
        pytest.skip("$POLYCODE_DATA does not name the folder of real files.")
    return Path(folder) / name


def slow_after_first(*values):
    """For `parametrize`: the quick run takes one case of a costly test, and CI takes them all."""
    return [values[0], *(pytest.param(one, marks=pytest.mark.slow) for one in values[1:])]
