"""The fit with no settings when there are relations: everything is chosen by hiding classes."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.optimize import minimize

from polycode.arrays import Floats, Seed, generator
from polycode.estimators.blending import Blend, tuned_blend, with_unit_weights
from polycode.estimators.budget import Budget
from polycode.estimators.centres import CENTRE_FAMILIES, centre_models
from polycode.estimators.hiding import HidingTrial, RecallTrade, TestedRows, hiding_trials, thinned
from polycode.estimators.log_loss import LabelLogLoss
from polycode.estimators.relations_report import RelationsReport, report_of
from polycode.estimators.samples import LabelledSample
from polycode.estimators.threads import one_thread
from polycode.estimators.tuning import FAMILIES, Family, fit_path
from polycode.relations.evidence import Verdict, best_settings, verdict
from polycode.relations.prior import CodePrior, KernelSettings
from polycode.solver.blend import blend
from polycode.solver.model import Model

_MOST_TRIALS = 10
# The solver's families are tried on at most this many rows times classes, over all trials, and
# only if that leaves each class enough rows to be worth it.
_MOST_WORK, _LEAST_OF_A_CLASS = 150_000, 15
# There are more trials than folds, so each family has one C: the middle one of its path.
_SOLVED = {
    name: replace(family, penalties=(family.penalties[len(family.penalties) // 2],))
    for name, family in FAMILIES.items()
}
# A family with less than this share of the blend is not worth its fit.
_LEAST_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class RelatedBlend:
    """`model` has the seen classes only. `offset` is for its scores."""

    model: Model
    families: dict[str, dict[str, float]]
    settings: KernelSettings
    report: RelationsReport
    offset: float


def related_blend(
    sample: LabelledSample,
    prior: CodePrior,
    random_state: Seed,
    budget: Budget,
    *,
    quick: bool = False,
) -> RelatedBlend:
    """A `quick` blend of unseen classes has only the families with a closed form."""
    rng = generator(random_state)
    seed, sample = int(rng.integers(2**31)), with_unit_weights(sample)
    trials = hiding_trials(sample, prior, _MOST_TRIALS, rng)
    with one_thread():
        closed_forms, settings, found = _evidence(sample, prior, seed)
    held = replace(sample, covariance=prior.covariance(settings))
    if not trials or not prior.unseen:
        trade = None
        if trials:
            tuned = _tuned(trials, {}, seed, budget)
            trade, trials = tuned.trade, trials[: len(tuned.results)]
        # Relations that are true can still be of no help to classes with enough rows.
        usual = tuned_blend(held if found is Verdict.PREDICTS else sample, random_state, budget)
        if found is Verdict.PREDICTS and trials and not budget.reason:
            plain = tuned_blend(sample, random_state, budget)
            usual = usual if budget.reason else min(usual, plain, key=_log_loss)
        return RelatedBlend(
            usual.model, usual.families, settings, report_of(found, trials, trade), 0.0
        )
    room = _MOST_WORK // (len(trials) * sample.n_classes)
    is_affordable = room >= min(_LEAST_OF_A_CLASS * sample.n_classes, len(sample.X))
    solved = _SOLVED if is_affordable and not quick else {}
    if solved:
        trials = [replace(one, training=thinned(one.training, room, rng)) for one in trials]
    tuned = _tuned(trials, solved, seed, budget)
    wanted = [name for name in solved if tuned.weights.get(name, 0) > 0]
    paths = budget.results(
        [(f"{name} on all rows", partial(fit_path, held, solved[name], 1, seed)) for name in wanted]
    )
    models = closed_forms | dict(zip(wanted, paths, strict=False))
    if len(paths) < len(wanted):
        tuned = _blended(
            trials, tuned.results, {name: solved[name] for name in wanted[: len(paths)]}
        )
    trials = trials[: len(tuned.results)]
    chosen = [name for name, weight in tuned.weights.items() if weight > 0]
    model = blend(
        [models[name][tuned.places[name]] for name in chosen],
        [tuned.weights[name] for name in chosen],
    )
    report = report_of(found, trials, tuned.trade)
    return RelatedBlend(model, tuned.families, settings, report, report.offset)


def _log_loss(usual: Blend) -> float:
    return usual.tested.log_loss().summed(usual.scores, 0)[0]


def _evidence(
    sample: LabelledSample, prior: CodePrior, seed: int
) -> tuple[dict[str, list[Model]], KernelSettings, Verdict]:
    models, gram = centre_models(sample, seed)
    return models, best_settings(prior, gram), verdict(prior, gram)


def _trial_scores(
    trial: HidingTrial, solved: dict[str, Family], seed: int, deadline: float = math.inf
) -> dict[str, Floats]:
    """Even the kernel is chosen without the hidden classes, so that the trial is a fair one."""
    models, gram = centre_models(trial.training, seed)
    trial = trial.under(best_settings(trial.prior, gram))
    models |= {
        name: fit_path(trial.training, family, 1, seed, deadline) for name, family in solved.items()
    }
    return {name: np.array([trial.scores(one) for one in path]) for name, path in models.items()}


@dataclass(frozen=True, eq=False)
class _Tuned:
    """For each family: the best place on its path, and the factor for its scores there."""

    places: dict[str, int]
    weights: dict[str, float]
    families: dict[str, dict[str, float]]
    trade: RecallTrade
    results: list[dict[str, Floats]]


def _tuned(
    trials: list[HidingTrial], solved: dict[str, Family], seed: int, budget: Budget
) -> _Tuned:
    tasks = [
        ("a trial with hidden classes", partial(_trial_scores, one, solved, seed)) for one in trials
    ]
    if results := budget.results(tasks, 0.7):
        return _blended(trials, results, solved)
    closed_form = budget.last_resort(("", partial(_trial_scores, trials[0], {}, seed)))
    return _blended(trials, [closed_form], {})


def _blended(
    trials: list[HidingTrial], results: list[dict[str, Floats]], solved: dict[str, Family]
) -> _Tuned:
    """From the trials that have `results`, for the centres and these families."""
    tested = TestedRows.of_trials(trials[: len(results)])
    places, losses, scales, scores = {}, {}, {}, []
    for name in (*CENTRE_FAMILIES, *solved):
        path = np.hstack([result[name] for result in results])
        path -= path.mean(axis=2, keepdims=True)
        spreads = np.maximum(path.std(axis=(1, 2)), 1e-12)
        fits = [_calibrated(one[None] / s, tested) for one, s in zip(path, spreads, strict=True)]
        places[name] = place = int(np.argmin([loss for _, loss in fits]))
        scales[name], losses[name] = max(fits[place][0][0], 1e-3) / spreads[place], fits[place][1]
        scores.append(path[place] * scales[name])
    shares = _calibrated(np.array(scores), tested)[0] + 1e-6
    shares[shares < _LEAST_SHARE * shares.sum()] = 0
    settings = {name: {"C": family.penalties[0]} for name, family in solved.items()} | {
        name: {"shrinkage": family.shrinkages[places[name]]}
        for name, family in CENTRE_FAMILIES.items()
    }
    families = {
        name: {**settings[name], "weight": float(share / shares.sum()), "log_loss": losses[name]}
        for name, share in zip(places, shares, strict=True)
    }
    weights = {name: share * scales[name] for name, share in zip(places, shares, strict=True)}
    return _Tuned(places, weights, families, tested.trade(np.tensordot(shares, scores, 1)), results)


def _calibrated(scores: Floats, tested: TestedRows) -> tuple[Floats, float]:
    """The factors for these tables of scores with the least log loss, at their best offset."""
    log_loss = LabelLogLoss(tested.labels, tested.weights / 2)
    tables, doubt = np.r_[scores, tested.unseen[None]], 1 / (len(tested.labels) + 2)

    def loss(factors: Floats) -> tuple[float, Floats]:
        value, slopes = log_loss.summed(np.tensordot(factors, tables, 1), doubt)
        return value, np.tensordot(tables, slopes, 2)

    start, bounds = [*[1 / len(scores)] * len(scores), 0], [(0, None)] * len(scores)
    found = minimize(loss, start, jac=True, bounds=[*bounds, (None, None)], tol=1e-4)
    return found.x[:-1], float(found.fun)
