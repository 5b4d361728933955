"""Small seeded problems."""

import os
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from polycode.learners import as_learner
from polycode.solver.preferences import LabelPreferences, Preferences
from polycode.solver.problem import Problem


def clusters(seed, n_rows=24, n_classes=3, n_features=2, noise=0.8):
    rng = np.random.default_rng(seed)
    y = np.arange(n_rows) % n_classes
    centres = 1.5 * rng.standard_normal((n_classes, n_features))
    return centres[y] + noise * rng.standard_normal((n_rows, n_features)), y


def multiclass_problem(X, y, cost=1.0, learner="stumps"):
    ones = np.ones(len(y))
    preferences = LabelPreferences(y, y.max() + 1, cost * ones)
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


def walks(seed, count=30, length=20):
    """Random walks in order, each with a class that its rows say nothing about: X, y, the walk."""
    rng, walk = np.random.default_rng(seed), np.repeat(range(count), length)
    steps = 0.15 * rng.normal(size=(count, length, 5))
    X = rng.normal(size=(count, 1, 5)) + steps.cumsum(axis=1)
    return X.reshape(-1, 5), rng.permutation(np.arange(count) % 3)[walk], walk


def subjects(seed, count=45, length=10):
    """Likewise, with each subject's rows scattered around a point of its own."""
    rng, subject = np.random.default_rng(seed), np.repeat(range(count), length)
    X = rng.normal(size=(count, 6))[subject] + 0.2 * rng.normal(size=(len(subject), 6))
    return X, rng.permutation(np.arange(count) % 3)[subject], subject


def documents(seed, n_rows, n_words=3000):
    """Counts of words. A sixth of a row's are among 50 that are its class's own, from 100 on."""
    rng = np.random.default_rng(seed)
    y, chances = rng.integers(0, 4, n_rows), 1 / np.arange(3, n_words + 3)
    words = rng.choice(n_words, (n_rows, 30), p=chances / chances.sum())
    own = 100 + 50 * y[:, None] + rng.integers(0, 50, words.shape)
    words = np.where(rng.random(words.shape) < 1 / 6, own, words).astype(np.int32)
    places = np.repeat(np.arange(n_rows, dtype=np.int32), 30), words.ravel()
    return sparse.csr_array((np.ones(words.size), places), (n_rows, n_words)), y
