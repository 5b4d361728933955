"""A slide's picture in one reader's hands."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import Any

from polycode.lessons.markdown import html_of
from polycode.scenes.sources import MISSING_CLASS
from polycode.solver.steps import StepKind
from polycode.stage.course_messages import (
    Feedback,
    LiveStageReply,
    MapScene,
    SceneMessage,
    UnseenScene,
)
from polycode.stage.display_mode import STAGE_GROUPS, DisplayMode
from polycode.stage.messages import ControlMessage, Request, Until
from polycode.stage.session import StageSession
from polycode.stage.setting_controls import control_message

EVERY_PART = frozenset({"word", "point", "ticks", "branches", "oneRow"}).union(
    *STAGE_GROUPS.values()
)


def feedback_of(finding: str = "", advice: str = "") -> Feedback:
    return {"finding": html_of(finding), "advice": html_of(advice)}


class Activity(ABC):
    """Only a live scene asks the server for an `answer`. Any other holds all that it can show."""

    # The page of the app that can take the picture further, if there is one.
    full_page = ""

    @abstractmethod
    def scene(self) -> SceneMessage: ...

    def answer(self, request: Any) -> object:
        raise NotImplementedError

    def demonstrate(self) -> None:
        """Do the task for the reader, or play the run."""
        raise NotImplementedError

    def finding(self) -> str:
        """An exercise's explanation, with the scene's own numbers. Empty until the task is done."""
        return ""

    def advice(self) -> str:
        """For a reader who is half way, or has done something else."""
        return ""

    def feedback(self) -> Feedback:
        finding = self.finding()
        return feedback_of(finding, "" if finding else self.advice())


class MapActivity(Activity):
    def __init__(self, picture: MapScene | UnseenScene) -> None:
        self._picture = picture

    def scene(self) -> SceneMessage:
        return self._picture


class StageActivity(Activity):
    # The setting that the reader can change.
    control = ""
    # A demonstration plays by the column or by the half-step, up to any last column.
    pace = "column"
    last_column: int | None = None

    def __init__(self, session: StageSession, mode: DisplayMode) -> None:
        self.session, self.playground, self.mode = session, session.playground, mode
        is_missing = self.playground.scene.settings.data == MISSING_CLASS
        self.full_page = "Missing class" if is_missing else "the Playground"

    def control_message(self, most_choices: int = 500) -> ControlMessage | None:
        scene = self.playground.scene
        return control_message(scene, self.control, most_choices) if self.control else None

    def solve(self, until: Until, seconds: float = math.inf) -> None:
        """Put the cursor at the first step of that kind, as the browser would."""
        with self.session.acting() as playground:
            if until:
                playground.branch.advance(seconds, StepKind(until))
                playground.node = playground.branch.tip

    def scene(self) -> SceneMessage:
        return {
            "kind": "liveStage",
            "layout": self.session.layout,
            "mode": self.mode.message(),
            "control": self.control_message(),
        }

    def answer(self, request: Request) -> LiveStageReply:
        return {
            "reply": self.session.answer(request),
            "feedback": self.feedback(),
            "control": self.control_message(),
        }

    def demonstrate(self) -> None:
        self.session.play(self.pace, self.last_column)
