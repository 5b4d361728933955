"""Painting and erasing points of data with two features."""

from __future__ import annotations

import numpy as np
import scipy
from numpy.typing import ArrayLike

from polycode.arrays import Floats
from polycode.data.errors import DataError
from polycode.datasets.labelled_rows import LabelledRows


def painted(
    rows: LabelledRows, points: ArrayLike, label: int, low: Floats, high: Floats
) -> LabelledRows:
    """Add those of the points that fall in the box from `low` to `high`."""
    _require_paintable(rows)
    # Digits far below a pixel would only lengthen scene files.
    digits = 5 - int(np.log10((high - low).min()))
    new = np.reshape(points, (-1, 2)).round(digits)
    return rows.with_rows(new[np.all((low <= new) & (new <= high), axis=1)], label)


def erased(
    rows: LabelledRows, points: ArrayLike, radii: ArrayLike, low: ArrayLike, high: ArrayLike
) -> LabelledRows:
    """Remove the rows near any of the points. The eraser has a radius along each feature.

    A row beyond the box from `low` to `high` is drawn on its frame, and is erased there.
    """
    _require_paintable(rows)
    stroke = scipy.spatial.KDTree(np.reshape(points, (-1, 2)) / np.asarray(radii))
    return rows.keeping(stroke.query(np.clip(rows.X, low, high) / np.asarray(radii))[0] > 1)


def _require_paintable(rows: LabelledRows) -> None:
    if not rows.can_be_painted:
        raise DataError("Only data with two features and one label a point can be painted on.")
