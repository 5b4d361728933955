"""Tables as other programs write them."""

import io
import json
import re
import struct
import zipfile
import zlib

import inflate64
import numpy as np
import openpyxl
import pandas as pd
import xlwt
from odf import opendocument, table, text


def _undated(name):
    """The fuzz tests must start from the same bytes on every day."""
    entry = zipfile.ZipInfo(name)
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry


def zipped(**files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(_undated(name.replace("_", ".")), content)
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
    return rewritten(file.getvalue(), {rb"(W3CDTF\">)[^<]+": rb"\g<1>2020-01-01T00:00:00Z"})


def shown_as(number_format):
    """A change for `workbook`, to its second column."""

    def change(sheet):
        for cell in sheet["B"]:
            cell.number_format = number_format

    return change


def rewritten(packed, changes):
    """With each pattern replaced, in every file of the archive."""
    old, file = zipfile.ZipFile(io.BytesIO(packed)), io.BytesIO()
    counts = dict.fromkeys(changes, 0)
    with zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for pattern, replacement in changes.items():
                content, count = re.subn(pattern, replacement, content)
                counts[pattern] += count
            new.writestr(_undated(name), content)
    assert all(counts.values()), counts
    return file.getvalue()


def xls(rows, merged=(), formats=None):
    """Each merged range is a column, and its first and last row."""
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    styles = [xlwt.easyxf(num_format_str=(formats or {}).get(at)) for at in range(len(rows[0]))]
    for row, cells in enumerate(rows):
        for place, cell in enumerate(cells):
            if cell is not None:
                sheet.write(row, place, cell, styles[place])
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
    return rewritten(file.getvalue(), {})


def parquet(rows):
    return pd.DataFrame(rows[1:], columns=rows[0]).to_parquet()


def deflate64(content, method=9):
    deflater = inflate64.Deflater()
    packed = deflater.deflate(content) + deflater.flush()
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("table.csv"), packed)
    raw = bytearray(file.getvalue())
    for start in (8, raw.rindex(b"PK\1\2") + 10):
        struct.pack_into("<H", raw, start, method)
        struct.pack_into("<III", raw, start + 6, zlib.crc32(content), len(packed), len(content))
    return bytes(raw)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def npz(*unnamed, **named):
    np.savez_compressed(file := io.BytesIO(), *unnamed, **named)
    return file.getvalue()


def safetensors(arrays, kind="F32"):
    """From the format's specification. bfloat16 is the upper two bytes of a float32."""
    header, block = {"__metadata__": {"format": "pt"}}, b""
    for name, array in sorted(arrays.items()):
        values = array.astype({"F16": "<f2", "F64": "<f8"}.get(kind, "<f4")).ravel()
        content = (values.view("<u2")[1::2] if kind == "BF16" else values).tobytes()
        offsets = [len(block), len(block := block + content)]
        header[name] = {"dtype": kind, "shape": array.shape, "data_offsets": offsets}
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + block
