"""Where a row is drawn on the map: always in the cell of the class with its top score."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from polycode.arrays import Floats, Ints, Standardiser, row_blocks
from polycode.codes.layout import usual_gap
from polycode.codes.likeness import comparable

_RIVALS = 3
# As shares of the way from a word to the edge of its cell.
_INNER_REACH, _EDGE = 0.85, 0.96
_ROWS_FOR_AXES = 400


@dataclass(frozen=True, eq=False)
class Placement:
    """Each class spreads its rows along the two directions in which they differ the most.

    `centres`, (k, d), and `axes`, (k, d, 2), are in the terms of `comparable` features.
    """

    words: Floats
    standardise: Standardiser
    centres: Floats
    axes: Floats

    @classmethod
    def fit(cls, words: Floats, X: Floats, membership: Floats, votes: Floats) -> Placement:
        """Each class's axes are turned so that its rows lean the way of the words they vote for."""
        standardise = Standardiser.fit(X, np.ones(len(X)))
        centres, axes = np.zeros((len(words), X.shape[1])), np.zeros((len(words), X.shape[1], 2))
        for c, belonging in enumerate(membership.T):
            own = np.flatnonzero(belonging == belonging.max())
            own = own[:: -(-len(own) // _ROWS_FOR_AXES)]
            Z = comparable(X[own], standardise)
            centres[c] = Z.mean(axis=0)
            _, sizes, directions = np.linalg.svd(Z - centres[c], full_matrices=False)
            # A class whose rows are all equal goes by how the other rows differ from it.
            spread = max(sizes[0] / len(own) ** 0.5, 0.1)
            axes[c, :, : len(directions[:2])] = directions[:2].T / spread
            leaning = votes[own] @ (words - words[c])
            left, _, right = np.linalg.svd(((Z - centres[c]) @ axes[c]).T @ leaning)
            axes[c] = axes[c] @ left @ right
        return cls(words, standardise, centres, axes)

    @classmethod
    def scattered(cls, words: Floats) -> Placement:
        """For rows that have no features: each is given two random numbers in their place."""
        unit = Standardiser.fit(np.array([[-1.0, -1.0], [1.0, 1.0]]))
        return cls(words, unit, np.zeros((len(words), 2)), np.tile(np.eye(2), (len(words), 1, 1)))

    def __call__(self, X: Floats, log_odds: Floats) -> Floats:
        """`log_odds` are scores on the scale of log probabilities."""
        places, gap = np.zeros((len(X), 2)), usual_gap(self.words)
        for block in row_blocks(len(X)):
            places[block] = self._places(X[block], log_odds[block], gap)
        return places

    def _places(self, X: Floats, log_odds: Floats, gap: float) -> Floats:
        order = np.argsort(-log_odds, axis=1, kind="stable")[:, : _RIVALS + 1]
        winners, rivals = order[:, 0], order[:, 1:]
        top = np.take_along_axis(log_odds, order, axis=1)
        pulls = np.exp((top[:, 1:] - top[:, :1]) / 1.5)
        doubt = pulls[:, :1]

        Z, inner = comparable(X, self.standardise), np.zeros((len(X), 2))
        for c in np.unique(winners):
            inner[winners == c] = (Z[winners == c] - self.centres[c]) @ self.axes[c]
        size = np.maximum(np.linalg.norm(inner, axis=1, keepdims=True), 1e-12)
        inner /= size
        room = np.minimum(self._room(winners, inner), 0.65 * gap)[:, None]
        inner *= _INNER_REACH * room * np.tanh(0.65 * size)

        # The strongest rival sets the way, so that two on opposite sides do not cancel.
        shares = np.exp(2 * (top[:, 1:] - top[:, 1:2]))
        shares /= shares.sum(axis=1, keepdims=True)
        towards = np.zeros_like(inner)
        for rival, share in zip(rivals.T, shares.T, strict=True):
            way = self.words[rival] - self.words[winners]
            reach = np.minimum(self._room(winners, way), 1.6 * gap / np.hypot(*way.T))
            towards += (share * reach)[:, None] * way
        offset = (1 - 0.75 * doubt) * inner + doubt * towards
        return self.words[winners] + offset * np.minimum(self._room(winners, offset), 1)[:, None]

    def _room(self, winners: Ints, ways: Floats) -> Floats:
        """The multiple of each way from its word that ends just inside that word's cell."""
        spokes = self._spokes[winners]
        approach, halves = np.einsum("ijk,ik->ij", spokes, ways), np.sum(spokes**2, axis=2) / 2
        with np.errstate(divide="ignore", invalid="ignore"):
            return _EDGE * np.where(approach > 0, halves / approach, np.inf).min(axis=1)

    @cached_property
    def _spokes(self) -> Floats:
        """From each word to its nearest. No row goes two gaps, so words four away stop none."""
        tree = scipy.spatial.KDTree(self.words)
        counts = tree.query_ball_point(self.words, 4 * usual_gap(self.words), return_length=True)
        return self.words[tree.query(self.words, max(counts.max(), 2))[1]] - self.words[:, None]
