"""From a command's flags to the data that they name."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from polycode.cli.flags import ROLES
from polycode.data.dataset import Choices, Dataset, interpret
from polycode.data.errors import DataError
from polycode.data.predictions_file import PredictionsFile, predictions_in
from polycode.data.reading.files import read_table
from polycode.data.reading.table import Format, Table
from polycode.data.relations_file import read_relations
from polycode.names import quoted
from polycode.relations.class_relations import ClassRelations

Record = TypeVar("Record", bound=Any)


def from_flags(kind: type[Record], options: Namespace, **others: Any) -> Record:
    """A `Format` or a `Recipe`, whose fields are called as their flags are."""
    given = {one.name: getattr(options, one.name) for one in fields(kind) if one.name in options}
    return kind(**given | others)


def source_of(name: str) -> Any:
    return sys.stdin.buffer if name == "-" else name


def dataset_of(options: Namespace) -> Dataset:
    return interpret(*_table_and_choices(options, options.file))


def dataset_like(
    options: Namespace, like: Any, other: tuple[str, Format] | None = None, **how: Any
) -> Dataset:
    """The command's file, or the `other` one, in the terms of a model or a data set."""
    # It loads scikit-learn, for which `inspect` should not wait.
    from polycode.data.matching import matched, read_second

    name, form = other or (options.file, from_flags(Format, options))
    table = read_second(source_of(name), form, like, how.get("label", ()))
    match = {trained: _column(table, own) for trained, own in options.match}
    return matched(table, like, match=match, **how)


def dataset_or_predictions(options: Namespace) -> Dataset | PredictionsFile:
    def required(found: PredictionsFile | None, name: str) -> PredictionsFile:
        if found is None:
            raise DataError(
                f"No predictions were found in {quoted(name)}. Beside the labels it needs a column "
                "such as “predicted”, or a column of scores that is named after each class."
            )
        return found

    read = _table_and_choices(options, options.file)
    is_meant = True if options.against else options.predictions
    # These flags ask for a fit.
    has_recipe = options.learner != "auto" or getattr(options, "test", None)
    found = None if is_meant is False else predictions_in(*read)
    if not is_meant and (found is None or (found.question and has_recipe)):
        return interpret(*read)
    found = required(found, options.file)
    if has_recipe:
        raise DataError(
            "This file holds a model's predictions, so there is nothing to fit. To learn from its "
            "columns all the same, add --no-predictions."
        )
    if found.question and not is_meant:
        raise DataError(f"{found.question} Say which, with --predictions or --no-predictions.")
    if not options.against:
        return found
    other = required(predictions_in(*_table_and_choices(options, options.against)), options.against)
    return found.against(other, (Path(options.file).name, Path(options.against).name))


def relations_of(options: Namespace, data: Dataset) -> ClassRelations | None:
    combined = None
    for place, path in enumerate(options.relations):
        names = None if place else options.relations_names
        try:
            found = read_relations(
                path, options.relations_kind, names=names, classes=data.class_counts.index
            )
        except DataError as error:
            raise DataError(f"In the relations {quoted(path)}: {error}") from error
        combined = combined + found if combined else found
    return combined


def _table_and_choices(options: Namespace, name: str) -> tuple[Table, Choices]:
    table = read_table(source_of(name), from_flags(Format, options))
    roles = {
        _column(table, name): role
        for flag, role in ROLES.items()
        for name in getattr(options, flag)
    }
    label = [_column(table, name) for name in options.label]
    merge, no_label = dict(options.merge), options.no_label or None
    return table, Choices(label, roles, options.task, merge, no_label, options.independent)


def _column(table: Table, given: str) -> str | int:
    is_number = given.isdecimal() and given not in table.names and 0 < len(given.lstrip("0")) < 9
    return int(given) - 1 if is_number else given
