"""Probabilities as a softmax of the scores, with one fitted temperature."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import scipy

from polycode.arrays import Floats, Ints


def fit_temperature(scores: Floats, labels: Ints, weights: Floats) -> float:
    """The temperature with the least log loss.

    As in Platt scaling, a class of n rows is given the target (n + 1) / (n + 2), not 1.
    Otherwise separable rows would drive the temperature to 0.
    """
    n_classes = scores.shape[1]
    doubt = 1 / (np.bincount(labels, weights, n_classes)[labels, None] + 2)
    own = labels[:, None] == np.arange(n_classes)
    targets = np.where(own, 1 - doubt, doubt / (n_classes - 1)) * weights[:, None]

    return best_temperature(
        lambda divisor: (
            -float(np.sum(targets * scipy.special.log_softmax(scores / divisor, axis=1)))
        )
    )


def best_temperature(loss: Callable[[float], float]) -> float:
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
