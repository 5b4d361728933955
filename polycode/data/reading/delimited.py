"""Text with a separator between fields: CSV and its relatives."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polycode.arrays import Ints
from polycode.data.errors import DataError, Note, counted
from polycode.data.reading.fields import RaggedRows, regular_columns, without_padding
from polycode.data.reading.grid import decimal_mark, judged_places, table_of
from polycode.data.reading.layout import LABEL_WORDS, TableLayout, find_layout, is_blank, is_comment
from polycode.data.reading.limits import LONGEST_LINE, require_shape
from polycode.data.reading.numbers import MISSING, is_number
from polycode.data.reading.table import Format, Record, Table, gathered, ragged
from polycode.names import quoted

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
_LONGEST_QUOTE = 131_072


def read_delimited(text: bytes, form: Format) -> Table:
    separator = form.separator
    if declared := re.match(rb'(?i)"?sep=(.)"?[ \t]*$', text[:100].partition(b"\n")[0]):
        text, separator = text[declared.end() :], separator or declared[1].decode()
    separator = separator or _likeliest_separator(_head(text), form)
    if separator not in SEPARATORS and not re.fullmatch(r"[!#-~]", separator):
        raise DataError(f"The separator must be one ASCII character; got {quoted(separator)}.")
    text, sign = without_padding(text, separator)
    head = RaggedRows(_head(text), sign).records()
    width = _width(head)[0]
    require_shape(0, width)
    layout = find_layout(head, width, form)

    start = sum(map(len, islice(io.BytesIO(text), layout.first_line - 1)))
    end = len(text) - len(text[-4096:]) + len(text[-4096:].rstrip(b"\n"))
    sample = _rows_from_all_over(text, start, sign, layout) or [cells for _, cells in head]
    decimal, notes = decimal_mark(chain.from_iterable(sample), separator, form)
    if width > 1:
        told = SEPARATORS.get(separator, quoted(separator))
        notes.insert(0, Note(f"Fields are separated by {told}."))

    read = partial(regular_columns, memoryview(text)[start:end], sign, width)
    numeric = _plain_numbers(sample, layout, decimal) if decimal != sign else set()
    if cells := read(numeric, decimal if numeric else "."):
        lines: Ints = layout.first_line + np.arange(len(cells[0]))
        return table_of(cells, lines, layout, decimal, as_typed=cache(read)).after(notes)
    odd = _OddRows(sign, layout, trusts_quotes=bool(form.separator))
    cells, lines = odd.mended(RaggedRows(text[start:end], sign, layout.first_line))
    table = table_of(cells, lines, layout, decimal)
    return table.after([*notes, *odd.notes(last_line=table.lines[-1])])


def _line(stream: io.BytesIO) -> bytes:
    if len(line := stream.readline(LONGEST_LINE)) == LONGEST_LINE:
        raise DataError(f"A line is longer than the limit of {LONGEST_LINE // 10**6} MB.")
    return line


def _head(text: bytes) -> bytes:
    stream, count = io.BytesIO(text), 0
    for line in islice(iter(partial(_line, stream), b""), 20 * _HEAD_LINES):
        size = stream.tell()
        count += not line.isspace() and not is_comment([line.decode()])
        if count >= _HEAD_LINES or (count >= 12 and size > _HEAD_BYTES) or size > 50 * _HEAD_BYTES:
            break
    return text[: stream.tell()]


def _width(records: list[Record]) -> tuple[int, float]:
    """The commonest number of fields above 1, and its share of the rows. Later rows break ties."""
    rows = [cells for _, cells in records if not is_blank(cells)]
    rows = [cells for cells in rows if not is_comment(cells)][1:] or rows
    counts = Counter(len(cells) for cells in reversed(rows) if len(cells) > 1)
    width, count = counts.most_common(1)[0] if counts else (1, 0)
    return width, count / max(len(rows), 1)


def _likeliest_separator(head: bytes, form: Format) -> str:
    """The one that gives rows of equal length, whole numbers, and no other separator left over."""
    lines = head.splitlines(keepends=True) or [b""]
    if lines[0].decode().strip() in form.expected:
        # A known name alone heads one column, whatever spaces or commas its cells hold.
        return "\t"
    merits = {}
    for rank, separator in enumerate(SEPARATORS):
        if separator.encode() not in head and not (separator == " " and b"\t" in head):
            continue
        # One space after a quoted cell shows that one space is enough.
        if separator == "  " and re.search(rb'  "[^"\n]*" \S', head):
            continue
        records = RaggedRows(*without_padding(head, separator)).records()
        width, share = _width(records)
        sample = [cells for _, cells in records if len(cells) == width][-30:]
        cells = [cell.strip() for row in sample for cell in row[:30]]
        if width > 1:
            numbers = sum(map(is_number, cells))
            joined = sum(bool(re.search("[,;\t]", cell)) and not is_number(cell) for cell in cells)
            # Irregular tabs can mean that any run of spaces and tabs parts the fields.
            evenness = 3 * share + 0.3 * (share == 1)
            merits[separator] = evenness + (numbers - joined) / len(cells) - 0.03 * rank
    if "," in merits and len(merits) > 1 and not re.search(rb"\D,|,\D", b"".join(lines[-10:])):
        # Commas that stand only between digits are more likely decimal marks.
        merits[","] -= 0.8
    return max(merits, key=merits.__getitem__, default=",")


def _rows_from_all_over(text: bytes, start: int, sign: str, layout: TableLayout) -> list[list[str]]:
    """Evenly spaced rows. A piece of a row of several lines shows by its quotes or its width."""
    places = judged_places(start, len(text) - 1, layout.width)
    stream, lines = io.BytesIO(text), []
    for line_start in dict.fromkeys(text.rfind(b"\n", 0, place) + 1 for place in places):
        stream.seek(line_start)
        lines.append(_line(stream))
    whole = b"".join(line for line in lines if line.count(b'"') % 2 == 0)
    rows = (cells for _, cells in RaggedRows(whole, sign).records())
    return [cells for cells in rows if layout.fits(cells) and not is_comment(cells)]


def _plain_numbers(sample: list[list[str]], layout: TableLayout, decimal: str) -> set[int]:
    """Labels, row names and notes stand in the end columns, so those stay text."""
    plain = re.compile(rf"-?\d+(?:[{decimal}]\d+)?(?:[eE][-+]?\d+)?")
    rows, numeric = [cells for cells in sample if len(cells) == layout.width], set()
    for place in range(1, layout.width - 1):
        given = [cells[place] for cells in rows if cells[place] not in MISSING]
        is_label = layout.names and LABEL_WORDS.fullmatch(layout.names[place])
        if given and all(map(plain.fullmatch, given)) and not is_label:
            numeric.add(place)
    return numeric


class _OddRows:
    """Deals with rows of the wrong width or of several lines, and remembers what it left out."""

    def __init__(self, sign: str, layout: TableLayout, *, trusts_quotes: bool) -> None:
        self._sign, self._layout, self._trusts_quotes = sign, layout, trusts_quotes
        self._n_comments = self._doubtful_quote = 0
        self._strays: list[Record] = []

    def mended(self, rows: RaggedRows) -> tuple[list[pa.ChunkedArray], Ints]:
        """The columns of all the rows of data, and their lines."""
        if rows.ends_in_a_quote and not rows.is_one_line[-1]:
            raise DataError(f"A quote on line {rows.lines[-1]} is never closed.")
        width, is_plain = self._layout.width, (rows.widths == self._layout.width) & rows.is_one_line
        plain, odd = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
        # Blank lines can be as many as the rows, so they are not looked at one by one.
        odd = odd[(rows.widths[odd] > 1) | np.asarray(pc.not_equal(rows.column(0, odd), ""))]
        others, lines = gathered(self._full_rows(map(rows.record, odd)), width)
        lines = np.r_[rows.lines[plain], lines]
        order = np.argsort(lines, kind="stable")
        return [
            pa.chunked_array([rows.column(place, plain), *other.chunks]).take(order)
            for place, other in enumerate(others)
        ], lines[order]

    def notes(self, last_line: int) -> Iterator[Note]:
        """A few lines of text may stand below the last row, but not above it."""
        if line := self._doubtful_quote:
            yield Note(f"A quoted cell from line {line} holds what looks like rows.", True)
        if self._n_comments:
            yield Note(f"Skipped {counted(self._n_comments, 'comment')} among the data.")
        if self._strays:
            line, (text, *_) = self._strays[0]
            if line < last_line:
                raise ragged(self._strays[0], self._layout.width)
            yield Note(f"Skipped the text below the data, from line {line}: {quoted(text)}.", True)

    def _full_rows(self, records: Iterable[Record]) -> Iterator[Record]:
        width = self._layout.width
        for line, cells in records:
            self._check_quotes(line, cells)
            if self._sign == "\t" and not is_blank(cells[width:]):
                # Someone has lined up the columns with further tabs.
                filled = [cell for cell in cells if cell.strip()]
                cells = filled if len(filled) == width else cells
            if is_blank(cells):
                continue
            if len(cells) != width and is_comment(cells):
                self._n_comments += 1
            elif self._layout.fits(cells):
                yield line, cells[:width] + [""] * (width - len(cells))
            else:
                self._strays.append((line, cells))
                is_text = len(cells) == 1 or self._sign == " " or " " in cells[0].strip()
                has_numbers = any(is_number(cell.strip()) for cell in cells)
                if len(self._strays) >= 8 or has_numbers or not is_text:
                    raise ragged(self._strays[0], width)

    def _check_quotes(self, line: int, cells: list[str]) -> None:
        longest = max((len(cell) for cell in cells if "\n" in cell), default=0)
        if longest > _LONGEST_QUOTE:
            raise DataError(
                f"A field on line {line} is longer than the limit of {_LONGEST_QUOTE:,} "
                "characters. A quote there may have been left open."
            )
        if longest and _swallows_rows(cells, self._sign, self._layout.width):
            if not self._trusts_quotes:
                raise DataError(
                    f"A quote on line {line} is not closed on that line, and what follows looks "
                    "like rows. If it really is one cell, set the separator."
                )
            self._doubtful_quote = self._doubtful_quote or line


def _swallows_rows(cells: list[str], sign: str, width: int) -> bool:
    """A stray quote does that, and in the last column nothing else shows it.

    A cell's own further lines may hold separators too, but lack the row's numbers.
    """
    numeric = [place for place, cell in enumerate(cells) if is_number(cell.strip())]
    for cell in cells:
        lines = cell.rstrip("\n").split("\n")[1:]
        rows = [line.split(sign) for line in lines[:-1] or lines]
        if width > 1 and rows and all(len(row) >= width for row in rows):
            alike = [
                any(is_number(row[at].strip()) for at in numeric if at < len(row)) for row in rows
            ]
            is_prose = any(len(row) > width or row[1].startswith(" ") for row in rows)
            if any(alike) or not (numeric or is_prose) or cell.endswith("\n"):
                return True
    return False
