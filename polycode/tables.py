"""Tables from pandas, polars or pyarrow, and the numbers and times in their columns."""

from __future__ import annotations

import datetime
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from polycode.arrays import Floats

_GAPS = ("", "?", "-", "na", "n/a", "nan", "nat", "none", "null", "<na>")
_NO_SUCH_TYPE = (ValueError, OverflowError, NotImplementedError)
_ISO_DATE = r"\d{4}-\d\d-\d\d"


class SparseTable(sparse.csr_array):
    """Sparse rows that can be counted and picked as a DataFrame's are. Any part stays sparse."""

    is_table = True

    def __len__(self) -> int:
        return int(self.shape[0])

    def __array__(self, *_: Any, **__: Any) -> Any:
        """One object, like any sparse array. NumPy would else take it for a sequence of rows."""
        whole = np.empty((), dtype=object)
        whole[()] = sparse.csr_array(self)
        return whole

    @property
    def iloc(self) -> SparseTable:
        return self

    def take(self, rows: Any, axis: int = 0) -> SparseTable:
        """scikit-learn asks this of whatever has `iloc`."""
        return self[:, rows] if axis else self[rows]


def stacked_rows(first: Any, second: Any) -> Any:
    if isinstance(first, pd.DataFrame):
        return pd.concat([first, second])
    return SparseTable(sparse.vstack([first, second], format="csr"))


def count_gaps(table: Any) -> pd.Series:
    """For each column. Sparse rows have none."""
    return table.isna().sum() if isinstance(table, pd.DataFrame) else pd.Series()


def as_pandas(table: Any) -> Any:
    """Another library's table or column as pandas's. Anything else is returned as it is."""
    if isinstance(table, pd.DataFrame | pd.Series | np.ndarray):
        return table
    if isinstance(table, pa.RecordBatch | pa.RecordBatchReader):
        table = pa.table(table)
    elif isinstance(table, pa.Array):
        table = pa.chunked_array([table])
    found = nw.from_native(table, pass_through=True, allow_series=True)
    if isinstance(found, nw.LazyFrame):
        found = found.collect()
    if isinstance(found, nw.Series):
        return _column(found)
    if not isinstance(found, nw.DataFrame):
        return table
    try:
        return found.to_pandas()
    except _NO_SUCH_TYPE:
        return pd.DataFrame({column.name: _column(column) for column in found.iter_columns()})


def _column(values: Any) -> pd.Series:
    """A type that pandas lacks, such as Int128, goes by way of Python's own values."""
    with suppress(*_NO_SUCH_TYPE):
        return values.to_pandas()
    try:
        return pd.Series(values.to_list(), name=values.name)
    except _NO_SUCH_TYPE as error:
        raise ValueError(f"The column {values.name!r} cannot be used: {error}.") from error


def indexed_by_name(table: Any) -> Any:
    """A table with no index of its own gets its first column as one, if that is text."""
    table = as_pandas(table)
    if isinstance(table, pd.DataFrame) and isinstance(table.index, pd.RangeIndex) and table.size:
        names = table.iloc[:, 0]
        if table.shape[1] > 1 and names.is_unique and all(isinstance(n, str) for n in names):
            return table.set_index(table.columns[0])
    return table


def as_numbers(values: pd.Series) -> tuple[Floats, pd.Series]:
    """Each value as a float, with times in seconds; and the values that are neither, nor gaps."""
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.start_time
    if values.dtype.kind == "M":
        values = pd.to_datetime(values, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
    if values.dtype.kind == "m":
        values = values.dt.total_seconds()
    if values.dtype.kind in "biuf":
        return values.to_numpy(dtype=float, na_value=np.nan), values.iloc[:0]
    try:
        codes, distinct = pd.factorize(values.to_numpy(dtype=object))
    except TypeError as error:
        raise ValueError(
            f"The column {values.name!r} holds lists or records. Give each of their parts a column."
        ) from error
    numbers, is_gap = _parsed(pd.Series(distinct, dtype=object))
    is_stray = np.r_[np.isnan(numbers) & ~is_gap, False]
    return np.r_[numbers, np.nan][codes], values[is_stray[codes]]


def _parsed(values: pd.Series) -> tuple[Floats, Any]:
    is_text = np.array([isinstance(value, str) for value in values], dtype=bool)
    numbers, is_gap = np.full(len(values), np.nan), np.zeros(len(values), dtype=bool)
    numbers[~is_text] = [_number(value) for value in values[~is_text]]
    if is_text.any():
        texts = values[is_text].str.strip()
        found = np.array(pd.to_numeric(texts, errors="coerce"), dtype=float)
        if (is_date := texts.str.match(_ISO_DATE).to_numpy(dtype=bool)).any():
            times = pd.to_datetime(texts[is_date], format="ISO8601", errors="coerce", utc=True)
            found[is_date] = as_numbers(times)[0]
        numbers[is_text], is_gap[is_text] = found, texts.str.lower().isin(_GAPS)
    return numbers, is_gap


def _number(value: Any) -> float:
    if isinstance(value, datetime.date | np.datetime64):
        return float(pd.Timestamp(value).timestamp())
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return float(pd.Timedelta(value).total_seconds())
    if isinstance(value, datetime.time):
        return 3600 * value.hour + 60 * value.minute + value.second + value.microsecond / 1e6
    return float(value) if isinstance(value, Real | Decimal | np.bool_) else np.nan
