"""Array types, and the feature scaling that code designs and learners share."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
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

_GAP_CODES = np.array(
    [float("9" * count + end) for count in range(2, 11) for end in ("", ".9", ".99")]
    + [2.0**bits - less for bits in (15, 16, 31, 32) for less in (0, 1)]
)
_FAR, _STRAY, _FEWEST_ROWS, _FEWEST_FLAGGED = 5.0, 20.0, 12, 3
# In sparse rows, as multiples of the usual entry.
_FAR_ENTRY, _OTHER_UNITS = 30.0, 8.0
VIEW_WIDTH = 128
_OPEN = np.array([[-np.inf], [np.inf]])


def frozen(values: ArrayLike, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Return a read-only copy, so that steps can share it safely."""
    array = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


def is_frozen(values: object) -> bool:
    """Whether `frozen` could have made it."""
    if not isinstance(values, np.ndarray) or values.dtype != np.float64:
        return False
    return values.flags.owndata and not values.flags.writeable


def row_blocks(n_rows: int, size: int = 4096) -> list[slice]:
    """Work is done in blocks, so that its temporary arrays do not grow with the rows."""
    return [slice(first, first + size) for first in range(0, n_rows, size)]


def score_blocks(n_rows: int, n_classes: int) -> list[slice]:
    """Blocks of about a million scores."""
    return row_blocks(n_rows, max(2**20 // n_classes, 1))


def blockwise(values: Callable[[Floats], Matrix], X: Floats, dtype: DTypeLike) -> Matrix:
    blocks = [values(X[block]).astype(dtype, copy=False) for block in row_blocks(X.shape[0])]
    if len(blocks) == 1:
        return blocks[0]
    if is_sparse(blocks[0]):
        return scipy.sparse.vstack(blocks, format="csr")
    return np.vstack(blocks)


def large_offsets(X: Floats) -> Floats:
    """The median of each feature that lies far from 0 for its spread, as times do, and else 0.

    Without it, a model that works in single precision, or has no constant, loses their detail.
    """
    if is_sparse(X):
        return np.zeros(X.shape[1])
    low, middle, high = np.quantile(X, [0.25, 0.5, 0.75], axis=0, method="lower")
    spread = np.where(high > low, high - low, np.ptp(X, axis=0))
    return np.where((np.abs(middle) > 1000 * spread) & (spread > 0), middle, 0.0)


def is_sparse(table: Matrix) -> bool:
    return hasattr(table, "toarray")


def dense(table: Matrix) -> Floats:
    return table.toarray().astype(float, copy=False) if is_sparse(table) else table


def stays_sparse(X: Matrix) -> bool:
    """Whether these are sparse rows that are better not spelled out: thin, and wide or many."""
    if not is_sparse(X) or X.ndim != 2:
        return False
    cells, width = math.prod(X.shape), X.shape[1]
    is_large = width > 1000 or (width > VIEW_WIDTH and cells > 5e7)
    return getattr(X, "is_table", False) or bool(is_large and 0 < X.nnz <= 0.1 * cells)


def dense_view(X: Matrix) -> Floats:
    """Sparse rows as a few dense features in which like rows stay alike. Others are as they are.

    Each row is cut to length 1, and its features are hashed (Weinberger et al. 2009). Model files
    rely on its staying so.
    """
    if not is_sparse(X):
        return X
    X, hashes = X.tocsr(), mixed(X.tocsr().indices.astype(np.uint64) + np.uint64(1))
    damped = np.sign(X.data) * np.sqrt(np.abs(X.data)) * np.where(hashes >> np.uint64(63), 1, -1)
    places = (hashes % np.uint64(VIEW_WIDTH)).astype(X.indices.dtype)
    view = scipy.sparse.csr_array((damped, places, X.indptr), (X.shape[0], VIEW_WIDTH)).toarray()
    view /= np.maximum(np.sqrt(np.einsum("ij,ij->i", view, view)), 1e-300)[:, None]
    return view


def mixed(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The last step of SplitMix64 (Steele, Lea and Flood 2014), which lets every bit count."""
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)]:
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))


def known_or_none(table: Floats) -> list[list[float | None]]:
    """For JSON, which has no NaN."""
    return [[None if math.isnan(value) else value for value in row] for row in table.tolist()]


def generator(seed: Seed) -> np.random.Generator:
    """Accept NumPy's and scikit-learn's ways to give a seed."""
    if isinstance(seed, np.random.RandomState):
        seed = int(seed.randint(2**31 - 1))
    return np.random.default_rng(seed)


def is_gap_code(values: Floats) -> Bools:
    """Whether each is a number that people and programs write for a missing value, as -999."""
    return np.isin(np.abs(values), _GAP_CODES)


def ordinary_range(values: Floats, far: float = _FAR) -> tuple[float, float]:
    """The least and the greatest value, leaving out those that lie absurdly far from the rest.

    Those are a few values beyond a gap that is `far` times as wide as all within it, and codes
    for a gap that lie some widths away. Only distinct values count, so a code can fill most of
    the column, and a column can be mostly 0.
    """
    distinct = np.unique(values)
    is_code = is_gap_code(distinct)
    rest = distinct[~is_code]
    if len(rest) < 2:
        return float(distinct[0]), float(distinct[-1])
    # Among a few rows, a wide gap is no surprise.
    most = max(min(len(rest) // 3, 3), len(rest) // 10) if len(values) >= _FEWEST_ROWS else 0

    def end(rising: Floats) -> float:
        outer = rising[-most - 1 :]
        within = outer[:-1] - rising[most if len(rising) > 3 * most else 0]
        is_wide = (np.diff(outer) > far * within) & (within > 0)
        return float(outer[is_wide.argmax()] if is_wide.any() else outer[-1])

    with np.errstate(over="ignore"):
        least, greatest = -end(-rest[::-1]), end(rest)
        low, high = _fences(np.array([[least], [greatest]]))
    near = distinct[is_code & (distinct >= low) & (distinct <= high)]
    return float(near.min(initial=least)), float(near.max(initial=greatest))


def stray_rows(X: Matrix) -> Bools:
    """Whether each is one of the two or fewer that lie very many widths from a feature's others."""
    if is_sparse(X) or len(X) < _FEWEST_ROWS:
        return np.zeros(X.shape[0], dtype=bool)
    low, high = np.partition(X, [2, -3], axis=0)[[2, -3]]
    with np.errstate(over="ignore"):
        reach = np.where(high > low, _STRAY * (high - low), np.inf)
        is_stray = ((low - reach > X) | (high + reach < X)).any(axis=1)
    # Among many features with long tails, far values are ordinary, and new rows will have them too.
    return is_stray & (is_stray.sum() <= max(2, len(X) // 100))


def tamed(scores: Floats) -> Floats:
    """The same scores, (m, k), but that a rare row with a wild spread is shrunk to a usual one.

    One absurd cell gives such a row, which would otherwise decide any scale that is fitted to all.
    """
    spreads = np.ptp(scores, axis=1, keepdims=True)
    usual = np.quantile(spreads, 0.98, method="lower")
    if not (usual > 0 and (is_wild := spreads > _STRAY * usual).any()):
        return scores
    return scores / np.where(is_wild, spreads / usual, 1)


@dataclass(frozen=True, eq=False)
class Standardiser:
    """z = (x - mean) / scale, feature by feature, in which no far value has a say.

    The other fields have a row for the low side and one for the high side, (2, d). A code for a
    gap counts as the mean if it lies beyond `fences`. Other values are clipped to `limits`, which
    are finite where training had far ones. `flags` are the places in `limits`, counted along its
    rows, that several training rows passed. With the defaults, every value counts as it is.
    """

    mean: Floats
    scale: Floats
    fences: Floats = field(default_factory=lambda: _OPEN)
    limits: Floats = field(default_factory=lambda: _OPEN)
    flags: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))

    @classmethod
    def fit(cls, X: Matrix, weights: Floats | None = None) -> Standardiser:
        if is_sparse(X):
            return cls._keeping_zeros(X, weights)
        ranges = np.array([ordinary_range(column) for column in X.T]).T
        with np.errstate(over="ignore"):
            outwards = np.array([[-1], [1]]) * np.ptp(ranges, axis=0)
            fences = np.where(outwards == 0, _OPEN, _fences(ranges))
        # Copies of a row arrive as its weight.
        copies = np.ones(X.shape[0]) if weights is None else np.maximum(weights, 1)
        n_far = np.array([np.einsum("i,ij", copies, far) for far in (ranges[0] > X, ranges[1] < X)])
        limits = np.where(n_far > 0, ranges + outwards / 4, _OPEN)

        mean, spread = _mean_and_spread(X, weights)
        for j in np.flatnonzero(n_far.any(axis=0)):
            known = ~_are_gaps(X[:, j], fences[:, j])
            clipped = np.clip(X[known, j], *limits[:, j])
            own = None if weights is None else weights[known]
            (mean[j],), (spread[j],) = _mean_and_spread(clipped[:, None], own)
        flags = np.flatnonzero(n_far >= _FEWEST_FLAGGED)
        return cls(frozen(mean), frozen(spread), frozen(fences), frozen(limits), flags)

    @classmethod
    def _keeping_zeros(cls, X: Matrix, weights: Floats | None) -> Standardiser:
        """For sparse rows. A feature that is mostly 0 is not centred, and shares one scale with
        the others unless it is in other units: by its own spread, a rare word would count most.
        """
        X, (n_rows, width) = X.tocsr(), X.shape
        counts = np.bincount(X.indices, minlength=width)
        sizes = np.maximum(np.abs(X.data), 1e-300)
        usual = float(np.median(sizes[:: len(sizes) // 10_000 + 1])) if len(sizes) else 1.0
        suspects = np.flatnonzero(sizes > _FAR_ENTRY * usual)
        sizes[suspects[is_gap_code(sizes[suspects])]] = usual
        logs = np.bincount(X.indices, np.log(sizes, out=sizes), width)
        own = np.exp(logs / np.maximum(counts, 1))
        scale = np.clip(usual, own / _OTHER_UNITS, own * _OTHER_UNITS)
        fences = np.array([[-1], [1]]) * _FAR_ENTRY * np.maximum(own, scale)
        mean, limits = np.zeros(width), fences.copy()
        scale[counts == 0] = np.inf
        if len(full := np.flatnonzero(2 * counts > n_rows)):
            usually = cls.fit(X[:, full].toarray(), weights)
            mean[full], scale[full] = usually.mean, usually.scale
            fences[:, full], limits[:, full] = usually.fences, usually.limits
        return cls(frozen(mean), frozen(scale), frozen(fences), frozen(limits))

    @property
    def n_varying(self) -> int:
        """The number of features that are not constant."""
        return int(np.isfinite(self.scale).sum())

    def __call__(self, X: Matrix) -> Matrix:
        """Sparse rows stay sparse, except in the features where 0 does not stay 0."""
        if not is_sparse(X):
            return self.of_features(X, slice(None))
        X, (of_zero, reach) = X.tocsr(), self._around_zero
        entries = X.data / self.scale.take(X.indices)
        rest = np.flatnonzero(np.abs(X.data) >= reach.take(X.indices))
        features = X.indices[rest]
        entries[rest] = self.of_features(X.data[rest], features) - of_zero[features]
        Z = scipy.sparse.csr_array((entries, X.indices, X.indptr), X.shape)
        if not of_zero.any():
            return Z
        return Z + scipy.sparse.csr_array(of_zero[None])[np.zeros(X.shape[0], dtype=int)]

    @cached_property
    def _around_zero(self) -> tuple[Floats, Floats]:
        """What 0 becomes in each feature, and how far from 0 no value is clipped."""
        sides = (self._sides(bounds, slice(None)) for bounds in (self.fences, self.limits))
        reach = np.min([np.minimum(-low, high) for low, high in sides], axis=0)
        return self.of_features(np.zeros(len(self.mean)), slice(None)), reach

    def of_features(self, values: Floats, features: Ints | slice) -> Floats:
        """For values whose last axis runs through these features."""
        mean, scale = self.mean[features], self.scale[features]
        Z = np.clip(values, *self._sides(self.limits, features)) - mean
        Z /= scale
        Z[_are_gaps(values, self._sides(self.fences, features))] = 0
        return Z

    def flagged(self, X: Floats) -> Floats:
        """1 where a row passes each of the `flags`, (m, n_flags). That can tell its class."""
        is_high, features = np.divmod(self.flags, len(self.mean))
        values, (low, high) = X[:, features], self._sides(self.limits, features)
        return 1.0 * np.where(is_high, values > high, values < low)

    def with_flags(self, X: Floats) -> Floats:
        """What a learner sees: z, and then the flags."""
        return np.c_[self(X), self.flagged(X)] if len(self.flags) else self(X)

    def _sides(self, bounds: Floats, features: Ints | slice) -> tuple[Floats, Floats]:
        low, high = np.broadcast_to(bounds, (2, len(self.mean)))
        return low[features], high[features]


def _fences(ranges: Floats) -> Floats:
    """The upper one stands further off, since a price or a count can well be 999."""
    return ranges + np.array([[-1], [3]]) * np.ptp(ranges, axis=0)


def _are_gaps(values: Floats, fences: Floats | tuple[Floats, Floats]) -> Bools:
    outside = (values < fences[0]) | (values > fences[1])
    if outside.any():
        outside[outside] = is_gap_code(values[outside])
    return outside


def _mean_and_spread(X: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
    # Dividing by the largest magnitude first keeps squares from overflowing.
    size = np.abs(X).max(axis=0)
    size[size == 0] = 1.0
    unit = X / size
    mean = np.average(unit, axis=0, weights=weights)
    spread = np.sqrt(np.average((unit - mean) ** 2, axis=0, weights=weights))
    # A constant feature gets an infinite scale: it is 0 for new rows too.
    return mean * size, np.where(X.min(axis=0) == X.max(axis=0), np.inf, spread * size)
