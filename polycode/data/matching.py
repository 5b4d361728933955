"""Reads a second file in the terms of the first: to be predicted, or to serve as a test set."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Bools
from polycode.checks import listed
from polycode.data.column_match import Training, doubts_on_drift, match_columns
from polycode.data.dataset import (
    Choices,
    ColumnName,
    Dataset,
    Origin,
    features,
    strata_in,
    targets,
    time_features,
)
from polycode.data.errors import DataError, Note, counted
from polycode.data.groups import group_names
from polycode.data.inspection import few
from polycode.data.reading.column import TableColumn
from polycode.data.reading.files import FileSource, read_table
from polycode.data.reading.numbers import MISSING
from polycode.data.reading.table import Format, Table
from polycode.data.roles import Guess, Role, guess_role
from polycode.data.sparse_features import aligned, first_index, kept_sparse
from polycode.data.targets import Task, unlabelled_note
from polycode.estimators.encoder import TableEncoder
from polycode.names import quoted, respelled

# Lengths, masses, times and volumes.
_UNITS = (
    {"µm": 1e-6, "mm": 1e-3, "cm": 0.01, "m": 1, "km": 1000, "in": 0.0254, "ft": 0.3048},
    {"mg": 1e-3, "g": 1, "kg": 1000, "oz": 28.349523125, "lb": 453.59237, "lbs": 453.59237},
    {"ms": 1e-3, "s": 1, "sec": 1, "min": 60, "h": 3600, "days": 86400},
    {"ml": 1e-3, "mL": 1e-3, "cl": 0.01, "dl": 0.1, "l": 1, "L": 1},
)


def read_second(source: FileSource, form: Format, like: Any, label: Sequence[str] = ()) -> Table:
    """The table for `matched`. What the first file was like helps to find it."""
    training = Training.of(like, label)
    origin, encoder = training.origin, training.encoder
    helped = replace(
        form,
        expected=tuple(origin.columns) if origin.has_names else (),
        known_values=frozenset(name for names in encoder.categories_.values() for name in names),
        usual_decimal=origin.decimal,
        usual_code_page=None if "utf" in str(origin.encoding).lower() else origin.encoding,
        usual_sheet=origin.sheet,
        is_second=True,
    )
    table = read_table(source, helped)
    return table if encoder.is_sparse else table.spelled_out()


def needed_columns(like: Any) -> tuple[list[str], list[str]]:
    """The first file's features, and its labels."""
    training = Training.of(like)
    return training.encoder.columns_, training.origin.labels


def matched(
    table: Table,
    like: Any,
    *,
    is_test: bool = False,
    label: Sequence[str] = (),
    described: Sequence[str] = (),
    match: Mapping[str, ColumnName] | None = None,
) -> Dataset:
    """With exactly the columns of `like`. `match` pairs columns by hand.

    A test file must have labels, and loses the rows that lack one. Any other keeps all its rows,
    and has a y only if they all have a label. The `described` classes count as known, though
    training had none of their rows.
    """
    training = Training.of(like, label)
    origin, encoder = training.origin, training.encoder
    task, choices = Task(origin.task), Choices(merge=origin.merge, no_label=origin.no_label)
    with table.blamed():
        if encoder.is_sparse and table.sparse is None:
            raise DataError("The model takes sparse features, so this must be a libsvm file too.")
        places, notes = match_columns(table, training, match or {})
        pairs = {name: table.names[place] for name, place in places.items()}
        table = _in_training_terms(table, places, training, notes)
        roles = {name: _role(table, at, encoder, origin) for at, name in enumerate(table.names)}
        y, kept = _labels(table, origin, choices, is_test)
        notes += unlabelled_note(table, kept)
        if y is not None and task is Task.CLASSES:
            y = _known_classes(y, {*training.classes, *described}, notes if is_test else [])
        X, ids = features(table, roles, kept, notes)
    if encoder.is_sparse:
        rows = kept_sparse(table, kept, notes)
        first = first_index(rows) if origin.first_index is None else origin.first_index
        X = aligned(rows, first, encoder.n_features_in_, origin.common, notes)
    else:
        X = _known_categories(X[encoder.columns_], encoder, notes)
        notes += _notes_on_units(table, origin) + few(doubts_on_drift(X, encoder))
    subjects = None
    if origin.group in table.names and y is not None:
        column = table.columns[table.names.index(origin.group)]
        subjects = pd.Series(group_names(column, strata_in(y), kept))
    extras: dict[str, Any] = {"subjects": subjects, "times": time_features(table, roles)}
    return Dataset(X, y, task, roles, (*table.notes, *notes), ids, choices, origin, pairs, **extras)


def _labels(table: Table, origin: Origin, choices: Choices, is_test: bool) -> tuple[Any, Bools]:
    """y, and the rows to keep."""
    y, labelled = None, np.zeros(len(table.lines), dtype=bool)
    absent = [name for name in origin.labels if name not in table.names]
    if origin.labels and not absent:
        places = [*map(table.names.index, origin.labels)]
        y, labelled = targets(table, places, Task(origin.task), choices)
    if not is_test:
        return y if labelled.all() else None, np.ones_like(labelled)
    if not origin.labels:
        raise DataError(
            "This model does not record which column is the label: give it with --label."
        )
    if not labelled.any():
        names = listed(map(quoted, absent or origin.labels))
        raise DataError(f"A test file needs its labels, but it has none in {names}.")
    return y, labelled


def _role(table: Table, place: int, encoder: TableEncoder, origin: Origin) -> Guess:
    name = table.names[place]
    known: dict[Role, Container[str]] = {
        Role.CATEGORICAL: encoder.categories_,
        Role.NUMERIC: encoder.medians_,
        Role.LABEL: origin.labels,
        Role.IDENTIFIER: origin.identifiers,
    }
    if role := next((role for role, names in known.items() if name in names), None):
        return Guess(role, "it was so in training")
    guess = guess_role(table, place)
    return (
        guess if guess.role is Role.IDENTIFIER else Guess(Role.IGNORED, "the model does not use it")
    )


def _in_training_terms(
    table: Table, places: dict[str, int], training: Training, notes: list[Note]
) -> Table:
    """With the training file's names, its categories that look like gaps, and its percentages."""
    origin, encoder = training.origin, training.encoder
    names, known, columns = {place: name for name, place in places.items()}, {*origin.columns}, []
    for place, column in enumerate(table.columns):
        name = names.get(
            place, f"{column.name} (not used)" if column.name in known else column.name
        )
        gaps = MISSING.intersection(encoder.categories_.get(name, ()))
        if name != column.name or gaps or name in origin.units:
            order = origin.units.get(name, "") if column.holds_times else ""
            column = replace(column, name=name, known_values=gaps, date_order=order)
        if name in encoder.medians_ and name in origin.units:
            column = _in_unit(column, origin.units[name], notes)
        if name in encoder.medians_ and name not in origin.units and column.is_percent:
            column = _as_in_training(column, encoder.medians_[name], notes)
        columns.append(column)
    if table.omits_zeros:
        implied = [*encoder.columns_, *([] if origin.task == Task.CLASSES else origin.labels)]
        zeros = np.zeros(len(table.lines))
        columns += [TableColumn(name, zeros) for name in implied if name not in places]
    elif missing := [name for name in encoder.columns_ if name not in places]:
        spare = [quoted(name) for place, name in enumerate(table.names) if place not in names]
        offer = f" You can match one of those that are left over: {listed(spare)}." if spare else ""
        raise DataError(
            f"This file lacks {counted(len(missing), 'column')} that the model needs: "
            f"{listed(map(quoted, missing), 20)}.{offer}"
        )
    return replace(table, columns=tuple(columns))


def _in_unit(column: TableColumn, usual: str, notes: list[Note]) -> TableColumn:
    for sizes in _UNITS:
        if usual != column.unit and {usual, column.unit} <= {*sizes}:
            notes.append(
                Note(f"{quoted(column.name)} was converted from {column.unit} to {usual}.")
            )
            return TableColumn(
                column.name, column.as_numbers() * (sizes[column.unit] / sizes[usual])
            )
    return column


def _as_in_training(column: TableColumn, median: float, notes: list[Note]) -> TableColumn:
    """Training had plain numbers, which may have been fractions."""
    if not len(column.finite) or not abs(np.median(column.finite)) > 10 * abs(median) > 0:
        return column
    text = f"{quoted(column.name)} has percentages here, and training seems to have had fractions."
    notes.append(Note(f"{text} They were divided by 100.", doubt=True))
    return TableColumn(column.name, column.as_numbers() / 100)


def _known_classes(y: pd.Series, known: set[str], notes: list[Note]) -> pd.Series:
    if spellings := respelled(y.unique(), known):
        notes.append(Note(f"Among the classes, {_told(spellings)}.", doubt=True))
        y = y.replace(spellings)
    if new := sorted({*y.unique()} - known):
        text = f"Training had no class {listed(map(quoted, new))}, so those rows count as errors."
        notes.append(Note(text, doubt=True))
    return y


def _known_categories(X: pd.DataFrame, encoder: TableEncoder, notes: list[Note]) -> pd.DataFrame:
    doubts = []
    for name, known in encoder.categories_.items():
        if spellings := respelled(X[name].cat.categories, known):
            doubts.append(f"In {quoted(name)}, {_told(spellings)}.")
            X[name] = X[name].astype(object).replace(spellings).astype("category")
        if len(new := X[name].cat.categories.difference(known)):
            them = "it" if len(new) == 1 else "them"
            doubts.append(
                f"In {quoted(name)}, the model does not know {listed(map(quoted, new))}, and "
                f"treats {them} as missing."
            )
    notes += few(doubts)
    return X


def _told(spellings: dict[str, str]) -> str:
    return listed(
        f"{quoted(name)} was taken for {quoted(known)}" for name, known in spellings.items()
    )


def _notes_on_units(table: Table, origin: Origin) -> list[Note]:
    return few(
        f"{quoted(column.name)} is in {column.unit} here, but was in {usual} in training. It was "
        "not converted."
        for column in table.columns
        if (usual := origin.units.get(column.name)) and column.unit not in ("", usual)
    )
