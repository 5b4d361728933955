"""A fit that first holds some rows out: to calibrate probabilities, and to stop in time.

On its own training rows a model is right far more often than it will be on new ones.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from polycode.arrays import Floats, is_sparse
from polycode.estimators.fitting.log_loss import best_temperature
from polycode.estimators.fitting.solve import CUT_SHORT, Plan, Trace, solve
from polycode.estimators.fitting.training_set import HeldOut, LabelledSet
from polycode.learners import Trees
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.steps import Step, StepKind, StopReason

# Fewer held-out rows than the first say nothing. Below the second, trees get another trial.
_LEAST_HELD, _ENOUGH_HELD = 8, 100
_FEW_HELD, _MOST_HELD, _MOST_SCORES = 500, 5000, 2_000_000
# If no more than this share was held out, a fit to all rows would be no better.
_NEGLIGIBLE = 0.05
# On few rows, the temperature has settled by the second of these.
_MOST_PASSES, _MOST_ON_FEW_ROWS = 13, 8
_LEAST_SPARSE_PASSES, _SLIGHT_LOSS = 3, 0.001


@dataclass(frozen=True, eq=False)
class CalibratedFit:
    """`plan` is the given one with the passes that the trials chose, for fitting other rows."""

    trace: Trace
    temperature: float
    plan: Plan
    held: HeldOut[LabelledSet]


def calibrated_fit(data: LabelledSet, plan: Plan, fraction: float | None) -> CalibratedFit:
    """Trials hold out a `fraction` of the rows. If time runs out, a trial's model is kept."""
    start = plan.start(data)
    if fraction is None:
        return _fit_without_trials(data, plan, start)
    n_rows = int(data.copies.sum())
    wanted = min(fraction * n_rows, _MOST_HELD, _MOST_SCORES / data.n_classes)
    n_trials = 2 if _is_stagewise(plan, data) and wanted < _ENOUGH_HELD else 1
    n_folds = max(round(n_rows / wanted), 2)
    if data.groups is not None:
        # Every class should have a group in the fold, and one fold of few groups says little.
        n_groups = len(np.unique(data.groups))
        n_folds = min(n_folds, max(n_groups // data.n_classes, round(1 / fraction)))
        n_trials = 2 if n_groups < _ENOUGH_HELD * n_folds and wanted < _FEW_HELD else n_trials
    folds = data.folds(np.random.default_rng(plan.seed), n_folds, n_trials)
    if sum(fold @ data.copies for fold in folds) < _LEAST_HELD:
        return _fit_without_trials(data, plan, start)
    if _is_stagewise(plan, data):
        plan = plan.with_settings(starts_gently=True, max_passes=_MOST_PASSES)

    is_quick = n_trials > 1 and _is_stagewise(plan, data)
    trial_plan = plan.with_settings(max_passes=_MOST_ON_FEW_ROWS) if is_quick else plan
    # A fold of whole groups can hold far more rows than are worth scoring.
    stride = max(int(n_rows / n_folds / wanted), 1)
    scored = [fold * (np.cumsum(fold > 0) % stride == 0) for fold in folds]
    trials = []
    for fold, shares in zip(folds, scored, strict=True):
        trials.append(_Trial(data.scaled(1 - fold), data.scaled(shares), trial_plan, start))
        if (reason := trials[-1].trace[-1].reason) in CUT_SHORT:
            return trials[0].as_final(data, plan, reason)
    if 1 / n_folds <= _NEGLIGIBLE:
        return trials[0].as_final(data, plan)

    # The trials' scores are pooled, pass by pass. One that ended early repeats its last.
    held = _Passes(data.scaled(*scored))
    for place in range(max(len(trial.held.scores) for trial in trials)):
        held.add(np.vstack([trial.held.scores[: place + 1][-1] for trial in trials]))
    plan = held.stopping_in_time(plan)
    *steps, last = solve(data, plan, start)
    if last.reason in CUT_SHORT:
        return trials[0].as_final(data, plan, last.reason)
    if held.is_past_its_best() and last.reason is StopReason.EARLY:
        last = replace(last, reason=StopReason.OVERFITTING)
    temperature = held.temperatures[held.best_place()] * trials[0].scale_of(last.model)
    return CalibratedFit((*steps, last), temperature, plan, held.at_best())


def _fit_without_trials(data: LabelledSet, plan: Plan, start: Model) -> CalibratedFit:
    """With a temperature from the training rows."""
    trace = solve(data, plan, start)
    stride = data.X.shape[0] * data.n_classes // _MOST_SCORES + 1
    some = data.scaled(1.0 * (np.arange(data.X.shape[0]) % stride == 0))
    temperature = some.log_loss().temperature(scores := trace[-1].model.scores(some.X))
    return CalibratedFit(trace, temperature, plan, HeldOut(some, scores / temperature))


def _is_stagewise(plan: Plan, data: LabelledSet) -> bool:
    """Whether each pass fits the rows more closely, until it is stopped."""
    stops_early = plan.solver is descend_jointly and plan.settings.early_stopping is not False
    return stops_early and (plan.learner == Trees() or is_sparse(data.X))


class _Passes:
    """Held-out rows, and for each pass their scores, best temperature and log losses."""

    def __init__(self, rows: LabelledSet) -> None:
        self.rows, self._shares = rows, rows.weights / rows.weights.sum()
        self._n_rows = float(rows.copies.sum())
        self.scores: list[Floats] = []
        self.temperatures: list[float] = []
        self._losses: list[Floats] = []

    def add(self, scores: Floats) -> None:
        scores = (scores - scores.max(axis=1, keepdims=True)).astype(np.float32)
        own = scores[np.arange(len(scores)), self.rows.targets]
        # One imagined error keeps the temperature above 0 when every row is right.
        others = (scores.sum(axis=1) - own) / (scores.shape[1] - 1)
        expected = own + (others - own) / (self._n_rows + 2)

        def losses(temperature: float, aim: Floats) -> Floats:
            terms = np.exp(np.maximum(scores / np.float32(temperature), -60))
            return np.log(terms.sum(axis=1, dtype=float)) - aim / temperature

        temperature = best_temperature(lambda one: float(self._shares @ losses(one, expected)))
        self.scores.append(scores)
        self.temperatures.append(temperature)
        self._losses.append(losses(temperature, own))

    def is_past_its_best(self, n_passes: int = 1) -> bool:
        """Whether the last passes are each clearly worse than the best one."""
        last = range(len(self._losses))[-n_passes:]
        return all(self._standard_errors_worse(place) > 2 for place in last)

    def has_seen_enough(self) -> bool:
        if is_sparse(self.rows.X):
            count, is_perfect = len(self._losses), self._shares @ self._losses[-1] < _SLIGHT_LOSS
            return is_perfect or (count >= _LEAST_SPARSE_PASSES and self.best_place() < count - 1)
        return self.is_past_its_best(n_passes=2)

    def best_place(self) -> int:
        """More trees usually lower the error, so they are given up only on clear evidence.

        On sparse rows each pass takes longer than the last, and so has to earn its place.
        """
        places = range(len(self._losses))
        if is_sparse(self.rows.X):
            means = np.array(self._losses) @ self._shares
            return int(np.argmax(means <= 1.01 * means.min() + _SLIGHT_LOSS))
        if not self.is_past_its_best():
            return places[-1]
        return max(place for place in places if self._standard_errors_worse(place) <= 0.5)

    def at_best(self) -> HeldOut[LabelledSet]:
        place = self.best_place()
        return HeldOut(self.rows, self.scores[place] / self.temperatures[place])

    def stopping_in_time(self, plan: Plan) -> Plan:
        if not (self.is_past_its_best() or is_sparse(self.rows.X)):
            return plan
        return plan.with_settings(max_passes=self.best_place() + 1)

    def _standard_errors_worse(self, place: int) -> float:
        excess = self._losses[place] - min(self._losses, key=lambda own: float(self._shares @ own))
        mean = self._shares @ excess
        return float(mean / ((self._shares @ (excess - mean) ** 2 / self._n_rows) ** 0.5 + 1e-12))


class _Trial:
    """A fit to the rows that a fold leaves. If stagewise, it is scored after each pass."""

    def __init__(self, training: LabelledSet, held: LabelledSet, plan: Plan, start: Model) -> None:
        self.held, self._models = _Passes(held), list[Model]()
        self._is_stagewise = _is_stagewise(plan, training)
        self._some_rows = training.X[:: training.X.shape[0] // 300 + 1].copy()
        self.trace = solve(training, plan, start, self._is_overfitting)
        if not self._models or self._models[-1] is not self.trace[-1].model:
            self._score(self.trace[-1].model)

    def scale_of(self, model: Model) -> float:
        """Trees' scores double if a move of the code is accepted, so fits differ much in scale."""
        if not self._is_stagewise:
            return 1.0
        return float(model.scores(self._some_rows).std(axis=1).mean()) or 1.0

    def as_final(
        self, data: LabelledSet, plan: Plan, reason: StopReason | None = None
    ) -> CalibratedFit:
        """Its best model, with the J of all the rows."""
        place, (*steps, last) = self.held.best_place(), self.trace
        model = self._models[place]
        end = max(at for at, step in enumerate(self.trace) if step.model is model)
        objective = plan.problem(data).objective(model)
        last = replace(last, model=model, objective=objective, reason=reason or last.reason)
        temperature = self.held.temperatures[place] * self.scale_of(model)
        plan = self.held.stopping_in_time(plan)
        trace = (*steps[: end + 1], last)
        return CalibratedFit(trace, temperature, plan, self.held.at_best())

    def _is_overfitting(self, step: Step) -> bool:
        if not self._is_stagewise or step.kind is not StepKind.JOINT:
            return False
        self._score(step.model)
        return self.held.has_seen_enough()

    def _score(self, model: Model) -> None:
        self.held.add(model.scores(self.held.rows.X) / self.scale_of(model))
        self._models.append(model)
