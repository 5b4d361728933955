"""A scene as URL query parameters: whatever differs from the preset, but not painted rows."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import Any, TypeVar

from polycode.data.errors import DataError
from polycode.storage.options import ALLOWED, Options
from polycode.storage.scene import Scene

_MAX_COORDINATES = 80

AnyScene = TypeVar("AnyScene", bound=Scene)


class Complaints(list[str]):
    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            self.append(str(error))


def write_link(scene: Scene) -> dict[str, str]:
    options = scene.options
    usual = asdict(Options.suggested_for(options.data)) | {"data": Options.data}
    link = {
        name: link_text(value) for name, value in asdict(options).items() if value != usual[name]
    }
    return link | ({"edited": "true"} if scene.edited else words_link(scene))


def words_link(scene: Scene) -> dict[str, str]:
    link = {}
    if scene.words is not None and scene.words.size <= _MAX_COORDINATES:
        link["words"] = "_".join(map(repr, scene.words.ravel().tolist()))
    if scene.pins:
        link["pins"] = "_".join(map(str, scene.pins))
    return link


def read_link(link: Mapping[str, str]) -> tuple[Scene, list[str]]:
    """Return the scene, and a complaint for each parameter that had to be ignored."""
    complaints = Complaints()
    options = Options.suggested_for(Options.data)
    for name in ALLOWED:
        if name in link:
            with complaints.collecting():
                is_text = isinstance(getattr(options, name), str)
                options = options.changed({name: link[name] if is_text else link_value(link[name])})
                if name == "data":
                    options = Options.suggested_for(options.data)
    return with_linked_words(Scene.preset(options), link, complaints), complaints


def with_linked_words(scene: AnyScene, link: Mapping[str, str], complaints: Complaints) -> AnyScene:
    if "words" in link:
        numbers, length = (
            [link_value(part) for part in link["words"].split("_")],
            scene.options.length,
        )
        with complaints.collecting():
            scene = scene.with_words(
                [numbers[i : i + length] for i in range(0, len(numbers), length)]
            )
    if "pins" in link:
        with complaints.collecting():
            scene = scene.with_pins([link_value(part) for part in link["pins"].split("_")])
    return scene


def link_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def link_value(text: str) -> Any:
    for parse in (int, float):
        with suppress(ValueError):
            return parse(text)
    return {"true": True, "false": False}.get(text.lower(), text)
