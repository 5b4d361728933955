"""What a model predicts across input space, and how sure it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from polycode.checks import listed
from polycode.plot.fitted import FittedModel, LabelledTable, class_names
from polycode.plot.palette import SIGNS, colour_of, tint
from polycode.plot.parts import Trace, shown, titled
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
    winners, styles = view.model.winners(view.rows), table.styles[: len(fitted.names)]
    regions = view.grid.regions(winners, styles)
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
    probabilities = view.model.probabilities(view.rows)
    values = view.model.scores(view.rows) if probabilities is None else probabilities
    if name is None:
        chosen, whose, colour = values.argmax(axis=1), "the predicted class", SIGNS[1]
    else:
        chosen, whose = np.full(len(values), fitted.names.index(name)), f"“{name}”"
        colour = colour_of(table.styles[chosen[0]])

    def drawn(values: Any, meaning: str, title: str, note: str = "", **scale: Any) -> go.Figure:
        bar = {"title": meaning, "y": 0, "yanchor": "bottom", "len": 0.36, "thickness": 14}
        hover = f"{meaning} %{{z:.2f}}<extra></extra>"
        field = view.grid.field("heatmap", values, colorbar=bar, hovertemplate=hover, **scale)
        # The colour bar stands below the legend.
        return _figure(fitted, table, view, field, title, note).update_layout(legend_maxheight=0.6)

    if probabilities is not None:
        own, scale = values[range(len(values)), chosen], ["#ffffff", tint(colour, 0.7)]
        title = f"The probability that the model gives {whose}"
        return drawn(own, "probability", title, zmin=0, zmax=1, colorscale=scale)
    leads, scale = margins(values, chosen), [tint(SIGNS[0], 0.4), "#ffffff", tint(colour, 0.75)]
    # Far from the rows a margin grows without end, and would leave all else pale.
    reach = float(np.quantile(np.abs(leads), 0.6)) or 1.0
    title = f"The margin of {whose}"
    note = "A class's margin is its score less the best other score. Above 0, it wins."
    figure = drawn(leads, "margin", title, note, zmin=-reach, zmax=reach, colorscale=scale)
    boundary = view.grid.level(leads, 0, color="#31333f", width=1.5) | {"name": "margin 0"}
    return figure if name is None else figure.add_trace(boundary)


def _figure(
    model: FittedModel, table: LabelledTable, view: TablePlane, field: Trace, title: str, note: str
) -> go.Figure:
    plane, is_a_line = view.plane, not view.plane.titles[1]
    rows = table.traces(plane.positions[table.drawn], model.winners(table.rows()))
    caveat = ""
    if plane.note and not is_a_line:
        caveat = "A row can lie off the slice, so its own prediction can differ from the colour."
    figure = titled([field, *rows], title, note, plane.note, caveat, table.note)
    updates = figure.update_xaxes, figure.update_yaxes
    for update, name, ends in zip(updates, plane.titles, plane.focus.T, strict=True):
        update(title=shown(name, 60), range=ends.tolist(), constrain="domain", visible=bool(name))
    if np.all(plane.units == 1) and not is_a_line:
        figure.update_yaxes(scaleanchor="x")
    return figure
