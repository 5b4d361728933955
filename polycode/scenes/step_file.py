"""One step of a run, with all that its figure shows. `docs/formats.md` describes the file.

It is a scene file that starts from the step's model, and has one more entry.
"""

from __future__ import annotations

import json
import warnings
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, FiniteFloat, ValidationError

from polycode.data.errors import DataError
from polycode.scenes.json_file import first_fault, parsed_json
from polycode.scenes.scene import Scene
from polycode.scenes.scene_file import MAX_SCENE_BYTES, model_content, scene_content, scene_from
from polycode.solver.model import Model
from polycode.solver.steps import StepKind

_REFUSAL = "This step cannot be drawn."


class Search(BaseModel):
    """What each training row asked of the weak learner, and its `answers` on the grid."""

    duals: list[FiniteFloat]
    targets: list[FiniteFloat]
    answers: list[FiniteFloat]


class Rival(BaseModel):
    """A classic method's answers on the grid. Each of the `doubts` is above 0 where it holds."""

    name: Literal["one-vs-rest", "one-vs-one", "softmax"]
    winners: list[int]
    leads: list[FiniteFloat]
    doubts: dict[Literal["none", "several", "tied"], list[FiniteFloat]]


class History(BaseModel):
    """The steps up to this one. `trail` has each code since the words were last placed."""

    version: Literal[1] = 1
    costs: list[FiniteFloat]
    kinds: list[StepKind]
    trail: list[list[list[FiniteFloat]]]
    search: Search | None = None
    rival: Rival | None = None


@dataclass(frozen=True, eq=False)
class StepRecord:
    """`ungraded` was fitted to Figure 2's points without their grades."""

    scene: Scene
    history: History
    ungraded: Model | None = None

    @property
    def model(self) -> Model:
        return self.scene.start()


def write_step(record: StepRecord) -> str:
    step = record.history.model_dump(mode="json", exclude_none=True)
    if record.ungraded is not None:
        step["ungraded"] = model_content(record.ungraded)
    return json.dumps(scene_content(record.scene) | {"step": step}, ensure_ascii=False)


def read_step(raw: bytes) -> StepRecord:
    parsed: dict[str, Any] = parsed_json(raw, "scene", MAX_SCENE_BYTES, warnings.warn)
    scene = scene_from(parsed, _REFUSAL)
    if scene.fitted is None or "step" not in parsed:
        raise DataError(
            "This scene holds no step of a run. Open it in the app, press Figure, and download "
            "the step from there."
        )
    try:
        history = History.model_validate(parsed["step"])
    except ValidationError as error:
        raise DataError(f"{_REFUSAL} {first_fault(error)}") from error
    if not _fits(history, scene):
        raise DataError(f"{_REFUSAL} Its history does not match its scene.")
    if not isinstance(aside := parsed["step"].get("ungraded"), dict):
        return StepRecord(scene, history)
    return StepRecord(scene, history, scene_from(parsed | aside, _REFUSAL).fitted)


def _fits(history: History, scene: Scene) -> bool:
    k, length = scene.start().code.shape
    search, n_training = history.search, np.count_nonzero(~scene.rows.held_out)
    return (
        len(history.costs) == len(history.kinds) > 0
        and all([*map(len, code)] == [length] * k for code in history.trail)
        and (search is None or len(search.duals) == len(search.targets) == n_training)
    )
