"""The plane on which a code of any length is drawn."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from polycode.arrays import Floats
from polycode.codes.from_data import around_circle


@dataclass(frozen=True, eq=False)
class Projection:
    """Two `axes`, (2, l), that keep the share `kept` of the words' spread."""

    axes: Floats
    kept: float = 1.0
    is_arbitrary: bool = False

    def __call__(self, points: Floats) -> Floats:
        return points @ self.axes.T

    def note(self) -> str:
        """What the picture leaves out, if anything."""
        length = self.axes.shape[1]
        if length <= 2:
            return ""
        note = f"{length} dimensions are projected, keeping {self.kept:.0%} of the words' spread."
        if self.is_arbitrary:
            note += " Other views would keep about as much, so words that look close may not be."
        return note


def project_code(words: Floats) -> Projection:
    """Onto the words' two principal axes, where there are two that lead.

    A simplex has none, and its words would land on each other. They are then put as near to a
    regular ring as a projection can put them.
    """
    k, length = words.shape
    if length <= 2:
        return Projection(np.eye(2, length))
    centred = words - words.mean(axis=0)
    # A lone word spans nothing, and must be lent its axes.
    places, strengths, directions = np.linalg.svd(centred, full_matrices=k == 1)
    axes, is_arbitrary = directions[:2], k > 3 and bool(strengths[2] > 0.9 * strengths[1])
    if is_arbitrary:
        ring = around_circle(places[:, :2])
        left, _, right = np.linalg.svd(ring.T @ centred, full_matrices=False)
        axes = left @ right
    kept = np.sum((centred @ axes.T) ** 2) / (np.sum(centred**2) or 1)
    return Projection(axes, float(kept), is_arbitrary)
