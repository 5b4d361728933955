"""Trials in which seen classes are hidden in turn, to stand in for those that have no rows."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from polycode.arrays import Bools, Floats, Ints, dense_view
from polycode.estimators.fitting.solve import Plan, solve
from polycode.estimators.fitting.training_set import TUNING_FOLDS, LabelledSet, class_means
from polycode.estimators.runtime.threads import one_thread
from polycode.estimators.runtime.warnings import collected_warnings, is_collecting, warn
from polycode.estimators.unseen.centres import centre_models
from polycode.estimators.unseen.report import MixedRows, RecallTrade, RelationsReport
from polycode.estimators.unseen.words import described_words, merging_order, with_words
from polycode.relations.evidence import Verdict, verdict
from polycode.relations.prior import CodePrior, KernelSettings
from polycode.solver.model import Model

_MOST_TRIALS_OF_A_PLAN = 5
_MOST_TESTED = 1500


@dataclass(frozen=True, eq=False)
class HiddenClassTrial:
    """`training` has no row of the `hidden` classes, and numbers the others afresh.

    `tested` has the hidden classes' rows, and a third of the others'.
    """

    hidden: Bools
    training: LabelledSet
    tested: LabelledSet
    prior: CodePrior
    mixtures: Floats | None = None

    @property
    def order(self) -> Ints:
        """Sorts the trained classes followed by the hidden ones."""
        return merging_order(self.hidden)

    def under(self, settings: KernelSettings) -> HiddenClassTrial:
        training = replace(self.training, covariance=self.prior.covariance(settings))
        mixtures = np.nan_to_num(self.prior.mixtures(settings), nan=1 / training.n_classes)
        return replace(self, training=training, mixtures=mixtures)

    def scores(self, model: Model) -> Floats:
        """Of the tested rows, for all classes, by a model that was fitted to `training`."""
        assert self.mixtures is not None
        new = described_words(model, class_means(model.embed, self.training), self.mixtures)
        return with_words(model, *new, self.order).scores(self.tested.X)


def hidden_class_trials(
    data: LabelledSet, prior: CodePrior, most: int, rng: np.random.Generator
) -> list[HiddenClassTrial]:
    """Each hides about the share of classes that is really unseen. None may be possible."""
    described, n_seen = rng.permutation(np.flatnonzero(prior.described)), data.n_classes
    folds = data.folds(rng)
    if n_seen < 3 or len(described) < 2 or not folds:
        return []
    share = len(prior.unseen) / (n_seen + len(prior.unseen))
    size = int(np.clip(round(share * n_seen), 1, max(len(described) // 3, 1)))
    names, trials = np.array(prior.seen), []
    for turn in range(int(np.clip(round(len(described) / size), TUNING_FOLDS, most))):
        hidden = np.isin(range(n_seen), described.take(turn * size + np.arange(size), mode="wrap"))
        held_out, is_hidden = folds[turn % len(folds)], hidden[data.targets]
        tested = data.scaled(np.where(is_hidden, 1, held_out)).thinned(_MOST_TESTED, rng)
        inner = CodePrior(prior.relations, names[~hidden].tolist(), names[hidden].tolist())
        training = data.scaled(1 - held_out).of_classes(~hidden)
        if not hidden[tested.targets].all():
            trials.append(HiddenClassTrial(hidden, training, tested, inner))
    return trials


def tested_rows(trials: Sequence[HiddenClassTrial]) -> MixedRows:
    return MixedRows.of(
        np.concatenate([trial.tested.targets for trial in trials]),
        np.vstack([np.tile(trial.hidden, (trial.tested.X.shape[0], 1)) for trial in trials]),
        np.concatenate([trial.tested.weights for trial in trials]),
    )


def report_of(
    verdict: Verdict, trials: Sequence[HiddenClassTrial], trade: RecallTrade | None
) -> RelationsReport:
    return RelationsReport(verdict, trade, int(np.any([t.hidden for t in trials], axis=0).sum()))


def report_on_plan(
    data: LabelledSet,
    plan: Plan | None,
    prior: CodePrior,
    kernel: KernelSettings,
    rng: np.random.Generator,
) -> RelationsReport:
    """The verdict. With a plan and an unseen class, also the offset and recalls from trials."""
    with one_thread():
        viewed = replace(data, X=dense_view(data.X))
        found = verdict(prior, centre_models(viewed, int(rng.integers(2**31)))[1])
    if plan is None or not prior.unseen:
        return RelationsReport(found)
    trials, scores = hidden_class_trials(data, prior, _MOST_TRIALS_OF_A_PLAN, rng), []
    try:
        for trial in trials:
            if time.monotonic() > plan.settings.deadline:
                break
            scores.append(_scores_by_plan(trial.under(kernel), plan))
    except KeyboardInterrupt:
        if is_collecting():
            raise
    if len(scores) < len(trials):
        warn(f"Only {len(scores)} of the {len(trials)} trials that set the offset were run.")
    trials = trials[: len(scores)]
    trade = tested_rows(trials).trade(np.vstack(scores)) if trials else None
    return report_of(found, trials, trade)


def _scores_by_plan(trial: HiddenClassTrial, plan: Plan) -> Floats:
    code = plan.code if isinstance(plan.code, str) else np.asarray(plan.code)[~trial.hidden]
    # Its warnings would be about a model that the user never gets.
    with collected_warnings():
        trace = solve(trial.training, replace(plan, code=code, verbose=False))
    return trial.scores(trace[-1].model)
