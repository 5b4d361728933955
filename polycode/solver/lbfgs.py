"""A fixed number of L-BFGS steps.

SciPy's L-BFGS-B would do, but it works only in float64, and early-stopped fits use float32. Even
in float64, whole fits with it took a sixth to a third longer.
"""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable

from polycode.arrays import Floats

_MEMORY = 6
_MAX_HALVINGS = 12


def descend(
    function: Callable[[Floats], tuple[float, Floats]],
    point: Floats,
    n_steps: int,
    deadline: float = math.inf,
) -> Floats:
    """Lower a function that gives its value and gradient, and whose curvature is about 1."""
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
    value, gradient = function(point)
    scale = 1.0
    for _ in range(n_steps):
        move, shares = -gradient, []
        for step, change, inverse in reversed(history):
            shares.append(inverse * float(step @ move))
            move -= shares[-1] * change
        move *= scale
        for step, change, inverse in history:
            move += (shares.pop() - inverse * float(change @ move)) * step

        slope = float(gradient @ move)
        for _ in range(_MAX_HALVINGS):
            trial = point + move
            trial_value, trial_gradient = function(trial)
            if trial_value < value + 1e-4 * min(slope, 0):
                break
            move *= 0.3
            slope *= 0.3
        else:
            return point

        change = trial_gradient - gradient
        curvature = float(move @ change)
        # The function is not convex, and a pair that bends the wrong way would spoil the others.
        if curvature > 1e-20:
            history.append((move, change, 1 / curvature))
            scale = curvature / float(change @ change)
        point, value, gradient = trial, trial_value, trial_gradient
        if time.monotonic() > deadline:
            break
    return point
