"""The features of a libsvm file that is too wide to spell out."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse

from polycode.arrays import Bools, Floats, Ints, Matrix
from polycode.data.errors import Note, counted
from polycode.data.reading.table import Table
from polycode.tables import SparseTable

_N_COMMON, _LEAST_ROWS = 100, 10


def kept_sparse(table: Table, kept: Bools, notes: list[Note]) -> Matrix:
    """The features of these rows, with 0 for any gaps."""
    X = sparse.csr_array(table.sparse)[kept]
    if count := int((gaps := ~np.isfinite(X.data)).sum()):
        notes.append(Note(f"Took {counted(count, 'missing value')} for 0.", doubt=True))
        X.data[gaps] = 0
    X.eliminate_zeros()
    return X


def first_index(X: Matrix) -> int:
    """Most files count from 1. `X` has a column for each index from 0."""
    return int(not X[:, [0]].nnz)


def common_features(X: Matrix) -> dict[str, float]:
    """For index 0 and the commonest, the share of rows that have them."""
    shares = _shares(X, X.shape[1])
    most = np.argsort(-shares, kind="stable")[:_N_COMMON]
    return {str(index): round(float(shares[index]), 5) for index in (0, *most)}


def _shares(X: Matrix, width: int) -> Floats:
    return np.bincount(X.indices, minlength=width) / X.shape[0]


def in_columns(X: Matrix, first: int, width: int) -> SparseTable:
    """The features from index `first` on. Those that the file lacks are 0."""
    entries = X.tocoo()
    kept = (entries.col >= first) & (entries.col < first + width)
    places = entries.row[kept], entries.col[kept] - np.int32(first)
    return SparseTable((entries.data[kept], places), shape=(X.shape[0], width))


def aligned(
    X: Matrix, first: int, width: int, common: dict[str, float], notes: list[Note]
) -> SparseTable:
    """In the columns of training. Its `common` features show if this file counts otherwise."""
    shift = 0
    if common and X.shape[0] >= _LEAST_ROWS:
        shares = np.r_[0, _shares(X, first + width + 1)]
        indices, expected = np.array([*map(int, common)]) + 1, np.array([*common.values()])
        variances = (expected * (1 - expected) + 0.01) / X.shape[0]
        misfit = {
            by: np.sum((shares[indices + by] - expected) ** 2 / variances) for by in (0, -1, 1)
        }
        # Chi-squared must fall by much, and by more than chance would make it.
        shift = min(misfit, key=lambda by: 1.5 * misfit[by] + 30 if by else misfit[by])
    if shift:
        text = (
            "This file seems to number its features otherwise than training did. So its feature "
            f"{2 + shift} was taken for feature 2, and so on."
        )
        notes.append(Note(text, doubt=True))
    elif first > first_index(X):
        text = "This file has a feature 0, and training had none."
        notes.append(Note(f"{text} Check that both files number them alike.", doubt=True))
    table = in_columns(X, first + shift, width)
    if (lost := X.nnz - table.nnz) > 0.1 * X.nnz:
        text = f"{lost / X.nnz:.0%} of this file's values are of features that training lacked."
        notes.append(Note(f"{text} Check that both files number them alike.", doubt=True))
    return table


def telling_features(X: Matrix, membership: Floats, count: int) -> Ints:
    """Those whose presence says most about the class, by Pearson's chi-squared. The best first."""
    used = np.unique(X.indices)
    seen = (X[:, used] != 0).astype(float).T @ membership
    expected = np.outer(seen.sum(axis=1), membership.sum(axis=0) / membership.sum())
    # The 1 keeps a feature of a single row in a rare class from winning.
    return used[np.argsort(-((seen - expected) ** 2 / (expected + 1)).sum(axis=1))[:count]]


def cells_of(X: Matrix, features: Ints, first: int) -> pd.DataFrame:
    return pd.DataFrame(
        X[:, features].toarray(), columns=[f"feature {j + first}" for j in features]
    )


def with_cells(X: Matrix, features: Ints, cells: Floats) -> Matrix:
    """The rows with other values in these features."""
    spread = sparse.eye_array(X.shape[1], format="csr")[features]
    return SparseTable(X + sparse.csr_array(cells - X[:, features].toarray()) @ spread)
