"""Any scikit-learn classifier that takes `sample_weight`: h(x) is its answer, +1 or -1."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from polycode.arrays import Floats, Standardiser
from polycode.learners.protocol import Rows, SingleHypothesis


@dataclass(frozen=True)
class ScikitLearner:
    """Trains a fresh clone of `classifier` for each column."""

    classifier: Any

    def __post_init__(self) -> None:
        from sklearn.base import is_classifier
        from sklearn.utils.validation import has_fit_parameter

        given = self.classifier
        if isinstance(given, type):
            raise ValueError(f"learner must be an instance: write {given.__name__}().")
        if not (hasattr(given, "__sklearn_tags__") and is_classifier(given)):
            raise ValueError(
                f"learner must be a family's name or a scikit-learn classifier; got {given!r}."
            )
        if not has_fit_parameter(given, "sample_weight"):
            raise ValueError(
                f"{type(given).__name__} cannot be the learner: its fit takes no sample_weight, "
                "and each two-class problem is weighted."
            )

    def prepare(self, rows: Rows) -> ClassifierSearch:
        return ClassifierSearch(self.classifier, rows)


@dataclass(frozen=True, eq=False)
class FittedClassifier(SingleHypothesis):
    standardise: Standardiser
    classifier: Any

    def values(self, X: Floats) -> Floats:
        Z = self.standardise.with_flags(X)
        return np.asarray(self.classifier.predict(Z), dtype=float)[:, None]

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return f"a fitted {type(self.classifier).__name__}"


class ClassifierSearch:
    def __init__(self, classifier: Any, rows: Rows) -> None:
        self._classifier = classifier
        self._rng = rows.rng
        self._standardise = Standardiser.fit(rows.X, rows.weights)
        self._Z = self._standardise.with_flags(rows.X)

    def train(self, targets: Floats) -> FittedClassifier:
        from sklearn.base import clone

        classifier = seeded(clone(self._classifier), int(self._rng.integers(2**31)))
        used = targets != 0
        weights = np.abs(targets[used])
        # Weights of mean 1 leave the classifier's own regularisation as the user set it.
        classifier.fit(
            self._Z[used],
            np.where(targets[used] > 0, 1, -1),
            sample_weight=weights / weights.mean(),
        )
        return FittedClassifier(self._standardise, classifier)


def seeded(estimator: Any, seed: int) -> Any:
    """Give this seed to each part of the estimator that has none."""
    unseeded = [name for name, value in estimator.get_params().items() if value is None]
    estimator.set_params(**{name: seed for name in unseeded if name.endswith("random_state")})
    return estimator
