"""The fit with no settings when there are relations: everything is chosen by hiding classes."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.optimize import minimize

from polycode.arrays import Floats, Seed, generator
from polycode.estimators.fitting.log_loss import LabelLogLoss
from polycode.estimators.fitting.training_set import LabelledSet
from polycode.estimators.fitting.tuning import FAMILIES, Blend, Family, tuned_blend
from polycode.estimators.runtime.budget import TUNING_SHARE, Budget
from polycode.estimators.runtime.threads import one_thread
from polycode.estimators.unseen.centres import CENTRE_FAMILIES, centre_models, centre_products
from polycode.estimators.unseen.report import MixedRows, RelationsReport
from polycode.estimators.unseen.trials import (
    HiddenClassTrial,
    TrialOutcome,
    hidden_class_trials,
    report_of,
    tested_rows,
)
from polycode.estimators.unseen.words import WordRule
from polycode.relations.evidence import Verdict, best_settings, verdict
from polycode.relations.prior import CodePrior, KernelSettings
from polycode.solver.blend import blend

_MOST_TRIALS = 10
# The solver's families are tried on at most this many rows times classes, over all trials, and
# only if that leaves each class enough rows to be worth it.
_MOST_WORK, _LEAST_OF_A_CLASS = 150_000, 15
# There are more trials than folds, so each family has one C: the middle one of its path.
TRIAL_FAMILIES = {
    name: replace(family, penalties=(family.penalties[len(family.penalties) // 2],))
    for name, family in FAMILIES.items()
}
# A family with less than this share of the blend is not worth its fit.
_LEAST_SHARE = 0.02
# A trial under its own kernel, with its scores for each model on each family's path.
_Result = tuple[HiddenClassTrial, dict[str, list[Floats]]]


@dataclass(frozen=True, eq=False)
class RelatedBlend(Blend):
    """`model` has the seen classes only. `rule` is for its scores."""

    kernel: KernelSettings
    report: RelationsReport
    rule: WordRule


def related_blend(
    data: LabelledSet,
    prior: CodePrior,
    random_state: Seed,
    budget: Budget,
    families: dict[str, Family],
) -> RelatedBlend:
    """For unseen classes it blends the nearest centres, and if affordable, these `families`."""
    rng = generator(random_state)
    seed, data = int(rng.integers(2**31)), data.with_unit_weights()
    trials = hidden_class_trials(data, prior, _MOST_TRIALS, rng)
    with one_thread():
        models = centre_models(data, seed) if prior.unseen else {}
        evidence = centre_products(data, prior, seed, models)
        kernel, found = best_settings(*evidence), verdict(*evidence)
    with_prior = replace(data, covariance=prior.covariance(kernel))
    if not trials or not prior.unseen:
        report = report_of(found, _tuned(trials, {}, seed, budget).outcome if trials else None)
        usual = tuned_blend(with_prior if found is Verdict.PREDICTS else data, random_state, budget)
        # Relations that are true can still be of no help to classes with enough rows.
        if found is Verdict.PREDICTS and trials and not budget.reason:
            plain = tuned_blend(data, random_state, budget)
            usual = usual if budget.reason else min(usual, plain, key=_log_loss)
        return RelatedBlend(usual.model, usual.families, usual.held, kernel, report, WordRule())

    room = _MOST_WORK // (len(trials) * data.n_classes)
    is_affordable = room >= min(_LEAST_OF_A_CLASS * data.n_classes, len(data.X))
    if solved := families if is_affordable else {}:
        trials = [replace(one, training=one.training.thinned(room, rng)) for one in trials]
    tuned = _tuned(trials, solved, seed, budget)
    wanted = [name for name in solved if tuned.weights.get(name, 0) > 0]
    paths = budget.results(
        [(f"{name} on all rows", partial(solved[name].fit, with_prior, seed)) for name in wanted]
    )
    models |= zip(wanted, paths, strict=False)
    if len(paths) < len(wanted):
        tuned = _blended(tuned.results, {one: solved[one] for one in wanted[: len(paths)]})
    weights = {name: weight for name, weight in tuned.weights.items() if weight > 0}
    model = blend([models[name][tuned.places[name]] for name in weights], [*weights.values()])
    report, outcome = report_of(found, tuned.outcome), tuned.outcome
    return RelatedBlend(model, tuned.families, outcome.held, kernel, report, outcome.rule)


def _log_loss(usual: Blend) -> float:
    return usual.held.rows.log_loss().summed(usual.held.log_odds, 0)[0]


def _trial_scores(
    trial: HiddenClassTrial, solved: dict[str, Family], seed: int, deadline: float = math.inf
) -> _Result:
    """Even the kernel is chosen without the hidden classes, so that the trial is a fair one."""
    models = centre_models(trial.training, seed)
    trial = trial.under(best_settings(*centre_products(trial.training, trial.prior, seed, models)))
    models |= {name: family.fit(trial.training, seed, deadline) for name, family in solved.items()}
    return trial, {name: [trial.scores(one) for one in path] for name, path in models.items()}


@dataclass(frozen=True, eq=False)
class _TrialBlend:
    """For each family: the best place on its path, and the factor for its scores there."""

    places: dict[str, int]
    weights: dict[str, float]
    families: dict[str, dict[str, float]]
    outcome: TrialOutcome
    results: list[_Result]


def _tuned(
    trials: list[HiddenClassTrial], solved: dict[str, Family], seed: int, budget: Budget
) -> _TrialBlend:
    tasks = [
        ("a trial with hidden classes", partial(_trial_scores, one, solved, seed)) for one in trials
    ]
    if results := budget.results(tasks, TUNING_SHARE):
        return _blended(results, solved)
    closed_form = budget.last_resort(("", partial(_trial_scores, trials[0], {}, seed)))
    return _blended([closed_form], {})


def _blended(results: list[_Result], solved: dict[str, Family]) -> _TrialBlend:
    """For the centres and these families."""
    trials = [trial for trial, _ in results]
    tested = tested_rows(trials)
    places, losses, scales, scores = {}, {}, {}, []
    for name in (*CENTRE_FAMILIES, *solved):
        path = np.hstack([[trial.terms(one)[0] for one in own[name]] for trial, own in results])
        path -= path.mean(axis=2, keepdims=True)
        spreads = np.maximum(path.std(axis=(1, 2)), 1e-12)
        fits = [_calibrated(one[None] / s, tested) for one, s in zip(path, spreads, strict=True)]
        places[name] = place = int(np.argmin([loss for _, loss in fits]))
        scales[name], losses[name] = max(fits[place][0][0], 1e-3) / spreads[place], fits[place][1]
        scores.append(path[place] * scales[name])
    shares = _calibrated(np.array(scores), tested)[0] + 1e-6
    shares[shares < _LEAST_SHARE * shares.sum()] = 0
    settings = {name: {"C": family.penalties[0]} for name, family in solved.items()}
    for name, centres in CENTRE_FAMILIES.items():
        settings[name] = {"shrinkage": centres.shrinkages[places[name]]}
    families = {
        name: {**settings[name], "weight": float(share / shares.sum()), "log_loss": losses[name]}
        for name, share in zip(places, shares, strict=True)
    }
    weights = {name: share * scales[name] for name, share in zip(places, shares, strict=True)}
    blended = [
        np.sum([weights[name] * own[name][places[name]] for name in places], axis=0)
        for _, own in results
    ]
    outcome = TrialOutcome.of(trials, blended)
    weights = {name: outcome.scale * weight for name, weight in weights.items()}
    return _TrialBlend(places, weights, families, outcome, results)


def _calibrated(scores: Floats, tested: MixedRows) -> tuple[Floats, float]:
    """The factors for these tables of scores with the least log loss, at their best offset.

    Hidden and seen classes count alike here, so that a family is chosen for reaching both.
    """
    log_loss = LabelLogLoss(tested.labels, tested.weights / 2)
    tables, doubt = np.r_[scores, tested.unseen[None]], 1 / (len(tested.labels) + 2)

    def loss(factors: Floats) -> tuple[float, Floats]:
        value, slopes = log_loss.summed(np.tensordot(factors, tables, 1), doubt)
        return value, np.tensordot(tables, slopes, 2)

    start, bounds = [*[1 / len(scores)] * len(scores), 0], [(0, None)] * len(scores)
    found = minimize(loss, start, jac=True, bounds=[*bounds, (None, None)], tol=1e-4)
    return found.x[:-1], float(found.fun)
