"""Splits delimited text into fields, with Arrow's parser. The text comes from `as_utf8`."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from polycode.arrays import Ints, row_blocks
from polycode.data.reading.limits import LONGEST_LINE, require_shape
from polycode.data.reading.numbers import MISSING
from polycode.data.reading.table import Record

_WIDE_GAPS = {"  ": rb"[ \t]{2,}", "\t\t": rb"\t[ \t]*"}
_INSIDE_QUOTES = rb'(?:[^"]++|"")*+"?'
# Arrow ends a line at \r, and `as_utf8` has left no \r and no NUL for these to be confused with.
_FIELD_END, _ROW_END = "\r", "\r\0\r"


def without_padding(text: bytes, separator: str) -> tuple[bytes, str]:
    """The same lines as Arrow needs them: one sign between fields, and no space before a quote."""
    if separator != " " and separator not in _WIDE_GAPS:
        starts = re.escape(separator).encode() + b"\n"
        if b'"' in text and b' "' in text and re.search(rb'[%s] +"' % starts, b"\n" + text):
            text = re.sub(rb'(?<![^%s]) *+("%s)' % (starts, _INSIDE_QUOTES), rb"\1", text)
        return text, separator

    def closed_up(part: bytes) -> bytes:
        if separator == " ":
            # Many times quicker than a pattern, which counts for so common a form.
            part = part.replace(b"\t", b" ")
            while b"  " in part:
                part = part.replace(b"  ", b" ")
            return part.replace(b" \n", b"\n").replace(b"\n ", b"\n")
        part = re.sub(_WIDE_GAPS[separator], b"\t", part)
        return re.sub(rb"\t\n[ \t]*|\n[ \t]+", b"\n", part)

    opening = rb'"(?<!\S")' if separator == " " else rb'"(?<!\S")(?<!\S ")'
    parts = re.split(b"(%s%s)" % (opening, _INSIDE_QUOTES), text.strip(b" \t"))
    parts[::2] = map(closed_up, parts[::2])
    return b"".join(parts), " " if separator == " " else "\t"


class RaggedRows:
    """Rows of any lengths. Arrow takes none such, so it is given each field as a line."""

    def __init__(self, text: bytes, separator: str, first_line: int = 1) -> None:
        # The first mark keeps Arrow from finding the text empty.
        marked = b"\0\r" + text.replace(separator.encode(), _FIELD_END.encode())
        marked = marked.removesuffix(b"\n").replace(b"\n", _ROW_END.encode()) + _ROW_END.encode()
        fields = arrow_csv.read_csv(
            pa.py_buffer(marked),
            arrow_csv.ReadOptions(column_names=["field"], block_size=len(marked) + 1),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(column_types={"field": pa.string()}),
        )["field"].combine_chunks()
        # Each line's end is either a mark of its own, which ends a row, or inside a quoted field.
        breaks = np.flatnonzero(pc.match_substring(fields, "\0"))
        marks = fields.take(breaks)
        ends_row = np.asarray(pc.equal(marks, "\0"))
        lines = first_line - 1 + np.cumsum(pc.count_substring(marks, "\0"))
        self.ends_in_a_quote = not ends_row[-1]
        bounds = np.r_[breaks[ends_row], len(fields)] if self.ends_in_a_quote else breaks[ends_row]
        self._starts, self.widths = bounds[:-1] + 1, np.diff(bounds) - 1
        self.lines = lines[ends_row][: len(self.widths)]
        self.is_one_line = np.diff(self.lines, append=lines[-1]) == 1
        if b'"' in text:
            fields = pc.replace_substring(fields, _ROW_END, "\n")
            fields = pc.replace_substring(fields, _FIELD_END, separator)
        self._fields = fields

    def column(self, place: int, rows: Ints) -> pa.Array:
        return self._fields.take(self._starts[rows] + place)

    def record(self, row: int) -> Record:
        cells = self._fields.slice(self._starts[row], self.widths[row])
        return int(self.lines[row]), cells.tolist()

    def records(self) -> list[Record]:
        cells = self._fields.tolist()
        spans = zip(self.lines.tolist(), self._starts.tolist(), self.widths.tolist(), strict=True)
        return [(line, cells[start : start + width]) for line, start, width in spans]


def regular_columns(
    text: memoryview, separator: str, width: int, numeric: Collection[int] = (), decimal: str = "."
) -> list[pa.ChunkedArray]:
    """Several times quicker than `RaggedRows`, but empty unless each line is one whole row.

    The `numeric` columns come as floats, and must hold nothing but plain numbers and gaps.
    """
    signs = np.frombuffer(text, np.uint8)
    blocks = row_blocks(len(signs), 1 << 16)
    n_lines = 1 + int(sum(np.count_nonzero(signs[block] == ord("\n")) for block in blocks))
    # Blank lines are no rows, so this is a first, generous check.
    require_shape(n_lines // 2, 1)
    types = {str(at): pa.float64() if at in numeric else pa.string() for at in range(width)}
    # Small blocks stay in the processor's cache, but each should hold many rows.
    block_size = min(max(10**6, 200 * len(text) // n_lines), 4 * LONGEST_LINE)
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(text),
            arrow_csv.ReadOptions(column_names=[*types], block_size=block_size),
            arrow_csv.ParseOptions(delimiter=separator),
            arrow_csv.ConvertOptions(
                column_types=types, null_values=sorted(MISSING), decimal_point=decimal
            ),
        )
    except pa.ArrowInvalid:
        return []
    return table.columns if len(table) == n_lines else []
