"""What one class claims of some labelled rows: how much of its own, and at whose cost."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Bools, Ints
from polycode.evaluation.estimates import Estimate


@dataclass(frozen=True)
class Claims:
    """It has `n_own` rows, and claims `count`. `others` is the other classes' mean recall.

    It takes the most from the `payer`: `paid` of that class's `n_payers` rows.
    """

    count: int
    n_own: int
    recall: Estimate
    precision: Estimate
    others: float
    payer: str = ""
    paid: int = 0
    n_payers: int = 0

    @classmethod
    def of(cls, name: str, predicted: Any, truth: Any, groups: Ints) -> Claims:
        is_right, is_own, is_claimed = predicted == truth, truth == name, predicted == name

        def right_among(rows: Bools) -> Estimate:
            return Estimate.within(np.where(rows, is_right, np.nan), groups, 0, 1)

        others = float(pd.Series(is_right[~is_own]).groupby(truth[~is_own]).mean().mean())
        sizes = int(is_claimed.sum()), int(is_own.sum())
        found = *sizes, right_among(is_own), right_among(is_claimed), others
        payers, paid = np.unique(truth[is_claimed & ~is_own], return_counts=True)
        if not len(payers):
            return cls(*found)
        payer = str(payers[paid.argmax()])
        return cls(*found, payer, int(paid.max()), int(np.sum(truth == payer)))
