"""Probabilities as a softmax of the scores, and the log losses that fit its temperature."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import scipy

from polycode.arrays import Floats, Ints, tamed
from polycode.solver.graded import ordered_pairs

# More pairs than this would slow tuning, and change its choice very little.
_MOST_PAIRS = 200_000


def one_imagined_error(log_loss: LogLoss) -> float:
    """A doubt that keeps fitted scales finite when every row is right."""
    return 1 / (float(log_loss.weights.sum()) + 2)


class LabelLogLoss:
    """The probability of a row's class is a softmax of its scores."""

    def __init__(self, labels: Ints, weights: Floats) -> None:
        self._labels, self.weights = labels, weights

    def summed(self, scores: Floats, doubt: float) -> tuple[float, Floats]:
        """The log loss and its gradient, if each answer were wrong with probability `doubt`."""
        own = self._labels[:, None] == np.arange(scores.shape[1])
        targets = np.where(own, 1 - doubt, doubt / (scores.shape[1] - 1))
        logs = scipy.special.log_softmax(scores, axis=1)
        value = -self.weights @ np.sum(targets * logs, axis=1)
        return float(value), (np.exp(logs) - targets) * self.weights[:, None]

    def temperature(self, scores: Floats) -> float:
        """As in Platt scaling, a class of n rows is given the target (n + 1) / (n + 2), not 1.

        Otherwise separable rows would drive the temperature to 0.
        """
        labels, n_classes, scores = self._labels, scores.shape[1], tamed(scores)
        doubt = 1 / (np.bincount(labels, self.weights, n_classes)[labels, None] + 2)
        own = labels[:, None] == np.arange(n_classes)
        targets = np.where(own, 1 - doubt, doubt / (n_classes - 1)) * self.weights[:, None]

        def loss(divisor: float) -> float:
            return -float(np.sum(targets * scipy.special.log_softmax(scores / divisor, axis=1)))

        return best_temperature(loss)


class PairLogLoss:
    """The probability that a pair is in order is logistic in its scores' difference.

    A row's pairs share its weight, so this is a smooth form of the ranking loss.
    """

    def __init__(self, grades: Floats, weights: Floats) -> None:
        row, better, worse = ordered_pairs(grades)
        if len(row) > _MOST_PAIRS:
            drawn = np.random.default_rng(0).choice(len(row), _MOST_PAIRS, replace=False)
            row, better, worse = row[drawn], better[drawn], worse[drawn]
        self._better, self._worse = row * grades.shape[1] + better, row * grades.shape[1] + worse
        self.weights: Floats = weights[row] / np.bincount(row)[row]

    def summed(self, scores: Floats, doubt: float) -> tuple[float, Floats]:
        leads = scores.take(self._better) - scores.take(self._worse)
        value = self.weights @ (np.logaddexp(0, -leads) + doubt * leads)
        slopes = self.weights * (doubt - scipy.special.expit(-leads))
        up, down = (np.bincount(side, slopes, scores.size) for side in (self._better, self._worse))
        return float(value), np.subtract(up, down, dtype=float).reshape(scores.shape)

    def temperature(self, scores: Floats) -> float:
        doubt, scores = one_imagined_error(self), tamed(scores)
        return best_temperature(lambda divisor: self.summed(scores / divisor, doubt)[0])


LogLoss = LabelLogLoss | PairLogLoss


def best_temperature(loss: Callable[[float], float]) -> float:
    """The divisor of the scores that gives the least loss."""
    found = scipy.optimize.minimize_scalar(
        lambda log: loss(np.exp(log)), bounds=(-5, 5), method="bounded"
    )
    return float(np.exp(found.x))


def probabilities(scores: Floats, temperature: float) -> Floats:
    """softmax(scores / temperature), whose first largest entry is always that of the scores."""
    result = scipy.special.softmax(scores / temperature, axis=1)
    # Scores that differ in their last digits can round to equal probabilities.
    winner = scores.argmax(axis=1)
    lost = np.flatnonzero(result.argmax(axis=1) != winner)
    result[lost, winner[lost]] = np.nextafter(result[lost].max(axis=1), 1)
    return result
