"""What scene files and lesson files share: JSON with a format and a version."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from polycode.data.errors import DataError
from polycode.data.reading.encoding import as_utf8
from polycode.data.reading.own_files import OwnFile, refuse_other_own_files


def parsed_json(raw: bytes, kind: OwnFile, most_bytes: int, warn: Callable[[str], None]) -> Any:
    """`warn` hears if the encoding was guessed."""
    if len(raw) > most_bytes:
        raise DataError(f"This file is larger than a {kind} can be ({most_bytes // 10**6} MB).")
    refuse_other_own_files(raw, kind)
    if not raw.strip():
        raise DataError("This file is empty.")
    try:
        text, guessed = as_utf8(raw)
        if guessed:
            warn(
                f"This file is not UTF-8, so it was read as {guessed}. Check its accented letters."
            )
        return json.loads(text)
    except json.JSONDecodeError as error:
        advice = " A backslash must be written twice." if "escape" in error.msg else ""
        raise DataError(
            f"This is not a {kind} file, or it is damaged: the JSON breaks at line {error.lineno}."
            + advice
        ) from error
    except (ValueError, RecursionError) as error:
        raise DataError(f"This is not a {kind} file: it cannot be read as JSON text.") from error


def version_of(parsed: Any, kind: OwnFile, newest: int) -> int:
    if not isinstance(parsed, dict) or parsed.get("format") != f"polycode-{kind}":
        raise DataError(f"This is not a polycode {kind} file.")
    version = parsed.get("version")
    if type(version) is not int or version < 1:
        raise DataError(f"This {kind} file is damaged. Its version is missing or unknown.")
    if version > newest:
        raise DataError(
            f"This {kind} has format version {version}, from a newer polycode. This one reads up "
            f"to version {newest}: update polycode to open it."
        )
    return version


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    places = [f"item {one + 1}" if isinstance(one, int) else f"“{one}”" for one in fault["loc"][:2]]
    where = ", ".join(places) or "it"
    return f"In {where}: {fault['msg'].replace('Input', 'the value').lower()}."
