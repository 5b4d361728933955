"""Problem (9): the preferences that grades stand for, and how well scores meet them."""

from __future__ import annotations

import numpy as np

from polycode.arrays import Floats, Ints, row_blocks
from polycode.solver.preferences import Preferences

# About 3 GB at the peak of a fit.
MAX_PREFERENCES = 20_000_000


def graded_preferences(grades: Floats, cost: Floats, rho: float) -> Preferences:
    """`grades` is (m, k): 0 is irrelevant, higher is better, and NaN is unknown.

    A row prefers each relevant class to each irrelevant one by 1, with one slack at `cost[row]`.
    Among its relevant classes it prefers each higher grade to each lower by rho; these pairs have
    a slack each, and share `cost[row]` equally.
    """
    row, better, worse = ordered_pairs(grades)
    among_relevant = (grades > 0)[row, worse]
    order = np.argsort(among_relevant, kind="stable")
    row, better, worse = row[order], better[order], worse[order]
    among_relevant = among_relevant[order]

    kind_of_row = row + len(grades) * among_relevant
    opens_group = (np.diff(kind_of_row, prepend=-1) != 0) | among_relevant
    sharing = kind_of_row[opens_group]
    return Preferences(
        row=row,
        better=better,
        worse=worse,
        margin=np.where(among_relevant, rho, 1.0),
        group=np.cumsum(opens_group) - 1,
        cost=cost[row[opens_group]] / np.bincount(sharing)[sharing],
        n_rows=len(grades),
        n_classes=grades.shape[1],
    )


def ordered_pairs(grades: Floats) -> tuple[Ints, Ints, Ints]:
    """Every (row, better, worse) in which both grades are known and the first is higher."""
    total = int(pair_counts(grades).sum())
    if total > MAX_PREFERENCES:
        raise ValueError(
            f"These grades order {total:,} pairs of classes, past the limit of "
            f"{MAX_PREFERENCES:,}. Use fewer rows, or mark some grades unknown (NaN)."
        )
    row, better = np.nonzero(grades > 0)
    parts = []
    for block in np.array_split(np.arange(len(row)), 1 + len(row) * grades.shape[1] // 10**6):
        rows, tops = row[block], better[block]
        entry, worse = np.nonzero(grades[rows] < grades[rows, tops, None])
        parts.append((rows[entry], tops[entry], worse))
    row, better, worse = map(np.concatenate, zip(*parts, strict=True))
    return row, better, worse


def pair_counts(grades: Floats) -> Ints:
    """How many pairs of classes each row orders."""
    ascending = np.sort(grades, axis=1)
    rises = np.diff(ascending, axis=1, prepend=np.inf) > 0
    n_lower = np.maximum.accumulate(rises * np.arange(grades.shape[1]), axis=1)
    return np.sum(n_lower, axis=1, where=~np.isnan(ascending))


def membership(grades: Floats) -> Floats:
    """How much each row belongs to each class, from 0 to 1, going by the order of its grades."""
    relevant = np.where(grades > 0, grades, 0)
    order = np.argsort(relevant, axis=1)
    rises = np.diff(np.take_along_axis(relevant, order, axis=1), axis=1, prepend=0) > 0
    levels = np.empty(grades.shape)
    np.put_along_axis(levels, order, rises.cumsum(axis=1), axis=1)
    return levels / np.maximum(levels.max(axis=1, keepdims=True), 1)


def ranks_of(scores: Floats) -> Ints:
    """1 for the top score of each row. A tie goes to the earlier class."""
    return np.argsort(-scores, axis=1, kind="stable").argsort(axis=1) + 1


def shares_in_order(grades: Floats, scores: Floats) -> Floats:
    """The share of each row's ordered pairs that the scores get right: NaN if it has none.

    A tie counts half.
    """
    right, counts = np.zeros((2, len(grades)))
    for block in row_blocks(len(grades), 1 + 10**7 // grades.shape[1] ** 2):
        part = scores[block]
        row, better, worse = ordered_pairs(grades[block])
        credit = (1 + np.sign(part[row, better] - part[row, worse])) / 2
        right[block] = np.bincount(row, credit, len(part))
        counts[block] = np.bincount(row, minlength=len(part))
    return right / np.where(counts > 0, counts, np.nan)
