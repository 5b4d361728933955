"""The random forest that a user's fit is judged against."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.utils import Tags

from polycode.arrays import Floats, Matrix, is_sparse, large_offsets
from polycode.data.sparse_features import telling_features
from polycode.estimators.inputs.rows import sparse_rows
from polycode.evaluation.answers import Answers

# Beyond this, each tree of the forest draws this many rows, so that it fits in memory.
FOREST_ROWS = 50_000
# Each node of a tree holds a number for each class.
_MOST_ENTRIES = 30_000_000
# Of sparse features it gets the most telling. With all, trees are slower and no better.
_SPARSE_FEATURES = 5000


def forest_size(n_rows: int) -> int:
    return 300 if n_rows <= 20_000 else 100


class ReferenceForest(BaseEstimator):
    """For one label a row, or for grades.

    With many rows and classes a whole forest would fill the memory. So `fit` only keeps the rows,
    and `answers` grows the trees a few at a time, asks them, and lets them go.
    """

    def __init__(self, seed: int = 0, balanced: bool = False) -> None:
        self.seed = seed
        self.balanced = balanced

    def fit(self, X: Floats, y: Any) -> Self:
        self.offsets_, self.is_graded_ = large_offsets(X), y.ndim == 2
        if is_sparse(X):
            belonging = (y.fillna(0) if self.is_graded_ else pd.get_dummies(y)).to_numpy(float)
            self.features_ = telling_features(sparse_rows(X), belonging, _SPARSE_FEATURES)
        self.X_ = self._prepared(X)
        if not self.is_graded_:
            self.targets_, self.classes_ = pd.factorize(y.to_numpy(dtype=object), sort=True)
            return self
        self.classes_, grades = y.columns.to_numpy(), y.fillna(y.mean()).fillna(0).to_numpy()
        # The second half predicts relevance, from which label sets follow.
        self.targets_ = grades if np.isin(y.fillna(0), (0, 1)).all() else np.c_[grades, grades > 0]
        return self

    def answers(self, X: Floats) -> Answers:
        new, k = self._prepared(X), len(self.classes_)
        values = np.zeros((X.shape[0], 1))
        for part, n_parts in self._parts():
            predict = part.predict if self.is_graded_ else part.predict_proba
            values = values + predict(new) / n_parts
        sets = values[:, -k:] > 0.5 if self.is_graded_ else None
        return Answers(self.classes_, values[:, :k], sets)

    def rough_importances(self) -> Floats:
        """Of each feature, to the first few trees."""
        return next(self._parts())[0].feature_importances_

    def _parts(self) -> Iterator[tuple[Any, int]]:
        """Each small forest, with the number of them."""
        n_rows = self.X_.shape[0]
        n_trees = 25 if n_rows <= 5000 else 5
        if n_trees * min(n_rows, FOREST_ROWS) * len(self.classes_) > _MOST_ENTRIES:
            n_trees = 1
        n_parts = forest_size(n_rows) // n_trees
        for seed in np.random.default_rng(self.seed).integers(2**31, size=n_parts):
            if self.is_graded_:
                part = RandomForestRegressor(n_trees)
            else:
                part = RandomForestClassifier(
                    n_trees, class_weight="balanced" if self.balanced else None
                )
            drawn = FOREST_ROWS if n_rows > FOREST_ROWS else None
            part.set_params(max_features="sqrt", max_samples=drawn, random_state=seed)
            yield part.fit(self.X_, self.targets_), n_parts

    def _prepared(self, X: Matrix) -> Matrix:
        """In single precision, as trees want it."""
        if not is_sparse(X):
            return np.clip(X - self.offsets_, -3e38, 3e38).astype(np.float32)
        rows = sparse_rows(X)[:, self.features_]
        rows.data = np.clip(rows.data, -3e38, 3e38).astype(np.float32)
        return rows

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
