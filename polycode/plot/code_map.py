"""The map of the classes, as a Plotly figure."""

from __future__ import annotations

from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.spatial import KDTree

from polycode.arrays import Floats, dense_view, is_sparse
from polycode.checks import listed
from polycode.codes.class_map import HOLDS, ClassMap
from polycode.codes.likeness import heaviest_pairs, representative_rows, soft_votes
from polycode.codes.predictions import Changes
from polycode.estimators.base import CodeEstimator
from polycode.estimators.code_map import CodeMap
from polycode.estimators.encoder import TableEncoder
from polycode.estimators.fitting.log_loss import LabelLogLoss
from polycode.estimators.inputs.rows import checked_rows, sparse_rows
from polycode.estimators.unseen.classes import unseen_mixtures
from polycode.estimators.unseen.words import merging_order
from polycode.plot.atlas import atlas_traces
from polycode.plot.code_words import word_markers
from polycode.plot.fitted import MOST_DRAWN, FittedModel, LabelledTable, checked_table
from polycode.plot.palette import CHANGES
from polycode.plot.parts import Grid, Trace, scatter, shown, titled
from polycode.splitting.copies import MANY_KNOWN, share_in

_MOST_ROWS, _MOST_LINES = 20_000, 120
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
    if not isinstance(fitted.estimator, CodeMap):
        chart, places, caveats = _laid_out(fitted, table)
        return _figure(chart, table, places, *caveats, table.note)
    places = np.asarray(fitted.estimator.transform(fitted.encoded(table.rows())))
    return _figure(fitted.estimator.map_, table, places, table.note)


def _own_figure(mapped: CodeMap, names: list[str]) -> go.Figure:
    """With the rows of the predictions that it was made from, if any."""
    chart, models = mapped.map_, getattr(mapped, "predictions_", [])
    labels = models[0].labels if models else np.zeros(0, dtype=int)
    drawn = np.sort(np.random.default_rng(0).permutation(len(labels))[:MOST_DRAWN])
    places = chart.places_of_rows(models[0], drawn) if models else np.zeros((0, 2))
    own = labels[:, None] == np.arange(len(names))
    table = LabelledTable(None, names, own, own, drawn)
    if len(models) < 2:
        return _figure(chart, table, places, table.note)
    whose = "The rows and the mistakes named here are the first model's."
    return _figure(chart, table, places, table.note, whose, changes=mapped.all_changes_)


def _figure(
    chart: ClassMap,
    table: LabelledTable,
    places: Floats,
    *notes: str,
    changes: Changes | None = None,
) -> go.Figure:
    """`places` are those of the rows that are drawn."""
    words, names = chart.words, table.names[: len(chart.words)]
    everything, nearest = np.vstack([words, places]), KDTree(words).query
    room = 0.07 * np.ptp(everything, axis=0).max()
    low, high = everything.min(axis=0) - room, everything.max(axis=0) + room
    grid, winners = Grid.over([low, high], (260, 260)), nearest(places)[1]
    height = 470 if chart.families is None else 720
    zoom = (height - 50) / (high - low).max()
    if chart.families is None:
        styles = table.styles[: len(words)]
        ground = grid.regions(nearest(grid.points)[1], styles)
        marks = table.traces(places, winners, rings_errors=False) if len(places) else []
        marks.append(word_markers(words, names, styles, zoom))
        each, colours = "Each row", ""
    else:
        ground, *marks = atlas_traces(chart, table, places, grid, zoom)
        each = "The legend can show rows, each of which"
        colours = "Each colour is a family, named after some of its members."
    lines, meaning = _lines(chart, names, changes)
    where = f"{each} is in the cell of its predicted class." if len(places) else ""
    told = [meaning, where, colours, *chart.summary(names), *notes]
    figure = titled([ground, *lines, *marks], "The map of the classes", *told, height=height)
    axis = {"visible": False, "constrain": "domain"}
    figure.update_xaxes(axis, range=[low[0], high[0]])
    return figure.update_yaxes(axis, range=[low[1], high[1]], scaleanchor="x")


def _was_fitted_to(fitted: FittedModel, table: LabelledTable) -> bool:
    if not isinstance(model := fitted.estimator, CodeEstimator):
        return False
    rows = checked_rows(model, fitted.encoded(table.X), reset=False)
    return share_in(rows, model.training_digests_) > MANY_KNOWN


def _laid_out(fitted: FittedModel, table: LabelledTable) -> tuple[ClassMap, Floats, list[str]]:
    """The map, the places of the rows that are drawn, and any caveats."""
    used = np.union1d(representative_rows(1.0 * table.own, _MOST_ROWS), table.drawn)
    own, rows = (table.own | table.kin)[used, : len(fitted.names)], table.rows(used)
    is_known, has_rows = own.any(axis=1), own.any(axis=0)
    if has_rows.sum() < 2:
        raise ValueError("A map needs rows of at least two of the model's classes.")
    scores, own = fitted.scores(rows), own[is_known][:, has_rows]
    features = _features(fitted.encoded(rows), scores)
    known = scores[is_known][:, has_rows]
    chart = ClassMap.fit(features[is_known], 1.0 * own, known, np.zeros(len(own), dtype=int))
    told: list[str] = []
    if not has_rows.all():
        if np.array_equal(getattr(fitted.predictor, "is_unseen_", []), ~has_rows):
            mixtures = unseen_mixtures(fitted.predictor)[0]
        else:
            guessed = [fitted.names[label] for label in np.flatnonzero(~has_rows)]
            places = "its place is a guess" if len(guessed) == 1 else "their places are guesses"
            told.append(f"There are no rows of {listed(guessed)} here, so {places}.")
            # Such a class goes among those whose rows vote for it the most.
            votes = soft_votes(scores[is_known])[:, ~has_rows].T @ own / own.sum(axis=0)
            mixtures = (votes / votes.max(axis=1, keepdims=True)) ** 4
            mixtures /= mixtures.sum(axis=1, keepdims=True)
        chart = chart.with_classes(mixtures, merging_order(np.asarray(~has_rows)))
    if not isinstance(fitted.estimator, CodeEstimator):
        told.append("If the model was fitted to these rows, they look tidier than new ones.")
    temperature = LabelLogLoss(own.argmax(axis=1), np.ones(len(own))).temperature(known)
    drawn = np.isin(used, table.drawn)
    return chart, chart.placement(features[drawn], scores[drawn] / temperature), told


def _features(rows: Any, scores: Floats) -> Floats:
    """Rows as numbers. A model that reads texts or pictures itself has only its scores to show."""
    if is_sparse(rows):
        return dense_view(sparse_rows(rows))
    if np.ndim(rows) != 2:
        return scores
    return np.asarray(TableEncoder().fit_transform(np.asarray(checked_table(rows))))


def _lines(chart: ClassMap, names: list[str], changes: Changes | None) -> tuple[list[Trace], str]:
    """About one for each class, the heaviest first, and a sentence on what they mean."""
    widest = 5.0 if chart.families is None else 2.0
    if changes:
        values = [changes.mended, changes.made]
        weights: Floats = np.abs(changes.made - changes.mended) * changes.is_clear
        hover = "{} and {}: {:g} mended, {:g} made"
        meaning = (
            "Blue lines are confusions that the second model mends, and dotted orange ones those "
            "that it makes, beyond chance."
        )
    elif chart.confusion.any():
        # Among families, only those that chance does not explain.
        weights = np.where(chart.families is None or chart.support >= HOLDS, chart.mistakes, 0)
        values, hover = [weights], "Rows confused between {} and {}: {:g}"
        meaning = "Similar classes lie close, and lines join those that were confused."
    else:
        weights, widest = np.maximum(90 - chart.angles, 0) * chart.support, widest / 2
        values, hover = [chart.angles], "The angle between {} and {}: {:.0f}°"
        meaning = "Lines join words that are closer than random ones would be."
    pairs, lines = heaviest_pairs(weights > 0, weights)[: min(len(names) + 2, _MOST_LINES)], []
    for a, b in pairs:
        line = {"color": _PLAIN_LINE, "width": 1 + widest * weights[a, b] / weights[pairs[0]]}
        if changes:
            is_made = bool(changes.made[a, b] > changes.mended[a, b])
            line |= {"color": CHANGES[is_made], "dash": "dot" if is_made else "solid"}
        text = hover.format(shown(names[a]), shown(names[b]), *(one[a, b] for one in values))
        points = np.linspace(chart.words[a], chart.words[b], 3)
        lines.append(scatter(points, "lines", line=line, text=text, showlegend=False))
    return lines, meaning
