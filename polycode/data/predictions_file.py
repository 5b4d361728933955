"""A file of another model's predictions, with the true labels."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from polycode.arrays import Bools, Ints
from polycode.checks import listed
from polycode.data.dataset import Choices, place_of
from polycode.data.errors import DataError, Note, counted
from polycode.data.groups import names_subjects
from polycode.data.prediction_columns import ModelColumns, class_texts, find_models
from polycode.data.reading.table import Table, distinct_names
from polycode.data.roles import Guess, Role
from polycode.data.split_column import guess_split, rows_to_test
from polycode.data.targets import unlabelled_note
from polycode.names import quoted
from polycode.splitting.grouping import checked_groups

if TYPE_CHECKING:
    from polycode.estimators.code_map import CodeMap


@dataclass(frozen=True, eq=False)
class PredictionsFile:
    """`models` has one or two by title: each a Series of classes, or a table of scores by class.

    `others` has each row's line, and the file's other columns. If the file may equally be a table
    of features, there is a `question`.
    """

    y: pd.Series
    models: dict[str, Any]
    others: pd.DataFrame
    groups: Ints | None
    notes: tuple[Note, ...]
    question: str = ""

    @property
    def warnings(self) -> list[str]:
        return [note.text for note in self.notes if note.doubt]

    @property
    def size(self) -> str:
        return f"{counted(len(self.y), 'row')} in {counted(len(self.chart.classes_), 'class')}"

    @cached_property
    def chart(self) -> CodeMap:
        from polycode.estimators.code_map import CodeMap

        first, other, *_ = *self.models.values(), None
        try:
            return CodeMap.from_predictions(self.y, first, other=other, groups=self.groups)
        except ValueError as error:
            raise DataError(str(error).replace("y_true", quoted(self.y.name))) from error

    def against(self, other: PredictionsFile, titles: tuple[str, str]) -> PredictionsFile:
        """The first model of each. Their rows are paired by a column of ids, or else in order."""
        order, shared = (
            np.arange(len(other.y)),
            self.others.columns[1:].intersection(other.others.columns),
        )
        for name in shared:
            ours, theirs = (pd.Index(one.others[name]) for one in (self, other))
            if ours.is_unique and theirs.is_unique and ours.isin(theirs).all():
                order = theirs.get_indexer(ours)
                break
        if len(order) != len(self.y):
            raise DataError(
                f"Two models must have predicted the same rows, but one file has "
                f"{len(self.y):,} and the other {len(other.y):,}."
            )
        if (differs := self.y.to_numpy() != other.y.to_numpy()[order]).any():
            raise DataError(
                "Two models must have predicted the same rows, but the labels differ in "
                f"{counted(int(differs.sum()), 'row')}, first on line "
                f"{self.others.iloc[differs.argmax(), 0]}."
            )
        first, second = (next(iter(one.models.values())) for one in (self, other))
        both = first, second.iloc[order].reset_index(drop=True)
        models = dict(zip(distinct_names(list(titles)), both, strict=True))
        return replace(self, models=models, notes=tuple(dict.fromkeys(self.notes + other.notes)))


def predictions_in(table: Table, choices: Choices) -> PredictionsFile | None:
    """None if the table holds no model's predictions. Of `choices`, the label and roles count."""
    given: Any = [] if choices.label is None else np.atleast_1d(np.array(choices.label, object))
    if table.sparse is not None or table.omits_zeros or len(given) > 1:
        return None
    if not (found := find_models(table, place_of(table, given[0]) if len(given) else None)):
        return None
    label, columns = found
    chosen = {place_of(table, name): Role(role) for name, role in choices.roles.items()}
    # A column that the user gave a role is no prediction.
    if not (columns := [one for one in columns if chosen.keys().isdisjoint(one.places)]):
        return None
    y = pd.Series(class_texts(table.columns[label]), dtype=object, name=table.names[label])
    y = y.replace(dict(choices.merge))
    kept = ~y.isin(["", *(["?"] if choices.no_label is None else choices.no_label)]).to_numpy()
    notes = [*table.notes, *unlabelled_note(table, kept)]
    kept = kept & _tested_rows(table, chosen, choices, notes)
    models = _distinct_models(table, columns, kept, choices, notes)
    used = {label, *(place for one in columns for place in one.places)}
    others = [one for place, one in enumerate(table.columns) if place not in used]
    cells = [table.lines, *(np.asarray(one.as_ids()) for one in others)]
    names = distinct_names(["line", *(one.name for one in others)])
    frame = pd.DataFrame(dict(zip(names, cells, strict=True)))[kept].reset_index(drop=True)

    told = listed(_described(table, one) for one in columns)
    notes.append(Note(f"The true labels are in {quoted(y.name)}, and a model's {told}."))
    question = "" if any(one.is_sure for one in columns) else _question(table, columns[0])
    groups = None if choices.independent else _groups(table, chosen, used, kept, notes)
    y = y[kept].reset_index(drop=True)
    return PredictionsFile(y, models, frame, groups, tuple(notes), question)


def _distinct_models(
    table: Table, columns: list[ModelColumns], kept: Bools, choices: Choices, notes: list[Note]
) -> dict[str, Any]:
    """A column of predicted classes often only repeats the scores' best."""
    models, winners = {}, list[Any]()
    for one, title in zip(columns, distinct_names([one.title for one in columns]), strict=True):
        values = _values(table, one, kept, choices)
        best = values if values.ndim == 1 else values.idxmax(axis=1)
        if not any(is_scores and np.mean(best == known) > 0.98 for is_scores, known in winners):
            models[title] = values
            winners.append((values.ndim == 2, best))
    if len(models) > 2:
        spare = listed(map(quoted, list(models)[2:]))
        notes.append(Note(f"Only two models are compared. Ignore others to see {spare}.", True))
    return dict(list(models.items())[:2])


def _values(table: Table, model: ModelColumns, kept: Bools, choices: Choices) -> Any:
    columns = [table.columns[place] for place in model.places]
    for column in columns:
        is_gap = np.isnan(column.parsed[0]) if model.classes else np.asarray(column.text == "")
        if (is_gap & kept).any():
            where = table.place(int((is_gap & kept).argmax()))
            raise DataError(
                f"The prediction in {quoted(column.name)} is NaN, missing or no number on {where}."
            )
    if not model.classes:
        classes = pd.Series(class_texts(columns[0])[kept], dtype=object)
        return classes.replace(dict(choices.merge))
    scores = np.empty((kept.sum(), len(model.classes)), dtype=np.float32)
    for place, column in enumerate(columns, len(model.classes) - len(columns)):
        scores[:, place] = column.parsed[0][kept]
    if len(columns) == 1:
        scores[:, 0] = 1 - scores[:, 1]
    if choices.merge:
        raise DataError(
            "Classes cannot be merged in a file of scores. Merge them before saving it."
        )
    return pd.DataFrame(scores, columns=model.classes, copy=False)


def _tested_rows(
    table: Table, chosen: dict[int, Role], choices: Choices, notes: list[Note]
) -> Bools:
    guesses = [
        Guess(chosen.get(place, Role.CATEGORICAL), "") for place in range(len(table.columns))
    ]
    if not choices.independent:
        guess_split(table, guesses, chosen)
    everything = np.ones(len(table.lines), dtype=bool)
    is_test = rows_to_test(table, dict(zip(table.names, guesses, strict=True)), everything)
    if is_test is not None:
        notes.append(Note(f"Only the {is_test.sum():,} rows that are marked for testing count."))
    return everything if is_test is None else is_test


def _groups(
    table: Table, chosen: dict[int, Role], used: set[int], kept: Bools, notes: list[Note]
) -> Ints | None:
    places = [place for place, role in chosen.items() if role is Role.GROUP]
    free = (place for place in range(len(table.columns)) if place not in {*used, *chosen})
    if not (places := places or [place for place in free if names_subjects(table.columns[place])]):
        return None
    column = table.columns[places[0]]
    notes.append(Note(f"The intervals allow for rows that share a {quoted(column.name)}."))
    return checked_groups(column.as_categories()[kept], int(kept.sum()))


def _described(table: Table, model: ModelColumns) -> str:
    first, last = (quoted(table.names[place]) for place in (model.places[0], model.places[-1]))
    if len(model.places) > 1:
        return f"scores in {first} to {last}"
    if model.classes:
        return f"probabilities of {quoted(model.classes[1])} in {first}"
    return f"predictions in {first}"


def _question(table: Table, model: ModelColumns) -> str:
    return f"Does this file hold a model's {_described(table, model)}, or features to learn from?"
