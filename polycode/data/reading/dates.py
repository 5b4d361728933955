"""Dates and times, as files write them."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from polycode.arrays import Floats
from polycode.data.errors import DataError, quoted
from polycode.tables import as_numbers

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"(?i)(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){1,2}"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?, \d{{4}})([ T]\d\d?:\d\d.*)?"
    r"|\d\d?:\d\d:\d\d.*"
)
_FROM_JAVA = {
    **{"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "dd": "%d"},
    **{"HH": "%H", "mm": "%M", "ss": "%S", "'": ""},
}


def are_dates(cells: Sequence[str]) -> bool:
    return sum(bool(_DATE.fullmatch(cell)) for cell in cells) > 0.8 * len(cells)


def in_iso_form(cells: pa.ChunkedArray, java_format: str) -> pa.ChunkedArray:
    """ARFF's dates. Those that do not follow their format stay as they are."""
    pattern = re.sub("|".join(_FROM_JAVA), lambda part: _FROM_JAVA[part[0]], java_format)
    texts = cells.to_pandas().str.strip()
    try:
        times = pd.to_datetime(texts, format=pattern or "ISO8601", errors="coerce")
        written = times.astype(str).where(times.notna(), texts)
    except (ValueError, re.error):
        return cells
    return pa.chunked_array([written.tolist()], pa.string())


def in_seconds(name: str, cells: pd.Categorical) -> Floats:
    """Since 1970, or for a time of day, since midnight. NaN for anything else."""
    texts = pd.Series(cells.categories, dtype=object)
    is_clock = texts.str.match(r"\d\d?:").astype(bool)
    is_date = texts.map(_DATE.fullmatch).notna() & ~is_clock
    seconds = np.full(len(texts), np.nan)
    seconds[is_clock] = as_numbers(pd.to_timedelta(texts[is_clock], errors="coerce"))[0]
    day_first = _is_day_first(name, texts)
    dates = pd.to_datetime(
        texts[is_date], format="mixed", dayfirst=day_first, errors="coerce", utc=True
    )
    seconds[is_date] = as_numbers(dates)[0]
    return seconds[cells.codes]


def _is_day_first(name: str, texts: pd.Series) -> bool:
    parts = texts.str.extract(r"^(\d\d?)([-/.])(\d\d?)\2\d").dropna()
    first, second = parts[0].astype(int), parts[2].astype(int)
    if (second > 12).any() or parts.empty:
        return False
    if (first > 12).any() or (parts[1] == ".").all() or (first == second).all():
        return True
    raise DataError(
        f"In {quoted(name)}, {quoted(texts[(first != second).idxmax()])} could begin with the day "
        "or with the month. Write its dates as 2024-01-31, or leave the column out."
    )
