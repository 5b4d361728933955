"""Runs of rows that follow one another and are alike, as the frames of a recording are.

Rows are compared only within their class, so sorting a table by class makes no run.
"""

from __future__ import annotations

import numpy as np
import scipy

from polycode.arrays import Bools, Floats, Ints, dense_view, is_sparse

_LEAST_PAIRS, _MOST_PAIRS, _MOST_CELLS = 30, 4000, 1_000_000
# More would take longer than a fit to such rows does.
_MOST_SPARSE_PAIRS = 800
# How often a row must be nearer to the next than to a random one. Sorting by a feature does that
# a little, and among many features some one does by chance.
_NEARER, _NEARER_IF_SORTED, _NEARER_IN_ONE_FEATURE = 0.58, 0.68, 0.78
_STANDARD_ERRORS = 4.5
_RIVALS = 5
_MOST_FEATURES, _MOST_KEYS = 32, 30
# A cut is judged by the pairs that it parts, up to this many rows of their class apart.
_REACH = 4
# Of a class, one run should hold no more than the first share, and must hold less than the second.
_USUAL_SHARE, _MOST_SHARE = 0.125, 0.7


def runs_of(X: Floats, y: Ints) -> Ints | None:
    """Each row's run, or None if the order of the rows says nothing about them."""
    X, most = dense_view(X), _MOST_SPARSE_PAIRS if is_sparse(X) else _MOST_PAIRS
    if not len(features := _dependent_features(X, y, most)):
        return None
    return cut_into_runs(_cut_costs(scaled(X[:, features]), y), y)


def periods_of(X: Floats, y: Ints, times: Floats, *, always: bool = False) -> Ints | None:
    """Runs in the order of time. Equal times share a run, and gaps come last."""
    order = np.lexsort([np.random.default_rng(0).random(len(y)), times])
    X, y = X[order], y[order]
    if len(features := _dependent_features(X, y)):
        costs = _cut_costs(scaled(X[:, features]), y)
    elif always:
        costs = np.ones(len(y) - 1)
    else:
        return None
    return cut_into_runs(np.where(np.diff(times[order]) == 0, np.inf, costs), y)[np.argsort(order)]


def scaled(X: Floats) -> Floats:
    """So that neither a unit nor a wild value decides a distance."""
    sample = X[:: len(X) // 5000 + 1]
    low, middle, high = np.quantile(sample, [0.05, 0.5, 0.95], axis=0)
    spread = np.where(high > low, high - low, np.ptp(sample, axis=0))
    return np.clip((X - middle) / np.where(spread > 0, spread, np.inf), -1.5, 1.5)


def _dependent_features(X: Floats, y: Ints, most_pairs: int = _MOST_PAIRS) -> Ints:
    """The features in which neighbours are the most alike, or none if they are not clearly so."""
    order, rng = np.argsort(y, kind="stable"), np.random.default_rng(0)
    clocks = _clocks(X)
    keys, blocks = _sorting(X, y, order, clocks)
    features = np.setdiff1d(np.flatnonzero(~clocks), keys)
    places = np.flatnonzero(np.diff(blocks) == 0)
    # A row's neighbour must have rivals.
    places = places[np.bincount(blocks)[blocks[places]] > 3]
    if len(places) < _LEAST_PAIRS or not len(features):
        return np.zeros(0, dtype=int)
    most = int(np.clip(_MOST_CELLS // X.shape[1], 300, most_pairs))
    places = rng.permutation(places)[:most]
    starts, sizes = np.searchsorted(blocks, blocks[places]), np.bincount(blocks)[blocks[places]]
    rivals = starts + (places - starts + rng.integers(2, sizes, (_RIVALS, len(places)))) % sizes
    rows = order[np.r_[places, places + 1, rivals.ravel()]]

    def gaps_in(Z: Floats) -> Floats:
        own, *others = scaled(Z).reshape(-1, len(places), len(features))
        return np.abs(others - own)

    gaps = gaps_in(Z := X[np.ix_(rows, features)])
    is_dependent = _are_nearer(gaps, _NEARER_IF_SORTED if keys else _NEARER)
    if keys and is_dependent.any():
        for key in keys[:_MOST_KEYS]:
            Z = _less_trend(Z, X[rows, key], np.tile(blocks[places], 2 + _RIVALS))
        is_dependent &= _are_nearer(gaps_in(Z), _NEARER_IF_SORTED)
    if not is_dependent.any():
        return np.zeros(0, dtype=int)
    gains = gaps[1:].mean(axis=(0, 1)) - gaps[0].mean(axis=0)
    best = np.argsort(-gains)[:_MOST_FEATURES]
    return features[best[gains[best] > gains.max() / 4]]


def _are_nearer(gaps: Floats, least: float) -> Bools:
    """Whether the first gaps are clearly the smallest: in all features together, then in each."""
    gaps = np.concatenate([gaps.sum(axis=2, keepdims=True), gaps], axis=2)
    wins = (1 + np.sign(gaps[1:] - gaps[0]).mean(axis=0)) / 2
    by_chance = 0.5 + _STANDARD_ERRORS * wins.std(axis=0) / len(wins) ** 0.5
    needed = np.r_[least, np.full(wins.shape[1] - 1, _NEARER_IN_ONE_FEATURE)]
    return wins.mean(axis=0) > np.maximum(needed, by_chance)


def _less_trend(Z: Floats, key: Floats, blocks: Ints) -> Floats:
    """What is left of the features in each block, after a straight line in the key."""
    members = scipy.sparse.csr_array((np.ones(len(key)), (blocks, np.arange(len(key)))))
    key = key - (members @ key)[blocks] / members.sum(axis=1)[blocks]
    key = np.where(np.abs(key) > 1e-9 * np.abs(key).max(), key, 0)
    slopes = members @ (key[:, None] * Z) / np.maximum(members @ key**2, 1e-300)[:, None]
    return Z - slopes[blocks] * key[:, None]


def _clocks(X: Floats) -> Bools:
    """Features that rise or fall in even steps. Those of a sorted measurement are uneven."""
    steps = np.diff(X[:1000], axis=0)
    usual = np.median(steps, axis=0) if len(steps) else np.zeros(X.shape[1])
    is_even = np.sum(np.abs(steps - usual) < 0.4 * np.abs(usual), axis=0) > 0.55 * len(steps)
    return is_even & (np.sum(steps * np.sign(usual) > 0, axis=0) > 0.9 * len(steps))


def _sorting(X: Floats, y: Ints, order: Ints, clocks: Bools) -> tuple[list[int], Ints]:
    """The features by which the classes are sorted, and blocks in which that sorting hardly shows.

    The blocks are numbered along `order`. Without sorting, they are the classes.
    """
    tied = same_class = np.diff(y[order]) == 0
    keys: list[int] = []
    while len(keys) < _MOST_KEYS:
        places = np.flatnonzero(tied)
        places = places[:: len(places) * X.shape[1] // _MOST_CELLS + 1]
        steps = X[order[places + 1]] - X[order[places]]
        rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
        # Gaps may have been sorted last and then filled.
        goes_one_way = np.minimum(rises, falls) <= 0.03 * np.maximum(rises, falls)
        changes = (rises + falls) * (goes_one_way & ~clocks)
        if changes.max() < (3 if keys else 1):
            break
        # A feature that only follows the key, as its square does, is no run either.
        keys += np.flatnonzero(changes >= 0.9 * changes.max()).tolist()
        tied = tied & (np.diff(X[order, changes.argmax()]) == 0)
    place = np.arange(len(y))
    first_of_class, first_of_tie = (
        np.maximum.accumulate(place * np.r_[False, ~same]) for same in (same_class, tied)
    )
    windows = (first_of_tie - first_of_class) // np.maximum(np.bincount(y)[y[order]] // 10, 12)
    return keys, np.r_[0, np.cumsum(~same_class | (np.diff(windows) != 0))]


def _cut_costs(Z: Floats, y: Ints) -> Floats:
    """For the gap after each row: how alike the rows are that a cut there would part.

    It is about 1 at a usual gap, and 0 where they are as unlike as any two of their class.
    """
    order, rng = np.argsort(y, kind="stable"), np.random.default_rng(0)
    labels, k = y[order], y.max() + 1

    def class_means(values: Floats, of: Ints) -> Floats:
        return np.bincount(of, values, k) / np.maximum(np.bincount(of, minlength=k), 1)

    apart = np.abs(Z[order] - Z[np.lexsort([rng.random(len(y)), y])]).sum(axis=1)
    usual = class_means(apart, labels) + 1e-12
    follows = np.diff(labels) == 0
    stride = np.exp(class_means(np.log(np.diff(order)[follows]), labels[1:][follows]))
    likeness, counts = np.zeros(len(y)), np.zeros(len(y))
    for lag in range(1, _REACH + 1):
        first, last = order[:-lag], order[lag:]
        # Where a class comes back after a long absence, it begins anew.
        linked = (y[first] == y[last]) & (last - first <= 4 * lag * stride[y[first]])
        first, last = first[linked], last[linked]
        share = np.abs(Z[first] - Z[last]).sum(axis=1) / usual[y[first]]
        for total, values in [(likeness, -np.log(np.clip(share, 0.05, 1.5))), (counts, 1)]:
            total[first] += values
            total[last] -= values
    costs = (np.cumsum(likeness) / np.maximum(np.cumsum(counts), 1))[:-1]
    return np.maximum(costs / max(float(np.median(costs)), 1e-9), 0)


def cut_into_runs(costs: Floats, y: Ints) -> Ints:
    """Cut at breaks, which are gaps that cost little. Where a class has none, cut it all the same.

    A gap of infinite cost is never cut.
    """
    nearby = scipy.ndimage.minimum_filter1d(costs, 2 * _REACH + 1)
    is_break, sizes = (costs < 0.5) & (costs == nearby), np.maximum(np.bincount(y), 1)
    is_first, waiting = np.zeros(len(y), dtype=bool), [(0, len(y), False)]
    while waiting:
        start, end, is_forced = waiting.pop()
        counts = np.bincount(y[start:end], minlength=len(sizes))
        shares = counts / sizes * (counts > 1)
        # The rows of a rare class are no reason to cut those around them into shreds.
        crowded = np.flatnonzero(shares > np.maximum(_USUAL_SHARE, 0.8 * _REACH / sizes))
        if not len(crowded):
            continue
        own = y[start:end] == (label := crowded[counts[crowded].argmax()])
        before = np.cumsum(own)[:-1] / counts[label]
        allowed = (before > 0) & (before < 1) & np.isfinite(costs[start : end - 1])
        if (breaks := allowed & is_break[start : end - 1]).any():
            allowed = breaks
        elif not (allowed.any() and (is_forced or shares[label] > _MOST_SHARE)):
            continue
        off_centre = np.abs(before - 0.5) * (2 if breaks.any() else 4)
        prices = np.where(allowed, costs[start : end - 1] + off_centre, np.inf)
        cut = start + 1 + int(prices.argmin())
        is_first[cut], is_forced = True, is_forced or not breaks.any()
        waiting += [(start, cut, is_forced), (cut, end, is_forced)]
    return np.cumsum(is_first)
