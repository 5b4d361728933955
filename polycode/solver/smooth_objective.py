"""J made smooth in all its unknowns at once, for q = 2.

Write w_j = a_j b_j, a scalar times a vector. The least (a_j^2 + ||b_j||^2) / 2 for a given w_j is
||w_j||, so this replaces alpha_j and has no kink at 0. The slack is smoothed in `smoothing.py`.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from polycode.arrays import Bools, Floats, Matrix, is_sparse
from polycode.solver.distances import Distance, Scoring
from polycode.solver.smoothing import SlackBlocks

_LARGE_TABLE = 200_000


def slack_and_pulls(
    blocks: SlackBlocks, embedded: Floats, code: Floats, distance: Scoring, mu: float
) -> Iterator[tuple[slice, float, Floats, Floats]]:
    """For each block: its rows, smoothed slack, pull on the scores, (k, m), and pull M, (m, l)."""
    slopes, offsets = distance.affine(code)
    for rows, slack in blocks:
        scores = slopes @ embedded[rows].T
        if distance is not Distance.DOT:
            scores += offsets[:, None]
        value, on_scores = slack(scores, mu)
        yield rows, value, on_scores, on_scores.T @ slopes


def stacked(parts: list[Floats]) -> Floats:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def stiffness(table: Matrix, mass: Floats, code: Floats, distance: Scoring, mu: float) -> Floats:
    """An estimate from above of the slack's second derivative along each column's best direction.

    `mass` is the sum of each row's duals.
    """
    slopes = distance.affine(code - code.mean(axis=0))[0]
    if is_sparse(table):
        squares = table.power(2).T @ mass
    elif table.size < _LARGE_TABLE:
        squares = mass @ np.square(table)
    else:
        squares = np.einsum("ij,ij,i->j", table, table, mass)
    return squares * (np.mean(np.sum(slopes**2, axis=1)) / mu) + 1e-12


def _product(table: Matrix, vectors: Floats) -> Floats:
    """BLAS copies a table before a matrix product. With few vectors, that is most of the work."""
    if isinstance(table, np.ndarray) and table.size > _LARGE_TABLE and vectors.shape[1] <= 3:
        return np.array([table @ vector for vector in vectors.T.copy()]).T
    return table @ vectors


class SmoothObjective:
    """The smoothed J as a function of one vector z, which is 0 at the given model.

    z holds the changes of (a, b, T), each in units that make its curvature about 1.
    With no `table`, `weights` stands for f on the rows, and only the code moves.
    """

    def __init__(
        self,
        table: Matrix | None,
        weights: Floats,
        code: Floats,
        *,
        free: Bools,
        slack: SlackBlocks,
        distance: Scoring,
        mu: float,
        precision: Floats | None = None,
    ) -> None:
        self._precision = precision
        self._table, self._slack, self._distance, self._mu = table, slack, distance, mu
        self._embedded = embedded = weights if table is None else table @ weights
        weights = weights[:0] if table is None else weights
        self._shape, length = weights.shape, code.shape[1]
        words, reach, masses = distance.weighted(code), np.zeros_like(code), []
        for rows, _, on_scores, _ in slack_and_pulls(slack, embedded, code, distance, mu):
            duals, at = np.abs(on_scores), distance.weighted(embedded[rows])
            masses.append(duals.sum(axis=0) / 2)
            own = duals @ at**2
            if distance is not Distance.DOT:
                own = 4 * (own - 2 * words * (duals @ at) + words**2 * duals.sum(axis=1)[:, None])
            reach += own
        alpha = np.linalg.norm(weights, axis=1)
        curvature = np.ones_like(alpha)
        if table is not None:
            self._transposed = table.T
            curvature += alpha * stiffness(table, stacked(masses), code, distance, mu) / length
        held = 1 if precision is None else np.diag(precision)[:, None]
        code_units = free[:, None] / np.sqrt(2 * held + np.abs(reach) / mu)
        units = curvature**-0.5
        self._units = np.r_[units, np.repeat(units, length), code_units.ravel()].astype(code.dtype)
        a = np.sqrt(alpha)
        self._origin = np.r_[a, (weights / np.maximum(a, 1e-15)[:, None]).ravel(), code.ravel()]
        self.start = np.zeros_like(self._origin)

    def model_at(self, z: Floats) -> tuple[Floats, Floats]:
        """The weights and the code."""
        a, b, code = self._split(self._origin + self._units * z)
        return a[:, None] * b, code

    def __call__(self, z: Floats) -> tuple[float, Floats]:
        point = self._origin + self._units * z
        a, b, code = self._split(point)
        embedded = self._embedded if self._table is None else _product(self._table, a[:, None] * b)
        value, on_code, pulls = 0.0, np.zeros_like(code), []
        for rows, part, on_scores, pull in slack_and_pulls(
            self._slack, embedded, code, self._distance, self._mu
        ):
            own = on_scores @ embedded[rows]
            if self._distance is not Distance.DOT:
                own = 2 * self._distance.weighted(own - on_scores.sum(axis=1)[:, None] * code)
            value, on_code = value + part, on_code + own
            pulls.append(pull)
        gradient = point.copy()
        by_a, by_b, by_code = self._split(gradient)
        by_code += code - on_code
        if self._precision is not None:
            beyond_plain = self._precision @ code - code
            value += float(np.vdot(code, beyond_plain))
            by_code += 2 * beyond_plain
        if self._table is not None:
            correlations = _product(self._transposed, stacked(pulls))
            by_a -= np.einsum("ij,ij->i", correlations, b)
            by_b -= a[:, None] * correlations
        gradient *= self._units
        return value + float(point @ point + np.vdot(code, code)) / 2, gradient

    def _split(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        n, length = self._shape
        vectors = point[n:].reshape(-1, length)
        return point[:n], vectors[:n], vectors[n:]
