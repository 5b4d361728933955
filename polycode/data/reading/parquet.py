"""Parquet files, which declare their columns' names and types."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polycode.checks import listed
from polycode.data.errors import DataError, Note
from polycode.data.reading.column import TableColumn
from polycode.data.reading.limits import require_bytes, require_shape
from polycode.data.reading.table import Table, distinct_names
from polycode.names import quoted, tidy
from polycode.tables import as_numbers

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")
_UNSUPPORTED = re.compile(r"(?i)not (yet )?(implemented|supported)|(en|de)crypt")


def read_parquet(raw: bytes) -> Table:
    try:
        return _as_table(_within_limits(raw))
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, AttributeError) as error:
        if isinstance(error, NotImplementedError) or _UNSUPPORTED.search(str(error)):
            raise DataError(f"This form of Parquet cannot be read: {quoted(error)}.") from error
        raise DataError("This Parquet file is damaged or cut short, and cannot be read.") from error


def _within_limits(raw: bytes) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(raw))
    require_shape(file.metadata.num_rows, file.metadata.num_columns)
    batches, size = [], 0
    for batch in file.iter_batches(batch_size=4096):
        # A number takes 8 bytes here, and can take 2 in a text file.
        require_bytes((size := size + batch.nbytes) // 4)
        batches.append(batch)
    if not batches:
        raise DataError("The file has no rows of data.")
    return pa.Table.from_batches(batches, file.schema_arrow)


def _as_table(table: pa.Table) -> Table:
    given = list(zip(map(tidy, table.column_names), table.columns, strict=True))
    # pandas stores its index last, where a label would stand. In a CSV file it comes first.
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    given.sort(key=lambda pair: pair[0] not in index)
    names = distinct_names([_PANDAS_INDEX.sub("index", name) for name, _ in given])
    columns, unread = [], []
    for name, (own, cells) in zip(names, given, strict=True):
        if (column := _column(name, cells)) is None:
            unread.append(quoted(name))
        else:
            columns.append(
                replace(column, purpose="identifier") if _PANDAS_INDEX.fullmatch(own) else column
            )
    notes = [Note("This is a Parquet file, which declares its columns.")]
    flaw = f"Columns of lists or of raw bytes were left out: {listed(unread)}." if unread else ""
    if not columns:
        raise DataError(f"This file has no column that can be read. {flaw}".strip())
    notes += [Note(flaw, doubt=True)] if flaw else []
    return Table(tuple(columns), np.arange(len(table)) + 1, True, tuple(notes), flaw=flaw)


def _column(name: str, cells: pa.ChunkedArray) -> TableColumn | None:
    """Whole numbers become text, so that a long identifier keeps its digits."""
    if pa.types.is_floating(cells.type):
        return TableColumn(name, cells.cast(pa.float64()).to_numpy())
    if pa.types.is_duration(cells.type):
        return TableColumn(name, as_numbers(cells.to_pandas())[0], purpose="duration")
    if pa.types.is_boolean(cells.type):
        cells = pc.if_else(cells, "True", "False")
    try:
        text = pc.fill_null(cells.cast(pa.string()), "")
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
    is_time = pa.types.is_temporal(cells.type)
    nominal = True if pa.types.is_dictionary(cells.type) else None
    return TableColumn(name, text, nominal=nominal, purpose="time" if is_time else None)
