"""Which columns matter: how much the loss on held-out rows rises when one is shuffled."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Floats
from polycode.data.targets import Task
from polycode.evaluation.answers import answers_of
from polycode.evaluation.measures import Estimate, loss_of

MOST_COLUMNS = 60
_LEAST_ROWS, _MOST_ROWS = 150, 400


def importance_of_columns(
    model: Any, encoded: Floats, y: Any, task: Task, hint: Floats
) -> pd.Series:
    """`encoded` are held-out rows after the pipeline's encoder. A category's features move as one.

    In a wide table, only the columns with the most `hint`, one number a feature, are tried.
    """
    encoder, estimator, rng = model[0], model[-1], np.random.default_rng(0)
    rows = np.resize(rng.permutation(len(encoded)), np.clip(len(encoded), _LEAST_ROWS, _MOST_ROWS))
    X, truth = encoded[rows], y.iloc[rows].reset_index(drop=True)

    def loss(rows: Floats) -> float:
        return Estimate.of(loss_of(task).of_rows(truth, answers_of(estimator, rows))).mean

    features = np.split(np.arange(X.shape[1]), np.cumsum(encoder.sizes())[:-1])
    tried = np.argsort([-hint[own].sum() for own in features], kind="stable")[:MOST_COLUMNS]
    plain, rises = loss(X), {}
    for column in tried:
        shuffled, own = X.copy(), features[column]
        shuffled[:, own] = X[:, own][rng.permutation(len(X))]
        rises[encoder.columns_[column]] = loss(shuffled) - plain
    return pd.Series(rises)
