"""Dates, times and durations, as files write them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polycode.arrays import Bools, Floats
from polycode.data.errors import DataError
from polycode.data.reading.numbers import MISSING
from polycode.names import quoted
from polycode.tables import as_numbers

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"(?i)(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){1,2}"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?, \d{{4}})([ T]\d\d?:\d\d.*)?"
    r"|\d\d?:\d\d:\d\d.*"
)
_DURATION = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_FROM_JAVA = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"},
    **{"dd": "%d", "d": "%d", "hh": "%I", "h": "%I", "a": "%p", "SSS": "%f", "Z": "%z"},
    **{"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S", "'": ""},
}


def are_dates(cells: Sequence[str]) -> bool:
    return sum(bool(_DATE.fullmatch(cell)) for cell in cells) > 0.8 * len(cells)


def odd_dates(cells: pa.ChunkedArray) -> Bools:
    """Which cells are neither missing nor shaped like a date. Arrow's patterns are much faster."""
    texts = pc.utf8_trim_whitespace(cells)
    is_date = pc.match_substring_regex(texts, re.sub(r"\\[23]", "[-/.]", f"^({_DATE.pattern})$"))
    return ~np.asarray(pc.or_(is_date, pc.is_in(texts, pa.array(sorted(MISSING)))))


def are_durations(cells: Sequence[str]) -> bool:
    """Such as 53:10:00 or "2 days 05:10:00". With less than a day, they may be times of day."""
    found = [match for cell in cells if (match := _DURATION.fullmatch(cell))]
    return len(found) > 0.8 * len(cells) and any(one[1] or int(one[2]) > 24 for one in found)


def durations_in_seconds(cells: pd.Categorical) -> Floats:
    parts = pd.Series(cells.categories, dtype=object).str.extract(f"^{_DURATION.pattern}$")
    return (parts.astype(float).fillna({0: 0}).to_numpy() @ [86400, 3600, 60, 1])[cells.codes]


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


def in_seconds(name: str, cells: pd.Categorical, usual_order: str = "") -> Floats:
    """Since 1970, or for a time of day, since midnight. NaN for anything else."""
    texts = pd.Series(cells.categories, dtype=object)
    is_clock = texts.str.match(r"\d\d?:").astype(bool)
    is_date = texts.map(_DATE.fullmatch).notna() & ~is_clock
    seconds = np.full(len(texts), np.nan)
    seconds[is_clock] = as_numbers(pd.to_timedelta(texts[is_clock], errors="coerce"))[0]
    order = order_of(texts) or usual_order
    if not order and not (parts := _days_and_months(texts).query("first != second")).empty:
        raise DataError(
            f"In {quoted(name)}, {quoted(texts[parts.index[0]])} could begin with the day or with "
            "the month. Write its dates as 2024-01-31, or leave the column out."
        )
    day_first = order == "day first"
    dates = pd.to_datetime(
        texts[is_date], format="mixed", dayfirst=day_first, errors="coerce", utc=True
    )
    seconds[is_date] = as_numbers(dates)[0]
    return seconds[cells.codes]


def written_time(seconds: float) -> str:
    """The reverse of `in_seconds`."""
    text = str(np.datetime64(round(seconds), "s")).replace("T", " ")
    return text[11:] if 0 <= seconds < 86_400 else text.removesuffix(" 00:00:00")


def order_of(texts: Iterable[str]) -> str:
    """Gives "day first" or "month first", if some date proves it."""
    parts = _days_and_months(pd.Series(texts, dtype=object))
    if (parts["second"] > 12).any():
        return "month first"
    return "day first" if ((parts["first"] > 12) | (parts["mark"] == ".")).any() else ""


def _days_and_months(texts: pd.Series) -> pd.DataFrame:
    parts = texts.str.extract(r"^(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)\2\d").dropna()
    return parts.astype({"first": int, "second": int})
