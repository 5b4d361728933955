"""Turns held-out rows and their scores into the message that the interactive map is sent."""

from __future__ import annotations

import uuid
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list, linkage

from polycode.arrays import Floats, Ints
from polycode.codes.class_map import HOLDS, ClassMap, confusion_of
from polycode.codes.layout import lay_out, spaced
from polycode.codes.likeness import (
    best_classes,
    log_likeness,
    representative_rows,
    soft_votes,
    squared_distances,
)
from polycode.data.reading.dates import written_time
from polycode.evaluation.inspection.explanations import image_side, traits, usual_values
from polycode.evaluation.inspection.map_evidence import FoldEvidence, MapEvidence, TableRows
from polycode.names import in_natural_order
from polycode.plot.palette import class_style
from polycode.stage.messages import MapClass, MapLink, MapMessage, MapNeighbour, MapRow

_MOST_ROWS, _MOST_CELLS = 20_000, 4_000_000


def map_message(evidence: MapEvidence) -> MapMessage:
    whole, folds = evidence.joined()
    table = evidence.tested
    belonging = table.membership[whole.rows]
    used = representative_rows(belonging, min(_MOST_ROWS, _MOST_CELLS // sum(evidence.sizes)))
    X = evidence.encode(table.cells.iloc[whole.rows[used]])
    groups = table.groups[whole.rows[used]]
    chart = ClassMap.fit(X, belonging[used], whole.scores[used], folds[used], groups)
    chart = replace(chart, confusion=confusion_of(best_classes(belonging), whole.scores))
    side = image_side(X) if max(evidence.sizes) == 1 else 0
    n_drawn, n_rows = int(whole.drawn.sum()), len(whole.rows)
    which = f"{n_drawn:,} of the {n_rows:,}" if n_drawn < n_rows else f"the {n_rows:,}"
    colours = (
        "Each has the colours of all its own classes, and lies in the cell of the class with its "
        "top score."
        if best_classes(belonging).sum(axis=1).max() > 1
        else "Each has the colour of its true class, and lies in the cell of the class that the "
        "model gave it."
    )
    return {
        "id": uuid.uuid4().hex,
        "classes": _classes(evidence, chart, whole, X, used),
        "links": _links(chart),
        "order": _order(chart.likeness),
        "rows": _rows(evidence, chart, whole, side),
        "idColumns": [str(name) for name in table.ids],
        "columns": [str(name) for name in table.cells],
        "side": side,
        "graded": table.is_graded,
        "holds": HOLDS,
        "trust": chart.summary(evidence.names),
        "caption": (
            f"The small markers are {which} held-out rows. {colours} Lines join classes that were "
            "confused."
        ),
    }


def _order(likeness: Floats) -> list[int]:
    """Along a line, by the likeness that the map follows."""
    pairs = likeness[np.triu_indices(len(likeness), 1)]
    tree = linkage(pairs.max() - pairs, "average", optimal_ordering=len(likeness) < 400)
    return leaves_list(tree).tolist()


def _classes(
    evidence: MapEvidence, chart: ClassMap, whole: FoldEvidence, X: Floats, used: Ints
) -> list[MapClass]:
    own = best_classes(evidence.tested.membership[whole.rows])
    is_right = own[range(len(own)), whole.scores.argmax(axis=1)]
    told = traits(X, own[used], evidence.feature_names, evidence.tested.times)
    usual, nearest = usual_values(X, own[used], evidence.sizes), chart.nearest
    return [
        {
            "name": name,
            "colour": class_style(evidence.styles[c])["colour"],
            "marker": class_style(evidence.styles[c])["marker"],
            "word": chart.words[c].round(5).tolist(),
            "count": int(own[:, c].sum()),
            "right": int(np.sum(own[:, c] & is_right)),
            "nearest": int(nearest[c]),
            "support": float(chart.support[c, nearest[c]]),
            "traits": told[c],
            "usual": _as_cells(usual[c], evidence),
        }
        for c, name in enumerate(evidence.names)
    ]


def _as_cells(features: Floats, evidence: MapEvidence) -> list[str]:
    cells, first = [], 0
    for column, size in zip(evidence.tested.cells, evidence.sizes, strict=True):
        if column in evidence.tested.times:
            cells.append(written_time(features[first]))
        elif evidence.feature_names[first] == column:
            cells.append(f"{features[first]:.6g}")
        elif not evidence.feature_names[first].startswith(f"{column} = "):
            cells.append("a value that is usual for the rival")
        else:
            name = evidence.feature_names[first + int(features[first : first + size].argmax())]
            cells.append(name.removeprefix(f"{column} = "))
        first += size
    return cells


def _links(chart: ClassMap) -> list[MapLink]:
    torn, mistakes = set(chart.torn), chart.mistakes
    pairs = sorted(np.argwhere(np.triu(mistakes)).tolist(), key=lambda pair: -mistakes[*pair])
    return [
        {
            "classes": [a, b],
            "counts": chart.confusion[[a, b], [b, a]].round(1).tolist(),
            "support": float(chart.support[a, b]),
            "torn": (a, b) in torn,
        }
        for a, b in pairs
    ]


def _rows(evidence: MapEvidence, chart: ClassMap, whole: FoldEvidence, side: int) -> list[MapRow]:
    table, told = evidence.tested, whole.explanations
    rows, scores = whole.rows[whole.shown], whole.scores[whole.shown]
    own = best_classes(table.membership[rows])
    places = chart.placement(evidence.encode(table.cells.iloc[rows]), scores).round(5).tolist()
    misses = scores.max(axis=1) - np.where(own, scores, -np.inf).max(axis=1)
    shown = table.cells.iloc[rows]
    shown = shown.assign(**{name: shown[name].map(written_time, "ignore") for name in table.times})
    cells, ids = _plain(shown, np.arange(len(rows))), _plain(table.ids, rows)
    names = _names(table, rows)
    neighbours = _neighbours(evidence.training, np.unique(told.nearest), with_cells=side > 0)
    return [
        {
            "name": names[i],
            "ids": ids[i],
            "cells": cells[i],
            "at": places[i],
            "drawn": bool(whole.drawn[i]),
            "own": np.flatnonzero(own[i]).tolist(),
            "predicted": int(scores[i].argmax()),
            "rival": int(told.rivals[i]),
            "miss": round(float(misses[i]), 3),
            "tipped": told.columns[i].tolist(),
            "shares": told.shares[i].round(2).tolist(),
            "nearest": [neighbours[row] for row in told.nearest[i]],
        }
        for i in np.argsort(rows)
    ]


def _neighbours(table: TableRows, rows: Ints, *, with_cells: bool) -> dict[int, MapNeighbour]:
    cells = _plain(table.cells, rows) if with_cells else [[]] * len(rows)
    own, names = best_classes(table.membership[rows]), _names(table, rows)
    return {
        row: {"name": names[i], "own": np.flatnonzero(own[i]).tolist(), "cells": cells[i]}
        for i, row in enumerate(rows.tolist())
    }


def _names(table: TableRows, rows: Ints) -> list[str]:
    """Such as “line 14”, or “line 14 (frog)” if the file has an identifier."""
    kind = table.ids.columns[0]
    return [
        f"{kind} {place}" + (f" ({others[0]})" if others else "")
        for place, *others in _plain(table.ids, rows)
    ]


def _plain(table: pd.DataFrame, rows: Ints) -> list[list[Any]]:
    """As JSON can hold them. Whole numbers are shorter without their point."""

    def plain(cell: Any) -> Any:
        if isinstance(cell, float):
            return None if not np.isfinite(cell) else int(cell) if cell.is_integer() else cell
        return cell if isinstance(cell, int | str) else None

    return [[plain(cell) for cell in row] for row in table.iloc[rows].astype(object).to_numpy()]


def model_map_message(estimator: Any) -> MapMessage:
    """The map of a model that has come without its rows."""
    names, model = [str(name) for name in estimator.classes_], estimator.model_
    words = np.asarray(getattr(estimator, "map_words_", ()), dtype=float)
    source = "This map was drawn when the model was fitted, from rows that it had not seen."
    if words.shape != (len(names), 2) or not np.isfinite(words).all():
        has_centres = hasattr(estimator, "centres_")
        scores = model.scores_at(estimator.centres_ if has_centres else model.code)
        words = spaced(lay_out(log_likeness(soft_votes(scores), np.eye(len(names))), 2))
        basis = "the middle of each class scores" if has_centres else "each code word scores"
        source = f"This map follows how {basis} for the other classes. It is only a sketch."
    styles = pd.Index(in_natural_order(names)).get_indexer(names).tolist()
    gaps = squared_distances(words, words) + np.diag(np.full(len(names), np.inf))
    classes: list[MapClass] = [
        {
            "name": name,
            "colour": class_style(style)["colour"],
            "marker": class_style(style)["marker"],
            "word": words[c].round(5).tolist(),
            "count": 0,
            "right": 0,
            "nearest": int(gaps[c].argmin()),
            "support": 0.0,
            "traits": [],
            "usual": [],
        }
        for c, (name, style) in enumerate(zip(names, styles, strict=True))
    ]
    return {
        "id": uuid.uuid4().hex,
        "classes": classes,
        "links": [],
        "order": list(range(len(names))),
        "rows": [],
        "idColumns": [],
        "columns": [],
        "side": 0,
        "holds": HOLDS,
        "trust": [source],
        "caption": "A model file holds no rows, so only the classes are drawn.",
    }
