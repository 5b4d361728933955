"""A code book as the start of a scene for the Playground."""

from __future__ import annotations

from dataclasses import replace

from polycode.data.code_table import NamedCode
from polycode.data.errors import DataError
from polycode.data.labelled_rows import MAX_CLASSES
from polycode.storage.options import Options
from polycode.storage.scene import Scene


def scene_with_code(code: NamedCode, distance: str, present: Scene | None) -> Scene:
    """On the present scene's rows if they have as many classes, and otherwise on blobs."""
    k, length = code.words.shape
    if max(k, length) > MAX_CLASSES:
        raise DataError(
            f"The Playground takes up to {MAX_CLASSES} words of length {MAX_CLASSES}. This code "
            f"has {k} of length {length}."
        )
    if present is None or present.rows.n_classes != k:
        present = Scene.preset(Options(data="blobs" if k <= 8 else "twelve", classes=k))
    names = present.rows.class_names
    order = [code.names.index(name) for name in names] if {*names} == {*code.names} else range(k)
    options = present.options.changed({"length": length, "distance": distance, "code": "data"})
    return replace(present, options=options, pins=(), fitted=None).with_words(code.words[order])
