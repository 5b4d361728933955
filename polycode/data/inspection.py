"""Things in the features that could make a result wrong, or look better than it is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from polycode.arrays import Ints
from polycode.checks import listed
from polycode.data.errors import Note, counted, quoted
from polycode.data.reading.column import TableColumn
from polycode.data.reading.table import Table
from polycode.data.spelling import lookalikes

_SAMPLE_ROWS, _SAMPLE_CELLS = 3000, 2_000_000
_MOST_NOTES = 5
_LEAK_ERRORS = 0.02


def notes_on_numbers(table: Table, columns: Iterable[TableColumn]) -> list[Note]:
    notes = []
    for column in columns:
        values, odd = column.parsed
        is_text = not isinstance(column.cells, np.ndarray)
        if is_text and len({cell.endswith("%") for cell in column.sample}) > 1:
            notes.append(
                f"Only some numbers in {quoted(column.name)} have a % sign. It is ignored."
            )
        if (bad := odd | np.isinf(values)).any():
            row, count = int(bad.argmax()), int(bad.sum())
            notes.append(
                f"{quoted(column.name)} holds numbers, but has {quoted(column.cell(row))} on "
                f"{table.place(row)}. It counts as missing"
                + (f", and so do {counted(count - 1, 'more cell')}." if count > 1 else ".")
            )
    return few(notes)


def notes_on_categories(X: pd.DataFrame) -> list[Note]:
    notes = []
    for name, values in X.select_dtypes("category").items():
        if len(values.cat.categories) <= 1000 and (groups := lookalikes(values.value_counts())):
            names = listed(map(quoted, groups[0]))
            notes.append(f"In {quoted(name)}, {names} count as different categories.")
    return few(notes)


def few(doubts: Sequence[str]) -> list[Note]:
    rest = len(doubts) - _MOST_NOTES
    more = [f"There is a like doubt about {counted(rest, 'more column')}."] if rest > 0 else []
    return [Note(text, doubt=True) for text in (*doubts[:_MOST_NOTES], *more)]


def notes_on_leaks(X: pd.DataFrame, labels: Ints) -> list[Note]:
    """A feature that alone gives nearly every row's class; and rows that are there twice."""
    if len(X) < 30:
        return []
    count = min(len(X), max(200, min(_SAMPLE_ROWS, _SAMPLE_CELLS // X.shape[1])))
    rows = np.sort(np.random.default_rng(0).choice(len(X), count, replace=False))
    sample, labels = X.iloc[rows], np.unique(labels[rows], return_inverse=True)[1]
    suspects = sample.drop(columns=_far_from_sorting(sample.select_dtypes(float), labels))
    leaks = [quoted(name) for name, values in suspects.items() if _gives_away(values, labels)]
    notes = []
    if leaks:
        notes.append(
            f"A likely leak: {listed(leaks)} alone can tell the class of nearly every row. If that "
            "will not be known for new rows, set it to be ignored."
        )
    # Among few distinct values, equal rows are to be expected.
    head = X.iloc[:count]
    narrow = head.iloc[:, :50]
    could_repeat = narrow.nunique().max() > 50 and narrow.duplicated().any()
    if could_repeat and (twice := head.duplicated().mean()) >= 0.05:
        notes.append(
            f"About {twice:.0%} of the rows repeat another. Copies can fall on both sides of a "
            "split, which flatters every model."
        )
    return [Note(text, doubt=True, caution=True) for text in notes]


def notes_on_overlap(training: pd.DataFrame, test: pd.DataFrame) -> list[Note]:
    seen, tested = (pd.util.hash_pandas_object(X, index=False) for X in (training, test))
    # Some repeats are to be expected, if the training rows also repeat each other.
    count = int(tested.isin(seen).sum())
    if count <= (0.05 + 2 * seen.duplicated().mean()) * len(test):
        return []
    text = f"{count:,} of its {counted(len(test), 'row')} are in the training data too"
    return [Note(f"{text}, which flatters every model.", doubt=True, caution=True)]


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
