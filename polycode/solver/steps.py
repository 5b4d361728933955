"""The immutable steps that a solver yields."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from polycode.arrays import Floats
from polycode.learners.protocol import Hypotheses
from polycode.solver.model import Model
from polycode.solver.problem import Objective, Problem


class StepKind(StrEnum):
    START = "start"
    REWEIGHTED = "reweighted"
    COLUMN = "column"
    EMBEDDING = "embedding"
    CODE = "code"
    RESCALED = "rescaled"
    JOINT = "joint"
    STOPPED = "stopped"


class StopReason(StrEnum):
    """Why an embedding step or a whole run ended."""

    OPTIMAL = "optimal"
    STALLED = "stalled"
    NOTHING_FOUND = "nothing_found"
    COLUMN_BUDGET = "column_budget"
    ROUND_BUDGET = "round_budget"
    COLLAPSED = "collapsed"
    SETTLED = "settled"
    EARLY = "early_stop"
    OVERFITTING = "overfitting"
    TIME_BUDGET = "time_budget"
    INTERRUPTED = "interrupted"

    @property
    def explanation(self) -> str:
        return _EXPLANATIONS[self]


_EXPLANATIONS = {
    StopReason.OPTIMAL: (
        "Every hypothesis was priced and none has an edge above 1 + tol, so the embedding is "
        "proven optimal for this code, to within that tolerance."
    ),
    StopReason.STALLED: (
        "The embedding is proven optimal for this code, to within the tolerance tol, and the last "
        "round no longer lowered J. Moving code and embedding together, or another starting code, "
        "may still do better."
    ),
    StopReason.NOTHING_FOUND: (
        "The greedy search found no hypothesis with an edge above 1. One may still exist, so "
        "this is no proof of an optimum."
    ),
    StopReason.COLUMN_BUDGET: (
        "The budget of columns was spent while hypotheses with an edge above 1 remained. "
        "Raise max_columns or tol, or lower C."
    ),
    StopReason.ROUND_BUDGET: (
        "The budget of rounds was spent while J was still falling. Raise max_rounds or tol."
    ),
    StopReason.SETTLED: (
        "Joint descent has settled at its finest smoothing. That is near a local minimum, but "
        "nothing is proven."
    ),
    StopReason.EARLY: (
        "Joint descent stopped on purpose at its coarsest smoothing, which predicts well. For the "
        "least J, set early_stopping=False."
    ),
    StopReason.OVERFITTING: (
        "More trees made the predictions for held-out rows worse, so no more were grown. To go "
        "on regardless, set validation_fraction=None."
    ),
    StopReason.TIME_BUDGET: "Time was up, so this is the last step's model. Raise max_time.",
    StopReason.INTERRUPTED: "The fit was interrupted, so this is the model of the last step.",
    StopReason.COLLAPSED: (
        "The embedding collapsed: f is zero or constant, so every row gets the same class. With "
        "this code, no hypothesis saves more in errors than its weight costs. Try a larger C (or "
        "nu), a longer code, another learner, or similar classes' words side by side."
    ),
}


class Source(StrEnum):
    """The stage of the search that found a column."""

    KNOWN = "known"
    EXHAUSTIVE = "exhaustive"
    DIRECTION = "direction"
    RESTARTS = "restarts"


@dataclass(frozen=True, eq=False)
class Column:
    """A hypothesis h with its best direction u, and its edge sum_i h(x_i) M_i . u.

    `asked` is the direction that made the weak learner's two-class problem: labels
    sign(M asked), weights |M asked|. A search that trains nothing reports u itself.
    """

    hypothesis: Hypotheses
    direction: Floats
    edge: float
    source: Source
    asked: Floats


@dataclass(frozen=True, eq=False)
class Duals:
    """What a search saw: gamma for each preference, and the pull M on each row, (m, l)."""

    gamma: Floats
    pull: Floats


@dataclass(frozen=True)
class JointPass:
    """The smoothing of a pass, the columns that it added and kept, and the top edge that it saw."""

    mu: float
    added: int
    in_use: int
    edge: float


@dataclass(frozen=True, eq=False)
class Step:
    """A model, its true J, and the evidence for how it came about.

    In a COLUMN step, `column` was added.
    In an EMBEDDING step, `column` is the best one left, and `bound`, if the search was
    exhaustive, is a proven lower bound on J for this code.
    """

    kind: StepKind
    model: Model
    objective: Objective
    round: int
    column: Column | None = None
    duals: Duals | None = None
    bound: float | None = None
    reason: StopReason | None = None
    joint: JointPass | None = None

    @classmethod
    def start(cls, problem: Problem, model: Model) -> Step:
        return cls(StepKind.START, model, problem.objective(model), round=0)
