"""Whether the relations predict where the seen classes lie, and the kernel that does so best."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum
from itertools import product

import numpy as np

from polycode.arrays import Floats
from polycode.relations.prior import SHARED, CodePrior, KernelSettings

_STRENGTHS, _REACHES = (0.1, 0.3, 0.6, 0.8, 0.9, 0.97), (2.0, 8.0)
_LOW_WEIGHT = 0.1
# A part's weight is lowered only if that cuts the error by this share.
_CLEAR_GAIN = 0.02
_SHUFFLES, _LEVEL = 199, 0.05
# Fewer classes have too few orders for a shuffle to show anything.
FEWEST_TO_TEST = 5


class Verdict(StrEnum):
    PREDICTS = "predicts"
    DOES_NOT_PREDICT = "does not predict"
    UNTESTED = "untested"


def best_settings(prior: CodePrior, gram: Floats) -> KernelSettings:
    """Each seen class is left out in turn, and its centre is predicted from the others'.

    `gram` has the inner products of the seen classes' centres.
    """
    if prior.described.sum() < FEWEST_TO_TEST or not prior.parts:
        return KernelSettings()

    def error(settings: KernelSettings) -> float:
        return float(np.vdot(_error_form(prior, settings), gram))

    def best_with(weights: dict[str, float]) -> KernelSettings:
        grid = product(_STRENGTHS, _REACHES)
        return min((KernelSettings(*pair, weights) for pair in grid), key=error)

    best = best_with({})
    for _ in prior.parts[1:]:
        kept = [part for part in prior.parts if part not in best.weights]
        trials = (replace(best, weights={**best.weights, part: _LOW_WEIGHT}) for part in kept)
        if error(found := min(trials, key=error)) > (1 - _CLEAR_GAIN) * error(best):
            break
        best = found
    return best_with(dict(best.weights)) if best.weights else best


def verdict(prior: CodePrior, gram: Floats) -> Verdict:
    """The relations must beat themselves with the described classes' names shuffled.

    Every shuffle gets the same choice of kernels, so the choice cannot pass for evidence.
    """
    described = np.flatnonzero(prior.described)
    if len(described) < FEWEST_TO_TEST:
        return Verdict.UNTESTED
    parts = prior.parts if len(prior.parts) > 1 else []
    alone = [dict.fromkeys({*parts} - {part}, _LOW_WEIGHT**2) for part in parts]
    kernels = [KernelSettings(s, weights=weights) for s in (0.3, 0.8) for weights in [{}, *alone]]
    forms = np.array([_error_form(prior, settings).ravel() for settings in kernels])
    rng, order, errors = np.random.default_rng(0), np.arange(len(gram)), []
    for _ in range(_SHUFFLES + 1):
        errors.append(np.min(forms @ gram[np.ix_(order, order)].ravel()))
        order[described] = rng.permutation(described)
    chance = np.mean(np.array(errors) <= errors[0] + 1e-9 * abs(errors[0]))
    return Verdict.PREDICTS if chance <= _LEVEL else Verdict.DOES_NOT_PREDICT


def _error_form(prior: CodePrior, settings: KernelSettings) -> Floats:
    """Its inner product with the Gram matrix is the summed squared leave-one-out error."""
    inverse = np.linalg.inv(prior.covariance(settings) + SHARED)
    residuals = (inverse / np.diag(inverse)[:, None])[prior.described]
    return residuals.T @ residuals
