"""A code book as the start of a scene for the Playground."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from polycode.data.code_table import NamedCode
from polycode.data.errors import DataError
from polycode.datasets.labelled_rows import MAX_NAME_LENGTH, MAX_SCENE_CLASSES
from polycode.scenes.scene import Scene
from polycode.scenes.settings import SceneSettings


def scene_with_code(code: NamedCode, present: Scene | None) -> Scene:
    """On the present scene's rows if they have as many classes, and otherwise on blobs.

    Classes that have only letters take the names of the words.
    """
    k, length = code.words.shape
    if max(k, length) > MAX_SCENE_CLASSES:
        raise DataError(
            f"The Playground takes up to {MAX_SCENE_CLASSES} words of length {MAX_SCENE_CLASSES}. "
            f"This code has {k} of length {length}."
        )
    is_named = code.names != NamedCode.lettered(code.words).names
    # Other names would be false of classes that have their own.
    if (
        present is None
        or present.rows.n_classes != k
        or (is_named and _has_names(present) and {*present.rows.class_names} != {*code.names})
    ):
        present = Scene.preset(SceneSettings(data="blobs" if k <= 8 else "twelve", classes=k))
    if is_named and {*present.rows.class_names} != {*code.names}:
        present = present.with_names(_short(code.names))
    names = present.rows.class_names
    order = [code.names.index(name) for name in names] if {*names} == {*code.names} else range(k)
    settings = present.settings.changed(
        {"length": length, "distance": code.distance, "code": "data"}
    )
    return replace(present, settings=settings, pins=(), fitted=None).with_words(code.words[order])


def _has_names(scene: Scene) -> bool:
    return any(len(name) > 1 or not name.isupper() for name in scene.rows.class_names)


def _short(names: Sequence[str]) -> list[str]:
    """As a scene can hold them. Those that come out alike are numbered."""
    lines = ["".join(c if c.isprintable() else " " for c in name).strip() for name in names]
    cut = [line[:MAX_NAME_LENGTH] for line in lines]
    return [
        name if name and cut.count(name) == 1 else f"{name[: MAX_NAME_LENGTH - 3]} {number}".strip()
        for number, name in enumerate(cut, start=1)
    ]
