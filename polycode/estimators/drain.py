"""Runs a solver to its end, or until time is up or the user interrupts."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Iterator
from dataclasses import replace

from polycode.estimators.watching import is_watched
from polycode.solver.steps import Step, StepKind, StopReason


def drain(
    steps: Iterator[Step], deadline: float = math.inf, verbose: bool = False
) -> tuple[Step, ...]:
    """The steps without their duals. The last is always STOPPED, with a reason."""
    began = time.monotonic()
    trace = [next(steps)]
    try:
        for step in steps:
            trace.append(replace(step, duals=None))
            elapsed = time.monotonic() - began
            if verbose:
                report = f"{elapsed:7.2f} s  {step.kind:<10} J = {step.objective.total:.6g}"
                print(f"{report}  {len(step.model.weights)} columns", file=sys.stderr)
            if time.monotonic() > deadline:
                break
        reason = StopReason.TIME_BUDGET
    except KeyboardInterrupt:
        # Whoever watches a fit wants all of it or none.
        if is_watched():
            raise
        reason = StopReason.INTERRUPTED
    last = trace[-1]
    if last.kind is not StepKind.STOPPED:
        trace.append(Step(StepKind.STOPPED, last.model, last.objective, last.round, reason=reason))
    return tuple(trace)
