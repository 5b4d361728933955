"""One column of cells, seen as numbers or as text."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polycode.arrays import Bools, Floats, Ints
from polycode.data.reading.dates import are_dates, are_durations, durations_in_seconds, in_seconds
from polycode.data.reading.numbers import MISSING, is_no_number, is_number, parse_numbers
from polycode.names import tidy

Purpose = Literal["identifier", "ignored", "time", "duration"]
_SAMPLE = 40
_WITH_UNIT = re.compile(r"-?\d++(?:[.,]\d++ ?| )((?:[^\W\d]|[°/]){1,8})")


@dataclass(frozen=True, eq=False)
class TableColumn:
    """`cells` are text as typed, or numbers from a format that has no other kind.

    `nominal` is what the file itself declares, if anything. `typed` fetches the text of numbers
    that were parsed as they were read. The file may also declare a `purpose`, and `known_values`
    that are no marks for a gap, although they look like one.
    """

    name: str
    cells: pa.ChunkedArray | Floats
    decimal: str = "."
    nominal: bool | None = None
    typed: Callable[[], pa.ChunkedArray] | None = None
    purpose: Purpose | None = None
    known_values: frozenset[str] = frozenset()
    # For dates that could be read either way: the first file's "day first" or "month first".
    date_order: str = ""

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def as_typed(self) -> pa.ChunkedArray | Floats:
        return self.typed() if self.typed else self.cells

    def cell(self, row: int) -> str:
        value = self.as_typed[int(row)]
        return _written(value) if isinstance(self.as_typed, np.ndarray) else tidy(value.as_py())

    @cached_property
    def parsed(self) -> tuple[Floats, Bools]:
        """The numbers, and which cells are neither a number nor a mark for a missing one."""
        if isinstance(self.cells, np.ndarray):
            return self.cells, np.zeros(len(self), dtype=bool)
        cells = self.cells
        if self.unit:
            cells = pc.replace_substring_regex(cells, rf"\s*{self.unit}\s*$", "")
        return parse_numbers(cells, self.decimal)

    @cached_property
    def unit(self) -> str:
        """The unit that follows every number, as in "39.1 mm", if there is one."""
        if isinstance(self.cells, np.ndarray) or not _WITH_UNIT.fullmatch((self.sample or [""])[0]):
            return ""
        matches = [_WITH_UNIT.fullmatch(cell) for cell in self.sample]
        units = {match[1] if match else "" for match in matches}
        # A few values that repeat, such as "5 kg" and "10 kg", are more likely categories.
        is_varied = len(set(self.sample)) > min(4, len(self) - 1)
        return units.pop() if len(units) == 1 and is_varied else ""

    @cached_property
    def sample(self) -> list[str]:
        """Cells from all over the column, without the missing ones."""
        rows = _spread_over(len(self))
        if isinstance(self.cells, np.ndarray):
            return [_written(value) for value in self.cells[rows] if not np.isnan(value)]
        cells = map(tidy, self.cells.take(rows).to_pylist())
        return [cell for cell in cells if not is_no_number(cell)]

    @cached_property
    def numeric_share(self) -> float:
        """Of the cells that are not missing."""
        if isinstance(self.cells, np.ndarray):
            return float(not np.isnan(self.cells).all())
        if not self.unit and sum(map(is_number, self.sample)) < 0.3 * len(self.sample):
            return 0.0
        values, odd = self.parsed
        n_numbers, n_odd = int(np.count_nonzero(~np.isnan(values))), int(np.count_nonzero(odd))
        return n_numbers / max(n_numbers + n_odd, 1)

    @cached_property
    def is_numeric(self) -> bool:
        if self.nominal is not None:
            return not self.nominal
        if self.numeric_share in (0, 1):
            return self.numeric_share == 1
        # A few codes such as 2, 3, 4 and "5 or more" are categories. A stray word is a slip.
        odd = self.parsed[1]
        repeats = np.count_nonzero(odd) > 2 * len(np.unique(self.text.codes[odd]))
        return self.numeric_share >= 0.75 and not (repeats and len(self.text.categories) <= 12)

    @cached_property
    def finite(self) -> Floats:
        values = self.parsed[0]
        known = np.isfinite(values)
        return values if known.all() else values[known]

    def _first_finite(self, count: int) -> Floats:
        """Spares most long columns a copy."""
        first = self.parsed[0][: 2 * count]
        known = first[np.isfinite(first)]
        return (known if len(known) >= count or len(first) == len(self) else self.finite)[:count]

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and _all_whole(self._first_finite(100)) and _all_whole(self.finite)

    @cached_property
    def n_distinct(self) -> int:
        """Exact, but for fractional numbers, of which only the first 10,000 are counted."""
        if self.is_numeric:
            return len(np.unique(self.finite if self.is_whole else self._first_finite(10_000)))
        if len(self) > 10_000 and (raw := pc.count_distinct(self.cells).as_py()) > 10_000:
            return int(raw)
        return sum(name not in ("", "?") for name in self.text.categories)

    @cached_property
    def text(self) -> pd.Categorical:
        """Every cell as typed, the empty ones too."""
        if isinstance(cells := self.as_typed, np.ndarray):
            values, codes = np.unique(cells, return_inverse=True)
            typed = [_written(value) for value in values]
        else:
            encoded = pc.dictionary_encode(cells.combine_chunks())
            typed = [tidy(cell) for cell in encoded.dictionary.to_pylist()]
            codes = np.asarray(encoded.indices)
        merged, names = pd.factorize(np.array(typed, dtype=object), sort=True)
        return pd.Categorical.from_codes(merged[codes], names)

    def as_numbers(self) -> Floats:
        if self.holds_durations and not self.is_numeric:
            return durations_in_seconds(self.text)
        if self.holds_times and not self.is_numeric:
            return in_seconds(self.name, self.text, self.date_order)
        values = self.parsed[0]
        infinite = np.isinf(values)
        return np.where(infinite, np.nan, values) if infinite.any() else values

    @property
    def gap_marks(self) -> frozenset[str]:
        return MISSING - self.known_values

    def as_categories(self) -> pd.Categorical:
        return self.text.remove_categories(self.text.categories.intersection([*self.gap_marks]))

    def as_ids(self) -> np.ndarray | pd.Series:
        if isinstance(cells := self.as_typed, np.ndarray):
            return np.asarray(self.text)
        return cells.to_pandas().str.strip()

    @property
    def is_percent(self) -> bool:
        is_text = not isinstance(self.cells, np.ndarray)
        return is_text and {cell[-1] for cell in self.sample} == {"%"}

    @property
    def holds_times(self) -> bool:
        if self.purpose == "time":
            return True
        return not self.is_numeric and are_dates(self.sample) and not self.holds_durations

    @cached_property
    def holds_durations(self) -> bool:
        if self.purpose or self.nominal or self.is_numeric:
            return self.purpose == "duration"
        return are_durations(self.sample)


@lru_cache(maxsize=1)
def _spread_over(n_rows: int) -> Ints:
    return np.unique(np.linspace(0, n_rows - 1, _SAMPLE).astype(int))


def _all_whole(values: Floats) -> bool:
    return bool(np.all(values == np.rint(values)))


def _written(value: float) -> str:
    return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")
