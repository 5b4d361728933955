"""Reads a second file in the terms of the first: to be predicted, or to serve as a test set."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polycode.checks import listed
from polycode.data.dataset import Choices, Dataset, Origin, features, targets
from polycode.data.errors import DataError, Note, counted, quoted
from polycode.data.inspection import few, notes_on_overlap
from polycode.data.reading.column import TableColumn
from polycode.data.reading.files import FileSource, read_table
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
) -> Dataset:
    """`like` is a Dataset or a fitted model. `label` is for a model that does not know its own.

    X gets exactly its columns. A test file must have labels, and loses the rows that lack one.
    Any other keeps all its rows, and has a y only if they all have a label. The `described` classes
    count as known, though training had none of their rows.
    """
    encoder = _encoder_of(like)
    origin = _origin(encoder, like, label)
    words = frozenset(name for names in encoder.categories_.values() for name in names)
    expected = tuple(origin.columns) if origin.has_names else ()
    table = read_table(
        source,
        replace(
            form,
            expected=expected,
            known_values=words,
            usual_decimal=origin.decimal,
            is_second=True,
        ),
    )
    table, notes = _renamed(table, origin, encoder.columns_)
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
    notes += _notes_on_units(table, origin, encoder)
    return Dataset(X, y, task, roles, (*table.notes, *notes), ids, choices, origin)


def _encoder_of(like: Any) -> TableEncoder:
    """A bare estimator gets one that changes nothing."""
    if isinstance(like, Dataset):
        return like.encoder().fit(like.X)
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
    }
    if role := next((role for role, names in known.items() if name in names), None):
        return Guess(role, "it was so in training")
    guess = guess_role(table, place)
    return (
        guess if guess.role is Role.IDENTIFIER else Guess(Role.IGNORED, "the model does not use it")
    )


def _renamed(table: Table, origin: Origin, wanted: list[str]) -> tuple[Table, list[Note]]:
    """The table with the training file's names: matched by name, or with no names, by position."""
    notes: list[Note] = []
    if table.has_names and (origin.has_names or set(wanted) <= set(table.names)):
        known, given = set(origin.columns), set(table.names)
        loosely = {name.casefold(): name for name in known - given}
        names = [
            name if name in known else loosely.pop(name.casefold(), name) for name in table.names
        ]
    else:
        names, notes = _by_position(table, origin, wanted)
    pairs = zip(table.columns, names, strict=True)
    columns = [
        column if column.name == name else replace(column, name=name) for column, name in pairs
    ]

    present = set(names)
    if table.omits_zeros:
        implied = wanted if origin.task == Task.CLASSES else [*wanted, *origin.labels]
        zeros = np.zeros(len(table.lines))
        columns += [TableColumn(name, zeros) for name in implied if name not in present]
    elif missing := [name for name in wanted if name not in present]:
        raise DataError(
            f"This file lacks {counted(len(missing), 'column')} that the model needs: "
            f"{listed(map(quoted, missing), 20)}."
        )
    return replace(table, columns=tuple(columns)), notes


def _by_position(table: Table, origin: Origin, wanted: list[str]) -> tuple[list[str], list[Note]]:
    forms = {
        "as in the training file": origin.columns,
        "without the label": [name for name in origin.columns if name not in origin.labels],
        "as the features alone": wanted,
    }
    for how, names in forms.items():
        if len(names) == len(table.names):
            is_alike = names is origin.columns and table.has_names == origin.has_names
            return names, [Note(f"Columns were matched by position, {how}.", doubt=not is_alike)]
    counts = " or ".join(map(str, sorted({len(names) for names in forms.values()})))
    raise DataError(
        "Without names in both files, columns are matched by position. This file has "
        f"{counted(len(table.names), 'column')}, but should have {counts}, like the training file."
    )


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


def _notes_on_units(table: Table, origin: Origin, encoder: TableEncoder) -> list[Note]:
    return few(
        [
            f"{quoted(column.name)} is in {column.unit} here, but was in {usual} in training. It "
            "was not converted."
            for column in table.columns
            if (usual := origin.units.get(column.name)) and column.unit not in ("", usual)
        ]
    )
