"""A run that several visitors ask for, as a class does with one link, is solved only once.

Steps are immutable, and a run is found by all that it depends on, so nobody can tell. It is
forgotten with the last visitor who holds it.
"""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Iterator
from itertools import count
from weakref import WeakValueDictionary

from polycode.scenes.scene import Scene
from polycode.solver.model import Model
from polycode.solver.problem import Problem
from polycode.solver.steps import Step
from polycode.stage.plans import plan

_RUNS: WeakValueDictionary[object, SharedRun] = WeakValueDictionary()
_FINDING = threading.Lock()


class SharedRun:
    """Each iterator gives every step. Whoever is furthest runs the solver."""

    def __init__(self, solver: Iterator[Step]) -> None:
        self._solver, self._solving = solver, threading.Lock()
        self._steps: list[Step] = []
        self.failure: Exception | None = None

    def __iter__(self) -> Iterator[Step]:
        for index in count():
            if index == len(self._steps) and not self._reach(index):
                return
            yield self._steps[index]

    def _reach(self, index: int) -> bool:
        with self._solving:
            if index == len(self._steps) and self.failure is None:
                try:
                    self._steps.append(next(self._solver))
                except StopIteration:
                    return False
                except Exception as error:
                    self.failure = error
            if index == len(self._steps) and self.failure is not None:
                raise self.failure
            return True


def shared_run(problem: Problem, model: Model, scene: Scene, edit: str) -> SharedRun:
    start = model.batches, model.norm, model.distance
    key = (_digest(problem, model), start, scene.settings, scene.pins, scene.words is None, edit)
    with _FINDING:
        run = _RUNS.get(key)
        if run is None or run.failure is not None:
            run = _RUNS[key] = SharedRun(plan(problem, model, scene, edit))
        return run


def _digest(problem: Problem, model: Model) -> bytes:
    asked, digest = problem.preferences, hashlib.blake2b()
    preferences = asked.row, asked.better, asked.worse, asked.margin, asked.group, asked.cost
    for array in (problem.X, *preferences, model.code, model.weights):
        digest.update(repr(array.shape).encode() + array.tobytes())
    return digest.digest()
