"""Grades: checking them, and making them from rankings and from ordered levels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from polycode.arrays import Floats
from polycode.checks import listed, require_choice, require_count
from polycode.tables import as_pandas

MAX_LEVELS = 1000
_FORMS = (
    "For one label a row, use PolycodeClassifier; for ordered levels, grades_from_levels; for "
    "lists of labels, scikit-learn's MultiLabelBinarizer."
)


def grades_from_ranks(ranks: ArrayLike, unranked: str = "unknown") -> Any:
    """Turn rankings, in which 1 is best, into grades, in which higher is better.

    Parameters
    ----------
    ranks : array or DataFrame of shape (m, n_classes)
        Each class's place, from 1. Equal places are ties. NaN marks a class that was not ranked.
    unranked : {"unknown", "last"}, default="unknown"
        "unknown": nothing is known of such a class. "last": it is irrelevant, and so below all
        the ranked ones, as in a top-three list.

    Returns
    -------
    ndarray of shape (m, n_classes), or a DataFrame if one was given

    Examples
    --------
    >>> grades_from_ranks([[1, 2, 3], [1, 1, np.nan]], unranked="last")
    array([[3., 2., 1.],
           [3., 3., 0.]])
    """
    require_choice("unranked", unranked, ("unknown", "last"))
    ranks = as_pandas(ranks)
    places = _matrix(ranks, "ranks")
    _refuse(places, places < 1, "Ranks start at 1, with NaN for a class that was not ranked")
    grades = np.nanmax(places, initial=places.shape[1]) + 1 - places
    if unranked == "last":
        grades = np.nan_to_num(grades)
    if isinstance(ranks, pd.DataFrame):
        return pd.DataFrame(grades, ranks.index, ranks.columns)
    return grades


def grades_from_levels(
    y: ArrayLike, levels: Sequence[Any] | None = None, reach: int | None = None
) -> pd.DataFrame:
    """Grades for ordered classes: a row's own level is best, and each step away is worse.

    Parameters
    ----------
    y : array of shape (m,)
        Each row's level.
    levels : sequence, optional
        All the levels, in order. Text needs it, unless y is an ordered categorical; numbers are
        sorted. It may hold a level that no row has.
    reach : int, optional
        Levels more than this many steps away are irrelevant. By default none is.

    Returns
    -------
    DataFrame of shape (m, n_levels)
        Its columns are the levels, so a ranker's `predict_best` answers with levels.

    Examples
    --------
    >>> grades_from_levels(["low", "mid"], levels=["low", "mid", "high"], reach=1)
       low  mid  high
    0    2    1     0
    1    1    2     1
    """
    y = as_pandas(y)
    if np.ndim(y) != 1:
        raise ValueError(f"y must hold one level for each row; got shape {np.shape(y)}.")
    column = pd.Series(y)
    if column.isna().any():
        raise ValueError(f"y has no level in row {column.isna().argmax()}.")
    order = pd.Index(_natural_order(column) if levels is None else levels)
    if not order.is_unique or not 2 <= len(order) <= MAX_LEVELS:
        raise ValueError(f"There must be from 2 to {MAX_LEVELS:,} levels, all different.")
    place = order.get_indexer(column)
    if (place < 0).any():
        strays = listed(map(repr, column[place < 0].unique().tolist()))
        raise ValueError(f"y holds {strays}, which levels does not list.")
    if reach is not None:
        require_count("reach", reach, least=0)
    top = len(order) if reach is None else reach + 1
    steps = np.abs(place[:, None] - np.arange(len(order)))
    return pd.DataFrame(np.maximum(top - steps, 0), column.index, order)


def _natural_order(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        return column.cat.categories
    distinct = pd.Index(column.unique().tolist())
    if not pd.api.types.is_numeric_dtype(distinct):
        raise ValueError("Text has no order of its own: pass levels=[lowest, ..., highest].")
    return distinct.sort_values()


def checked_grades(y: ArrayLike | None, n_rows: int) -> Floats:
    if y is None:
        raise ValueError("A ranker requires y to be passed, but the target y is None.")
    grades = _matrix(y, "y", _FORMS)
    if len(grades) != n_rows:
        raise ValueError(
            f"X has {n_rows} rows but y has {len(grades)}: its shape is {grades.shape}."
        )
    _refuse(grades, grades < 0, "Grades cannot be negative: use 0 for irrelevant, NaN for unknown")
    return grades


def named_grades(y: ArrayLike | None, n_rows: int) -> tuple[NDArray[Any], Floats]:
    """The classes, which are the columns' names or numbers, and the grades."""
    grades, names = checked_grades(y, n_rows), column_names(y)
    return np.arange(grades.shape[1]) if names is None else names, grades


def column_names(y: Any) -> NDArray[Any] | None:
    y = as_pandas(y)
    if not isinstance(y, pd.DataFrame):
        return None
    if not y.columns.is_unique:
        raise ValueError(f"y has two columns called {y.columns[y.columns.duplicated()][0]!r}.")
    return y.columns.to_numpy()


def _matrix(values: Any, name: str, advice: str = "") -> Floats:
    wanted = f"{name} must be a table of numbers, with a column for each of two or more classes"
    values = as_pandas(values)
    if sparse.issparse(values):
        values = values.toarray()
    try:
        if isinstance(values, pd.DataFrame):
            values = values.to_numpy(dtype=float, na_value=np.nan)
        matrix = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{wanted}. {advice}".strip()) from error
    if matrix.ndim != 2 or matrix.shape[1] < 2:
        raise ValueError(f"{wanted}; got shape {matrix.shape}. {advice}".strip())
    _refuse(matrix, np.isinf(matrix), f"{name} cannot hold infinity")
    return matrix


def _refuse(matrix: Floats, bad: NDArray[np.bool_], rule: str) -> None:
    if bad.any():
        row, column = np.argwhere(bad)[0]
        raise ValueError(f"{rule}. Row {row}, column {column} holds {matrix[row, column]:g}.")
