"""A fitted model's code space on a plane: its words, and where its rows land."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polycode.arrays import Floats, Ints
from polycode.data.dataset import Dataset
from polycode.plot.code_words import uncrowded
from polycode.plot.palette import NEUTRAL, class_style
from polycode.plot.projection import project_code
from polycode.plot.text import shown
from polycode.solver.distances import Distance

_MOST_ROWS = 2000
_MOST_COLOURED = 30


@dataclass(frozen=True, eq=False)
class CodeMap:
    """`labels` index `names`. `caption` says what the picture leaves out."""

    names: list[str]
    words: Floats
    rows: Floats
    labels: Ints
    is_line: bool
    caption: str


def code_map(pipeline: Any, data: Dataset) -> CodeMap:
    model, names = pipeline[-1].model_, data.class_counts.index
    drawn = np.random.default_rng(0).permutation(len(data.X))[:_MOST_ROWS]
    y = data.y.iloc[drawn]
    labels = names.get_indexer(y if y.ndim == 1 else y.idxmax(axis=1))
    code = model.code[[list(pipeline.classes_).index(name) for name in names]]
    embedded, length = pipeline.transform(data.X.iloc[drawn]), code.shape[1]

    caption = ["Large markers are code words, and small ones are training rows"]
    caption[0] += "." if y.ndim == 1 else ", coloured by one of their best classes."
    # The words' own axes would show only the hardest classes, whose words are the longest.
    projection = project_code(pd.DataFrame(embedded).groupby(labels).mean().to_numpy())
    if note := projection.note("classes'"):
        caption.append(note)
    words, rows = projection(code), projection(embedded)
    if model.distance is Distance.DOT:
        stretch = np.linalg.norm(rows, axis=1).mean() / (np.linalg.norm(words, axis=1).mean() or 1)
        words = words * (stretch or 1)
        caption.append(
            f"The words are drawn at {stretch:.2g} times their length, which changes no prediction."
        )
    if length == 1:
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(rows))
        words, rows = np.c_[words[:, 0], range(len(words))], np.c_[rows[:, 0], labels + jitter]
        caption.append("Height only keeps the classes apart.")
    return CodeMap(list(names), words, rows, labels, length == 1, " ".join(caption))


def code_map_figure(chart: CodeMap) -> go.Figure:
    figure, few = go.Figure(), len(chart.names) <= _MOST_COLOURED
    styles = [
        class_style(number) if few else {"colour": NEUTRAL, "marker": "circle"}
        for number in range(len(chart.names))
    ]
    groups = (
        [(chart.labels == c, style) for c, style in enumerate(styles)]
        if few
        else [(chart.labels >= 0, styles[0])]
    )
    for own, style in groups:
        marker = {"color": style["colour"], "symbol": style["marker"], "size": 5, "opacity": 0.55}
        figure.add_scatter(
            x=chart.rows[own, 0],
            y=chart.rows[own, 1],
            mode="markers",
            marker=marker,
            hoverinfo="skip",
        )
    figure.add_scatter(
        x=chart.words[:, 0],
        y=chart.words[:, 1],
        mode="markers+text",
        marker={
            "color": [style["colour"] for style in styles],
            "symbol": [style["marker"] for style in styles],
            "size": 16 if few else 8,
            "line": {"color": "#444", "width": 2},
        },
        text=_uncrowded(chart),
        textposition="top center",
        textfont={"size": 13, "weight": 600, "shadow": "auto"},
        hovertext=[shown(name, 80) for name in chart.names],
        hoverinfo="text",
        cliponaxis=False,
    )
    figure.update_xaxes(title="first axis", zeroline=False, showgrid=False)
    if chart.is_line:
        figure.update_yaxes(visible=False)
    else:
        figure.update_yaxes(title="second axis", scaleanchor="x", zeroline=False, showgrid=False)
    return figure.update_layout(
        showlegend=False, height=400, margin={"l": 0, "r": 10, "t": 20, "b": 0}
    )


def _uncrowded(chart: CodeMap) -> list[str]:
    spans = np.ptp(np.vstack([chart.words, chart.rows]), axis=0)
    pixel = spans / [450, 330] if chart.is_line else np.full(2, np.max(spans / [450, 330]))
    return uncrowded(chart.names, chart.words / np.where(pixel > 0, pixel, 1))
