"""The paper's Figure 2: can grades teach a class that has no training rows?"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from polycode.arrays import Ints
from polycode.datasets.missing import MissingToy
from polycode.estimators.runtime.warnings import collected_warnings

# Fixed before any recall was measured: the library's C and rho, and a code that can be drawn.
FIGURE_2_RANKER = {"learner": "linear", "code_length": 2}
RADII = (0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.4, 1.6, 2.0, 2.4)
_TEST_ROWS = 1000


@dataclass(frozen=True)
class Recall:
    """The share of its test rows that a class wins: the mean of missing and of seen classes.

    The missing classes have `won` so many rows of their own, and `taken` so many from each class.
    """

    missing: float
    seen: float
    won: float
    taken: tuple[float, ...]

    @classmethod
    def of(cls, predicted: Ints, labels: Ints, missing: Sequence[int]) -> Recall:
        """Only the classes that have rows count, and a row with the label -1 is left out."""
        classes = np.unique(labels[labels >= 0])
        shares = np.array([np.mean(predicted[labels == own] == own) for own in classes])
        sides = shares[np.isin(classes, missing)], shares[~np.isin(classes, missing)]
        of_missing, of_seen = (float(side.mean()) if len(side) else np.nan for side in sides)
        is_claimed, is_right = np.isin(predicted, missing) & (labels >= 0), predicted == labels
        taken = np.bincount(labels[is_claimed & ~is_right], minlength=labels.max() + 1)
        return cls(of_missing, of_seen, int(np.sum(is_claimed & is_right)), tuple(taken.tolist()))

    @classmethod
    def mean(cls, runs: Sequence[Recall]) -> Recall:
        missing, seen, won, *taken = np.mean(
            [(run.missing, run.seen, run.won, *run.taken) for run in runs], axis=0
        ).tolist()
        return cls(missing, seen, won, tuple(taken))

    @property
    def claimed(self) -> float:
        return self.won + sum(self.taken)

    @property
    def precision(self) -> float:
        return self.won / self.claimed if self.claimed else np.nan


def toy_recall(toy: MissingToy, seed: int, settings: Mapping[str, Any]) -> Recall:
    """Of a `PolycodeRanker` with these settings."""
    # The stage imports this file, and should not wait for scikit-learn.
    from polycode.estimators.ranker import PolycodeRanker

    rows = toy.draw(seed, _TEST_ROWS)
    training, test = rows.keeping(~rows.held_out), rows.keeping(rows.held_out)
    ranker = PolycodeRanker(random_state=seed, **settings)
    # A class that is never relevant is the point of this experiment.
    with collected_warnings():
        ranker.fit(training.X, toy.grades(training.X, training.labels))
    return Recall.of(ranker.predict_best(test.X), test.labels, toy.missing)


def bayes_recall(toy: MissingToy, seed: int, n_test: int = _TEST_ROWS) -> Recall:
    rows = toy.draw(seed, n_test)
    test = rows.keeping(rows.held_out)
    return Recall.of(toy.bayes(test.X), test.labels, toy.missing)


@dataclass(frozen=True)
class SweepPoint:
    name: str
    radius: float
    recall: Recall


def sweep(
    toy: MissingToy, rankers: Mapping[str, Mapping[str, Any]], n_seeds: int
) -> list[Callable[[], SweepPoint]]:
    """The fits of each named set of settings at each of `RADII`. Whole curves come first."""
    return [
        partial(_sweep_point, name, replace(toy, radius=radius), seed, settings)
        for seed in range(n_seeds)
        for name, settings in rankers.items()
        for radius in RADII
    ]


def _sweep_point(name: str, toy: MissingToy, seed: int, settings: Mapping[str, Any]) -> SweepPoint:
    return SweepPoint(name, toy.radius, toy_recall(toy, seed, settings))
