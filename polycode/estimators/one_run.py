"""The fit of the estimators with settings: settings in, one solver drained, a model out."""

from __future__ import annotations

import math
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import ConvergenceWarning

from polycode.arrays import Floats, Seed, generator
from polycode.checks import require_choice, require_count, require_flag, require_positive
from polycode.codes.start import LONGEST_USUAL
from polycode.estimators.drain import drain
from polycode.estimators.learner_settings import LearnerSettings
from polycode.estimators.memory import (
    MemoryNeed,
    for_columns,
    for_features,
    for_scores,
    require_memory,
)
from polycode.estimators.rows import code_in_order
from polycode.estimators.samples import Sample
from polycode.estimators.threads import threads_for
from polycode.estimators.watching import warn
from polycode.learners import Learner, Linear, Trees, as_learner
from polycode.solver.alternation import alternate
from polycode.solver.distances import Mahalanobis
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.norms import NORMS
from polycode.solver.problem import CODE_PENALTIES, Problem, Settings, squared_size
from polycode.solver.steps import Step, StopReason

WARNED = (
    StopReason.COLLAPSED,
    StopReason.COLUMN_BUDGET,
    StopReason.ROUND_BUDGET,
    StopReason.TIME_BUDGET,
    StopReason.INTERRUPTED,
)


@dataclass(frozen=True, eq=False)
class Run:
    """A solver with its checked settings and its start, for all the rows or for some."""

    start: Model
    learner: Learner
    settings: Settings
    is_joint: bool
    C: float
    nu: float | None
    code_penalty: str
    seed: int
    verbose: bool

    def problem(self, sample: Sample) -> Problem:
        C = self.C if self.nu is None else 1 / (self.nu * float(sample.weights.sum()))
        problem = sample.problem(C, self.learner, self.seed)
        return replace(problem, code_penalty=self.code_penalty, free_margin=self.nu is not None)

    def steps(self, sample: Sample) -> Generator[Step, None, None]:
        solve = descend_jointly if self.is_joint else alternate
        with threads_for(len(sample.X)):
            yield from solve(self.problem(sample), self.start, self.settings)

    def trace(self, steps: Generator[Step, None, None]) -> tuple[Step, ...]:
        with closing(steps):
            return drain(steps, self.settings.deadline, self.verbose)


class OneRun(LearnerSettings):
    """A mixin for estimators that have these settings. `PolycodeClassifier` describes them."""

    classes_: NDArray[Any]
    C: float
    code_length: int | None
    code: str | ArrayLike
    learn_code: bool
    learner: Any
    solver: str
    norm: float
    distance: str
    metric: ArrayLike | None
    code_penalty: str
    tol: float
    rescale: bool
    max_columns: int
    max_rounds: int
    early_stopping: bool | str
    max_time: float | None
    verbose: bool
    random_state: Seed

    def _run(self, sample: Sample, nu: float | None, began: float | None = None) -> Run:
        settings, learner = self._settings(), as_learner(self.learner)
        deadline = (began or time.monotonic()) + (self.max_time or math.inf)
        smooth = self.norm == 2 and self.code_penalty == "l2" and nu is None
        joint = self.solver == "joint" or (self.solver == "auto" and smooth)
        require_memory(self._memory_needs(sample, learner, joint))
        seed = int(generator(self.random_state).integers(2**31))
        distance = Mahalanobis.checked(self.metric) if self.metric is not None else self.distance
        code = self._starting_code(sample, distance, seed)
        if nu is not None and self.learn_code:
            precision = sample.problem(1.0, learner, seed).precision
            code = code * (len(code) / squared_size(code, precision)) ** 0.5
        if code.shape[1] == 1 and len(code) > 2 and self.distance == "dot":
            advice = "Use distance='euclidean', or a longer code."
            warn(f"At code length 1, dot scores can predict only two classes. {advice}")
        start = Model.start(code, self.norm, distance)
        settings = replace(settings, deadline=deadline)
        return Run(
            start, learner, settings, joint, self.C, nu, self.code_penalty, seed, self.verbose
        )

    def _keep(self, trace: tuple[Step, ...]) -> None:
        last = trace[-1]
        self.trace_, self.objective_, self.stop_reason_ = trace, last.objective.total, last.reason
        self.model_ = last.model
        if last.reason in WARNED:
            warn(last.reason.explanation, ConvergenceWarning)

    def _memory_needs(self, sample: Sample, learner: Learner, joint: bool) -> list[MemoryNeed]:
        (n_rows, n_features), k = sample.X.shape, sample.n_classes
        length = self.code_length or min(k - 1, LONGEST_USUAL)
        shorter = f"Most of it is for code words of length {length:,}: use a shorter code."
        needs = [for_features(n_rows, n_features), (40.0 * n_rows * length, shorter)]
        if not joint:
            advice = "use solver='joint' with its usual norm and penalties, or fewer rows"
            needs.append(for_scores(n_rows, k, 300 + 16 * length, advice))
        if isinstance(self.code, str) and self.code == "map":
            needs.append(for_scores(n_rows, k, 32, "use code='data', or fewer rows"))
        if not isinstance(learner, Trees | Linear):
            needs.append(for_columns(n_rows, min(self.max_columns, n_rows, 1000)))
        return needs

    def _starting_code(self, sample: Sample, distance: str | Mahalanobis, seed: int) -> Floats:
        given = self.code if isinstance(self.code, str) else code_in_order(self.code, self.classes_)
        if not isinstance(distance, Mahalanobis):
            return sample.starting_code(given, self.code_length, seed, distance)
        size = len(distance.matrix)
        length = self.code_length or (size if isinstance(given, str) else None)
        code = sample.starting_code(given, length, seed, "mahalanobis")
        if code.shape[1] != size:
            raise ValueError(f"metric is {size} by {size}, but the code length is {code.shape[1]}.")
        return code

    def _settings(self) -> Settings:
        require_positive("C", self.C)
        require_positive("tol", self.tol)
        if self.code_length is not None:
            require_count("code_length", self.code_length)
        require_count("max_columns", self.max_columns)
        require_count("max_rounds", self.max_rounds)
        require_flag("learn_code", self.learn_code)
        require_flag("rescale", self.rescale)
        if self.early_stopping != "auto":
            require_flag("early_stopping", self.early_stopping)
        if self.max_time is not None:
            require_positive("max_time", self.max_time)
        require_choice("solver", self.solver, ("auto", "joint", "alternating"))
        require_choice("norm", self.norm, NORMS)
        require_choice("distance", self.distance, ("dot", "euclidean", "mahalanobis"))
        if (self.metric is None) == (self.distance == "mahalanobis"):
            raise ValueError(
                "distance='mahalanobis' and metric, its matrix, must be given together."
            )
        require_choice("code_penalty", self.code_penalty, CODE_PENALTIES)
        return Settings(
            learn_code=self.learn_code,
            rescale=self.rescale,
            tol=self.tol,
            max_columns=self.max_columns,
            max_rounds=self.max_rounds,
            early_stopping=None if self.early_stopping == "auto" else bool(self.early_stopping),
        )
