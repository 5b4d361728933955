"""Tells polycode's own files from tables, so that each can be sent where it belongs."""

from __future__ import annotations

import io
import re
import zipfile
from contextlib import suppress
from typing import Literal

OwnFile = Literal["model", "scene"]
WHERE_IT_OPENS: dict[OwnFile, str] = {
    "model": "Open it on the Your data page, or use it with polycode predict or load_model.",
    "scene": "Open it in the Playground.",
}


def own_kind(content: bytes) -> OwnFile | None:
    """Even if it is damaged, as long as its start is whole."""
    if content.startswith(b"PK"):
        if content[30:40] == b"model.json":
            return "model"
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
            names = zipfile.ZipFile(io.BytesIO(content)).namelist()
            return "model" if {"model.json", "arrays.bin"} <= {*names} else None
    is_object = re.match(rb"(?:\xef\xbb\xbf)?\s*\{", content[:1000])
    return (
        "scene" if is_object and re.search(rb'"format"\s*:\s*"polycode-scene"', content) else None
    )
