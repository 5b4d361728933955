"""A user's rows, checked, and as a training set in which their order no longer matters."""

from __future__ import annotations

import math
import re
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from polycode.arrays import Floats, Ints
from polycode.checks import listed
from polycode.estimators.fitting.training_set import GradedSet, LabelledSet
from polycode.estimators.inputs.grades import checked_grades, column_names
from polycode.estimators.inputs.params import class_factors
from polycode.estimators.runtime.memory import for_features, require_memory
from polycode.estimators.runtime.warnings import warn
from polycode.solver.graded import pair_counts
from polycode.tables import as_numbers, as_pandas


def labelled_set(
    estimator: Any, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> LabelledSet:
    """Set the estimator's `classes_`, and return the merged rows, under its `class_weight`."""
    rows, targets = checked_rows(estimator, X, y)
    weights = checked_weights(sample_weight, len(rows))
    require_memory([for_features(*rows.shape)])
    if not weights.all():
        rows, targets, weights = rows[weights > 0], targets[weights > 0], weights[weights > 0]
    estimator.classes_, labels = numbered_labels(targets)

    class_weight = getattr(estimator, "class_weight", None)
    factors = class_factors(class_weight, estimator.classes_, np.bincount(labels, weights))
    if np.count_nonzero(factors) < 2:
        raise ValueError(
            "y has only one class among the rows with weight; at least two classes are needed."
        )
    data = LabelledSet(*merged_rows(rows, labels, weights), len(factors))
    return data.scaled(factors[data.targets])


def graded_set(
    estimator: Any, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> GradedSet:
    """Set the estimator's `classes_`, and return the merged rows that order some two classes."""
    rows = checked_rows(estimator, X)
    grades, names = checked_grades(y, len(rows)), column_names(y)
    weights = checked_weights(sample_weight, len(rows))
    n_pairs = float(pair_counts(grades).sum())
    advice = f"Most of it is for the {n_pairs:,.0f} ordered pairs of classes: use fewer rows."
    require_memory([for_features(*rows.shape), (120 * n_pairs, advice)])
    estimator.classes_ = np.arange(grades.shape[1]) if names is None else names

    silent = (pair_counts(grades) == 0) & (weights > 0)
    kept = ~silent & (weights > 0)
    if not kept.any():
        raise ValueError("No row has two different grades, so there is no order to learn.")
    if silent.any():
        warn(
            f"{silent.sum()} of {len(rows)} rows have all labels, none, or no two different "
            "grades. They say nothing about the order of classes, and were left out."
        )
    if len(never := estimator.classes_[~(grades[kept] > 0).any(axis=0)]):
        warn(
            f"No row in use is graded above 0 for {'class' if len(never) == 1 else 'classes'} "
            f"{listed(map(repr, never.tolist()))}, so the model cannot learn where to prefer "
            f"{'it' if len(never) == 1 else 'them'}."
        )
    return GradedSet(*merged_rows(rows[kept], grades[kept], weights[kept]), estimator.rho)


def checked_rows(estimator: Any, X: Any, y: Any = "no_validation", **checks: Any) -> Any:
    """scikit-learn's `validate_data`, for any library's table, with times, or a sparse matrix."""
    X = as_pandas(X)
    if isinstance(X, pd.DataFrame):
        X = _with_numbers(X)
    elif sparse.issparse(X):
        X = dense_rows(X)
    try:
        return validate_data(estimator, X, as_pandas(y), dtype=np.float64, **checks)
    except ValueError as error:
        if hasattr(X, "columns") and re.search("X contains NaN|to float", str(error)):
            error.add_note("For text or gaps, use make_pipeline(polycode.TableEncoder(), model).")
        raise


def dense_rows(X: Any) -> Floats:
    advice = "Sparse features are made dense, so use fewer of them, as TruncatedSVD would give."
    require_memory([(8.0 * math.prod(X.shape), advice)])
    return X.toarray()


def _with_numbers(table: pd.DataFrame) -> pd.DataFrame:
    places = [place for place, dtype in enumerate(table.dtypes) if dtype.kind not in "biufc"]
    table = table.copy(deep=False)
    for place in places:
        numbers, strays = as_numbers(table.iloc[:, place])
        if strays.empty:
            table.isetitem(place, numbers)
    return table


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
    Copies count as separate observations only if chance can explain them.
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
    X, copies = X[kept], copies // np.gcd.reduce(copies)
    if copies.max() > 1 and not repeats_by_chance(X):
        copies = np.ones_like(copies)
    return X, targets[kept], np.add.reduceat(weights, first), copies


def repeats_by_chance(X: Floats) -> bool:
    """Whether new rows would repeat these sorted, distinct ones, as with a few yes-or-no features.

    That shows in features that take few values, or in equal rows that have different targets.
    """
    if len(X) < 2 or np.mean((X[1:] == X[:-1]).all(axis=1)) > 0.05:
        return True
    expected_twins = float(len(X))
    for column in X.T:
        counts = np.unique(column, return_counts=True)[1]
        expected_twins *= float(counts @ (counts - 1.0)) / (len(X) * (len(X) - 1.0))
        if expected_twins < 0.01:
            return False
    return True
