"""Which columns matter: how much the loss on held-out rows rises when one is shuffled."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Floats, is_sparse
from polycode.data.sparse_features import cells_of, telling_features, with_cells
from polycode.evaluation.answers import answers_of
from polycode.evaluation.inspection.map_evidence import membership_of
from polycode.evaluation.measures import loss_of
from polycode.evaluation.peers.forest import ReferenceForest
from polycode.evaluation.splits import Splits

MOST_COLUMNS = 60
_LEAST_ROWS, _MOST_ROWS = 150, 400


def importance_of_columns(model: Any, splits: Splits, fold: int) -> pd.Series:
    """For the pipeline of that fold. A category's features move as one.

    In a wide table, only the columns that a small forest uses most are tried, and in a sparse one
    those whose presence says most.
    """
    encoder, estimator, rng = model[0], model[-1], np.random.default_rng(0)
    data, held_out, training = splits.data, splits.held_out[fold], splits.training(fold)
    rows = np.resize(rng.permutation(held_out), np.clip(len(held_out), _LEAST_ROWS, _MOST_ROWS))
    X = encoder.transform(splits.tested.X.iloc[rows])
    y = splits.tested.y.iloc[rows].reset_index(drop=True)

    def loss(rows: Floats) -> float:
        return float(pd.Series(loss_of(data.task).of_rows(y, answers_of(estimator, rows))).mean())

    if is_sparse(X):
        belonging = membership_of(data, list(data.class_counts.index))[training]
        telling = telling_features(data.X[training], belonging, MOST_COLUMNS)
        cells, plain = cells_of(X, telling, data.origin.first_index or 0), loss(X)
        return pd.Series(
            {
                name: loss(with_cells(X, feature[None], rng.permutation(values)[:, None])) - plain
                for feature, (name, values) in zip(telling, cells.items(), strict=True)
            }
        )
    features = np.split(np.arange(X.shape[1]), np.cumsum(encoder.sizes())[:-1])
    tried = np.arange(len(features))
    if len(tried) > MOST_COLUMNS:
        forest = ReferenceForest(splits.seed)
        forest.fit(encoder.transform(data.X.iloc[training]), data.y.iloc[training])
        use = forest.rough_importances()
        tried = np.argsort([-use[own].sum() for own in features], kind="stable")[:MOST_COLUMNS]
    plain, rises = loss(X), {}
    for column in tried:
        shuffled, own = X.copy(), features[column]
        shuffled[:, own] = X[:, own][rng.permutation(len(X))]
        rises[encoder.columns_[column]] = loss(shuffled) - plain
    return pd.Series(rises)
