"""The values to be predicted: class names from one column, or grades from several."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum

import numpy as np
import pandas as pd

from polycode.checks import listed
from polycode.data.errors import DataError, Note, counted, quoted
from polycode.data.label_guess import are_rankings, as_grades
from polycode.data.reading.column import Column
from polycode.data.reading.numbers import MISSING, is_no_number
from polycode.data.reading.table import Table
from polycode.estimators.grades import grades_from_ranks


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


def class_names(
    column: Column, merge: Mapping[str, str], no_label: Collection[str] | None
) -> pd.Categorical:
    """Each row's class as typed, or missing. `no_label` None means "?" and, among numbers, NA."""

    def is_missing(name: str) -> bool:
        if no_label is not None:
            return name in no_label
        return name == "?" or (column.is_numeric and is_no_number(name))

    names = [
        merge.get(name, name) if name and not is_missing(name) else None
        for name in column.text.categories
    ]
    codes, classes = pd.factorize(np.array(names, dtype=object), sort=True)
    return pd.Categorical.from_codes(codes[column.text.codes], classes)


def in_natural_order(names: Collection[str]) -> list[str]:
    """So that "2" comes before "10"."""

    def key(name: str) -> list[tuple[int, str]]:
        parts = re.split(r"([0-9]+)", name)
        return [
            (len(part.lstrip("0")), part.lstrip("0")) if i % 2 else (0, part)
            for i, part in enumerate(parts)
        ]

    return sorted(names, key=lambda name: (key(name), name))


def lookalikes(counts: pd.Series) -> list[tuple[str, ...]]:
    """Names that differ only in case, accents, spacing or punctuation, commonest first."""
    groups: dict[object, list[str]] = {}
    for name in counts.sort_values(ascending=False, kind="stable").index:
        groups.setdefault(_bare(name), []).append(name)
    return [tuple(group) for group in groups.values() if len(group) > 1]


def _bare(name: str) -> object:
    if re.fullmatch(r"[-+]?[0-9]+(\.[0-9]*)?", name):
        return float(name)
    letters = unicodedata.normalize("NFKD", name.casefold())
    # Signs at the end are kept, since A+ and A- are different grades.
    return re.sub(r"[\s_.'\"\u0300-\u036f\u200b\ufeff]|(?<=\w)-(?=\w)", "", letters) or name


def notes_on_classes(counts: pd.Series, groups: list[tuple[str, ...]]) -> list[Note]:
    notes = []
    if groups:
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


def guess_task(columns: Sequence[Column]) -> tuple[Task, bool]:
    """The task, and whether that is in doubt."""
    if len(columns) == 1:
        return Task.CLASSES, False
    if all(re.match(r"(?i)rank", column.name) for column in columns):
        return Task.RANKS, False
    if are_rankings(columns):
        return (
            (Task.GRADES, False)
            if re.match("(?i)grade|relev", columns[0].name)
            else (Task.RANKS, True)
        )
    numbers = (as_grades(column) for column in columns)
    binary = all(v is not None and np.isin(v[~np.isnan(v)], (0, 1)).all() for v in numbers)
    return (Task.LABELS if binary else Task.GRADES), False


def grades_of(table: Table, columns: Sequence[Column], task: Task) -> pd.DataFrame:
    """In the form that a ranker takes: higher is better."""
    least, rule = (
        (1, "Ranks start at 1") if task is Task.RANKS else (0, "Grades cannot be negative")
    )
    values = {}
    for column in columns:
        numbers = as_grades(column)
        bad = column.parsed[1] if numbers is None else numbers < least
        if task is Task.LABELS and numbers is not None:
            bad, rule = (
                ~np.isnan(numbers) & ~np.isin(numbers, (0, 1)),
                "Label sets hold only 0 and 1",
            )
        if bad.any():
            row = int(bad.argmax())
            why = "Several label columns must hold numbers" if numbers is None else rule
            raise DataError(
                f"{why}, but {quoted(column.name)} has {quoted(column.cell(row))} "
                f"on {table.place(row)}."
            )
        values[column.name] = column.as_numbers() if numbers is None else numbers
    grades = pd.DataFrame(values)
    return grades_from_ranks(grades) if task is Task.RANKS else grades


def unlabelled_note(table: Table, labelled: np.ndarray) -> list[Note]:
    if labelled.all():
        return []
    count, first = int((~labelled).sum()), table.place(int(labelled.argmin()))
    return [Note(f"Left out {counted(count, 'row')} with no label, from {first}.", doubt=True)]
