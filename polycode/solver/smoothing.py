"""The slack term of J, smoothed: max(0, shortfalls) becomes mu log(1 + sum exp(shortfall / mu)).

Scores and pulls are (k, m) here, so that every reduction runs along whole rows of memory.
"""

from __future__ import annotations

from typing import Protocol

import numpy as np
from numpy.typing import DTypeLike

from polycode.arrays import Floats
from polycode.solver.preferences import Preferences

# exp of this is nothing beside 1, and still far from the subnormal numbers that slow a processor.
_FLOOR = -30.0


class SmoothSlack(Protocol):
    def __call__(self, scores: Floats, mu: float) -> tuple[float, Floats]:
        """The value, and minus its gradient by the scores. `scores` may be overwritten."""


def smooth_slack(preferences: Preferences, dtype: DTypeLike) -> SmoothSlack:
    """The fastest form that fits the preferences' shape."""
    if _one_winner_each(preferences):
        return OneWinnerSlack(preferences, dtype)
    return GroupSlack(preferences)


class GroupSlack:
    """For any preferences."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def __call__(self, scores: Floats, mu: float) -> tuple[float, Floats]:
        preferences = self._preferences
        group, starts, cost = preferences.group, preferences.starts, preferences.cost
        shortfalls = preferences.shortfalls(scores.T) / mu
        top = np.maximum(np.maximum.reduceat(shortfalls, starts), 0)
        terms = np.exp(np.maximum(shortfalls - top[group], _FLOOR))
        sums = np.add.reduceat(terms, starts) + np.exp(-top)
        pull = preferences.class_pull(terms * (cost / sums)[group])
        return float(mu * cost @ (top + np.log(sums))), pull.T.astype(scores.dtype)


class OneWinnerSlack:
    """For rows that each prefer one class to all others: a softmax, with no indexing."""

    def __init__(self, preferences: Preferences, dtype: DTypeLike) -> None:
        n_rows = preferences.n_rows
        self._winner = preferences.better[preferences.starts] * n_rows + np.arange(n_rows)
        self._margin = float(preferences.margin[0])
        self._cost = preferences.cost.astype(dtype)

    def __call__(self, scores: Floats, mu: float) -> tuple[float, Floats]:
        flat = scores.reshape(-1)
        flat[self._winner] -= self._margin
        scores -= scores.max(axis=0)
        scores *= 1 / mu
        own = flat[self._winner]
        np.exp(np.maximum(scores, _FLOOR, out=scores), out=scores)
        sums = scores.sum(axis=0)
        scores *= -self._cost / sums
        flat[self._winner] += self._cost
        return mu * float(self._cost @ (np.log(sums) - own)), scores


def _one_winner_each(preferences: Preferences) -> bool:
    n_rows, n_others = preferences.n_rows, preferences.n_classes - 1
    if len(preferences) != n_rows * n_others:
        return False
    row, better, worse, group = (
        array.reshape(n_rows, n_others)
        for array in (preferences.row, preferences.better, preferences.worse, preferences.group)
    )
    others = np.arange(n_others)
    return bool(
        np.all(row == np.arange(n_rows)[:, None])
        and np.all(group == row)
        and np.all(better == better[:, :1])
        and np.all(worse == others + (others >= better))
        and np.ptp(preferences.margin) == 0
    )
