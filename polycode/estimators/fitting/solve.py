"""The one route to a solver: a training set and a plan go in, and the solver's steps come out."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, cast

from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from polycode.arrays import Matrix, is_sparse
from polycode.codes.start import LONGEST_USUAL
from polycode.estimators.fitting.training_set import TrainingSet
from polycode.estimators.runtime.memory import MemoryNeed, for_columns, for_features, for_scores
from polycode.estimators.runtime.threads import threads_for
from polycode.estimators.runtime.warnings import is_collecting, warn
from polycode.learners import Learner, Linear, Trees
from polycode.solver.distances import Mahalanobis
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.problem import Problem, Settings, squared_size
from polycode.solver.steps import Step, StepKind, StopReason

Solver = Callable[[Problem, Model, Settings], Iterator[Step]]
Trace = tuple[Step, ...]
CUT_SHORT = (StopReason.TIME_BUDGET, StopReason.INTERRUPTED)
_MOST_SPARSE_WEIGHTS = 10**7
_WARNED = (*CUT_SHORT, StopReason.COLLAPSED, StopReason.COLUMN_BUDGET, StopReason.ROUND_BUDGET)


@dataclass(frozen=True, eq=False)
class Plan:
    """All of a fit but its rows. The names are those of `PolycodeClassifier`'s parameters."""

    # The model.
    learner: Learner
    code: str | ArrayLike = "data"
    code_length: int | None = None
    norm: float = 2
    distance: str | Mahalanobis = "dot"
    # The cost J.
    C: float = 1.0
    nu: float | None = None
    code_penalty: str = "l2"
    # How J is lowered.
    solver: Solver = descend_jointly
    settings: Settings = field(default_factory=Settings)
    seed: int = 0
    verbose: bool = False

    def with_settings(self, **changes: Any) -> Plan:
        return replace(self, settings=replace(self.settings, **changes))

    def problem(self, data: TrainingSet) -> Problem:
        C = self.C if self.nu is None else 1 / (self.nu * float(data.weights.sum()))
        problem = data.problem(C, self.learner, self.seed)
        return replace(problem, code_penalty=self.code_penalty, free_margin=self.nu is not None)

    def start(self, data: TrainingSet) -> Model:
        """The starting code, with f = 0."""
        size = len(self.distance.matrix) if isinstance(self.distance, Mahalanobis) else None
        length = self.code_length
        if length is None and isinstance(self.code, str):
            is_usual = is_sparse(data.X) and self.code == "data"
            length = size or (_usual_length(data) if is_usual else None)
        code = data.starting_code(self.code, length, self.seed, self.distance)
        if size not in (None, length := code.shape[1]):
            raise ValueError(f"metric is {size} by {size}, but the code length is {length}.")
        if self.nu is not None and self.settings.learn_code:
            code = code * (len(code) / squared_size(code, self.problem(data).precision)) ** 0.5
        if length == 1 and len(code) > 2 and self.distance == "dot":
            advice = "Use distance='euclidean', or a longer code."
            warn(f"At code length 1, dot scores can predict only two classes. {advice}")
        return Model.start(code, self.norm, self.distance)

    def memory_needs(self, data: TrainingSet) -> list[MemoryNeed]:
        (n_rows, n_features), k = data.X.shape, data.n_classes
        length = self.code_length or _usual_length(data)
        shorter = f"Most of it is for code words of length {length:,}: use a shorter code."
        needs = [for_features(data.X), (40.0 * n_rows * length, shorter)]
        if is_sparse(X := cast(Matrix, data.X)):
            needs.append((100.0 * min(n_features, X.nnz) * length, shorter))
        if self.solver is not descend_jointly:
            advice = "use solver='joint' with its usual norm and penalties, or fewer rows"
            needs.append(for_scores(n_rows, k, 300 + 16 * length, advice))
        if isinstance(self.code, str) and self.code == "map":
            needs.append(for_scores(n_rows, k, 32, "use code='data', or fewer rows"))
        if not isinstance(self.learner, Trees | Linear):
            needs.append(for_columns(n_rows, min(self.settings.max_columns, n_rows, 1000)))
        return needs


def _usual_length(data: TrainingSet) -> int:
    """Classes that each have words of their own need a dimension each, as far as memory allows."""
    X: Matrix = data.X
    room = _MOST_SPARSE_WEIGHTS // min(X.shape[1], X.nnz + 1) if is_sparse(X) else 0
    return min(data.n_classes - 1, max(LONGEST_USUAL, min(room, 512)))


def solve(
    data: TrainingSet,
    plan: Plan,
    start: Model | None = None,
    is_overfitting: Callable[[Step], bool] = lambda step: False,
) -> Trace:
    """Run the plan's solver until it ends, time is up, it overfits or the user interrupts.

    The steps are kept without their duals. The last is always STOPPED, with a reason.
    """
    start, began = start or plan.start(data), time.monotonic()
    with threads_for(data.X.shape[0]):
        steps = plan.solver(plan.problem(data), start, plan.settings)
        trace, reason = [next(steps)], None
        try:
            for step in steps:
                trace.append(replace(step, duals=None))
                if plan.verbose:
                    _report(step, time.monotonic() - began)
                if time.monotonic() > plan.settings.deadline:
                    reason = StopReason.TIME_BUDGET
                    break
                if is_overfitting(step):
                    reason = StopReason.OVERFITTING
                    break
        except KeyboardInterrupt:
            if is_collecting():
                raise
            reason = StopReason.INTERRUPTED
    if (last := trace[-1]).kind is not StepKind.STOPPED:
        trace.append(Step(StepKind.STOPPED, last.model, last.objective, last.round, reason=reason))
    return tuple(trace)


def warn_if_unfinished(trace: Trace) -> None:
    if (reason := trace[-1].reason) in _WARNED:
        warn(reason.explanation, ConvergenceWarning)


def _report(step: Step, seconds: float) -> None:
    report = f"{seconds:7.2f} s  {step.kind:<10} J = {step.objective.total:.6g}"
    print(f"{report}  {len(step.model.weights)} columns", file=sys.stderr)
