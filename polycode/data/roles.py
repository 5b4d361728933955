"""What each column is for, going by its content and its name."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from polycode.data.reading.column import TableColumn
from polycode.data.reading.table import Table, unnamed

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid)|id[ _.-].*|unnamed: [\d.]+|\.\.\.1"
    r"|(sample|case|record|serial)[ _.-]?(code )?(number|no|nr)\.?)|.*[a-z](Id|ID)"
)
# These can name measurements too, as NO does a gas.
_MAYBE_ID_NAME = re.compile(r"(?i).*(id|key)|index|idx|row([ _.-]?(number|no|names?))?|n[or]\.?|#")
_DATE_NAME = re.compile(r"(?i)(?<![a-z])(date|timestamp)(?![a-z])")


class Role(StrEnum):
    LABEL = "label"
    NUMERIC = "numeric"
    CATEGORICAL = "categorical"
    IDENTIFIER = "identifier"
    GROUP = "group"
    TIME = "time"
    SPLIT = "split"
    IGNORED = "ignored"


FEATURE_ROLES = (Role.NUMERIC, Role.CATEGORICAL)


@dataclass(frozen=True)
class Guess:
    role: Role
    reason: str
    doubt: bool = False


Roles = dict[TableColumn, Guess]
DATES = Guess(Role.IGNORED, "it holds dates or times. To learn from them, make it numeric", True)


def with_role(roles: Roles, *wanted: Role) -> list[TableColumn]:
    return [column for column, guess in roles.items() if guess.role in wanted]


def guess_role(table: Table, place: int) -> Guess:
    """Any role but that of the label."""
    column = table.columns[place]
    is_named = column.name != unnamed(place)
    if column.n_distinct == 0:
        return Guess(Role.IGNORED, "it has no values", is_named)
    if column.purpose == "time":
        return DATES
    if column.holds_durations:
        return Guess(Role.NUMERIC, "it holds durations, which are counted in seconds")
    if column.purpose:
        return Guess(Role(column.purpose), "the file says so")
    if column.is_whole == column.is_numeric and (by_name := _id_by_name(table, place)):
        return by_name
    if not column.is_numeric:
        return _of_text(column, place)
    if _DATE_NAME.search(column.name) and column.finite.min() > 20_000:
        return DATES
    could_count = column.is_whole and not (table.omits_zeros or column.unit)
    if could_count and (counter := _as_counter(column, place, is_named)):
        return counter
    unit = f", in {column.unit}" if column.unit else ""
    return Guess(Role.NUMERIC, f"its values are numbers{unit}")


def _id_by_name(table: Table, place: int) -> Guess | None:
    column = table.columns[place]
    count, share = column.n_distinct, column.n_distinct / len(column)
    if ID_NAME.fullmatch(column.name) and share >= 0.9:
        return Guess(Role.IDENTIFIER, "its name says so, and nearly every row has its own value")
    if ID_NAME.fullmatch(column.name) and count > 12:
        return Guess(Role.IDENTIFIER, "its name says so, although some rows share a value", True)
    if _MAYBE_ID_NAME.fullmatch(column.name) and count == len(column) > 2 and place == 0:
        return Guess(Role.IDENTIFIER, "its name says so, and every row has its own value")
    if (
        place == 0
        and table.has_names
        and column.name == unnamed(0)
        and share >= (0.2 if column.is_numeric else 0.9)
        and count > 3
    ):
        return Guess(
            Role.IDENTIFIER,
            "it comes first and has no name, like row names from R or pandas",
            share < 0.9,
        )
    return None


def _of_text(column: TableColumn, place: int) -> Guess:
    if column.nominal:
        if column.n_distinct >= 0.9 * len(column) >= 18:
            return Guess(Role.IDENTIFIER, "nearly every row has a value of its own")
        return Guess(Role.CATEGORICAL, "the file declares it nominal")
    if not (column.sample or len(column.as_categories().categories)):
        return Guess(Role.IGNORED, "it has no values")
    if column.holds_times:
        return DATES
    mixed = column.numeric_share > 0.4
    kind = "it mixes numbers and text" if mixed else "it is text"
    if column.n_distinct >= max(0.9 * len(column), 5):
        unsure = place > 0 or mixed or all(cell[0].isdigit() for cell in column.sample)
        return Guess(Role.IDENTIFIER, f"{kind}, and nearly every row has its own value", unsure)
    unsure = column.n_distinct > (6 if mixed else max(100, len(column) / 3))
    return Guess(Role.CATEGORICAL, f"{kind}, with {column.n_distinct:,} different values", unsure)


def _as_counter(column: TableColumn, place: int, is_named: bool) -> Guess | None:
    values, count = column.finite, len(column.finite)
    if column.n_distinct < 0.9 * count or count < 4:
        return None
    distinct, span = column.n_distinct == count, float(values.max()) - float(values.min()) + 1
    leading = place == 0 and not is_named
    if distinct and span == count and (count >= 20 or (place == 0 and values.min() in (0, 1))):
        first, last = int(values.min()), int(values.max())
        return Guess(Role.IDENTIFIER, f"it numbers the rows from {first} to {last}", is_named)
    if count < 20 or place > 0:
        return None
    if np.all(values[1:] > values[:-1]) and (leading or span < 3 * count):
        return Guess(Role.IDENTIFIER, "it rises with every row, like a row number with gaps", True)
    own = "it comes first, and has its own whole number in nearly every row"
    if leading and (np.median(values) >= 10_000 or (distinct and span < 10 * count)):
        return Guess(Role.IDENTIFIER, own, True)
    return Guess(Role.NUMERIC, f"but {own}, as an identifier would", True) if distinct else None
