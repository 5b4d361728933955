"""The model that joint descent is working on, held as arrays that can change."""

from __future__ import annotations

import math
import time
from dataclasses import replace

import numpy as np
import scipy

from polycode.arrays import Bools, Floats, Matrix, blockwise, is_sparse
from polycode.learners.protocol import Constant, Hypotheses
from polycode.solver.lbfgs import descend
from polycode.solver.model import Model
from polycode.solver.problem import Problem, squared_size
from polycode.solver.smooth_objective import SmoothObjective, slack_and_pulls, stacked
from polycode.solver.smoothing import slack_blocks


class Iterate:
    """Column 0 is always the constant. `embedded` is f on the rows."""

    def __init__(
        self, problem: Problem, model: Model, free: Bools, dtype: type, deadline: float = math.inf
    ) -> None:
        self.deadline = deadline
        self._X, self._start, self._free, self.dtype = problem.X, model, free, dtype
        self._preferences = problem.preferences
        self._slack = slack_blocks(problem.preferences, dtype)
        self._precision: Floats | None = (
            None if problem.precision is None else problem.precision.astype(dtype)
        )
        self.distance = model.distance
        terms = {Constant(): np.zeros((1, model.code.shape[1]))} | dict(model.merged().terms())
        self.batches: list[Hypotheses] = list(terms)
        self.weights: Floats = np.vstack(list(terms.values())).astype(dtype)
        self.code: Floats = model.code.astype(dtype)
        self.embedded: Floats = model.embed(problem.X).astype(dtype)
        self._table: Matrix | None = None

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def model(self) -> Model:
        # A word that may not move must not even be rounded to float32.
        code = np.where(self._free[:, None], self.code, self._start.code)
        return replace(self._start, code=code, batches=tuple(self.batches), weights=self.weights)

    def pulls(self, mu: float) -> tuple[float, Floats, Floats]:
        """The smoothed J, the pull M on each row, and the sum of each row's duals."""
        value, pulls, masses = 0.0, [], []
        for _, part, on_scores, pull in slack_and_pulls(
            self._slack, self.embedded, self.code, self.distance, mu
        ):
            value += part
            pulls.append(pull)
            masses.append(np.abs(on_scores, out=on_scores).sum(axis=0) / 2 + 1e-20)
        size = squared_size(self.code, self._precision)
        value += float(np.linalg.norm(self.weights, axis=1).sum() + size)
        return value, stacked(pulls), stacked(masses)

    def slack_at(self, embedded: Floats, mu: float) -> tuple[float, Floats]:
        """The smoothed slack and the pull, if f took these values."""
        parts = [*slack_and_pulls(self._slack, embedded, self.code, self.distance, mu)]
        return sum(part[1] for part in parts), stacked([part[3] for part in parts])

    def table_of(self, batch: Hypotheses) -> Matrix:
        return blockwise(batch.values, self._X, self.dtype)

    @property
    def table(self) -> Matrix:
        """The values of all columns on the rows. It is built only if something needs it."""
        if self._table is None:
            self._table = _side_by_side([self.table_of(batch) for batch in self.batches])
        return self._table

    def add(self, batch: Hypotheses, weights: Floats, table: Matrix | None = None) -> None:
        """Record new columns. The caller has added them to `embedded`."""
        self.batches.append(batch)
        self.weights = np.vstack([self.weights, weights.astype(self.dtype)])
        if self._table is not None:
            self._table = _side_by_side(
                [self._table, self.table_of(batch) if table is None else table]
            )

    def start_over(self, batch: Hypotheses, weights: Floats, table: Floats) -> None:
        """Let f be the constant and this batch. `table` has the batch's values."""
        self.batches, self.weights = [Constant(), batch], weights.astype(self.dtype)
        self._table = np.c_[np.ones(len(table), self.dtype), table]
        self.embedded = self._table @ self.weights

    def move_all(self, mu: float, n_steps: int, *, hold_code: bool) -> None:
        """L-BFGS on all the weights and the free words."""
        # a = b = 0 is a stationary point, which the constant must be able to leave.
        if np.linalg.norm(self.weights[0]) < 1e-4:
            self.weights[0] = 1e-3 * np.sign(self.pulls(mu)[1].sum(axis=0))
        self.weights, self.code = self._descend(
            self.table, self.weights, self._free & (not hold_code), mu, n_steps
        )
        self.embedded = self.table @ self.weights

    def move_code(self, mu: float, n_steps: int) -> None:
        """L-BFGS on the free words alone, unless that gets more groups' order wrong.

        While f is unfinished, J can fall by giving a hard class no cell. Later columns cannot
        win that class back.
        """
        if self._free.any() and not self.is_out_of_time:
            code = self._descend(None, self.embedded, self._free, mu, n_steps)[1]
            if self._cost_of_errors(code) <= self._cost_of_errors(self.code):
                self.code = code

    def _cost_of_errors(self, code: Floats) -> float:
        return sum(
            own.cost_of_errors(self.distance.scores(self.embedded[rows], code))
            for rows, own in self._preferences.blocks
        )

    def rescale(self, scale: float) -> None:
        self.code = self.code * scale
        self.weights, self.embedded = self.weights / scale, self.embedded / scale

    def drop_dead(self, mu: float) -> Bools:
        """Drop the columns that have shrunk to nothing and would not regrow. Return who stays."""
        alpha = np.linalg.norm(self.weights, axis=1)
        edges = np.linalg.norm(self.table.T @ self.pulls(mu)[1], axis=1)
        kept = (alpha > 1e-2 * mu * max(alpha.mean(), 1e-3)) | (edges > 1)
        kept[0] = True
        if not kept.all():
            parts = np.split(kept, np.cumsum([len(batch) for batch in self.batches])[:-1])
            self.batches = [
                batch if part.all() else batch.take(np.flatnonzero(part))
                for batch, part in zip(self.batches, parts, strict=True)
                if part.any()
            ]
            self._table, self.weights = self.table[:, kept], self.weights[kept]
            self.embedded = self.table @ self.weights
        return kept

    def _descend(
        self, table: Matrix | None, weights: Floats, free: Bools, mu: float, n_steps: int
    ) -> tuple[Floats, Floats]:
        objective = SmoothObjective(
            table,
            weights,
            self.code,
            free=free,
            slack=self._slack,
            distance=self.distance,
            mu=mu,
            precision=self._precision,
        )
        return objective.model_at(descend(objective, objective.start, n_steps, self.deadline))


def _side_by_side(tables: list[Matrix]) -> Matrix:
    if not any(map(is_sparse, tables)):
        return np.hstack(tables)
    joined = scipy.sparse.hstack([scipy.sparse.csr_array(table) for table in tables], format="csr")
    joined.eliminate_zeros()
    return joined
