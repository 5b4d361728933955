"""What every reader gives: named columns of cells, before any has a role."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from numbers import Integral

import numpy as np
import pyarrow as pa

from polycode.arrays import Bools, Ints, Matrix
from polycode.checks import listed
from polycode.data.errors import DataError, Note, counted
from polycode.data.reading.column import TableColumn
from polycode.data.reading.limits import require_shape
from polycode.names import quoted, tidy

# A row's line in the file, and its cells.
Record = tuple[int, list[str]]
ColumnName = str | int


@dataclass(frozen=True)
class Format:
    """How a file is written. Whatever is None is worked out from the content.

    The rest is for a second file: the first one's column names and categories, which tell a header
    from data, and its decimal mark, code page and sheet, for where this file leaves them open.
    """

    member: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    decimal: str | None = None
    expected: tuple[str, ...] = ()
    known_values: frozenset[str] = frozenset()
    usual_decimal: str | None = None
    is_second: bool = False
    usual_code_page: str | None = None
    usual_sheet: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """`lines` has each row's line in the file. `targets` are columns that the file calls labels.

    In a table that `omits_zeros`, a column that never appears is zero throughout. `members` and
    `sheets` are the choices that the file offers, with the one that was read first.
    """

    columns: tuple[TableColumn, ...]
    lines: Ints
    has_names: bool
    notes: tuple[Note, ...] = ()
    targets: tuple[int, ...] = ()
    why_targets: str = ""
    omits_zeros: bool = False
    members: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    # The one that the user chose, if any.
    encoding: str | None = None
    # A flaw of the file that may well be the cause, if the table then cannot be used.
    flaw: str = ""
    # Features beside the `columns`, with a column for each libsvm index from 0.
    sparse: Matrix | None = None

    def spelled_out(self) -> Table:
        """With any sparse features as columns."""
        if (X := self.sparse) is None:
            return self
        require_shape(X.shape[0], X.shape[1] + len(self.columns) - 1)
        cells = X.toarray(order="F")
        features = (
            TableColumn(f"feature {index}", cells[:, index], nominal=False)
            for index in range(0 if cells[:, 0].any() else 1, X.shape[1])
        )
        return replace(self, columns=(*self.columns, *features), sparse=None)

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, name: ColumnName) -> TableColumn:
        """By its name, in any case, or by its position from 0."""
        if isinstance(name, Integral) and not isinstance(name, bool):
            if not -len(self.names) <= int(name) < len(self.names):
                raise DataError(f"There is no such column: the table has only {len(self.names)}.")
            return self.columns[name]
        if (text := tidy(str(name))) in self.names:
            return self.columns[self.names.index(text)]
        for column in self.columns:
            if tidy(column.name).casefold() == text.casefold():
                return column
        known = listed(map(quoted, self.names), 12)
        raise DataError(f"There is no column called {quoted(name)}. The columns are {known}.")

    def place(self, row: int) -> str:
        return f"{'row' if self.sheets else 'line'} {self.lines[row]}"

    def first_of(self, column: TableColumn, rows: Bools) -> str:
        """For a message: the first of these cells, and where it is."""
        row = int(rows.argmax())
        return f"{quoted(column.cell(row))} on {self.place(row)}"

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            if not self.flaw:
                raise
            raise DataError(f"{error} {self.flaw}") from error

    def after(self, notes: Iterable[Note]) -> Table:
        """With these notes first."""
        return replace(self, notes=(*notes, *self.notes))


def ragged(record: Record, width: int) -> DataError:
    line, cells = record
    return DataError(
        f"The table is ragged: line {line} has {counted(len(cells), 'field')} where the others "
        f"have {width}. Look there for a stray or missing separator or quote."
    )


def unnamed(place: int) -> str:
    return f"column {place + 1}"


def distinct_names(names: Sequence[str]) -> list[str]:
    """Empty names become "column 3", and repeated ones "x (2)"."""
    found: dict[str, None] = {}
    copies: dict[str, int] = {}
    for place, given in enumerate(names):
        name = stem = given or unnamed(place)
        while name in found:
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem} ({copies[stem]})"
        found[name] = None
    return list(found)


def gathered(records: Iterable[Record], width: int) -> tuple[list[pa.ChunkedArray], Ints]:
    """Rows of exactly `width` cells as columns, and their lines. Few are Python objects at once."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    lines: list[int] = []
    records = iter(records)
    while batch := list(islice(records, max(200, 200_000 // width))):
        lines += [line for line, _ in batch]
        require_shape(len(lines), width)
        cells = pa.array(list(chain.from_iterable(row for _, row in batch)), pa.string())
        by_column = cells.take(np.arange(len(cells)).reshape(-1, width).T.ravel())
        for place, chunk in enumerate(chunks):
            chunk.append(by_column.slice(place * len(batch), len(batch)))
    return [pa.chunked_array(one, pa.string()) for one in chunks], np.array(lines, dtype=np.int64)
