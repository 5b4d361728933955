"""Charts that set methods against each other: their errors, and the recall of a missing class."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from polycode.evaluation.experiments.figure_2 import Recall, SweepPoint
from polycode.plot.palette import ACCENT, NEUTRAL, class_marker, series_colour
from polycode.plot.parts import band, by_name, estimated, framed

_SIDES = {"missing": "Recall, missing", "precision": "Precision", "seen": "Recall, seen"}


def method_figure(table: pd.DataFrame, column: str, title: str, marked: str) -> go.Figure:
    colours = [ACCENT if name == marked else NEUTRAL for name in table["method"]]
    dots = go.Scatter(
        estimated("x", table[column], color=NEUTRAL, thickness=1.5, width=0),
        mode="markers",
        marker={"color": colours, "size": 11},
        cliponaxis=False,
        hovertemplate="%{x:.1%}<extra></extra>",
    )
    figure = by_name(dots, table["method"], 90 + 24 * len(table), title=title, tickformat=".1~%")
    zero = {"zeroline": True, "zerolinewidth": 2, "zerolinecolor": NEUTRAL}
    return figure.update_xaxes(zero, rangemode="tozero", showgrid=True)


def curves_figure(
    table: pd.DataFrame, across: str, *, is_log: bool, with_training: bool
) -> go.Figure:
    traces = []
    for number, (name, own) in enumerate(table.groupby("method", sort=False)):
        line = own.sort_values("place")
        curve = {"x": line["place"], "mode": "lines+markers", "hovertemplate": "%{x}: %{y:.1%}"}
        held_out = estimated("y", line["error"], thickness=1) | {"marker": _marker(number)}
        traces.append(curve | held_out | {"name": "held-out rows" if with_training else name})
        if with_training:
            training = {"y": line["training error"], "line": {"color": NEUTRAL, "dash": "dash"}}
            traces.append(curve | training | {"name": "training rows"})
    figure, places = framed(traces, 430, legend=True), sorted(set(table["place"]))
    ticks = {"tickvals": places, "ticktext": [f"{place:g}" for place in places]}
    figure.update_xaxes(ticks, title=across, type="log" if is_log else "linear")
    return figure.update_yaxes(title="error", tickformat=".1~%", rangemode="tozero")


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
            worst, best = [*map(min, runs.values())], [*map(max, runs.values())]
            line = go.Scatter(
                x=[*runs],
                y=[*map(np.mean, runs.values())],
                mode="lines+markers",
                marker=_marker(number),
                text=[_claims(points, name, radius) for radius in runs],
                hovertemplate="radius %{x}: %{y:.1%}<br>%{text}",
                showlegend=column == 1,
            )
            for trace in (band([*runs], worst, best, series_colour(number), 0.15), line):
                trace.update(name=name, legendgroup=name)
                figure.add_trace(trace, row=1, col=column)
        level = go.Scatter(x=[0, 2.5], y=[getattr(bayes, side)] * 2, mode="lines", name="Bayes")
        level.update(line={"color": NEUTRAL, "dash": "dash", "width": 1.5}, showlegend=column == 1)
        figure.add_trace(level, row=1, col=column)
    figure.update_xaxes(title="radius of “near”", range=[0, 2.5])
    figure.update_yaxes(range=[-0.03, 1.03], tickformat=".0%")
    return figure.update_layout(
        yaxis_title="share of test rows",
        height=400,
        margin={"l": 10, "r": 10, "t": 40, "b": 10},
        legend={"orientation": "h", "y": -0.2},
    )


def _marker(number: int) -> dict[str, object]:
    return class_marker(number, color=series_colour(number), size=8)


def _claims(points: Sequence[SweepPoint], name: str, radius: float) -> str:
    mean = Recall.mean([one.recall for one in points if (one.name, one.radius) == (name, radius)])
    return (
        f"{mean.claimed:,.0f} rows claimed, and {max(mean.taken):,.0f} of them from one neighbour"
    )
