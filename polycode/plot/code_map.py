"""The map of the classes, as a Plotly figure."""

from __future__ import annotations

from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.spatial import KDTree

from polycode.arrays import Floats, Ints, dense_view, is_sparse
from polycode.checks import listed
from polycode.codes.class_map import HOLDS, ClassMap
from polycode.codes.likeness import representative_rows, soft_votes
from polycode.estimators.base import CodeEstimator
from polycode.estimators.code_map import CodeMap
from polycode.estimators.encoder import TableEncoder
from polycode.estimators.fitting.log_loss import LabelLogLoss
from polycode.estimators.inputs.rows import checked_rows, sparse_rows
from polycode.estimators.unseen.classes import unseen_mixtures
from polycode.estimators.unseen.words import merging_order
from polycode.plot.atlas import Atlas
from polycode.plot.classes import drawn_rows, regions_trace, row_traces, styles_of, titled
from polycode.plot.code_words import word_markers
from polycode.plot.fitted import FittedModel, LabelledTable, checked_table
from polycode.plot.frame import shown
from polycode.plot.palette import CHANGES
from polycode.plot.planes import grid_points
from polycode.splitting.copies import MANY_KNOWN, share_in

_MOST_ROWS, _GRID_SIDE = 20_000, 260
_MOST_DRAWN, _MOST_LINES = 4000, 120
_PLAIN_LINE = "rgba(49,51,63,0.4)"


def plot_code_map(model: Any, X: Any = None, y: Any = None) -> go.Figure:
    """The map of the classes: similar ones lie close, and each row is in its predicted cell.

    A `CodeMap` is drawn with its own words. For any other model, the map is laid out from its
    scores for these rows, which must be new to it. A polycode model knows its training rows, and is
    cross-validated on them, as by `CodeMap`. Many classes are drawn by families.

    Parameters
    ----------
    model : estimator or pipeline
        A fitted `CodeMap` or other polycode model, or any fitted scikit-learn classifier.
    X : array or table of shape (m, n_features), or list of texts, optional
        The rows to draw, in the form that the model takes. A `CodeMap` can do without: one from
        predictions draws its own rows, and any other draws only its classes.
    y : array of shape (m,), or table of shape (m, n_classes), optional
        Each row's class, or its grades.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    fitted = FittedModel.of(model)
    if X is None and y is None and isinstance(fitted.estimator, CodeMap):
        return _own_figure(fitted.estimator, fitted.names)
    if X is None:
        raise ValueError("X and y are needed: the map of a model is laid out from its rows.")
    if isinstance(fitted.estimator, CodeMap) and not hasattr(fitted.estimator, "estimator_"):
        raise ValueError("This map has no model that could score rows. Leave out X and y.")
    table = LabelledTable.of(fitted, X, y, is_raw=True)
    if _was_fitted_to(fitted, table):
        mapped = CodeMap(fitted.estimator, random_state=0).fit(fitted.encoded(table.X), y)
        fitted = FittedModel(fitted.transformers, mapped)
        table = LabelledTable.of(fitted, X, y, is_raw=True)
    drawn, which = drawn_rows(table)
    if isinstance(fitted.estimator, CodeMap):
        chart, guessed = fitted.estimator.map_, list[str]()
        places = np.asarray(fitted.estimator.transform(fitted.encoded(table.rows(drawn))))
    else:
        chart, places, guessed = _laid_out(fitted, table, drawn)
    lines = _confusion_lines(chart, fitted.names)
    return _figure(chart, table, (drawn, places), lines, _caveat(fitted, guessed), which)


def _own_figure(mapped: CodeMap, names: list[str]) -> go.Figure:
    """With the rows of the predictions that it was made from, if any."""
    chart, models = mapped.map_, getattr(mapped, "predictions_", [])
    labels = models[0].labels if models else np.zeros(0, dtype=int)
    drawn = np.sort(np.random.default_rng(0).permutation(len(labels))[:_MOST_DRAWN])
    places = chart.places_of_rows(models[0], drawn) if models else np.zeros((0, 2))
    own = labels[:, None] == np.arange(len(names))
    told = [f"Of the {len(own):,} rows, {len(drawn):,} are drawn."] * (len(drawn) < len(own))
    if len(models) > 1:
        lines = _change_lines(mapped, names)
        told.append("The rows and the mistakes named here are the first model's.")
    else:
        lines = (_confusion_lines if chart.confusion.any() else _angle_lines)(chart, names)
    return _figure(chart, LabelledTable(None, names, own, own), (drawn, places), lines, *told)


def _figure(
    chart: ClassMap,
    table: LabelledTable,
    rows: tuple[Ints, Floats],
    lines: tuple[list[go.Scatter], str],
    *notes: str,
) -> go.Figure:
    """`rows` are those that are drawn, and their places. `lines` come with a sentence."""
    (drawn, places), words, names = rows, chart.words, table.names[: len(chart.words)]
    everything, nearest = np.vstack([words, places]), KDTree(words).query
    room = 0.07 * np.ptp(everything, axis=0).max()
    low, high = everything.min(axis=0) - room, everything.max(axis=0) + room
    across, up = np.linspace(low, high, _GRID_SIDE).T
    winners, atlas = nearest(places)[1], Atlas.of(chart, names)
    height = 720 if atlas else 470
    scale = (height - 50) / (high - low).max()
    if atlas:
        is_known = table.own[drawn, : len(names)].any(axis=1)
        labels = table.own[drawn].argmax(axis=1)[is_known]
        texts = [
            f"Row {row}: {shown(names[own], 60)}, taken for {shown(names[winner], 60)}"
            for row, own, winner in zip(drawn[is_known], labels, winners[is_known], strict=True)
        ]
        marks = [atlas.rows(places[is_known], labels, texts)] if texts else []
        traces = [atlas.lands(across, up), *lines[0], *marks, *atlas.classes(scale)]
    else:
        styles = styles_of(table.names)[: len(words)]
        traces = [
            regions_trace(across, up, nearest(grid_points(across, up))[1], styles),
            *lines[0],
            *(row_traces(table, drawn, places, winners, rings_errors=False) if len(drawn) else []),
            word_markers(words, names, styles, scale, outwards=False),
        ]
    where = "is in the cell of its predicted class"
    rows_note = (
        f"The legend can show rows, each of which {where}." if atlas else f"Each row {where}."
    )
    figure = titled(
        go.Figure(traces),
        "The map of the classes",
        lines[1],
        rows_note if len(drawn) else "",
        "Each colour is a family, named after some of its members." if atlas else "",
        *chart.summary(names),
        *notes,
        height=height,
    )
    axis = {"visible": False, "constrain": "domain"}
    figure.update_xaxes(axis, range=[low[0], high[0]])
    return figure.update_yaxes(axis, range=[low[1], high[1]], scaleanchor="x")


def _was_fitted_to(fitted: FittedModel, table: LabelledTable) -> bool:
    if not isinstance(model := fitted.estimator, CodeEstimator):
        return False
    rows = checked_rows(model, fitted.encoded(table.X), reset=False)
    return share_in(rows, model.training_digests_) > MANY_KNOWN


def _caveat(fitted: FittedModel, guessed: list[str]) -> str:
    places = "its place is a guess" if len(guessed) == 1 else "their places are guesses"
    told = [f"There are no rows of {listed(guessed)} here, so {places}."] if guessed else []
    if not isinstance(fitted.estimator, CodeMap | CodeEstimator):
        told.append("If the model was fitted to these rows, they look tidier than new ones.")
    return " ".join(told)


def _laid_out(
    fitted: FittedModel, table: LabelledTable, drawn: Ints
) -> tuple[ClassMap, Floats, list[str]]:
    """The map, the places of the rows that are drawn, and the classes placed by a guess."""
    used = np.union1d(representative_rows(1.0 * table.own, _MOST_ROWS), drawn)
    own, rows = (table.own | table.kin)[used, : len(fitted.names)], table.rows(used)
    is_known, has_rows = own.any(axis=1), own.any(axis=0)
    if has_rows.sum() < 2:
        raise ValueError("A map needs rows of at least two of the model's classes.")
    scores, own = fitted.scores(rows), own[is_known][:, has_rows]
    features = _features(fitted.encoded(rows), scores)
    known = scores[is_known][:, has_rows]
    chart = ClassMap.fit(features[is_known], 1.0 * own, known, np.zeros(len(own), dtype=int))
    guessed: list[str] = []
    if not has_rows.all():
        if np.array_equal(getattr(fitted.predictor, "is_unseen_", []), ~has_rows):
            mixtures = unseen_mixtures(fitted.predictor)[0]
        else:
            guessed = [fitted.names[label] for label in np.flatnonzero(~has_rows)]
            # Such a class goes among those whose rows vote for it the most.
            votes = soft_votes(scores[is_known])[:, ~has_rows].T @ own / own.sum(axis=0)
            mixtures = (votes / votes.max(axis=1, keepdims=True)) ** 4
            mixtures /= mixtures.sum(axis=1, keepdims=True)
        chart = chart.with_classes(mixtures, merging_order(np.asarray(~has_rows)))
    temperature = LabelLogLoss(own.argmax(axis=1), np.ones(len(own))).temperature(known)
    shown_rows = np.isin(used, drawn)
    return chart, chart.placement(features[shown_rows], scores[shown_rows] / temperature), guessed


def _features(rows: Any, scores: Floats) -> Floats:
    """Rows as numbers. A model that reads texts or pictures itself has only its scores to show."""
    if is_sparse(rows):
        return dense_view(sparse_rows(rows))
    if np.ndim(rows) != 2:
        return scores
    return np.asarray(TableEncoder().fit_transform(np.asarray(checked_table(rows))))


def _confusion_lines(chart: ClassMap, names: list[str]) -> tuple[list[go.Scatter], str]:
    """Among families, only those that chance does not explain."""
    mistakes = chart.mistakes * (chart.families is None or chart.support >= HOLDS)
    lines = [
        _line(chart, (a, b), f"Rows confused between {pair}: {mistakes[a, b]:g}", share)
        for a, b, pair, share in _heaviest(mistakes, names)
    ]
    return lines, "Similar classes lie close, and lines join those that were confused."


def _angle_lines(chart: ClassMap, names: list[str]) -> tuple[list[go.Scatter], str]:
    angles = chart.angles
    lines = [
        _line(chart, (a, b), f"The angle between {pair}: {angles[a, b]:.0f}°", share / 2)
        for a, b, pair, share in _heaviest(np.maximum(90 - angles, 0) * chart.support, names)
    ]
    return lines, "Lines join words that are closer than random ones would be."


def _change_lines(mapped: CodeMap, names: list[str]) -> tuple[list[go.Scatter], str]:
    changes, lines = mapped.all_changes_, []
    for a, b, pair, share in _heaviest(
        abs(changes.made - changes.mended) * changes.is_clear, names
    ):
        mended, made = changes.mended[a, b], changes.made[a, b]
        line = _line(mapped.map_, (a, b), f"{pair}: {mended:g} mended, {made:g} made", share)
        look = {"color": CHANGES[int(made > mended)], "dash": "dot" if made > mended else "solid"}
        lines.append(line.update(line=look))
    return lines, (
        "Blue lines are confusions that the second model mends, and dotted orange ones those that "
        "it makes, beyond chance."
    )


def _heaviest(weights: Floats, names: list[str]) -> list[tuple[int, int, str, float]]:
    """About one pair for each class, with its names and its share of the greatest weight."""
    pairs = np.argwhere(np.triu(weights, 1))
    order = np.argsort(-weights[*pairs.T], kind="stable")[: min(len(names) + 2, _MOST_LINES)]
    return [
        (
            a,
            b,
            f"{shown(names[a])} and {shown(names[b])}",
            weights[a, b] / weights[*pairs[order[0]]],
        )
        for a, b in pairs[order].tolist()
    ]


def _line(chart: ClassMap, pair: tuple[int, int], text: str, share: float) -> go.Scatter:
    x, y = np.linspace(chart.words[pair[0]], chart.words[pair[1]], 3).T
    line = {"color": _PLAIN_LINE, "width": 1 + (5 if chart.families is None else 2) * share}
    return go.Scatter(
        x=x, y=y, mode="lines", line=line, text=text, hoverinfo="text", showlegend=False
    )
