"""The plane on which input space is drawn."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from polycode.arrays import Floats, Standardiser
from polycode.datasets.labelled_rows import LabelledRows
from polycode.datasets.toys import CANVAS, on_canvas

GRID = (181, 121)


@dataclass(frozen=True, eq=False)
class InputPlane:
    """The points origin + a axes[0] + b axes[1], for (a, b) from `low` to `high`.

    `positions` holds the (a, b) of each row. `note` says what the picture leaves out.
    """

    origin: Floats
    axes: Floats
    low: Floats
    high: Floats
    positions: Floats
    titles: tuple[str, ...]
    note: str = ""
    shape: tuple[int, int] = GRID

    def grid(self) -> Floats:
        """The points at which regions are computed, line by line from the bottom left."""
        a, b = np.meshgrid(*map(np.linspace, self.low, self.high, self.shape))
        return self.origin + np.column_stack([a.ravel(), b.ravel()]) @ self.axes


def input_plane(rows: LabelledRows, features: tuple[int, int] | None = None) -> InputPlane:
    """The canvas itself, a slice along two features, or else the principal plane."""
    X, n_features = rows.X, rows.X.shape[1]
    if on_canvas(rows):
        return InputPlane(np.zeros(2), np.eye(2), -CANVAS, CANVAS, X, rows.feature_names)
    sample = X if len(X) else np.zeros((1, n_features))
    standardise = Standardiser.fit(sample)
    scale = np.where(np.isfinite(standardise.scale), standardise.scale, 1.0)
    if n_features == 2 or len(X) < 3 or standardise.n_varying < 2:
        features = features or (0, 1)

    if features is not None:
        axes = np.eye(n_features)[list(features)]
        origin = np.median(sample, axis=0) * ~axes.any(axis=0)
        titles = tuple(rows.feature_names[feature] for feature in features)
        note = f"A slice, with {n_features - 2} features at their medians; rows lie off it."
        box = _box(sample @ axes.T, axes @ scale)
        return InputPlane(origin, axes, *box, X @ axes.T, titles, note if n_features > 2 else "")

    Z = standardise(X)
    _, strengths, directions = np.linalg.svd(Z, full_matrices=False)
    kept = np.sum(strengths[:2] ** 2) / np.sum(strengths**2)
    positions = Z @ directions[:2].T
    note = f"A slice through the mean, keeping {kept:.0%} of the variance; rows lie off it."
    titles = ("principal axis 1", "principal axis 2")
    box = _box(positions, np.ones(2))
    return InputPlane(standardise.mean, directions[:2] * scale, *box, positions, titles, note)


def plane_around(rows: LabelledRows, points: Floats, room: float) -> InputPlane:
    """Two features as they are, in a nearly square box that leaves `room` around the points."""
    low, high, aspect = points.min(axis=0) - room, points.max(axis=0) + room, np.array([1.1, 1])
    middle, half = (low + high) / 2, aspect * np.max((high - low) / (2 * aspect))
    box = middle - half, middle + half
    return InputPlane(np.zeros(2), np.eye(2), *box, rows.X, rows.feature_names, shape=(111, 101))


def _box(points: Floats, units: Floats) -> tuple[Floats, Floats]:
    """A box of the canvas's shape around the points, with one unit as long on both axes."""
    low, high = points.min(axis=0), points.max(axis=0)
    half = CANVAS * units * max(0.54 * np.max((high - low) / (CANVAS * units)), 0.1)
    return (low + high) / 2 - half, (low + high) / 2 + half
