"""The values to be predicted: class names from one column, or grades from several."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Bools, Floats
from polycode.checks import listed
from polycode.data.errors import DataError, Note, counted
from polycode.data.label_guess import as_grades, share_of_rankings
from polycode.data.reading.column import TableColumn
from polycode.data.reading.limits import MAX_CLASSES
from polycode.data.reading.numbers import MISSING, is_no_number
from polycode.data.reading.table import Table
from polycode.estimators.inputs.grades import grades_from_ranks
from polycode.names import lookalikes, quoted


class Task(StrEnum):
    CLASSES = "classes"
    LABELS = "labels"
    GRADES = "grades"
    RANKS = "ranks"

    @property
    def description(self) -> str:
        return {
            Task.CLASSES: "one class for each row",
            Task.LABELS: "label sets, as 0 and 1",
            Task.GRADES: "grades: 0 is irrelevant, and higher is better",
            Task.RANKS: "rankings: 1 is best",
        }[self]


def y_of(
    table: Table,
    columns: Sequence[TableColumn],
    task: Task,
    merge: Mapping[str, str],
    no_label: Collection[str] | None,
) -> tuple[Any, Bools]:
    """The y of the rows that have a label, and which rows those are."""
    if task is not Task.CLASSES:
        grades = _grades(table, columns, task)
        labelled = grades.notna().any(axis=1).to_numpy()
        return grades[labelled].reset_index(drop=True), labelled
    text, gaps = columns[0].text, missing_labels(columns[0], no_label)
    names = pd.Index([merge.get(name, name) for name in text.categories])
    labelled = ~text.categories.isin(gaps)[text.codes]
    return pd.Series(names.take(text.codes[labelled]), name=columns[0].name), labelled


def missing_labels(column: TableColumn, no_label: Collection[str] | None = None) -> set[str]:
    """The cells that name no class. Unless the user says which, "?" and, among numbers, NA."""
    if no_label is not None:
        return {"", *no_label}
    return {"", "?", *filter(is_no_number, column.text.categories if column.is_numeric else ())}


def notes_on_classes(y: pd.Series) -> list[Note]:
    """Raises DataError if there are too few or too many."""
    counts, label = y.value_counts(), f"The label, {quoted(y.name)},"
    if len(counts) < 2:
        held = f"only one class, {quoted(counts.index[0])}" if len(counts) else "no values"
        raise DataError(f"{label} has {held}. At least two classes are needed.")
    if len(counts) > MAX_CLASSES:
        raise DataError(f"{label} has {len(counts):,} classes, past the limit of {MAX_CLASSES:,}.")
    notes = []
    if groups := lookalikes(counts.index):
        shown = "; ".join(listed(map(quoted, group)) for group in groups[:5])
        text = f"These names may be one class typed in several ways: {shown}."
        notes.append(Note(f"{text} They are kept apart unless you merge them.", doubt=True))
    if marks := [name for name in counts.index if name in MISSING or name == "None"]:
        text = "Kept as a class, although it can also mean a missing label"
        notes.append(Note(f"{text}: {listed(map(quoted, marks))}.", doubt=True))
    if len(single := counts.index[counts == 1]):
        text = "With only one row, a class is trained on but never tested"
        notes.append(Note(f"{text}: {listed(map(quoted, single))}.", doubt=True))
    return notes


def guess_task(columns: Sequence[TableColumn]) -> tuple[Task, bool]:
    """The task, and whether that is in doubt."""
    if len(columns) == 1:
        return Task.CLASSES, False
    if all(re.match(r"(?i)rank", column.name) for column in columns):
        return Task.RANKS, False
    numbers = (as_grades(column) for column in columns)
    if all(v is not None and np.isin(v[~np.isnan(v)], (0, 1)).all() for v in numbers):
        return Task.LABELS, False
    if all(re.match("(?i)grade|relev", column.name) for column in columns):
        return Task.GRADES, False
    # Numbers alone cannot say whether high or low is better.
    return Task.RANKS if share_of_rankings(columns) > 0.5 else Task.GRADES, True


def _grades(table: Table, columns: Sequence[TableColumn], task: Task) -> pd.DataFrame:
    """In the form that a ranker takes: higher is better."""
    grades = pd.DataFrame({column.name: _checked(table, column, task) for column in columns})
    if task is not Task.RANKS:
        return grades
    if (with_zero := grades.eq(0).any(axis=1)).any() and with_zero.mean() < 0.9:
        raise DataError(
            f"Ranks start at 1, but {table.place(with_zero.argmax())} has a 0. Leave the cell of "
            "a class that is not ranked empty."
        )
    return grades_from_ranks(grades + int(with_zero.any()))


def _checked(table: Table, column: TableColumn, task: Task) -> Floats:
    numbers = as_grades(column)
    if numbers is None:
        numbers = column.as_numbers()
        bad, rule = column.parsed[1], "Several label columns must hold numbers"
    elif task is Task.LABELS:
        bad, rule = ~np.isnan(numbers) & ~np.isin(numbers, (0, 1)), "Label sets hold only 0 and 1"
    else:
        bad, rule = numbers < 0, f"{task.capitalize()} cannot be negative"
    if bad.any():
        raise DataError(f"{rule}, but {quoted(column.name)} has {table.first_of(column, bad)}.")
    return numbers


def unlabelled_note(table: Table, labelled: Bools) -> list[Note]:
    if labelled.all():
        return []
    count, first = int((~labelled).sum()), table.place(int(labelled.argmin()))
    return [Note(f"Left out {counted(count, 'row')} with no label, from {first}.", doubt=True)]
