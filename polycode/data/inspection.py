"""Things in the features that could make a result wrong, or look better than it is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from polycode.arrays import Floats, Ints, is_gap_code, ordinary_range
from polycode.checks import listed
from polycode.data.errors import DataError, Note, counted
from polycode.data.reading.column import TableColumn
from polycode.data.reading.dates import odd_dates
from polycode.data.reading.table import Table
from polycode.names import lookalikes, quoted

if TYPE_CHECKING:
    from polycode.estimators.encoder import TableEncoder

_SAMPLE_ROWS, _SAMPLE_CELLS = 3000, 2_000_000
_MOST_NOTES = 5
_LEAK_ERRORS = 0.02
# In widths of the training range: how far outside it most rows may lie, and how far any may.
_NEAR, _FAR = 0.25, 10


def few(doubts: Iterable[str], *, caution: bool = False) -> list[Note]:
    """Of doubts of one kind, the first few."""
    texts = list(doubts)
    if (rest := len(texts) - _MOST_NOTES) > 0:
        texts[_MOST_NOTES:] = [f"There is a like doubt about {counted(rest, 'more column')}."]
    return [Note(text, doubt=True, caution=caution) for text in texts]


def notes_on_values(table: Table, numeric: Sequence[TableColumn]) -> list[Note]:
    """`numeric` are the columns that are used as numbers."""
    notes = few(_doubts_on_numbers(table, numeric)) + few(_doubts_on_dates(table, {*numeric}))
    return notes + few(_far_values(table, numeric), caution=True)


def _doubts_on_numbers(table: Table, columns: Iterable[TableColumn]) -> Iterator[str]:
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


def _doubts_on_dates(table: Table, in_use: Collection[TableColumn]) -> Iterator[str]:
    """Only a column that is `in_use` is parsed, which also finds a 30 February."""
    for column in table.columns:
        if column.is_numeric or not column.holds_times:
            continue
        odd = odd_dates(column.cells)
        if column in in_use:
            odd |= np.isnan(column.as_numbers()) & ~column.as_categories().isna()
        if count := int(odd.sum()):
            more = f", and {counted(count - 1, 'more odd cell')}" if count > 1 else ""
            yield f"{quoted(column.name)} holds dates, but has {table.first_of(column, odd)}{more}."


def _far_values(table: Table, columns: Iterable[TableColumn]) -> Iterator[str]:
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
            yield (
                f"{quoted(column.name)} has {table.first_of(column, far)}{more}, far from the "
                f"rest, which run from {low:.10g} to {high:.10g}. {advice}."
            )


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


def drift_of(values: Floats, name: str, encoder: TableEncoder) -> str:
    """How a second file's values are unlike those of training, if they are."""
    here = _span(values.min(), values.max())
    if name not in encoder.ranges_:
        # An earlier release's model knows only its medians.
        usual, (low, high) = encoder.medians_[name], np.quantile(values, [0.05, 0.95])
        sizes = sorted([abs(usual), abs(float(np.median(values)))])
        is_far = not low <= usual <= high and 0 < 8 * sizes[0] < sizes[1] and low * high > 0
        return f"is {here} here, but was about {usual:.4g} in training." if is_far else ""
    least, lower, upper, most = encoder.ranges_[name]
    outside, width = np.maximum(least - values, values - most), most - least
    was = f"was {_span(least, most)} in training"
    if width == 0:
        return ""
    is_shrunk = len(values) >= 10 and 0 < np.ptp(values) < (upper - lower) / 20
    is_swollen = np.mean(outside > width) > 0.1 and len(values) >= 10 and upper > lower
    if np.mean(outside > _NEAR * width) >= 0.5 or is_shrunk or is_swollen:
        return f"is {here} here, but {was}."
    if upper > lower and (n_far := int(np.count_nonzero(outside > _FAR * width))):
        worst = values[outside.argmax()]
        return f"has {counted(n_far, 'far value')}, such as {worst:.4g}, but {was}."
    return ""


def _span(least: float, most: float) -> str:
    return f"{least:.4g}" if least == most else f"between {least:.4g} and {most:.4g}"


def doubts_on_drift(X: pd.DataFrame, encoder: TableEncoder) -> Iterator[str]:
    empty = []
    for name in encoder.medians_:
        values = X[name].dropna().to_numpy(dtype=float)
        if len(values) == 0:
            empty += [quoted(name)] if name in encoder.ranges_ and len(X) > 4 else []
        elif drift := drift_of(values, name, encoder):
            yield f"{quoted(name)} {drift} Check its unit, and that it is the right column."
    if empty:
        yield f"This file has no values for {listed(empty)}, so the medians stand in."
