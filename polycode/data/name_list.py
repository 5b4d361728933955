"""A separate list of the classes' names, as published beside a matrix or a hierarchy."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from polycode.data.errors import DataError
from polycode.data.reading.files import plain_text
from polycode.data.tensors import is_file, rereadable, tensors_in
from polycode.names import name_of

# Such as “3 saw”, “3,saw” or “n01440764: tench”.
_NUMBERED = re.compile(r"""["']?([A-Za-z]{0,3}\d+)["']?(?:\s*[,;:|]\s*|\s+)(.+)""")
_HEADING = re.compile(r"(?i)((id|index|number|code)?\W+)?(class|label|name)(es|s|\W?names?)?")
_LARGEST = 20_000_000


def read_names(source: Any, encoding: str | None = None) -> dict[str, str]:
    """From each id to its name, in the list's order. Without ids, the places count from 0.

    A name that two ids share gets the id added, as ImageNet's two cranes need.
    """
    if isinstance(source, Mapping):
        pairs = [(name_of(key), name_of(name)) for key, name in source.items()]
    elif is_file(source):
        if not isinstance(content := _content(rereadable(source), encoding), str):
            return read_names(content)
        pairs = _pairs(content.splitlines())
    else:
        pairs = [(str(place), name_of(name)) for place, name in enumerate(source)]
    if not pairs:
        raise DataError("The list of names is empty.")
    counts = Counter(name for _, name in pairs)
    return {key: name if counts[name] == 1 else f"{name} ({key})" for key, name in pairs}


def names_in_order(source: Any) -> list[str]:
    """For a code's words. Ids that count from 0 or 1 give the order, and any others do not."""
    names = read_names(source)
    for first in (0, 1):
        if names.keys() == {*(ids := [str(first + place) for place in range(len(names))])}:
            return [names[id] for id in ids]
    return [*names.values()]


def _content(source: Any, encoding: str | None) -> Any:
    """The file's text, or the list or mapping that it holds as JSON or as an array."""
    if (tensors := tensors_in(source)) is not None:
        lists = [one for one in tensors.values() if len(one.shape) == 1]
        if len(lists) != 1:
            raise DataError("As an array, the names must be the only list in their file.")
        return lists[0].read().tolist()
    if (text := plain_text(source, encoding, _LARGEST)) is None:
        raise DataError("A list of names must be plain text of at most 20 MB, with a name a line.")
    try:
        found = json.loads(text) if re.match(r"\s*[\[{]", text) else None
    except (ValueError, RecursionError):
        return text
    if isinstance(found, dict):
        # A model's config.json, or ImageNet's index, which has ["n01440764", "tench"] for "0".
        found = found["id2label"] if isinstance(found.get("id2label"), dict) else found
        if all(type(place) is int for place in found.values()):
            return {place: name for name, place in found.items()}
        return {id: one[-1] if isinstance(one, list) and one else one for id, one in found.items()}
    return text if found is None else found


def _pairs(lines: list[str]) -> list[tuple[str, str]]:
    lines = [line.strip() for line in lines if line.strip()]
    lines = lines[1:] if lines and _HEADING.fullmatch(lines[0].replace('"', "")) else lines
    matches = [match for line in lines if (match := _NUMBERED.fullmatch(line))]
    if len({match[1] for match in matches}) == len(lines):
        return [(match[1], _unquoted(match[2])) for match in matches]
    return [(str(place), _unquoted(line)) for place, line in enumerate(lines)]


def _unquoted(name: str) -> str:
    return name_of(re.sub(r"""^(["'])(.*)\1,?$""", r"\2", name))
