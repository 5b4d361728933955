"""Rows that are there more than once."""

from __future__ import annotations

import numpy as np
import scipy
from numpy.typing import NDArray

from polycode.arrays import Floats, Ints, Matrix, dense_view, is_sparse, mixed, row_blocks
from polycode.splitting.runs import scaled

# Up to this share of new rows may equal training rows.
MANY_KNOWN = 0.25
# A copy is nearer than this share of the usual distance to so many neighbours.
_NEAR, _NEIGHBOURS = 0.03, 8
_MOST_FEATURES = 64


def row_digests(X: Floats) -> NDArray[np.uint64]:
    """A number for each row, which only equal rows share. Model files rely on its staying so."""
    if is_sparse(X):
        return _sparse_digests(X)
    X = np.asarray(X)
    blocks = row_blocks(X.shape[0], 2**18 // X.shape[1] + 1)
    return np.concatenate([_cell_digests(X[block]).sum(axis=1) for block in blocks])


def _sparse_digests(X: Matrix) -> NDArray[np.uint64]:
    """As for the same rows spelled out: that of a row of zeros, and what each entry changes."""
    zeros = _cell_digests(np.zeros(X.shape[1]))
    changes = _cell_digests(X.data, X.indices) - zeros[X.indices]
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(changes)])
    return np.diff(sums[X.indptr]) + zeros.sum()


def _cell_digests(X: Floats, columns: Ints | None = None) -> NDArray[np.uint64]:
    columns = np.arange(X.shape[-1]) if columns is None else columns
    # Adding zero makes one number of 0.0 and -0.0.
    bits = (np.asarray(X, dtype=np.float64) + 0.0).view(np.uint64)
    return mixed(bits ^ mixed(columns.astype(np.uint64) + np.uint64(1)))


def sketch_of(X: Floats) -> NDArray[np.uint64]:
    """The least digests, by which a table's rows can be known again (Broder 1997)."""
    return np.unique(row_digests(X))[:32]


def share_in(X: Floats, sketch: NDArray[np.uint64]) -> float:
    """About what share of the rows are in the table of that sketch."""
    digests = row_digests(X)
    comparable = digests[digests <= sketch.max(initial=0)]
    return float(np.isin(comparable, sketch).sum() / max(len(comparable), 1))


def first_copies(X: Floats) -> Ints:
    """For each row, the first that equals it, or all but equals it."""
    _, firsts, which = np.unique(row_digests(X), return_index=True, return_inverse=True)
    if is_sparse(X):
        return firsts[which]
    return _near_firsts(X[firsts, :_MOST_FEATURES], firsts)[which]


def _near_firsts(X: Floats, firsts: Ints) -> Ints:
    """Distinct rows that differ only by rounding or jitter: far less than from their neighbours.

    That shows only among several measurements, and counts only if it is common.
    """
    if len(X) < 5 * _NEIGHBOURS:
        return firsts
    rng = np.random.default_rng(0)
    some = X[:: len(X) // 200 + 1]
    is_measured = np.count_nonzero(np.diff(np.sort(some, axis=0), axis=0), axis=0) > len(some) / 4
    if is_measured.sum() < 3:
        return firsts
    places = scaled(X[:, is_measured]) @ rng.standard_normal((is_measured.sum(), 6))
    tree = scipy.spatial.KDTree(places)
    gaps = tree.query(places[:: len(X) // 300 + 1], _NEIGHBOURS + 1)[0]
    reach = _NEAR * np.median(gaps[:, -1])
    if np.mean(gaps[:, 1] < reach) < 0.1:
        return firsts
    nearest = tree.query(places, 4, distance_upper_bound=reach)[1]
    pairs = (
        np.repeat(np.arange(len(X)), 4),
        np.where(nearest < len(X), nearest, nearest[:, :1]).ravel(),
    )
    links = scipy.sparse.coo_array((np.ones(len(pairs[0])), pairs), (len(X),) * 2)
    groups = scipy.sparse.csgraph.connected_components(links, directed=False)[1]
    leaders = np.full(groups.max() + 1, firsts.max())
    np.minimum.at(leaders, groups, firsts)
    return leaders[groups]


def repeats_by_chance(X: Floats, y: Ints, firsts: Ints, counts: Ints | None = None) -> bool:
    """Whether new rows would repeat these too, as with a few yes-or-no features.

    That shows in a single feature or features of few values, in equal rows that have different
    classes, and in rows that differ in just one such feature being as common as equal ones.
    """
    distinct = np.unique(firsts)
    count, n_conflicts = len(distinct), len(np.unique(firsts[y != y[firsts]]))
    if count < 2 or X.shape[1] == 1 or n_conflicts > 0.05 * count:
        return True
    X = dense_view(X)
    expected_twins, n_values = float(count), []
    for column in X.T:
        sizes = np.unique(column[distinct], return_counts=True)[1]
        expected_twins *= float(sizes @ (sizes - 1.0)) / (count * (count - 1.0))
        n_values.append(len(sizes))
        if expected_twins < 0.01 and max(n_values) > count / 2:
            return False
    # Features that go together repeat more often than their product says.
    if expected_twins >= 0.01:
        return True
    digests, is_near = row_digests(X)[distinct], np.zeros(count, dtype=bool)
    for j in np.flatnonzero(np.array(n_values) <= 20)[:100]:
        others = digests - _cell_digests(X[distinct, j, None], j[None])[:, 0]
        _, which, sizes = np.unique(others, return_inverse=True, return_counts=True)
        is_near |= sizes[which] > 1
    return bool(is_near.sum() >= np.sum(np.bincount(firsts, counts) > 1))
