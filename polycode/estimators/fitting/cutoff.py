"""Where in a row's ranking the relevant classes end. Problem (9) itself does not say."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from polycode.arrays import Bools, Floats
from polycode.solver.graded import ranks_of


@dataclass(frozen=True, eq=False)
class Cutoff:
    """A logistic regression of relevance on a class's score and its row's top and bottom scores.

    A set has as many classes as are more likely relevant than not, within the sizes seen in
    training. So one label a row stays one label a row.
    """

    slopes: Floats
    intercept: float
    fewest: int
    most: int

    @classmethod
    def fit(cls, scores: Floats, grades: Floats, weights: Floats) -> Cutoff:
        known, relevant = ~np.isnan(grades), grades > 0
        # An unknown class may be relevant.
        fewest = int((relevant | ~known).sum(axis=1).min())
        most = max(int(relevant.sum(axis=1).max()), fewest)
        if fewest == most:
            return cls(np.zeros(3), 0.0, fewest, most)
        fitted = LogisticRegression(solver="newton-cholesky").fit(
            _features(scores)[known], relevant[known], weights[known.nonzero()[0]] / weights.mean()
        )
        return cls(fitted.coef_[0], float(fitted.intercept_[0]), fewest, most)

    def sets(self, scores: Floats) -> Bools:
        likely = _features(scores) @ self.slopes + self.intercept > 0
        return ranks_of(scores) <= np.clip(likely.sum(axis=1), self.fewest, self.most)[:, None]


def _features(scores: Floats) -> Floats:
    own = scores - scores.mean(axis=1, keepdims=True)
    top, bottom = own.max(axis=1, keepdims=True), own.min(axis=1, keepdims=True)
    return np.stack(np.broadcast_arrays(own, top, bottom), axis=-1)
