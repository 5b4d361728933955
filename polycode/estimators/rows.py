"""Training rows in a canonical form."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets

from polycode.arrays import Floats, Ints


@contextmanager
def advice_on_tables(X: object) -> Iterator[None]:
    """scikit-learn's errors for text and gaps do not know of our encoder."""
    try:
        yield
    except ValueError as error:
        if hasattr(X, "columns") and re.search("X contains NaN|to float", str(error)):
            error.add_note("For text or gaps, use make_pipeline(polycode.TableEncoder(), model).")
        raise


def checked_weights(sample_weight: ArrayLike | None, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight must have shape ({n_rows},); got {weights.shape}.")
    if not np.isfinite(weights).all() or (weights < 0).any():
        raise ValueError("sample_weight must be finite and not negative.")
    if not weights.any():
        raise ValueError("Every sample weight is zero, so there are no rows to learn from.")
    return weights


def numbered_labels(y: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The sorted classes, and each row's place among them. Labels may be any hashable objects."""
    if y.dtype != object:
        if y.dtype.kind == "f":
            check_classification_targets(y)
        return np.unique(y, return_inverse=True)

    distinct = list(dict.fromkeys(y))
    if None in distinct:
        raise ValueError("y has missing labels (None).")
    if all(isinstance(label, Real) for label in distinct):
        check_classification_targets(y.astype(float))
    try:
        distinct.sort()
    except TypeError:
        distinct.sort(key=repr)
    place = {label: number for number, label in enumerate(distinct)}
    return np.fromiter(distinct, dtype=object), np.array([place[label] for label in y])


def merged_rows(
    X: Floats, targets: NDArray[Any], weights: Floats
) -> tuple[Floats, NDArray[Any], Floats, Ints]:
    """Sort the rows and merge duplicates. Return X, targets, weights and counts of copies.

    After this, row order cannot affect a fit, and a weight of n is exactly n copies of a row.
    """
    # Grades are negated so that one-hot rows sort as their labels do.
    keys = targets if targets.ndim == 1 else np.nan_to_num(-targets, nan=1.0)
    table = np.column_stack([X, keys])
    order = np.lexsort(table.T[::-1])
    table, weights = table[order], weights[order]
    first = np.flatnonzero(np.r_[True, (table[1:] != table[:-1]).any(axis=1)])
    whole = np.all(weights == np.rint(weights)) and weights.sum() < 2**53
    copies = np.add.reduceat(weights.astype(int) if whole else np.ones(len(X), dtype=int), first)
    kept = order[first]
    return X[kept], targets[kept], np.add.reduceat(weights, first), copies // np.gcd.reduce(copies)
