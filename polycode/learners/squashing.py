"""The scale on which trees see features."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from polycode.arrays import Floats
from polycode.learners.protocol import storable

# Values within about this many median deviations keep their spacing.
_LINEAR_RANGE = 50


@storable("squasher")
@dataclass(frozen=True, eq=False)
class Squasher:
    """asinh of the distance from the median: linear among ordinary values, logarithmic beyond.

    scikit-learn's trees work in float32. Raw features with a large offset would lose their detail
    there, and so would standardised ones if a single value were extreme.
    """

    median: Floats
    scale: Floats

    @classmethod
    def fit(cls, X: Floats, weights: Floats) -> Squasher:
        medians, scales = [], []
        for column in map(np.ascontiguousarray, X.T):
            medians.append(_median(column, weights))
            deviations = np.abs(column - medians[-1])
            varied = deviations > 0
            scales.append(_median(deviations[varied], weights[varied]) if varied.any() else np.inf)
        return cls(np.array(medians), _LINEAR_RANGE * np.array(scales))

    def __call__(self, X: Floats) -> Floats:
        bounded = np.clip((X - self.median) / self.scale, -1e30, 1e30)
        return np.arcsinh(bounded.astype(np.float32, order="C"))


def _median(values: Floats, weights: Floats) -> float:
    """NumPy's weighted quantile gives the same, but takes several times longer."""
    order = np.argsort(values)
    below = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(below / below[-1], 0.5)]])
