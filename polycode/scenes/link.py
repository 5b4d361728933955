"""A scene as URL query parameters: whatever differs from the preset, but not painted rows."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from polycode.data.errors import DataError
from polycode.scenes.scene import Scene
from polycode.scenes.settings import PLAYGROUND, SETTINGS, SceneSettings

_MAX_COORDINATES = 80


def write_link(scene: Scene) -> dict[str, str]:
    settings = scene.settings
    usual = replace(settings.suggested(), data=PLAYGROUND.data, layout=PLAYGROUND.layout)
    link = {
        SETTINGS[name].link_name: _text_of(value)
        for name, value in settings.in_use().items()
        if value != getattr(usual, name)
    }
    if scene.edited:
        return link | {"edited": "true"}
    if scene.words is not None and scene.words.size <= _MAX_COORDINATES:
        link["words"] = _text_of(tuple(scene.words.ravel().tolist()))
    if scene.pins:
        link["pins"] = _text_of(scene.pins)
    return link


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
