"""The fit of the estimators with settings: settings in, one solver drained, a model out."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from polycode.arrays import Floats, Seed, generator
from polycode.checks import require_choice, require_count, require_flag, require_positive
from polycode.estimators.drain import drain
from polycode.estimators.samples import Sample
from polycode.estimators.threads import threads_for
from polycode.estimators.watching import warn
from polycode.learners import as_learner
from polycode.solver.alternation import alternate
from polycode.solver.distances import Mahalanobis
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.norms import NORMS
from polycode.solver.problem import CODE_PENALTIES, Settings, squared_size
from polycode.solver.steps import StopReason

WARNED = (
    StopReason.COLLAPSED,
    StopReason.COLUMN_BUDGET,
    StopReason.ROUND_BUDGET,
    StopReason.TIME_BUDGET,
    StopReason.INTERRUPTED,
)


class OneRun:
    """A mixin for estimators that have these settings. `PolycodeClassifier` describes them."""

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

    def _solve(self, sample: Sample, nu: float | None = None) -> None:
        """Set `model_`, `trace_`, `objective_` and `stop_reason_`."""
        settings, learner = self._settings(), as_learner(self.learner)
        seed = int(generator(self.random_state).integers(2**31))
        C = self.C if nu is None else 1 / (nu * float(sample.weights.sum()))
        problem = replace(
            sample.problem(C, learner, seed),
            code_penalty=self.code_penalty,
            free_margin=nu is not None,
        )
        distance = Mahalanobis.checked(self.metric) if self.metric is not None else self.distance
        code = self._starting_code(sample, distance, seed)
        if nu is not None and self.learn_code:
            code = code * (len(code) / squared_size(code, problem.precision)) ** 0.5
        if code.shape[1] == 1 and len(code) > 2 and self.distance == "dot":
            advice = "Use distance='euclidean', or a longer code."
            warn(f"At code length 1, dot scores can predict only two classes. {advice}")

        smooth = self.norm == 2 and self.code_penalty == "l2" and nu is None
        joint = self.solver == "joint" or (self.solver == "auto" and smooth)
        solve = descend_jointly if joint else alternate
        steps = solve(problem, Model.start(code, self.norm, distance), settings)
        with threads_for(len(sample.X)):
            self.trace_ = drain(steps, self.max_time, self.verbose)
        last = self.trace_[-1]
        self.model_ = last.model
        self.objective_ = last.objective.total
        self.stop_reason_ = last.reason
        if last.reason in WARNED:
            warn(last.reason.explanation, ConvergenceWarning)

    def _starting_code(self, sample: Sample, distance: str | Mahalanobis, seed: int) -> Floats:
        if not isinstance(distance, Mahalanobis):
            return sample.starting_code(self.code, self.code_length, seed, distance)
        size = len(distance.matrix)
        length = self.code_length or (size if isinstance(self.code, str) else None)
        code = sample.starting_code(self.code, length, seed, "mahalanobis")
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
