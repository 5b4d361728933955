"""A code book as the start of a scene for the Playground."""

from __future__ import annotations

from dataclasses import replace

from polycode.data.code_table import NamedCode
from polycode.data.errors import DataError
from polycode.datasets.labelled_rows import MAX_SCENE_CLASSES
from polycode.scenes.scene import Scene
from polycode.scenes.settings import SceneSettings


def scene_with_code(code: NamedCode, present: Scene | None) -> Scene:
    """On the present scene's rows if they have as many classes, and otherwise on blobs."""
    k, length = code.words.shape
    if max(k, length) > MAX_SCENE_CLASSES:
        raise DataError(
            f"The Playground takes up to {MAX_SCENE_CLASSES} words of length {MAX_SCENE_CLASSES}. "
            f"This code has {k} of length {length}."
        )
    if present is None or present.rows.n_classes != k:
        present = Scene.preset(SceneSettings(data="blobs" if k <= 8 else "twelve", classes=k))
    names = present.rows.class_names
    order = [code.names.index(name) for name in names] if {*names} == {*code.names} else range(k)
    settings = present.settings.changed(
        {"length": length, "distance": code.distance, "code": "data"}
    )
    return replace(present, settings=settings, pins=(), fitted=None).with_words(code.words[order])
