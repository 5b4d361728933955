"""Reads a file of any known format into a table. The content decides which format it is."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import IO

from polycode.data.errors import DataError, Note
from polycode.data.reading.arff import is_arff, read_arff
from polycode.data.reading.delimited import read_delimited
from polycode.data.reading.encoding import as_utf8
from polycode.data.reading.libsvm import is_libsvm, read_libsvm
from polycode.data.reading.limits import read_within_limit, require_bytes
from polycode.data.reading.packed import Unpacked, unpack
from polycode.data.reading.parquet import read_parquet
from polycode.data.reading.table import Format, Table
from polycode.data.reading.workbook import read_workbook
from polycode.names import quoted

FileSource = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]

_OTHER_FORMATS = {
    rb"\x1f\x9d": "packed with Unix compress (.Z)",
    rb"(?s).{257}ustar": "a tar archive",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive",
    rb"PARE.*\0": "an encrypted Parquet file",
    rb"PK\x07\x08": "one part of a split zip archive",
    rb"\x09[\0\2\4][\4\6]\0": "a sheet from Excel 4 or earlier",
    rb"%PDF-": "a PDF document",
    rb"ARROW1|FEA1": "an Arrow or Feather file",
    rb"\(\xb5/\xfd": "packed with Zstandard",
    rb"RD[XA][23]\n|X\n\0\0": "an R data file",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb"\s*(\[\s*[\[{]|\{\s*\")": "JSON",
}


def read_table(source: FileSource, form: Format) -> Table:
    if form.decimal not in (None, ".", ","):
        raise DataError(f"The decimal mark must be a point or a comma; got {quoted(form.decimal)}.")
    file = unpack(opened(source), form.member, form.is_second)
    if form.member is not None and not file.members:
        raise DataError("A member was named, but this file is not a zip archive.")
    if file.kind not in ("text", "parquet"):
        table = read_workbook(file.content, file.kind, form)
    elif form.sheet is not None:
        raise DataError("A sheet was named, but this file is not a workbook.")
    else:
        table = read_parquet(file.content) if file.kind == "parquet" else _read_text(file, form)
    return replace(table, members=file.members, encoding=form.encoding).after(file.notes)


def _read_text(file: Unpacked, form: Format) -> Table:
    for start, kind in _OTHER_FORMATS.items():
        if re.match(start, file.content[:1000]):
            raise DataError(f"This file is {kind}. Save its table as CSV, Parquet or xlsx.")
    text, guessed = as_utf8(file.content, form.encoding, form.usual_code_page)
    notes = []
    if guessed:
        reason = f"The file is not UTF-8, so it was read as {guessed}."
        notes.append(Note(f"{reason} If letters look wrong, set the encoding.", doubt=True))
    if not text or text.isspace():
        raise DataError("The file is empty.")
    if is_arff(text):
        return read_arff(text, file.label_file).after(notes)
    if form.separator is None and is_libsvm(text):
        return read_libsvm(text, form).after(notes)
    return read_delimited(text, form).after(notes)


def plain_text(source: FileSource, encoding: str | None, most_bytes: int) -> str | None:
    """Unpacked and decoded. None for a workbook, Parquet, or a larger text."""
    file = unpack(opened(source), None, False)
    is_text = file.kind == "text" and len(file.content) <= most_bytes
    return as_utf8(file.content, encoding)[0].decode() if is_text else None


def opened(source: FileSource) -> Unpacked:
    if isinstance(source, str | os.PathLike):
        return _from_disk(Path(source).expanduser())
    if not isinstance(source, bytes):
        if not hasattr(source, "read"):
            raise DataError(f"Give a path, bytes or an open file; got a {type(source).__name__}.")
        if isinstance(source.read(0), str):
            source = str(source.read()).encode(errors="replace")
        else:
            source = read_within_limit(source)  # type: ignore[arg-type]
    require_bytes(len(source))
    return Unpacked(source)


def _from_disk(path: Path) -> Unpacked:
    if re.match(r"\w{3,}:[/\\]", str(path)):
        raise DataError(
            "polycode fetches nothing from the web. Download the file, and give its path."
        )
    try:
        size = path.stat().st_size
        require_bytes(size)
        with path.open("rb") as stream:
            content = stream.read() if size else read_within_limit(stream)
        xml = path.with_name(re.sub(r"([-_](train|test))?\.arff(\.\w+)?$", ".xml", path.name))
        beside = xml != path and xml.is_file() and xml.stat().st_size < 10**7
        return Unpacked(content, xml.read_bytes() if beside else None)
    except OSError as error:
        raise DataError(f"Cannot read {quoted(path)}: {error.strerror}.") from error
