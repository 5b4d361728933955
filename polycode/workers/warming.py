"""Starts the workers before they are needed, because loading scikit-learn takes them seconds."""

from __future__ import annotations

import time
from importlib import import_module

from polycode.workers.jobs import Job
from polycode.workers.pool import IDLE_SECONDS, shared_pool

_last: list[tuple[float, Job[None]]] = []


def warm_up() -> None:
    if not _last or time.monotonic() > _last[0][0] + IDLE_SECONDS / 2:
        _last[:] = [(time.monotonic(), Job([_load] * shared_pool().n_workers))]


def _load() -> None:
    import_module("polycode.evaluation.reports.evaluation")
    import_module("polycode.estimators.classifier")
