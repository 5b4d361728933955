"""The map of the classes, as a Plotly figure."""

from __future__ import annotations

from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.spatial.distance import cdist

from polycode.arrays import Floats, Ints
from polycode.checks import listed
from polycode.codes.class_map import ClassMap
from polycode.codes.likeness import representative_rows, soft_votes
from polycode.estimators.base import CodeEstimator
from polycode.estimators.code_map import CodeMap
from polycode.estimators.encoder import TableEncoder
from polycode.estimators.fitting.log_loss import LabelLogLoss
from polycode.estimators.inputs.rows import checked_rows
from polycode.estimators.unseen.classes import unseen_mixtures
from polycode.estimators.unseen.words import merging_order
from polycode.plot.classes import drawn_rows, regions_trace, row_traces, styles_of, titled
from polycode.plot.code_words import word_markers
from polycode.plot.fitted import FittedModel, LabelledTable, checked_table
from polycode.plot.frame import shown
from polycode.plot.planes import grid_points
from polycode.splitting.copies import MANY_KNOWN, share_in

_MOST_ROWS, _GRID_SIDE = 20_000, 260


def plot_code_map(model: Any, X: Any, y: Any) -> go.Figure:
    """The map of the classes: similar ones lie close, and each row is in its predicted cell.

    A `CodeMap` is drawn with its own words. For any other model, the map is laid out from its
    scores for these rows, which must be new to it. A polycode model knows its training rows, and is
    cross-validated on them, as by `CodeMap`.

    Parameters
    ----------
    model : estimator or pipeline
        A fitted `CodeMap` or other polycode model, or any fitted scikit-learn classifier.
    X : array or table of shape (m, n_features)
        The rows to draw, in the form that the model takes.
    y : array of shape (m,), or table of shape (m, n_classes)
        Each row's class, or its grades.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    fitted = FittedModel.of(model)
    table = LabelledTable.of(fitted, X, y)
    if _was_fitted_to(fitted, table):
        mapped = CodeMap(fitted.estimator, random_state=0).fit(fitted.encoded(table.X), y)
        fitted = FittedModel(fitted.transformers, mapped)
        table = LabelledTable.of(fitted, X, y)
    drawn, which = drawn_rows(table)
    if isinstance(fitted.estimator, CodeMap):
        chart, guessed = fitted.estimator.map_, list[str]()
        places = np.asarray(fitted.estimator.transform(fitted.encoded(table.rows(drawn))))
    else:
        chart, places, guessed = _laid_out(fitted, table, drawn)

    words, styles = chart.words, styles_of(table.names)[: len(chart.words)]
    everything = np.vstack([words, places])
    room = 0.07 * np.ptp(everything, axis=0).max()
    low, high = everything.min(axis=0) - room, everything.max(axis=0) + room
    across, up = np.linspace(low, high, _GRID_SIDE).T
    traces = [
        regions_trace(across, up, cdist(grid_points(across, up), words).argmin(axis=1), styles),
        *_confusion_lines(chart, fitted.names),
        *row_traces(table, drawn, places, cdist(places, words).argmin(axis=1), rings_errors=False),
        word_markers(words, fitted.names, styles, 420 / (high - low).max(), outwards=False),
    ]
    figure = titled(
        go.Figure(traces),
        "The map of the classes",
        "Similar classes lie close, and lines join those that were confused. Each row is in the "
        "cell of its predicted class.",
        *chart.summary(fitted.names),
        _caveat(fitted, guessed),
        which,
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
    cells = np.asarray(checked_table(fitted.encoded(rows)))
    features = np.asarray(TableEncoder().fit_transform(cells))
    scores, own = fitted.scores(rows), own[is_known][:, has_rows]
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


def _confusion_lines(chart: ClassMap, names: list[str]) -> list[go.Scatter]:
    """The heaviest confusions, about one for each class."""
    mistakes = np.triu(chart.mistakes)
    pairs = sorted(np.argwhere(mistakes).tolist(), key=lambda pair: -mistakes[*pair])
    lines = []
    for a, b in pairs[: len(names) + 2]:
        x, y = np.linspace(chart.words[a], chart.words[b], 3).T
        told = f"Rows confused between {shown(names[a])} and {shown(names[b])}: {mistakes[a, b]:g}"
        line = {"color": "rgba(49,51,63,0.4)", "width": 1 + 5 * mistakes[a, b] / mistakes.max()}
        lines.append(
            go.Scatter(
                x=x, y=y, mode="lines", line=line, text=told, hoverinfo="text", showlegend=False
            )
        )
    return lines
