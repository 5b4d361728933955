"""Which rows are held out. Rare classes never break a split."""

from __future__ import annotations

import numpy as np
import pandas as pd

from polycode.arrays import Ints
from polycode.data.dataset import Dataset
from polycode.data.errors import DataError
from polycode.data.targets import Task

N_FOLDS = 5
# Past this many rows, one held-out fifth measures as closely as five folds of a smaller table.
_MANY_ROWS = 5000


def held_out_rows(data: Dataset, n_folds: int | None, seed: int) -> list[Ints]:
    """The rows that each fold tests. With `n_folds` 1, one fold of five."""
    count = len(data.X)
    n_folds = n_folds or (N_FOLDS if count <= _MANY_ROWS else 1)
    strata = pd.factorize(data.y)[0] if data.task is Task.CLASSES else np.zeros(count, dtype=int)
    return dealt(strata, n_folds if n_folds > 1 else N_FOLDS, seed)[:n_folds]


def dealt(labels: Ints, n_folds: int, seed: int) -> list[Ints]:
    """Each class's rows are dealt to the folds in turn, and a class's only row is never held out.

    So every class is in every training set. scikit-learn's StratifiedKFold does not promise that.
    """
    order = np.lexsort([np.random.default_rng(seed).random(len(labels)), labels])
    order = order[np.bincount(labels)[labels[order]] > 1]
    if len(order) == 0:
        raise DataError("Every class has only one row, so no row can be held out for testing.")
    return [np.sort(order[fold::n_folds]) for fold in range(min(n_folds, len(order)))]
