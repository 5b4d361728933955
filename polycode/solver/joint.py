"""Joint descent: lower a smoothed J in code and embedding together, and sharpen it by degrees."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat

import numpy as np

from polycode.learners.protocol import LinearSearch, PartitionSearch
from polycode.solver.batches import Adder, TreePass, adder_for
from polycode.solver.code_step import best_scale, can_rescale
from polycode.solver.iterate import Iterate
from polycode.solver.model import Model, is_collapsed
from polycode.solver.problem import Problem, Settings, squared_size
from polycode.solver.projecting import BestProjections
from polycode.solver.steps import JointPass, Step, StepKind, StopReason

# The first mu. From a fitted model, 1 would undo most of what it has learned.
_COLD_MU, _WARM_MU = 1.0, 0.3
_MU_FACTOR = 0.6
_LBFGS_STEPS = 60
_TREES_PER_PASS = 30
# Together they go about as far as one usual pass, so the code waits for the last of them.
_GENTLE_PASSES = tuple(TreePass(n_trees, 0.1) for n_trees in (8, 7, 10, 15, 25))
# Steps of L-BFGS in each early-stopped pass over projections. Held-out rows can choose among gentle
# passes. Without them, about fifteen steps predict as well as a support vector machine does.
_GENTLE_STEPS, _FEW_STEPS = (3, 3, 4, 6, 9, 13, 20), (5, 5, 6)


def descend_jointly(problem: Problem, model: Model, settings: Settings) -> Iterator[Step]:
    """Yield START, a JOINT step for each pass, then STOPPED. Every step has the true J.

    A pass adds a batch of columns and runs L-BFGS. When passes stop helping, mu is lowered, down
    to tol. Each step holds the best model so far, so J never rises.

    With early stopping the run ends before mu is first lowered, and each step holds the pass's
    own model. That predicts well, but its J is far from the least, and may rise between passes.
    """
    if model.norm != 2:
        raise ValueError("Joint descent needs norm=2. Other norms need solver='alternating'.")
    if problem.free_margin or problem.code_penalty != "l2":
        raise ValueError("The nu form and l1 codes need solver='alternating'.")
    best = Step.start(problem, model)
    yield best
    descent = _Descent(problem, model, settings)
    refining = bool(model.batches) and not descent.stops_early
    for mu in _levels(_WARM_MU if refining else _COLD_MU, settings.tol):
        for evidence in descent.passes(mu):
            latest, embedded = descent.iterate.model(), descent.iterate.embedded.astype(float)
            objective = problem.objective(latest, embedded)
            better = descent.stops_early or objective.total < best.objective.total
            # T = 0 with f = 0 has a lower J than the start, but it would lose the code.
            undecided = np.ptp(latest.distance.scores(embedded[:1], latest.code)) < 1e-3
            if better and not (undecided and is_collapsed(latest, embedded)):
                best = Step(StepKind.JOINT, latest, objective, round=1)
            yield replace(best, kind=StepKind.JOINT, round=1, joint=evidence)
        if descent.stops_early:
            break

    embedded = best.model.embed(problem.X)
    if is_collapsed(best.model, embedded):
        reason = StopReason.COLLAPSED
    elif descent.out_of_columns:
        reason = StopReason.COLUMN_BUDGET
    else:
        reason = StopReason.EARLY if descent.stops_early else StopReason.SETTLED
    yield Step(
        StepKind.STOPPED, best.model, problem.objective(best.model, embedded), 1, reason=reason
    )


def _levels(mu: float, tol: float) -> Iterator[float]:
    last = max(tol, 1e-7)
    while mu > last:
        yield mu
        mu *= _MU_FACTOR
    yield last


class _Descent:
    def __init__(self, problem: Problem, model: Model, settings: Settings) -> None:
        self._settings, self._precision = settings, problem.precision
        rows = problem.rows()
        search = problem.learner.prepare(rows)
        has_leaves = isinstance(search, PartitionSearch)
        # With these a lower J predicts worse, since they can fit any rows.
        is_rich = has_leaves or isinstance(search, LinearSearch)
        self.stops_early = is_rich if settings.early_stopping is None else settings.early_stopping
        # Refitting all leaves lowers J, but makes f sparse, and it then predicts worse.
        self._stagewise = is_rich and self.stops_early
        free = settings.free_words(len(model.code))
        self._may_lift = bool(free.all() and model.code.any())
        self._cost_of_giving_up = problem.objective(Model.start(model.code)).slack
        # float32 resolves the smoothed J while mu is large, and costs are of ordinary size.
        ordinary = 1e-6 < problem.preferences.cost.max() < 1e6
        dtype = np.float32 if self.stops_early and ordinary else np.float64
        self.iterate = Iterate(problem, model, free, dtype, settings.deadline)
        self._counts_columns = not is_rich
        # A small mu cannot mend what a large one left unconverged, so a fine tol lengthens passes.
        effort = 0.5 if self.stops_early else np.clip((1e-3 / settings.tol) ** 0.5, 1, 10)
        self._n_steps = int(_LBFGS_STEPS * effort)
        self._moves_to_skip, self._max_passes = 0, settings.max_passes
        if isinstance(search, LinearSearch):
            first_steps: tuple[int, ...] = ()
            if self._stagewise and settings.starts_gently:
                first_steps = _GENTLE_STEPS
            elif self._stagewise:
                first_steps, self._max_passes = _FEW_STEPS, min(self._max_passes, len(_FEW_STEPS))
            steps = chain(first_steps, repeat(self._n_steps))
            self._adder: Adder = BestProjections(search, self.iterate, steps)
        else:
            n_trees = _TREES_PER_PASS if self._stagewise else _TREES_PER_PASS // 6
            first = _GENTLE_PASSES if self._stagewise and settings.starts_gently else ()
            self._moves_to_skip = max(len(first) - 1, 0)
            passes = chain(first, repeat(TreePass(n_trees)))
            self._adder = adder_for(search, rows, self.iterate, passes)
        self._fitted_mu: float | None = None
        self.out_of_columns = False

    def passes(self, mu: float) -> Iterator[JointPass]:
        """Passes at one mu, until one gains little."""
        iterate, tol = self.iterate, self._settings.tol
        value = iterate.pulls(mu)[0]
        for _ in range(self._max_passes):
            starting = not iterate.weights[1:].any()
            before = len(iterate.weights)
            # The duals mean most at the mu that the model was last fitted to.
            edge = self._add(self._fitted_mu or mu, starting)
            self._fitted_mu = mu
            added = len(iterate.weights) - before
            self._move(mu, starting)
            yield JointPass(mu, added, len(iterate.weights), edge)
            last, value = value, iterate.pulls(mu)[0]
            gained = last - value > (tol if self._stagewise else 10 * tol) * value
            if not gained and not (starting and added):
                return

    def _add(self, mu: float, starting: bool) -> float:
        iterate = self.iterate
        edge = self._adder.add(iterate, mu, self._room())
        if starting and self._may_lift and 0 < edge < 2:
            # Edges grow with the words. Longer ones let f get started, and shrink again later.
            # But words that cost more than giving up on every row cannot be the answer.
            size = squared_size(iterate.code, self._precision)
            lift = min(4 / edge, (self._cost_of_giving_up / size) ** 0.5)
            if lift > 1:
                iterate.code *= lift
                edge = self._adder.add(iterate, mu, self._room())
        self.out_of_columns = self._counts_columns and self._room() <= 0 and edge > 1
        return edge

    def _room(self) -> int:
        return self._settings.max_columns - (len(self.iterate.weights) - 1)

    def _move(self, mu: float, starting: bool) -> None:
        iterate = self.iterate
        if self._moves_to_skip:
            self._moves_to_skip -= 1
            return
        if self._stagewise:
            if iterate.weights.any():
                self._rescale()
                iterate.move_code(mu, n_steps=3)
        else:
            # While f is still near 0, the words would only shrink to meet it.
            iterate.move_all(mu, self._n_steps, hold_code=starting)
            self._adder.keep(iterate.drop_dead(mu))
        self._rescale()

    def _rescale(self) -> None:
        model = self.iterate.model()
        is_free = self._settings.rescale and can_rescale(model, self._settings)
        if is_free and model.weights[1:].any():
            self.iterate.rescale(best_scale(model, precision=self._precision))
