"""Decision stumps: h(x) = +1 where one feature exceeds a threshold, else -1."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from polycode.arrays import Floats, Ints
from polycode.learners.protocol import Rows, storable

MAX_BINS = 256


@dataclass(frozen=True)
class Stumps:
    """Thresholds at every midpoint between a feature's distinct values (binned above 256)."""

    def prepare(self, rows: Rows) -> StumpSearch:
        """Find the thresholds, and return a search through them.

        Parameters
        ----------
        rows : Rows
            The training rows, with their weights and a random generator.
        """
        return StumpSearch(rows)


@storable("stumps")
@dataclass(frozen=True, eq=False)
class Thresholds:
    feature: Ints
    threshold: Floats

    def __len__(self) -> int:
        return len(self.feature)

    def values(self, X: Floats) -> Floats:
        return np.where(X[:, self.feature] > self.threshold, 1.0, -1.0)

    def take(self, indices: Ints) -> Thresholds:
        return Thresholds(self.feature[indices], self.threshold[indices])

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return f"a split of “{feature_names[self.feature[index]]}” at {self.threshold[index]:.4g}"


class StumpSearch:
    """Prices all stumps in one pass: sum the pull in each bin, then accumulate the bins."""

    def __init__(self, rows: Rows) -> None:
        n_rows, n_features = rows.X.shape
        cuts = [_cuts(column, rows.weights) for column in rows.X.T]
        counts = np.array([len(cut) for cut in cuts])
        feature = np.repeat(np.arange(n_features), counts)
        self.hypotheses = Thresholds(feature, np.concatenate(cuts))

        first_bin = np.cumsum(counts + 1) - (counts + 1)
        bins = first_bin + np.column_stack(
            [np.searchsorted(cut, column) for cut, column in zip(cuts, rows.X.T, strict=True)]
        )
        self._rows_in_bin = scipy.sparse.csc_array(
            (np.ones(bins.size), bins.ravel(), np.arange(n_rows + 1) * n_features),
            shape=(len(feature) + n_features, n_rows),
        )
        self._bin_below = np.arange(len(feature)) + feature
        self._last_bin = (first_bin + counts)[feature]

    def correlations(self, pull: Floats) -> Floats:
        running = np.cumsum(self._rows_in_bin @ pull, axis=0)
        above = running[self._last_bin] - running[self._bin_below]
        return 2 * above - pull.sum(axis=0)


def _cuts(column: Floats, weights: Floats) -> Floats:
    values, inverse = np.unique(column, return_inverse=True)
    gaps = np.arange(len(values) - 1)
    if len(values) > MAX_BINS:
        mass = np.cumsum(np.bincount(inverse, weights))
        quantiles = np.searchsorted(mass, mass[-1] * np.arange(1, MAX_BINS) / MAX_BINS)
        gaps = np.unique(np.minimum(quantiles, gaps[-1]))
    low, high = values[gaps], values[gaps + 1]
    middle = low / 2 + high / 2
    # Between adjacent floats the midpoint can round up, and would then split nothing.
    return np.where(middle < high, middle, low)
