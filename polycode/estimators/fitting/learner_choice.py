"""The ranker's choice of learner, when a class is relevant to some rows and the best of none."""

from __future__ import annotations

import numpy as np

from polycode.arrays import Seed, generator, is_sparse
from polycode.codes.likeness import best_classes
from polycode.estimators.fitting.training_set import GradedSet
from polycode.estimators.fitting.tuning import Family
from polycode.estimators.runtime.threads import one_thread
from polycode.estimators.runtime.warnings import warn
from polycode.learners import LEARNERS
from polycode.solver.graded import shares_in_order

# Their sums keep rising beyond the rows, or add up in a corner that has none. Best first.
_EXTRAPOLATING = ("linear", "stumps")
# The share of pairs in order that the seen classes may lose for it.
_ALLOWANCE = 0.03


def choose_learner(data: GradedSet, C: float, random_state: Seed) -> str:
    """The first that can reach it, and that orders held-out rows nearly as well as trees do."""
    if is_sparse(data.X):
        return "linear"
    if not np.any((data.targets > 0).any(axis=0) & ~best_classes(data.targets).any(axis=0)):
        return "trees"
    rng = generator(random_state)
    seed, folds = int(rng.integers(2**31)), data.folds(rng)
    if not folds:
        return _EXTRAPOLATING[0]
    tested = data.scaled(folds[0])

    def shares(name: str) -> np.ndarray:
        family = Family(LEARNERS[name], (C,), max_passes=3)
        with one_thread():
            return shares_in_order(tested.targets, family.fit_fold(data, folds[0], seed)[1][0])

    by_trees = shares("trees")
    for name in _EXTRAPOLATING:
        losses = by_trees - shares(name)
        noise = losses.std() / len(losses) ** 0.5
        if np.average(losses, weights=tested.weights) <= _ALLOWANCE + noise:
            return name
    warn(
        "Some class is no row's best, and trees will seldom put it first. They were kept, because "
        "the learners that can reach such a class ordered the others much worse."
    )
    return "trees"
