"""A column that says which rows are for training, and which for testing."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from polycode.arrays import Bools
from polycode.checks import listed
from polycode.data.errors import DataError
from polycode.data.reading.column import TableColumn
from polycode.data.reading.table import Table
from polycode.data.roles import Guess, Role, column_with
from polycode.names import quoted

# In this order: rows for validation are trained on, unless they are all that there is to test.
_PARTS = [
    re.compile(rf"(?i)(?:(?:is|in|for)[ _.-]?)?(?:{words})(?:[ _.-]?(?:set|data|split|flag))?")
    for words in (
        "train|training|trn|learn|learning|calibration",
        "val|valid|validation|validate|dev|development",
        "test|testing|tst|eval|evaluation|holdout|hold[ _-]out|held[ _-]?out",
    )
]
# Alone, these words name many things: a medical test, a course of training, a valid entry.
_PLAIN_WORD = re.compile(r"(?i)(?!train$|holdout$)[a-z]+|is[ _.-]?valid")
_YES, _NO = {"1", "true", "t", "yes", "y"}, {"0", "false", "f", "no", "n"}


def guess_split(table: Table, guesses: list[Guess], chosen: Mapping[int, Role]) -> None:
    """Before the label is guessed, since a split looks just like one."""
    if Role.SPLIT in chosen.values():
        return
    for place, column in enumerate(table.columns):
        is_free = place not in chosen and place not in table.targets
        if is_free and guesses[place].role.is_feature and _names_a_split(column):
            guesses[place] = Guess(Role.SPLIT, "it marks rows for training and for testing")
            return


def rows_to_test(table: Table, roles: Mapping[str, Guess], kept: Bools) -> Bools | None:
    if (column := column_with(table, roles, Role.SPLIT)) is None:
        return None
    is_test = _is_test(column)[kept]
    # As in a competition's file, whose rows to test have no labels.
    return is_test if 0 < is_test.sum() < len(is_test) else None


def _names_a_split(column: TableColumn) -> bool:
    is_flag = _part_of(column.name) is not None
    if not 2 <= (column.n_distinct if is_flag or not column.is_numeric else 0) <= 4:
        return False
    if _values(column) <= _YES | _NO and _PLAIN_WORD.fullmatch(column.name):
        return bool(re.match(r"(is|in|for)T", column.name)) and _parts(column) is not None
    return _parts(column) is not None


def _is_test(column: TableColumn) -> Bools:
    """A row with a gap is for training."""
    if (parts := _parts(column)) is None:
        raise DataError(
            f"{quoted(column.name)} cannot be the split. It should say “train” or “test”, or have "
            f"a name such as “is_test” over 0 and 1, but it has "
            f"{listed(map(quoted, sorted(_values(column))), 4)}."
        )
    return np.equal(parts, max(parts))[column.text.codes]


def _values(column: TableColumn) -> set[str]:
    return {value.lower() for value in column.as_categories().categories}


def _part_of(text: str) -> int | None:
    return next((part for part, words in enumerate(_PARTS) if words.fullmatch(text)), None)


def _parts(column: TableColumn) -> list[int] | None:
    """For each of the column's different cells, its place in `_PARTS`."""
    values, named = _values(column), _part_of(column.name)
    if named is not None and values <= _YES | _NO:
        known = dict.fromkeys(_YES, named) | dict.fromkeys(_NO, 0 if named else 2)
    else:
        known = {value: part for value in values if (part := _part_of(value)) is not None}
    used = {known.get(value) for value in values}
    if None in used or 0 not in used or len(used) < 2:
        return None
    return [known.get(value.lower(), 0) for value in column.text.categories]
