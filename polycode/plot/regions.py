"""What a model predicts across input space, and how sure it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from polycode.arrays import Floats
from polycode.checks import listed
from polycode.plot.classes import drawn_rows, regions_trace, row_traces, styles_of, titled
from polycode.plot.fitted import FittedModel, LabelledTable, class_names
from polycode.plot.frame import shown
from polycode.plot.palette import SIGNS, class_style, tint
from polycode.plot.table_plane import TablePlane, table_plane
from polycode.solver.model import margins


def plot_decision_regions(
    model: Any, X: Any, y: Any, *, features: Sequence[Any] | None = None
) -> go.Figure:
    """The rows, on the regions in which the model predicts each class.

    With more than two features, the regions are those of one slice, and the figure says which.

    Parameters
    ----------
    model : estimator or pipeline
        A fitted polycode model, or any fitted scikit-learn classifier.
    X : array or table of shape (m, n_features)
        The rows to draw, in the form that the model takes.
    y : array of shape (m,), or table of shape (m, n_classes)
        Each row's class, or its grades.
    features : two column names or positions, optional
        Slice along these. By default the slice is the plane in which the rows spread the most.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    fitted = FittedModel.of(model)
    table = LabelledTable.of(fitted, X, y)
    view = table_plane(fitted, table.X, features)
    styles = styles_of(table.names)[: len(fitted.names)]
    winners = view.model.winners(view.grid)
    regions = regions_trace(view.across, view.up, winners, styles)
    absent = [f"“{fitted.names[c]}”" for c in np.setdiff1d(range(len(styles)), winners)]
    note = f"There is no region here for {listed(absent, 4)}." if absent else ""
    return _figure(fitted, table, view, regions, "Where the model predicts each class", note)


def plot_confidence(
    model: Any, X: Any, y: Any, of: Any = None, *, features: Sequence[Any] | None = None
) -> go.Figure:
    """The rows, on the model's confidence in one class.

    That is its probability, or its margin if the model gives no probabilities, as with a ranker.

    Parameters
    ----------
    model : estimator or pipeline
        A fitted polycode model, or any fitted scikit-learn classifier.
    X : array or table of shape (m, n_features)
        The rows to draw, in the form that the model takes.
    y : array of shape (m,), or table of shape (m, n_classes)
        Each row's class, or its grades.
    of : class, optional
        One of the model's classes. By default it is whichever class is predicted at each place.
    features : two column names or positions, optional
        Slice along these. By default the slice is the plane in which the rows spread the most.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    fitted = FittedModel.of(model)
    table = LabelledTable.of(fitted, X, y)
    name = None if of is None else class_names([of])[0]
    if name is not None and name not in fitted.names:
        known = listed(map(repr, fitted.names), 8)
        raise ValueError(f"The model has no class {of!r}. Its classes are {known}.")
    view = table_plane(fitted, table.X, features)
    probabilities = view.model.probabilities(view.grid)
    values = view.model.scores(view.grid) if probabilities is None else probabilities
    if name is None:
        chosen, whose, colour = values.argmax(axis=1), "the predicted class", SIGNS[1]
    else:
        chosen, whose = np.full(len(values), fitted.names.index(name)), f"“{name}”"
        colour = class_style(styles_of(table.names)[chosen[0]])["colour"]

    if probabilities is None:
        leads = margins(values, chosen)
        # Far from the rows a margin grows without end, and would leave all else pale.
        reach = float(np.quantile(np.abs(leads), 0.6)) or 1.0
        field = _field(view, leads, "margin")
        scale = [tint(SIGNS[0], 0.4), "#ffffff", tint(colour, 0.75)]
        field.update(zmin=-reach, zmax=reach, colorscale=scale)
        meaning = "A class's margin is its score less the best other score. Above 0, it wins."
        figure = _figure(fitted, table, view, field, f"The margin of {whose}", meaning)
        return figure if name is None else figure.add_trace(_boundary(field))
    field = _field(view, values[range(len(values)), chosen], "probability")
    field.update(zmin=0, zmax=1, colorscale=["#ffffff", tint(colour, 0.7)])
    return _figure(fitted, table, view, field, f"The probability that the model gives {whose}")


def _field(view: TablePlane, values: Floats, meaning: str) -> go.Heatmap:
    bar = {"title": meaning, "x": 1.02, "y": 0, "yanchor": "bottom", "len": 0.36, "thickness": 14}
    return go.Heatmap(
        x=view.across,
        y=view.up,
        z=values.reshape(len(view.up), len(view.across)).astype(np.float32),
        colorbar=bar,
        hovertemplate=f"{meaning} %{{z:.2f}}<extra></extra>",
    )


def _boundary(field: go.Heatmap) -> go.Contour:
    return go.Contour(
        x=field.x,
        y=field.y,
        z=field.z,
        contours={"start": 0, "end": 0, "size": 1, "coloring": "none"},
        line={"color": "#31333f", "width": 1.5},
        name="margin 0",
        hoverinfo="skip",
    )


def _figure(
    model: FittedModel,
    table: LabelledTable,
    view: TablePlane,
    background: go.Heatmap,
    title: str,
    meaning: str = "",
) -> go.Figure:
    plane, (drawn, which) = view.plane, drawn_rows(table)
    rows = row_traces(table, drawn, plane.positions[drawn], model.winners(table.rows(drawn)))
    caveat = ""
    if plane.note and not view.is_a_line:
        caveat = "A row can lie off the slice, so its own prediction can differ from the colour."
    figure = titled(go.Figure([background, *rows]), title, meaning, plane.note, caveat, which)
    updates = figure.update_xaxes, figure.update_yaxes
    for update, name, ends in zip(updates, plane.titles, plane.focus.T, strict=True):
        update(title=shown(name, 60), range=ends.tolist(), constrain="domain", visible=bool(name))
    if np.all(plane.units == 1) and not view.is_a_line:
        figure.update_yaxes(scaleanchor="x")
    if background.showscale is None:
        # The colour bar stands below it.
        figure.update_layout(legend_maxheight=0.6)
    return figure
