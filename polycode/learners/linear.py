"""Linear hypotheses: h(x) is one standardised feature, or for sparse rows v . z(x), with ||v|| = 1.

Words each say a little, so thousands must count at once, which single features would make dear.
The least sum of alpha that makes f(x) = W' z(x) of such projections is the trace norm of W.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from polycode.arrays import Floats, Ints, Matrix, Standardiser, frozen, is_sparse
from polycode.checks import listed
from polycode.learners.dictionary import DictionarySearch
from polycode.learners.protocol import Rows, storable


@dataclass(frozen=True)
class Linear:
    """One hypothesis per feature, so f is affine and the penalty selects features."""

    def prepare(self, rows: Rows) -> DictionarySearch | ProjectionSearch:
        """Standardise the features, and return a search through them.

        Parameters
        ----------
        rows : Rows
            The training rows, with their weights and a random generator.
        """
        if is_sparse(rows.X):
            return ProjectionSearch(rows)
        standardise = Standardiser.fit(rows.X, rows.weights)
        count = rows.X.shape[1] + len(standardise.flags)
        return DictionarySearch(Features(standardise, np.arange(count)), rows)


@storable("features")
@dataclass(frozen=True, eq=False)
class Features:
    """Past the last feature, the numbers in `feature` go on through the standardiser's flags."""

    standardise: Standardiser
    feature: Ints

    def __len__(self) -> int:
        return len(self.feature)

    def values(self, X: Floats) -> Floats:
        is_flag = self.feature >= X.shape[1]
        chosen = np.where(is_flag, 0, self.feature)
        table = self.standardise.of_features(X[:, chosen], chosen)
        if is_flag.any():
            table[:, is_flag] = self.standardise.flagged(X)[:, self.feature[is_flag] - X.shape[1]]
        return table

    def take(self, indices: Ints) -> Features:
        return Features(self.standardise, self.feature[indices])

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        if (flag := self.feature[index] - len(feature_names)) < 0:
            return f"the feature “{feature_names[self.feature[index]]}”"
        is_high, feature = divmod(self.standardise.flags[flag], len(feature_names))
        side = "above" if is_high else "below"
        return f"whether “{feature_names[feature]}” is far {side} the rest"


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
