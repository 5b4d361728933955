"""How joint descent finds the best projections: it moves all of f(x) = W' z(x) + b at once."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from polycode.arrays import Bools, Floats
from polycode.learners.linear import Projections
from polycode.learners.protocol import LinearSearch
from polycode.solver.batches import Adder
from polycode.solver.iterate import Iterate
from polycode.solver.lbfgs import descend

# Times mu: how far the kinks of the trace norm are rounded off.
_ROUNDING = 0.01


class BestProjections(Adder):
    """Each pass takes the next number of `steps` of L-BFGS, and replaces the last one's columns.

    They are W's singular vectors, so their sum of alpha is its trace norm.
    """

    def __init__(self, search: LinearSearch, iterate: Iterate, steps: Iterator[int]) -> None:
        self._search, self._steps = search, steps
        self._vectors: Floats = np.zeros((search.width, 0), iterate.dtype)
        for batch in iterate.batches[1:]:
            if not isinstance(batch, Projections) or len(batch.feature) != search.width:
                raise ValueError("On sparse rows, a fit can go on only from one to the same rows.")
            self._vectors = np.c_[self._vectors, batch.vectors.astype(iterate.dtype)]

    def add(self, iterate: Iterate, mu: float, room: int) -> float:
        search, (_, pull, mass) = self._search, iterate.pulls(mu)
        correlations = search.correlations(pull)
        edge = float(np.linalg.eigvalsh(correlations.T @ correlations)[-1]) ** 0.5
        if edge <= 1 and len(iterate.weights) == 1:
            return edge
        start = np.vstack([iterate.weights[:1], self._vectors @ iterate.weights[1:]])
        slopes = iterate.distance.affine(iterate.code - iterate.code.mean(axis=0))[0]
        squares = np.r_[mass.sum(), search.squares(mass.astype(iterate.dtype))]
        stiffness = squares * np.mean(np.sum(slopes**2, axis=1)) / (mu * start.shape[1])
        # The second term keeps rare features from leaping ahead, which would fit noise.
        stiffness = stiffness + 2 * np.mean(stiffness[1:]) + 1e-12
        units = (stiffness[:, None] ** -0.5).astype(iterate.dtype)

        def objective(z: Floats) -> tuple[float, Floats]:
            point = z.reshape(start.shape) * units
            value, pull = iterate.slack_at(search.product(point[1:]) + point[0], mu)
            gradient = np.empty_like(point)
            value += _trace_norm(point[:1], _ROUNDING * mu, gradient[:1])
            value += _trace_norm(point[1:], _ROUNDING * mu, gradient[1:])
            gradient[0] -= pull.sum(axis=0)
            gradient[1:] -= search.correlations(pull)
            gradient *= units
            return value, gradient.ravel()

        z = descend(objective, (start / units).ravel(), next(self._steps), iterate.deadline)
        constant, W = np.split(z.reshape(start.shape) * units, [1])
        sizes, axes = _singular(W)
        kept = np.flatnonzero(sizes > 1e-3 * sizes.max())[::-1]
        self._vectors = W @ (axes[:, kept] / sizes[kept]).astype(W.dtype)
        weights = np.vstack([constant, (axes[:, kept] * sizes[kept]).T])
        iterate.start_over(search.along(self._vectors), weights, search.product(self._vectors))
        return edge

    def keep(self, kept: Bools) -> None:
        self._vectors = self._vectors if kept.all() else self._vectors[:, kept[1:]]


def _singular(W: Floats) -> tuple[Floats, Floats]:
    """Its singular values, rising, and their right vectors. For a tall W this beats an SVD."""
    squares, axes = np.linalg.eigh((W.T @ W).astype(float))
    return np.sqrt(np.maximum(squares, 0)), axes


def _trace_norm(W: Floats, rounding: float, gradient: Floats) -> float:
    """With its kinks rounded off. It fills in the `gradient`."""
    sizes, axes = _singular(W)
    # The least singular values drown in the rounding errors of the largest.
    rounded = np.hypot(sizes, max(rounding, sizes[-1] * float(np.finfo(W.dtype).eps) ** 0.5))
    np.matmul(W, ((axes / rounded) @ axes.T).astype(W.dtype), out=gradient)
    return float(rounded.sum())
