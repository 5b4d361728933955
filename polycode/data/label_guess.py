"""Which column, or which columns, hold what is to be predicted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import scipy

from polycode.arrays import Floats
from polycode.checks import listed
from polycode.data.errors import DataError
from polycode.data.groups import names_subjects
from polycode.data.reading.column import TableColumn
from polycode.data.reading.layout import LABEL_WORDS
from polycode.data.reading.table import Table
from polycode.names import quoted

_LIKELY = re.compile(
    r"(?i)y|(.*[ _.-])?(category|species|type|kind|variety|diagnosis|quality|result|response|group"
    r"|status|survived|passed|churn|fraud|disease)"
)
_UNLIKELY = re.compile(r"(?i)sex|gender|age|year|month|day|split|set|fold|notes?|comments?|source")
_PREFIXED = re.compile(r"(?i)(label|class|target|tag|rank|grade|relevance)([ _:.-]?).+")
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0, "": np.nan, "?": np.nan, "na": np.nan}
_SAMPLE_ROWS = 1000
_WIDEST_SEARCHED = 60
# Columns that hold a label together are taken for it, unless one column has more points.
_BLOCK_POINTS = 3.4

Columns = Sequence[TableColumn]


@dataclass
class LabelGuess:
    """The evidence that some columns are the label. `doubt` says what else it could well be."""

    columns: Columns
    reasons: list[str] = field(default_factory=list)
    points: float = 0
    doubt: str = ""

    @property
    def column(self) -> TableColumn:
        return self.columns[0]

    def add(self, holds: object, points: float, reason: str = "") -> None:
        if holds:
            self.points += points
            if reason:
                self.reasons.append(reason)


def guess_label(table: Table, usable: Columns) -> LabelGuess:
    """`usable` are the columns that are neither identifiers nor ignored."""
    if table.targets:
        return LabelGuess([*map(table.column, table.targets)], [table.why_targets])
    if not usable:
        raise DataError("No column could be the label: each is an identifier or empty. Choose one.")
    # A constant at an end, such as a border pixel or a remark, must not hide the column beside it.
    varied = [column for column in usable if column.n_distinct > 1 or _is_named(column)]
    # In a tie, the last wins.
    cases = sorted(_cases(varied, table.has_names), key=lambda case: case.points)[::-1]
    block = _by_prefix(varied) or _of_rankings(varied) or _of_flags(varied)
    if block and (rival := _strongest_outside(block, cases)) < block.points:
        doubt = "" if block.points > 5 and rival < 3 else "If one column is the label, choose it."
        return replace(block, doubt=doubt)
    if not cases or cases[0].points < 1.5:
        raise _no_label(usable)
    doubts, last = _doubts(table, varied, cases), usable[-1]
    if last not in varied and not last.is_numeric and not _is_named(cases[0].column):
        doubts.append(f"The last column, {quoted(last.name)}, has only one value.")
    return replace(cases[0], doubt=" ".join(doubts))


def _is_named(column: TableColumn) -> bool:
    return bool(LABEL_WORDS.fullmatch(column.name) or _LIKELY.fullmatch(column.name))


def _strongest_outside(block: LabelGuess, cases: list[LabelGuess]) -> float:
    """A column inside the block speaks against it only by having a label's own name."""

    def counts(case: LabelGuess) -> bool:
        return case.column not in block.columns or (_is_named(case.column) and block.points < 5)

    return max((case.points for case in cases if counts(case)), default=0)


def _doubts(table: Table, usable: Columns, cases: list[LabelGuess]) -> list[str]:
    best, *others = cases
    column, ends = best.column, (usable[0], usable[-1])
    is_named = bool(LABEL_WORDS.fullmatch(column.name))
    is_sure = column in ends and (is_named or column.nominal)
    rivals = [
        quoted(case.column.name)
        for case in others
        if case.points >= best.points - 1.5
        or (not is_sure and (case.points >= 2 or (case.column in ends and column not in ends)))
    ]
    doubts = [f"{listed(rivals, 4)} could also be the label."] if rivals else []
    if not rivals and best.points < (2.5 if column in ends else 3.5):
        doubts.append("Check that it is what you want to predict.")
    if column.is_numeric and column.n_distinct > 12 and not is_named:
        doubts.append("Its numbers are taken as classes, but may be measurements.")
    neighbours = (pair for pair in pairwise(table.columns) if column in pair)
    beside = [one for pair in neighbours for one in pair if one is not column and one in usable]
    if not _is_named(column) and is_flag(column) and any(map(is_flag, beside)):
        doubts.append(
            "The column beside it holds 0 and 1 too: if there are several labels, choose them."
        )
    return doubts


def _no_label(usable: Columns) -> DataError:
    last, opening = usable[-1], "No column looks like a label. The last, "
    if last.n_distinct == 1:
        return DataError(f"{opening}{quoted(last.name)}, has only one class. Choose the label.")
    if is_continuous(last) or not last.is_whole or last.n_distinct > 8:
        few = [quoted(column.name) for column in usable if _could_be_classes(column)]
        hint = f" Few values are in {listed(few)}." if few else ""
        return DataError(f"{continuous(last, opening)}{hint}")
    return DataError(f"{opening}{quoted(last.name)}, hardly repeats a value. Choose the label.")


def continuous(column: TableColumn, opening: str = "The label, ") -> DataError:
    return DataError(
        f"{opening}{quoted(column.name)}, is continuous: it has {column.n_distinct:,} different "
        "numbers. polycode predicts classes, so choose another column as the label, or group "
        "these numbers into levels."
    )


def is_continuous(column: TableColumn) -> bool:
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


def _could_be_classes(column: TableColumn) -> bool:
    count = column.n_distinct
    if column.holds_durations:
        return False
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


def _share_used_once(column: TableColumn) -> float:
    return float(np.mean(np.unique(column.finite, return_counts=True)[1] == 1))


def _cases(usable: Columns, has_names: bool) -> list[LabelGuess]:
    cases = []
    # Each end, and the column next to it.
    ends = {usable[0]: usable[:2][-1], usable[-1]: usable[-2:][0]} if usable else {}
    for column in usable:
        case, named = LabelGuess([column]), LABEL_WORDS.fullmatch(column.name)
        exact = named and named[1] is None
        if column.is_numeric and column not in ends and not _is_named(column):
            continue
        if not (_could_be_classes(column) or exact):
            continue
        case.add(named, 6 if exact else 3, "its name says so")
        case.add(_LIKELY.fullmatch(column.name), 2, "its name suggests it")
        case.add(_UNLIKELY.fullmatch(column.name), -2)
        case.add(names_subjects(column), -2.6)
        case.add(not column.is_numeric, 2, f"it is text with {column.n_distinct:,} values")
        case.add(column.is_numeric, 0, f"it has only {column.n_distinct:,} values")
        # In ARFF, the last attribute is the class unless something says otherwise.
        case.add(column is usable[-1], 4 if column.nominal else 2.5, "it comes last")
        case.add(column is usable[0], 1.5, "it comes first")
        case.add(column.n_distinct == 1, -3)
        if column in ends:
            share = _share_unlike_counts(usable, column)
            case.add(share, 2 + 2 * share, "it is unlike the other columns, which are mostly 0")
            _weigh_an_end(case, ends[column], has_names)
        case.add(column.n_distinct > max(20, len(column) / 2) and not named, -3)
        cases.append(case)
    return cases


def _share_unlike_counts(usable: Columns, own: TableColumn) -> float:
    """Its share of rows that are not 0, if by that it stands out among counts of words. Else 0."""
    others = usable[1:] if own is usable[0] else usable[-2::-1]
    spread, beside = others[:: len(others) // 50 + 1], others[:2]
    if len(others) < 8 or not all(column.is_numeric for column in (own, *beside)):
        return 0.0

    def filled(column: TableColumn) -> float:
        return float(np.mean(column.parsed[0] != 0)) if column.is_numeric else 1.0

    # A common word is often there too, but its higher counts grow ever rarer.
    values, sizes = np.unique(own.finite, return_counts=True)
    tails_off = len(values) > 2 and values[0] == 0 and sizes[-1] < sizes[:2].mean() / 5
    usual = float(np.median([*map(filled, spread)]))
    least = max(0.15, 3 * usual, *(1.25 * filled(column) for column in beside))
    return filled(own) if filled(own) > least and not tails_off else 0.0


def _weigh_an_end(case: LabelGuess, neighbour: TableColumn, has_names: bool) -> None:
    column, values = case.column, _values(case.column)
    if column.is_numeric:
        case.add(not _could_be_classes(neighbour), 1.5)
        case.add(not column.is_whole, -1.5)
        case.add(column.n_distinct > 12, -1)
        usual = np.median(column.finite)
        share = np.mean(values == usual) if column.n_distinct > 1 else 0
        # Pixels and counts of words are mostly 0, like their neighbours, and else any number.
        is_alike = neighbour.is_numeric and np.mean(_values(neighbour) == usual) > 0.7
        case.add(share > 0.995 or (share > 0.7 and is_alike and not has_names), -1.5)
        case.add(share > 0.7 and np.ptp(column.finite) > 3 * column.n_distinct, -1.5)
    # Features have gaps more often than labels do.
    gaps = np.isnan(values).any() if column.is_numeric else {"", "?"} & {*column.text.categories}
    case.add(gaps, -1.2)
    if column.n_distinct > 1 and len(column) >= 20 and _runs(values) == column.n_distinct:
        # A table that lists every combination is grouped by its first feature too.
        is_product = _runs(_values(neighbour)) <= column.n_distinct * min(neighbour.n_distinct, 10)
        case.add(True, 1 if has_names or is_product else 2.1, "the rows are grouped by it")


def _values(column: TableColumn) -> np.ndarray:
    return column.parsed[0] if column.is_numeric else column.text.codes


def _runs(values: np.ndarray) -> int:
    return int(np.count_nonzero(values[1:] != values[:-1])) + 1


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


def share_of_rankings(columns: Columns) -> float:
    """Of rows that hold the places 1 to n once each, with gaps for the rest. Or 0 to n - 1.

    Ties are allowed if nearly all rows then hold a ranking, and chance would not give that.
    """
    if not all(one.is_numeric and 2 <= one.n_distinct < 2 * len(columns) for one in columns):
        return 0.0
    rows = _first_rows(columns)
    if (least := np.fmin.reduce(rows, axis=None)) not in (0, 1):
        return 0.0
    strict = _share_ranked(rows - least + 1, ["ordinal"])
    # Counts that are mostly 0 would pass for rankings in which nearly all classes tie.
    if strict > 0.8 or (least == 0 and (np.nanmax(rows) < 2 or np.mean(rows == 0) > 0.6)):
        return strict
    rows, ties = rows - least + 1, ["dense", "min", "average"]
    # A few rows rule out most columns, which spares a wide table of counts a long search.
    if _share_ranked(rows[:50], ties) < 0.6:
        return strict
    by_chance = _share_ranked(np.random.default_rng(0).permuted(rows, axis=0), ties)
    share = _share_ranked(rows, ties)
    return share if share > 0.98 and (share - by_chance) * len(rows) > 6 else strict


def _share_ranked(rows: Floats, methods: Sequence[str]) -> float:
    known = np.nan_to_num(rows, nan=np.inf)
    ranks = (scipy.stats.rankdata(known, method, axis=1) for method in methods)
    return float(max(np.all((rows == one) | np.isnan(rows), axis=1).mean() for one in ranks))


def _by_prefix(usable: Columns) -> LabelGuess | None:
    families: dict[tuple[str, str], list[TableColumn]] = {}
    for column in usable:
        if (match := _PREFIXED.fullmatch(column.name)) and as_grades(column) is not None:
            families.setdefault((match[1].lower(), match[2]), []).append(column)
    (prefix, mark), family = max(
        families.items(), key=lambda one: len(one[1]), default=(("", ""), [])
    )
    if not 2 <= len(family) < len(usable):
        return None
    # Names such as grade1 and Class_2nd are as often features, so they count for less.
    points = 6 if mark == ":" else _BLOCK_POINTS if {usable[0], usable[-1]} & {*family} else 2
    return LabelGuess(family, [f"their names all begin with {quoted(prefix)}"], points)


def _of_rankings(usable: Columns) -> LabelGuess | None:
    for count in range(3, min(len(usable), _WIDEST_SEARCHED)):
        for block in (usable[-count:], usable[:count]):
            if share_of_rankings(block) > 0.8:
                return LabelGuess(block, ["nearly every row holds a ranking there"], _BLOCK_POINTS)
    return None


def _of_flags(usable: Columns) -> LabelGuess | None:
    backwards = usable[::-1]
    count = next((i for i, column in enumerate(backwards) if not is_flag(column)), len(usable))
    if count < 3:
        return None
    running = _first_rows(backwards[: min(count, _WIDEST_SEARCHED)]).cumsum(axis=1)
    one_each = np.flatnonzero((running == 1).all(axis=0)) + 1
    if len(one_each) and 3 <= one_each[0] < len(usable):
        count, reason = one_each[0], "they come last, and each row has one 1 there"
    elif np.mean(running[:, -1] > running[:, 0]) < 0.4 and _share_unlike_counts(usable, usable[-1]):
        # Words that are never used twice, and then a label.
        return None
    elif count < len(usable) and count <= max(len(usable) - count, 8):
        reason = "they come last, and hold only 0 and 1"
    else:
        return None
    return LabelGuess(usable[-count:], [reason], _BLOCK_POINTS)


def _first_rows(columns: Columns) -> Floats:
    return np.column_stack([column.parsed[0][:_SAMPLE_ROWS] for column in columns])
