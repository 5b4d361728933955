"""A stage's state: a scene, the run that grows from it, and the history of both."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from polycode.arrays import Floats
from polycode.data.errors import DataError
from polycode.datasets.labelled_rows import LabelledRows
from polycode.plot.planes import canvas_after
from polycode.scenes.scene import Scene
from polycode.scenes.settings import SETTINGS
from polycode.solver.model import Model
from polycode.stage.held_word import HeldWord
from polycode.stage.run_tree import Branch, Node, RunTree

_UNDO_DEPTH = 50
# Runs hold paused solvers, so only the latest are kept. Older scenes are solved again.
_RUNS_KEPT = 5


@dataclass(frozen=True)
class _Memory:
    scene: Scene
    run: tuple[RunTree, Branch, Node] | None
    words_were_placed: bool


class Playground:
    """`branch` and `node` are where the user is, as far as the server has heard."""

    scene: Scene
    tree: RunTree
    branch: Branch
    node: Node

    def __init__(self, scene: Scene) -> None:
        self.past: list[_Memory] = []
        self.future: list[_Memory] = []
        # Whether the last edit left the words for the user to move on, or had the solver move them.
        self.words_were_placed = False
        # The words of the last scramble, which are nobody's work.
        self.dealt: Floats | None = None
        self._held: HeldWord | None = None
        self._restart(scene)

    def visit(self, branch_id: int | None, node_id: int | None) -> None:
        """Follow the user's cursor. Each branch has its own placed words and pins."""
        branch, self.node = self.tree.branch(branch_id), self.tree.node(node_id)
        if branch is not self.branch:
            self.branch = branch
            self.scene = replace(self.scene, words=branch.words, pins=branch.tip.pins)

    def open(self, scene: Scene) -> None:
        """Start a new run on this scene, in a way that can be undone."""
        if scene.source.opens_solved and not self.scene.source.opens_solved:
            raise DataError("This scene belongs on the Missing class page.")
        self._remember()
        self._restart(scene)

    def undo(self) -> None:
        """Code steps that were taken since the last edit go first, and the edit stays."""
        path, placed = self.node.path(), self.tree.node(self.branch.id).step.model.code
        before = [
            node
            for node in path
            if node.id >= self.branch.id and np.array_equal(node.step.model.code, placed)
        ]
        if self.words_were_placed and before and before[-1] is not self.node:
            self._push(self.future)
            self.node = before[-1]
        else:
            self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def change_settings(self, values: Mapping[str, Any]) -> None:
        if all(SETTINGS[name].affects == "view" for name in values):
            settings = self.scene.settings.changed(values).with_whole_slice(next(iter(values)))
            self.scene = replace(self.scene, settings=settings)
        else:
            self.open(self.scene.changed(values))

    def snapshot(self) -> Playground:
        """Its scene, cursor and branches stay as they are now."""
        still = copy(self)
        still.tree = self.tree.copy()
        return still

    def scene_here(self) -> Scene:
        """The scene with the words and pins of the step on show."""
        node = self.node
        if node.parent is None:
            return replace(self.scene, words=self.tree.branches[0].words, pins=node.pins)
        return self.scene.with_words(node.step.model.code).with_pins(node.pins)

    def hold_words(self, words: ArrayLike) -> HeldWord:
        """Learn f for words that are still in hand."""
        code = self.scene.with_words(words).start().code
        if self._held is None or self._held.origin is not self.node:
            self._held = HeldWord(self.tree.problem, self.node)
        self._held.follow(code)
        return self._held

    def move_words(self, words: ArrayLike, label: str, is_afresh: bool = True) -> None:
        scene, held = self.scene_here().with_words(words), self._held
        assert scene.words is not None
        shown = held.latest if held and held.origin is self.node else self.node
        self._edit(scene, shown.step.model.with_code(scene.words), "moved", label, is_afresh)

    def scramble(self) -> None:
        self.open(self.scene_here().scrambled(np.random.default_rng()))
        self.dealt = self.scene.words

    def mark(self) -> None:
        """Undo will come back to the step on show."""
        self._remember()

    def toggle_pin(self, label: int, is_afresh: bool = True) -> None:
        scene = self.scene_here().with_pins([*{*self.node.pins} ^ {label}])
        verb = "Pinned" if label in scene.pins else "Unpinned"
        title = f"{verb} {scene.rows.class_names[label]}"
        self._edit(scene, self.node.step.model, "pinned", title, is_afresh)

    def code_step(self) -> None:
        self._edit(
            self.scene.with_pins(self.node.pins), self.node.step.model, "code", "Moved the words"
        )

    def refine(self) -> None:
        if self.node.step.model.norm != 2:
            raise DataError("To move both at once, allow any direction (q = 2) under More.")
        scene = self.scene.with_pins(self.node.pins)
        self._edit(scene, self.node.step.model, "refine", "Both at once")

    def edit_rows(self, rows: LabelledRows) -> None:
        """Other rows start a new run, in a picture that stays where it is."""
        if rows.can_be_painted:
            rows = replace(rows, canvas=canvas_after(self.scene.rows, rows))
        self.open(self.scene.with_rows(rows))

    def rename_class(self, label: int, name: str) -> None:
        rows = self.scene.rows.with_name(label, name)
        self._remember()
        self.scene = replace(self.scene, rows=rows)

    def _edit(
        self, scene: Scene, model: Model, edit: str, label: str, is_afresh: bool = False
    ) -> None:
        self._remember()
        self.scene = scene
        self._fork(self.node, model, edit, label, is_afresh)

    def _remember(self) -> None:
        self._push(self.past)
        self.future.clear()
        self._held = None
        self.words_were_placed = False

    def _push(self, stack: list[_Memory]) -> None:
        stack.append(
            _Memory(self.scene, (self.tree.copy(), self.branch, self.node), self.words_were_placed)
        )
        del stack[:-_UNDO_DEPTH]
        # Steps that are marked on one branch hold no more than that branch does.
        branches = [*dict.fromkeys(memory.run[1] for memory in reversed(stack) if memory.run)]
        stack[:] = [
            memory
            if memory.run and memory.run[1] in branches[:_RUNS_KEPT]
            else replace(memory, run=None)
            for memory in stack
        ]

    def _travel(self, source: list[_Memory], other: list[_Memory]) -> None:
        if not source:
            return
        self._push(other)
        memory = source.pop()
        self.words_were_placed = memory.words_were_placed
        if memory.run is None:
            self._restart(memory.scene)
        else:
            self.scene, (self.tree, self.branch, self.node) = memory.scene, memory.run

    def _restart(self, scene: Scene) -> None:
        self.scene, self.tree = scene, RunTree(scene.problem(), scene.start())
        self._fork(None, self.tree.start, "", "First run", is_afresh=False)

    def _fork(
        self, parent: Node | None, model: Model, edit: str, label: str, is_afresh: bool
    ) -> None:
        self.branch = self.tree.fork(parent, model, self.scene, edit, label, is_afresh)
        self.node = self.branch.tip
        if not self.scene.can_learn:
            self.branch.steps = None
