"""Text with a separator between fields: CSV and its relatives."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

import numpy as np

from polycode.arrays import Ints
from polycode.data.errors import DataError, Note, counted, quoted
from polycode.data.reading.decimal_mark import decimal_mark, judged_places
from polycode.data.reading.grid import table_of
from polycode.data.reading.layout import (
    TableLayout,
    find_layout,
    is_blank,
    is_comment,
    ragged,
    usual_width,
)
from polycode.data.reading.limits import LONGEST_LINE, require_shape
from polycode.data.reading.numbers import is_number
from polycode.data.reading.regular import RegularBody
from polycode.data.reading.table import Format, Record, Table, gathered

# In order of preference. A space stands for any run of spaces and tabs, and two for a wider gap.
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "bars",
    ",": "commas",
    " ": "spaces",
    "  ": "two or more spaces",
    "\t\t": "runs of tabs",
    ":": "colons",
}
_HEAD_LINES, _HEAD_BYTES = 1000, 300_000


def read_delimited(text: bytes, form: Format) -> Table:
    head = _head(text)
    declared = re.match(r'(?i)"?sep=(.)"?\s*$', head[0])
    if declared:
        head[0] = "\n"
    separator = form.separator or (declared[1] if declared else _likeliest_separator(head, form))
    if separator not in SEPARATORS and not re.fullmatch(r"[!#-~]", separator):
        raise DataError(f"The separator must be one ASCII character; got {quoted(separator)}.")
    records = list(_records(head, separator))
    width = _width([cells for _, cells in records])[0]
    require_shape(0, width)
    layout = find_layout(records, width, form)

    stream = io.BytesIO(text)
    start = sum(map(len, islice(stream, layout.first_line - 1)))
    notes = [Note(f"Fields are separated by {SEPARATORS.get(separator, quoted(separator))}.")]
    sample = _rows_from_all_over(text, start, separator, layout)
    decimal, on_decimal = decimal_mark(chain.from_iterable(sample), separator, form)
    body = RegularBody(text, start, separator, layout)
    if cells := body.read(sample, decimal):
        lines: Ints = layout.first_line + np.arange(len(cells[0]))
    else:
        rest = _records(_lines(stream), separator, layout.first_line)
        cells, lines = gathered(
            _checked(rest, separator, layout, notes, bool(form.separator)), width
        )
    table = table_of(cells, lines, layout, decimal, body.as_typed())
    return table.after([*notes, *on_decimal] if width > 1 else on_decimal)


def _rows_from_all_over(
    text: bytes, start: int, separator: str, layout: TableLayout
) -> list[list[str]]:
    """Evenly spaced rows. A line from inside a quoted cell is left out, for its wrong width."""
    places = judged_places(start, len(text) - 1, layout.width)
    stream, rows = io.BytesIO(text), []
    for line_start in dict.fromkeys(text.rfind(b"\n", 0, place) + 1 for place in places):
        stream.seek(line_start)
        with suppress(DataError):
            _, cells = next(_records(_lines(stream), separator))
            if (
                len(cells) >= layout.needed
                and is_blank(cells[layout.width :])
                and not is_comment(cells)
            ):
                rows.append(cells)
    return rows


def _lines(stream: io.BytesIO) -> Iterator[str]:
    while line := stream.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise DataError(f"A line is longer than the limit of {LONGEST_LINE // 10**6} MB.")
        yield line.decode()


def _head(text: bytes) -> list[str]:
    head: list[str] = []
    size = count = 0
    for line in islice(_lines(io.BytesIO(text)), 20 * _HEAD_LINES):
        head.append(line)
        size, count = size + len(line), count + (not line.isspace() and not is_comment([line]))
        if count >= _HEAD_LINES or (count >= 12 and size > _HEAD_BYTES) or size > 50 * _HEAD_BYTES:
            break
    return head


def _records(lines: Iterable[str], separator: str, first_line: int = 1) -> Iterator[Record]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    elif separator == "\t\t":
        lines, separator = (re.sub(r"\t[ \t]*", "\t", line.strip()) for line in lines), "\t"
    elif separator == "  ":
        lines, separator = (re.sub(r"\s\s+|\t", "\t", line.strip()) for line in lines), "\t"
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise DataError(
            f"A field on line {line} is longer than the limit of {csv.field_size_limit():,} "
            "characters. A quote there may never be closed."
        ) from error


def _width(rows: list[list[str]]) -> tuple[int, float]:
    """The usual number of fields, and the share of rows that have it."""
    rows = [cells for cells in rows if not is_blank(cells)]
    rows = [cells for cells in rows if not is_comment(cells)][1:] or rows
    width, count = usual_width(rows)
    return width, count / max(len(rows), 1)


def _likeliest_separator(head: list[str], form: Format) -> str:
    """The one that gives rows of equal length, whole numbers, and no other separator left over."""
    if head[0].strip() in form.expected:
        # A known name alone heads one column, whatever spaces or commas its cells hold.
        return "\t"
    merits = {}
    for rank, separator in enumerate(SEPARATORS):
        rows: list[list[str]] = []
        with suppress(DataError):
            if any(separator in line or (separator == " " and "\t" in line) for line in head):
                rows.extend(cells for _, cells in _records(head, separator))
        width, share = _width(rows)
        sample = [cells for cells in rows if len(cells) == width][-30:]
        cells = [cell.strip() for row in sample for cell in row[:30]]
        if width > 1:
            numbers = sum(map(is_number, cells))
            joined = sum(bool(re.search("[,;\t]", cell)) and not is_number(cell) for cell in cells)
            # Irregular tabs can mean that any run of spaces and tabs parts the fields.
            evenness = 3 * share + 0.3 * (share == 1)
            merits[separator] = evenness + (numbers - joined) / len(cells) - 0.03 * rank
    tail = "".join(head[-10:])
    if "," in merits and len(merits) > 1 and not re.search(r"\D,|,\D", tail):
        # Commas that stand only between digits are more likely decimal marks.
        merits[","] -= 0.8
    return max(merits, key=merits.__getitem__, default=",")


def _checked(
    records: Iterable[Record],
    separator: str,
    layout: TableLayout,
    notes: list[Note],
    trusts_quotes: bool,
) -> Iterator[Record]:
    """The rows of full width. Comments are passed over, as are a few notes at the end."""
    width, n_comments, doubtful = layout.width, 0, 0
    strays: list[Record] = []
    for line, cells in records:
        if "\n" in "".join(cells) and _swallows_rows(cells, separator, width):
            if not trusts_quotes:
                raise DataError(
                    f"A quote on line {line} is not closed on that line, and what follows looks "
                    "like rows. If it really is one cell, set the separator."
                )
            doubtful = doubtful or line
        if separator == "\t" and not is_blank(cells[width:]):
            # Someone has lined up the columns with further tabs.
            filled = [cell for cell in cells if cell.strip()]
            cells = filled if len(filled) == width else cells
        if is_blank(cells):
            continue
        if len(cells) != width:
            if is_comment(cells):
                n_comments += 1
                continue
            if len(cells) < layout.needed or not is_blank(cells[width:]):
                strays.append((line, cells))
                if (
                    len(strays) < 8
                    and not any(map(is_number, cells))
                    and _is_note(cells, separator)
                ):
                    continue
            cells = cells[:width] + [""] * (width - len(cells))
        if strays:
            raise ragged(strays[0][0], len(strays[0][1]), width)
        yield line, cells
    if doubtful:
        notes.append(Note(f"A quoted cell from line {doubtful} holds what looks like rows.", True))
    if n_comments:
        notes.append(Note(f"Skipped {counted(n_comments, 'comment')} among the data."))
    if strays:
        line, cells = strays[0]
        notes.append(
            Note(f"Skipped the text below the data, from line {line}: {quoted(cells[0])}.", True)
        )


def _is_note(cells: list[str], separator: str) -> bool:
    return len(cells) == 1 or separator == " " or all(" " in cell.strip() for cell in cells[:1])


def _swallows_rows(cells: list[str], separator: str, width: int) -> bool:
    """A stray quote does that, and in the last column nothing else shows it.

    A cell's own further lines may hold separators too, but lack the row's numbers.
    """
    numeric = [place for place, cell in enumerate(cells) if is_number(cell.strip())]
    for cell in cells:
        lines = cell.rstrip("\n").split("\n")[1:]
        rows = [line.split(separator[0]) for line in lines[:-1] or lines]
        if width > 1 and rows and all(len(row) >= width for row in rows):
            alike = [
                any(is_number(row[at].strip()) for at in numeric if at < len(row)) for row in rows
            ]
            is_prose = any(len(row) > width or row[1].startswith(" ") for row in rows)
            if any(alike) or not (numeric or is_prose) or cell.endswith("\n"):
                return True
    return False
