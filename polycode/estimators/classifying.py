"""What the classifiers share: checking labels, and predicting them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import validate_data

from polycode.arrays import Floats
from polycode.estimators.base import CodeEstimator
from polycode.estimators.probability import probabilities
from polycode.estimators.rows import advice_on_tables, checked_weights, merged_rows, numbered_labels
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
        winners = self._scores(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """softmax(scores / temperature_), (m, n_classes).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        return probabilities(self._scores(X), self.temperature_)

    def _training_rows(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, class_weight: Any
    ) -> LabelledSample:
        """Set `classes_`, and return the merged rows with their class numbers and weights."""
        self._forget_model()
        with advice_on_tables(X):
            rows, targets = validate_data(self, X, y, dtype=np.float64)
        weights = checked_weights(sample_weight, len(rows))
        rows, targets, weights = rows[weights > 0], targets[weights > 0], weights[weights > 0]
        self.classes_, labels = numbered_labels(targets)

        factors = np.ones(len(self.classes_))
        if class_weight is not None:
            factors = compute_class_weight(
                class_weight, classes=self.classes_, y=targets, sample_weight=weights
            )
            if not np.isfinite(factors).all() or (factors < 0).any():
                raise ValueError("class_weight must be finite and not negative.")
        if np.count_nonzero(factors) < 2:
            raise ValueError(
                "y has only one class among the rows with weight; at least two classes are needed."
            )
        sample = LabelledSample(*merged_rows(rows, labels, weights), len(factors))
        return sample.scaled(factors[sample.targets])
