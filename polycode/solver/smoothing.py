"""The slack term of J, smoothed: max(0, shortfalls) becomes mu log(1 + sum exp(shortfall / mu)).

Scores and pulls are (k, m) here, so that every reduction runs along whole rows of memory.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy
from numpy.typing import DTypeLike

from polycode.arrays import Bools, Floats
from polycode.solver.preferences import LabelPreferences, Preferences

# exp of this is nothing beside 1, and still far from the subnormal numbers that slow a processor.
_FLOOR = -30.0
# From scores, which it may overwrite, and mu: the value, and minus its gradient by the scores.
SmoothSlack = Callable[[Floats, float], tuple[float, Floats]]
SlackBlocks = list[tuple[slice, SmoothSlack]]


def slack_blocks(preferences: Preferences, dtype: DTypeLike) -> SlackBlocks:
    return [(rows, smooth_slack(own, dtype)) for rows, own in preferences.blocks]


def smooth_slack(preferences: Preferences, dtype: DTypeLike) -> SmoothSlack:
    """The fastest form that fits the preferences' shape."""
    if isinstance(preferences, LabelPreferences) or _one_winner_each(preferences):
        return OneWinnerSlack(preferences, dtype)
    single = np.diff(preferences.starts, append=len(preferences)) == 1
    parts: list[SmoothSlack] = []
    if single.any():
        parts.append(PairSlack(preferences.of_groups(single), dtype))
    if not single.all():
        rest = preferences.of_groups(~single)
        parts.append(TwoSetSlack(rest, dtype) if _two_sets_each(rest) else GroupSlack(rest))
    return parts[0] if len(parts) == 1 else partial(_summed, parts)


def _summed(parts: list[SmoothSlack], scores: Floats, mu: float) -> tuple[float, Floats]:
    (value, pull), (more_value, more_pull) = parts[0](scores.copy(), mu), parts[1](scores, mu)
    return value + more_value, pull + more_pull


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


class PairSlack:
    """For preferences that each have a slack of their own: a softplus of a sparse product."""

    def __init__(self, preferences: Preferences, dtype: DTypeLike) -> None:
        n_rows, count = preferences.n_rows, len(preferences)
        places = np.column_stack([preferences.better, preferences.worse]) * n_rows
        places += preferences.row[:, None]
        signs = np.tile(np.array([1, -1], dtype), count)
        self._leads = scipy.sparse.csr_array(
            (signs, places.ravel(), np.arange(0, 2 * count + 1, 2)),
            shape=(count, preferences.n_classes * n_rows),
        )
        self._pulls = self._leads.T
        self._margin, self._cost = preferences.margin.astype(dtype), preferences.cost.astype(dtype)

    def __call__(self, scores: Floats, mu: float) -> tuple[float, Floats]:
        shortfalls = (self._margin - self._leads @ scores.reshape(-1)) / mu
        capped = np.clip(shortfalls, _FLOOR, -_FLOOR)
        terms = np.exp(capped)
        value = self._cost @ (np.log1p(terms) + np.maximum(shortfalls - capped, 0))
        pull = self._pulls @ (self._cost * terms / (1 + terms))
        return mu * float(value), pull.reshape(scores.shape)


class TwoSetSlack:
    """For rows that each prefer every class of one set to every class of another.

    The sum over pairs is then a product of two sums over classes, so its cost is k and not k^2.
    """

    def __init__(self, preferences: Preferences, dtype: DTypeLike) -> None:
        rows = preferences.row[preferences.starts]
        self._margin = float(preferences.margin[0])
        self._cost = np.zeros(preferences.n_rows, dtype)
        self._cost[rows] = preferences.cost
        sets = _sets(preferences)
        # A row with no preferences has no cost, but its sums must still be finite.
        sets[:, 0, ~sets[0].any(axis=0)] = True
        self._inside = sets.astype(dtype)
        self._outside = np.where(sets, 0, -np.inf).astype(dtype)

    def __call__(self, scores: Floats, mu: float) -> tuple[float, Floats]:
        scores *= 1 / mu
        up, log_up = self._softmax(-scores, 0)
        down, log_down = self._softmax(scores, 1)
        shortfalls = self._margin / mu + log_up + log_down
        up -= down
        up *= self._cost * scipy.special.expit(np.maximum(shortfalls, _FLOOR))
        return mu * float(self._cost @ np.logaddexp(0, shortfalls)), up

    def _softmax(self, values: Floats, side: int) -> tuple[Floats, Floats]:
        """Over one of each row's sets, in place: the shares, and the logarithm of the sum."""
        values += self._outside[side]
        top = values.max(axis=0)
        values -= top
        np.exp(np.maximum(values, _FLOOR, out=values), out=values)
        values *= self._inside[side]
        sums = values.sum(axis=0)
        values /= sums
        return values, top + np.log(sums)


class OneWinnerSlack:
    """For rows that each prefer one class to all others: a softmax, with no indexing."""

    def __init__(self, preferences: Preferences, dtype: DTypeLike) -> None:
        n_rows = preferences.n_rows
        if isinstance(preferences, LabelPreferences):
            winners, self._margin = preferences.labels, 1.0
        else:
            winners = preferences.better[preferences.starts]
            self._margin = float(preferences.margin[0])
        self._winner = winners * n_rows + np.arange(n_rows)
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


def _sets(preferences: Preferences) -> Bools:
    """(2, k, m): whether a class is ever the better one in a row, and whether ever the worse."""
    sets = np.zeros((2, preferences.n_classes, preferences.n_rows), dtype=bool)
    sets[0, preferences.better, preferences.row] = True
    sets[1, preferences.worse, preferences.row] = True
    return sets


def _two_sets_each(preferences: Preferences) -> bool:
    row, k, rows = preferences.row, preferences.n_classes, preferences.row[preferences.starts]
    distinct = np.all(np.diff((row * k + preferences.better) * k + preferences.worse) > 0)
    one_group_each = np.all(np.diff(rows) > 0) and np.all(rows[preferences.group] == row)
    complete = _sets(preferences).sum(axis=1).prod(axis=0).sum() == len(preferences)
    return bool(distinct and one_group_each and complete and np.ptp(preferences.margin) == 0)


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
