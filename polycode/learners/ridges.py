"""Soft steps: h(x) = tanh(v . (z - z_i)), for a random unit v and a standardised row z_i."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polycode.arrays import Floats, Ints, Standardiser
from polycode.checks import require_count, require_positive
from polycode.learners.dictionary import DictionarySearch
from polycode.learners.protocol import Rows, storable


@dataclass(frozen=True)
class Ridges:
    """Soft steps, h(x) = tanh(v . (z - z_i)), in random directions v through training rows.

    Parameters
    ----------
    count : int, default=1000
        How many are drawn, once, to choose from.
    steepness : float, default=1.0
        The length of v.
    """

    count: int = 1000
    steepness: float = 1.0

    def prepare(self, rows: Rows) -> DictionarySearch:
        """Draw the ridges, and return a search through them.

        Parameters
        ----------
        rows : Rows
            The training rows, with their weights and a random generator.
        """
        require_count("count", self.count)
        require_positive("steepness", self.steepness)
        standardise = Standardiser.fit(rows.X, rows.weights)
        normals = rows.rng.standard_normal((self.count, rows.X.shape[1] + len(standardise.flags)))
        normals *= self.steepness / np.linalg.norm(normals, axis=1, keepdims=True)
        anchors = rows.rng.choice(rows.X, self.count, p=rows.weights / rows.weights.sum())
        offsets = np.einsum("ij,ij->i", normals, standardise.with_flags(anchors))
        return DictionarySearch(SoftSteps(standardise, normals, offsets), rows)


@storable("ridges")
@dataclass(frozen=True, eq=False)
class SoftSteps:
    standardise: Standardiser
    normals: Floats
    offsets: Floats

    def __len__(self) -> int:
        return len(self.offsets)

    def values(self, X: Floats) -> Floats:
        return np.tanh(self.standardise.with_flags(X) @ self.normals.T - self.offsets)

    def take(self, indices: Ints) -> SoftSteps:
        return SoftSteps(self.standardise, self.normals[indices], self.offsets[indices])

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return "a soft step"
