"""Painting and erasing rows on the canvas."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from polycode.data.errors import DataError
from polycode.datasets.labelled_rows import LabelledRows
from polycode.datasets.toys import CANVAS, on_canvas


def painted(rows: LabelledRows, points: ArrayLike, label: int) -> LabelledRows:
    """Add those of the points that fall on the canvas."""
    _require_canvas(rows)
    new = np.reshape(points, (-1, 2)).round(4)
    return rows.with_rows(new[np.all(np.abs(new) <= CANVAS, axis=1)], label)


def erased(rows: LabelledRows, points: ArrayLike, radius: float) -> LabelledRows:
    """Remove the rows within `radius` of any of the points."""
    from scipy.spatial import KDTree

    _require_canvas(rows)
    distances, _ = KDTree(np.reshape(points, (-1, 2))).query(rows.X)
    return rows.keeping(distances > radius)


def _require_canvas(rows: LabelledRows) -> None:
    if not on_canvas(rows):
        raise DataError("Only the two-dimensional presets can be painted on.")
