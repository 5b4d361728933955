"""Training rows in a canonical form."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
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
from polycode.estimators.memory import require_memory
from polycode.tables import as_numbers, as_pandas, indexed_by_name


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


def class_factors(class_weight: Any, classes: NDArray[Any], totals: NDArray[Any]) -> Floats:
    """scikit-learn's own would take the class "0" for the number 0, and then miss its weight."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, str) and class_weight == "balanced":
        return totals.sum() / (len(totals) * totals)
    if not isinstance(class_weight, Mapping):
        raise ValueError(f"class_weight must be a dict or 'balanced'; got {class_weight!r}.")
    keys = list(class_weight)
    places = places_by_name(classes, keys)
    # A fold can lack a class, so a key that names none is an error only if a class has no key.
    if min(places) < 0 and (unused := [key for at, key in enumerate(keys) if at not in places]):
        raise ValueError(
            f"class_weight has {listed(map(repr, unused))}, but the classes are "
            f"{listed(map(repr, classes.tolist()), 10)}."
        )
    factors = np.array([class_weight[keys[at]] if at >= 0 else 1 for at in places], dtype=float)
    if not np.isfinite(factors).all() or (factors < 0).any():
        raise ValueError("class_weight must be finite and not negative.")
    return factors


def places_by_name(classes: NDArray[Any], names: list[Any]) -> list[int]:
    """Where each class stands among the names, or -1. The class "1" answers to the number too."""
    exact = {name: place for place, name in enumerate(names)}
    as_text = {str(name): place for place, name in enumerate(names)}
    return [exact.get(one, as_text.get(str(one), -1)) for one in classes.tolist()]


def code_in_order(code: Any, classes: NDArray[Any]) -> Any:
    """A table whose rows are named by class, as an array. Any other code is returned as it is."""
    code = indexed_by_name(code)
    if not isinstance(code, pd.DataFrame):
        return code
    places = places_by_name(classes, code.index.tolist())
    if isinstance(code.index, pd.RangeIndex) and min(places) < 0:
        return code.to_numpy()
    if not code.index.is_unique:
        raise ValueError(f"code has two words for {code.index[code.index.duplicated()][0]!r}.")
    if lacking := [one for one, at in zip(classes.tolist(), places, strict=True) if at < 0]:
        raise ValueError(
            f"code has no word for {listed(map(repr, lacking))}. Its rows are called "
            f"{listed(map(repr, code.index.tolist()), 10)}."
        )
    return code.to_numpy()[places]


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
