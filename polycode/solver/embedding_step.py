"""The embedding step (6)-(8): with the code fixed, find f by column generation."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import compress, count

import numpy as np

from polycode.arrays import Floats, frozen
from polycode.learners.protocol import Hypotheses
from polycode.solver.master import PROGRAM, TOLERANCE, Master, MasterSolution
from polycode.solver.model import Model, is_collapsed
from polycode.solver.pricing import Pricer
from polycode.solver.problem import Objective, Problem, Settings, SolverError
from polycode.solver.steps import Duals, Step, StepKind, StopReason

# Idle columns slow every pivot. One is dropped after this many falls of J without it;
# counting falls, not solves, means that degenerate solves cannot cycle.
_PATIENCE = 2


def embedding_step(
    problem: Problem, start: Step, settings: Settings, pricer: Pricer
) -> Generator[Step, None, Step]:
    """Yield a step for each solve of the master, then yield and return the EMBEDDING step."""
    working = _WorkingSet(problem, start, pricer)
    if start.model.batches:
        yield Step(StepKind.REWEIGHTED, working.model, working.objective, start.round)

    for n_added in count():
        duals, price = working.duals(), working.solution.price
        # An edge within the master's own tolerance would be added again and again.
        threshold = price + max(settings.tol * price, 10 * TOLERANCE)
        best, others = pricer.price(duals.pull, threshold)
        if best.edge <= threshold or n_added == settings.max_columns:
            break
        working.add([(column.hypothesis, column.direction) for column in (best, *others)])
        yield Step(StepKind.COLUMN, working.model, working.objective, start.round, best, duals)

    model = working.model.merged()
    embedded = model.embed(problem.X)
    if best.edge > threshold:
        reason = StopReason.COLUMN_BUDGET
    elif is_collapsed(model, embedded):
        reason = StopReason.COLLAPSED
    else:
        reason = StopReason.OPTIMAL if pricer.exhaustive else StopReason.NOTHING_FOUND
    # Dividing the duals by the largest edge makes them feasible for the whole family.
    largest_edge = max(price, *(column.edge for column in (best, *others)))
    if problem.free_margin:
        bound = -largest_edge
    else:
        bound = working.objective.code + working.solution.value / largest_edge
    solved = Step(
        StepKind.EMBEDDING,
        model,
        problem.objective(model, embedded),
        start.round,
        column=best,
        duals=duals,
        bound=bound if pricer.exhaustive else None,
        reason=reason,
    )
    yield solved
    return solved


class _WorkingSet:
    """The master, the (hypothesis, direction) of each of its columns, and the best model so far."""

    solution: MasterSolution

    def __init__(self, problem: Problem, start: Step, pricer: Pricer) -> None:
        self._problem, self._pricer = problem, pricer
        self.model: Model = start.model
        self.objective: Objective = start.objective
        self._slopes, offsets = self.model.distance.affine(self.model.code)
        self._master = Master(problem.preferences, self._slopes, offsets, problem.free_margin)
        self._columns: list[tuple[Hypotheses, Floats]] = []
        self._idle = np.zeros(0, dtype=int)
        self.add(
            [
                (batch if len(batch) == 1 else batch.take(np.array([j])), weights[j] / alpha)
                for batch, weights in self.model.terms()
                for j, alpha in enumerate(np.linalg.norm(weights, self.model.norm, axis=1))
                if alpha > 0
            ]
        )

    def duals(self) -> Duals:
        gamma = self.solution.gamma
        pull = self._problem.preferences.class_pull(gamma) @ self._slopes
        return Duals(frozen(gamma), frozen(pull))

    def add(self, columns: Sequence[tuple[Hypotheses, Floats]]) -> None:
        """Add columns and solve again, from the last basis."""
        if columns:
            for hypothesis, _ in columns:
                self._pricer.remember(hypothesis)
            values = np.array([self._pricer.values[hypothesis] for hypothesis, _ in columns])
            self._master.add_columns(values, np.array([direction for _, direction in columns]))
            self._columns += columns
            self._idle = np.r_[self._idle, np.zeros(len(columns), dtype=int)]
        self.solution = self._master.solve()
        model, objective = self._unpack()
        fall = self.objective.total - objective.total
        # An equally good solution can look worse by rounding; J must never rise.
        if fall > 0:
            self.model, self.objective = model, objective
        if fall > TOLERANCE * abs(objective.total):
            self._drop_idle()

    def _unpack(self) -> tuple[Model, Objective]:
        used = np.flatnonzero(self.solution.alpha > 0)
        batches = tuple(self._columns[j][0] for j in used)
        directions = np.reshape([self._columns[j][1] for j in used], (-1, self._slopes.shape[1]))
        weights, n_rows = self.solution.alpha[used, None] * directions, self._problem.X.shape[0]
        model = replace(self.model, batches=batches, weights=weights)
        values = np.reshape([self._pricer.values[h] for h in batches], (-1, n_rows))
        objective = self._problem.objective(model, values.T @ model.weights)
        claimed = self.solution.value + objective.code
        if not abs(objective.total - claimed) <= 1e-4 * abs(objective.total) + 1e-6:
            raise SolverError(
                PROGRAM,
                f"it claims J = {claimed:.6g}, but its solution has J = {objective.total:.6g}",
            )
        return model, objective

    def _drop_idle(self) -> None:
        is_idle = self.solution.edges < self.solution.price * (1 - 1e-6)
        self._idle = np.where(is_idle, self._idle + 1, 0)
        keep = self._idle < _PATIENCE
        if not keep.all():
            self._master.drop_columns(np.flatnonzero(~keep))
            self._columns = list(compress(self._columns, keep))
            self._idle = self._idle[keep]
