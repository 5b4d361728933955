"""A code book as text: typed, or saved as a table."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from dataclasses import dataclass, replace

import numpy as np

from polycode.arrays import Floats
from polycode.data.errors import DataError
from polycode.data.reading.encoding import as_utf8
from polycode.data.reading.files import read_table
from polycode.data.reading.limits import MAX_CLASSES
from polycode.data.reading.table import Format, Table, distinct_names, unnamed
from polycode.names import letter_name, quoted

MAX_WORDS, MAX_LENGTH = MAX_CLASSES, 16_384
# Nobody types more. A larger file is a plain table.
_MOST_TYPED = 3_000_000
_MAX_ENTRY = 1e9
_NAMED_WORD = re.compile(
    r"""([^\[\],;\t]{1,200}?)(?:\s*+[:=,;]\s*+|\s++|(?=\[))"?"""
    r"""(\[[-+\s\d.,eE]*+\]|[01]{2,}+|[-+0]{2,}+|(?:(?<=[:=] )|(?<=[:=]))[-+\s\d.,eE]++)"?[,;]?"""
)
_CELL = re.compile(rb'[^\s,;"]+')
# A downloaded code says in its first heading which score it is meant for.
NAME_COLUMN = {"dot": "class", "euclidean": "class (Euclidean scores)"}
BIAS_COLUMN = "bias"
_NAME_COLUMNS = re.compile(r"(?i)(class|label|name|id|index|unnamed: 0)([ _](name|id|no|number))?")


def require_size(k: int, length: int, what: str = "This one") -> None:
    if not (2 <= k <= MAX_WORDS and 1 <= length <= MAX_LENGTH):
        could_turn = k > MAX_WORDS >= length > 1 and k <= MAX_LENGTH
        hint = " If it is stored on its side, say so or give the names." if could_turn else ""
        raise DataError(
            f"A code can have 2 to {MAX_WORDS:,} words of length 1 to {MAX_LENGTH:,}. {what} has "
            f"{k:,} of length {length:,}.{hint}"
        )


@dataclass(frozen=True, eq=False)
class NamedCode:
    """`distance` is the score that its words are meant for. Another would predict otherwise.

    A network's layer adds its `bias` to each class's dot score.
    """

    names: tuple[str, ...]
    words: Floats
    distance: str = "dot"
    bias: Floats | None = None

    def __post_init__(self) -> None:
        require_size(*self.words.shape)
        for what, values in [("word", self.words), ("bias", self.bias)]:
            if values is not None and (bad := ~(np.abs(values) <= _MAX_ENTRY)).any():
                place = tuple(np.argwhere(bad)[0])
                raise DataError(
                    f"Every entry of a code must be a number within ±{_MAX_ENTRY:g}, but the "
                    f"{what} of {quoted(self.names[place[0]])} has {values[place]:g}."
                )

    @classmethod
    def lettered(cls, words: Floats) -> NamedCode:
        numbers = range(len(words))
        return cls(
            tuple(letter_name(n) if len(words) <= 26 else str(n + 1) for n in numbers), words
        )


def read_text_code(raw: bytes) -> NamedCode:
    """A row for each word, perhaps after its name. Brackets, and + and - for ±1, are understood."""
    is_typed = len(raw) <= _MOST_TYPED
    if not is_typed and b"\0" not in raw and (n_lines := raw.count(b"\n")) > 4 * MAX_WORDS:
        raise DataError(f"A code has up to {MAX_WORDS:,} words. This file has {n_lines:,} lines.")
    if is_typed and (named := _names_and_words(raw)):
        words = read_text_code(b"\n".join(named[1])).words
        if len(words) == len(named[0]):
            return NamedCode(tuple(distinct_names(named[0])), words)
    raw, has_row_names = _without_column_numbers(raw)
    if not is_typed:
        table = read_table(raw, Format(header=has_row_names or None))
    elif has_row_names:
        table = read_table(_signs_as_ones(raw), Format(header=True))
    elif re.fullmatch(rb"[-+\s\d.,;eE\[\]]*", raw):
        raw = _bare_numbers(raw)
        table = read_table(raw, Format(header=False, separator=" ", decimal="."))
    else:
        is_packed_or_wide = b"\0" in raw
        table = read_table(raw if is_packed_or_wide else _signs_as_ones(raw), Format())
    first, *rest = table.columns
    is_euclidean = first.name.lower() == NAME_COLUMN["euclidean"].lower()
    is_named = bool(rest) and (has_row_names or is_euclidean or _begins_with_names(table))
    columns = rest if is_named else table.columns
    for column in columns:
        if (bad := ~np.isfinite(column.parsed[0])).any():
            row = int(bad.argmax())
            raise DataError(
                f"A code holds only numbers, but {table.place(row)} has {quoted(column.cell(row))}."
            )
    words, bias = np.column_stack([column.parsed[0] for column in columns]), None
    if len(columns) > 1 and columns[-1].name.lower() == BIAS_COLUMN:
        words, bias = words[:, :-1], words[:, -1]
    if not is_named:
        return replace(NamedCode.lettered(words), bias=bias)
    # A downloaded code book guards names such as =1 from spreadsheets with an apostrophe.
    names = [
        re.sub(r"^'(?=[-+=@])", "", first.cell(row)) for row in range(min(len(words), MAX_WORDS))
    ]
    distance = "euclidean" if is_euclidean else "dot"
    return NamedCode(tuple(distinct_names(names)), words, distance, bias)


def _begins_with_names(table: Table) -> bool:
    first, *rest = table.columns
    if not first.is_numeric or _NAME_COLUMNS.fullmatch(first.name):
        return True
    numbers = first.parsed[0]
    counts_rows = len(numbers) > 2 and numbers[0] in (0, 1) and np.all(np.diff(numbers) == 1)
    are_bits = all(np.isin(column.parsed[0], (-1, 0, 1)).all() for column in rest)
    is_unheaded = first.name == unnamed(0)
    return table.has_names and (is_unheaded or bool(counts_rows and are_bits and len(rest) > 1))


def _without_column_numbers(raw: bytes) -> tuple[bytes, bool]:
    """pandas heads its columns 0, 1, 2. Also says whether its rows begin with their names."""
    head, *rows = raw.removeprefix(BOM_UTF8).strip(b"\r\n").splitlines() or [b""]
    numbers = _CELL.findall(head)
    counting = [b"%d" % n for n in range(len(numbers) + 1)]
    if not numbers or numbers not in (counting[:-1], counting[1:]):
        return raw, False
    cells = [_CELL.findall(row) for row in rows[:100] if row.strip()]
    if len(cells) < 2:
        return raw, False
    if re.match(rb'("")?[,;\t]', head) and not re.match(rb"[,;\t]", rows[0]):
        return b"\n".join([b"class" + head.removeprefix(b'""'), *rows]), True
    if head.startswith(b" ") and all(len(row) == len(numbers) + 1 for row in cells):
        return b"\n".join([b"class" + head, *rows]), True
    # With no corner, only the absence of other such numbers tells it from a word.
    are_others = any(re.fullmatch(rb"-?([2-9]|\d\d+)", cell) for row in cells for cell in row)
    is_header = len(numbers) > 2 and numbers[0] == b"0" and not are_others
    return b"\n".join(rows) if is_header else raw, False


def _names_and_words(raw: bytes) -> tuple[list[str], list[bytes]] | None:
    """For names before words that are no plain cells: in brackets, or runs of bits or of signs."""
    if b"\0" in raw[:100] and not raw.startswith((b"\xff\xfe", b"\xfe\xff")):
        return None
    if len(raw.splitlines()) > 4 * MAX_WORDS:
        return None
    lines = [line.strip() for line in as_utf8(raw)[0].decode().replace("−", "-").splitlines()]
    matches = [_NAMED_WORD.fullmatch(line) for line in lines if line]
    # The first line may be a header.
    matches = matches[1:] if matches and not matches[0] else matches
    found = [match for match in matches if match]
    if len(found) < max(len(matches), 2):
        return None
    names, words = [one[1].strip("\"' ") for one in found], [one[2] for one in found]
    has_letters = any(re.search(r"[^\W\deE]|[eE](?![-+\d])", name) for name in names)
    if has_letters or _are_numbered(names, found):
        return names, [word.encode() for word in words]
    return None


def _are_numbered(names: list[str], lines: list[re.Match[str]]) -> bool:
    """Whether numbers before the words are names, and not their first entries."""
    if len({*names}) < len(names) or not all(name.isdecimal() for name in names):
        return False
    if all(re.search(r"[\[:=]|[-+]{2}", line[0]) for line in lines):
        return True
    words = [line[2] for line in lines]
    are_runs = len({*map(len, words)}) == 1 and (len(words[0]) > 2 or min(words)[0] == "0")
    # In "0011 0101", the first run is no name.
    return are_runs and not all(re.fullmatch("[01]{2,}", name) for name in names)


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
