"""Runs the many fits of an estimator with no settings, until time is up or the user interrupts."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

from joblib import Parallel, delayed
from sklearn.exceptions import ConvergenceWarning

from polycode.estimators.runtime.threads import one_thread
from polycode.estimators.runtime.warnings import is_collecting, warn
from polycode.solver.steps import StopReason

# What to call it in a report, and a function of the deadline.
Task = tuple[str, Callable[[float], Any]]
# Of the time, the rest is kept for the fits to all rows.
TUNING_SHARE = 0.7
_TOLD = {
    StopReason.TIME_BUDGET: "Time was up, so the model blends the fits that had ended. Raise "
    "max_time.",
    StopReason.INTERRUPTED: "The fit was interrupted, so the model blends the fits that had ended.",
}


class Budget:
    """`reason` says why some task did not end, if that is so."""

    def __init__(self, n_jobs: int | None, max_time: float | None, verbose: bool) -> None:
        self._n_jobs, self._seconds, self._verbose = n_jobs, max_time or math.inf, verbose
        self._began = time.monotonic()
        self.reason: StopReason | None = None

    def results(self, tasks: Sequence[Task], share: float = 1.0) -> list[Any]:
        """Those of the first tasks, which ended within this share of the whole time."""
        deadline, found = self._began + share * self._seconds, list[Any]()
        if self.reason is StopReason.INTERRUPTED or not tasks:
            return found
        try:
            calls = (delayed(_in_time)(task, deadline) for _, task in tasks)
            for place, result in enumerate(Parallel(self._n_jobs, return_as="generator")(calls)):
                if result is not None and place == len(found):
                    found.append(result)
                    self._report(f"{place + 1} of {len(tasks)}: {tasks[place][0]}")
        except KeyboardInterrupt:
            if is_collecting():
                raise
            self.reason = StopReason.INTERRUPTED
        if len(found) < len(tasks):
            self.reason = self.reason or StopReason.TIME_BUDGET
        return found

    def last_resort(self, task: Task) -> Any:
        """Runs a task with whatever time is left, and keeps its result even if it is cut short."""
        is_interrupted = self.reason is StopReason.INTERRUPTED
        with one_thread():
            return task[1](-math.inf if is_interrupted else self._began + self._seconds)

    def warn_if_spent(self) -> None:
        if self.reason:
            warn(_TOLD[self.reason], ConvergenceWarning)

    def _report(self, text: str) -> None:
        if self._verbose:
            print(f"{time.monotonic() - self._began:7.2f} s  {text}", file=sys.stderr)


def _in_time(task: Callable[[float], Any], deadline: float) -> Any:
    if time.monotonic() > deadline:
        return None
    with one_thread():
        result = task(deadline)
    return result if time.monotonic() <= deadline else None
