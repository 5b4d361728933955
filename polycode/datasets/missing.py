"""The toy of the paper's Figure 2: Gaussian classes, some of which have no training rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from polycode.arrays import Floats, Ints
from polycode.datasets.labelled_rows import LabelledRows
from polycode.names import letter_name

OWN_GRADE, NEAR_GRADE = 2, 1


@dataclass(frozen=True)
class MissingToy:
    """`missing` numbers the classes with no training rows. The others have `rows` each."""

    centres: tuple[tuple[float, ...], ...] = ((1.0, 2.0), (2.0, 2.0), (1.0, 1.0), (2.0, 1.0))
    missing: tuple[int, ...] = (0,)
    radius: float = 1.0
    noise: float = 0.25
    rows: int = 40

    def draw(self, seed: int, n_test: int) -> LabelledRows:
        """Training rows of the seen classes, then `n_test` held-out rows of every class.

        A row keeps its offset from its centre whatever else is changed.
        """
        k = len(self.centres)
        training, test = (
            np.random.default_rng([seed, part]).standard_normal((count * k, 2))
            for part, count in enumerate([self.rows, n_test])
        )
        labels = np.arange(len(training) + len(test)) % k
        X = np.array(self.centres)[labels] + self.noise * np.vstack([training, test])
        held_out = np.arange(len(X)) >= len(training)
        names = tuple(map(letter_name, range(k)))
        grades = self.grades(X, labels)
        rows = LabelledRows(X, labels, held_out, ("x₁", "x₂"), names, tuple(range(k)), grades)
        return rows.keeping(held_out | ~np.isin(labels, self.missing))

    def grades(self, X: Floats, labels: Ints) -> Floats:
        """2 for a row's own class, and 1 for any other whose centre is within the radius."""
        near = scipy.spatial.distance.cdist(X, self.centres) < self.radius
        own = labels[:, None] == np.arange(len(self.centres))
        return np.where(own, OWN_GRADE, NEAR_GRADE * near).astype(float)

    def bayes(self, X: Floats) -> Ints:
        """The best possible classifier, which knows every class: the nearest centre."""
        return scipy.spatial.distance.cdist(X, self.centres).argmin(axis=1)
