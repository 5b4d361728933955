"""The largest input that is read. `docs/data.md` states the same figures."""

from __future__ import annotations

from typing import IO

from polycode.data.errors import DataError

MAX_BYTES = 256_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 20_000
MAX_SPARSE_COLUMNS = 2**24
MAX_CELLS = 130_000_000
LONGEST_LINE = 4_000_000
# A sheet is laid out in full, from A1 to its last cell, at 40 bytes a cell.
MAX_EXTENT = 30_000_000
MAX_CLASSES = 2_000


def require_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise DataError(f"The data are larger than the limit of {MAX_BYTES // 10**6} MB unpacked.")


def require_shape(n_rows: int, n_columns: int) -> None:
    for count, most, what in [
        (n_rows, MAX_ROWS, "rows"),
        (n_columns, MAX_COLUMNS, "columns"),
        (n_rows * n_columns, MAX_CELLS, "cells"),
    ]:
        if count > most:
            raise DataError(f"The table has more than the limit of {most:,} {what}.")


def require_extent(n_rows: int, n_columns: int) -> None:
    if n_rows * n_columns > MAX_EXTENT:
        raise DataError(
            f"A sheet reaches to row {n_rows:,} and column {n_columns:,}, past the limit of "
            f"{MAX_EXTENT:,} cells. Delete any stray cells, or save the table as CSV."
        )


def read_within_limit(stream: IO[bytes]) -> bytes:
    """A packed file can lie about its size, so the bytes are counted as they come."""
    blocks: list[bytes] = []
    total = 0
    while block := stream.read(1 << 24):
        total += len(block)
        require_bytes(total)
        blocks.append(block)
    return b"".join(blocks)
