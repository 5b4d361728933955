"""Linear hypotheses: h(x) is one standardised feature."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polycode.arrays import Floats, Ints, Standardiser
from polycode.learners.dictionary import DictionarySearch
from polycode.learners.protocol import Rows
from polycode.learners.storable import storable


@dataclass(frozen=True)
class Linear:
    """One hypothesis per feature, so f is affine and the penalty selects features."""

    def prepare(self, rows: Rows) -> DictionarySearch:
        """Standardise the features, and return a search through them.

        Parameters
        ----------
        rows : Rows
            The training rows, with their weights and a random generator.
        """
        standardise = Standardiser.fit(rows.X, rows.weights)
        return DictionarySearch(Features(standardise, np.arange(rows.X.shape[1])), rows)


@storable("features")
@dataclass(frozen=True, eq=False)
class Features:
    standardise: Standardiser
    feature: Ints

    def __len__(self) -> int:
        return len(self.feature)

    def values(self, X: Floats) -> Floats:
        chosen = self.feature
        return (X[:, chosen] - self.standardise.mean[chosen]) / self.standardise.scale[chosen]

    def take(self, indices: Ints) -> Features:
        return Features(self.standardise, self.feature[indices])

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return f"the feature “{feature_names[self.feature[index]]}”"
