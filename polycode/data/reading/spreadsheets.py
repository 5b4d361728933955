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
from polycode.data.reading.limits import require_bytes, require_shape

# These concern styles and features that a table does not need.
warnings.filterwarnings("ignore", module="openpyxl")
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(rb"<c ([^>]*+)>\s*+<f[^>]*+>(?:[^<]*+</f>)?+\s*+(?:<v>([^<]*+)</v>)?")
_PASSWORD = "This workbook needs a password. Save a copy without one."
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}c"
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


def xls_sheets(raw: bytes) -> list[Sheet]:
    """calamine is quicker, but a damaged file can make it end the whole process."""
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=raw, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error).lower() or "EncryptedPackage".encode("utf-16-le") in raw:
            raise DataError(_PASSWORD) from error
        raise

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            when = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return when.time() if cell.value < 1 else when
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            shown = book.format_map.get(book.xf_list[cell.xf_index].format_key)
            return (
                Percent(cell.value) if shown and _is_percent(shown.format_str or "") else cell.value
            )
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def rows(sheet: Any) -> Iterator[list[object]]:
        return ([value(cell) for cell in cells] for cells in sheet.get_rows())

    def markup(sheet: Any) -> SheetMarkup:
        spans = sheet.merged_cells
        return SheetMarkup(
            [CellRange(top, left, low - 1, end - 1) for top, low, left, end in spans]
        )

    return [
        Sheet(one.name, one.visibility == 0, partial(rows, one), partial(markup, one))
        for one in book.sheets()
    ]


def ods_sheets(raw: bytes) -> list[Sheet]:
    import python_calamine as calamine

    archive = zipfile.ZipFile(io.BytesIO(raw))
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise DataError(_PASSWORD)
    # calamine would spell out every repeat of a cell or a space, so those are counted first.
    markups = _ods_markups(archive.read("content.xml"))
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))

    def rows(title: str) -> Iterator[list[object]]:
        percents = markups[title].percents
        for row, values in enumerate(
            book.get_sheet_by_name(title).to_python(skip_empty_area=False)
        ):
            yield [
                Percent(value)
                if (row, place) in percents and isinstance(value, int | float)
                else value
                for place, value in enumerate(values)
            ]

    return [
        Sheet(
            one.name,
            one.visible == calamine.SheetVisibleEnum.Visible,
            partial(rows, one.name),
            partial(markups.__getitem__, one.name),
        )
        for one in book.sheets_metadata
        if one.typ == calamine.SheetTypeEnum.WorkSheet
    ]


def _ods_markups(xml: bytes) -> dict[str, SheetMarkup]:
    """calamine gives an ods workbook's values alone."""
    markups, markup, row, width, size = {}, SheetMarkup(), 0, 0, 0
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag == f"{_TABLE}table":
            markups[element.get(f"{_TABLE}name", "")] = markup
            markup, row, width = SheetMarkup(), 0, 0
        elif element.tag == f"{_TABLE}table-row":
            rows, place = range(row, row := row + _count(element, "rows-repeated")), 0
            for cell in element:
                places = range(place, place := place + _count(cell, "columns-repeated"))
                kind, is_formula = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_TABLE}formula")
                if is_formula or len(cell) or any(name.startswith(_OFFICE) for name in cell.attrib):
                    require_shape(row, width := max(width, place))
                    size += len(rows) * len(places) * _length(cell)
                    require_bytes(size)
                if is_formula and not (kind or len(cell)):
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


def _length(cell: Any) -> int:
    return sum(len(part.text or "") + abs(int(part.get(_SPACES, 1))) for part in cell.iter())
