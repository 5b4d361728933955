"""Which column of a second file is which of the first."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from polycode.checks import listed
from polycode.data.dataset import ColumnName, Origin, place_of
from polycode.data.drift import misfit
from polycode.data.errors import DataError, Note, counted, quoted
from polycode.data.reading.table import Table
from polycode.estimators.encoder import TableEncoder

_NUMBERED = re.compile(r"feature (\d+)")


@dataclass(frozen=True)
class Training:
    """What is known of the first file."""

    origin: Origin
    encoder: TableEncoder
    classes: Collection[str]


def match_columns(
    table: Table, training: Training, given: Mapping[str, ColumnName]
) -> tuple[dict[str, int], list[Note]]:
    """From the first file's names to places in this table. The `given` pairs overrule the rest."""
    origin, wanted = training.origin, training.encoder.columns_
    if unknown := [quoted(name) for name in given if name not in origin.columns]:
        known = listed(map(quoted, origin.columns), 12)
        raise DataError(f"Training had no column {listed(unknown)}. It had {known}.")
    chosen = {name: place_of(table, column) for name, column in given.items()}
    if len({*chosen.values()}) < len(chosen):
        raise DataError("One column of this file cannot stand for two of the training file.")
    places: dict[str, int]
    notes: list[Note]
    if {*wanted} <= {*chosen} and not table.has_names:
        places, notes = {}, []
    elif table.omits_zeros and all(map(_NUMBERED.fullmatch, wanted)):
        places, notes = _by_number(table, training)
    elif table.has_names and (origin.has_names or {*wanted} <= {*table.names, *chosen}):
        places, notes = _by_name(table.names, origin.columns), []
    else:
        places, notes = _by_position(table, training)
    places = {name: place for name, place in places.items() if place not in chosen.values()}
    return places | chosen, notes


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


def _by_number(table: Table, training: Training) -> tuple[dict[str, int], list[Note]]:
    """libsvm files count their features from 0 or from 1, and do not say which."""
    first, second = (
        [int(match[1]) for name in names if (match := _NUMBERED.fullmatch(name))] or [1]
        for names in (training.origin.columns, table.names)
    )
    shift, notes = 0, []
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
    return _by_name(names, training.origin.columns), notes


def _by_position(table: Table, training: Training) -> tuple[dict[str, int], list[Note]]:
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
        how = min(possible, key=lambda how: _total_misfit(table, possible[how], training))
    is_alike = possible[how] is origin.columns and table.has_names == origin.has_names
    note = Note(f"Columns were matched by position, {how}.", doubt=not is_alike)
    return {name: place for place, name in enumerate(possible[how])}, [note]


def _total_misfit(table: Table, names: list[str], training: Training) -> float:
    encoder, total = training.encoder, 0.0
    for name, column in zip(names, table.columns, strict=True):
        known = (
            training.classes if [name] == training.origin.labels else encoder.categories_.get(name)
        )
        if name in encoder.medians_:
            total += misfit(column.parsed[0], name, encoder) + float(np.mean(column.parsed[1]))
        elif known is not None:
            total += 1 - float(np.mean(column.text.isin([*known, "", "?"])))
    return total
