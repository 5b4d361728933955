"""The plane on which input space is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from polycode.arrays import Floats, Standardiser
from polycode.datasets.labelled_rows import LabelledRows
from polycode.scenes.scene import Scene
from polycode.scenes.sources import MISSING_CLASS

# The widest and the tallest that a picture of input space can be, as width over height.
_WIDEST, _TALLEST = 1.5, 0.95
_SHRINKAGE = 0.02
_EMPTY_CANVAS = np.array([[-3.0, -3.0], [3.0, 3.0]])


@dataclass(frozen=True, eq=False)
class InputPlane:
    """The points origin + a axes[0] + b axes[1]. `positions` holds the (a, b) of each row.

    `focus` has the two corners of what must be in view. `note` says what the picture leaves out.
    If it `may_stretch`, as where a and b are features, they need not be drawn to one scale.
    """

    origin: Floats
    axes: Floats
    positions: Floats
    focus: Floats
    titles: tuple[str, ...]
    note: str = ""
    may_stretch: bool = False
    n_points: int = 20_000

    @property
    def units(self) -> Floats:
        """The lengths of a and b that are drawn equally long. Unlike spreads each fill a side."""
        sides = np.ptp(self.focus, axis=0)
        is_stretched = self.may_stretch and sides.max() >= 3 * sides.min()
        return sides / sides.max() if is_stretched else np.ones(2)

    @property
    def box(self) -> Floats:
        """The corners of the grid, which reaches far enough to fill a picture of any shape."""
        across, up = np.ptp(self.focus, axis=0) / self.units
        half = self.units * [max(across, _WIDEST * up), max(up, across / _TALLEST)] / 2
        return self.focus.mean(axis=0) + np.array([-half, half])

    @property
    def shape(self) -> tuple[int, int]:
        """Grid points across and up. The cells are nearly square, and come in tens."""
        sides = np.ptp(self.box, axis=0) / self.units
        across, up = 10 * np.rint(sides * (self.n_points / sides.prod()) ** 0.5 / 10) + 1
        return int(across), int(up)

    def grid(self) -> Floats:
        """The points at which regions are computed, line by line from the bottom left."""
        return self.origin + grid_points(*map(np.linspace, *self.box, self.shape)) @ self.axes


def grid_points(across: Floats, up: Floats) -> Floats:
    """Every pair of the two, (n, 2), line by line from the bottom left."""
    return np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)


def scene_plane(scene: Scene) -> InputPlane:
    """The one that the stage and its figures draw."""
    rows, settings = scene.rows, scene.settings
    if settings.data == MISSING_CLASS:
        centres = np.reshape([settings.centres, settings.suggested().centres], (-1, 2))
        room = max(3.8 * settings.spread, 0.95)
        focus = np.array([centres.min(axis=0) - room, centres.max(axis=0) + room])
        # The fit is waited for whole, so its grid is coarser.
        return replace(input_plane(rows), focus=focus, may_stretch=False, n_points=14_000)
    features = (settings.across - 1, settings.up - 1)
    sliced = len({*features} & {*range(rows.X.shape[1])}) == 2
    return input_plane(rows, features if sliced else None)


def input_plane(rows: LabelledRows, features: tuple[int, int] | None = None) -> InputPlane:
    """Two features as they are, a slice along two features, or else a plane that is chosen."""
    X = rows.X
    if X.shape[1] == 2:
        return InputPlane(np.zeros(2), np.eye(2), X, canvas_of(rows), rows.feature_names, "", True)
    chosen = None if features else _discriminant_plane(rows)
    plane = chosen or plane_through(X, rows.feature_names, features)
    return replace(plane, focus=_around(without_strays(plane.positions))) if len(X) else plane


def _discriminant_plane(rows: LabelledRows) -> InputPlane | None:
    """Fisher's, from the training rows. With few rows, it would show gaps that are not there."""
    training, n_features = rows.keeping(~rows.held_out), rows.X.shape[1]
    present, labels, counts = np.unique(training.labels, return_inverse=True, return_counts=True)
    if rows.grades is not None or len(present) < 3 or len(labels) < 10 * n_features:
        return None
    standardise = Standardiser.fit(training.X)
    Z = standardise(training.X)
    means = ((np.eye(len(present))[labels].T @ Z) / counts[:, None])[labels]
    within = (Z - means).T @ (Z - means) + _SHRINKAGE * len(Z) * np.eye(n_features)
    whiten = np.linalg.inv(np.linalg.cholesky(within / len(Z))).T
    _, strengths, directions = np.linalg.svd(means @ whiten, full_matrices=False)
    if strengths[1] <= 1e-6 * strengths[0]:
        return None
    projection = whiten @ directions[:2].T
    # The slice passes as near as it can to the rows that are drawn at each of its points.
    axes = np.linalg.lstsq(Z @ projection, training.X - standardise.mean, rcond=None)[0]
    positions, titles = standardise(rows.X) @ projection, ("discriminant 1", "discriminant 2")
    note = _kept(strengths, n_features, "spread between classes")
    return InputPlane(standardise.mean, axes, positions, _around(positions), titles, note)


def plane_through(
    X: Floats, names: Sequence[str], features: Sequence[int] | None = None
) -> InputPlane:
    """A slice along two features, or else the principal plane."""
    n_features = X.shape[1]
    sample = X if len(X) else np.zeros((1, n_features))
    standardise = Standardiser.fit(sample)
    scale = np.where(np.isfinite(standardise.scale), standardise.scale, 1.0)
    if n_features == 2 or len(X) < 3 or standardise.n_varying < 2:
        features = features or (0, 1)
    if features:
        axes = np.eye(n_features)[list(features)]
        origin = np.median(sample, axis=0) * ~axes.any(axis=0)
        titles = tuple(names[feature] for feature in features)
        note = "The colours show a slice, with the other features at their medians."
        note = note if n_features > 2 else ""
        return InputPlane(origin, axes, X @ axes.T, _around(sample @ axes.T), titles, note, True)
    Z = standardise(X)
    _, strengths, directions = np.linalg.svd(Z, full_matrices=False)
    axes, positions = directions[:2] * scale, Z @ directions[:2].T
    titles = "principal axis 1", "principal axis 2"
    note = _kept(strengths, n_features, "variance")
    return InputPlane(standardise.mean, axes, positions, _around(positions), titles, note)


def _kept(strengths: Floats, n_features: int, what: str) -> str:
    kept = np.sum(strengths[:2] ** 2) / np.sum(strengths**2)
    return (
        f"The colours show a slice through {n_features} features, keeping {kept:.0%} of the {what}."
    )


def canvas_of(rows: LabelledRows) -> Floats:
    """The corners of the picture of data with two features."""
    if rows.canvas is not None:
        return rows.canvas
    return _around(without_strays(rows.X)) if len(rows.X) else _EMPTY_CANVAS


def canvas_after(before: LabelledRows, rows: LabelledRows) -> Floats:
    """It stays through an edit, unless a few rows are erased that had squeezed all the others."""
    old = canvas_of(before)
    if not len(before.X) / 2 < len(rows.X) < len(before.X):
        return old
    had, has = (canvas_of(replace(some, canvas=None)) for some in (before, rows))
    return has if np.any(3 * np.ptp(has, axis=0) < np.ptp(had, axis=0)) else old


def without_strays(points: Floats) -> Floats:
    """A slip in one cell would squeeze all the other rows into a stripe."""
    low = np.quantile(points, 0.02, axis=0, method="higher")
    high = np.quantile(points, 0.98, axis=0, method="lower")
    reach = np.where(high > low, high - low, np.inf)
    is_near = np.all((low - reach <= points) & (points <= high + reach), axis=1)
    return points[is_near] if len(points) >= 20 else points


def _around(points: Floats) -> Floats:
    low, high = points.min(axis=0), points.max(axis=0)
    room = np.where(high > low, 0.05 * (high - low), np.maximum(0.1 * np.abs(low), 1))
    return np.array([low - room, high + room])
