"""How likely each row's label is to be wrong, going by a model that had not seen the row."""

from __future__ import annotations

import numpy as np
import scipy

from polycode.arrays import Floats
from polycode.codes.predictions import Predictions

# A pair's rate of wrong labels starts at the usual one, which counts as this many of them.
_USUAL_WEIGHT = 5
_MOST_FITTED = 20_000


def label_doubt(predictions: Predictions) -> Floats:
    """The true class follows the model's probabilities, and is then sometimes mislabelled.

    The rate of that is found for each pair of classes, by EM (Dawid and Skene 1979).
    """
    labels, top, k = predictions.labels, predictions.top, predictions.n_classes
    counts = np.bincount(labels, minlength=k)
    if not predictions.has_chances:
        # A mistake that others share is the model's habit. A lone one may be the label's.
        others = predictions.confusion[labels, predictions.winners] - 1
        lone = 1 / (2 + others / np.maximum(counts[labels] / k, 1))
        return np.where(labels == predictions.winners, 0, lone)
    own, others, usual = _recalibrated(predictions)
    rest, rates = usual * np.maximum(1 - own - others.sum(axis=1), 0), np.full(top.shape, usual)
    for _ in range(6):
        shares = others * rates
        shares /= (own + shares.sum(axis=1) + rest)[:, None]
        # A row's own share must not vouch for itself.
        seen = predictions.by_pair(shares).toarray()[labels[:, None], top] - shares
        rates = (seen + _USUAL_WEIGHT) / (counts[top] + _USUAL_WEIGHT / usual)
    against = np.sum(others * rates, axis=1) + rest
    return against / (against + own)


def _recalibrated(predictions: Predictions) -> tuple[Floats, Floats, float]:
    """The probabilities of the label and of the other top classes, and the odds of one wrong label.

    Models are seldom calibrated, and files round to 0. So a power, and a floor that rises where the
    model is unsure, are fitted to the labels together with the share of wrong ones.
    """
    k, stride = predictions.n_classes, len(predictions.labels) // _MOST_FITTED + 1
    chances, own = predictions.chances, predictions.own

    def calibrated(values: Floats, rows: slice) -> tuple[Floats, Floats]:
        power, height, bend = np.exp(values[:3])
        floor, powers = height * (1.001 - chances[rows, 0]) ** bend / k, chances[rows] ** power
        total = powers.sum(axis=1) + k * floor
        return (own[rows] ** power + floor) / total, powers / total[:, None]

    def loss(values: Floats) -> float:
        found, wrong = calibrated(values, slice(None, None, stride))[0], np.exp(values[3])
        return -float(np.log(found * (1 - wrong) + (1 - found) * wrong / (k - 1)).mean())

    bounds = [(-1.5, 1.5), (-8, 1), (-0.7, 1.4), (-7, -1)]
    best = scipy.optimize.minimize(loss, [0, -2, 0.5, -3], bounds=bounds).x
    (found, others), wrong = calibrated(best, slice(None)), float(np.exp(best[3]))
    others[predictions.top == predictions.labels[:, None]] = 0
    return found, others, wrong / (1 - wrong) / (k - 1)
