"""Reads a second file in the terms of the first: to be predicted, or to serve as a test set."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polycode.checks import listed
from polycode.data.column_match import Training, match_columns
from polycode.data.dataset import Choices, ColumnName, Dataset, Origin, features, targets
from polycode.data.drift import notes_on_drift
from polycode.data.errors import DataError, Note, counted, quoted
from polycode.data.inspection import few, notes_on_overlap
from polycode.data.reading.column import TableColumn
from polycode.data.reading.files import FileSource, read_table
from polycode.data.reading.numbers import MISSING
from polycode.data.reading.table import Format, Table
from polycode.data.roles import Guess, Role, guess_role
from polycode.data.spelling import respelled
from polycode.data.targets import Task, unlabelled_note
from polycode.estimators.encoder import TableEncoder


def read_like(
    source: FileSource,
    form: Format,
    like: Any,
    *,
    is_test: bool = False,
    label: Sequence[str] = (),
    described: Sequence[str] = (),
    match: Mapping[str, ColumnName] | None = None,
) -> Dataset:
    """`like` is a Dataset or a fitted model. `label` is for a model that does not know its own.

    X gets exactly its columns. A test file must have labels, and loses the rows that lack one.
    Any other keeps all its rows, and has a y only if they all have a label. The `described` classes
    count as known, though training had none of their rows. `match` pairs columns by hand.
    """
    table = read_second(source, form, like, label)
    return matched(table, like, is_test=is_test, label=label, described=described, match=match)


def read_second(source: FileSource, form: Format, like: Any, label: Sequence[str] = ()) -> Table:
    """The first half of `read_like`: what the first file was like helps to find the table."""
    encoder = _encoder_of(like)
    origin = _origin(encoder, like, label)
    helped = replace(
        form,
        expected=tuple(origin.columns) if origin.has_names else (),
        known_values=frozenset(name for names in encoder.categories_.values() for name in names),
        usual_decimal=origin.decimal,
        usual_code_page=None if "utf" in str(origin.encoding).lower() else origin.encoding,
        usual_sheet=origin.sheet,
        is_second=True,
    )
    return read_table(source, helped)


def needed_columns(like: Any) -> tuple[list[str], list[str]]:
    """The first file's features, and its labels."""
    encoder = _encoder_of(like)
    return encoder.columns_, _origin(encoder, like, ()).labels


def matched(
    table: Table,
    like: Any,
    *,
    is_test: bool = False,
    label: Sequence[str] = (),
    described: Sequence[str] = (),
    match: Mapping[str, ColumnName] | None = None,
) -> Dataset:
    """The second half of `read_like`."""
    encoder = _encoder_of(like)
    classes = (
        like.class_counts.index if isinstance(like, Dataset) else getattr(like, "classes_", ())
    )
    training = Training(_origin(encoder, like, label), encoder, [str(name) for name in classes])
    with table.blamed():
        places, notes = match_columns(table, training, match or {})
        renamed = _in_training_terms(table, places, training, notes)
        data = _dataset(renamed, like, training, notes, is_test, described)
    return replace(data, match={name: table.names[place] for name, place in places.items()})


def _dataset(
    table: Table,
    like: Any,
    training: Training,
    notes: list[Note],
    is_test: bool,
    described: Sequence[str],
) -> Dataset:
    origin, encoder = training.origin, training.encoder
    roles = {name: _role(table, place, encoder, origin) for place, name in enumerate(table.names)}
    task, choices = Task(origin.task), Choices(merge=origin.merge, no_label=origin.no_label)

    y, kept = None, np.ones(len(table.lines), dtype=bool)
    absent = [name for name in origin.labels if name not in roles]
    if is_test and not origin.labels:
        raise DataError(
            "This model does not record which column is the label: give it with --label."
        )
    if origin.labels and not absent:
        y, labelled = targets(table, [*map(table.names.index, origin.labels)], task, choices)
        if is_test:
            kept, notes = labelled, notes + unlabelled_note(table, labelled)
        elif not labelled.all():
            y = None
    if is_test and (absent or not kept.any()):
        raise DataError(
            "A test file needs its labels, but it has none in "
            f"{listed(map(quoted, absent or origin.labels))}."
        )
    if y is not None and task is Task.CLASSES:
        y = _known_classes(y, like, described, notes if is_test else [])

    X, ids = features(table, roles, kept, notes)
    X = _known_categories(X[encoder.columns_], encoder, notes)
    if is_test and isinstance(like, Dataset):
        notes += notes_on_overlap(like.X, X)
    notes += _notes_on_units(table, origin) + notes_on_drift(X, encoder)
    return Dataset(X, y, task, roles, (*table.notes, *notes), ids, choices, origin)


def _encoder_of(like: Any) -> TableEncoder:
    """A bare estimator gets one that changes nothing."""
    if isinstance(like, Dataset):
        return like.encoder().fit(like.X, like.y)
    first = like.steps[0][1] if hasattr(like, "steps") else like
    if isinstance(first, TableEncoder) and hasattr(first, "categories_"):
        return first
    if not hasattr(first, "n_features_in_"):
        raise DataError("“like” must be a Dataset or a fitted model.")
    return TableEncoder.for_numbers(first.n_features_in_, getattr(first, "feature_names_in_", None))


def _origin(encoder: TableEncoder, like: Any, label: Sequence[str]) -> Origin:
    if encoder.source:
        origin = Origin(**encoder.source)
        return replace(origin, labels=list(label)) if label else origin
    is_ranker = hasattr(like[-1] if hasattr(like, "steps") else like, "cutoff_")
    labels = list(label or (map(str, like.classes_) if is_ranker else ()))
    task = Task.GRADES if is_ranker else Task.CLASSES
    return Origin([*encoder.columns_, *labels], hasattr(encoder, "feature_names_in_"), labels, task)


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


def _as_in_training(column: TableColumn, median: float, notes: list[Note]) -> TableColumn:
    """Training had plain numbers, which may have been fractions."""
    if not len(column.finite) or not abs(np.median(column.finite)) > 10 * abs(median) > 0:
        return column
    text = f"{quoted(column.name)} has percentages here, and training seems to have had fractions."
    notes.append(Note(f"{text} They were divided by 100.", doubt=True))
    return TableColumn(column.name, column.as_numbers() / 100)


def _known_classes(
    y: pd.Series, like: Any, described: Sequence[str], notes: list[Note]
) -> pd.Series:
    known = [
        str(name) for name in (like.y.unique() if isinstance(like, Dataset) else like.classes_)
    ]
    known += [name for name in described if name not in known]
    if spellings := respelled(y.unique(), known):
        notes.append(Note(f"Among the classes, {_told(spellings)}.", doubt=True))
        y = y.replace(spellings)
    if new := sorted({*y.unique()} - {*known}):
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
        [
            f"{quoted(column.name)} is in {column.unit} here, but was in {usual} in training. It "
            "was not converted."
            for column in table.columns
            if (usual := origin.units.get(column.name)) and column.unit not in ("", usual)
        ]
    )
