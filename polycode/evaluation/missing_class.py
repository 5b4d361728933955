"""Can a class with no training rows be learned? Its rows are only ever used for scoring."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import scipy

from polycode.arrays import Floats, Ints, Standardiser
from polycode.datasets.labelled_rows import LabelledRows
from polycode.datasets.missing import MissingToy, own_and_near

# Fixed before any recall was measured: the library's C and rho, and a code that can be drawn.
FIGURE_2_RANKER = {"learner": "linear", "code_length": 2}
RADII = (0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.4, 1.6, 2.0, 2.4)
_TEST_ROWS = 1000


@dataclass(frozen=True)
class Recall:
    """The share of its test rows that a class wins: the mean of missing and of seen classes."""

    missing: float
    seen: float

    @classmethod
    def of(cls, predicted: Ints, labels: Ints, missing: Sequence[int]) -> Recall:
        shares = np.bincount(labels, predicted == labels) / np.bincount(labels)
        unseen = np.isin(np.arange(len(shares)), missing)
        return cls(
            float(shares[unseen].mean()) if missing else np.nan, shares[~unseen].mean().item()
        )

    @classmethod
    def mean(cls, runs: Sequence[Recall]) -> Recall:
        return cls(*np.mean([(run.missing, run.seen) for run in runs], axis=0).tolist())


def toy_recall(toy: MissingToy, seed: int, settings: Mapping[str, Any]) -> Recall:
    """Of a `PolycodeRanker` with these settings."""
    rows = toy.draw(seed, _TEST_ROWS)
    training, test = rows.keeping(~rows.held_out), rows.keeping(rows.held_out)
    grades = toy.grades(training.X, training.labels)
    return Recall.of(
        _predicted(training.X, grades, test.X, seed, settings), test.labels, toy.missing
    )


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


def hidden_class_recalls(
    rows: LabelledRows, hidden: int, near_share: float, settings: Mapping[str, Any], seed: int
) -> dict[str, Recall]:
    """Hide one class of real data. Half of each class is kept for scoring.

    The hidden class's other half gives its centre, and nothing else. For each class, the nearest
    `near_share` of the other classes' training rows get grade 1.
    """
    order = np.random.default_rng(seed).permutation(len(rows.X))
    is_test = np.zeros(len(rows.X), dtype=bool)
    for label in range(rows.n_classes):
        is_test[order[rows.labels[order] == label][1::2]] = True
    trains = ~is_test & (rows.labels != hidden)
    Z = Standardiser.fit(rows.X[trains])(rows.X)
    centres = [Z[~is_test & (rows.labels == c)].mean(axis=0) for c in range(rows.n_classes)]

    labels, distances = rows.labels[trains], scipy.spatial.distance.cdist(Z[trains], centres)
    radii = [np.quantile(distances[labels != c, c], near_share) for c in range(rows.n_classes)]
    grades = own_and_near(labels, distances <= radii)
    predictions = {
        "With grades": _predicted(Z[trains], grades, Z[is_test], seed, settings),
        "Without grades": _predicted(Z[trains], grades // 2, Z[is_test], seed, settings),
        "Nearest centre": scipy.spatial.distance.cdist(Z[is_test], centres).argmin(axis=1),
    }
    return {
        name: Recall.of(predicted, rows.labels[is_test], [hidden])
        for name, predicted in predictions.items()
    }


def _predicted(
    X: Floats, grades: Floats, new: Floats, seed: int, settings: Mapping[str, Any]
) -> Ints:
    from polycode.estimators.ranker import PolycodeRanker
    from polycode.estimators.watching import watching

    # A class that is never relevant is the point of these experiments.
    with watching():
        return PolycodeRanker(random_state=seed, **settings).fit(X, grades).predict_best(new)
