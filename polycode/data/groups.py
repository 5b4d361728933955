"""The columns by which rows are held out.

A group or a time says whose rows they are: a patient's, a speaker's, a day's. A split says which
are for training, and which for testing.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Bools, Floats, Ints, dense_view
from polycode.checks import listed
from polycode.data.errors import DataError
from polycode.data.reading.column import TableColumn
from polycode.data.reading.table import Table
from polycode.data.roles import FEATURE_ROLES, ID_NAME, Guess, Role, Roles, with_role
from polycode.names import quoted
from polycode.splitting.grouping import as_codes, can_be_held_out
from polycode.splitting.runs import periods_of, scaled

_PEOPLE = (
    "subject|patient|participant|speaker|person|individual|user|volunteer|donor|writer|signer"
    "|respondent|proband|customer|student|household"
)
# These can name a kind as well as an individual, so the name alone is not enough.
_THINGS = (
    "author|actor|player|driver|client|child|family|animal|mouse|rat|cow|bird|fish|plant|tree"
    "|specimen|slide|batch|session|recording|video|trial|run|series|sequence|track|trip|device"
    "|machine|engine|unit|site|cluster|group"
)
_SUBJECT = re.compile(
    rf"(?i)(?:id[ _.-])?(?:({_PEOPLE}|subj|usubj|fold|kfold)|({_THINGS}))"
    r"(?:[ _.-]?(id|no|nr|num|number|code|name|index|key|#)\.?)?"
)
_PLURALS = {"person": "people", "child": "children", "family": "families", "mouse": "mice"}
_PLURALS |= {"fish": "fish", "series": "series", "batch": "batches"}
_PLURALS |= dict.fromkeys(["subj", "usubj"], "subjects")
# The end of a part of an id, as in 309_1, S07-left-2 or 309a.
_ID_PART = r"(?:[\W_]*[^\W_]*?(?:\d+|[^\W_](?![^\W_])))"
_MOST_PARTS, _MOST_CANDIDATES, _MOST_FEATURES, _MOST_PAIRS = 4, 20, 100, 1000
_LEAST_GROUPS, _MANY_GROUPS = 3, 8
# In a wider table, numbers in the middle are measurements.
_NARROW = 40
# How far apart a group's rows are, as a share of how far they are from the next group's.
_ALIKE, _VERY_ALIKE = 0.85, 0.6

# In this order: rows for validation are trained on, unless they are all that there is to test.
_SPLIT_PARTS = [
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


def subjects_of(name: str) -> str:
    """What a column's groups are, such as "patients"."""
    if not (match := _SUBJECT.fullmatch(name)) or "fold" in name.lower():
        return f"groups of {quoted(name)}"
    noun = (match[1] or match[2]).lower()
    return _PLURALS.get(noun, f"{noun}s")


def names_subjects(column: TableColumn) -> bool:
    """Whether its name alone says that it holds groups."""
    named = _SUBJECT.fullmatch(column.name)
    return bool(named and (named[1] or named[3]) and column.n_distinct >= _LEAST_GROUPS)


def group_names(column: TableColumn, y: Ints, kept: Bools) -> pd.Categorical:
    """Each row's group. If nearly every row has its own id, a stem that they share is the group."""
    whole = column.as_categories()[kept]
    if len(whole.categories) < 0.9 * len(column):
        return whole
    return next((stems for stems in _stems(whole) if _are_groups(stems.codes, y)), whole)


def guess_group(
    table: Table, roles: Roles, free: Collection[TableColumn], y: Ints, kept: Bools
) -> None:
    """Of the `free` columns, the likeliest to name a subject. `y` has the kept rows' classes."""
    if with_role(roles, Role.GROUP, Role.TIME):
        return
    features, found = with_role(roles, *FEATURE_ROLES), []
    for column in _candidates(table, roles, free):
        names, others = group_names(column, y, kept), [one for one in features if one is not column]
        if not others or not _are_groups(names.codes, y):
            continue
        used = others[:: len(others) // _MOST_FEATURES + 1]
        if case := _case(column, names, y, _spread_within(names.codes, y, used, kept)):
            # Of a patient and a visit, the patient: holding that out holds out the visits too.
            found.append((case.doubt, len(names.categories), table.columns.index(column), case))
    if found:
        *_, place, case = min(found)
        roles[table.columns[place]] = case


def subjects_in(
    roles: Roles, dates: Sequence[TableColumn], X: pd.DataFrame, strata: Ints, kept: Bools
) -> pd.Series | None:
    """Each row's group or period. One of the `dates` gets the role of the time if it matters."""
    if (column := _column_with(roles, Role.GROUP, Role.TIME)) is not None:
        if roles[column].role is Role.GROUP:
            found: Any = _without_gaps(group_names(column, strata, kept), X)
        else:
            found = periods_of(as_codes(X), strata, _times(column)[kept], always=True)
        if not can_be_held_out(pd.factorize(found, use_na_sentinel=False)[0], strata):
            raise DataError(
                f"Rows cannot be held out by {quoted(column.name)}, because most classes would "
                "then have none left to learn from. Give it another role."
            )
        return pd.Series(found, name=column.name)
    for column in dates[:3]:
        # Dates that could be read in two ways give no order.
        with suppress(DataError):
            found = periods_of(as_codes(X), strata, _times(column)[kept])
            if found is not None and can_be_held_out(found, strata):
                roles[column] = Guess(Role.TIME, "rows that are close in time are alike")
                return pd.Series(found, name=column.name)
    return None


def _without_gaps(names: pd.Categorical, X: pd.DataFrame) -> pd.Categorical:
    """A row of no known group may be a held-out subject's, so it joins the row most like it."""
    codes, is_gap = names.codes.copy(), names.codes < 0
    if is_gap.any() and not is_gap.all():
        from sklearn.metrics import pairwise_distances_argmin

        Z = scaled(dense_view(as_codes(X)))
        codes[is_gap] = codes[~is_gap][pairwise_distances_argmin(Z[is_gap], Z[~is_gap])]
    return pd.Categorical.from_codes(codes, names.categories)


def _times(column: TableColumn) -> Floats:
    if not (column.is_numeric or column.holds_times):
        raise DataError(f"{quoted(column.name)} cannot be the time: it holds no dates or numbers.")
    return column.as_numbers()


def _candidates(table: Table, roles: Roles, free: Collection[TableColumn]) -> list[TableColumn]:
    def is_named(column: TableColumn) -> bool:
        return bool(_SUBJECT.fullmatch(column.name) or ID_NAME.fullmatch(column.name))

    def could_be(place: int, column: TableColumn) -> bool:
        if (role := roles[column].role) is not Role.NUMERIC:
            return role in (Role.CATEGORICAL, Role.IDENTIFIER)
        count = len(table.columns)
        is_placed = (count <= _NARROW or not 3 <= place < count - 3) and not table.omits_zeros
        if ID_NAME.fullmatch(column.name):
            return True
        return (is_placed or is_named(column)) and column.is_whole and not column.unit

    found = [one for at, one in enumerate(table.columns) if one in free and could_be(at, one)]
    return sorted(found, key=is_named, reverse=True)[:_MOST_CANDIDATES]


def _case(column: TableColumn, names: pd.Categorical, y: Ints, spread: float) -> Guess | None:
    count, named = len(names.categories), _SUBJECT.fullmatch(column.name)
    shared = f"its {count:,} values each have several rows"
    if column.n_distinct >= 0.9 * len(column):
        if count < _MANY_GROUPS and spread > _ALIKE:
            return None
        example = quoted(names.dropna()[0])
        return Guess(Role.GROUP, f"its ids share {count:,} beginnings, such as {example}")
    if names_subjects(column):
        return Guess(Role.GROUP, f"its name says so, and {shared}")
    if count < _MANY_GROUPS:
        return None
    has_one_class = len(np.unique(names.codes * (y.max() + 1) + y)) < 1.1 * count
    is_named = bool(named or ID_NAME.fullmatch(column.name))
    if spread > (_ALIKE if is_named or (has_one_class and y.any()) else _VERY_ALIKE):
        return None
    opening = "its name suggests it, and " if is_named else ""
    return Guess(Role.GROUP, f"{opening}{shared}, which are much alike", not is_named)


def _are_groups(groups: Ints, y: Ints) -> bool:
    known = groups >= 0
    sizes = np.bincount(groups[known], minlength=1)
    return bool(
        np.count_nonzero(sizes) >= _LEAST_GROUPS
        and sizes[sizes > 1].sum() > 0.3 * len(groups)
        # A value that most rows have is a default, and no subject.
        and sizes.max() < 0.5 * len(groups)
        and can_be_held_out(groups[known], y[known])
    )


def _stems(ids: pd.Categorical) -> Iterator[pd.Categorical]:
    """Ever longer beginnings of the ids."""
    texts = pd.Series(ids.categories, dtype=str)
    for n_parts in range(1, _MOST_PARTS + 1):
        # Most columns of ids have no parts, which a few of them show.
        pattern = rf"^((?>{_ID_PART}){{{n_parts}}})."
        if texts[:: len(texts) // 50 + 1].str.extract(pattern)[0].isna().mean() > 0.5:
            return
        stems = pd.Categorical(texts.str.extract(pattern)[0].fillna(texts))
        yield stems.take(ids.codes, allow_fill=True)


def _spread_within(groups: Ints, y: Ints, features: Sequence[TableColumn], kept: Bools) -> float:
    """Within a class: the distance to a row of the same group, over that to one of the next.

    The next, because rows with the same measurement are alike too, but so are those with nearly
    the same. It is 1 where there is too little to tell.
    """
    rng = np.random.default_rng(0)
    order = np.lexsort([rng.random(len(y)), groups, y])
    order = order[groups[order] >= 0]
    cells = np.r_[0, np.cumsum((np.diff(groups[order]) != 0) | (np.diff(y[order]) != 0))]
    nexts = np.searchsorted(cells, cells + 1).clip(max=len(order) - 1)
    has_both = (cells[nexts] > cells) & (y[order[nexts]] == y[order])
    places = rng.permutation(np.flatnonzero((np.diff(cells) == 0) & has_both[:-1]))[:_MOST_PAIRS]
    if len(places) < 20:
        return 1.0
    chosen = np.flatnonzero(kept)[order[np.r_[places, places + 1, nexts[places]]]]
    within, between = np.transpose([_gaps(column, chosen) for column in features], (1, 0, 2)).sum(1)
    # Copies of a row say nothing about groups.
    within, between = within[within > 0], between[within > 0]
    if len(within) < 20 or np.mean(within < between) < 0.5 + 1.5 / len(within) ** 0.5:
        return 1.0
    return float(within.mean() / between.mean())


def _gaps(column: TableColumn, rows: Ints) -> Floats:
    """From the first third of the rows to the second, and to the third."""
    if not column.is_numeric:
        own, *others = column.text.codes[rows].reshape(3, -1)
        return 0.5 * (others != own)
    values = np.nan_to_num(column.parsed[0][rows], nan=column.finite[0], posinf=0, neginf=0)
    own, *others = scaled(values[:, None]).reshape(3, -1)
    return np.abs(others - own)


def guess_split(table: Table, roles: Roles, chosen: Roles) -> None:
    """Before the label is guessed, since a split looks just like one."""
    if with_role(roles, Role.SPLIT):
        return
    taken = {*chosen, *map(table.column, table.targets)}
    for column in with_role(roles, *FEATURE_ROLES):
        if column not in taken and _names_a_split(column):
            roles[column] = Guess(Role.SPLIT, "it marks rows for training and for testing")
            return


def rows_to_test(roles: Roles, kept: Bools) -> Bools | None:
    """A row with a gap is for training."""
    if (column := _column_with(roles, Role.SPLIT)) is None:
        return None
    if (parts := _parts(column)) is None:
        raise DataError(
            f"{quoted(column.name)} cannot be the split. It should say “train” or “test”, or have "
            f"a name such as “is_test” over 0 and 1, but it has "
            f"{listed(map(quoted, sorted(_values(column))), 4)}."
        )
    is_test = np.equal(parts, max(parts))[column.text.codes][kept]
    # As in a competition's file, whose rows to test have no labels.
    return is_test if 0 < is_test.sum() < len(is_test) else None


def _names_a_split(column: TableColumn) -> bool:
    is_flag = _part_of(column.name) is not None
    if not 2 <= (column.n_distinct if is_flag or not column.is_numeric else 0) <= 4:
        return False
    if _PLAIN_WORD.fullmatch(column.name) and _values(column) <= _YES | _NO:
        return bool(re.match(r"(is|in|for)T", column.name)) and _parts(column) is not None
    return _parts(column) is not None


def _values(column: TableColumn) -> set[str]:
    return {value.lower() for value in {*column.text.categories} - column.gap_marks}


def _part_of(text: str) -> int | None:
    return next((part for part, words in enumerate(_SPLIT_PARTS) if words.fullmatch(text)), None)


def _parts(column: TableColumn) -> list[int] | None:
    """For each of the column's different cells, its place in `_SPLIT_PARTS`."""
    values, named = _values(column), _part_of(column.name)
    if named is not None and values <= _YES | _NO:
        known = dict.fromkeys(_YES, named) | dict.fromkeys(_NO, 0 if named else 2)
    else:
        known = {value: part for value in values if (part := _part_of(value)) is not None}
    used = {known.get(value) for value in values}
    if None in used or 0 not in used or len(used) < 2:
        return None
    return [known.get(value.lower(), 0) for value in column.text.categories]


def _column_with(roles: Roles, *wanted: Role) -> TableColumn | None:
    if len(found := with_role(roles, *wanted)) > 1:
        names = listed(quoted(column.name) for column in found)
        raise DataError(f"Only one column can be the {' or the '.join(wanted)}, but {names} are.")
    return found[0] if found else None
