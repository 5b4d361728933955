"""Tells polycode's own files from tables, so that each can be sent where it belongs."""

from __future__ import annotations

import io
import re
import zipfile
from contextlib import suppress
from typing import Literal

from polycode.data.errors import DataError

OwnFile = Literal["model", "scene", "lesson"]
WHERE_IT_OPENS: dict[OwnFile, str] = {
    "model": "Open it on the Your data page, or use it with polycode predict or load_model.",
    "scene": "Open it in the Playground.",
    "lesson": "Open it on the Learn page.",
}


def own_kind(content: bytes) -> OwnFile | None:
    """Even if it is damaged, as long as its start is whole."""
    if content.startswith(b"PK"):
        if content[30:40] == b"model.json":
            return "model"
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
            names = zipfile.ZipFile(io.BytesIO(content)).namelist()
            return "model" if {"model.json", "arrays.bin"} <= {*names} else None
    if not re.match(rb"(?:\xef\xbb\xbf)?\s*\{", content[:1000]):
        return None
    # A lesson holds scenes.
    if re.search(rb'"format"\s*:\s*"polycode-lesson"', content):
        return "lesson"
    return "scene" if re.search(rb'"format"\s*:\s*"polycode-scene"', content) else None


def refuse_other_own_files(content: bytes, wanted: str, name: str = "This") -> None:
    if (kind := own_kind(content)) and kind != wanted:
        raise DataError(f"{name} is a polycode {kind}, not a {wanted}. {WHERE_IT_OPENS[kind]}")
