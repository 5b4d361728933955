"""Fits that hold some rows out: to calibrate the probabilities, and to tell when trees should stop.

On its own training rows a model is right far more often than it will be on new ones.
"""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from polycode.arrays import Floats
from polycode.estimators.one_run import Run
from polycode.estimators.probability import best_temperature
from polycode.estimators.samples import LabelledSample
from polycode.estimators.tuning import fold_shares
from polycode.learners import Trees
from polycode.solver.model import Model
from polycode.solver.problem import Settings
from polycode.solver.steps import Step, StepKind, StopReason

# Fewer held-out rows than the first say nothing. Below the second, trees get another trial.
_LEAST_HELD, _ENOUGH_HELD = 8, 100
_MOST_HELD, _MOST_SCORES = 5000, 2_000_000
# If no more than this share was held out, a fit to all rows would be no better.
_NEGLIGIBLE = 0.05
# On few rows, the temperature has settled by the second of these.
_MOST_PASSES, _MOST_ON_FEW_ROWS = 13, 8
_CUT_SHORT = (StopReason.TIME_BUDGET, StopReason.INTERRUPTED)


@dataclass(frozen=True, eq=False)
class CalibratedFit:
    """`settings` would fit other rows alike."""

    trace: tuple[Step, ...]
    temperature: float
    settings: Settings


def calibrated_fit(run: Run, sample: LabelledSample, fraction: float) -> CalibratedFit | None:
    """None if there are too few rows. If time runs out, a trial's model is kept."""
    grows_trees = (
        run.is_joint and run.learner == Trees() and run.settings.early_stopping is not False
    )
    n_rows = int(sample.copies.sum())
    wanted = min(fraction * n_rows, _MOST_HELD, _MOST_SCORES / sample.n_classes)
    n_trials = 2 if grows_trees and wanted < _ENOUGH_HELD else 1
    n_folds = max(round(n_rows / wanted), 2)
    folds = fold_shares(sample, np.random.default_rng(run.seed), n_folds, n_trials)
    if sum(fold @ sample.copies for fold in folds) < _LEAST_HELD:
        return None
    if grows_trees:
        run = replace(
            run, settings=replace(run.settings, starts_gently=True, max_passes=_MOST_PASSES)
        )
    trial_run = run
    if n_trials > 1:
        trial_run = replace(run, settings=replace(run.settings, max_passes=_MOST_ON_FEW_ROWS))
    trials = [_Trial(trial_run, sample, folds[0], grows_trees)]
    if len(folds) > 1 and not trials[0].was_cut_short:
        trials.append(_Trial(trial_run, sample, folds[1], grows_trees))
    cut = next((trial.trace[-1].reason for trial in trials if trial.was_cut_short), None)
    if cut is None and 1 / n_folds > _NEGLIGIBLE:
        held = _HeldOut(sample.scaled(*folds))
        for place in range(max(len(trial.held.scores) for trial in trials)):
            held.add(np.vstack([trial.held.scores[: place + 1][-1] for trial in trials]))
        place = held.best_place()
        if held.is_past_its_best():
            run = replace(run, settings=replace(run.settings, max_passes=place + 1))
        trace = run.trace(run.steps(sample))
        if (cut := trace[-1].reason) not in _CUT_SHORT:
            if held.is_past_its_best() and cut is StopReason.EARLY:
                trace = (*trace[:-1], replace(trace[-1], reason=StopReason.OVERFITTING))
            temperature = held.temperatures[place] * trials[0].scale_of(trace[-1].model)
            return CalibratedFit(trace, temperature, run.settings)
    return trials[0].as_final(run, sample, cut)


def uncalibrated_fit(run: Run, sample: LabelledSample) -> CalibratedFit:
    """With a temperature from the training rows."""
    trace = run.trace(run.steps(sample))
    stride = len(sample.X) * sample.n_classes // _MOST_SCORES + 1
    some = sample.scaled(1.0 * (np.arange(len(sample.X)) % stride == 0))
    temperature = some.log_loss().temperature(trace[-1].model.scores(some.X))
    return CalibratedFit(trace, temperature, run.settings)


class _HeldOut:
    """Held-out rows, and for each pass their scores, best temperature and log losses."""

    def __init__(self, rows: LabelledSample) -> None:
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

    def best_place(self) -> int:
        """More trees usually lower the error, so they are given up only on clear evidence."""
        places = range(len(self._losses))
        if not self.is_past_its_best():
            return places[-1]
        return max(place for place in places if self._standard_errors_worse(place) <= 0.5)

    def _standard_errors_worse(self, place: int) -> float:
        excess = self._losses[place] - min(self._losses, key=lambda own: float(self._shares @ own))
        mean = self._shares @ excess
        return float(mean / ((self._shares @ (excess - mean) ** 2 / self._n_rows) ** 0.5 + 1e-12))


class _Trial:
    """A fit to the rows that a fold leaves. Trees are judged after each pass, and others once."""

    def __init__(self, run: Run, sample: LabelledSample, fold: Floats, grows_trees: bool) -> None:
        self.held, self._models = _HeldOut(sample.scaled(fold)), list[Model]()
        training = sample.scaled(1 - fold)
        self._some_rows = training.X[:: len(training.X) // 300 + 1] if grows_trees else None
        steps = run.steps(training)
        self.trace = run.trace(self._judged(steps) if grows_trees else steps)
        if not self._models or self._models[-1] is not self.trace[-1].model:
            self._judge(self.trace[-1].model)

    @property
    def was_cut_short(self) -> bool:
        return self.trace[-1].reason in _CUT_SHORT

    def scale_of(self, model: Model) -> float:
        """Trees' scores double if a move of the code is accepted, so fits differ much in scale."""
        if self._some_rows is None:
            return 1.0
        return float(model.scores(self._some_rows).std(axis=1).mean()) or 1.0

    def as_final(
        self, run: Run, sample: LabelledSample, reason: StopReason | None
    ) -> CalibratedFit:
        """Its best model, with the J of all the rows."""
        place = self.held.best_place()
        model = self._models[place]
        steps = self.trace[:-1]
        end = max(at for at, step in enumerate(self.trace) if step.model is model)
        last = replace(
            self.trace[-1],
            model=model,
            objective=run.problem(sample).objective(model),
            reason=reason or self.trace[-1].reason,
        )
        settings = run.settings
        if self.held.is_past_its_best():
            settings = replace(settings, max_passes=place + 1)
        temperature = self.held.temperatures[place] * self.scale_of(model)
        return CalibratedFit((*steps[: end + 1], last), temperature, settings)

    def _judged(self, steps: Generator[Step, None, None]) -> Generator[Step, None, None]:
        with closing(steps):
            for step in steps:
                yield step
                if step.kind is StepKind.JOINT:
                    self._judge(step.model)
                    if self.held.is_past_its_best(n_passes=2):
                        yield replace(step, kind=StepKind.STOPPED, reason=StopReason.OVERFITTING)
                        return

    def _judge(self, model: Model) -> None:
        self.held.add(model.scores(self.held.rows.X) / self.scale_of(model))
        self._models.append(model)
