"""Reads a second file in the terms of the first: to be predicted, or to serve as a test set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from polycode.checks import listed
from polycode.data.dataset import Choices, Dataset, features, targets
from polycode.data.errors import DataError, Note, counted, quoted
from polycode.data.inspection import few
from polycode.data.reading.column import Column
from polycode.data.reading.files import Source, read_table
from polycode.data.reading.table import Format, Table
from polycode.data.roles import Guess, Role, guess_role
from polycode.data.targets import Task, unlabelled_note
from polycode.estimators.encoder import TableEncoder


def read_like(
    source: Source,
    form: Format,
    like: Any,
    *,
    labelled_only: bool = False,
    label: Sequence[str] = (),
) -> Dataset:
    """`like` is a Dataset or a fitted model. `label` is for a model that does not know its own."""
    encoder = _encoder_of(like)
    origin = _origin(encoder, like, label)
    expected = tuple(origin["columns"]) if origin["has_names"] else ()
    data = _matched(
        read_table(source, replace(form, expected=expected)), encoder, origin, labelled_only
    )
    return _with_known_classes(data, like) if labelled_only and data.task is Task.CLASSES else data


def _with_known_classes(data: Dataset, like: Any) -> Dataset:
    """A class such as 5 may be written 5.0 here. Any other new class can only be an error."""
    known = [
        str(name) for name in (like.y.unique() if isinstance(like, Dataset) else like.classes_)
    ]
    whole = {name.removesuffix(".0"): name for name in known}
    spelled = {name: whole.get(name.removesuffix(".0"), name) for name in {*data.y} - {*known}}
    new = sorted({*spelled.values()} - {*known})
    text = f"Training had no class {listed(map(quoted, new))}, so those rows count as errors."
    notes = (*data.notes, Note(text, doubt=True)) if new else data.notes
    return replace(data, y=data.y.replace(spelled), notes=notes)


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


def _matched(
    table: Table, encoder: TableEncoder, source: dict[str, Any], labelled_only: bool
) -> Dataset:
    """X has exactly the encoder's columns. y is None unless every row kept has a label."""
    wanted = encoder.columns_
    table, notes = _renamed(table, source, wanted)
    columns = {}
    for place, name in enumerate(table.names):
        if name in encoder.categories_:
            columns[name] = Guess(Role.CATEGORICAL, "it was so in training")
        elif name in encoder.medians_:
            columns[name] = Guess(Role.NUMERIC, "it was so in training")
        elif name in source["labels"]:
            columns[name] = Guess(Role.LABEL, "it was so in training")
        elif (guess := guess_role(table, place)).role is Role.IDENTIFIER:
            columns[name] = guess
        else:
            columns[name] = Guess(Role.IGNORED, "the model does not use it")

    task, y, kept = Task(source["task"]), None, np.ones(len(table.lines), dtype=bool)
    choices = Choices(merge=source["merge"], no_label=source["no_label"])
    absent = [name for name in source["labels"] if name not in columns]
    if labelled_only and not source["labels"]:
        raise DataError("This model does not record which column is the label. Name it.")
    if labelled_only and absent:
        raise DataError(
            f"A test file needs its labels, but it lacks {listed(map(quoted, absent))}."
        )
    if source["labels"] and not absent:
        places = [table.names.index(name) for name in source["labels"]]
        y, labelled = targets(table, places, task, choices)
        if labelled_only and not labelled.any():
            raise DataError("A test file needs its labels, but no row has one.")
        if labelled_only:
            kept, notes = labelled, notes + unlabelled_note(table, labelled)
        elif not labelled.all():
            y = None
    X, ids = features(table, columns, kept, notes)
    X = X[wanted]
    notes += _notes_on_new_categories(X, encoder)
    return Dataset(X, y, task, columns, (*table.notes, *notes), ids, choices, table.has_names)


def _origin(encoder: TableEncoder, like: Any, label: Sequence[str]) -> dict[str, Any]:
    """What is known of the training file. See `Dataset.encoder`."""
    if encoder.source:
        return encoder.source | ({"labels": list(label)} if label else {})
    is_ranker = (hasattr(like, "steps") and hasattr(like[-1], "cutoff_")) or hasattr(
        like, "cutoff_"
    )
    labels = list(label or (map(str, like.classes_) if is_ranker else ()))
    return {
        "columns": [*encoder.columns_, *labels],
        "has_names": hasattr(encoder, "feature_names_in_"),
        "labels": labels,
        "task": Task.GRADES if is_ranker else Task.CLASSES,
        "merge": {},
        "no_label": None,
    }


def _renamed(table: Table, source: dict[str, Any], wanted: list[str]) -> tuple[Table, list[Note]]:
    """The table with the training file's names: matched by name, or with no names, by position."""
    known, notes = source["columns"], []
    by_name = table.has_names and (source["has_names"] or set(wanted) <= set(table.names))
    if by_name:
        loosely = {name.casefold(): name for name in known if name not in table.names}
        names = [
            name if name in known else loosely.pop(name.casefold(), name) for name in table.names
        ]
    else:
        unlabelled = [name for name in known if name not in source["labels"]]
        names = next(
            (form for form in (known, unlabelled, wanted) if len(form) == len(table.names)), []
        )
        if not names:
            raise DataError(
                "Without names in both files, columns are matched by position. This file has "
                f"{counted(len(table.names), 'column')}, but should have the {len(known)} of the "
                f"training file, or just its {counted(len(wanted), 'feature')}."
            )
        how = (
            "as in the training file"
            if names is known
            else "without the label"
            if names is unlabelled
            else "as the features alone"
        )
        notes.append(
            Note(
                f"Columns were matched by position, {how}.",
                names is not known or table.has_names != source["has_names"],
            )
        )

    columns = [
        c if c.name == name else replace(c, name=name)
        for c, name in zip(table.columns, names, strict=True)
    ]
    present = set(names)
    if table.omits_zeros:
        implied = [*wanted, *source["labels"] * (source["task"] != Task.CLASSES)]
        columns += [
            Column(name, np.zeros(len(table.lines))) for name in implied if name not in present
        ]
    elif missing := [name for name in wanted if name not in present]:
        raise DataError(
            f"This file lacks {counted(len(missing), 'column')} that the model needs: "
            f"{listed(map(quoted, missing), 20)}."
        )
    return replace(table, columns=tuple(columns)), notes


def _notes_on_new_categories(X: Any, encoder: TableEncoder) -> list[Note]:
    return few(
        [
            f"In {quoted(name)}, the model does not know {listed(map(quoted, new))}, and treats "
            f"{'it' if len(new) == 1 else 'them'} as missing."
            for name, known in encoder.categories_.items()
            if len(new := X[name].cat.categories.difference(known))
        ]
    )
