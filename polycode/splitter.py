"""Which rows are held out. Every fold in polycode comes from here."""

from __future__ import annotations

from collections.abc import Iterator, Sized
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from polycode.arrays import Bools, Floats, Ints, Seed, generator

# The fold of a row that is never held out.
NO_FOLD = -1


@dataclass(frozen=True)
class Splitter:
    """Deals each class's rows to the folds in turn, and never holds out a class's only row.

    So every class is in every training set, which scikit-learn's StratifiedKFold does not promise.
    Classes are numbers from 0. Without `shuffle`, a class's rows are dealt in the order given.

    Saved work and links name their held-out rows only by a seed, so the same rows and seed must
    keep giving the same folds.
    """

    n_splits: int = 5
    random_state: Seed = None
    shuffle: bool = True

    def split(
        self, X: Sized, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[tuple[Ints, Ints]]:
        """Yield the training rows and the test rows of each fold. Few rows give fewer folds."""
        folds = self.folds(np.zeros(len(X), dtype=int) if y is None else np.asarray(y), groups)
        for fold in range(folds.max() + 1):
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)

    def folds(self, y: Ints, groups: ArrayLike | None = None) -> Ints:
        """Each row's fold, or `NO_FOLD`. A group is dealt whole, in the class of its first row."""
        if groups is not None:
            _, first_rows, group_of = np.unique(groups, return_index=True, return_inverse=True)
            return self.folds(y[first_rows])[group_of]
        first, end = self._turns(y, np.ones(len(y), dtype=int))
        return np.where(end > first, first % self.n_splits, NO_FOLD)

    def shares(self, y: Ints, copies: Ints, most: int | None = None) -> list[Floats]:
        """For rows that stand for several observations: the share of each that a fold holds out.

        The observations are dealt singly. Holding out all copies of a row, while the same x with
        another label stays in, would teach the opposite of the truth. At `most` so many folds are
        made, from the last, since those never hold more than their share. None is empty.
        """
        first, end = self._turns(y, copies)
        counts = (
            (end - fold - 1) // self.n_splits - (first - fold - 1) // self.n_splits
            for fold in range(self.n_splits)[::-1][:most]
        )
        return [count / copies for count in counts if count.any()]

    def holdout(self, y: Ints) -> Bools:
        """Every `n_splits`-th row of each class.

        Without `shuffle`, adding rows changes nothing for the earlier ones, as painting needs.
        """
        return (places_in_class(y, self._order(y)) + 1) % self.n_splits == 0

    def _turns(self, y: Ints, copies: Ints) -> tuple[Ints, Ints]:
        """The range of turns in which each row's observations are dealt."""
        order, dealt = self._order(y), copies * (np.bincount(y, copies)[y] > 1)
        end = np.empty_like(dealt)
        end[order] = np.cumsum(dealt[order])
        return end - dealt, end

    def _order(self, y: Ints) -> Ints:
        if self.shuffle:
            return shuffled_by_class(y, generator(self.random_state))
        return np.argsort(y, kind="stable")


def shuffled_by_class(y: Ints, rng: np.random.Generator) -> Ints:
    """The rows class by class, in a random order within each."""
    return np.lexsort([rng.random(len(y)), y])


def places_in_class(y: Ints, order: Ints) -> Ints:
    """How many rows of its own class come before each row, in an order that goes class by class."""
    sizes = np.bincount(y)
    return np.argsort(order) - (np.cumsum(sizes) - sizes)[y]
