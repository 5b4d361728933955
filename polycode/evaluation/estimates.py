"""A mean over rows, with an interval that allows for groups and for small counts."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from polycode.arrays import Floats, Ints


@dataclass(frozen=True)
class Estimate:
    """From `low` to `high` is the 95% interval."""

    mean: float
    standard_error: float = np.nan
    low: float = np.nan
    high: float = np.nan

    @property
    def is_clear(self) -> bool:
        """For a difference: whether its interval misses zero."""
        return self.low > 0 or self.high < 0

    @classmethod
    def of(cls, values: Floats, groups: Ints, least: float = -np.inf, step: float = 0) -> Estimate:
        """Student's interval. It allows for one more row that is off by `step`."""
        mean, squares, sizes = _by_group(values, groups)
        if len(sizes) < 2:
            return cls(mean)
        error = float((squares + step**2) ** 0.5 / sizes.sum())
        reach = error * _quantile(sizes)
        return cls(mean, error, max(mean - reach, least), mean + reach)

    @classmethod
    def within(cls, values: Floats, groups: Ints, least: float, most: float) -> Estimate:
        """For a mean that has bounds: Wilson's interval, on the effective number of rows.

        That number is as in Korn and Graubard (1998). Until mistakes show otherwise, the rows of a
        group are taken to be right or wrong together.
        """
        span = most - least
        share, squares, sizes = _by_group((values - least) / span, groups)
        if not (count := sizes.sum()):
            return cls(share)
        share = min(share, 1)
        n = count * (count * share * (1 - share) + 1) / (squares + sizes @ sizes / count)
        z = _quantile(sizes) if len(sizes) < count else 1.96
        middle = (n * share + z**2 / 2) / (n + z**2)
        reach = z * (n * share * (1 - share) + z**2 / 4) ** 0.5 / (n + z**2)
        ends = least + span * np.clip([share, middle - reach, middle + reach], 0, 1)
        mean, low, high = map(float, ends)
        return cls(mean, float(span * reach / z), min(low, mean), max(high, mean))


def _by_group(values: Floats, groups: Ints) -> tuple[float, float, Ints]:
    """Without NaN: the mean, the variance of the values' sum, and the sizes of the groups."""
    known = ~np.isnan(values)
    if not known.any():
        return np.nan, np.nan, np.zeros(0, dtype=int)
    values, groups = values[known], np.unique(groups[known], return_inverse=True)[1]
    sizes, residuals = np.bincount(groups), values - values.mean()
    totals = np.bincount(groups, residuals)
    # With few groups, their totals can agree by luck.
    squares = max(totals @ totals * len(sizes) / max(len(sizes) - 1, 1), residuals @ residuals)
    return float(values.mean()), float(squares), sizes


def _quantile(sizes: Ints) -> float:
    return float(scipy.stats.t.ppf(0.975, max(len(sizes) - 1, 1)))
