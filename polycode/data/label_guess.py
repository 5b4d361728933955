"""Which column, or which columns, hold what is to be predicted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from polycode.checks import listed
from polycode.data.errors import DataError, quoted
from polycode.data.reading.body import LABEL_WORDS
from polycode.data.reading.column import Column
from polycode.data.reading.table import Table

_LIKELY = re.compile(
    r"(?i)y|(.*[ _.-])?(category|species|type|kind|variety|diagnosis|quality|result|response|group)"
)
_UNLIKELY = re.compile(r"(?i)sex|gender|age|year|month|day|split|set|fold|notes?|comments?|source")
_PREFIXED = re.compile(r"(?i)(label|class|target|tag|rank|grade|relevance)[ _:.-]?(.+)")
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0, "": np.nan, "?": np.nan, "na": np.nan}


@dataclass(frozen=True)
class LabelGuess:
    """`doubt` says what else the label could well be."""

    places: tuple[int, ...]
    reason: str
    doubt: str = ""


@dataclass
class _Case:
    """The evidence that one column is the label."""

    place: int
    points: float = 0
    reasons: list[str] = field(default_factory=list)

    def add(self, holds: object, points: float, reason: str = "") -> None:
        if holds:
            self.points += points
            self.reasons += [reason] * bool(reason)


def guess_label(table: Table, usable: Sequence[int]) -> LabelGuess:
    """`usable` are the columns that are neither identifiers nor ignored."""
    if table.targets:
        return LabelGuess(table.targets, table.why_targets)
    if not usable:
        raise DataError("No column could be the label: each is an identifier or empty. Choose one.")
    cases = sorted(_cases(table, usable), key=lambda case: (case.points, case.place), reverse=True)
    if several := _several(table, usable, cases[0] if cases else None):
        return several
    if not cases or cases[0].points < 1.5:
        raise _no_label(table.columns[usable[-1]])

    best, *others = cases
    rivals = [
        quoted(table.names[case.place])
        for case in others
        if case.points >= best.points - 1.5
        or (
            case.points >= 2
            and not table.columns[best.place].nominal
            and not LABEL_WORDS.fullmatch(table.names[best.place])
        )
    ]
    doubt = f"{listed(rivals, 4)} could also be the label." if rivals else ""
    if best.place not in (usable[0], usable[-1]) and best.points <= 3 and not doubt:
        doubt = "It is neither first nor last, so check that it is what you want to predict."
    column = table.columns[best.place]
    if column.is_numeric and column.n_distinct > 12 and not LABEL_WORDS.fullmatch(column.name):
        doubt = f"{doubt} Its numbers are taken as classes, but may be measurements.".strip()
    return LabelGuess((best.place,), listed(best.reasons), doubt)


def _no_label(last: Column) -> DataError:
    opening = "No column looks like a label. The last, "
    if last.n_distinct == 1:
        return DataError(f"{opening}{quoted(last.name)}, has only one class. Choose the label.")
    if is_continuous(last) or not last.is_whole or last.n_distinct > 8:
        return continuous(last, opening)
    return DataError(f"{opening}{quoted(last.name)}, hardly repeats a value. Choose the label.")


def continuous(column: Column, opening: str = "The label, ") -> DataError:
    return DataError(
        f"{opening}{quoted(column.name)}, is continuous: it has {column.n_distinct:,} different "
        "numbers. polycode predicts classes, so choose another column as the label, or group "
        "these numbers into levels."
    )


def is_continuous(column: Column) -> bool:
    """Beyond doubt, so that not even the user can make it the label."""
    if not column.is_numeric:
        return False
    if column.is_whole:
        count = column.n_distinct
        scattered = np.ptp(column.finite) > 1.5 * count if count > 30 else False
        return bool(
            count > max(30, 0.9 * len(column)) or (scattered and _share_used_once(column) > 0.2)
        )
    return column.n_distinct > min(30, max(len(column) / 2, 2))


def as_grades(column: Column) -> np.ndarray | None:
    """Its numbers, with yes and no as 1 and 0. None if it holds anything else."""
    if column.numeric_share == 1:
        return column.as_numbers()
    if column.n_distinct > len(_TRUTHS):
        return None
    words = [name.lower() for name in column.text.categories]
    return (
        np.array([_TRUTHS[w] for w in words])[column.text.codes] if {*words} <= {*_TRUTHS} else None
    )


def are_rankings(columns: Sequence[Column]) -> bool:
    """Whether each row holds the places 1 to k once each."""
    k = len(columns)
    if not all(column.is_whole and 2 <= column.n_distinct <= k for column in columns):
        return False
    rows = np.column_stack([column.parsed[0][:1000] for column in columns])
    return bool(np.all(np.sort(rows, axis=1) == np.arange(1, k + 1)))


def _could_be_classes(column: Column) -> bool:
    count = column.n_distinct
    if not column.is_numeric:
        return True
    if is_continuous(column) or not 2 <= count <= 0.67 * len(column):
        return False
    # Many whole numbers are codes only if they leave few gaps, and few are used just once.
    if count > 30:
        return bool(np.ptp(column.finite) < 1.2 * count and _share_used_once(column) < 0.1)
    if count > 8 and _share_used_once(column) > 0.3:
        return False
    return column.is_whole or count <= len(column) / 5


def _share_used_once(column: Column) -> float:
    return float(np.mean(np.unique(column.finite, return_counts=True)[1] == 1))


def _cases(table: Table, usable: Sequence[int]) -> list[_Case]:
    cases = []
    ends = {usable[0]: usable[:2][-1], usable[-1]: usable[-2:][0]}
    for place in usable:
        column, case = table.columns[place], _Case(place)
        named = LABEL_WORDS.fullmatch(column.name)
        exact = named and named[1] is None
        if (
            column.is_numeric
            and place not in ends
            and not (named or _LIKELY.fullmatch(column.name))
        ):
            continue
        if not (_could_be_classes(column) or exact):
            continue
        case.add(named, 6 if exact else 3, "its name says so")
        case.add(_LIKELY.fullmatch(column.name), 2, "its name suggests it")
        case.add(_UNLIKELY.fullmatch(column.name), -2)
        case.add(not column.is_numeric, 2, f"it is text with {column.n_distinct:,} values")
        case.add(column.is_numeric, 0, f"it has only {column.n_distinct:,} values")
        # In ARFF, the last attribute is the class unless something says otherwise.
        case.add(place == usable[-1], 4 if column.nominal else 2.5, "it comes last")
        case.add(place == usable[0], 1.5, "it comes first")
        if place in ends and column.is_numeric:
            case.add(not _could_be_classes(table.columns[ends[place]]), 1.5)
            case.add(not column.is_whole, -1.5)
            case.add(column.n_distinct > 12, -1)
        case.add(column.n_distinct == 1, -3)
        if column.n_distinct > 1 and len(column) >= 20 and case.points > 0:
            values = column.parsed[0] if column.is_numeric else column.text.codes
            runs = np.count_nonzero(values[1:] != values[:-1]) + 1
            case.add(runs == column.n_distinct, 1, "the rows are grouped by it")
        cases.append(case)
    return cases


def _several(table: Table, usable: Sequence[int], single: _Case | None) -> LabelGuess | None:
    """Label sets, grades or rankings, unless one column is clearly the label."""
    columns = table.columns
    name = table.names[single.place] if single else ""
    if (named := LABEL_WORDS.fullmatch(name)) and named[1] is None:
        return None
    families: dict[str, list[int]] = {}
    for place in usable:
        if (match := _PREFIXED.fullmatch(columns[place].name)) and as_grades(
            columns[place]
        ) is not None:
            families.setdefault(match[1].lower(), []).append(place)
    prefix, family = max(families.items(), key=lambda item: len(item[1]), default=("", []))
    # Marks such as grade1 and grade2 are often features, beside a label that is text.
    rival = single is not None and single.place not in family and single.points >= 3.5
    if 2 <= len(family) < len(usable) and not (rival and ":" not in table.names[family[0]]):
        return LabelGuess(tuple(family), f"their names all begin with {quoted(prefix)}")
    if single and single.points >= 3.5 and single.place != usable[-1]:
        return None

    for count in range(3, min(len(usable), 60)):
        if are_rankings([columns[place] for place in usable[-count:]]):
            return LabelGuess(
                tuple(usable[-count:]), f"each row holds 1 to {count} there once each"
            )
    count = next((i for i, place in enumerate(reversed(usable)) if not _is_flag(columns[place])), 0)
    rest = [columns[place] for place in usable[: len(usable) - count]]
    if named or _LIKELY.fullmatch(name) or count > max(len(rest), 8) or count < 3:
        return None
    doubt = "If only one of them is the label, choose it."
    return LabelGuess(tuple(usable[-count:]), "they come last, and hold only 0 and 1", doubt)


def _is_flag(column: Column) -> bool:
    if column.n_distinct > 2 or column.nominal is False or column.numeric_share < 1:
        return False
    return bool(np.isin(column.finite, (0, 1)).all())
