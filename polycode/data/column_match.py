"""Which column of a second file is which of the first, and whether its values bear that out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Floats
from polycode.checks import listed
from polycode.data.dataset import ColumnName, Dataset, Origin, place_of
from polycode.data.errors import DataError, Note, counted
from polycode.data.reading.table import Table
from polycode.data.targets import Task
from polycode.estimators.encoder import TableEncoder
from polycode.names import quoted
from polycode.tables import SparseTable

_NUMBERED = re.compile(r"feature (\d+)")
# In widths of the training range: how far outside it most rows may lie, and how far any may.
_NEAR, _FAR = 0.25, 10


@dataclass(frozen=True)
class Training:
    """What is known of the first file."""

    origin: Origin
    encoder: TableEncoder
    classes: list[str]

    @classmethod
    def of(cls, like: Any, label: Sequence[str] = ()) -> Training:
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
    if training.encoder.is_sparse:
        places, notes = _by_name(table.names, origin.labels), []
    elif {*wanted} <= {*chosen} and not table.has_names:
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
            total += _misfit(column.parsed[0], name, encoder) + float(np.mean(column.parsed[1]))
        elif known is not None:
            total += 1 - float(np.mean(column.text.isin([*known, "", "?"])))
    return total


def _misfit(values: Floats, name: str, encoder: TableEncoder) -> float:
    """0 for values like those of training, and about 1 for others."""
    values = values[np.isfinite(values)]
    if len(values) == 0:
        return 0.0
    middle, usual = float(np.median(values)), encoder.medians_[name]
    gap = abs(middle - usual) / (abs(middle) + abs(usual) or 1)
    return bool(_drift(values, name, encoder)) + float(np.nan_to_num(gap)) / 2


def _drift(values: Floats, name: str, encoder: TableEncoder) -> str:
    here = _span(values.min(), values.max())
    if name not in encoder.ranges_:
        # An earlier release's model knows only its medians.
        usual, (low, high) = encoder.medians_[name], np.quantile(values, [0.05, 0.95])
        sizes = sorted([abs(usual), abs(float(np.median(values)))])
        is_far = not low <= usual <= high and 0 < 8 * sizes[0] < sizes[1] and low * high > 0
        return f"is {here} here, but was about {usual:.4g} in training." if is_far else ""
    least, lower, upper, most = encoder.ranges_[name]
    outside, width = np.maximum(least - values, values - most), most - least
    was = f"was {_span(least, most)} in training"
    if width == 0:
        return ""
    is_shrunk = len(values) >= 10 and 0 < np.ptp(values) < (upper - lower) / 20
    is_swollen = np.mean(outside > width) > 0.1 and len(values) >= 10 and upper > lower
    if np.mean(outside > _NEAR * width) >= 0.5 or is_shrunk or is_swollen:
        return f"is {here} here, but {was}."
    if upper > lower and (n_far := int(np.count_nonzero(outside > _FAR * width))):
        worst = values[outside.argmax()]
        return f"has {counted(n_far, 'far value')}, such as {worst:.4g}, but {was}."
    return ""


def _span(least: float, most: float) -> str:
    return f"{least:.4g}" if least == most else f"between {least:.4g} and {most:.4g}"


def doubts_on_drift(X: pd.DataFrame, encoder: TableEncoder) -> Iterator[str]:
    empty = []
    for name in encoder.medians_:
        values = X[name].dropna().to_numpy(dtype=float)
        if len(values) == 0:
            empty += [quoted(name)] if name in encoder.ranges_ and len(X) > 4 else []
        elif drift := _drift(values, name, encoder):
            yield f"{quoted(name)} {drift} Check its unit, and that it is the right column."
    if empty:
        yield f"This file has no values for {listed(empty)}, so the medians stand in."
