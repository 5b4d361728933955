"""The order that scores put classes in, and how well it agrees with grades."""

from __future__ import annotations

import numpy as np

from polycode.arrays import Floats, Ints, row_blocks
from polycode.solver.graded import ordered_pairs


def ranks_of(scores: Floats) -> Ints:
    """1 for the top score of each row. A tie goes to the earlier class."""
    return np.argsort(-scores, axis=1, kind="stable").argsort(axis=1) + 1


def share_in_order(grades: Floats, scores: Floats, weights: Floats | None = None) -> float:
    """The mean over rows of the share of their ordered pairs that the scores get right.

    A tie counts half. Rows that order no pair are left out; with no others, the result is NaN.
    """
    right, counts = np.zeros((2, len(grades)))
    for block in row_blocks(len(grades), 1 + 10**7 // grades.shape[1] ** 2):
        part = scores[block]
        row, better, worse = ordered_pairs(grades[block])
        credit = (1 + np.sign(part[row, better] - part[row, worse])) / 2
        right[block] = np.bincount(row, credit, len(part))
        counts[block] = np.bincount(row, minlength=len(part))
    weights = (counts > 0) * (np.ones(len(grades)) if weights is None else weights)
    if not weights.any():
        return np.nan
    return float(np.average(right / np.maximum(counts, 1), weights=weights))
