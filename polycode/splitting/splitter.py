"""Dealing rows, or whole groups of them, to folds."""

from __future__ import annotations

from collections.abc import Iterator, Sized
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from polycode.arrays import Bools, Floats, Ints, Seed, generator

# The fold of a row that is never held out.
NO_FOLD = -1
# So many even out by themselves, when they are dealt in turn.
_MANY_GROUPS = 2000


@dataclass(frozen=True)
class Splitter:
    """Deals each class's rows to the folds in turn, and never holds out a class's only row.

    So every class is in every training set, which scikit-learn's splitters do not promise. Classes
    are numbers from 0. Without `shuffle`, a class's rows are dealt in the order given.

    Saved work and links name their held-out rows only by a seed, so the same independent rows and
    seed must keep giving the same folds.
    """

    n_splits: int = 5
    random_state: Seed = None
    shuffle: bool = True

    def split(
        self, X: Sized, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[tuple[Ints, Ints]]:
        """Yield the training rows and the test rows of each fold. Few rows give fewer folds."""
        folds = self.folds(np.zeros(len(X), dtype=int) if y is None else np.asarray(y), groups)
        for fold in np.unique(folds[folds != NO_FOLD]):
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)

    def folds(self, y: Ints, groups: ArrayLike | None = None) -> Ints:
        """Each row's fold, or `NO_FOLD`. A group is dealt whole."""
        if groups is not None:
            return self._folds_of_groups(y, np.unique(groups, return_inverse=True)[1])
        first, end = self._turns(y, np.ones(len(y), dtype=int))
        return np.where(end > first, first % self.n_splits, NO_FOLD)

    def _folds_of_groups(self, y: Ints, groups: Ints) -> Ints:
        """Each group, the large ones first, goes to the fold that has least of its classes."""
        shares = scipy.sparse.coo_array((1 / np.bincount(y)[y], (groups, y))).tocsr()
        if (count := shares.shape[0]) > _MANY_GROUPS:
            of_groups = np.argsort(self._order(y[np.unique(groups, return_index=True)[1]]))
        else:
            of_groups, loads = np.zeros(count, dtype=int), np.zeros((y.max() + 1, self.n_splits))
            jitter = generator(self.random_state).uniform(1, 2, count) if self.shuffle else 1
            for group in np.argsort(-shares.sum(axis=1) * jitter, kind="stable"):
                own = slice(*shares.indptr[group : group + 2])
                classes, share = shares.indices[own], shares.data[own]
                crowding = share @ loads[classes] + 1e-9 * loads.sum(axis=0)
                loads[classes, (fold := crowding.argmin())] += share
                of_groups[group] = fold
        folds = of_groups[groups] % self.n_splits
        # A class that lies in one fold stays in training, so that the others are still tested.
        n_folds = np.bincount(np.unique(y * self.n_splits + folds) // self.n_splits)
        return np.where(n_folds[y] > 1, folds, NO_FOLD)

    def shares(
        self, y: Ints, copies: Ints, most: int | None = None, groups: Ints | None = None
    ) -> list[Floats]:
        """For rows that stand for several observations: the share of each that a fold holds out.

        Without `groups`, the observations are dealt singly. Holding out all copies of a row, while
        the same x with another label stays in, would teach the opposite of the truth. At `most` so
        many folds are made, from the last, since those never hold more than their share. None is
        empty.
        """
        if groups is not None:
            folds = self.folds(y, groups)
            return [1.0 * (folds == fold) for fold in np.unique(folds[folds >= 0])[::-1][:most]]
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
