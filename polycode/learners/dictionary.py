"""Exhaustive search over a finite family, by a table of its values on the training rows."""

from __future__ import annotations

import numpy as np

from polycode.arrays import Floats, Ints, blockwise
from polycode.learners.protocol import Hypotheses, Rows


class DictionarySearch:
    def __init__(self, hypotheses: Hypotheses, rows: Rows) -> None:
        self.hypotheses = hypotheses
        # A large table is priced at the speed of memory, and no proof at that size needs 16 digits.
        large = len(rows.X) * len(hypotheses) > 10**7
        self._table = blockwise(hypotheses.values, rows.X, np.float32 if large else np.float64)

    def correlations(self, pull: Floats) -> Floats:
        return self._table.T @ pull.astype(self._table.dtype, copy=False)


def sample_rows(rows: Rows, count: int) -> Ints:
    """All rows if there are at most `count`, otherwise that many, drawn by weight."""
    if len(rows.X) <= count:
        return np.arange(len(rows.X))
    chances = rows.weights / rows.weights.sum()
    return np.sort(rows.rng.choice(len(rows.X), count, replace=False, p=chances))
