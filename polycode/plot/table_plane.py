"""A plane through a user's table, which may also have text and gaps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Floats
from polycode.checks import listed
from polycode.data.errors import counted
from polycode.plot.fitted import FittedModel, checked_table
from polycode.plot.parts import Grid
from polycode.plot.planes import InputPlane, plane_through

_MOST_CODES = 12
_GRID_POINTS, _MOST_CELLS = 60_000, 20_000_000


@dataclass(frozen=True, eq=False)
class TablePlane:
    """`rows` has one for each point of the `grid`, in the form that the `model` takes."""

    model: FittedModel
    plane: InputPlane
    grid: Grid
    rows: Any


def table_plane(model: FittedModel, X: Any, features: Sequence[Any] | None) -> TablePlane:
    table = pd.DataFrame(X).infer_objects()
    is_array, varied = not isinstance(X, pd.DataFrame), _varied_columns(model, table)
    if features is None and len(varied) < min(2, table.shape[1]) and model.transformers:
        return _encoded_plane(model, X)
    chosen = [] if features is None else _chosen_columns(table, features)
    varied = sorted({*varied, *chosen})
    if not varied:
        raise ValueError("X has no column of numbers, so there is no plane to draw.")
    names = [f"feature {c}" if is_array else str(table.columns[c]) for c in varied]
    numbers = table.iloc[:, varied].astype(float)
    plane = _plane(numbers.fillna(numbers.median()).to_numpy(), names, [*map(varied.index, chosen)])

    notes = [plane.note]
    if held := [c for c in range(table.shape[1]) if c not in varied]:
        commonest = (f"{table.columns[c]} = {_commonest(table.iloc[:, c], 1)[0]}" for c in held)
        notes.append(f"The other columns have their commonest values: {listed(commonest, 3)}.")
    if n_gaps := int(numbers.isna().any(axis=1).sum()):
        notes.append(f"To place {counted(n_gaps, 'row')} with gaps, medians were filled in.")
    plane = replace(plane, note=" ".join(filter(None, notes)))

    side = int(min(_GRID_POINTS, _MOST_CELLS / table.shape[1]) ** 0.5)
    grid = Grid.over(plane.focus, (side, side if plane.titles[1] else 2))
    points = plane.origin + grid.points @ plane.axes
    values = dict(zip(varied, points.T, strict=True))
    columns = {
        c: values[c] if c in values else _commonest(table.iloc[:, c], len(points))
        for c in range(table.shape[1])
    }
    rows = pd.DataFrame(columns).set_axis(table.columns, axis=1)
    return TablePlane(model, plane, grid, rows.to_numpy() if is_array else rows)


def _plane(X: Floats, names: list[str], chosen: list[int]) -> InputPlane:
    if len(names) > 1:
        return plane_through(X, names, chosen)
    heights = np.random.default_rng(0).random(len(X))
    plane = plane_through(np.c_[X, heights], [*names, ""])
    note = "There is one feature. The points are spread upwards only to show them all."
    return replace(plane, origin=np.zeros(1), axes=np.eye(2, 1), note=note)


def _encoded_plane(model: FittedModel, X: Any) -> TablePlane:
    found = table_plane(replace(model, transformers=()), checked_table(model.encoded(X)), None)
    note = f"The features are those that the pipeline makes of the table. {found.plane.note}"
    return replace(found, plane=replace(found.plane, note=note.strip()))


def _varied_columns(model: FittedModel, table: pd.DataFrame) -> list[int]:
    """A pipeline may take a few whole numbers for categories, between which there is nothing."""
    varied = []
    for place, (_, column) in enumerate(table.items()):
        if column.dtype.kind not in "biuf" or column.isna().all():
            continue
        values = column.dropna().astype(float)
        are_codes = values.nunique() <= _MOST_CODES and (values % 1 == 0).all()
        if not (model.transformers and are_codes):
            varied.append(place)
    return varied


def _chosen_columns(table: pd.DataFrame, features: Sequence[Any]) -> list[int]:
    names, places = [*table.columns], []
    for feature in [features] if isinstance(features, str) else features:
        is_place = isinstance(feature, int | np.integer) and 0 <= feature < len(names)
        if feature not in names and not is_place:
            known = listed(map(repr, names), 6)
            raise ValueError(f"X has no column {feature!r}. Its columns are {known}.")
        places.append(names.index(feature) if feature in names else int(feature))
        if table.dtypes.iloc[places[-1]].kind not in "biuf":
            raise ValueError(f"The column {feature!r} does not hold numbers, so it is no axis.")
    if len(places) != 2 or places[0] == places[1]:
        raise ValueError(f"features must name two different columns; got {features!r}.")
    return places


def _commonest(column: pd.Series, count: int) -> pd.Series:
    known = column.mode() if column.notna().any() else column
    return known.iloc[np.zeros(count, dtype=int)].reset_index(drop=True)
