"""A code book that was typed or uploaded."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from polycode.arrays import Floats
from polycode.data.errors import DataError, quoted
from polycode.data.names import letter_name
from polycode.data.reading.files import read_table
from polycode.data.reading.table import Format, distinct_names

MAX_WORDS, MAX_LENGTH = 64, 1023
_MAX_BYTES = 3_000_000
_MAX_ENTRY = 1e9
# A downloaded code says in its first heading which score it is meant for.
NAME_COLUMN = {"dot": "class", "euclidean": "class (Euclidean scores)"}
_NAME_COLUMNS = ("name", *(heading.lower() for heading in NAME_COLUMN.values()))


@dataclass(frozen=True, eq=False)
class NamedCode:
    """`distance` is the score that its words are meant for. Another would predict otherwise."""

    names: tuple[str, ...]
    words: Floats
    distance: str = "dot"

    def __post_init__(self) -> None:
        k, length = self.words.shape
        if not (2 <= k <= MAX_WORDS and 1 <= length <= MAX_LENGTH):
            raise DataError(
                f"This page shows 2 to {MAX_WORDS} words of length 1 to {MAX_LENGTH:,}. This code "
                f"has {k:,} of length {length:,}."
            )
        if not np.all(np.abs(self.words) <= _MAX_ENTRY):
            raise DataError(f"Every entry of a code must be a number within ±{_MAX_ENTRY:g}.")

    @classmethod
    def lettered(cls, words: Floats) -> NamedCode:
        numbers = range(len(words))
        return cls(
            tuple(letter_name(n) if len(words) <= 26 else str(n + 1) for n in numbers), words
        )


def read_code(raw: bytes) -> NamedCode:
    """A row for each word, perhaps after its name. Brackets, and + and - for ±1, are understood."""
    if len(raw) > _MAX_BYTES:
        raise DataError(f"This file is larger than a code can be ({_MAX_BYTES // 10**6} MB).")
    if re.fullmatch(rb"[-+\s\d.,;eE\[\]]*", raw):
        raw = _bare_numbers(raw)
        table = read_table(raw, Format(header=False, separator=" ", decimal="."))
    else:
        is_packed_or_wide = b"\0" in raw
        table = read_table(raw if is_packed_or_wide else _signs_as_ones(raw), Format())
    first, *rest = table.columns
    is_named = bool(rest) and (not first.is_numeric or first.name.lower() in _NAME_COLUMNS)
    columns = rest if is_named else table.columns
    for column in columns:
        if (bad := ~np.isfinite(column.parsed[0])).any():
            row = int(bad.argmax())
            raise DataError(
                f"A code holds only numbers, but {table.place(row)} has {quoted(column.cell(row))}."
            )
    words = np.column_stack([column.parsed[0] for column in columns])
    if not is_named:
        return NamedCode.lettered(words)
    # A downloaded code book guards names such as =1 from spreadsheets with an apostrophe.
    names = [
        re.sub(r"^'(?=[-+=@])", "", first.cell(row)) for row in range(min(len(words), MAX_WORDS))
    ]
    is_euclidean = first.name.lower() == NAME_COLUMN["euclidean"].lower()
    return NamedCode(tuple(distinct_names(names)), words, "euclidean" if is_euclidean else "dot")


def _bare_numbers(raw: bytes) -> bytes:
    """As Python, MATLAB or a blackboard writes a matrix."""
    if b"[" in raw:
        raw = re.sub(rb"\]\s*,?\s*\[|;\s*", b"\n", re.sub(rb",\s+", b",", raw))
    elif re.search(rb"(?m)^[^;\n]*\d,\d[^\n]*[;\t]|[;\t][^;\t\n]*\d,\d", raw):
        raw = raw.replace(b",", b".")
    raw = re.sub(rb"[\[\],;]", b" ", raw)
    if re.fullmatch(rb"[-+0\s]*", raw) or re.fullmatch(rb"(\s*[01]{2,}[ \t]*(\r?\n|$))+", raw):
        raw = re.sub(rb"(\S)", rb"\1 ", raw)
    return _signs_as_ones(raw)


def _signs_as_ones(raw: bytes) -> bytes:
    return re.sub(rb"(?<![^\s,;])([-+])(?=[,;]|\s+[-+\d]|[ \t\r]*(\n|$))", rb"\g<1>1", raw)
