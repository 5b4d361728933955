"""What the classifiers share: checking labels, and predicting them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin

from polycode.arrays import Floats, score_blocks
from polycode.estimators.base import CodeEstimator
from polycode.estimators.memory import for_features, require_memory
from polycode.estimators.probability import probabilities
from polycode.estimators.rows import (
    checked_rows,
    checked_weights,
    class_factors,
    merged_rows,
    numbered_labels,
)
from polycode.estimators.samples import LabelledSample


class CodeClassifier(ClassifierMixin, CodeEstimator):
    """A subclass's `fit` sets `model_` and `temperature_`."""

    temperature_: float

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores, (m, n_classes). With two classes, the second's less the first's, (m,).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the top score. A tie goes to the first in `classes_`.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        winners = [scores.argmax(axis=1) for _, scores in self._scores_in_blocks(self._new_rows(X))]
        return self.classes_[np.concatenate(winners)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """softmax(scores / temperature_), (m, n_classes).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        rows = self._new_rows(X)
        found = np.empty((len(rows), len(self.classes_)))
        for block, scores in self._scores_in_blocks(rows):
            found[block] = probabilities(scores, self.temperature_)
        return found

    def _scores_in_blocks(self, rows: Floats) -> Iterator[tuple[slice, Floats]]:
        embedded = self.model_.embed(rows)
        for block in score_blocks(len(rows), len(self.classes_)):
            yield block, self.model_.scores_at(embedded[block])

    def _training_rows(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, class_weight: Any
    ) -> LabelledSample:
        """Set `classes_`, and return the merged rows with their class numbers and weights."""
        self._forget_model()
        rows, targets = checked_rows(self, X, y)
        weights = checked_weights(sample_weight, len(rows))
        require_memory([for_features(*rows.shape)])
        if not weights.all():
            rows, targets, weights = rows[weights > 0], targets[weights > 0], weights[weights > 0]
        self.classes_, labels = numbered_labels(targets)

        factors = class_factors(class_weight, self.classes_, np.bincount(labels, weights))
        if np.count_nonzero(factors) < 2:
            raise ValueError(
                "y has only one class among the rows with weight; at least two classes are needed."
            )
        sample = LabelledSample(*merged_rows(rows, labels, weights), len(factors))
        return sample.scaled(factors[sample.targets])
