"""Tables as CSV that a spreadsheet will not take for formulas."""

from __future__ import annotations

import re

import pandas as pd

_FORMULA = re.compile(r"(?![-+]?\d*\.?\d+([eE][-+]?\d+)?$|[-+]$)\s*[=+\-@＝＋－＠]")


def as_text(cell: object) -> object:
    """A leading apostrophe is how a spreadsheet is told that a cell is text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_bytes(table: pd.DataFrame, *, for_excel: bool = False) -> bytes:
    """Excel takes a file for UTF-8 only if it has a byte-order mark."""
    safe = table.set_axis(range(table.shape[1]), axis=1)
    for place in safe.select_dtypes(exclude=["number", "bool"]):
        safe[place] = safe[place].map(as_text)
    header = [as_text(str(name)) for name in table.columns]
    text = safe.to_csv(index=False, header=header, lineterminator="\n")
    return text.encode("utf-8-sig" if for_excel else "utf-8", errors="replace")
