"""Finds the table in a workbook."""

from __future__ import annotations

import datetime
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from xml.parsers.expat import ExpatError, ParserCreate
from zipfile import ZipFile

import pyarrow.compute as pc

from polycode.checks import listed
from polycode.data.errors import DataError, Note, counted
from polycode.data.reading.column import TableColumn
from polycode.data.reading.grid import decimal_mark, judged_places, table_of
from polycode.data.reading.layout import filled_length, find_layout
from polycode.data.reading.limits import MAX_COLUMNS
from polycode.data.reading.packed import DAMAGE
from polycode.data.reading.spreadsheets import OPENERS, Cell, SheetCells, Workbook
from polycode.data.reading.table import Format, Record, Table, gathered
from polycode.names import quoted

_HEAD_ROWS = 200
# Stands for a true number's decimal point, until it is known which mark the text cells use.
_POINT = "\uffff"
# Follows a duration, until its column is known.
_SECONDS = "\ufffe"


def read_workbook(raw: bytes, kind: str, form: Format) -> Table:
    try:
        return _read(OPENERS[kind](raw), form)
    except (DataError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        # The libraries report damage as whichever error they run into, even as a panic of Rust.
        if kind != "xls" and _is_whole(raw):
            raise DataError(
                f"This workbook is in a form that cannot be read here: {quoted(error)}. Save it "
                "again as xlsx, or save the table as CSV."
            ) from error
        raise DataError("This workbook is damaged, and cannot be read.") from error


def _is_whole(raw: bytes) -> bool:
    """Whether every part of the archive unpacks, and its XML is well formed."""
    try:
        archive = ZipFile(io.BytesIO(raw))
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")):
                ParserCreate().ParseFile(archive.open(name))
    except NotImplementedError:
        return True
    except (*DAMAGE, ExpatError, LookupError):
        return False
    return True


def _read(book: Workbook, form: Format) -> Table:
    is_visible, sheet_of = book[0], lru_cache(maxsize=1)(book[1])
    if not is_visible:
        raise DataError("This workbook has no sheet of cells.")
    title, why = (form.sheet, "") if form.sheet else _likeliest(is_visible, sheet_of, form)
    if title not in is_visible:
        names = listed(map(quoted, is_visible), 10)
        raise DataError(f"There is no sheet called {quoted(title)}. The workbook has {names}.")
    others, notes = [name for name in is_visible if name != title], []
    if others and form.sheet is None:
        text = f"Read the sheet {quoted(title)}, {why}."
        notes.append(Note(f"{text} You can choose {listed(map(quoted, others))}.", doubt=True))
    if flaw := _flaw(sheet_of(title).uncomputed):
        notes.append(Note(flaw, doubt=True))

    records = _records(sheet_of(title))
    head = list(islice(records, _HEAD_ROWS))
    if not head:
        raise DataError(f"The sheet {quoted(title)} is empty. {flaw}".strip())
    width = max(len(cells) for _, cells in head)
    # A table can start in any column.
    margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in head)

    def padded(rows: Iterable[Record]) -> Iterator[Record]:
        for line, cells in rows:
            if len(cells) > width or any(cells[:margin]):
                raise DataError(f"Row {line} of {quoted(title)} has a cell outside the table.")
            yield line, cells[margin:] + [""] * (width - len(cells))

    plain = str.maketrans(_POINT, ".", _SECONDS)
    with_points = [(line, [c.translate(plain) for c in cells]) for line, cells in padded(head)]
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
    table = replace(table, columns=tuple(map(_with_durations, table.columns)))
    return replace(table, sheets=(title, *others), flaw=flaw).after([*notes, *on_decimal])


def _with_durations(column: TableColumn) -> TableColumn:
    """Otherwise their seconds could pass for an identifier, or for classes."""
    is_duration = pc.ends_with(column.cells, _SECONDS)
    if not pc.any(is_duration).as_py():
        return column
    column = replace(column, cells=pc.replace_substring(column.cells, _SECONDS, ""))
    are_most = 2 * pc.sum(is_duration).as_py() > len(column.finite) and column.is_numeric
    return replace(column, purpose=column.purpose or "duration") if are_most else column


def _likeliest(
    is_visible: dict[str, bool], sheet_of: Callable[[str], SheetCells], form: Format
) -> tuple[str, str]:
    """A sheet's title, and the reason for it."""
    heads = {
        title: [cells for _, cells in islice(_records(sheet_of(title)), _HEAD_ROWS)]
        for title in [title for title in is_visible if is_visible[title]] or is_visible
    }
    if heads.get(form.usual_sheet or ""):
        return form.usual_sheet or "", "as in the training file"
    for title, rows in heads.items():
        if any(2 * len({*cells} & {*form.expected}) > len(form.expected) for cells in rows[:20]):
            return title, "which has the training file's columns"
    sizes = {title: sum(sum(map(bool, cells)) for cells in rows) for title, rows in heads.items()}
    title = next(title for title, size in sizes.items() if 2 * size >= max(sizes.values()))
    return title, "the first that is at least half as full as any"


def _flaw(uncomputed: list[Cell]) -> str:
    if not uncomputed:
        return ""
    return (
        f"The workbook stores no result for {counted(len(uncomputed), 'formula')}, from row "
        f"{uncomputed[0][0] + 1}. Open it in a spreadsheet program and save it, which computes "
        "them."
    )


def _records(sheet: SheetCells) -> Iterator[Record]:
    """The rows that are not empty, without the empty cells at their ends."""
    waiting, under_way = sorted(sheet.merged, reverse=True), list[tuple[int, int, int, str]]()
    for row, values in enumerate(sheet.rows):
        if values.count("") == len(values):
            continue
        cells = [_shown(value, (row, at) in sheet.percents) for at, value in enumerate(values)]
        while waiting and waiting[-1][0][0] <= row:
            (top, left), (bottom, right) = waiting.pop()
            if top == row and any(cells[left : left + 1]):
                under_way.append((bottom, left, min(right, MAX_COLUMNS) + 1, cells[left]))
        under_way = [span for span in under_way if span[0] >= row]
        for _, left, end, value in under_way:
            # A merged cell's value holds for its whole range, unless it is a title, alone in a row.
            if any(cells[:left]) or any(cells[end:]):
                cells += [""] * (end - len(cells))
                cells[left:end] = [value] * (end - left)
        if length := filled_length(cells):
            yield row + 1, cells[:length]


def _shown(value: object, is_percent: bool) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.timedelta):
        return _shown(round(value.total_seconds(), 3), False) + _SECONDS
    if not isinstance(value, int | float):
        text = str(value).strip()
        return text.removesuffix(" 00:00:00") if isinstance(value, datetime.datetime) else text
    if is_percent:
        return f"{(Decimal(f'{value:.15g}') * 100).normalize():f}%".replace(".", _POINT)
    return repr(value).removesuffix(".0").replace(".", _POINT)
