"""The fit of the estimators with no settings: tune each family, refit them, and blend them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed
from sklearn.exceptions import ConvergenceWarning

from polycode.arrays import Floats, Seed, generator
from polycode.estimators.samples import Sample
from polycode.estimators.threads import one_thread
from polycode.estimators.tuning import (
    FAMILIES,
    TunedFamily,
    blend_weights,
    fit_path,
    fold_scores,
    fold_shares,
    tuned_family,
)
from polycode.estimators.watching import warn
from polycode.solver.blend import blend
from polycode.solver.model import Model, is_collapsed

AnySample = TypeVar("AnySample", bound=Sample)


@dataclass(frozen=True, eq=False)
class Blend:
    """`scores` are the blend's on the rows `tested`, out of fold unless there were too few rows."""

    model: Model
    families: dict[str, dict[str, float]]
    tested: Sample
    scores: Floats


def with_unit_weights(sample: AnySample) -> AnySample:
    """The values of C that are tried suit weights of about 1 for each observation."""
    return replace(sample, weights=sample.weights * (sample.copies.sum() / sample.weights.sum()))


def tuned_blend(sample: Sample, random_state: Seed, n_jobs: int | None) -> Blend:
    sample = with_unit_weights(sample)
    rng = generator(random_state)
    seed = int(rng.integers(2**31))
    folds = fold_shares(sample, rng)

    with Parallel(n_jobs=n_jobs) as parallel:
        tuned, weights = _cross_validate(sample, folds, seed, parallel)
        chosen = [name for name in FAMILIES if weights[name] > 0]
        paths = parallel(
            job(fit_path, sample, FAMILIES[name], tuned[name].n_penalties, seed) for name in chosen
        )
    shares = [weights[name] / tuned[name].temperature for name in chosen]
    model = blend([path[-1] for path in paths], shares)
    if is_collapsed(model, model.embed(sample.X)):
        message = "No learner family beat chance on held-out rows: the model says nothing."
        warn(message, ConvergenceWarning)
    families = {
        name: {
            "C": FAMILIES[name].penalties[one.n_penalties - 1],
            "weight": weights[name] / sum(weights.values()),
            "log_loss": one.log_loss,
        }
        for name, one in tuned.items()
    }
    if not folds:
        return Blend(model, families, sample, model.scores(sample.X))
    scores = np.sum([weights[name] * tuned[name].scores for name in chosen], axis=0)
    return Blend(model, families, sample.scaled(*folds), scores)


def _cross_validate(
    sample: Sample, folds: list[Floats], seed: int, parallel: Parallel
) -> tuple[dict[str, TunedFamily], dict[str, float]]:
    if not folds:
        # Every class has one row, so nothing can be held out: fit closely, and blend evenly.
        untested = {
            name: TunedFamily(len(family.penalties), 1.0, np.zeros(0), np.nan)
            for name, family in FAMILIES.items()
        }
        return untested, dict.fromkeys(FAMILIES, 1 / len(FAMILIES))

    tasks = product(FAMILIES.values(), folds)
    results = iter(parallel(job(fold_scores, sample, family, fold, seed) for family, fold in tasks))
    log_loss = sample.scaled(*folds).log_loss()
    tuned = {
        name: tuned_family(np.hstack([next(results) for _ in folds]), log_loss) for name in FAMILIES
    }
    weights = blend_weights(list(tuned.values()), log_loss)
    return tuned, dict(zip(FAMILIES, weights.tolist(), strict=True))


@delayed
def job(function: Callable[..., Any], *arguments: Any) -> Any:
    with one_thread():
        return function(*arguments)
