"""A scene as URL query parameters: whatever differs from the preset, but not painted rows."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import Any

from polycode.data.dataset import DataError
from polycode.storage.options import ALLOWED, Options
from polycode.storage.scene import Scene

_MAX_COORDINATES = 80


def write_link(scene: Scene) -> dict[str, str]:
    options = scene.options
    usual = asdict(Options.suggested_for(options.data)) | {"data": Options.data}
    link = {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in asdict(options).items()
        if value != usual[name]
    }
    if scene.edited:
        link["edited"] = "true"
    else:
        if scene.words is not None and scene.words.size <= _MAX_COORDINATES:
            link["words"] = "_".join(map(repr, scene.words.ravel().tolist()))
        if scene.pins:
            link["pins"] = "_".join(map(str, scene.pins))
    return link


def read_link(link: Mapping[str, str]) -> tuple[Scene, list[str]]:
    """Return the scene, and a complaint for each parameter that had to be ignored."""
    complaints: list[str] = []

    @contextmanager
    def complaining() -> Iterator[None]:
        try:
            yield
        except DataError as error:
            complaints.append(str(error))

    options = Options.suggested_for(Options.data)
    for name in ALLOWED:
        if name in link:
            with complaining():
                is_text = isinstance(getattr(options, name), str)
                options = options.changed({name: link[name] if is_text else _value(link[name])})
                if name == "data":
                    options = Options.suggested_for(options.data)
    scene = Scene.preset(options)
    if "words" in link:
        numbers, length = [_value(part) for part in link["words"].split("_")], scene.options.length
        with complaining():
            scene = scene.with_words(
                [numbers[i : i + length] for i in range(0, len(numbers), length)]
            )
    if "pins" in link:
        with complaining():
            scene = scene.with_pins([_value(part) for part in link["pins"].split("_")])
    return scene, complaints


def _value(text: str) -> Any:
    for parse in (int, float):
        with suppress(ValueError):
            return parse(text)
    return {"true": True, "false": False}.get(text.lower(), text)
