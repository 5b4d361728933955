"""Linear hypotheses: h(x) is one standardised feature."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polycode.arrays import Floats, Ints, Standardiser, is_sparse
from polycode.learners.dictionary import DictionarySearch
from polycode.learners.projections import ProjectionSearch
from polycode.learners.protocol import Rows
from polycode.learners.storable import storable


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
        return (
            f"whether “{feature_names[feature]}” is far {'above' if is_high else 'below'} the rest"
        )
