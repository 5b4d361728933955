"""Charts of the recall of missing and of seen classes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from polycode.evaluation.experiments.figure_2 import Recall, SweepPoint
from polycode.plot.palette import NEUTRAL, series_style, translucent

_SIDES = {"missing": "Missing classes", "seen": "Seen classes"}


def sweep_figure(points: Sequence[SweepPoint], names: Sequence[str], bayes: Recall) -> go.Figure:
    """A line for each name's mean over seeds, and a band from its worst seed to its best."""
    figure = make_subplots(
        cols=2, subplot_titles=list(_SIDES.values()), shared_yaxes=True, horizontal_spacing=0.04
    )
    for column, side in enumerate(_SIDES, start=1):
        for number, name in enumerate(names):
            runs: dict[float, list[float]] = {}
            for point in sorted(points, key=lambda point: point.radius):
                if point.name == name:
                    runs.setdefault(point.radius, []).append(getattr(point.recall, side))
            radii, style = list(runs), series_style(number)
            band = go.Scatter(
                x=radii + radii[::-1],
                y=[*map(min, runs.values()), *map(max, reversed(runs.values()))],
                mode="none",
                fill="toself",
                fillcolor=translucent(style["colour"], 0.15),
                hoverinfo="skip",
                showlegend=False,
            )
            line = go.Scatter(
                x=radii,
                y=[np.mean(values) for values in runs.values()],
                mode="lines+markers",
                marker={"color": style["colour"], "symbol": style["marker"], "size": 8},
                hovertemplate="radius %{x}: %{y:.1%}",
                showlegend=column == 1,
            )
            for trace in (band, line):
                figure.add_trace(trace.update(name=name, legendgroup=name), row=1, col=column)
        level = go.Scatter(
            x=[0, 2.5],
            y=[getattr(bayes, side)] * 2,
            mode="lines",
            line={"color": NEUTRAL, "dash": "dash", "width": 1.5},
            name="Bayes",
            showlegend=column == 1,
        )
        figure.add_trace(level, row=1, col=column)
    figure.update_xaxes(title="radius of “near”", range=[0, 2.5])
    figure.update_yaxes(range=[-0.03, 1.03], tickformat=".0%")
    return figure.update_layout(
        yaxis_title="recall on test rows",
        height=400,
        margin={"l": 10, "r": 10, "t": 40, "b": 10},
        legend={"orientation": "h", "y": -0.2},
    )
