"""The fit of the estimators with no settings: tune each family, refit them, and blend them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from polycode.arrays import Floats, Seed, generator
from polycode.estimators.budget import Budget, Task
from polycode.estimators.memory import (
    MemoryNeed,
    for_columns,
    for_features,
    for_scores,
    require_memory,
)
from polycode.estimators.samples import Sample
from polycode.estimators.tuning import (
    FAMILIES,
    TunedFamily,
    blend_weights,
    fit_path,
    fold_path,
    fold_shares,
    tuned_family,
)
from polycode.estimators.watching import warn
from polycode.solver.blend import blend
from polycode.solver.model import Model, is_collapsed

AnySample = TypeVar("AnySample", bound=Sample)
# Of a time budget, the rest is kept for the fits to all rows.
_TUNING_SHARE = 0.7


@dataclass(frozen=True, eq=False)
class Blend:
    """`scores` are the blend's on the rows `tested`, out of fold unless there were too few rows."""

    model: Model
    families: dict[str, dict[str, float]]
    tested: Sample
    scores: Floats


class _Tuning(NamedTuple):
    """A fit that was cut short has another scale than a whole one, so it may not be refitted."""

    tuned: dict[str, TunedFamily]
    weights: dict[str, float]
    stand_ins: dict[str, Model]
    folds: list[Floats]
    may_refit: bool


def with_unit_weights(sample: AnySample) -> AnySample:
    """The values of C that are tried suit weights of about 1 for each observation."""
    return replace(sample, weights=sample.weights * (sample.copies.sum() / sample.weights.sum()))


def tuned_blend(sample: Sample, random_state: Seed, budget: Budget) -> Blend:
    """If the budget runs out, a family's model of the first fold stands in for its whole fit."""
    require_memory(_memory_needs(sample))
    sample = with_unit_weights(sample)
    rng = generator(random_state)
    seed = int(rng.integers(2**31))
    folds = fold_shares(sample, rng)
    tuned, weights, stand_ins, folds, may_refit = _cross_validate(sample, folds, seed, budget)
    chosen = [name for name in tuned if weights[name] > 0]
    tasks: list[Task] = [
        (
            f"{name} on all rows",
            partial(fit_path, sample, FAMILIES[name], tuned[name].n_penalties, seed),
        )
        for name in chosen
    ]
    paths = budget.results(tasks) if may_refit else []
    if not stand_ins and not paths:
        paths = [budget.last_resort(tasks[0])]
    models = stand_ins | {name: path[-1] for name, path in zip(chosen, paths, strict=False)}
    chosen = [name for name in chosen if name in models]
    shares = [weights[name] / tuned[name].temperature for name in chosen]
    model = blend([models[name] for name in chosen], shares)
    if not budget.reason and is_collapsed(model, model.embed(sample.X)):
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


def _memory_needs(sample: Sample) -> list[MemoryNeed]:
    advice = "use PolycodeClassifier or PolycodeRanker, which tune nothing, or fewer rows"
    return [
        for_features(*sample.X.shape),
        for_scores(len(sample.X), sample.n_classes, 220, advice),
        for_columns(len(sample.X), min(len(sample.X), 1000)),
    ]


def _cross_validate(sample: Sample, folds: list[Floats], seed: int, budget: Budget) -> _Tuning:
    if not folds:
        # Every class has one row, so nothing can be held out: fit closely, and blend evenly.
        untested = {
            name: TunedFamily(len(family.penalties), 1.0, np.zeros(0), np.nan)
            for name, family in FAMILIES.items()
        }
        return _Tuning(untested, dict.fromkeys(FAMILIES, 1 / len(FAMILIES)), {}, [], True)
    tasks: list[Task] = [
        (f"{name} in fold {number}", partial(fold_path, sample, family, fold, seed))
        for (number, fold), (name, family) in product(enumerate(folds, 1), FAMILIES.items())
    ]
    ended = budget.results(tasks, _TUNING_SHARE)
    results = ended or [budget.last_resort(tasks[0])]
    names = list(FAMILIES)[: len(results)]
    folds = folds[: len(results) // len(names)]
    log_loss, tuned, stand_ins = sample.scaled(*folds).log_loss(), {}, {}
    for place, name in enumerate(names):
        own = results[place :: len(names)][: len(folds)]
        tuned[name] = tuned_family(np.hstack([scores for _, scores in own]), log_loss)
        stand_ins[name] = own[0][0][tuned[name].n_penalties - 1]
    weights = dict(zip(names, blend_weights(list(tuned.values()), log_loss).tolist(), strict=True))
    return _Tuning(tuned, weights, stand_ins, folds, bool(ended))
