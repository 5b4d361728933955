"""The sheets of xlsx, xls and ods workbooks, in one form."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse

from polycode.data.errors import DataError
from polycode.data.reading.limits import require_shape

# These concern styles and features that a table does not need.
warnings.filterwarnings("ignore", module="openpyxl")
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(rb"<c ([^>]*+)>\s*+<f[^>]*+>(?:[^<]*+</f>)?+\s*+(?:<v>([^<]*+)</v>)?")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


class Percent(float):
    """A number that the sheet shows a hundred times larger, with a % sign."""


class CellRange(NamedTuple):
    """Rows and columns count from 0, and the last ones belong to it."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class SheetMarkup:
    """`uncomputed` has the rows, from 1, of formulas for which no value is stored."""

    merged: list[CellRange] = field(default_factory=list)
    uncomputed: list[int] = field(default_factory=list)
    percents: set[tuple[int, int]] = field(default_factory=set)


@dataclass(frozen=True)
class Sheet:
    title: str
    is_visible: bool
    rows: Callable[[], Iterable[Sequence[object]]]
    markup: Callable[[], SheetMarkup]


def xlsx_sheets(raw: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(raw), read_only=True, data_only=True, keep_links=False)
    return [
        Sheet(
            one.title,
            one.sheet_state == "visible",
            partial(_xlsx_rows, one),
            partial(_xlsx_markup, one),
        )
        for one in book.worksheets
    ]


def _xlsx_rows(sheet: Any) -> Iterator[list[object]]:
    # Some programs record a wrong size, which would cut the table short.
    sheet.reset_dimensions()
    for cells in sheet.iter_rows():
        yield [
            Percent(cell.value)
            if type(cell.value) in (int, float) and _is_percent(cell.number_format)
            else cell.value
            for cell in cells
        ]


@cache
def _is_percent(number_format: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|\\.', "", number_format)


def _xlsx_markup(sheet: Any) -> SheetMarkup:
    """openpyxl tells these only if it holds the whole workbook, at fifty times its size."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as source:
        xml = source.read()
    corners = (range_boundaries(found.decode()) for found in _MERGED.findall(xml))
    merged = [CellRange(top - 1, left - 1, low - 1, right - 1) for left, top, right, low in corners]
    formulas = _FORMULA.findall(xml)
    # XlsxWriter stores 0 for every formula.
    are_zeros = len(formulas) > 3 and all(value == b"0" for _, value in formulas)
    empty = (cell for cell, value in formulas if are_zeros or not (value or b'"str"' in cell))
    rows = (re.search(rb'r="[A-Z]+(\d+)"', cell) for cell in empty)
    return SheetMarkup(merged, [int(row[1]) for row in rows if row])


def other_sheets(raw: bytes, kind: str) -> list[Sheet]:
    """Of an xls or ods workbook."""
    import python_calamine as calamine

    try:
        # Its own reader would spell out every repeat of a cell, so those are counted first.
        markups = _ods_markups(raw) if kind == "ods" else {}
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))
    except calamine.PasswordError as error:
        raise DataError("This workbook needs a password. Save a copy without one.") from error

    def rows(title: str) -> Iterator[list[object]]:
        percents = markups.get(title, SheetMarkup()).percents
        for row, values in enumerate(
            book.get_sheet_by_name(title).to_python(skip_empty_area=False)
        ):
            yield [
                Percent(value)
                if (row, place) in percents and isinstance(value, int | float)
                else value
                for place, value in enumerate(values)
            ]

    def markup(title: str) -> SheetMarkup:
        merged = book.get_sheet_by_name(title).merged_cell_ranges or []
        return markups.get(title) or SheetMarkup([CellRange(*start, *end) for start, end in merged])

    return [
        Sheet(
            one.name,
            one.visible == calamine.SheetVisibleEnum.Visible,
            partial(rows, one.name),
            partial(markup, one.name),
        )
        for one in book.sheets_metadata
        if one.typ == calamine.SheetTypeEnum.WorkSheet
    ]


def _ods_markups(raw: bytes) -> dict[str, SheetMarkup]:
    """calamine gives an ods workbook's values alone."""
    markups, markup, row, width = {}, SheetMarkup(), 0, 0
    for _, element in iterparse(io.BytesIO(zipfile.ZipFile(io.BytesIO(raw)).read("content.xml"))):
        if element.tag == f"{_TABLE}table":
            markups[element.get(f"{_TABLE}name", "")] = markup
            markup, row, width = SheetMarkup(), 0, 0
        elif element.tag == f"{_TABLE}table-row":
            rows, place = range(row, row := row + _count(element, "rows-repeated")), 0
            for cell in element:
                places = range(place, place := place + _count(cell, "columns-repeated"))
                if kind := cell.get(f"{_OFFICE}value-type"):
                    require_shape(row, width := max(width, place))
                elif cell.get(f"{_TABLE}formula") and not len(cell):
                    markup.uncomputed.append(rows.start + 1)
                if kind == "percentage":
                    markup.percents.update(product(rows, places))
                down, across = (_count(cell, f"{side}-spanned") - 1 for side in ("rows", "columns"))
                if down or across:
                    top, left = rows.start, places.start
                    markup.merged.append(CellRange(top, left, top + down, left + across))
            element.clear()
    return markups


def _count(element: Any, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))
