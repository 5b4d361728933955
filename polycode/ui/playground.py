"""The Playground's state: a scene, its history of edits, and the run that grows from it.

Nothing here knows Streamlit or the browser.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from polycode.data.dataset import LabelledRows
from polycode.solver.alternation import alternate
from polycode.solver.model import Model
from polycode.solver.steps import Step
from polycode.storage.scene import Scene
from polycode.ui.run_tree import Branch, Node, RunTree

_UNDO_DEPTH = 50
_DATA_OPTIONS = {"data", "rows", "classes", "noise"}
_CODE_OPTIONS = {"code", "length"}
_VIEW_OPTIONS = {"across", "up"}


class Playground:
    scene: Scene

    def __init__(self, scene: Scene) -> None:
        self.past: deque[Scene] = deque(maxlen=_UNDO_DEPTH)
        self.future: list[Scene] = []
        self._restart(scene)

    @property
    def can_learn(self) -> bool:
        rows = self.scene.rows
        return len(np.unique(rows.labels[~rows.held_out])) > 1

    def open(self, scene: Scene, warm: Model | None = None) -> None:
        """Start a new run on this scene, in a way that can be undone."""
        self._remember()
        self._restart(scene, warm)

    def undo(self) -> None:
        if self.past:
            self.future.append(self.scene)
            self._restart(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.scene)
            self._restart(self.future.pop())

    def set_options(self, values: Mapping[str, Any]) -> None:
        """Apply controls. Placed words and painted rows stay unless a control replaces them."""
        scene, options = self.scene, self.scene.options.changed(values)
        if "data" in values:
            options = scene.options.with_data(options.data).changed(values)
        if values.keys() <= _VIEW_OPTIONS:
            self.scene = replace(scene, options=options)
            return
        if values.keys() & _DATA_OPTIONS or ("seed" in values and not scene.edited):
            fresh = Scene.preset(options)
            if not values.keys() & {"data", "classes"} and fresh.rows.styles == scene.rows.styles:
                fresh = replace(fresh, words=scene.words, pins=scene.pins)
            scene = fresh
        else:
            scene = replace(scene, options=options)
        if values.keys() & _CODE_OPTIONS:
            scene = replace(scene, words=None, pins=())
        self.open(scene.with_possible_length())

    def scene_at(self, node: Node) -> Scene:
        """The scene with the words and pins of this step."""
        return self.scene.with_words(node.step.model.code).with_pins(node.pins)

    def move_words(self, node: Node, words: ArrayLike, label: str) -> Branch:
        scene = self.scene.with_words(words).with_pins(node.pins)
        assert scene.words is not None
        self._remember()
        self.scene = scene
        return self._fork(node, node.step.model.with_code(scene.words), node.pins, "moved", label)

    def pin(self, node: Node, pins: object, label: str) -> Branch:
        scene = self.scene_at(node).with_pins(pins)
        self._remember()
        self.scene = scene
        return self._fork(node, node.step.model, scene.pins, "pinned", label)

    def code_step(self, node: Node) -> Branch:
        return self._fork(node, node.step.model, node.pins, "code", "Early code step")

    def edit_rows(self, node: Node, rows: LabelledRows) -> None:
        """Change the rows, and carry on from this step's code and f."""
        model = node.step.model
        # Rows on a blank canvas would otherwise be fitted with scalings from the first stroke.
        warm = model if self.can_learn else None
        self.open(replace(self.scene_at(node), rows=rows, edited=True), warm)

    def rename_class(self, label: int, name: str) -> None:
        rows = self.scene.rows.with_name(label, name)
        self._remember()
        self.scene = replace(self.scene, rows=rows, edited=True)

    def add_class(self) -> None:
        self._open_classes(replace(self.scene, rows=self.scene.rows.with_new_class()))

    def remove_class(self, label: int) -> None:
        self._open_classes(replace(self.scene, rows=self.scene.rows.without_class(label)))

    def _open_classes(self, scene: Scene) -> None:
        """Other classes need another code, so the starting code is designed again."""
        self.open(replace(scene, words=None, pins=(), edited=True).with_possible_length())

    def _remember(self) -> None:
        self.past.append(self.scene)
        self.future.clear()

    def _restart(self, scene: Scene, warm: Model | None = None) -> None:
        self.scene, self.problem, self.tree = scene, scene.problem(), RunTree()
        self.start = warm or scene.start()
        self._fork(None, self.start, scene.pins, "data" if warm else "", "First run")

    def _fork(
        self, parent: Node | None, model: Model, pins: tuple[int, ...], edit: str, label: str
    ) -> Branch:
        branch = self.tree.fork(parent, self._solver(model, pins, edit), pins, edit, label)
        if not self.can_learn:
            branch.steps = None
        return branch

    def _solver(self, model: Model, pins: tuple[int, ...], edit: str) -> Iterator[Step]:
        settings = replace(self.scene.settings(), pinned=pins)
        return alternate(self.problem, model, settings, code_first=edit == "code")
