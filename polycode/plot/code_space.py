"""Code space: the words, their cells, and where the embedding puts the rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polycode.arrays import Floats
from polycode.estimators.ordinal import PolycodeOrdinalRegressor
from polycode.plot.code_words import words_figure
from polycode.plot.fitted import FittedModel, LabelledTable, class_names
from polycode.plot.palette import styles_of
from polycode.plot.parts import Grid, titled
from polycode.plot.projection import project_code
from polycode.tables import indexed_by_name


def plot_code_space(
    model: Any, X: Any = None, y: Any = None, *, styles: Sequence[int] | None = None
) -> go.Figure:
    """The code words, and each row at the place f(x) that the embedding gives it.

    A code of length 1 or 2 is drawn as it is, with the cell in which each word wins. A longer
    one is projected, and the figure says how much that keeps.

    Parameters
    ----------
    model : estimator, pipeline, or table of shape (n_classes, code_length)
        A fitted polycode model, or just a code, with a row for each class.
    X : array or table of shape (m, n_features), optional
        The rows to draw, in the form that the model takes.
    y : array of shape (m,), or table of shape (m, n_classes), optional
        Each row's class, or its grades. It is needed with `X`.
    styles : sequence of int, optional
        For a bare code, each class's place in the palette. By default the sorted names give it.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    if not hasattr(model, "fit"):
        if X is not None:
            raise ValueError("A bare code has no embedding, so it cannot place rows.")
        code = pd.DataFrame(indexed_by_name(model))
        names, words = class_names(code.index), code.apply(pd.to_numeric, errors="coerce")
        if words.empty or not np.isfinite(words := words.to_numpy(dtype=float)).all():
            raise ValueError("Give a fitted model, or a code as a table of finite numbers.")
        return _bare(words, names, styles_of(names) if styles is None else styles)
    fitted = FittedModel.of(model)
    predictor = fitted.predictor
    if isinstance(predictor, PolycodeOrdinalRegressor):
        return _on_one_scale(fitted, X, y)
    if not hasattr(predictor, "code_book_") or not hasattr(predictor, "transform"):
        raise ValueError(
            f"A {type(predictor).__name__} has no code space. plot_code_map takes any classifier."
        )
    if X is None:
        return _bare(predictor.code_book_, fitted.names, styles_of(fitted.names))
    return _with_rows(fitted, LabelledTable.of(fitted, X, y))


def _bare(words: Floats, names: Sequence[str], styles: Sequence[int]) -> go.Figure:
    projection = project_code(words)
    figure = words_figure(projection(words), names, styles)
    return titled(figure, "The code words", projection.note()).update_layout(showlegend=False)


def _with_rows(fitted: FittedModel, table: LabelledTable) -> go.Figure:
    predictor = fitted.predictor
    code, solved = predictor.code_book_, getattr(predictor, "model_", None)
    projection, length = project_code(code), code.shape[1]
    words = projection(code)
    places = projection(np.asarray(predictor.transform(fitted.inputs(table.rows()))))
    longest = np.abs(words).max() or 1.0
    reach = 1.1 * max(np.quantile(np.abs(places), 0.99), 1.1 * longest)
    notes = ["The large markers are the code words, and each row is drawn where f puts it."]
    if length == 1:
        places[:, 1] = reach * np.random.default_rng(0).uniform(-0.5, 0.5, len(places))
        notes.append("Code space is a line. The rows are spread upwards only to show them all.")
    # Dot scores only ask which way the words point, and a fitted f reaches far past them.
    is_dot = solved is not None and solved.distance.value == "dot"
    stretch = max(int(0.7 * reach / longest), 1) if is_dot else 1
    if stretch > 1:
        notes.append(f"The words are drawn {stretch} times as long as they are.")
    if outside := np.count_nonzero(np.abs(places).max(axis=1) > reach):
        notes.append(f"Of the rows, {outside} {'is' if outside == 1 else 'are'} out of view.")

    styles, traces = table.styles[: len(words)], table.traces(places, fitted.winners(table.rows()))
    if length <= 2 and solved is not None:
        grid = Grid(*[np.linspace(-reach, reach, 260)] * 2)
        winners = solved.scores_at(grid.points[:, :length]).argmax(axis=1)
        traces.insert(0, grid.regions(winners, styles))
    marked = words_figure(stretch * words, fitted.names, styles, reach)
    figure = go.Figure([*traces, *marked.update_traces(showlegend=False).data], marked.layout)
    return titled(figure, "Code space", *notes, projection.note(), table.note)


def _on_one_scale(fitted: FittedModel, X: Any, y: Any) -> go.Figure:
    if X is None:
        raise ValueError("An ordinal model has no code words, so it needs rows to draw.")
    table = LabelledTable.of(fitted, X, y)
    rows, heights = table.rows(), np.random.default_rng(0).random(len(table.drawn))
    places = np.c_[fitted.predictor.decision_function(fitted.encoded(rows)), heights]
    figure = go.Figure(table.traces(places, fitted.winners(rows)))
    for threshold in filter(np.isfinite, fitted.predictor.thresholds_):
        figure.add_vline(threshold, line_dash="dot", line_width=1, opacity=0.7)
    note = (
        "This model gives each row one number, and the dotted thresholds part the levels. The "
        "rows are spread upwards only to show them all."
    )
    return titled(figure, "Code space", note, table.note).update_yaxes(visible=False)
