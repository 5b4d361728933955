"""Any text file as UTF-8 with plain line ends."""

from __future__ import annotations

import codecs

import chardet

from polycode.data.errors import DataError
from polycode.names import quoted

_WIDE = (f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be"))
_UNICODE = ("ascii", "utf-8", "utf-8-sig", *_WIDE)
_LEGACY = (
    *(f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 932, 949)),
    "gb18030",
)
_JUDGED, _ASCII = 8000, bytes(range(128))
# The last two are never guessed: accented Western text would too often pass for them.
ENCODINGS = ("utf-8", "utf-16", *_LEGACY, "mac-roman", "cp950")


def as_utf8(
    raw: bytes, encoding: str | None = None, code_page: str | None = None
) -> tuple[bytes, str | None]:
    """Also returns the code page, if the text proves not to be Unicode. `code_page` says which."""
    guessed = None
    if not encoding:
        # A table's first accent can come at its very end.
        reach = chardet.DEFAULT_MAX_BYTES if raw.isascii() else len(raw)
        encoding = chardet.detect(
            raw, max_bytes=reach, include_encodings=_UNICODE + _LEGACY, compat_names=False
        )["encoding"]
        if encoding is None:
            raise DataError(
                "This is a binary file, not a table. Save the data as CSV, ARFF or xlsx. If it is "
                "text after all, set the encoding."
            )
        if encoding in _LEGACY and raw[:_JUDGED].isascii():
            # chardet judges a code page by the start of what it is given.
            first = raw.rfind(b"\n", 0, len(raw) - len(raw.lstrip(_ASCII))) + 1
            encoding = (first and as_utf8(raw[first:])[1]) or encoding
        if encoding in _LEGACY:
            encoding = guessed = code_page or encoding
    try:
        decoded = raw.decode(encoding)
        text = raw if encoding in ("ascii", "utf-8") else decoded.encode()
    except LookupError as error:
        raise DataError(f"There is no text encoding called {quoted(encoding)}.") from error
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"Line {line} is not valid {encoding} text. Set the encoding.") from error
    text = text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\r" in text:
        # Python's csv module on Windows is often made to write \r\r\n.
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text.replace(b"\0", b""), guessed
