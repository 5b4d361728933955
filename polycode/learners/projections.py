"""The linear family for sparse rows: h(x) = v . z(x), for any v of length 1.

Words each say a little, so thousands must count at once, which single features would make dear.
The least sum of alpha that makes f(x) = W' z(x) of these functions is the trace norm of W.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from polycode.arrays import Floats, Ints, Matrix, Standardiser, frozen
from polycode.checks import listed
from polycode.learners.protocol import Rows
from polycode.learners.storable import storable


@storable("projections")
@dataclass(frozen=True, eq=False)
class Projections:
    """`feature` lists those that training had. Each column of `vectors` is a v over them."""

    standardise: Standardiser
    feature: Ints
    vectors: Floats

    def __len__(self) -> int:
        return self.vectors.shape[1]

    def values(self, X: Matrix) -> Floats:
        used = X if len(self.feature) == X.shape[1] else X[:, self.feature]
        return self.standardise(used) @ self.vectors

    def take(self, indices: Ints) -> Projections:
        return replace(self, vectors=np.ascontiguousarray(self.vectors[:, indices]))

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        most = self.feature[np.argsort(-np.abs(self.vectors[:, index]))[:3]]
        return f"a sum of features, led by {listed(f'“{feature_names[j]}”' for j in most)}"


class ProjectionSearch:
    def __init__(self, rows: Rows) -> None:
        X: Matrix = rows.X
        self._feature = np.flatnonzero(np.bincount(X.indices, minlength=X.shape[1]))
        used = X if len(self._feature) == X.shape[1] else X[:, self._feature]
        standardise = Standardiser.fit(used, rows.weights)
        self._Z = standardise(used)
        # With rows of length 1, C means the same for counts as for shares.
        length = np.average(self._Z.power(2).sum(axis=1), weights=rows.weights) ** 0.5 or 1.0
        self._Z.data /= length
        # Products are faster if they jump about in the shorter of their two dense tables.
        self._Z = self._Z.tocsc() if used.shape[0] < used.shape[1] else self._Z
        self._standardise = replace(standardise, scale=frozen(standardise.scale * length))

    @property
    def width(self) -> int:
        return len(self._feature)

    def along(self, vectors: Floats) -> Projections:
        return Projections(self._standardise, self._feature, vectors)

    def product(self, vectors: Floats) -> Floats:
        return self._table(vectors) @ vectors

    def correlations(self, pull: Floats) -> Floats:
        return self._table(pull).T @ pull

    def squares(self, mass: Floats) -> Floats:
        return self._table(mass).power(2).T @ mass

    def train(self, targets: Floats) -> Projections:
        best = self.correlations(targets[:, None])
        return self.along(best / (np.linalg.norm(best) or 1))

    def _table(self, factor: Floats) -> Matrix:
        """SciPy would convert it anew for every product."""
        self._Z = self._Z.astype(factor.dtype, copy=False)
        return self._Z
