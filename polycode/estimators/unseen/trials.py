"""Trials in which seen classes are hidden in turn, to stand in for those that have no rows."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from polycode.arrays import Bools, Floats, Ints, dense_view
from polycode.estimators.fitting.log_loss import LabelLogLoss
from polycode.estimators.fitting.solve import Plan, solve
from polycode.estimators.fitting.training_set import TUNING_FOLDS, HeldOut, LabelledSet, class_means
from polycode.estimators.runtime.threads import one_thread
from polycode.estimators.runtime.warnings import collected_warnings, is_collecting, warn
from polycode.estimators.unseen.centres import centre_products
from polycode.estimators.unseen.report import MixedRows, RecallTrade, RelationsReport
from polycode.estimators.unseen.words import WordRule, merging_order, spread_of, word_terms
from polycode.relations.evidence import Verdict, best_settings, verdict
from polycode.relations.prior import CodePrior, KernelSettings
from polycode.solver.model import Model

_MOST_OF_A_PLAN = 5
_STIFFNESS = 0.1
_MOST_TESTED = 1500


@dataclass(frozen=True, eq=False)
class HiddenClassTrial:
    """`training` has no row of the `hidden` classes, and numbers the others afresh.

    `tested` has the hidden classes' rows, and a third of the others'. Its weights make a hidden
    class as common as the mean other class.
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
        """By a model that was fitted to `training`: of the tested rows, and then of the centres."""
        embedded = np.vstack([model.embed(self.tested.X), class_means(model.embed, self.training)])
        scores = model.scores_at(embedded)
        return scores - scores.mean(axis=1, keepdims=True)

    def terms(self, scores: Floats) -> Floats:
        """From `scores`, those of the tested rows for all classes, for each of `word_terms`."""
        assert self.mixtures is not None
        scores, table = np.split(scores, [len(self.tested.targets)])
        shares, bonuses = word_terms(table, self.mixtures)
        seen = np.r_[scores[None], np.zeros((len(shares) - 1, *scores.shape))]
        hidden = scores @ shares.transpose(0, 2, 1) + bonuses[:, None]
        return np.concatenate([seen, hidden], axis=2)[:, :, self.order].astype(np.float32)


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
        totals = np.bincount(data.targets, data.weights)
        totals[hidden] = totals[~hidden].mean()
        found = np.bincount(tested.targets, tested.weights, n_seen)
        tested = tested.scaled(totals[tested.targets] / found[tested.targets])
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


def fitted_factors(tables: Floats, tested: MixedRows, stiffness: float = 0) -> Floats:
    """For tables of scores, the factors with the least log loss. The last table is the offset's.

    `stiffness` holds those between the first and the last near 0.
    """
    log_loss, doubt = LabelLogLoss(tested.labels, tested.shares), 1 / (len(tested.labels) + 2)
    sizes = np.array([np.std(table[tested.unseen]) for table in tables[:-1]] + [1]) + 1e-6
    held = stiffness * np.r_[0, np.ones(len(tables) - 2), 0]

    def loss(steps: Floats) -> tuple[float, Floats]:
        factors = (steps / sizes).astype(tables.dtype)
        value, slopes = log_loss.summed(np.tensordot(factors, tables, 1).astype(float), doubt)
        slopes = np.tensordot(tables, slopes.astype(tables.dtype), 2) / sizes
        return value + held @ steps**2, slopes + 2 * held * steps

    start, bounds = np.eye(len(tables))[0], [(1e-3, None), *[(None, None)] * (len(tables) - 1)]
    return minimize(loss, start, jac=True, bounds=bounds, tol=1e-5).x / sizes


@dataclass(frozen=True, eq=False)
class TrialOutcome:
    """`rule` is for log odds, which are the trials' scores times `scale`."""

    scale: float
    rule: WordRule
    trade: RecallTrade
    n_hidden: int
    held: HeldOut[LabelledSet]

    @classmethod
    def of(cls, trials: Sequence[HiddenClassTrial], scores: Sequence[Floats]) -> TrialOutcome:
        """Each trial is `under` its kernel, and has its model's `scores`."""
        tested = tested_rows(trials)
        n_hidden = int(np.any([trial.hidden for trial in trials], axis=0).sum())
        terms = np.hstack([trial.terms(own) for trial, own in zip(trials, scores, strict=True)])
        # Each hidden class is one example of how a description misses.
        factors = fitted_factors(terms, tested, _STIFFNESS / n_hidden)
        scale, turn, stretch, crowding, offset = factors.tolist()
        rule = WordRule(turn / scale, stretch / scale, crowding, offset)
        first, is_seen = trials[0].tested, ~trials[0].hidden[trials[0].tested.targets]
        held = HeldOut(first.scaled(1.0 * is_seen), scale * scores[0][: len(is_seen)][is_seen])
        return cls(scale, rule, tested.trade(np.tensordot(factors, terms, 1)), n_hidden, held)


def report_of(verdict: Verdict, outcome: TrialOutcome | None) -> RelationsReport:
    if outcome is None:
        return RelationsReport(verdict)
    return RelationsReport(verdict, outcome.trade, outcome.n_hidden)


def kernel_and_verdict(
    data: LabelledSet, prior: CodePrior, strength: float | str, rng: np.random.Generator
) -> tuple[KernelSettings, Verdict]:
    with one_thread():
        viewed = replace(data, X=dense_view(data.X))
        evidence = centre_products(viewed, prior, int(rng.integers(2**31)))
        if isinstance(strength, str):
            return best_settings(*evidence), verdict(*evidence)
        # With no strength at all, every unseen class would get the same word.
        return KernelSettings(max(strength, 1e-9)), verdict(*evidence)


def try_plan(
    data: LabelledSet,
    plan: Plan,
    prior: CodePrior,
    kernel: KernelSettings,
    rng: np.random.Generator,
) -> TrialOutcome | None:
    trials = [one.under(kernel) for one in hidden_class_trials(data, prior, _MOST_OF_A_PLAN, rng)]
    scores = []
    try:
        for trial in trials:
            if time.monotonic() > plan.settings.deadline:
                break
            scores.append(_scores_by_plan(trial, plan))
    except KeyboardInterrupt:
        if is_collecting():
            raise
    if len(scores) < len(trials):
        warn(f"Only {len(scores)} of the {len(trials)} trials that set the offset were run.")
    return TrialOutcome.of(trials[: len(scores)], scores) if scores else None


def _scores_by_plan(trial: HiddenClassTrial, plan: Plan) -> Floats:
    code = plan.code if isinstance(plan.code, str) else np.asarray(plan.code)[~trial.hidden]
    # Its warnings would be about a model that the user never gets.
    with collected_warnings():
        trace = solve(trial.training, replace(plan, code=code, verbose=False))
    scores = trial.scores(trace[-1].model)
    return scores / spread_of(scores[len(trial.tested.targets) :])
