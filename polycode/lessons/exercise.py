"""What an exercise is, and the kinds of scene that one can have."""

from __future__ import annotations

import math
import uuid
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, ClassVar
from urllib.parse import parse_qsl

import numpy as np

from polycode.arrays import Floats
from polycode.codes.designs import design_code
from polycode.codes.transmission import Transmission
from polycode.data.code_table import NamedCode
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.scenes.link import read_link
from polycode.solver.model import margins
from polycode.solver.steps import Step, StepKind
from polycode.stage.display_mode import STAGE_GROUPS, DisplayMode
from polycode.stage.messages import LemmaOrder, LemmaReport
from polycode.stage.session import StageSession

if TYPE_CHECKING:
    from polycode.evaluation.experiments.unseen_class import UnseenFit, UnseenTask

# Scores this close are a tie, as on the stage.
TIE = 1e-5
EVERY_PART = frozenset({"word", "point", "ticks", "branches"}).union(*STAGE_GROUPS.values())


class Exercise(ABC):
    """The class holds the text, in Markdown. An instance is one visitor's attempt."""

    title: ClassVar[str]
    setting: ClassVar[str]
    question: ClassVar[str]
    choices: ClassVar[tuple[str, ...]]
    answer: ClassVar[int]
    task: ClassVar[str]
    formula: ClassVar[str]

    def __init__(self) -> None:
        self.id = uuid.uuid4().hex
        self.prediction: int | None = None
        # The latest finding, and whether the scene still shows it.
        self.explanation, self.is_on_show = "", False
        self.nudge = ""

    @abstractmethod
    def finding(self) -> str:
        """The explanation, with the scene's own numbers. Empty until the task is done."""

    @abstractmethod
    def demonstrate(self) -> None:
        """Do the task for the reader."""

    def advice(self) -> str:
        """For a reader who is half way, or has done something else."""
        return ""

    def notice(self) -> bool:
        """Whether there is something new to say. An exercise, once done, stays done."""
        before, finding = (self.explanation, self.is_on_show, self.nudge), self.finding()
        self.explanation, self.is_on_show = finding or self.explanation, bool(finding)
        self.nudge = "" if finding else self.advice()
        return (self.explanation, self.is_on_show, self.nudge) != before


@dataclass(frozen=True)
class Lesson:
    tab: str
    title: str
    exercises: tuple[type[Exercise], ...]


class BitsExercise(Exercise):
    """On a binary design, with bits to flip."""

    design: ClassVar[tuple[str, int]]

    def __init__(self) -> None:
        super().__init__()
        self.inspected = InspectedCode.bare(NamedCode.lettered(design_code(*self.design)))
        self.transmission = Transmission(self.inspected.code.words)

    def demonstrate(self) -> None:
        self.transmission.restore()
        while self.transmission.is_decoded:
            self.transmission.flip_the_worst()


class LemmaExercise(Exercise):
    """On the picture of Lemma 1. It obeys each `order` once, and sends a `report` back."""

    # For each distance that does the task, with a place for the `excess`.
    findings: ClassVar[dict[str, str]]

    def __init__(self) -> None:
        super().__init__()
        self.choose("squared")

    def finding(self) -> str:
        if self.report is None or self.report["order"] != self.order["order"]:
            return ""
        text, excess = self.findings.get(self.report["distance"], ""), self.report["excess"]
        return "" if excess is None else text.format(excess=f"{excess:.2f}")

    def choose(self, distance: str) -> None:
        self.order: LemmaOrder = {"order": uuid.uuid4().hex, "distance": distance}
        self.report: LemmaReport | None = None


class VowelExercise(Exercise):
    """On the map of the vowels, of which the model has never heard the `hidden` one."""

    hidden: ClassVar[str]

    def __init__(self) -> None:
        # These load scikit-learn, for which the first lessons should not wait.
        from polycode.stage.unseen_session import UnseenSession

        super().__init__()
        self.session = UnseenSession(*_vowel_fit(self.hidden))


@cache
def _vowel_fit(hidden: str) -> tuple[UnseenTask, UnseenFit]:
    from polycode.evaluation.experiments.unseen_class import fit_unseen, vowel_relations, vowel_task

    task = vowel_task(hidden, vowel_relations())
    return task, fit_unseen(task, quick=True)


class StageExercise(Exercise):
    """On the stage, with the scene of a Playground `link`, and only the `parts` that it needs.

    It does `without` some of the pictures. `control` names a setting that the reader changes.
    A demonstration plays at the `pace` of a column or a half-step, up to any `last_column`.
    """

    link: ClassVar[str]
    parts: ClassVar[tuple[str, ...]]
    without: ClassVar[tuple[str, ...]] = ()
    control: ClassVar[str] = ""
    opens_solved: ClassVar[bool] = False
    pace: ClassVar[str] = "column"
    last_column: ClassVar[int | None] = None
    resolves: ClassVar[bool] = True

    def __init__(self, seed: int = 0) -> None:
        super().__init__()
        self.session = self._session(dict(parse_qsl(self.link), seed=str(seed)))
        self.playground = self.session.playground
        if self.opens_solved:
            self.playground.branch.advance(math.inf)
        self.opening = self.playground.branch.tip

    def _session(self, link: dict[str, str]) -> StageSession:
        return StageSession(read_link(link)[0], solved=self.opens_solved)

    @property
    def mode(self) -> DisplayMode:
        hidden = EVERY_PART - {*self.parts} | {*self.without}
        shows_maths = not {"histogram", "evidence", "sum"}.isdisjoint(self.parts)
        return DisplayMode(hidden, is_lesson=True, resolves=self.resolves, shows_maths=shows_maths)

    @property
    def step(self) -> Step:
        """The step on show."""
        return self.playground.node.step

    @property
    def has_stopped(self) -> bool:
        return self.step.kind is StepKind.STOPPED

    def demonstrate(self) -> None:
        self.session.play(self.pace, self.last_column)

    def margins(self, step: Step, *, held_out: bool = False) -> Floats:
        rows = self.playground.scene.rows
        rows = rows.keeping(rows.held_out == held_out)
        return margins(step.model.scores(rows.X), rows.labels)

    def error(self, step: Step, *, held_out: bool = False) -> str:
        return percent(np.mean(self.margins(step, held_out=held_out) <= TIE))


def percent(share: float | np.floating) -> str:
    return f"{100 * share:.1f}%"
