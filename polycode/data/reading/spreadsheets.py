"""The sheets of xlsx, ods and xls workbooks, in one form.

calamine reads the values of xlsx and ods. It tells neither percentages nor formulas, nor always
merged cells, and would lay out a sheet of any size, so their XML is looked through first. In xls,
only xlrd tells percentages.
"""

from __future__ import annotations

import datetime
import io
import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from itertools import product
from typing import IO, Any
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from polycode.data.errors import DataError
from polycode.data.reading.limits import require_bytes, require_extent

_PASSWORD = "This workbook needs a password. Save a copy without one."
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}c"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"

# A row and a column, both from 0.
Cell = tuple[int, int]


@dataclass(frozen=True)
class SheetCells:
    """A `merged` range is its first and last cell. `uncomputed` are formulas that have no value."""

    rows: Sequence[Sequence[object]] = ()
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)
    percents: set[Cell] = field(default_factory=set)
    uncomputed: list[Cell] = field(default_factory=list)


# Whether each title's sheet is visible, and the function that reads a sheet by its title.
Workbook = tuple[dict[str, bool], Callable[[str], SheetCells]]


def open_xlsx(raw: bytes) -> Workbook:
    archive = ZipFile(io.BytesIO(raw))

    def elements(part: str, path: str) -> list[Element]:
        return fromstring(archive.read(part)).findall(path) if part in archive.namelist() else []

    # The names of parts may be in any case.
    spelled = {name.lower(): name for name in archive.namelist()}
    links = {one.get("Id"): one.attrib for one in elements("xl/_rels/workbook.xml.rels", "*")}
    # The attribute's namespace differs between Excel's usual and its strict form.
    parts = {
        sheet.get("name"): posixpath.join("/xl", links[value]["Target"]).lstrip("/")
        for sheet in elements("xl/workbook.xml", "{*}sheets/*")
        for name, value in sheet.items()
        if name.endswith("}id") and value in links
    }
    formats = {"9": "0%", "10": "0.00%"}
    for one in elements("xl/styles.xml", "{*}numFmts/*"):
        formats[one.get("numFmtId", "")] = one.get("formatCode", "")
    as_percent = {
        str(number)
        for number, style in enumerate(elements("xl/styles.xml", "{*}cellXfs/*"))
        if _is_percent(formats.get(style.get("numFmtId", ""), ""))
    }

    def marks_of(title: str) -> SheetCells:
        return _xlsx_marks(archive.open(spelled[parts[title].lower()]), as_percent)

    return _with_calamine(raw, marks_of)


def _with_calamine(raw: bytes, marks_of: Callable[[str], SheetCells]) -> Workbook:
    book = CalamineWorkbook.from_filelike(io.BytesIO(raw))

    def sheet(title: str) -> SheetCells:
        marks, values = marks_of(title), book.get_sheet_by_name(title)
        return replace(marks, rows=values.to_python(skip_empty_area=False))

    worksheets = (one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet)
    return {one.name: one.visible == SheetVisibleEnum.Visible for one in worksheets}, sheet


def _xlsx_marks(xml: IO[bytes], percent_styles: set[str]) -> SheetCells:
    marks, results, row, height, width = SheetCells(), {}, 0, 0, 0
    for element in (one for _, one in iterparse(xml) if one.tag.endswith(("row", "mergeCell"))):
        if element.tag.endswith("row"):
            # A row or a cell that has no address follows the one before it.
            row, column = int(element.get("r", row + 1)), -1
            for cell in element:
                top, column = at = _cell_at(cell.get("r", ""), row, column + 2)
                if len(cell):
                    if top >= height or column >= width:
                        height, width = max(height, top + 1), max(width, column + 1)
                    if cell.get("s", "0") in percent_styles:
                        marks.percents.add(at)
                    if cell[0].tag.rpartition("}")[2] == "f":
                        results[at] = cell.findtext("{*}v") or cell.get("t") == "str"
            element.clear()
        else:
            first, _, last = element.get("ref", "").partition(":")
            marks.merged.append((_cell_at(first), _cell_at(last or first)))
    require_extent(height, width)
    # XlsxWriter stores 0 for every formula.
    are_zeros = len(results) > 3 and {*results.values()} == {"0"}
    marks.uncomputed.extend(at for at, result in results.items() if are_zeros or not result)
    return marks


def _cell_at(address: str, row: int = 0, column: int = 0) -> Cell:
    """Of an address such as B7. `row` and `column`, from 1, stand in for a cell that has none."""
    letters = address.rstrip("0123456789")
    return int(address[len(letters) :] or row) - 1, (_column_number(letters) or column) - 1


@cache
def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + int(letter, 36) - 9, letters, 0)


def open_ods(raw: bytes) -> Workbook:
    archive = ZipFile(io.BytesIO(raw))
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise DataError(_PASSWORD)
    marks = _ods_marks(archive.open("content.xml"))
    return _with_calamine(raw, marks.__getitem__)


def _ods_marks(xml: IO[bytes]) -> dict[str, SheetCells]:
    """calamine spells out every repeat of a cell or a space, so those are counted too."""

    def count(element: Element, name: str) -> int:
        return int(element.get(f"{_TABLE}number-{name}", 1))

    sheets, sheet, row, width, size = {}, SheetCells(), 0, 0, 0
    for _, element in iterparse(xml):
        if element.tag == f"{_TABLE}table":
            sheets[element.get(f"{_TABLE}name", "")] = sheet
            sheet, row, width = SheetCells(), 0, 0
        elif element.tag == f"{_TABLE}table-row":
            rows, place = range(row, row := row + count(element, "rows-repeated")), 0
            for cell in element:
                places = range(place, place := place + count(cell, "columns-repeated"))
                kind, is_formula = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_TABLE}formula")
                if is_formula or len(cell) or any(name.startswith(_OFFICE) for name in cell.attrib):
                    require_extent(row, width := max(width, place))
                    texts = (len(e.text or "") + abs(int(e.get(_SPACES, 1))) for e in cell.iter())
                    require_bytes(size := size + len(rows) * len(places) * sum(texts))
                top, left = first = rows.start, places.start
                if is_formula and not (kind or len(cell)):
                    sheet.uncomputed.append(first)
                if kind == "percentage":
                    sheet.percents.update(product(rows, places))
                down, across = count(cell, "rows-spanned") - 1, count(cell, "columns-spanned") - 1
                if down or across:
                    sheet.merged.append((first, (top + down, left + across)))
            element.clear()
    return sheets


def open_xls(raw: bytes) -> Workbook:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=raw, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error).lower() or "EncryptedPackage".encode("utf-16-le") in raw:
            raise DataError(_PASSWORD) from error
        if re.search("find workbook in|not supported", str(error)):
            raise DataError(
                "This Office file is no workbook that can be read here. Save the table as CSV."
            ) from error
        raise
    formats = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]

    def value(cell: Any) -> object:
        """As calamine would give it. A date past the year 9999 stays a number."""
        if cell.ctype == xlrd.XL_CELL_DATE and abs(cell.value) < 2_957_000:
            if re.search(r"(?i)\[(h+|m+|s+)\]", formats[cell.xf_index]):
                return datetime.timedelta(days=cell.value)
            when = xlrd.xldate_as_datetime(max(cell.value, 0), book.datemode)
            return when.time() if cell.value < 1 else when
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return ""
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def sheet(title: str) -> SheetCells:
        own = book.sheet_by_name(title)
        merged = [((top, left), (low - 1, end - 1)) for top, low, left, end in own.merged_cells]
        percents = {
            (row, place)
            for row, cells in enumerate(own)
            for place, cell in enumerate(cells)
            if _is_percent(formats[cell.xf_index])
        }
        return SheetCells([[*map(value, cells)] for cells in own], merged, percents)

    return {one.name: one.visibility == 0 for one in book.sheets()}, sheet


@cache
def _is_percent(number_format: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|\\.', "", number_format)


OPENERS = {"xlsx": open_xlsx, "xls": open_xls, "ods": open_ods}
