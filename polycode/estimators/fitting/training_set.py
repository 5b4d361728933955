"""Training rows with their task: all that fitting and tuning need to know of it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from polycode.arrays import Bools, Floats, Ints, Matrix, row_blocks, stray_rows
from polycode.codes.start import starting_code
from polycode.estimators.fitting.log_loss import LabelLogLoss, LogLoss, PairLogLoss
from polycode.learners import Learner
from polycode.solver.distances import Mahalanobis
from polycode.solver.graded import graded_preferences, membership
from polycode.solver.preferences import LabelPreferences, Preferences
from polycode.solver.problem import Problem
from polycode.splitting.splitter import Splitter, places_in_class, shuffled_by_class

TUNING_FOLDS = 3
Set = TypeVar("Set", bound="TrainingSet")


@dataclass(frozen=True, eq=False)
class TrainingSet(ABC):
    """Distinct rows, with labels or grades. `copies` counts the observations behind each one.

    Rows with the same number in `groups` are held out together. `covariance` is a prior on the
    classes' words, (k, k).
    """

    X: Floats
    targets: NDArray[Any]
    weights: Floats
    copies: Ints
    groups: Ints | None = field(default=None, kw_only=True)
    covariance: Floats | None = field(default=None, kw_only=True)

    if TYPE_CHECKING:

        @property
        def n_classes(self) -> int: ...

    @property
    @abstractmethod
    def membership(self) -> Floats:
        """How much each row belongs to each class, (m, k)."""

    @property
    @abstractmethod
    def strata(self) -> Ints:
        """Rows with the same number are spread evenly over folds."""

    @abstractmethod
    def preferences(self, cost: Floats) -> Preferences: ...

    @abstractmethod
    def log_loss(self) -> LogLoss:
        """What scores of these rows are judged against."""

    def problem(self, C: float, learner: Learner, seed: int) -> Problem:
        precision = None if self.covariance is None else np.linalg.inv(self.covariance)
        preferences = self.preferences(C * self.weights)
        return Problem(self.X, preferences, learner, self.weights, seed, precision=precision)

    def starting_code(
        self, code: str | ArrayLike, length: int | None, seed: int, distance: str | Mahalanobis
    ) -> Floats:
        """The usual start is drawn towards the prior, because trees hardly move their code."""
        is_dot, grades = distance == "dot", self._compact_membership
        words = starting_code(code, length, self.X, grades, self.weights, seed, is_dot)
        if self.covariance is None or not (isinstance(code, str) and code == "data"):
            return words
        variances, axes = np.linalg.eigh(self.covariance)
        drawn = (axes * variances**0.5) @ axes.T @ words
        if is_dot and words.shape[1] > 1:
            # A short word among longer ones might never win.
            return drawn / np.linalg.norm(drawn, axis=1, keepdims=True)
        return drawn * (np.linalg.norm(words) / np.linalg.norm(drawn))

    @property
    def _compact_membership(self) -> Matrix:
        return self.membership

    def scaled(self, *shares: Floats) -> Self:
        """The rows with these shares of their weights, and without those whose share is 0.

        Given several arrays of shares, the results follow one another.
        """
        which, rows = np.nonzero(shares)
        return replace(
            self,
            X=self.X[rows],
            targets=self.targets[rows],
            weights=self.weights[rows] * np.array(shares)[which, rows],
            copies=self.copies[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def with_unit_weights(self) -> Self:
        """The values of C that tuning tries suit weights of about 1 for each observation."""
        return replace(self, weights=self.weights * (self.copies.sum() / self.weights.sum()))

    def folds(
        self, rng: np.random.Generator, n_folds: int = TUNING_FOLDS, most: int | None = None
    ) -> list[Floats]:
        """For each fold, or at `most` so many, the share of each row's weight that it holds out.

        A stray row always trains. A model that had not met it would not clip it, and its wild
        scores would outweigh all the others'.
        """
        shares = Splitter(n_folds, rng).shares(self.strata, self.copies, most, self.groups)
        is_ordinary = ~stray_rows(self.X)
        return [fold * is_ordinary for fold in shares if fold[is_ordinary].any()]


@dataclass(frozen=True, eq=False)
class LabelledSet(TrainingSet):
    """`targets` are class numbers, (m,)."""

    n_classes: int

    @classmethod
    def of(cls, X: Floats, labels: Ints, n_classes: int) -> Self:
        """The rows as they come, each counted once."""
        return cls(X, labels, np.ones(X.shape[0]), np.ones(X.shape[0], dtype=int), n_classes)

    @property
    def membership(self) -> Floats:
        return np.eye(self.n_classes)[self.targets]

    @property
    def _compact_membership(self) -> Matrix:
        if self.X.shape[0] * self.n_classes < 10**6:
            return self.membership
        return scipy.sparse.eye_array(self.n_classes, format="csr")[self.targets]

    @property
    def strata(self) -> Ints:
        return self.targets

    def preferences(self, cost: Floats) -> Preferences:
        return LabelPreferences(self.targets, self.n_classes, cost)

    def log_loss(self) -> LogLoss:
        return LabelLogLoss(self.targets, self.weights)

    def thinned(self, most: int, rng: np.random.Generator) -> Self:
        """About `most` rows, of which small classes keep all of theirs."""
        if self.X.shape[0] <= most:
            return self
        place = places_in_class(self.targets, shuffled_by_class(self.targets, rng))
        return self.scaled(1.0 * (place <= np.partition(place, most)[most]))

    def of_classes(self, kept: Bools) -> Self:
        """The rows of these classes, which are numbered afresh."""
        rest = self.scaled(1.0 * kept[self.targets])
        labels = (np.cumsum(kept) - 1)[rest.targets]
        return replace(rest, targets=labels, n_classes=int(kept.sum()), covariance=None)


@dataclass(frozen=True, eq=False)
class GradedSet(TrainingSet):
    """`targets` are grades, (m, k). Every row orders at least one pair of classes."""

    rho: float

    @property
    def n_classes(self) -> int:
        return self.targets.shape[1]

    @property
    def membership(self) -> Floats:
        return membership(self.targets)

    @property
    def strata(self) -> Ints:
        return np.zeros(self.X.shape[0], dtype=int)

    def preferences(self, cost: Floats) -> Preferences:
        return graded_preferences(self.targets, cost, self.rho)

    def log_loss(self) -> LogLoss:
        return PairLogLoss(self.targets, self.weights)


class HeldOut(NamedTuple, Generic[Set]):
    """Rows, with the log odds of a model that had not seen them, if any could be held out."""

    rows: Set
    log_odds: Floats


def class_means(values: Callable[[Floats], Floats], data: LabelledSet) -> Floats:
    """The weighted mean of a function's values in each class."""
    mass = np.maximum(np.bincount(data.targets, data.weights, data.n_classes), 1e-300)
    places = data.targets, np.arange(data.X.shape[0])
    shares = data.weights / mass[data.targets]
    averaging = scipy.sparse.csc_array((shares, places), shape=(len(mass), data.X.shape[0]))
    blocks = row_blocks(data.X.shape[0])
    return np.sum([averaging[:, rows] @ values(data.X[rows]) for rows in blocks], axis=0)
