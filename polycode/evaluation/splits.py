"""A table with the rows that each fold holds out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from polycode.arrays import Ints
from polycode.data.dataset import Dataset
from polycode.data.errors import DataError, counted
from polycode.data.targets import Task
from polycode.splitting.splitter import Splitter

N_FOLDS = 5
# Past this many rows, one held-out fifth measures as closely as five folds of a smaller table.
_MANY_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Splits:
    """`rows` are those of `data` that take part, and `held_out` has the rows that each fold tests.

    With a `test` file there is one fold, which trains on all the data and tests that file's rows.
    """

    data: Dataset
    rows: Ints
    held_out: list[Ints]
    seed: int
    test: Dataset | None = None

    @classmethod
    def of_all_rows(
        cls, data: Dataset, n_folds: int | None = None, seed: int = 0, test: Dataset | None = None
    ) -> Splits:
        """With `n_folds` 1, one fold of five. By default their number suits the data's size."""
        rows = np.arange(len(data.X))
        if test is not None:
            return cls(data, rows, [np.arange(len(test.X))], seed, test)
        n_folds = n_folds or (N_FOLDS if len(rows) <= _MANY_ROWS else 1)
        strata = pd.factorize(data.y)[0] if data.task is Task.CLASSES else np.zeros_like(rows)
        folds = held_out_rows(strata, n_folds if n_folds > 1 else N_FOLDS, seed)
        return cls(data, rows, folds[:n_folds], seed)

    @classmethod
    def of_a_sample(
        cls, data: Dataset, n_folds: int = N_FOLDS, seed: int = 0, most_rows: int = _MANY_ROWS
    ) -> Splits:
        """Past `most_rows`, a random part of the data that keeps every class."""
        firsts = ~data.y.duplicated().to_numpy()
        order = np.lexsort([np.random.default_rng(seed).random(len(firsts)), ~firsts])
        rows = np.sort(order[:most_rows])
        labels = data.class_counts.index.get_indexer(data.y.iloc[rows])
        return cls(data, rows, [rows[own] for own in held_out_rows(labels, n_folds, seed)], seed)

    def __len__(self) -> int:
        return len(self.held_out)

    @property
    def tested(self) -> Dataset:
        return self.test or self.data

    @property
    def description(self) -> str:
        rows = counted(sum(map(len, self.held_out)), "row")
        if self.test is not None:
            return f"the {rows} of the test file"
        if len(self) == 1:
            return f"a held-out fifth, {rows}"
        return f"{rows}, by {len(self)}-fold cross-validation"

    def training(self, fold: int) -> Ints:
        return self.rows if self.test else np.setdiff1d(self.rows, self.held_out[fold])


def held_out_rows(labels: Ints, n_folds: int, seed: int) -> list[Ints]:
    held_out = [test for _, test in Splitter(n_folds, seed).split(labels, labels)]
    if not held_out:
        raise DataError("Every class has only one row, so no row can be held out for testing.")
    return held_out
