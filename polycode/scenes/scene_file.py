"""Scene files: versioned JSON. `docs/formats.md` describes them."""

from __future__ import annotations

import base64
import json
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Base64Bytes, BaseModel, Field, StrictBool, StrictStr, ValidationError

from polycode.arrays import known_or_none
from polycode.data.errors import DataError
from polycode.datasets.labelled_rows import MAX_SCENE_CLASSES, LabelledRows
from polycode.names import quoted
from polycode.scenes.json_file import first_fault, parsed_json, version_of
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2, MAX_FEATURES, SceneSettings
from polycode.solver.distances import Distance
from polycode.solver.graded import pair_counts
from polycode.solver.model import Model
from polycode.storage.model_parts import MODEL_DAMAGE, pack_model, unpack_model
from polycode.storage.packing import Packer, Unpacker

FORMAT = "polycode-scene"
VERSION = 2
MAX_SCENE_BYTES = 30_000_000

_Index = Annotated[float, Field(ge=0, multiple_of=1, strict=True)]
_Value = Annotated[float, Field(ge=-1e15, le=1e15, allow_inf_nan=False, strict=True)]


class _Content(BaseModel):
    """What each entry must be on its own. `_rows` checks that they fit together."""

    settings: dict[str, Any]
    words: Any = None
    pins: list[_Index]
    classes: tuple[StrictStr, ...]
    styles: list[_Index]
    features: tuple[StrictStr, ...] = Field(min_length=2, max_length=MAX_FEATURES)
    edited: StrictBool
    labels: list[_Index]
    held_out: list[_Index]
    rows: list[list[_Value]]
    grades: list[list[Annotated[_Value, Field(ge=0)] | None]] | None = None
    canvas: tuple[tuple[_Value, _Value], tuple[_Value, _Value]] | None = None
    model: dict[str, Any] | None = None
    arrays: Base64Bytes = b""


def write_scene(scene: Scene) -> str:
    entries = scene_content(scene).items()
    lines = (f' "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in entries)
    return "{\n" + ",\n".join(lines) + "\n}\n"


def scene_content(scene: Scene) -> dict[str, Any]:
    rows = scene.rows
    content = {
        "format": FORMAT,
        "version": VERSION,
        "settings": scene.settings.in_use(),
        "words": None if scene.words is None else scene.words.tolist(),
        "pins": scene.pins,
        "classes": rows.class_names,
        "styles": rows.styles,
        "features": rows.feature_names,
        "edited": scene.edited,
        "labels": rows.labels.tolist(),
        "held_out": np.flatnonzero(rows.held_out).tolist(),
        "rows": rows.X.tolist(),
    }
    if rows.grades is not None:
        content["grades"] = known_or_none(rows.grades)
    if rows.canvas is not None:
        content["canvas"] = rows.canvas.tolist()
    return content if scene.fitted is None else content | model_content(scene.fitted)


def model_content(model: Model) -> dict[str, Any]:
    packer = Packer()
    return {"model": pack_model(model, packer), "arrays": base64.b64encode(packer.block).decode()}


def read_scene(raw: bytes, warn: Callable[[str], None] = warnings.warn) -> Scene:
    """Return the whole scene, or raise DataError. `warn` hears if the encoding was guessed."""
    return scene_from(parsed_json(raw, "scene", MAX_SCENE_BYTES, warn))


def scene_from(parsed: Any, refusal: str = "This scene file cannot be opened.") -> Scene:
    version = version_of(parsed, "scene", VERSION)
    try:
        return _scene(_Content.model_validate(parsed), version)
    except ValidationError as error:
        raise DataError(f"{refusal} {first_fault(error)}") from error
    except DataError as error:
        raise DataError(f"{refusal} {error}") from error


def _scene(content: _Content, version: int) -> Scene:
    # Version 1 had no grades, and so no margin for them.
    given = ({"rho": SceneSettings.rho} if version == 1 else {}) | content.settings
    is_toy = "layout" in given and "data" not in given
    settings = (FIGURE_2 if is_toy else SceneSettings()).changed(given)
    if missing := [name for name in settings.in_use() if name not in given]:
        raise DataError(f"The setting “{missing[0]}” is missing.")
    scene = Scene(settings, _rows(content), edited=content.edited)
    if is_toy and not _is_like(scene.rows, Scene.preset(settings).rows):
        raise DataError("Its rows do not match its centres and missing classes.")
    if content.model is not None:
        scene = replace(scene, fitted=_model(content.model, content, settings.length))
    if content.words is not None:
        scene = scene.with_words(content.words)
    return scene.with_pins(content.pins).with_possible_length()


def _rows(content: _Content) -> LabelledRows:
    n_rows, n_features, k = len(content.rows), len(content.features), len(content.classes)
    if not all(name.isprintable() for name in content.features):
        raise DataError("“features” must be a list of printable names.")
    for number, row in enumerate(content.rows, start=1):
        if len(row) != n_features:
            raise DataError(f"Row {number} must be {n_features} numbers.")
    for key, limit in [("labels", k), ("styles", MAX_SCENE_CLASSES), ("held_out", n_rows)]:
        if max(getattr(content, key), default=-1) >= limit:
            raise DataError(f"“{key}” must hold whole numbers from 0 to {limit - 1}.")
    if len(content.labels) != n_rows:
        raise DataError(f"It has {n_rows} rows but {len(content.labels)} labels.")
    if not len({*content.styles}) == len(content.styles) == k:
        raise DataError("“styles” must give each class a number of its own.")
    if content.grades is not None and [*map(len, content.grades)] != [k] * n_rows:
        raise DataError(f"“grades” must hold {k} numbers for each row.")
    grades = None if content.grades is None else np.array(content.grades, float).reshape(-1, k)
    if grades is not None and not (n_rows and pair_counts(grades).all()):
        raise DataError("Every row needs two different grades.")
    canvas = None if content.canvas is None else np.array(content.canvas)
    if canvas is not None and not np.all(canvas[0] < canvas[1]):
        raise DataError("“canvas” must give its lower left corner first.")
    return LabelledRows(
        np.reshape(content.rows, (-1, n_features)),
        np.array(content.labels),
        np.isin(np.arange(n_rows), content.held_out),
        content.features,
        content.classes,
        tuple(map(int, content.styles)),
        grades,
        canvas,
    )


def _model(packed: dict[str, Any], content: _Content, length: int) -> Model:
    n_features = len(content.features)
    try:
        model = unpack_model(packed, Unpacker(content.arrays), n_features)
        model.scores(np.zeros((2, n_features)))
    except MODEL_DAMAGE as error:
        raise DataError(f"Its model cannot be read: {quoted(error)}.") from error
    if model.code.shape != (len(content.classes), length) or model.distance not in list(Distance):
        raise DataError("Its model does not match its classes and settings.")
    return model


def _is_like(rows: LabelledRows, drawn: LabelledRows) -> bool:
    same_size = rows.X.shape == drawn.X.shape and rows.n_classes == drawn.n_classes
    return same_size and rows.grades is not None
