"""Array types, and the feature scaling that code designs and learners share."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import scipy  # Its parts load when they are first used, which spares the app's first picture.
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
# The values of hypotheses on rows: a NumPy array, or a SciPy sparse array for tree leaves.
Matrix: TypeAlias = Any
Seed: TypeAlias = "int | np.random.Generator | np.random.RandomState | None"


def frozen(values: ArrayLike, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Return a read-only copy, so that steps can share it safely."""
    array = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


def row_blocks(n_rows: int, size: int = 4096) -> list[slice]:
    """Work is done in blocks, so that its temporary arrays do not grow with the rows."""
    return [slice(first, first + size) for first in range(0, n_rows, size)]


def score_blocks(n_rows: int, n_classes: int) -> list[slice]:
    """Blocks of about a million scores."""
    return row_blocks(n_rows, max(2**20 // n_classes, 1))


def blockwise(values: Callable[[Floats], Matrix], X: Floats, dtype: DTypeLike) -> Matrix:
    blocks = [values(X[block]).astype(dtype, copy=False) for block in row_blocks(len(X))]
    if len(blocks) == 1:
        return blocks[0]
    if hasattr(blocks[0], "toarray"):
        return scipy.sparse.vstack(blocks, format="csr")
    return np.vstack(blocks)


def large_offsets(X: Floats) -> Floats:
    """The median of each feature that lies far from 0 for its spread, as times do, and else 0.

    Without it, a model that works in single precision, or has no constant, loses their detail.
    """
    low, middle, high = np.quantile(X, [0.25, 0.5, 0.75], axis=0, method="lower")
    spread = np.where(high > low, high - low, np.ptp(X, axis=0))
    return np.where((np.abs(middle) > 1000 * spread) & (spread > 0), middle, 0.0)


def dense(table: Matrix) -> Floats:
    return table.toarray().astype(float) if hasattr(table, "toarray") else table


def known_or_none(table: Floats) -> list[list[float | None]]:
    """For JSON, which has no NaN."""
    return [[None if math.isnan(value) else value for value in row] for row in table.tolist()]


def generator(seed: Seed) -> np.random.Generator:
    """Accept NumPy's and scikit-learn's ways to give a seed."""
    if isinstance(seed, np.random.RandomState):
        seed = int(seed.randint(2**31 - 1))
    return np.random.default_rng(seed)


@dataclass(frozen=True, eq=False)
class Standardiser:
    """z = (x - mean) / scale, feature by feature."""

    mean: Floats
    scale: Floats

    @classmethod
    def fit(cls, X: Floats, weights: Floats | None = None) -> Standardiser:
        # Dividing by the largest magnitude first keeps squares from overflowing.
        size = np.abs(X).max(axis=0)
        size[size == 0] = 1.0
        unit = X / size
        mean = np.average(unit, axis=0, weights=weights)
        spread = np.sqrt(np.average((unit - mean) ** 2, axis=0, weights=weights))
        # A constant feature gets an infinite scale: it is 0 for new rows too.
        constant = X.min(axis=0) == X.max(axis=0)
        return cls(frozen(mean * size), frozen(np.where(constant, np.inf, spread * size)))

    @property
    def n_varying(self) -> int:
        """The number of features that are not constant."""
        return int(np.isfinite(self.scale).sum())

    def __call__(self, X: Floats) -> Floats:
        return (X - self.mean) / self.scale
