"""Scene files: small, versioned JSON. `docs/formats.md` describes them."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from polycode.data.errors import DataError
from polycode.data.labelled_rows import MAX_CLASSES, LabelledRows
from polycode.storage.options import MAX_FEATURES, Options
from polycode.storage.scene import Scene

FORMAT = "polycode-scene"
VERSION = 1
MAX_BYTES = 5_000_000
_MAX_VALUE = 1e15


def write_scene(scene: Scene) -> str:
    rows = scene.rows
    content = {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(scene.options),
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
    lines = (f' "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in content.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_scene(raw: bytes) -> Scene:
    """Return the whole scene, or raise DataError."""
    if len(raw) > MAX_BYTES:
        raise DataError(f"This file is larger than a scene can be ({MAX_BYTES // 10**6} MB).")
    content = _parse(raw)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise DataError("This is not a polycode scene file.")
    version = content.get("version")
    if type(version) is int and version > VERSION:
        raise DataError(
            f"This scene has format version {version}, from a newer polycode. This one reads up "
            f"to version {VERSION}: update polycode to open it."
        )
    try:
        if version != VERSION:
            raise DataError("Its version is missing or unknown.")
        settings = _entry(content, "settings", dict)
        options = Options().changed(settings)
        if missing := [name for name in asdict(options) if name not in settings]:
            raise DataError(f"The setting “{missing[0]}” is missing.")
        scene = Scene(options, _rows(content), edited=_entry(content, "edited", bool))
        if content.get("words") is not None:
            scene = scene.with_words(content["words"])
        return scene.with_pins(_entry(content, "pins", list)).with_possible_length()
    except DataError as error:
        raise DataError(f"This scene file is damaged. {error}") from error


def _parse(raw: bytes) -> Any:
    if not raw.strip():
        raise DataError("This file is empty.")
    try:
        # json.loads itself recognises UTF-8 and UTF-16, with or without a byte-order mark.
        try:
            return json.loads(raw)
        except UnicodeDecodeError:
            return json.loads(raw.decode("cp1252"))
    except json.JSONDecodeError as error:
        raise DataError(
            f"This is not a scene file, or it is damaged: the JSON breaks at line {error.lineno}."
        ) from error
    except (ValueError, RecursionError) as error:
        raise DataError("This is not a scene file: it cannot be read as JSON text.") from error


def _rows(content: dict[str, Any]) -> LabelledRows:
    features, classes = (_names(content, key) for key in ("features", "classes"))
    if not 2 <= len(features) <= MAX_FEATURES:
        raise DataError(f"A scene needs from 2 to {MAX_FEATURES} features.")
    records = _entry(content, "rows", list)
    for number, record in enumerate(records, start=1):
        complete = isinstance(record, list) and len(record) == len(features)
        if not complete or not all(
            type(v) in (int, float) and abs(v) <= _MAX_VALUE for v in record
        ):
            raise DataError(f"Row {number} must be {len(features)} numbers within ±{_MAX_VALUE:g}.")
    labels = _indices(content, "labels", len(classes))
    styles = _indices(content, "styles", MAX_CLASSES)
    if len(labels) != len(records):
        raise DataError(f"It has {len(records)} rows but {len(labels)} labels.")
    if not len(set(styles)) == len(styles) == len(classes):
        raise DataError("“styles” must give each class a number of its own.")
    held_out = np.isin(np.arange(len(records)), _indices(content, "held_out", len(records)))
    X = np.array(records, dtype=float).reshape(-1, len(features))
    return LabelledRows(X, np.array(labels), held_out, features, classes, styles)


def _entry(content: dict[str, Any], key: str, kind: type) -> Any:
    if not isinstance(content.get(key), kind):
        raise DataError(f"“{key}” is missing or of the wrong kind.")
    return content[key]


def _names(content: dict[str, Any], key: str) -> tuple[str, ...]:
    names = _entry(content, key, list)
    if not all(isinstance(name, str) and name.isprintable() for name in names):
        raise DataError(f"“{key}” must be a list of printable names.")
    return tuple(names)


def _indices(content: dict[str, Any], key: str, limit: int) -> tuple[int, ...]:
    values = _entry(content, key, list)
    if not all(type(value) in (int, float) and value in range(limit) for value in values):
        raise DataError(f"“{key}” must hold whole numbers from 0 to {limit - 1}.")
    return tuple(map(int, values))
