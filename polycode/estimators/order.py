"""The order that scores put classes in, and how well it agrees with grades."""

from __future__ import annotations

import numpy as np

from polycode.arrays import Floats, Ints, row_blocks
from polycode.solver.graded import ordered_pairs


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
