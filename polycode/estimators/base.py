"""What every estimator around a code book shares."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from polycode.arrays import Floats
from polycode.estimators.rows import checked_rows
from polycode.solver.model import Model


class CodeEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    classes_: NDArray[Any]
    model_: Model

    @property
    def code_book_(self) -> Floats:
        return self.model_.code

    @property
    def alpha_(self) -> Floats:
        return self.model_.alpha

    def transform(self, X: ArrayLike) -> Floats:
        """The embedding f(x), (m, code_length).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        rows = self._new_rows(X)
        return self.model_.embed(rows)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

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
        return checked_rows(self, X, reset=False)

    def _forget_model(self) -> None:
        """If a fit fails, an earlier model must not answer with the new classes' names."""
        if hasattr(self, "model_"):
            del self.model_
