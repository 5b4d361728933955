"""What must not be on both sides of a split: copies of a row, a subject's rows, and runs."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Floats, Ints, is_sparse
from polycode.splitting.copies import first_copies, repeats_by_chance
from polycode.splitting.runs import runs_of
from polycode.tables import as_pandas


class Tie(StrEnum):
    """What holds rows together."""

    NOTHING = "nothing"
    COPIES = "copies"
    RUNS = "runs"
    GROUPS = "groups"


@dataclass(frozen=True, eq=False)
class Grouping:
    """Rows that belong together have the same number in `groups`, which is None if none do."""

    tie: Tie = Tie.NOTHING
    groups: Ints | None = None

    @classmethod
    def of(
        cls, X: Floats, y: Ints, given: Ints | None = None, counts: Ints | None = None
    ) -> Grouping:
        """The `given` groups, or else any runs in the order of the rows. A copy joins its first.

        For copies alone, a group's number is its first row.
        A group for each row says that their order means nothing. A row stands for `counts` copies.
        """
        firsts, rows = first_copies(X), np.arange(X.shape[0])
        is_first = firsts == rows
        has_copies = np.bincount(firsts, counts).max() > 1 and not repeats_by_chance(
            X, y, firsts, counts
        )
        leaders = firsts if has_copies else rows
        if given is None or not can_be_held_out(given[leaders], y):
            runs = runs_of(X if is_first.all() else X[is_first], y[is_first])
            tie, groups = Tie.RUNS, None if runs is None else runs[np.cumsum(is_first) - 1]
        else:
            tie, groups = Tie.GROUPS, given if len(np.unique(given)) < X.shape[0] else None
        if groups is not None and can_be_held_out(groups[leaders], y):
            return cls(tie, groups[leaders])
        return cls(Tie.COPIES, firsts) if has_copies else cls()


def checked_groups(groups: Any, n_rows: int) -> Ints | None:
    """Each row's group as a number. A row with a gap is in a group of its own."""
    if groups is None:
        return None
    values = np.asarray(as_pandas(groups), dtype=object)
    if values.shape not in [(n_rows,), (n_rows, 1)]:
        raise ValueError(f"groups must have shape ({n_rows},); got {values.shape}.")
    numbers = pd.factorize(values.ravel())[0]
    return np.where(numbers < 0, numbers.max() + np.cumsum(numbers < 0), numbers)


def as_codes(table: pd.DataFrame) -> Floats:
    """A number for each cell, for telling which rows are alike. A gap gets its column's least."""
    if is_sparse(table):
        return table
    columns = [
        values.to_numpy(dtype=float, na_value=np.nan)
        if values.dtype.kind in "biuf"
        else pd.Categorical(values).codes
        for _, values in table.items()
    ]
    X = np.column_stack(columns).astype(float, copy=False)
    if (gaps := ~np.isfinite(X)).any():
        X = np.where(gaps, np.nan_to_num(np.min(X, axis=0, where=~gaps, initial=np.inf)), X)
    return X


def can_be_held_out(groups: Ints, y: Ints) -> bool:
    """Whether most rows are of a class that more than one group has."""
    k = int(y.max()) + 1
    n_groups = np.bincount(np.unique(groups.astype(np.int64) * k + y) % k)
    return bool(np.mean(n_groups[y] > 1) > 0.5)
