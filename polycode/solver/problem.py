"""A learning problem, its objective J, and the settings of a run."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from polycode.arrays import Bools, Floats
from polycode.learners.protocol import Learner, Rows
from polycode.solver.model import Model
from polycode.solver.preferences import Preferences

CODE_PENALTIES = ("l2", "l1")


class SolverError(RuntimeError):
    """A linear or quadratic program failed. The message says what to try."""

    def __init__(self, program: str, status: str) -> None:
        super().__init__(program, status)

    def __str__(self) -> str:
        return (
            "{} failed: {}. This usually comes from extreme numbers. Try a C and sample weights "
            "nearer to 1, and code words of length near 1."
        ).format(*self.args)


def squared_size(code: Floats, precision: Floats | None) -> float:
    """sum_c ||t_c||^2, or under a prior on the code, tr(T' P T)."""
    return float(np.sum(code**2 if precision is None else code * (precision @ code)))


@dataclass(frozen=True)
class Objective:
    """J = sum_j alpha_j + sum_c ||t_c||^2 + sum_g cost_g xi_g, in those three parts.

    In the nu form the first two are bounded and count as 0, and J is the slack less the `margin`.
    """

    embedding: float
    code: float
    slack: float
    margin: float = 0.0

    @property
    def total(self) -> float:
        return self.embedding + self.code + self.slack - self.margin


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows, what is asked of their scores, and the family that f is built from.

    `row_weights` only guide the learner's scaling and sampling; costs are in the preferences.

    With `free_margin`, this is the nu form: the margin r of all preferences is maximised, while
    sum alpha <= 1 and ||T||^2 <= k. Their costs must add up to 1 / nu.

    `precision` is P, the inverse of a covariance between the classes' words, (k, k). With it,
    tr(T' P T) stands wherever ||T||^2 would.
    """

    X: Floats
    preferences: Preferences
    learner: Learner
    row_weights: Floats
    seed: int = 0
    code_penalty: str = "l2"
    free_margin: bool = False
    precision: Floats | None = None

    def rows(self) -> Rows:
        """The rows with a fresh random stream, so that a run depends only on where it starts."""
        return Rows(self.X, self.row_weights, np.random.default_rng(self.seed))

    def objective(self, model: Model, embedded: Floats | None = None) -> Objective:
        """The true J of a model. Pass `embedded` if f of the rows is at hand."""
        if embedded is None:
            embedded = model.embed(self.X)
        if self.free_margin:
            scores = model.distance.scores(embedded, model.code)
            margin, slack = self.preferences.best_margin(scores)
            return Objective(0.0, 0.0, slack, margin)
        is_l1 = self.code_penalty == "l1"
        size = np.sum(np.abs(model.code)) if is_l1 else squared_size(model.code, self.precision)
        slack = sum(
            float(own.cost @ own.slacks(model.distance.scores(embedded[rows], model.code)))
            for rows, own in self.preferences.blocks
        )
        return Objective(float(model.alpha.sum()), float(size), slack)


@dataclass(frozen=True)
class Settings:
    """How to run. `pinned` lists the classes whose words stay where they are.

    `early_stopping` is for joint descent; None means only with trees that have a vector per leaf.
    """

    learn_code: bool = True
    pinned: tuple[int, ...] = ()
    rescale: bool = True
    tol: float = 1e-3
    max_columns: int = 2000
    max_rounds: int = 20
    early_stopping: bool | None = None
    # Joint descent makes at most this many passes at each smoothing.
    max_passes: int = 10
    # Early-stopped trees then begin with short passes of small steps, so that a fit to noisy rows
    # can end at the right moment.
    starts_gently: bool = False
    # After this `time.monotonic()`, joint descent cuts its passes short.
    deadline: float = math.inf

    def free_words(self, n_classes: int) -> Bools:
        return ~np.isin(np.arange(n_classes), self.pinned) & self.learn_code
