"""Splits delimited text in which every line is one whole row."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from polycode.arrays import row_blocks
from polycode.data.errors import DataError
from polycode.data.reading.body import LABEL_WORDS
from polycode.data.reading.layout import TableLayout
from polycode.data.reading.limits import LONGEST_LINE, MAX_ROWS, require_shape
from polycode.data.reading.numbers import MISSING

_BLOCK_BYTES = 1_000_000


class RegularBody:
    """Arrow reads these several times faster than the csv module does."""

    def __init__(self, text: bytes, start: int, separator: str, layout: TableLayout) -> None:
        self._has_quotes = text.find(b'"', start) >= 0
        if separator == " " and not self._has_quotes:
            text, start = _single_spaced(text[start:]), 0
        self._text, self._separator, self._layout = text, separator, layout
        end = len(text) - (len(tail := text[-4096:]) - len(tail.rstrip(b"\n")))
        self._body = pa.py_buffer(text).slice(start, max(end - start, 0))
        self._n_lines = _count_line_ends(self._body) + 1
        # Blank lines are no rows, so this is a first, generous check.
        require_shape(self._n_lines // 2 if self._n_lines > MAX_ROWS else 0, 1)

    def read(self, sample: Sequence[list[str]], decimal: str) -> list[pa.ChunkedArray]:
        """The columns, as floats where the sample has plain numbers. Empty if any line is odd."""
        separator = self._separator
        if len(separator) > 1 or (
            self._has_quotes and (separator == " " or f'{separator} "'.encode() in self._text)
        ):
            return []
        # Lines past a limit may be blank, or go on with a quoted cell: the slow way counts them.
        try:
            require_shape(self._n_lines, self._layout.width)
        except DataError:
            if self._has_quotes or b"\n\n" in self._text or b"\n#" in self._text:
                return []
            raise
        numeric = self._plain_numbers(sample, decimal)
        return (self._columns(numeric, decimal) if numeric else []) or self._columns()

    def as_typed(self) -> Callable[[], list[pa.ChunkedArray]]:
        """Reads every column again as text, the first time that a number's spelling is needed."""
        return cache(self._columns)

    def _plain_numbers(self, sample: Sequence[list[str]], decimal: str) -> set[int]:
        """Labels, row names and notes stand in the end columns, so those stay text."""
        if decimal == self._separator:
            return set()
        width, names = self._layout.width, self._layout.names
        plain = re.compile(rf"-?\d+(?:[{decimal}]\d+)?(?:[eE][-+]?\d+)?")
        rows, numeric = [cells for cells in sample if len(cells) == width], set()
        for place in range(1, width - 1):
            given = [cells[place] for cells in rows if cells[place] not in MISSING]
            is_label = names and LABEL_WORDS.fullmatch(names[place])
            if given and all(map(plain.fullmatch, given)) and not is_label:
                numeric.add(place)
        return numeric

    def _columns(self, numeric: Collection[int] = (), decimal: str = ".") -> list[pa.ChunkedArray]:
        width = self._layout.width
        types = {str(at): pa.float64() if at in numeric else pa.string() for at in range(width)}
        # Small blocks stay in the processor's cache, but each should hold many rows.
        block = min(max(_BLOCK_BYTES, 200 * self._body.size // self._n_lines), 4 * LONGEST_LINE)
        try:
            table = arrow_csv.read_csv(
                self._body,
                arrow_csv.ReadOptions(column_names=[*types], block_size=block),
                arrow_csv.ParseOptions(delimiter=self._separator),
                arrow_csv.ConvertOptions(
                    column_types=types, null_values=sorted(MISSING), decimal_point=decimal
                ),
            )
        except pa.ArrowInvalid:
            return []
        return table.columns if len(table) == self._n_lines else []


def _count_line_ends(text: pa.Buffer) -> int:
    """Several times quicker than `bytes.count`."""
    signs = np.frombuffer(text, np.uint8)
    blocks = row_blocks(len(signs), 1 << 16)
    return int(sum(np.count_nonzero(signs[block] == ord("\n")) for block in blocks))


def _single_spaced(text: bytes) -> bytes:
    text = text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")
