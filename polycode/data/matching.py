"""Reads a second file in the terms of the first: to be predicted, or to serve as a test set."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Bools
from polycode.checks import listed
from polycode.data.dataset import Choices, Dataset, Origin, by_name, features, strata_in
from polycode.data.errors import DataError, Note, counted
from polycode.data.groups import group_names
from polycode.data.inspection import doubts_on_drift, drift_of, few
from polycode.data.reading.column import TableColumn
from polycode.data.reading.files import FileSource, read_table
from polycode.data.reading.numbers import MISSING
from polycode.data.reading.table import ColumnName, Format, Table
from polycode.data.roles import Guess, Role, guess_role
from polycode.data.sparse_features import aligned, first_index, kept_sparse
from polycode.data.targets import Task, unlabelled_note, y_of
from polycode.estimators.encoder import TableEncoder
from polycode.names import quoted, respelled
from polycode.tables import SparseTable

_NUMBERED = re.compile(r"feature (\d+)")
# Lengths, masses, times and volumes.
_UNITS = (
    {"µm": 1e-6, "mm": 1e-3, "cm": 0.01, "m": 1, "km": 1000, "in": 0.0254, "ft": 0.3048},
    {"mg": 1e-3, "g": 1, "kg": 1000, "oz": 28.349523125, "lb": 453.59237, "lbs": 453.59237},
    {"ms": 1e-3, "s": 1, "sec": 1, "min": 60, "h": 3600, "days": 86400},
    {"ml": 1e-3, "mL": 1e-3, "cl": 0.01, "dl": 0.1, "l": 1, "L": 1},
)


@dataclass(frozen=True)
class _Training:
    """What is known of the first file."""

    origin: Origin
    encoder: TableEncoder
    classes: list[str]

    @classmethod
    def of(cls, like: Any, label: Sequence[str] = ()) -> _Training:
        """`like` is a Dataset or a fitted model. `label` is for one that does not know its own."""
        if isinstance(like, Dataset):
            encoder = like.encoder().fit(like.X, like.y)
            classes = [] if like.y is None else like.class_counts.index
        else:
            steps = [step for _, step in like.steps] if hasattr(like, "steps") else [like]
            encoder = _encoder_of(steps[0])
            classes = getattr(steps[-1], "classes_", getattr(steps[-1], "levels_", ()))
        names = [str(name) for name in classes]
        if encoder.source:
            origin = Origin(**encoder.source)
            return cls(replace(origin, labels=list(label or origin.labels)), encoder, names)
        task = Task.GRADES if hasattr(steps[-1], "cutoff_") else Task.CLASSES
        labels = list(label or (names if task is Task.GRADES else ()))
        has_names = hasattr(encoder, "feature_names_in_")
        return cls(Origin([*encoder.columns_, *labels], has_names, labels, task), encoder, names)


def _encoder_of(first: Any) -> TableEncoder:
    """A bare estimator gets one that changes nothing."""
    if isinstance(first, TableEncoder) and hasattr(first, "categories_"):
        return first
    if not hasattr(first, "n_features_in_"):
        raise DataError("“like” must be a Dataset or a fitted model.")
    width, model = first.n_features_in_, getattr(first, "model_", None)
    if model is not None and model.takes_sparse and len(model.batches) > 1:
        return TableEncoder().fit(SparseTable((1, width)))
    return TableEncoder.for_numbers(width, getattr(first, "feature_names_in_", None))


def read_second(source: FileSource, form: Format, like: Any, label: Sequence[str] = ()) -> Table:
    """The table for `matched`. What the first file was like helps to find it."""
    training = _Training.of(like, label)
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
    training = _Training.of(like)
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
    training = _Training.of(like, label)
    origin, encoder = training.origin, training.encoder
    task, choices = Task(origin.task), Choices(merge=origin.merge, no_label=origin.no_label)
    notes = [*table.notes]
    with table.blamed():
        if encoder.is_sparse and table.sparse is None:
            raise DataError("The model takes sparse features, so this must be a libsvm file too.")
        places = _match_columns(table, training, match or {}, notes)
        pairs = {name: table.names[place] for name, place in places.items()}
        table = _in_training_terms(table, places, training, notes)
        roles = {one: _role(table, at, encoder, origin) for at, one in enumerate(table.columns)}
        y, kept = _labels(table, origin, is_test)
        notes += unlabelled_note(table, kept)
        if y is not None and task is Task.CLASSES:
            y = _known_classes(y, {*training.classes, *described}, notes if is_test else [])
        X, ids, times = features(table, roles, kept, notes)
    if encoder.is_sparse:
        rows = kept_sparse(table, kept, notes)
        first = first_index(rows) if origin.first_index is None else origin.first_index
        X = aligned(rows, first, encoder.n_features_in_, origin.common, notes)
    else:
        X = _known_categories(X[encoder.columns_], encoder, notes)
        notes += _notes_on_units(table, origin) + few(doubts_on_drift(X, encoder))
    subjects = None
    if origin.group and origin.group in table.names and y is not None:
        subjects = pd.Series(group_names(table.column(origin.group), strata_in(y), kept))
    columns, told = by_name(roles), tuple(notes)
    return Dataset(X, y, task, columns, told, ids, choices, origin, times, subjects, match=pairs)


def _match_columns(
    table: Table, training: _Training, given: Mapping[str, ColumnName], notes: list[Note]
) -> dict[str, int]:
    """From the first file's names to places in this table. The `given` pairs overrule the rest."""
    origin, wanted = training.origin, training.encoder.columns_
    if unknown := [quoted(name) for name in given if name not in origin.columns]:
        known = listed(map(quoted, origin.columns), 12)
        raise DataError(f"Training had no column {listed(unknown)}. It had {known}.")
    chosen = {name: table.columns.index(table.column(own)) for name, own in given.items()}
    if len({*chosen.values()}) < len(chosen):
        raise DataError("One column of this file cannot stand for two of the training file.")
    if training.encoder.is_sparse:
        places = _by_name(table.names, origin.labels)
    elif {*wanted} <= {*chosen} and not table.has_names:
        places = {}
    elif table.omits_zeros and all(map(_NUMBERED.fullmatch, wanted)):
        places = _by_number(table, origin, notes)
    elif table.has_names and (origin.has_names or {*wanted} <= {*table.names, *chosen}):
        places = _by_name(table.names, origin.columns)
    else:
        places = _by_position(table, training, notes)
    return {name: place for name, place in places.items() if place not in chosen.values()} | chosen


def _by_name(names: list[str], known: list[str]) -> dict[str, int]:
    def loose(name: str) -> str:
        return name.casefold().lstrip("#%/ ")

    exact = {*known}
    places = {name: place for place, name in enumerate(names) if name in exact}
    spare = {loose(name): place for place, name in enumerate(names) if name not in exact}
    for name in known:
        if name not in places and loose(name) in spare:
            places[name] = spare.pop(loose(name))
    return places


def _by_number(table: Table, origin: Origin, notes: list[Note]) -> dict[str, int]:
    """libsvm files count their features from 0 or from 1, and do not say which."""
    first, second = (
        [int(match[1]) for name in names if (match := _NUMBERED.fullmatch(name))] or [1]
        for names in (origin.columns, table.names)
    )
    shift = 0
    if second[0] < first[0] and second[-1] < first[-1]:
        shift = 1
    elif second[0] > first[0] and second[-1] == first[-1] + 1:
        shift = -1
    if shift:
        text = (
            f"This file seems to number its features from {second[0]}, and training did from "
            f"{first[0]}. So its feature {second[0]} was taken for feature {first[0]}, and so on."
        )
        notes.append(Note(text, doubt=True))
    elif n_new := len({*second} - {*first}):
        text = f"Training lacked {n_new:,} of this file's features, so they are not used."
        notes.append(Note(f"{text} Check that both files number them alike.", doubt=True))
    names = [_NUMBERED.sub(lambda n: f"feature {int(n[1]) + shift}", name) for name in table.names]
    return _by_name(names, origin.columns)


def _by_position(table: Table, training: _Training, notes: list[Note]) -> dict[str, int]:
    """Where several layouts have this many columns, the values decide."""
    origin, wanted = training.origin, training.encoder.columns_
    used = {*wanted, *origin.labels}
    layouts = {
        "as in the training file": origin.columns,
        "without the label": [name for name in origin.columns if name not in origin.labels],
        "as the features alone": wanted,
        "as the features and the label alone": [name for name in origin.columns if name in used],
    }
    for spare in [name for name in origin.columns if name not in used][:10]:
        layouts[f"without {quoted(spare)}"] = [name for name in origin.columns if name != spare]
    possible = {how: names for how, names in layouts.items() if len(names) == len(table.names)}
    if not possible:
        counts = " or ".join(map(str, sorted({len(names) for names in layouts.values()})))
        raise DataError(
            "Without names in both files, columns are matched by position. This file has "
            f"{counted(len(table.names), 'column')}, but should have {counts}."
        )
    how = next(iter(possible))
    if len({tuple(names) for names in possible.values()}) > 1:
        how = min(possible, key=lambda how: _misfit(table, possible[how], training))
    is_alike = possible[how] is origin.columns and table.has_names == origin.has_names
    notes.append(Note(f"Columns were matched by position, {how}.", doubt=not is_alike))
    return {name: place for place, name in enumerate(possible[how])}


def _misfit(table: Table, names: list[str], training: _Training) -> float:
    """Each column adds 0 if its values are like those of training, and else about 1."""
    encoder, total = training.encoder, 0.0
    for name, column in zip(names, table.columns, strict=True):
        is_label = [name] == training.origin.labels
        if name in encoder.medians_:
            unlike = 0.0
            if len(values := column.finite):
                middle, usual = float(np.median(values)), encoder.medians_[name]
                gap = abs(middle - usual) / (abs(middle) + abs(usual) or 1)
                unlike = bool(drift_of(values, name, encoder)) + float(np.nan_to_num(gap)) / 2
            total += unlike + float(np.mean(column.parsed[1]))
        elif is_label or name in encoder.categories_:
            known = training.classes if is_label else encoder.categories_[name]
            total += 1 - float(np.mean(column.text.isin([*known, "", "?"])))
    return total


def _labels(table: Table, origin: Origin, is_test: bool) -> tuple[Any, Bools]:
    """y, and the rows to keep."""
    y, labelled = None, np.zeros(len(table.lines), dtype=bool)
    absent = [name for name in origin.labels if name not in table.names]
    if origin.labels and not absent:
        columns = [*map(table.column, origin.labels)]
        y, labelled = y_of(table, columns, Task(origin.task), origin.merge, origin.no_label)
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
    if (guess := guess_role(table, place)).role is Role.IDENTIFIER:
        return guess
    return Guess(Role.IGNORED, "the model does not use it")


def _in_training_terms(
    table: Table, places: dict[str, int], training: _Training, notes: list[Note]
) -> Table:
    """With the training file's names, its categories that look like gaps, and its percentages."""
    origin, encoder = training.origin, training.encoder
    names, known, columns = {place: name for name, place in places.items()}, {*origin.columns}, []
    for place, column in enumerate(table.columns):
        own = f"{column.name} (not used)" if column.name in known else column.name
        name = names.get(place, own)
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
    name, unit = column.name, column.unit
    for sizes in _UNITS:
        if usual != unit and {usual, unit} <= {*sizes}:
            notes.append(Note(f"{quoted(name)} was converted from {unit} to {usual}."))
            return TableColumn(name, column.as_numbers() * (sizes[unit] / sizes[usual]))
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
