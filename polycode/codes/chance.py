"""How close two of k random unit words come: the paper's union bound, and a simulation."""

from __future__ import annotations

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc

from polycode.arrays import Floats


def union_bound(n_classes: int, length: int, degrees: Floats) -> Floats:
    """At most this probability that some two words lie within each angle. For lengths from 2."""
    cap = betainc((length - 1) / 2, 0.5, np.sin(np.radians(degrees)) ** 2) / 2
    one_pair = np.where(degrees <= 90, cap, 1 - cap)
    return np.minimum(n_classes * (n_classes - 1) / 2 * one_pair, 1)


def smallest_angles(n_classes: int, length: int, n_draws: int, seed: int) -> Floats:
    """In degrees, for each of many random codes."""
    words = np.random.default_rng(seed).standard_normal((n_draws, n_classes, length))
    words /= np.linalg.norm(words, axis=2, keepdims=True)
    cosines = words @ words.swapaxes(1, 2) - 3 * np.eye(n_classes)
    return np.degrees(np.arccos(np.clip(cosines.max(axis=(1, 2)), -1, 1)))


def median_of_bound(n_classes: int, length: int) -> float:
    """The angle at which the union bound reaches a half. The true median is at least this."""
    return float(brentq(lambda angle: union_bound(n_classes, length, angle) - 0.5, 0, 180))
