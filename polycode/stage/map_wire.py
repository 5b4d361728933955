"""The message that the interactive map is sent: for a fit, a model file, predictions or a code."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import scipy

from polycode.arrays import Bools, Floats, Ints, row_blocks, score_blocks
from polycode.codes.class_map import HOLDS, ClassMap, confusion_of
from polycode.codes.families import family_names, family_styles, in_line
from polycode.codes.label_doubt import label_doubt
from polycode.codes.layout import lay_out, spaced
from polycode.codes.likeness import (
    best_classes,
    heaviest_pairs,
    log_likeness,
    representative_rows,
    soft_votes,
    squared_distances,
)
from polycode.codes.predictions import Predictions, inseparable_pairs
from polycode.data.code_table import NamedCode
from polycode.data.predictions_file import PredictionsFile
from polycode.data.reading.dates import written_time
from polycode.estimators.code_map import CodeMap
from polycode.estimators.inputs.predictions import top_classes
from polycode.evaluation.inspection.explanations import image_side, traits, usual_values
from polycode.evaluation.inspection.map_evidence import FoldEvidence, MapEvidence, TableRows
from polycode.names import name_of, quoted
from polycode.plot.palette import N_COLOURS, styles_of
from polycode.stage.map_messages import MapClass, MapLink, MapMessage, MapNeighbour
from polycode.stage.map_rows import ListedRows, plain_cells, row_names
from polycode.stage.wire import styled

_MOST_ROWS, _MOST_CELLS = 20_000, 4_000_000
_MOST_DRAWN, _LEAST_DRAWN, _MOST_DRAWN_CELLS = 2500, 300, 400_000
_NEAREST_WORDS, _LIKELIEST, _LONGEST_ID = 5, 3, 40
_COLOURS = (
    "Each has the colour of its true class, and lies in the cell of the class that the model gave "
    "it."
)


def map_message(evidence: MapEvidence) -> MapMessage:
    """For a model that polycode fitted, from its held-out rows."""
    whole, folds = evidence.joined()
    table = evidence.tested
    belonging = table.membership[whole.rows]
    used = representative_rows(belonging, min(_MOST_ROWS, _MOST_CELLS // sum(evidence.sizes)))
    X = evidence.encode(table.cells.iloc[whole.rows[used]])
    groups, own = table.groups[whole.rows[used]], best_classes(belonging)
    chart = ClassMap.fit(X, belonging[used], whole.scores[used], folds[used], groups)
    chart = replace(chart, confusion=confusion_of(own, whole.scores))
    message = _message(chart, evidence.names, evidence.styles)
    told = traits(X, own[used], evidence.feature_names, table.times)
    usual = usual_values(X, own[used], evidence.sizes)
    for c, one in enumerate(message["classes"]):
        one["traits"], one["usual"] = told[c], _as_cells(usual[c], evidence)

    side = image_side(X) if max(evidence.sizes) == 1 else 0
    rows, shown = _held_out_rows(evidence, chart, whole, own), np.argsort(whole.rows[whole.shown])
    details = _explained(evidence.training, whole, own, with_cells=side > 0)
    colours = (
        "Each has the colours of all its own classes, and lies in the cell of the class with its "
        "top score."
        if own.sum(axis=1).max() > 1
        else _COLOURS
    )
    return {
        **message,
        "rows": rows.in_full(whole.shown[shown], [details[i] for i in shown]),
        "rest": rows.rest(whole.shown),
        "idColumns": [str(name) for name in table.ids],
        "columns": [str(name) for name in table.cells],
        "side": side,
        "graded": table.is_graded,
        "caption": _caption(message, whole.drawn.sum(), len(own), "held-out rows", colours),
    }


def code_map_message(
    mapped: CodeMap,
    ids: pd.DataFrame | None = None,
    cells: pd.DataFrame | None = None,
    models: Sequence[str] = ("the first model", "the second model"),
) -> MapMessage:
    """For `CodeMap.from_predictions` or `CodeMap.from_code`.

    `ids` name the rows: first by their place, as in a column “line”, and then by any identifiers.
    `cells` are the file's other columns. `models` name the two, if there are two.
    """
    chart, names = mapped.map_, [name_of(name) for name in mapped.classes_]
    message = _message(chart, names, styles_of(names))
    if not hasattr(mapped, "predictions_"):
        return _of_words(chart, message)

    first, n_rows = mapped.predictions_[0], len(mapped.label_doubt_)
    ids = pd.DataFrame({"row": np.arange(n_rows) + 1}) if ids is None else ids
    cells = pd.DataFrame(index=range(n_rows)) if cells is None else cells
    if {len(ids), len(cells)} != {n_rows}:
        raise ValueError(f"ids and cells must have a row for each of the {n_rows:,} predictions.")
    facts = {
        "at": _places(chart, first),
        "own": first.labels[:, None].tolist(),
        "predicted": first.winners.tolist(),
        "doubt": _rounded(mapped.label_doubt_),
    }
    if first.has_chances:
        facts["chances"] = _chances(first)
    if len(mapped.predictions_) > 1:
        second = mapped.predictions_[1]
        facts |= {"second": second.winners.tolist(), "secondAt": _places(chart, second)}
        message = _compared(message, mapped, models)
    most = np.clip(_MOST_DRAWN_CELLS // max(cells.shape[1], 1), _LEAST_DRAWN, _MOST_DRAWN)
    drawn = np.sort(np.random.default_rng(0).permutation(n_rows)[:most])
    unexplained = {"drawn": True, "miss": 0.0, "tipped": [], "shares": [], "nearest": []}
    details = [{**unexplained, "rival": winner} for winner in first.winners[drawn].tolist()]
    rows, has_chances = ListedRows(ids, cells, facts), [m.has_chances for m in mapped.predictions_]
    return {
        **message,
        "rows": rows.in_full(drawn, details),
        "rest": rows.rest(drawn),
        "idColumns": [str(name) for name in ids],
        "columns": [str(name) for name in cells],
        "source": "probabilities" if all(has_chances) else "labels",
        "caption": _caption(message, len(drawn), n_rows, "rows", _COLOURS),
    }


def predictions_message(file: PredictionsFile) -> MapMessage:
    """A row is known by its line, and by the first short column that tells all rows apart."""
    line, *others = file.others.columns

    def identifies(name: str) -> bool:
        texts = file.others[name].astype(str)
        is_prose = texts.str.len().max() > _LONGEST_ID or texts.str.contains(" ").mean() > 0.5
        return texts.is_unique and not is_prose and not texts.str.fullmatch(r"-?\d*\.\d+").any()

    ids = [line, *islice(filter(identifies, others), 1)]
    models = [quoted(title) for title in file.models]
    return code_map_message(file.chart, file.others[ids], file.others.drop(columns=ids), models)


def _message(chart: ClassMap, names: list[str], styles: Sequence[int]) -> MapMessage:
    """With no rows yet. Where there are families, a class takes its family's colour."""
    if (families := chart.families) is not None:
        styles = family_styles(chart.words, families, N_COLOURS).tolist()
    message = _bare_message(chart.words, names, styles)
    for c, one in enumerate(message["classes"]):
        one["count"], one["right"] = int(chart.confusion[c].sum()), int(chart.confusion[c, c])
        one["support"] = float(chart.support[c, one["nearest"]])
    if families is not None:
        groups = [np.flatnonzero(families == one).tolist() for one in range(families.max() + 1)]
        message["families"] = [
            {"name": name, "colour": message["classes"][members[0]]["colour"], "members": members}
            for name, members in zip(
                family_names(names, families, chart.likeness), groups, strict=True
            )
        ]
    return {
        **message,
        "links": _links(chart, chart.mistakes > 0, chart.mistakes),
        "order": in_line(chart.likeness, families).tolist(),
        "trust": chart.summary(names),
    }


def _bare_message(words: Floats, names: list[str], styles: Sequence[int]) -> MapMessage:
    gaps = squared_distances(words, words) + np.diag(np.full(len(names), np.inf))
    classes: list[MapClass] = [
        {
            **styled(name, style),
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
        "trust": [],
        "caption": "",
    }


def _caption(message: MapMessage, n_drawn: int, n_rows: int, rows: str, colours: str) -> str:
    """The browser says which rows an atlas shows, since that depends on the zoom."""
    if "families" in message:
        return colours
    which = f"{n_drawn:,} of the {n_rows:,}" if n_drawn < n_rows else f"the {n_rows:,}"
    lines = "" if "models" in message else " Lines join classes that were confused."
    return f"The small markers are {which} {rows}. {colours}{lines}"


def _links(chart: ClassMap, chosen: Bools, weights: Floats) -> list[MapLink]:
    """The heaviest first."""
    torn, inseparable = set(chart.torn), set(inseparable_pairs(chart.confusion))
    links: list[MapLink] = []
    for a, b in heaviest_pairs(chosen, weights):
        counts: list[float] = [int(chart.confusion[a, b]), int(chart.confusion[b, a])]
        support, is_torn = float(chart.support[a, b]), (a, b) in torn
        links.append({"classes": [a, b], "counts": counts, "support": support, "torn": is_torn})
        if (a, b) in inseparable:
            links[-1]["inseparable"] = True
    return links


def _of_words(chart: ClassMap, message: MapMessage) -> MapMessage:
    angles = chart.angles + np.diag(np.full(len(chart.words), np.inf))
    is_near = np.zeros(angles.shape, dtype=bool)
    np.put_along_axis(is_near, angles.argsort(axis=1)[:, :_NEAREST_WORDS], True, axis=1)
    links = _links(chart, is_near | is_near.T, -angles)
    for link in links:
        link["angle"] = round(float(angles[*link["classes"]]), 1)
    caption = "Each marker is a class's code word. Lines join words that point the same way."
    return {**message, "links": links, "source": "code", "caption": caption}


def _compared(message: MapMessage, mapped: CodeMap, models: Sequence[str]) -> MapMessage:
    """With the pairs that either model confuses, and what changes from one to the other."""
    chart, changes, second = mapped.map_, mapped.all_changes_, mapped.predictions_[1].confusion
    links = _links(chart, chart.mistakes + second + second.T > 0, chart.mistakes)
    inseparable = set(inseparable_pairs(second))
    for link in links:
        a, b = link["classes"]
        link["change"] = {
            "counts": [int(second[a, b]), int(second[b, a])],
            "mended": int(changes.mended[a, b]),
            "made": int(changes.made[a, b]),
            "clear": bool(changes.is_clear[a, b]),
            "inseparable": (a, b) in inseparable,
        }
    for c, one in enumerate(message["classes"]):
        one["secondRight"] = int(second[c, c])
    trust = [f"Both models shape this map. The mistakes named here are those of {models[0]}."]
    return {**message, "links": links, "models": list(models), "trust": trust + message["trust"]}


def _places(chart: ClassMap, predictions: Predictions) -> list[list[float]]:
    rows = np.arange(len(predictions.labels))
    blocks = score_blocks(len(rows), len(chart.words))
    places = np.vstack([chart.places_of_rows(predictions, rows[block]) for block in blocks])
    return places.round(5).tolist()


def _chances(predictions: Predictions) -> list[list[list[float]]]:
    top, chances = predictions.top[:, :_LIKELIEST], predictions.chances[:, :_LIKELIEST].round(3)
    labels, own = predictions.labels.tolist(), predictions.own.round(3).tolist()
    return [
        [[c, chance] for c, chance in zip(classes, values, strict=True) if chance and c != label]
        + [[label, of_label]]
        for classes, values, label, of_label in zip(
            top.tolist(), chances.tolist(), labels, own, strict=True
        )
    ]


def _rounded(doubt: Floats) -> list[float]:
    """To significant digits, so that the least doubtful rows keep their order too."""
    return [float(f"{value:.5g}") for value in doubt]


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


def _held_out_rows(
    evidence: MapEvidence, chart: ClassMap, whole: FoldEvidence, own: Bools
) -> ListedRows:
    table, scores = evidence.tested, whole.scores
    cells = table.cells.iloc[whole.rows]
    places = [
        chart.placement(evidence.encode(cells.iloc[block]), scores[block])
        for block in row_blocks(len(cells), _MOST_CELLS // sum(evidence.sizes) + 1)
    ]
    # Of a row's several classes, the likeliest stands for all.
    labels = np.where(own, scores, -np.inf).argmax(axis=1)
    is_spare = own & (np.arange(own.shape[1]) != labels[:, None])
    chances = scipy.special.softmax(np.where(is_spare, -np.inf, scores), axis=1)
    facts = {
        "at": np.vstack(places).round(5).tolist(),
        "own": [np.flatnonzero(row).tolist() for row in own],
        "predicted": scores.argmax(axis=1).tolist(),
        "doubt": _rounded(label_doubt(top_classes(chances, labels))),
    }
    return ListedRows(table.ids.iloc[whole.rows], cells, facts, table.times)


def _explained(
    training: TableRows, whole: FoldEvidence, own: Bools, *, with_cells: bool
) -> list[dict[str, Any]]:
    told, scores = whole.explanations, whole.scores[whole.shown]
    misses = scores.max(axis=1) - np.where(own[whole.shown], scores, -np.inf).max(axis=1)
    neighbours = _neighbours(training, np.unique(told.nearest), with_cells=with_cells)
    return [
        {
            "drawn": bool(whole.drawn[i]),
            "rival": int(told.rivals[i]),
            "miss": round(float(misses[i]), 3),
            "tipped": told.columns[i].tolist(),
            "shares": told.shares[i].round(2).tolist(),
            "nearest": [neighbours[row] for row in told.nearest[i]],
        }
        for i in range(len(scores))
    ]


def _neighbours(table: TableRows, rows: Ints, *, with_cells: bool) -> dict[int, MapNeighbour]:
    cells = plain_cells(table.cells.iloc[rows]) if with_cells else [[]] * len(rows)
    own, names = best_classes(table.membership[rows]), row_names(table.ids.iloc[rows])
    return {
        row: {"name": names[i], "own": np.flatnonzero(own[i]).tolist(), "cells": cells[i]}
        for i, row in enumerate(rows.tolist())
    }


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
    return {
        **_bare_message(words, names, styles_of(names)),
        "trust": [source],
        "caption": "A model file holds no rows, so only the classes are drawn.",
    }


def words_map_message(code: NamedCode) -> MapMessage:
    """The map of a code alone. Its classes take their colours in the order of its words."""
    chart = ClassMap.of_code(code.words)
    return _of_words(chart, _message(chart, [*code.names], range(len(code.names))))
