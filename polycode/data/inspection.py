"""Things in the features that could make a result wrong, or look better than it is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from polycode.arrays import Floats, Ints, is_gap_code, ordinary_range
from polycode.checks import listed
from polycode.data.errors import DataError, Note, counted
from polycode.data.reading.column import TableColumn
from polycode.data.reading.dates import odd_dates
from polycode.data.reading.table import Table
from polycode.names import lookalikes, quoted

_SAMPLE_ROWS, _SAMPLE_CELLS = 3000, 2_000_000
_MOST_NOTES = 5
_LEAK_ERRORS = 0.02


def few(doubts: Iterable[str]) -> list[Note]:
    """Of doubts of one kind, the first few."""
    texts = list(doubts)
    if (rest := len(texts) - _MOST_NOTES) > 0:
        texts[_MOST_NOTES:] = [f"There is a like doubt about {counted(rest, 'more column')}."]
    return [Note(text, doubt=True) for text in texts]


def doubts_on_numbers(table: Table, columns: Iterable[TableColumn]) -> Iterator[str]:
    """Raises DataError for a column that has text and no number at all."""
    for column in (column for column in columns if not column.holds_times):
        name, (values, odd) = quoted(column.name), column.parsed
        if column.holds_durations:
            odd = odd & np.isnan(column.as_numbers())
        if odd.any() and not (len(column.finite) or column.holds_durations):
            found = table.first_of(column, odd)
            raise DataError(f"{name} should hold numbers, but has none. It has {found}.")
        is_text = not isinstance(column.cells, np.ndarray)
        if is_text and len({cell.endswith("%") for cell in column.sample}) > 1:
            yield f"Only some numbers in {name} have a % sign. It is ignored."
        if count := int(np.count_nonzero(bad := odd | np.isinf(values))):
            more = f", and so do {counted(count - 1, 'more cell')}" if count > 1 else ""
            found = table.first_of(column, bad)
            yield f"{name} holds numbers, but has {found}. It counts as missing{more}."


def doubts_on_dates(table: Table, in_use: Collection[str]) -> Iterator[str]:
    """Only a column that is `in_use` is parsed, which also finds a 30 February."""
    for column in table.columns:
        if column.is_numeric or not column.holds_times:
            continue
        odd = odd_dates(column.cells)
        if column.name in in_use:
            odd |= np.isnan(column.as_numbers()) & ~column.as_categories().isna()
        if count := int(odd.sum()):
            more = f", and {counted(count - 1, 'more odd cell')}" if count > 1 else ""
            yield f"{quoted(column.name)} holds dates, but has {table.first_of(column, odd)}{more}."


def cautions_on_far_values(table: Table, columns: Iterable[TableColumn]) -> list[Note]:
    texts = []
    for column in columns:
        if not (column.is_numeric and _may_have_far_values(column.finite)):
            continue
        (low, high), values = ordinary_range(column.finite), column.as_numbers()
        far = (values < low) | (values > high)
        are_codes = is_gap_code(values[far]).all()
        # Among counts or a few levels, a leap is no surprise.
        if far.any() and (are_codes or column.n_distinct > 10):
            more = f" and {counted(n - 1, 'more value')}" if (n := int(far.sum())) > 1 else ""
            advice = "It looks like a code for a gap" if are_codes else "Check for a typing slip"
            texts.append(
                f"{quoted(column.name)} has {table.first_of(column, far)}{more}, far from the "
                f"rest, which run from {low:.10g} to {high:.10g}. {advice}."
            )
    return [replace(note, caution=True) for note in few(texts)]


def _may_have_far_values(values: Floats) -> bool:
    """A quick first test, which spares most long columns a sort."""
    if len(values) < 4:
        return False
    sample, ends = np.sort(values[:: len(values) // 200 + 1]), [values.min(), values.max()]
    low, high = (float(sample[len(sample) * fifths // 5]) for fifths in (2, 3))
    reach = max(low - float(ends[0]), float(ends[1]) - high)
    return bool(reach > 10 * (high - low) or is_gap_code(np.array(ends)).any())


def doubts_on_categories(X: pd.DataFrame) -> Iterator[str]:
    for name, values in X.select_dtypes("category").items():
        if len(counts := values.value_counts()) <= 1000 and (groups := lookalikes(counts.index)):
            names = listed(map(quoted, groups[0]))
            yield f"In {quoted(name)}, {names} count as different categories."


def notes_on_leaks(X: pd.DataFrame, labels: Ints) -> list[Note]:
    """A feature that alone gives nearly every row's class."""
    if len(X) < 30:
        return []
    count = min(len(X), max(200, min(_SAMPLE_ROWS, _SAMPLE_CELLS // X.shape[1])))
    rows = np.sort(np.random.default_rng(0).choice(len(X), count, replace=False))
    sample, labels = X.iloc[rows], np.unique(labels[rows], return_inverse=True)[1]
    suspects = sample.drop(columns=_far_from_sorting(sample.select_dtypes(float), labels))
    leaks = [quoted(name) for name, values in suspects.items() if _gives_away(values, labels)]
    text = (
        f"A likely leak: {listed(leaks)} alone can tell the class of nearly every row. If that "
        "will not be known for new rows, set it to be ignored."
    )
    return [Note(text, doubt=True, caution=True)] if leaks else []


def _far_from_sorting(numbers: pd.DataFrame, labels: Ints) -> pd.Index:
    """A quick first test: along these columns, the class changes too often for a leak."""
    in_order = labels[np.argsort(numbers.to_numpy(), axis=0)]
    changes = np.count_nonzero(np.diff(in_order, axis=0), axis=0)
    return numbers.columns[changes > 2 * (labels.max() + 1) + 2 * _LEAK_ERRORS * len(labels)]


def _gives_away(values: pd.Series, labels: Ints) -> bool:
    k, is_text = labels.max() + 1, isinstance(values.dtype, pd.CategoricalDtype)
    groups = np.unique(values.cat.codes if is_text else values, return_inverse=True)[1]
    pairs, counts = np.unique(groups * k + labels, return_counts=True)
    order = np.lexsort([counts, pairs // k])
    commonest = order[np.r_[np.diff(pairs[order] // k) > 0, True]]
    errors, by_chance = (
        len(labels) - counts[commonest].sum(),
        len(labels) - np.bincount(labels).max(),
    )
    if errors > _LEAK_ERRORS * by_chance or by_chance < 10:
        return False
    pieces = len(commonest) if is_text else 1 + np.count_nonzero(np.diff(pairs[commonest] % k))
    return bool(pieces <= (len(labels) / 4 if is_text else min(2 * k, len(labels) / 4)))
