"""Unpacks gzip, bzip2, xz and zip, and picks the data out of an archive."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any, Literal

from inflate64 import Inflater

from polycode.checks import listed
from polycode.data.errors import DataError, Note
from polycode.data.reading.limits import read_within_limit, require_bytes
from polycode.data.reading.own_files import refuse_other_own_files
from polycode.names import quoted

_STREAMS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DATA = re.compile(
    r"(?i)\.(csv|tsv|data|dat|arff|xlsx?|ods|parquet|tab|trn|tra|train|tst|tes|test|scale|libsvm|svm)\b"
)
_NOT_DATA = re.compile(
    r"(?i)(^|/)(__macosx/|\.|~\$|index$|readme|licen[cs]e)|/$|\.(names?|info|docx?|pdf|md|xml|html?|png|jpe?g|z)$"
)
_MOST_LAYERS = 4
_DEFLATE64, _OTHER_METHODS = 9, {93: "Zstandard", 95: "xz", 98: "PPMd"}
# What the decompressors raise for damaged input.
DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)


@dataclass(frozen=True)
class Unpacked:
    """`label_file` is an XML file that lay beside the data, as Mulan's lists of labels do."""

    content: bytes
    label_file: bytes | None = None
    kind: Literal["text", "parquet", "xlsx", "xls", "ods"] = "text"
    members: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()


def unpack(file: Unpacked, member: str | None, wants_test: bool) -> Unpacked:
    """From a zip, take the training data, or with `wants_test` the test data, if it has both."""
    try:
        for _ in range(_MOST_LAYERS):
            refuse_other_own_files(content := file.content, "table")
            if start := next((start for start in _STREAMS if re.match(start, content)), None):
                stream = _STREAMS[start](io.BytesIO(content))
                file = replace(file, content=read_within_limit(stream))
            elif content.startswith(b"\xd0\xcf\x11\xe0"):
                return replace(file, kind="xls")
            elif content.startswith(b"PAR1\x15"):
                return replace(file, kind="parquet")
            elif re.match(b"PK(\3\4|\5\6)", content) and file.kind == "text":
                file = _from_zip(file, None if file.members else member, wants_test)
            else:
                return file
    except DataError:
        raise
    except DAMAGE as error:
        raise DataError(
            "This packed file is damaged or cut short, and cannot be unpacked."
        ) from error
    raise DataError("This file is packed too many times over. Unpack it first.")


def _from_zip(file: Unpacked, member: str | None, wants_test: bool) -> Unpacked:
    archive = zipfile.ZipFile(io.BytesIO(file.content))
    entries = {entry.filename: entry for entry in archive.infolist()}
    if any(entry.flag_bits & 1 for entry in entries.values()):
        raise DataError("This archive needs a password. Unpack it first.")
    is_ods = "mimetype" in entries and b"spreadsheet" in archive.open("mimetype").read(100)
    if is_ods or "xl/workbook.xml" in entries:
        # zipfile never unpacks more than the size that an entry declares.
        require_bytes(sum(entry.file_size for entry in entries.values()))
        return replace(file, kind="ods" if is_ods else "xlsx")
    if "[Content_Types].xml" in entries or "mimetype" in entries:
        raise DataError("This office document is no xlsx or ods workbook. Save the table as CSV.")

    described = {PurePosixPath(name).stem for name in entries if name.endswith(".names")}

    def merit(name: str) -> tuple[bool, bool, bool, int]:
        is_test = re.search(r"(?i)test|\.tst|\.tes$", name) is not None
        has_notes = PurePosixPath(name).stem in described
        return bool(_DATA.search(name)), is_test == wants_test, has_notes, entries[name].file_size

    names = [name for name in entries if not _NOT_DATA.search(name)]
    names.sort(key=merit, reverse=True)
    if not names and member is None:
        raise DataError("This archive holds no file of data.")
    chosen = names[0] if member is None else _named(member, list(entries), names)
    others = [name for name in names if name != chosen]
    rivals = listed(quoted(name) for name in others if merit(name)[0] == merit(chosen)[0])
    choice = f" It also holds {rivals}, which you can choose." if rivals and not member else ""
    note = Note(f"Read {quoted(chosen)} from the archive.{choice}", doubt=bool(choice))
    require_bytes(entries[chosen].file_size)
    xml = next(
        (e for name, e in entries.items() if name.endswith(".xml") and e.file_size < 10**7), None
    )
    return Unpacked(
        _content(archive, entries[chosen]),
        _content(archive, xml) if xml else None,
        members=file.members or (chosen, *others),
        notes=(*file.notes, note),
    )


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.compress_type == _DEFLATE64:
        return _inflated_64(archive, entry)
    try:
        return read_within_limit(archive.open(entry))
    except NotImplementedError as error:
        method = _OTHER_METHODS.get(entry.compress_type, f"method {entry.compress_type}")
        raise DataError(
            f"This archive is packed with {method}, which cannot be read here. Unpack it first."
        ) from error


def _inflated_64(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Windows packs large files so. zipfile gives the packed bytes if it takes them for stored."""
    stored = copy(entry)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, entry.compress_size
    del stored.CRC
    packed, inflater, content = archive.open(stored), Inflater(), bytearray()
    while block := packed.read(1024):
        content += inflater.inflate(block)
        require_bytes(len(content))
    if zlib.crc32(content) != entry.CRC:
        raise zipfile.BadZipFile
    return bytes(content)


def _named(member: str, entries: list[str], offered: list[str]) -> str:
    matches = [name for name in entries if member in (name, PurePosixPath(name).name)]
    if not matches:
        held = listed(map(quoted, offered or entries), 10)
        raise DataError(f"The archive has no file called {quoted(member)}. It holds {held}.")
    return member if member in matches else matches[0]
