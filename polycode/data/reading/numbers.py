"""Numbers as people and spreadsheets write them, and the marks for a missing one."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polycode.arrays import Bools, Floats

# Missing in any column of features. The rest could be real categories, so only among numbers.
MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "<NA>"})
_NO_NUMBER = frozenset(
    {mark.lower() for mark in MISSING}
    | {"none", "nil", "missing", "n.a.", "\\n", "-", "--", "–", "—", ".", "*"}
    | {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
_LOOSE = re.compile(
    r"[-+−($€£]*+(?:\d++(?:[.,'’]\d++| \d{3})*+\.?|[.,]\d++)(?:[eE][-+−]?\d+)?(?:\s?[%€])?[-)]?"
    r"|[-+]?inf(?:inity)?",
    re.IGNORECASE,
)
_BESIDE_DIGITS = re.compile(r"[eE].*|[^\d.,]")
_REWRITES = [
    ("[−–]", "-"),
    (r"^\((.*)\)$", r"-\1"),
    (r"^([^-].*)-$", r"-\1"),
    (r"^(-?)[$€£] ?| ?[%€$£]$", r"\1"),
    (r"^\+", ""),
    (r"[ '’](\d{3})", r"\1"),
]


def _style(point: str, comma: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:{comma}\d{{3}})+|\d+"
    return re.compile(rf"^-?(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?$")


_STYLES = {".": _style(r"\.", ","), ",": _style(",", r"\.")}


def is_number(cell: str) -> bool:
    cell = cell if cell.isascii() else unicodedata.normalize("NFKC", cell)
    return len(cell) < 400 and _LOOSE.fullmatch(cell) is not None


def is_no_number(cell: str) -> bool:
    return cell.lower() in _NO_NUMBER


def decimal_votes(cells: Iterable[str]) -> dict[str, list[str]]:
    """The cells that only "." can explain, those that only "," can, and under "" the rest."""
    votes: dict[str, list[str]] = {".": [], ",": [], "": []}
    for cell in cells:
        if ("." in cell or "," in cell) and is_number(cell):
            bare = _BESIDE_DIGITS.sub("", cell)
            fits = [mark for mark, style in _STYLES.items() if style.match(bare)]
            if fits:
                votes[fits[0] if len(fits) == 1 else ""].append(cell)
    return votes


def parse_numbers(cells: pa.ChunkedArray, decimal: str) -> tuple[Floats, Bools]:
    """The values, with NaN for all else; and which cells are neither numbers nor missing."""
    fine = np.zeros(len(cells), dtype=bool)
    if decimal == "." and (values := _cast(cells)) is not None:
        return values, fine
    cells = pc.utf8_trim_whitespace(cells)
    absent = pc.is_in(pc.ascii_lower(cells), pa.array(sorted(_NO_NUMBER)))
    cells = pc.if_else(absent, None, cells)
    if decimal == "." or not pc.any(pc.match_substring(cells, ".")).as_py():
        values = _cast(cells if decimal == "." else pc.replace_substring(cells, ",", "."))
        if values is not None:
            return values, fine

    cells = pc.utf8_normalize(cells, "NFKC")
    for pattern, replacement in _REWRITES:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    fits = {mark: pc.match_substring_regex(cells, one.pattern) for mark, one in _STYLES.items()}
    other = "," if decimal == "." else "."
    only = {a: pc.any(pc.and_not(fits[a], fits[b])).as_py() for a, b in (".,", ",.")}
    # One column can come from another program than the rest.
    if only[other] and not only[decimal]:
        decimal, other = other, decimal
    plain = pc.replace_substring(pc.replace_substring(cells, other, ""), decimal, ".")
    valid = pc.or_(fits[decimal], pc.match_substring_regex(cells, "(?i)^-?inf(inity)?$"))
    values = np.asarray(pc.cast(pc.if_else(valid, plain, None), pa.float64()))
    return values, np.asarray(pc.invert(pc.fill_null(valid, True)))


def _cast(cells: pa.ChunkedArray) -> Floats | None:
    try:
        # Arrow builds a message for every bad cell, so a few are tried first.
        pc.cast(cells.slice(0, 500), pa.float64())
        return np.asarray(pc.cast(cells, pa.float64()))
    except pa.ArrowInvalid:
        return None
