"""Several columns that together hold the label: label sets, grades or rankings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from polycode.arrays import Floats
from polycode.data.errors import quoted
from polycode.data.reading.column import TableColumn
from polycode.data.reading.table import Table

_PREFIXED = re.compile(r"(?i)(label|class|target|tag|rank|grade|relevance)([ _:.-]?).+")
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0, "": np.nan, "?": np.nan, "na": np.nan}
_SAMPLE_ROWS = 1000
_WIDEST_SEARCHED = 60


@dataclass(frozen=True)
class Block:
    """It is taken as the label unless a single column has more than its `points`."""

    places: tuple[int, ...]
    reason: str
    points: float


def as_grades(column: TableColumn) -> Floats | None:
    """Its numbers, with yes and no as 1 and 0. None if it holds anything else."""
    if column.numeric_share == 1:
        return column.as_numbers()
    if column.n_distinct > len(_TRUTHS):
        return None
    words = [name.lower() for name in column.text.categories]
    if not {*words} <= {*_TRUTHS}:
        return None
    return np.array([_TRUTHS[word] for word in words])[column.text.codes]


def is_flag(column: TableColumn) -> bool:
    if column.n_distinct != 2 or column.nominal is False or column.numeric_share < 1:
        return False
    return bool(np.isin(column.finite, (0, 1)).all())


def share_of_rankings(columns: Sequence[TableColumn]) -> float:
    """Of rows that hold the places 1 to n once each, with gaps for the rest. Or 0 to n - 1.

    Ties are allowed if nearly all rows then hold a ranking, and chance would not give that.
    """
    if not all(one.is_numeric and 2 <= one.n_distinct < 2 * len(columns) for one in columns):
        return 0.0
    rows = _first_rows(columns)
    if (least := np.fmin.reduce(rows, axis=None)) not in (0, 1):
        return 0.0
    strict = _share_ranked(rows - least + 1, ["ordinal"])
    if strict > 0.8 or (least == 0 and np.nanmax(rows) < 2):
        return strict
    rows, ties = rows - least + 1, ["dense", "min", "average"]
    by_chance = _share_ranked(np.random.default_rng(0).permuted(rows, axis=0), ties)
    share = _share_ranked(rows, ties)
    return share if share > 0.98 and (share - by_chance) * len(rows) > 6 else strict


def _share_ranked(rows: Floats, methods: Sequence[str]) -> float:
    known = np.nan_to_num(rows, nan=np.inf)
    ranks = (scipy.stats.rankdata(known, method, axis=1) for method in methods)
    return float(max(np.all((rows == one) | np.isnan(rows), axis=1).mean() for one in ranks))


def find_block(table: Table, usable: Sequence[int]) -> Block | None:
    found = (find(table, usable) for find in (_by_prefix, _of_rankings, _of_flags))
    return next(filter(None, found), None)


def _by_prefix(table: Table, usable: Sequence[int]) -> Block | None:
    families: dict[tuple[str, str], list[int]] = {}
    for place in usable:
        match = _PREFIXED.fullmatch(table.names[place])
        if match and as_grades(table.columns[place]) is not None:
            families.setdefault((match[1].lower(), match[2]), []).append(place)
    (prefix, mark), family = max(
        families.items(), key=lambda one: len(one[1]), default=(("", ""), [])
    )
    if not 2 <= len(family) < len(usable):
        return None
    # Names such as grade1 and Class_2nd are as often features, so they count for less.
    points = 6 if mark == ":" else 3.4 if {usable[0], usable[-1]} & {*family} else 2
    return Block(tuple(family), f"their names all begin with {quoted(prefix)}", points)


def _of_rankings(table: Table, usable: Sequence[int]) -> Block | None:
    for count in range(3, min(len(usable), _WIDEST_SEARCHED)):
        for places in (usable[-count:], usable[:count]):
            if share_of_rankings([table.columns[place] for place in places]) > 0.8:
                return Block(tuple(places), "nearly every row holds a ranking there", 3.4)
    return None


def _of_flags(table: Table, usable: Sequence[int]) -> Block | None:
    backwards = [table.columns[place] for place in reversed(usable)]
    count = next((i for i, column in enumerate(backwards) if not is_flag(column)), len(usable))
    if count < 3:
        return None
    running = _first_rows(backwards[: min(count, _WIDEST_SEARCHED)]).cumsum(axis=1)
    one_each = np.flatnonzero((running == 1).all(axis=0)) + 1
    if len(one_each) and 3 <= one_each[0] < len(usable):
        return Block(
            tuple(usable[-one_each[0] :]), "they come last, and each row has one 1 there", 3.4
        )
    if count < len(usable) and count <= max(len(usable) - count, 8):
        return Block(tuple(usable[-count:]), "they come last, and hold only 0 and 1", 3.4)
    return None


def _first_rows(columns: Sequence[TableColumn]) -> Floats:
    return np.column_stack([column.parsed[0][:_SAMPLE_ROWS] for column in columns])
