"""A user's rows, checked, and as a training set that knows which of them belong together."""

from __future__ import annotations

import math
import re
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import has_fit_parameter, validate_data

from polycode.arrays import Floats, Ints, Matrix, is_sparse
from polycode.checks import listed
from polycode.estimators.fitting.training_set import GradedSet, LabelledSet
from polycode.estimators.inputs.grades import named_grades
from polycode.estimators.inputs.params import class_factors
from polycode.estimators.runtime.memory import for_features, require_memory
from polycode.estimators.runtime.warnings import warn
from polycode.solver.graded import pair_counts
from polycode.splitting.copies import row_digests, sketch_of
from polycode.splitting.grouping import Grouping, checked_groups
from polycode.tables import as_numbers, as_pandas


def labelled_set(
    estimator: Any, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, groups: Any = None
) -> LabelledSet:
    """Set the estimator's `classes_`, and return the merged rows, under its `class_weight`."""
    rows, targets = checked_rows(estimator, X, y)
    weights = _fitting_weights(sample_weight, rows.shape[0])
    groups = checked_groups(groups, rows.shape[0])
    require_memory([for_features(rows)])
    if not (kept := weights > 0).all():
        rows, targets, weights = rows[kept], targets[kept], weights[kept]
        groups = None if groups is None else groups[kept]
    estimator.classes_, labels = numbered_labels(targets)

    class_weight = getattr(estimator, "class_weight", None)
    factors = class_factors(class_weight, estimator.classes_, np.bincount(labels, weights))
    if np.count_nonzero(factors) < 2:
        raise ValueError(
            "y has only one class among the rows with weight; at least two classes are needed."
        )
    estimator.training_digests_ = sketch_of(rows)
    rows, labels, totals, copies, groups = merged_rows(rows, labels, weights, groups)
    data = LabelledSet(rows, labels, totals, copies, len(factors), groups=groups)
    if np.any(factors != np.rint(factors)):
        factors = factors / np.average(factors[labels], weights=totals)
    return data.scaled(factors[labels])


def graded_set(
    estimator: Any, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, groups: Any = None
) -> GradedSet:
    """Set the estimator's `classes_`, and return the merged rows that order some two classes."""
    rows = checked_rows(estimator, X)
    estimator.classes_, grades = named_grades(y, rows.shape[0])
    weights = _fitting_weights(sample_weight, rows.shape[0])
    groups = checked_groups(groups, rows.shape[0])
    n_pairs = float((pairs := pair_counts(grades)).sum())
    advice = f"Most of it is for the {n_pairs:,.0f} ordered pairs of classes: use fewer rows."
    require_memory([for_features(rows), (120 * n_pairs, advice)])

    silent, kept = (pairs == 0) & (weights > 0), (pairs > 0) & (weights > 0)
    if not kept.any():
        raise ValueError("No row has two different grades, so there is no order to learn.")
    if silent.any():
        warn(
            f"{silent.sum()} of {rows.shape[0]} rows have all labels, none, or no two different "
            "grades. They say nothing about the order of classes, and were left out."
        )
    if len(never := estimator.classes_[~(grades[kept] > 0).any(axis=0)]):
        warn(
            f"No row in use is graded above 0 for {'class' if len(never) == 1 else 'classes'} "
            f"{listed(map(repr, never.tolist()))}, so the model cannot learn where to prefer "
            f"{'it' if len(never) == 1 else 'them'}."
        )
    groups = None if groups is None else groups[kept]
    estimator.training_digests_ = sketch_of(rows)
    rows, grades, totals, copies, groups = merged_rows(
        rows[kept], grades[kept], weights[kept], groups
    )
    return GradedSet(rows, grades, totals, copies, estimator.rho, groups=groups)


def checked_rows(estimator: Any, X: Any, y: Any = "no_validation", **checks: Any) -> Any:
    """scikit-learn's `validate_data`, for any library's table, with times, or a sparse matrix.

    Sparse rows stay so, as a tidy CSR array, if the estimator `_keeps_sparse` these.
    """
    X = as_pandas(X)
    if isinstance(X, pd.DataFrame):
        X = _with_numbers(X)
    elif sparse.issparse(X):
        keeps = getattr(estimator, "_keeps_sparse", lambda X: False)(X)
        X, checks["accept_sparse"] = (sparse_rows(X) if keeps else dense_rows(X)), keeps
    try:
        return validate_data(estimator, X, as_pandas(y), dtype=np.float64, **checks)
    except ValueError as error:
        if hasattr(X, "columns") and re.search("X contains NaN|to float", str(error)):
            error.add_note("For text or gaps, use make_pipeline(polycode.TableEncoder(), model).")
        raise


def sparse_rows(X: Any) -> Matrix:
    """It shares the user's numbers if they are tidy, and never changes them."""
    rows = sparse.csr_array(X, dtype=np.float64)
    if not (rows.has_canonical_format and rows.data.all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    # scikit-learn's trees and support vector machines take no wider indices.
    if max(rows.nnz, *rows.shape) < 2**31:
        rows.indices = rows.indices.astype(np.int32, copy=False)
        rows.indptr = rows.indptr.astype(np.int32, copy=False)
    return rows


def takes_sparse(estimator: Any) -> bool:
    """None stands for a usual one, which does."""
    if estimator is None:
        return True
    return hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.sparse


def dense_rows(X: Any) -> Floats:
    advice = (
        "Only the linear learner keeps features sparse. Use that, or fewer features, as "
        "TruncatedSVD would give."
    )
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


def _fitting_weights(sample_weight: ArrayLike | None, n_rows: int) -> Floats:
    """Whole numbers count copies of a row. Any others are shares, and get a mean of 1."""
    weights = checked_weights(sample_weight, n_rows)
    if np.all(weights == np.rint(weights)):
        return weights
    # Rounding leaves no trace of the shares' scale, which trees would magnify.
    weights = weights / weights.max()
    return (weights / weights.mean()).astype(np.float32).astype(float)


def fit_with_groups(model: Any, X: Any, y: Any, groups: Ints | None) -> Any:
    """Fit any estimator. It gets the groups if it takes them, as those that hold rows out do."""
    takes_groups = groups is not None and has_fit_parameter(model, "groups")
    return model.fit(X, y, groups=groups) if takes_groups else model.fit(X, y)


def strata_of(targets: NDArray[Any]) -> Ints:
    """Each row's class, or for grades its first best one."""
    return targets if targets.ndim == 1 else np.nan_to_num(targets).argmax(axis=1)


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
    X: Floats, targets: NDArray[Any], weights: Floats, groups: Ints | None
) -> tuple[Floats, NDArray[Any], Floats, Ints, Ints | None]:
    """Sort the rows and merge duplicates. Return X, targets, weights, counts of copies and groups.

    After this, the order of independent rows cannot affect a fit, and a weight of n is exactly n
    copies of a row. Copies count as separate observations only if chance can explain them.
    """
    whole = np.all(weights == np.rint(weights)) and weights.sum() < 2**53
    counts = weights.astype(int) if whole else np.ones(X.shape[0], dtype=int)
    grouping = Grouping.of(X, strata_of(targets), groups, counts)
    # Grades are negated so that one-hot rows sort as their labels do.
    keys = targets if targets.ndim == 1 else np.nan_to_num(-targets, nan=1.0)
    # Sparse rows go by the two halves of their digests, which floats hold exactly.
    cells = np.column_stack(np.divmod(row_digests(X), np.uint64(2**32))) if is_sparse(X) else X
    table = np.column_stack([cells.astype(float, copy=False), keys])
    order = np.lexsort(table.T[::-1])
    table = table[order]
    first = np.flatnonzero(np.r_[True, (table[1:] != table[:-1]).any(axis=1)])
    kept, copies, groups = order[first], np.add.reduceat(counts[order], first), None
    if grouping.groups is None:
        copies //= np.gcd.reduce(copies)
    else:
        # Numbered by their sorted rows, so that the groups' names make no difference.
        copies, numbers = np.ones_like(copies), pd.factorize(grouping.groups[kept])[0]
        groups = numbers if numbers.max() + 1 < len(kept) else None
    return X[kept], targets[kept], np.add.reduceat(weights[order], first), copies, groups
