"""Excel workbooks (xlsx)."""

from __future__ import annotations

import datetime
import io
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from polycode.checks import listed
from polycode.data.errors import DataError, Note, quoted
from polycode.data.reading.decimal_mark import decimal_mark, judged_places
from polycode.data.reading.grid import table_of
from polycode.data.reading.layout import find_layout
from polycode.data.reading.table import Format, Record, Table, gathered

_HEAD_ROWS = 200

# These concern styles and features that a table does not need.
warnings.filterwarnings("ignore", module="openpyxl")


def read_workbook(raw: bytes, form: Format) -> Table:
    from openpyxl import load_workbook

    try:
        book = load_workbook(io.BytesIO(raw), read_only=True, data_only=True, keep_links=False)
        return _read(book, form)
    except DataError:
        raise
    except Exception as error:
        # openpyxl reports damage as whichever error it runs into.
        raise DataError("This workbook is damaged, and cannot be read.") from error


def _read(book: Any, form: Format) -> Table:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    title, notes = form.sheet or _fullest(sheets), []
    if title not in sheets:
        names = listed(map(quoted, sheets), 10)
        raise DataError(f"There is no sheet called {quoted(title)}. The workbook has {names}.")
    others = [name for name in sheets if name != title]
    if others and form.sheet is None:
        text = f"Read the sheet {quoted(title)}, the first that is at least half as full as any."
        notes.append(Note(f"{text} You can choose {listed(map(quoted, others))}.", doubt=True))

    records = _records(sheets[title])
    head = list(islice(records, _HEAD_ROWS))
    if not head:
        raise DataError(f"The sheet {quoted(title)} is empty.")
    width = max(len(cells) for _, cells in head)
    # A table can start in any column.
    margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in head)

    def padded(rows: Any) -> Iterator[Record]:
        for line, cells in rows:
            if len(cells) > width or any(cells[:margin]):
                raise DataError(f"Row {line} of {quoted(title)} has a cell outside the table.")
            yield line, cells[margin:] + [""] * (width - len(cells))

    layout = find_layout(list(padded(head)), width - margin, form)
    body = padded(record for record in chain(head, records) if record[0] >= layout.first_line)
    columns, lines = gathered(body, layout.width)
    judged = judged_places(0, len(lines) - 1, layout.width)
    cells = (cell for column in columns for cell in column.take(judged).to_pylist())
    decimal, on_decimal = decimal_mark(cells, "", form)
    table = table_of(columns, lines, layout, decimal)
    return replace(table, sheets=(title, *others)).after([*notes, *on_decimal])


def _fullest(sheets: dict[str, Any]) -> str:
    sizes = {
        title: sum(sum(map(bool, cells)) for _, cells in islice(_records(sheet), _HEAD_ROWS))
        if sheet.sheet_state == "visible"
        else 0
        for title, sheet in sheets.items()
    }
    return next(title for title, size in sizes.items() if 2 * size >= max(sizes.values()))


def _records(sheet: Any) -> Iterator[Record]:
    """The rows that are not empty, without the empty cells at their ends."""
    # Some programs record a wrong size, which would cut the table short.
    sheet.reset_dimensions()
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        if line > 1 << 20:
            raise DataError("This workbook is damaged: it has more rows than Excel allows.")
        cells = [_shown(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _shown(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).strip()
