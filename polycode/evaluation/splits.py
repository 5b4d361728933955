"""A table with the rows that each fold holds out."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from polycode.arrays import Bools, Ints
from polycode.data.dataset import Dataset, strata_in
from polycode.data.errors import DataError, counted
from polycode.data.groups import subjects_of
from polycode.data.roles import Role
from polycode.names import quoted
from polycode.splitting.copies import first_copies, repeats_by_chance
from polycode.splitting.grouping import Tie, as_codes
from polycode.splitting.splitter import Splitter
from polycode.tables import stacked_rows

N_FOLDS = 5
# Past this many rows, one held-out fifth measures as closely as five folds of a smaller table.
_MANY_ROWS = 5000
# The figure for shuffled rows is only for comparison, so it may be rough.
_SHUFFLED_ROWS, _SHUFFLED_FOLDS = 300, 3


@dataclass(frozen=True, eq=False)
class Splits:
    """`rows` are those of `data` that take part, and `held_out` has the rows that each fold tests.

    With a `test` file there is one fold, which trains on all the data and tests that file's rows.
    If the rows are `shuffled`, nothing that belongs together is kept so.
    """

    data: Dataset
    rows: Ints
    held_out: list[Ints]
    seed: int
    test: Dataset | None = None
    shuffled: bool = False

    @classmethod
    def of_all_rows(
        cls,
        data: Dataset,
        n_folds: int | None = None,
        seed: int = 0,
        test: Dataset | None = None,
        *,
        shuffled: bool = False,
    ) -> Splits:
        """With `n_folds` 1, one fold of five. By default, the file's split or size decides."""
        rows, shuffled = np.arange(len(data.X)), shuffled or data.choices.independent
        if test is not None:
            tested = np.arange(len(test.X))
            new = tested if shuffled else _new_rows(data, rows, test, tested)
            return cls(data, rows, [new], seed, test, shuffled)
        if data.is_test is not None and not (n_folds or shuffled):
            new = _new_rows(data, rows[~data.is_test], data, rows[data.is_test])
            return cls(data, np.union1d(rows[~data.is_test], new), [new], seed)
        n_folds = n_folds or (N_FOLDS if len(rows) <= _MANY_ROWS else 1)
        strata = strata_in(data.y) if data.y.ndim == 1 else np.zeros_like(rows)
        groups = None if shuffled else data.grouping.groups
        folds = _held_out(strata, groups, n_folds if n_folds > 1 else N_FOLDS, seed)
        return cls(data, rows, folds[:n_folds], seed, shuffled=shuffled)

    @classmethod
    def of_a_sample(
        cls, data: Dataset, n_folds: int, seed: int = 0, most_rows: int = _MANY_ROWS
    ) -> Splits:
        """Shuffled. Past `most_rows`, a random part of the data that keeps every class."""
        firsts = ~data.y.duplicated().to_numpy()
        order = np.lexsort([np.random.default_rng(seed).random(len(firsts)), ~firsts])
        rows = np.sort(order[:most_rows])
        labels = data.class_counts.index.get_indexer(data.y.iloc[rows])
        folds: list[Ints] = [rows[own] for own in _held_out(labels, None, n_folds, seed)]
        return cls(data, rows, folds, seed, shuffled=True)

    def thinned(self, most_rows: int) -> Splits:
        """The same folds, with about so many rows to train on. Every class keeps a row."""
        if len(self.rows) <= most_rows:
            return self
        rng = np.random.default_rng(self.seed)
        order = rng.permutation(self.rows if len(self) > 1 else self.training(0))
        firsts = ~self.data.y.iloc[order].duplicated().to_numpy()
        rows = np.union1d(order[:most_rows], order[firsts])
        # Large folds are thinned too. Each must still hold out its rows that the others train on.
        most, chosen = max(most_rows, _MANY_ROWS) // len(self), rows if len(self) > 1 else rows[:0]
        held_out = [
            np.union1d(rng.permutation(own)[:most], np.intersect1d(own, chosen))
            for own in self.held_out
        ]
        return replace(self, rows=rows, held_out=held_out)

    def is_like(self, other: Splits) -> bool:
        """Whether both train on the same rows of their data, and test the same."""
        ours, theirs = ([one.rows, *one.held_out] for one in (self, other))
        return len(ours) == len(theirs) and all(map(np.array_equal, ours, theirs))

    def __len__(self) -> int:
        return len(self.held_out)

    @property
    def tested(self) -> Dataset:
        return self.test or self.data

    def training(self, fold: int) -> Ints:
        return self.rows if self.test else np.setdiff1d(self.rows, self.held_out[fold])

    def groups_in(self, data: Dataset) -> Ints:
        return np.arange(len(data.X)) if self.shuffled else data.groups

    def reshuffled(self) -> Splits | None:
        """A few folds that part what belongs together, if that could make a difference."""
        sizes = np.bincount(self.groups_in(self.data))
        if self.test or sizes[sizes > 1].sum() < 0.1 * len(self.data.X):
            return None
        folds = Splits.of_all_rows(self.data, N_FOLDS, self.seed, shuffled=True).held_out
        count = min(-(-_SHUFFLED_ROWS // len(folds[0])), _SHUFFLED_FOLDS)
        return Splits(self.data, np.arange(len(self.data.X)), folds[:count], self.seed, None, True)

    @property
    def description(self) -> str:
        n_rows = sum(map(len, self.held_out))
        rows = counted(n_rows, "row")
        if self.test is None and not self._split_column:
            if len(self) == 1:
                return f"a held-out fifth, {rows}"
            return f"{rows}, by {len(self)}-fold cross-validation"
        marked = f"that {quoted(self._split_column)} marks for testing"
        copies = len(self.test.X) - n_rows if self.test else len(self.data.X) - len(self.rows)
        without = f", not counting {copies:,} more that training has too" if copies else ""
        return f"the {rows} {'of the test file' if self.test else marked}{without}"

    @property
    def meaning(self) -> str:
        """What the figures hold for. It follows “The error is 5%”."""
        if self.shuffled and not self.test:
            return "for rows that were held out at random"
        is_given, tie = bool(self.test or self._split_column), self.data.grouping.tie
        if (
            is_given
            and _are_copies(self.data, self.training(0), self.tested, self.held_out[0]).all()
        ):
            return "for rows that the model was trained on, which says nothing about new ones"
        if (group := self.data.origin.group) and self.tested.subjects is not None:
            subjects, seen = subjects_of(group), "heard" if "speaker" in group.lower() else "seen"
            if is_given and self._shares_subjects():
                return f"for further rows of {subjects} that the model has {seen}"
            return f"for {subjects} that the model has not {seen}"
        if is_given:
            return "for the test file" if self.test else "for the file's own test rows"
        return {
            Tie.GROUPS: "for periods of time that the model has not seen",
            Tie.RUNS: "for stretches of the file that the model has not seen",
            Tie.COPIES: "for rows of which the model has seen no copy",
            Tie.NOTHING: "for rows that the model has not seen",
        }[tie]

    @property
    def leak(self) -> str:
        """Why shuffled folds flatter."""
        if group := self.data.origin.group:
            return f"the same {subjects_of(group)} are then in training and in the test"
        return {
            Tie.COPIES: "a held-out row then often has a copy in training",
            Tie.GROUPS: "rows that are close in time are alike, and then fall on both sides",
        }.get(self.data.grouping.tie, "neighbouring rows are alike, and then fall on both sides")

    @property
    def _split_column(self) -> str:
        """Its name, if these splits follow it."""
        if self.test or self.data.is_test is None or len(self) > 1:
            return ""
        if not self.data.is_test[self.held_out[0]].all():
            return ""
        return next(name for name, guess in self.data.columns.items() if guess.role is Role.SPLIT)

    def _shares_subjects(self) -> bool:
        assert self.data.subjects is not None
        assert self.tested.subjects is not None
        known = self.data.subjects.iloc[self.training(0)].dropna().unique()
        return bool(self.tested.subjects.iloc[self.held_out[0]].isin(known).mean() > 0.05)


def _held_out(labels: Ints, groups: Ints | None, n_folds: int, seed: int) -> list[Ints]:
    held_out = [test for _, test in Splitter(n_folds, seed).split(labels, labels, groups)]
    if not held_out:
        raise DataError("Every class has only one row, so no row can be held out for testing.")
    return held_out


def _new_rows(data: Dataset, training: Ints, test: Dataset, tested: Ints) -> Ints:
    """Without copies of training rows. If all are, the training error must be what is wanted."""
    is_copy = _are_copies(data, training, test, tested)
    return tested if is_copy.all() else tested[~is_copy]


def _are_copies(data: Dataset, training: Ints, test: Dataset, tested: Ints) -> Bools:
    """Which `tested` rows repeat a training row, unless chance can explain that."""
    X = as_codes(stacked_rows(data.X.iloc[training], test.X.iloc[tested]))
    is_copy = (firsts := first_copies(X))[len(training) :] < len(training)
    y = strata_in(pd.concat([data.y.iloc[training], test.y.iloc[tested]]))
    return is_copy & (is_copy.any() and not repeats_by_chance(X, y, firsts))
