"""The q-norm of directions, and the best direction for a hypothesis."""

from __future__ import annotations

import math

import numpy as np

from polycode.arrays import Floats

_DUAL_NORM: dict[float, float] = {1: math.inf, 2: 2, math.inf: 1}
NORMS = tuple(_DUAL_NORM)


def lengths(vectors: Floats, norm: float) -> Floats:
    """||w||_q of each row."""
    return np.linalg.norm(vectors, ord=norm, axis=1)


def edges(correlations: Floats, norm: float) -> Floats:
    """max u . g over ||u||_q = 1, for each row g: the dual norm of g."""
    return lengths(correlations, _DUAL_NORM[norm])


def best_direction(correlation: Floats, norm: float) -> Floats:
    """The u that attains the edge of g."""
    signs = np.where(correlation < 0, -1.0, 1.0)
    if norm == math.inf:
        return signs
    if norm == 2 and correlation.any():
        return correlation / np.linalg.norm(correlation)
    return signs * (np.arange(len(signs)) == np.abs(correlation).argmax())
