"""What classifiers around a code book share: checking input, and predicting."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from polycode.arrays import Floats
from polycode.estimators.probability import probabilities
from polycode.estimators.rows import Sample, checked_weights, merged_rows, numbered_labels
from polycode.solver.model import Model


class CodeClassifier(
    ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator
):
    """A subclass's `fit` sets `model_` and `temperature_`."""

    classes_: NDArray[Any]
    model_: Model
    temperature_: float

    @property
    def code_book_(self) -> Floats:
        return self.model_.code

    @property
    def alpha_(self) -> Floats:
        return self.model_.alpha

    def transform(self, X: ArrayLike) -> Floats:
        """The embedding f(x), (m, code_length)."""
        rows = self._new_rows(X)
        return self.model_.embed(rows)

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores, (m, n_classes). With two classes, the second's less the first's, (m,)."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the top score. A tie goes to the first in `classes_`."""
        winners = self._scores(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """softmax(scores / temperature_), (m, n_classes)."""
        return probabilities(self._scores(X), self.temperature_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    @property
    def _n_features_out(self) -> int:
        return int(self.code_book_.shape[1])

    def _scores(self, X: ArrayLike) -> Floats:
        rows = self._new_rows(X)
        return self.model_.scores(rows)

    def _new_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _training_rows(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, class_weight: Any
    ) -> Sample:
        """Set `classes_`, and return the merged rows with their class numbers and weights."""
        # If this fit fails, an earlier model must not answer with the new classes' names.
        if hasattr(self, "model_"):
            del self.model_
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
        return merged_rows(rows, labels, weights, factors)
