"""Charts of a comparison."""

from __future__ import annotations

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from polycode.plot.frame import framed, named_ticks
from polycode.plot.palette import ACCENT, NEUTRAL, series_style


def method_figure(table: pd.DataFrame, column: str, title: str, marked: str) -> go.Figure:
    colours = [ACCENT if name == marked else NEUTRAL for name in table["method"]]
    means, whiskers = _with_whiskers(table[column])
    dots = go.Scatter(
        x=means,
        mode="markers",
        marker={"color": colours, "size": 11},
        cliponaxis=False,
        error_x=whiskers | {"color": NEUTRAL, "thickness": 1.5, "width": 0},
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
        means, whiskers = _with_whiskers(line["error"])
        traces.append(
            go.Scatter(
                curve,
                y=means,
                name="held-out rows" if with_training else name,
                marker=marker,
                error_y=whiskers | {"thickness": 1},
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


def _with_whiskers(estimates: pd.Series) -> tuple[list[float], dict[str, Any]]:
    above = [one.high - one.mean for one in estimates]
    below = [one.mean - one.low for one in estimates]
    return [one.mean for one in estimates], {"array": above, "arrayminus": below}
