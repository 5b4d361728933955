"""Any text file as UTF-8 with plain line ends."""

from __future__ import annotations

import codecs
import re

from polycode.data.errors import DataError, Note, quoted

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_LATIN = ["cp1252", "cp1250", "mac-roman", "latin-1"]
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950"]
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 31)])
_HEAD = 1 << 16


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, list[Note]]:
    notes = []
    encoding = encoding or _unicode_form(raw)
    if encoding is None:
        _require_text(raw)
        if not _is_utf8(raw):
            encoding = _legacy_encoding(raw)
            reason = f"The file is not UTF-8, so it was read as {encoding}."
            notes.append(Note(f"{reason} If letters look wrong, set the encoding.", doubt=True))
    if encoding is not None:
        raw = _recoded(raw, encoding)
        _require_text(raw)
    raw = raw.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\r" in raw:
        # Python's csv module on Windows is often made to write \r\r\n.
        raw = raw.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return raw.replace(b"\0", b""), notes


def _unicode_form(raw: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    head = raw[:_HEAD]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > 0.25 * len(head) and min(even, odd) < 0.05 * len(head):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _require_text(raw: bytes) -> None:
    head = raw[:_HEAD]
    if len(head) - len(head.translate(None, _CONTROLS)) > 0.02 * len(head) + 1:
        raise DataError("This is a binary file, not a table. Save the data as CSV, ARFF or xlsx.")


def _is_utf8(raw: bytes) -> bool:
    if raw.isascii():
        return True
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(raw), 1 << 22):
            decoder.decode(raw[start : start + (1 << 22)])
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def _recoded(raw: bytes, encoding: str) -> bytes:
    try:
        return raw.decode(encoding).encode()
    except LookupError as error:
        raise DataError(f"There is no text encoding called {quoted(encoding)}.") from error
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"Line {line} is not valid {encoding} text. Set the encoding.") from error


def _legacy_encoding(raw: bytes) -> str:
    """Accents sit singly among ASCII letters. Other scripts fill whole words."""
    from charset_normalizer import from_bytes

    found = re.search(rb"[\x80-\xff]", raw)
    start = max(raw.rfind(b"\n", 0, found.start()), 0) if found else 0
    pieces = re.findall(rb"[^\s,;\"]+", raw[start : start + _HEAD])
    words = b" ".join(word for word in pieces[:-1] or pieces if not word.isascii())
    if re.search(rb"[\xc3-\xc5\xd0\xd1][\x80-\xbf]", words) and _mostly_utf8(words):
        _recoded(raw, "utf-8")
    if 2 * sum(map(len, re.findall(rb"[\x80-\xff]{3,}", words))) > len(words.replace(b" ", b"")):
        match = from_bytes(words, cp_isolation=_OTHER_SCRIPTS).best()
        if match is not None:
            return match.encoding

    def oddities(encoding: str) -> float:
        try:
            text = raw.decode(encoding)[start : start + _HEAD]
        except UnicodeDecodeError:
            return float("inf")
        inside_words = re.findall(r"(?<=[^\W\d])[^\0-\x7f](?=[^\W\d])", text)
        return sum(not (sign.isalpha() or sign in "’–—´\xa0") for sign in inside_words)

    return min(_LATIN, key=oddities)


def _mostly_utf8(words: bytes) -> bool:
    """Such a file is damaged, and any other encoding would garble all of it."""
    text = words.decode(errors="replace")
    return text.count("\ufffd") < 0.2 * sum(not sign.isascii() for sign in text)
