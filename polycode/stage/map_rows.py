"""The rows in the map's message: a few in full, and all the rest as columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd

from polycode.arrays import Ints
from polycode.data.reading.dates import written_time
from polycode.stage.map_messages import MapRest, MapRow

# The rest keep as many of their columns as fit in this many cells, and those with text first.
_MOST_CELLS, _LEAST_COLUMNS = 1_000_000, 8


@dataclass(frozen=True, eq=False)
class ListedRows:
    """`facts` has a list for each key that `MapRow` and `MapRest` share, with a value for each row.

    The columns named in `times` hold seconds.
    """

    ids: pd.DataFrame
    cells: pd.DataFrame
    facts: dict[str, list[Any]]
    times: Sequence[str] = ()

    def in_full(self, rows: Ints, details: Sequence[dict[str, Any]]) -> list[MapRow]:
        """`details` has the other keys of each."""
        columns = self._columns(rows, list(range(self.cells.shape[1])))
        return [
            cast(MapRow, dict(zip(columns, values, strict=True)) | detail)
            for *values, detail in zip(*columns.values(), details, strict=True)
        ]

    def rest(self, given: Ints) -> MapRest:
        """All but the rows that were `given` in full."""
        rows = np.setdiff1d(np.arange(len(self.ids)), given)
        heads = (column.dropna() for _, column in self.cells.head(100).items())
        is_number = [pd.to_numeric(head, errors="coerce").notna().all() for head in heads]
        room = max(_MOST_CELLS // max(len(rows), 1), _LEAST_COLUMNS)
        kept = sorted(np.argsort(is_number, kind="stable")[:room].tolist())
        return cast(MapRest, {"columns": kept, **self._columns(rows, kept)})

    def _columns(self, rows: Ints, kept: list[int]) -> dict[str, list[Any]]:
        cells = self.cells.iloc[rows, kept]
        times = [name for name in self.times if name in cells]
        cells = cells.assign(**{name: cells[name].map(written_time, "ignore") for name in times})
        return {
            "name": row_names(self.ids.iloc[rows]),
            "ids": plain_cells(self.ids.iloc[rows]),
            "cells": plain_cells(cells),
            **{key: [values[row] for row in rows] for key, values in self.facts.items()},
        }


def row_names(ids: pd.DataFrame) -> list[str]:
    """Such as “line 14”, or “line 14 (frog)” if the file has an identifier."""
    kind = ids.columns[0]
    return [
        f"{kind} {place}" + (f" ({others[0]})" if others and others[0] is not None else "")
        for place, *others in plain_cells(ids)
    ]


def plain_cells(table: pd.DataFrame) -> list[list[Any]]:
    return [[_plain(cell) for cell in row] for row in table.astype(object).to_numpy()]


def _plain(cell: Any) -> float | str | None:
    """As JSON can hold it. Whole numbers are shorter without their point."""
    cell = cell.item() if isinstance(cell, np.generic) else cell
    if isinstance(cell, float):
        return None if not np.isfinite(cell) else int(cell) if cell.is_integer() else cell
    # A browser would round a longer whole number, such as an identifier.
    if type(cell) is int and abs(cell) <= 2**53:
        return cell
    return None if cell is None or cell is pd.NA or cell is pd.NaT else str(cell)
