"""What the rankers share: checking grades, and predicting scores, rankings and label sets."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags

from polycode.arrays import Floats, Ints
from polycode.checks import listed, require_positive
from polycode.estimators.base import CodeEstimator
from polycode.estimators.cutoff import Cutoff
from polycode.estimators.grades import checked_grades, column_names
from polycode.estimators.memory import for_features, require_memory
from polycode.estimators.order import ranks_of, shares_in_order
from polycode.estimators.rows import checked_rows, checked_weights, merged_rows
from polycode.estimators.samples import GradedSample, Sample
from polycode.estimators.watching import warn
from polycode.solver.graded import pair_counts


class CodeRanker(CodeEstimator):
    """A subclass's `fit` sets `model_`, and fits the cutoff."""

    cutoff_: Cutoff

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores, (m, n_classes). Only their differences within a row have a meaning.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        return self._scores(X)

    def predict_ranks(self, X: ArrayLike) -> Ints:
        """Each class's place, (m, n_classes): 1 is best. A tie goes to the first in `classes_`.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        return ranks_of(self._scores(X))

    def predict_best(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the top score, (m,).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        winners = self._scores(X).argmax(axis=1)
        return self.classes_[winners]

    def predict(self, X: ArrayLike) -> Ints:
        """The label sets as 0 and 1, (m, n_classes). Each is the top of its row's ranking.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        scores = self._scores(X)
        return self.cutoff_.sets(scores).astype(int)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of a row's differently graded pairs that are in order, averaged over rows.

        A tie counts half. For label sets this is 1 - ranking loss; for rankings, (1 + tau) / 2.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array or DataFrame of shape (m, n_classes)
            Grades: 0 is irrelevant, higher is better, and NaN is unknown.
        sample_weight : array of shape (m,), optional
            The weight of each row in the average.
        """
        scores = self._scores(X)
        grades = checked_grades(y, len(scores))
        if grades.shape != scores.shape:
            raise ValueError(f"y has {grades.shape[1]} classes; the model has {scores.shape[1]}.")
        names, classes = column_names(y), list(self.classes_)
        if names is not None and set(names) == set(classes):
            grades = grades[:, [list(names).index(name) for name in classes]]
        shares = shares_in_order(grades, scores)
        weights = checked_weights(sample_weight, len(scores)) * ~np.isnan(shares)
        return (
            float(np.average(np.nan_to_num(shares), weights=weights)) if weights.any() else np.nan
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.two_d_labels = True
        tags.target_tags.single_output = False
        return tags

    def _fit_cutoff(self, sample: Sample, scores: Floats) -> None:
        self.cutoff_ = Cutoff.fit(scores, sample.targets, sample.weights)

    def _training_rows(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, rho: float
    ) -> GradedSample:
        """Set `classes_`, and return the merged rows that order some pair of classes."""
        self._forget_model()
        require_positive("rho", rho)
        rows = checked_rows(self, X)
        grades, names = checked_grades(y, len(rows)), column_names(y)
        weights = checked_weights(sample_weight, len(rows))
        n_pairs = float(pair_counts(grades).sum())
        advice = f"Most of it is for the {n_pairs:,.0f} ordered pairs of classes: use fewer rows."
        require_memory([for_features(*rows.shape), (120 * n_pairs, advice)])
        self.classes_ = np.arange(grades.shape[1]) if names is None else names

        silent = (pair_counts(grades) == 0) & (weights > 0)
        kept = ~silent & (weights > 0)
        if not kept.any():
            raise ValueError("No row has two different grades, so there is no order to learn.")
        if silent.any():
            warn(
                f"{silent.sum()} of {len(rows)} rows have all labels, none, or no two different "
                "grades. They say nothing about the order of classes, and were left out."
            )
        if len(never := self.classes_[~(grades[kept] > 0).any(axis=0)]):
            warn(
                f"No row in use is graded above 0 for {'class' if len(never) == 1 else 'classes'} "
                f"{listed(map(repr, never.tolist()))}, so the model cannot learn where to prefer "
                f"{'it' if len(never) == 1 else 'them'}."
            )
        return GradedSample(*merged_rows(rows[kept], grades[kept], weights[kept]), rho)
