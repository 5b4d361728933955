"""A run and its branches: a tree of steps that grows only when asked."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, islice

from polycode.arrays import Floats
from polycode.scenes.scene import Scene
from polycode.solver.model import Model
from polycode.solver.problem import Problem, SolverError
from polycode.solver.refit import reweighted
from polycode.solver.steps import Step, StepKind
from polycode.stage.shared_runs import shared_run

MAX_BRANCHES = 8
_PATIENCE = 4
# Less than this is rounding, and no step to show.
_LEAST_GAIN = 1e-4
_GROWING = (StepKind.REWEIGHTED, StepKind.COLUMN, StepKind.JOINT)

_ids = count()


@dataclass(frozen=True, eq=False)
class Node:
    """A step in its place. Ids rise with time. `edit` names what the user did, if anything.

    After an edit that `is_afresh`, f is learned from nothing, just as a link to the edited scene
    would learn it. The old f, perhaps reweighted, stays on show until the new one does better, so
    `n_steps` counts the solver's steps since the start of the branch, shown or not.
    """

    id: int
    parent: Node | None
    step: Step
    round: int
    column: int
    pins: tuple[int, ...]
    edit: str = ""
    is_afresh: bool = False
    n_steps: int = 0

    def path(self) -> list[Node]:
        """The steps from the start of the run to this one."""
        path = [self]
        while path[-1].parent is not None:
            path.append(path[-1].parent)
        return path[::-1]


@dataclass(eq=False)
class Branch:
    """`words` were placed by the user. `steps` are the rest of the `run`, or None at its end."""

    id: int
    label: str
    words: Floats | None
    tip: Node
    run: Iterable[Step]
    steps: Iterator[Step] | None
    rounds_before: int
    error: str = ""
    n_steps: int = 0

    def advance(self, seconds: float, until: StepKind | None = None) -> None:
        """Grow for about this much processor time, or until a step of this kind."""
        # On a busy server, slices by the clock would shrink to a step, and cost a request each.
        deadline, latest = time.thread_time() + seconds, time.monotonic() + _PATIENCE * seconds
        while (
            self.steps is not None and time.thread_time() < deadline and time.monotonic() < latest
        ):
            self.grow()
            if self.tip.step.kind is until:
                break

    def reweight_old_embedding(self, problem: Problem) -> bool:
        """Answer a moved word at once, with a step that the fresh solve does not build on."""
        tip, model = self.tip, self.tip.step.model
        if tip.edit != "moved" or self.steps is None or not model.batches or model.norm != 2:
            return False
        model = reweighted(problem, model)
        step = Step(StepKind.REWEIGHTED, model, problem.objective(model), round=0)
        if step.objective.total < (1 - _LEAST_GAIN) * tip.step.objective.total:
            self.tip = replace(tip, id=next(_ids), parent=tip, step=step, edit="")
        return self.tip is not tip

    def grow(self) -> None:
        """Take one more step from the solver."""
        if self.steps is None:
            return
        try:
            step = next(self.steps)
        except SolverError as error:
            self.steps, self.error = None, str(error)
            return
        tip, round_ = self.tip, self.rounds_before + step.round
        self.n_steps += 1
        is_behind = step.kind in _GROWING and step.objective.total >= tip.step.objective.total
        if tip.is_afresh and is_behind:
            return
        column = (tip.column if round_ == tip.round else 0) + (
            step.kind in (StepKind.COLUMN, StepKind.JOINT)
        )
        self.tip = Node(next(_ids), tip, step, round_, column, tip.pins, n_steps=self.n_steps)
        if step.kind is StepKind.STOPPED:
            self.steps = None


@dataclass(eq=False)
class RunTree:
    problem: Problem
    start: Model
    branches: list[Branch] = field(default_factory=list)

    def copy(self) -> RunTree:
        """The same branches in a list of its own, which later forks leave alone."""
        return replace(self, branches=[*self.branches])

    def fork(
        self,
        parent: Node | None,
        model: Model,
        scene: Scene,
        edit: str,
        label: str,
        is_afresh: bool,
    ) -> Branch:
        """Start a branch at this model. Past the limit, an old branch is dropped."""
        start, asked = (scene.start(), "") if is_afresh else (model, edit)
        run = shared_run(self.problem, start, scene, asked)
        rounds, steps = parent.round if parent else 0, islice(run, 1, None)
        step = Step.start(self.problem, model)
        first = Node(next(_ids), parent, step, rounds, 0, scene.pins, edit, is_afresh)
        self.branches.append(Branch(first.id, label, scene.words, first, run, steps, rounds))
        if len(self.branches) > MAX_BRANCHES:
            # The first run is what everything else is compared with, so it stays.
            del self.branches[1]
        return self.branches[-1]

    def nodes(self) -> list[Node]:
        """The steps of all branches, oldest first."""
        found: dict[int, Node] = {}
        for branch in self.branches:
            node: Node | None = branch.tip
            while node is not None and node.id not in found:
                found[node.id] = node
                node = node.parent
        return [found[key] for key in sorted(found)]

    def node(self, node_id: int | None) -> Node:
        """That step, or the newest if it is gone."""
        return next((node for node in self.nodes() if node.id == node_id), self.branches[-1].tip)

    def branch(self, branch_id: int | None) -> Branch:
        """That branch, or the newest if it is gone."""
        return next((b for b in self.branches if b.id == branch_id), self.branches[-1])
