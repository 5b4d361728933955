"""A scene as URL query parameters: its data, and whatever differs from their preset."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote

from polycode.data.errors import DataError
from polycode.scenes.scene import Scene
from polycode.scenes.settings import PLAYGROUND, SETTINGS, SceneSettings

# Web servers refuse addresses of more than about 8,000 characters.
_LONGEST_WORDS = 4000


def write_link(scene: Scene) -> dict[str, str]:
    """What does not fit, such as painted points, is named by a digest under `edited`."""
    settings = scene.settings
    implied = scene.source.link_implies
    usual = replace(settings.suggested(), data="", layout=PLAYGROUND.layout, **implied)
    link = {
        SETTINGS[name].link_name: _text_of(value)
        for name, value in settings.in_use().items()
        if value != getattr(usual, name)
    }
    words = "" if scene.words is None else _text_of(tuple(scene.words.ravel().tolist()))
    names = "_".join(map(_escaped, scene.rows.class_names)) if scene.is_renamed else ""
    if scene.edited or scene.fitted is not None or len(words) + len(quote(names)) > _LONGEST_WORDS:
        return link | {"edited": _digest(scene)}
    extras = {"names": names, "words": words, "pins": _text_of(scene.pins) if scene.pins else ""}
    return link | {key: text for key, text in extras.items() if text}


def _escaped(name: str) -> str:
    return name.replace("%", "%25").replace("_", "%5F")


def _digest(scene: Scene) -> str:
    rows, fitted = scene.rows, scene.fitted
    names = scene.settings, scene.pins, rows.class_names, rows.feature_names, rows.styles
    digest = hashlib.blake2b(repr(names).encode(), digest_size=6)
    model = (None, None) if fitted is None else (fitted.code, fitted.weights)
    for array in (rows.X, rows.labels, rows.held_out, rows.grades, scene.words, *model):
        digest.update(b"none" if array is None else array.tobytes())
    return digest.hexdigest()


def read_link(
    link: Mapping[str, str], start: SceneSettings = PLAYGROUND
) -> tuple[Scene, list[str]]:
    """Return the scene, and a complaint for each parameter that had to be ignored.

    `start` is what the page shows when its link says nothing.
    """
    complaints: list[str] = []

    @contextmanager
    def or_complain() -> Iterator[None]:
        try:
            yield
        except DataError as error:
            complaints.append(str(error))

    scene = Scene.preset(start)
    # The first of them chooses the preset, from which the others then depart.
    for name in start.source.settings:
        if (text := link.get(SETTINGS[name].link_name)) is not None:
            with or_complain():
                scene = scene.changed({name: _value_of(text, SETTINGS[name].default)})
                if name == "data":
                    scene = scene.changed(scene.source.link_implies)
    if "names" in link:
        with or_complain():
            scene = scene.with_names([unquote(name) for name in link["names"].split("_")])
    if "words" in link:
        numbers, length = _value_of(link["words"], ()), scene.settings.length
        words = [numbers[first : first + length] for first in range(0, len(numbers), length)]
        with or_complain():
            scene = scene.with_words(words)
    if "pins" in link:
        with or_complain():
            scene = scene.with_pins(_value_of(link["pins"], ()))
    return scene, complaints


def _text_of(value: Any) -> str:
    if isinstance(value, tuple):
        return "_".join(map(_text_of, value)) or "none"
    return value if isinstance(value, str) else json.dumps(value)


def _value_of(text: str, like: object = None) -> Any:
    """Text that is not of the kind that is wanted stays text, for the check to refuse."""
    if isinstance(like, str):
        return text
    if isinstance(like, tuple):
        return [] if text == "none" else [_value_of(part) for part in text.split("_")]
    for parse in (int, float):
        with suppress(ValueError):
            return parse(text)
    return {"true": True, "false": False}.get(text.lower(), text)
