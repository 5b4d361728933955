"""Any text file as UTF-8 with plain line ends."""

from __future__ import annotations

import codecs

import chardet

from polycode.data.errors import DataError, quoted

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LEGACY = (
    *(f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 932, 949)),
    "gb18030",
)
# The last two are never guessed: accented Western text would too often pass for them.
ENCODINGS = ("utf-8", "utf-16", *_LEGACY, "mac-roman", "cp950")
# These mean the same in every encoding above, given that NULs are dropped.
_PLAIN = bytes([0, *b"\t\n\r", *range(32, 127)])
_BLOCK = 1 << 13


def as_utf8(raw: bytes, encoding: str | None = None) -> tuple[bytes, str | None]:
    """Also returns the encoding, if it is a legacy one that had to be guessed."""
    found = (
        encoding
        or chardet.detect(
            _telling_part(raw),
            include_encodings=_UNICODE + _LEGACY,
            empty_input_encoding="ascii",
            compat_names=False,
        )["encoding"]
    )
    if found is None:
        raise DataError(
            "This is a binary file, not a table. Save the data as CSV, ARFF or xlsx. If it is "
            "text after all, set the encoding."
        )
    try:
        text = raw if found == "ascii" and raw.isascii() else raw.decode(found).encode()
    except LookupError as error:
        raise DataError(f"There is no text encoding called {quoted(found)}.") from error
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"Line {line} is not valid {found} text. Set the encoding.") from error
    text = text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\r" in text:
        # Python's csv module on Windows is often made to write \r\r\n.
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text.replace(b"\0", b""), None if encoding or found in _UNICODE else found


def _telling_part(raw: bytes) -> bytes:
    """chardet looks only at the start of its input, and a table's first accent can come late."""
    for start in range(0, len(raw), _BLOCK):
        if raw[start : start + _BLOCK].translate(None, _PLAIN):
            return raw[start : start + chardet.DEFAULT_MAX_BYTES + 1]
    return b""
