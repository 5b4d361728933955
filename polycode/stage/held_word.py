"""Learning f while a word is still held. These solves are no part of the run."""

from __future__ import annotations

from dataclasses import replace

from polycode.arrays import Floats
from polycode.learners.rbf import joined_bumps
from polycode.scenes.scene import Scene
from polycode.solver.problem import Problem
from polycode.solver.refit import Refitter
from polycode.solver.steps import Step
from polycode.stage.run_tree import Node

# Up to so many preferences, a solve and its picture take well under a tenth of a second.
_MOST_PREFERENCES = {"linear": 15_000, "rbf": 3000}
_MOST_FEATURES, _LONGEST_CODE = 100, 3
_LAST_GAIN = 2e-3


def can_follow(scene: Scene, problem: Problem) -> bool:
    """Whether f can keep up with the hand."""
    settings = scene.settings
    is_light = (
        len(problem.preferences) <= _MOST_PREFERENCES.get(settings.learner, 0)
        and problem.X.shape[1] <= _MOST_FEATURES
        and settings.length <= _LONGEST_CODE
    )
    return is_light and settings.norm == "2" and scene.can_learn and scene.fitted is None


class HeldWord:
    """One drag, which began at the step `origin`. Each solve starts from the last."""

    def __init__(self, problem: Problem, origin: Node) -> None:
        self.origin, self._refitter = origin, Refitter(problem)
        self.latest, self.is_settled = origin, True

    def follow(self, words: Floats) -> None:
        problem, before = self._refitter.problem, self.latest.step.model.with_code(words)
        # Each solve adds batches, and every one of them has a cost of its own.
        before = replace(before, batches=joined_bumps(before.batches))
        step = Step.start(problem, self._refitter.refit(before))
        total = step.objective.total
        self.is_settled = problem.objective(before).total - total < _LAST_GAIN * total
        self.latest = replace(self.origin, id=-1, parent=self.origin, step=step, edit="held")
