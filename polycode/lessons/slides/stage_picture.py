"""A slide's picture that is a step of a run."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field, StrictBool, StrictInt

from polycode.data.errors import DataError
from polycode.scenes.scene import Scene
from polycode.scenes.scene_file import model_content, scene_content, scene_from
from polycode.scenes.settings import SETTINGS
from polycode.scenes.sources import MISSING_CLASS
from polycode.solver.steps import StepKind
from polycode.stage.messages import LookMessage, Until
from polycode.stage.missing_session import MissingSession
from polycode.stage.playground import Playground
from polycode.stage.run_tree import Node
from polycode.stage.session import StageSession

# Past this much processor time, a slide opens without the steps that led to its picture.
_REPLAY_SECONDS = 10
_SPARE_STEPS = 15
# A run ends with J settled to a thousandth. That fixes the model only to about its square root.
_UNSEEN_SHARE = 2 * 1e-3**0.5
_NO_CONTROL = ("data", "seed", "centres", "missing", "across", "up", "layout")


class RunSegment(BaseModel):
    """An edit, the words and pins just after it, and how many steps the solver then took."""

    edit: Literal["", "moved", "pinned", "code", "refine"]
    label: Annotated[str, Field(max_length=100)]
    words: Any
    pins: list[StrictInt]
    steps: Annotated[StrictInt, Field(ge=0)]
    afresh: StrictBool = False

    @classmethod
    def at(cls, node: Node, label: str) -> RunSegment:
        edit: Any = node.edit
        words, pins = node.step.model.code.tolist(), [*node.pins]
        return cls(edit=edit, label=label, words=words, pins=pins, steps=0, afresh=node.is_afresh)


class StageContent(BaseModel):
    """The `legs` lead from the `scene` to the `step`, which holds the model that was on show."""

    kind: Literal["stage"]
    scene: dict[str, Any]
    legs: Annotated[list[RunSegment], Field(min_length=1, max_length=1000)]
    step: dict[str, Any]
    look: LookMessage
    shows_maths: StrictBool


@dataclass(frozen=True, eq=False)
class StagePicture:
    """`as_shown` starts from the step's own model, for when its run does not lead there again."""

    content: StageContent
    scene: Scene
    as_shown: Scene

    @classmethod
    def of(cls, playground: Playground, look: LookMessage, shows_maths: bool) -> StagePicture:
        path, segments = playground.node.path(), list[RunSegment]()
        labels = {branch.id: branch.label for branch in playground.tree.branches}
        for node in path:
            if node.parent is None or node.edit:
                segments.append(RunSegment.at(node, labels.get(node.id, "Moved a word")))
            else:
                segments[-1].steps = node.n_steps
        start = replace(playground.scene, words=playground.tree.branches[0].words)
        content = StageContent(
            kind="stage",
            scene=scene_content(replace(start, pins=path[0].pins)),
            legs=segments,
            step=model_content(path[-1].step.model),
            look=look,
            shows_maths=shows_maths,
        )
        # By way of JSON, so that it is just what a file would give.
        return cls.read(StageContent.model_validate_json(content.model_dump_json()))

    @classmethod
    def read(cls, content: StageContent) -> StagePicture:
        scene = scene_from(content.scene, "Its scene cannot be used.")
        for segment in content.legs:
            scene.with_pins(segment.pins)
            if segment.edit == "moved":
                scene.with_words(segment.words)
        if content.step.keys() != {"model", "arrays"} or not content.step["model"]:
            raise DataError("Its step has no model.")
        shown = content.scene | content.step | {"words": None, "pins": content.legs[-1].pins}
        return cls(content, scene, scene_from(shown, "Its step cannot be used."))

    @property
    def settings(self) -> list[str]:
        """Those that a slide can let its reader change."""
        scene = self.scene
        owners = {"width": "rbf", "depth": "trees"}
        unused = {name for name, learner in owners.items() if learner != scene.settings.learner}
        if scene.rows.grades is None:
            unused.add("rho")
        return [
            name
            for name in scene.settings.in_use()
            if name not in (*_NO_CONTROL, *unused)
            and not (SETTINGS[name].affects == "rows" and not _is_drawn_afresh(scene))
        ]

    def session(self) -> StageSession:
        """A new one, at the step. After a change of setting it goes about as far again."""
        session = session_of(self.scene)
        if not self._leads_there(session.playground):
            session = session_of(self.as_shown)
        with session.acting() as playground:
            playground.past.clear()
            session.rests_at = self._rest(playground)
        return session

    def _rest(self, playground: Playground) -> Until:
        if self.scene.source.opens_solved or playground.node.step.kind is StepKind.STOPPED:
            return "stopped"
        # Where the run could not be repeated, its step is of no kind. But its words may have moved.
        placed = [leg.words for leg in self.content.legs if leg.edit == "moved"]
        first = placed[-1] if placed else self.scene.start().code
        model = playground.node.step.model
        if playground.node.parent is None and not np.allclose(model.code, first):
            return "stopped"
        return "embedding" if model.batches else ""

    def _leads_there(self, playground: Playground) -> bool:
        """Another machine or release may solve a little differently."""
        deadline = time.thread_time() + _REPLAY_SECONDS

        def grow(n_steps: int) -> bool:
            """Whether there were that many steps, and time for them."""
            branch, goal = playground.branch, playground.branch.n_steps + n_steps
            while branch.n_steps < goal and branch.steps and time.thread_time() < deadline:
                branch.grow()
            playground.node = branch.tip
            return branch.n_steps == goal

        is_whole = True
        for segment in self.content.legs:
            try:
                _edit(playground, segment)
            except DataError:
                return False
            is_whole &= grow(segment.steps)
        if is_whole and self._is_alike(playground, within=1e-3):
            return True
        # Rounding can end a run a few steps sooner or later, on what looks like the same picture.
        grow(_SPARE_STEPS)
        unseen = _UNSEEN_SHARE * float(np.abs(self.as_shown.start().code).max())
        is_over = playground.node.step.kind is StepKind.STOPPED
        return is_over and self._is_alike(playground, within=unseen)

    def _is_alike(self, playground: Playground, within: float) -> bool:
        found, stored, X = playground.node.step.model, self.as_shown.start(), self.scene.rows.X
        return np.allclose(found.code, stored.code, atol=within) and np.allclose(
            found.embed(X), stored.embed(X), atol=within
        )


def session_of(scene: Scene) -> StageSession:
    return MissingSession(scene) if scene.settings.data == MISSING_CLASS else StageSession(scene)


def _is_drawn_afresh(scene: Scene) -> bool:
    """Whether it is a toy that follows its settings, and so has no points of the lecturer's own."""
    is_toy = scene.rows.can_be_painted or scene.settings.data == MISSING_CLASS
    return is_toy and not scene.edited and len(scene.rows.X) > 0


def _edit(playground: Playground, segment: RunSegment) -> None:
    if segment.edit == "moved":
        playground.move_words(segment.words, segment.label, segment.afresh)
    elif segment.edit == "pinned":
        for label in {*segment.pins} ^ {*playground.node.pins}:
            playground.toggle_pin(label, segment.afresh)
    elif segment.edit == "code":
        playground.code_step()
    elif segment.edit == "refine":
        playground.refine()
