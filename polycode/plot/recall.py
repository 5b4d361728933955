"""Charts of the recall of missing and of seen classes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from polycode.evaluation.experiments.figure_2 import Recall, SweepPoint
from polycode.plot.palette import NEUTRAL, series_style, translucent

_SIDES = {"missing": "Recall, missing", "precision": "Precision", "seen": "Recall, seen"}


def sweep_figure(points: Sequence[SweepPoint], names: Sequence[str], bayes: Recall) -> go.Figure:
    """A line for each name's mean over seeds, and a band from its worst seed to its best."""
    figure = make_subplots(
        cols=3, subplot_titles=list(_SIDES.values()), shared_yaxes=True, horizontal_spacing=0.04
    )
    for column, side in enumerate(_SIDES, start=1):
        for number, name in enumerate(names):
            runs: dict[float, list[float]] = {}
            for point in sorted(points, key=lambda point: point.radius):
                # A class that claims no row has no precision.
                if point.name == name and not np.isnan(value := getattr(point.recall, side)):
                    runs.setdefault(point.radius, []).append(value)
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
                text=[_claims(points, name, radius) for radius in radii],
                hovertemplate="radius %{x}: %{y:.1%}<br>%{text}",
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
        yaxis_title="share of test rows",
        height=400,
        margin={"l": 10, "r": 10, "t": 40, "b": 10},
        legend={"orientation": "h", "y": -0.2},
    )


def _claims(points: Sequence[SweepPoint], name: str, radius: float) -> str:
    mean = Recall.mean([one.recall for one in points if (one.name, one.radius) == (name, radius)])
    return (
        f"{mean.claimed:,.0f} rows claimed, and {max(mean.taken):,.0f} of them from one neighbour"
    )
