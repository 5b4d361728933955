"""Whether a second file's numbers lie where those of training did."""

from __future__ import annotations

import numpy as np
import pandas as pd

from polycode.arrays import Floats
from polycode.checks import listed
from polycode.data.errors import Note, counted, quoted
from polycode.data.inspection import few
from polycode.estimators.encoder import TableEncoder

# In widths of the training range: how far outside it most rows may lie, and how far any may.
_NEAR, _FAR = 0.25, 10


def notes_on_drift(X: pd.DataFrame, encoder: TableEncoder) -> list[Note]:
    doubts, empty = [], []
    for name in encoder.medians_:
        values = X[name].to_numpy(dtype=float)
        values = values[~np.isnan(values)]
        if len(values) == 0:
            empty += [quoted(name)] if name in encoder.ranges_ and len(X) > 4 else []
        elif doubt := _doubt(values, name, encoder):
            doubts.append(
                f"{quoted(name)} {doubt} Check its unit, and that it is the right column."
            )
    if empty:
        doubts.append(f"This file has no values for {listed(empty)}, so the medians stand in.")
    return few(doubts)


def misfit(values: Floats, name: str, encoder: TableEncoder) -> float:
    """0 for values like those of training, and about 1 for others."""
    values = values[np.isfinite(values)]
    if len(values) == 0:
        return 0.0
    middle, usual = float(np.median(values)), encoder.medians_[name]
    gap = abs(middle - usual) / (abs(middle) + abs(usual) or 1)
    return bool(_doubt(values, name, encoder)) + float(np.nan_to_num(gap)) / 2


def _doubt(values: Floats, name: str, encoder: TableEncoder) -> str:
    here = _span(values.min(), values.max())
    if name not in encoder.ranges_:
        # An earlier release's model knows only its medians.
        usual, (low, high) = encoder.medians_[name], np.quantile(values, [0.05, 0.95])
        sizes = sorted([abs(usual), abs(float(np.median(values)))])
        is_far = not low <= usual <= high and 0 < 8 * sizes[0] < sizes[1] and low * high > 0
        return f"is {here} here, but was about {usual:.4g} in training." if is_far else ""
    least, lower, upper, most = encoder.ranges_[name]
    outside, width = np.maximum(least - values, values - most), most - least
    was = f"was {_span(least, most)} in training"
    if width == 0:
        return ""
    is_shrunk = len(values) >= 10 and 0 < np.ptp(values) < (upper - lower) / 20
    is_swollen = np.mean(outside > width) > 0.1 and len(values) >= 10 and upper > lower
    if np.mean(outside > _NEAR * width) >= 0.5 or is_shrunk or is_swollen:
        return f"is {here} here, but {was}."
    if upper > lower and (n_far := int(np.count_nonzero(outside > _FAR * width))):
        worst = values[outside.argmax()]
        return f"has {counted(n_far, 'far value')}, such as {worst:.4g}, but {was}."
    return ""


def _span(least: float, most: float) -> str:
    return f"{least:.4g}" if least == most else f"between {least:.4g} and {most:.4g}"
