"""Charts of a comparison."""

from __future__ import annotations

import pandas as pd
import plotly.graph_objects as go

from polycode.plot.frame import framed, named_ticks
from polycode.plot.palette import ACCENT, NEUTRAL, series_style


def method_figure(
    table: pd.DataFrame, value: str, spread: str, title: str, marked: str
) -> go.Figure:
    colours = [ACCENT if name == marked else NEUTRAL for name in table["method"]]
    dots = go.Scatter(
        x=table[value],
        mode="markers",
        marker={"color": colours, "size": 11},
        error_x={"array": table[spread], "color": NEUTRAL, "thickness": 1.5, "width": 0},
        hovertemplate="%{x:.1%}<extra></extra>",
    )
    figure = framed([dots], 90 + 24 * len(table)).update_xaxes(
        title=title,
        tickformat=".1~%",
        rangemode="tozero",
        showgrid=True,
        zeroline=True,
        zerolinewidth=2,
        zerolinecolor=NEUTRAL,
    )
    return figure.update_yaxes(
        named_ticks(table["method"]), range=[len(table) - 0.5, -0.5], zeroline=False
    )


def curves_figure(
    table: pd.DataFrame, across: str, *, is_log: bool, with_training: bool
) -> go.Figure:
    traces = []
    for number, (name, own) in enumerate(table.groupby("method", sort=False)):
        style, line = series_style(number), own.sort_values("place")
        curve = {"x": line["place"], "mode": "lines+markers", "hovertemplate": "%{x}: %{y:.1%}"}
        marker = {"color": style["colour"], "symbol": style["marker"], "size": 8}
        whiskers = {"array": line["standard error"], "thickness": 1}
        traces.append(
            go.Scatter(
                curve,
                y=line["error"],
                name="held-out rows" if with_training else name,
                marker=marker,
                error_y=whiskers,
            )
        )
        if with_training:
            traces.append(
                go.Scatter(
                    curve,
                    y=line["training error"],
                    name="training rows",
                    line={"color": NEUTRAL, "dash": "dash"},
                )
            )
    places = sorted(set(table["place"]))
    figure = framed(traces, 430, legend=True)
    figure.update_xaxes(
        title=across,
        type="log" if is_log else "linear",
        tickvals=places,
        ticktext=[f"{place:g}" for place in places],
    )
    return figure.update_yaxes(title="error", tickformat=".1~%", rangemode="tozero")
