"""What an exercise is, and the kinds of scene that one can have."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import parse_qsl

import numpy as np

from polycode.arrays import Floats
from polycode.codes.designs import design_code
from polycode.codes.transmission import Transmission
from polycode.data.code_table import NamedCode
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.evaluation.reports.claims import Claims
from polycode.lessons.activity import EVERY_PART, Activity, StageActivity
from polycode.lessons.bit_board import board_message, decoding_of
from polycode.plot.planes import InputPlane
from polycode.scenes.link import read_link
from polycode.scenes.scene import Scene
from polycode.scenes.sources import MISSING_CLASS
from polycode.solver.model import margins
from polycode.solver.steps import Step, StepKind
from polycode.stage.course_messages import BitsScene, BitState, LiveMapReply, SceneMessage
from polycode.stage.display_mode import DisplayMode
from polycode.stage.map_messages import WordDrop
from polycode.stage.messages import ControlKind, ControlMessage
from polycode.stage.missing_session import MissingSession
from polycode.stage.session import StageSession

if TYPE_CHECKING:
    from polycode.evaluation.experiments.unseen_class import UnseenFit, UnseenTask

# Scores this close are a tie, as on the stage.
TIE = 1e-5
# The parts of the stage for a run that is played and followed.
PLAYING = ("reset", "play", "run", "curve", "errors", "story")


class Exercise(Activity):
    """The class holds the text, in Markdown. An instance is one reader's attempt."""

    title: ClassVar[str]
    setting: ClassVar[str]
    question: ClassVar[str]
    choices: ClassVar[tuple[str, ...]]
    right_choice: ClassVar[int]
    task: ClassVar[str]
    formula: ClassVar[str]


@dataclass(frozen=True)
class Chapter:
    """Readers know it as one of the course's nine lessons."""

    tab: str
    title: str
    exercises: tuple[type[Exercise], ...]


class BitsExercise(Exercise):
    """On a binary design, with bits to flip."""

    design: ClassVar[tuple[str, int]]
    full_page = "Code geometry"

    def __init__(self) -> None:
        self.inspected = InspectedCode.bare(NamedCode.lettered(design_code(*self.design)))
        self.transmission = Transmission(self.inspected.code.words)

    def flip_only(self, state: int) -> None:
        """The `state` has a binary 1 for each flipped bit."""
        length = self.transmission.code.shape[1]
        self.transmission.flipped = {bit for bit in range(length) if state >> bit & 1}

    def scene(self) -> SceneMessage:
        return _bits_scene(type(self))

    def demonstrate(self) -> None:
        self.transmission.restore()
        while self.transmission.is_decoded:
            self.transmission.flip_the_worst()


@cache
def _bits_scene(kind: type[BitsExercise]) -> BitsScene:
    exercise, states = kind(), list[BitState]()
    transmission, inspected = exercise.transmission, exercise.inspected
    board = board_message(transmission, inspected)
    for state in range(2 ** transmission.code.shape[1]):
        exercise.flip_only(state)
        decoding = decoding_of(transmission, inspected)
        states.append({"decoding": decoding, "feedback": exercise.feedback()})
    exercise.demonstrate()
    shown = sum(1 << bit for bit in transmission.flipped)
    return {"kind": "bits", "board": board, "states": states, "demonstration": shown}


class VowelExercise(Exercise):
    """On the map of the vowels, of which the model has never heard the `hidden` one."""

    hidden: ClassVar[str]
    full_page = "Your data"

    def __init__(self) -> None:
        # These load scikit-learn, for which the first lessons should not wait.
        from polycode.stage.unseen_session import UnseenSession

        self.session = UnseenSession(*_vowel_fit(self.hidden))

    def scene(self) -> SceneMessage:
        return {"kind": "liveMap"}

    def answer(self, request: WordDrop | None) -> LiveMapReply:
        return {"chart": self.session.answer(request), "feedback": self.feedback()}


@cache
def _vowel_fit(hidden: str) -> tuple[UnseenTask, UnseenFit]:
    from polycode.evaluation.experiments.unseen_class import fit_unseen, vowel_relations, vowel_task

    task = vowel_task(hidden, vowel_relations())
    return task, fit_unseen(task, quick=True)


class _SessionWithoutRegions(StageSession):
    """Input space is hardly sampled, since its grid would be most of what the browser is sent."""

    def _plane(self) -> InputPlane:
        return replace(super()._plane(), n_points=100)


class StageExercise(Exercise, StageActivity):
    """On the stage, with the scene of a Playground `link`, and only the `parts` that it needs.

    It does `without` some of the pictures.
    """

    link: ClassVar[str]
    parts: ClassVar[tuple[str, ...]]
    without: ClassVar[tuple[str, ...]] = ()
    opens_solved: ClassVar[bool] = False
    resolves: ClassVar[bool] = True

    def __init__(self, seed: int = 0) -> None:
        mode = DisplayMode(
            EVERY_PART - {*self.parts} | {*self.without},
            is_lesson=True,
            resolves=self.resolves,
            shows_maths=not {"histogram", "evidence", "sum"}.isdisjoint(self.parts),
        )
        scene = self._scene_of(dict(parse_qsl(self.link), seed=str(seed)))
        super().__init__(self._session(scene), mode)
        if self.opens_solved:
            self.solve("stopped")
        self.opening = self.playground.node

    def _scene_of(self, link: dict[str, str]) -> Scene:
        return read_link(link)[0]

    def _session(self, scene: Scene) -> StageSession:
        if scene.settings.data == MISSING_CLASS:
            return MissingSession(scene)
        kind = _SessionWithoutRegions if "inputSpace" in self.without else StageSession
        return kind(scene, solved=self.opens_solved)

    @property
    def step(self) -> Step:
        """The step on show."""
        return self.playground.node.step

    @property
    def has_stopped(self) -> bool:
        return self.step.kind is StepKind.STOPPED

    def margins(self, step: Step, *, held_out: bool = False) -> Floats:
        rows = self.playground.scene.rows
        rows = rows.keeping(rows.held_out == held_out)
        return margins(step.model.scores(rows.X), rows.labels)

    def error(self, step: Step, *, held_out: bool = False) -> str:
        return percent(np.mean(self.margins(step, held_out=held_out) <= TIE))


def choice(
    label: str, help: str, titles: Mapping[Any, str], usual: object, kind: ControlKind = "list"
) -> ControlMessage:
    """A control of the exercise's own. It has a title for each of its values."""
    return {
        "name": label,
        "label": label,
        "help": help,
        "kind": kind,
        "choices": [{"value": value, "title": title} for value, title in titles.items()],
        "chosen": [*titles].index(usual),
    }


def slider(
    label: str, help: str, values: Sequence[int], usual: int, unit: str = ""
) -> ControlMessage:
    titles = {value: f"{value}{unit}".replace("-", "−") for value in values}
    return choice(label, help, titles, usual, "slider")


def price_of(claims: Claims) -> str:
    """What goes with the recall of a class that had no rows."""
    if not claims.count:
        return "It claims no points."
    told = f"Of the {claims.count:,} that it claims, {percent(claims.precision.mean)} are right"
    return f"{told}, and it takes the most from “{claims.payer}”." if claims.paid else f"{told}."


def percent(share: float | np.floating) -> str:
    return f"{100 * share:.1f}%"
