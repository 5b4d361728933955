"""Tables as other programs write them."""

import io
import struct
import zipfile
import zlib

import inflate64
import openpyxl
import pandas as pd
import xlwt
from odf import opendocument, table, text


def zipped(**files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return packed.getvalue()


def workbook(change=lambda sheet: None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        change(sheet)
    book.save(file)
    return file.getvalue()


def xls(rows, merged=(), percent=None):
    """Each merged range is a column, and its first and last row."""
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet, styles = book.add_sheet("Data"), [xlwt.easyxf(), xlwt.easyxf(num_format_str="0.0%")]
    for row, cells in enumerate(rows):
        for place, cell in enumerate(cells):
            if cell is not None:
                sheet.write(row, place, cell, styles[place == percent])
    sheet.merged_ranges.extend((top, bottom, place, place) for place, top, bottom in merged)
    book.save(file)
    return file.getvalue()


def ods(rows, merged=(), percent=None):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    spans = {(top, place): bottom - top + 1 for place, top, bottom in merged}
    for row, cells in enumerate(rows):
        sheet.addElement(line := table.TableRow())
        for place, value in enumerate(cells):
            if value is None:
                cell = table.CoveredTableCell()
            elif isinstance(value, str):
                cell = table.TableCell(
                    valuetype="string", numberrowsspanned=spans.get((row, place), 1)
                )
                cell.addElement(text.P(text=value))
            else:
                kind = "percentage" if place == percent else "float"
                cell = table.TableCell(valuetype=kind, value=value)
            line.addElement(cell)
    book.spreadsheet.addElement(sheet)
    book.write(file := io.BytesIO())
    return file.getvalue()


def parquet(rows):
    return pd.DataFrame(rows[1:], columns=rows[0]).to_parquet()


def deflate64(content, method=9):
    deflater = inflate64.Deflater()
    packed = deflater.deflate(content) + deflater.flush()
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("table.csv", packed)
    raw = bytearray(file.getvalue())
    for start in (8, raw.rindex(b"PK\1\2") + 10):
        struct.pack_into("<H", raw, start, method)
        struct.pack_into("<III", raw, start + 6, zlib.crc32(content), len(packed), len(content))
    return bytes(raw)
