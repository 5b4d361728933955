"""Weka's ARFF: dense or sparse, with one label or several.

SciPy's reader takes neither sparse rows nor strings, and liac-arff is no longer kept.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

import numpy as np

from polycode.arrays import Ints
from polycode.data.errors import DataError, Note, counted
from polycode.data.reading.column import TableColumn
from polycode.data.reading.dates import in_iso_form
from polycode.data.reading.limits import require_shape
from polycode.data.reading.table import Record, Table, distinct_names, gathered, ragged
from polycode.names import quoted, tidy

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)")
_FIELD = re.compile(rf",\s*+((?:\d++\s++)?(?:{_QUOTED})(?=\s*+(?:,|$))|[^,]*+)")
_BEFORE_COMMENT = re.compile(rf"""(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*+""")
_WEIGHT = re.compile(r",?\s*\{\s*[-+]?[\d.]+(?:[eE][-+]?\d+)?\s*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}

_Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    numeric: bool
    values: list[str] | None
    date_format: str | None = None


def is_arff(text: bytes) -> bool:
    first = re.search(rb"(?m)^[ \t]*+[^%\s].*", text[:1_000_000])
    return first is not None and first[0].strip().lower().startswith((b"@relation", b"@attribute"))


def read_arff(text: bytes, label_file: bytes | None) -> Table:
    """`label_file` is the XML in which Mulan names the labels, if one came with the file."""
    numbered = ((number, raw.decode().strip()) for number, raw in enumerate(io.BytesIO(text), 1))
    lines = ((number, line) for number, line in numbered if line and line[0] != "%")
    relation, attributes = _header(lines)
    notes = [Note("This is an ARFF file, which declares its columns.")]
    cells, places = gathered(_rows(lines, attributes, notes), len(attributes))
    if not len(places):
        raise DataError("The file has no rows of data after @data.")

    names = distinct_names([attribute.name for attribute in attributes])
    columns = []
    for name, attribute, column in zip(names, attributes, cells, strict=True):
        nominal = False if attribute.numeric else None if attribute.values is None else True
        if attribute.date_format is None:
            declared = frozenset(attribute.values or ()) - {"?", ""}
            columns.append(TableColumn(name, column, nominal=nominal, known_values=declared))
        else:
            dates = in_iso_form(column, attribute.date_format)
            columns.append(TableColumn(name, dates, purpose="time"))
        if attribute.values is not None:
            _require_declared(columns[-1], attribute.values, places)
    return Table(tuple(columns), places, True, tuple(notes), *_targets(relation, names, label_file))


def _header(lines: _Lines) -> tuple[str, list[_Attribute]]:
    relation = ""
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return relation, attributes
        if line.lower().startswith("@relation"):
            relation = line
        elif match := _ATTRIBUTE.fullmatch(line):
            kind = _without_comment(match[2]) or "%"
            # A long list of values may run over several lines.
            while kind[0] == "{" and "}" not in kind and len(kind) < 10**6:
                kind += _without_comment(next(lines, (0, "}"))[1])
            attributes.append(_attribute(number, tidy(_unquoted(match[1])), kind))
            require_shape(0, len(attributes))
        elif not line.lower().startswith(("@input", "@output")):
            raise DataError(f"Line {number} of this ARFF file should be @attribute or @data.")
    raise DataError("This ARFF file has no @data line.")


def _attribute(number: int, name: str, kind: str) -> _Attribute:
    if kind[0] == "{":
        values = _fields(kind[1 : kind.rfind("}")])
        return _Attribute(name, False, [tidy(_unquoted(value)) for value in values])
    word = re.split(r"[\s\[(%]", kind.lower())[0]
    if word not in ("numeric", "real", "integer", "string", "date"):
        raise DataError(f"Line {number} declares the type {quoted(word)}, which cannot be read.")
    if word == "date":
        return _Attribute(name, False, None, _unquoted(kind[4:]))
    return _Attribute(name, word != "string", None)


def _without_comment(line: str) -> str:
    return _BEFORE_COMMENT.findall(line)[0].strip() if "%" in line else line


def _rows(lines: _Lines, attributes: list[_Attribute], notes: list[Note]) -> Iterator[Record]:
    # A sparse row leaves out zeros, and for a nominal attribute zero means its first value.
    zeros = [a.values[0] if a.values else "0" if a.numeric else "" for a in attributes]
    width, n_weighted = len(attributes), 0
    for number, line in lines:
        line = _without_comment(line)
        if line.endswith("}") and (weight := _WEIGHT.search(line[-60:])) and weight[0] != line:
            line, n_weighted = line[: -len(weight[0])], n_weighted + 1
        if line.startswith("{"):
            yield number, _sparse_row(number, line, zeros)
            continue
        fields = _fields(line)
        if len(fields) == 1 < width:
            fields = re.findall(rf"{_QUOTED}|\S+", line)
        if len(fields) == width + 1 and not fields[-1]:
            fields.pop()
        if len(fields) != width:
            raise ragged((number, fields), width)
        yield number, [*map(_unquoted, fields)] if "'" in line or '"' in line else fields
    if n_weighted:
        notes.append(Note(f"The weights of {counted(n_weighted, 'row')} are not used.", True))


def _sparse_row(number: int, line: str, zeros: list[str]) -> list[str]:
    if "}" not in line:
        raise DataError(f"Line {number} opens a sparse row with {{ and does not close it.")
    cells = zeros.copy()
    for entry in filter(None, map(str.strip, _fields(line[1 : line.rfind("}")]))):
        index, *value = entry.split(None, 1)
        if not (value and index.isdecimal() and len(index) < 9 and int(index) < len(cells)):
            raise DataError(
                f"Line {number} has the entry {quoted(entry)}. A sparse entry is an attribute's "
                f"number, from 0 to {len(cells) - 1}, and a value."
            )
        cells[int(index)] = _unquoted(value[0])
    return cells


def _fields(text: str) -> list[str]:
    """Not as in CSV: either quote will do, a backslash escapes, and an index may come first."""
    return _FIELD.findall(f",{text}") if "'" in text or '"' in text else text.split(",")


def _unquoted(field: str) -> str:
    field = field.strip()
    if len(field) < 2 or field[0] not in "'\"" or field[-1] != field[0]:
        return field
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), field[1:-1])


def _require_declared(column: TableColumn, values: list[str], lines: Ints) -> None:
    if strays := set(column.text.categories) - {*values, "?", ""}:
        row = int(np.argmax(column.text.isin(strays)))
        raise DataError(
            f"Line {lines[row]} has {quoted(column.cell(row))} for {quoted(column.name)}, which "
            "the header does not declare."
        )


def _targets(relation: str, names: list[str], xml: bytes | None) -> tuple[tuple[int, ...], str]:
    places = range(len(names))
    meka = re.search(r"\s-C\s+(-?\d{1,6})\b", relation.replace(":", " "))
    if meka and 0 < abs(count := int(meka[1])) < len(names):
        chosen = places[:count] if count > 0 else places[count:]
        return tuple(chosen), f"the relation's name says -C {count}"
    tags = re.findall(r"<label\s+name=([\"'])(.*?)\1", (xml or b"").decode(errors="replace"))
    listed = {tidy(unescape(name)) for _, name in tags}
    if listed and listed <= set(names):
        return tuple(p for p in places if names[p] in listed), "the XML file beside it lists them"
    return (), ""
