"""Finds the table in a workbook."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import pyarrow.compute as pc

from polycode.checks import listed
from polycode.data.errors import DataError, Note, counted, quoted
from polycode.data.reading.decimal_mark import decimal_mark, judged_places
from polycode.data.reading.grid import table_of
from polycode.data.reading.layout import find_layout
from polycode.data.reading.limits import MAX_COLUMNS
from polycode.data.reading.spreadsheets import (
    CellRange,
    Percent,
    Sheet,
    ods_sheets,
    xls_sheets,
    xlsx_sheets,
)
from polycode.data.reading.table import Format, Record, Table, gathered

_SHEETS = {"xlsx": xlsx_sheets, "xls": xls_sheets, "ods": ods_sheets}
_HEAD_ROWS = 200
# Stands for a true number's decimal point, until it is known which mark the text cells use.
_POINT = "\uffff"


def read_workbook(raw: bytes, kind: str, form: Format) -> Table:
    try:
        return _read(_SHEETS[kind](raw), form)
    except (DataError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        # The libraries report damage as whichever error they run into, even as a panic of Rust.
        other = ", or is another kind of Office file" if kind == "xls" else ""
        raise DataError(f"This workbook is damaged{other}, and cannot be read.") from error


def _read(found: list[Sheet], form: Format) -> Table:
    sheets = {sheet.title: sheet for sheet in found}
    (title, why), notes = (form.sheet, "") if form.sheet else _likeliest(found, form), []
    if title not in sheets:
        names = listed(map(quoted, sheets), 10)
        raise DataError(f"There is no sheet called {quoted(title)}. The workbook has {names}.")
    others = [name for name in sheets if name != title]
    if others and form.sheet is None:
        text = f"Read the sheet {quoted(title)}, {why}."
        notes.append(Note(f"{text} You can choose {listed(map(quoted, others))}.", doubt=True))

    markup = sheets[title].markup()
    if flaw := _flaw(markup.uncomputed):
        notes.append(Note(flaw, doubt=True))
    records = _records(sheets[title], markup.merged)
    head = list(islice(records, _HEAD_ROWS))
    if not head:
        raise DataError(f"The sheet {quoted(title)} is empty. {flaw}".strip())
    width = max(len(cells) for _, cells in head)
    # A table can start in any column.
    margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in head)

    def padded(rows: Any) -> Iterator[Record]:
        for line, cells in rows:
            if len(cells) > width or any(cells[:margin]):
                raise DataError(f"Row {line} of {quoted(title)} has a cell outside the table.")
            yield line, cells[margin:] + [""] * (width - len(cells))

    with_points = [(line, [c.replace(_POINT, ".") for c in cells]) for line, cells in padded(head)]
    layout = find_layout(with_points, width - margin, form, has_comments=False)
    body = padded(record for record in chain(head, records) if record[0] >= layout.first_line)
    columns, lines = gathered(body, layout.width)
    if not len(lines):
        raise DataError("The file has no rows of data, only a header.")
    judged = judged_places(0, len(lines) - 1, layout.width)
    cells = [cell for column in columns for cell in column.take(judged).to_pylist()]
    if any(_POINT in cell for cell in cells):
        form = replace(form, usual_decimal=form.usual_decimal or ".")
    decimal, on_decimal = decimal_mark(cells, "", form)
    columns = [pc.replace_substring(column, _POINT, decimal) for column in columns]
    table = table_of(columns, lines, layout, decimal)
    return replace(table, sheets=(title, *others), flaw=flaw).after([*notes, *on_decimal])


def _likeliest(sheets: list[Sheet], form: Format) -> tuple[str, str]:
    """A sheet's title, and the reason for it."""
    heads = {
        sheet.title: [cells for _, cells in islice(_records(sheet), _HEAD_ROWS)]
        if sheet.is_visible
        else []
        for sheet in sheets
    }
    if heads.get(form.usual_sheet or ""):
        return form.usual_sheet or "", "as in the training file"
    for title, rows in heads.items():
        if any(2 * len({*cells} & {*form.expected}) > len(form.expected) for cells in rows[:20]):
            return title, "which has the training file's columns"
    sizes = {title: sum(sum(map(bool, cells)) for cells in rows) for title, rows in heads.items()}
    title = next(title for title, size in sizes.items() if 2 * size >= max(sizes.values()))
    return title, "the first that is at least half as full as any"


def _flaw(uncomputed: list[int]) -> str:
    if not uncomputed:
        return ""
    return (
        f"The workbook stores no result for {counted(len(uncomputed), 'formula')}, from row "
        f"{uncomputed[0]}. Open it in a spreadsheet program and save it, which computes them."
    )


def _records(sheet: Sheet, merged: Iterable[CellRange] = ()) -> Iterator[Record]:
    """The rows that are not empty, without the empty cells at their ends."""
    waiting, under_way = sorted(merged, reverse=True), list[tuple[CellRange, str]]()
    for row, values in enumerate(sheet.rows()):
        if row >= 1 << 20:
            raise DataError("This workbook is damaged: it has more rows than Excel allows.")
        cells = [_shown(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        under_way = [one for one in under_way if one[0].bottom >= row]
        while waiting and waiting[-1].top <= row:
            if (span := waiting.pop()).left < len(cells) and cells[span.left]:
                under_way.append((span, cells[span.left]))
        if cells:
            yield row + 1, _with_merged(cells, under_way)


def _with_merged(cells: list[str], merged: list[tuple[CellRange, str]]) -> list[str]:
    """A merged cell's value holds for its whole range, unless it is a title, alone in its row."""
    for span, value in merged:
        if any(cells[: span.left]) or any(cells[span.right + 1 :]):
            end = min(span.right, MAX_COLUMNS) + 1
            cells += [""] * (end - len(cells))
            cells[span.left : end] = [value] * (end - span.left)
    return cells


def _shown(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, Percent):
        return f"{(Decimal(f'{value:.15g}') * 100).normalize():f}%".replace(".", _POINT)
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", _POINT)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).strip()
