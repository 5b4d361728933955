"""Charts of a data set and of how a model did on it."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polycode.plot.frame import framed, named_ticks
from polycode.plot.palette import ACCENT, NEUTRAL, class_style

MOST_CLASSES = 30
MOST_BARS = 15


def class_counts_figure(counts: pd.Series) -> go.Figure:
    counts = counts.iloc[:MOST_CLASSES]
    bars = go.Bar(
        x=counts.to_numpy(),
        orientation="h",
        marker_color=[class_style(number)["colour"] for number in range(len(counts))],
        text=[f"{count:,}" for count in counts],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    figure = framed([bars], height=max(70 + 21 * len(counts), 180))
    figure.update_xaxes(title="rows", range=[0, 1.15 * counts.max()])
    return figure.update_yaxes(named_ticks(counts.index), autorange="reversed")


def calibration_figure(curves: Mapping[str, pd.DataFrame]) -> go.Figure:
    """The first curve is ours. Whiskers are one standard error."""
    least = min(
        0.5, *(curve[["confidence", "right"]].min().min() - 0.05 for curve in curves.values())
    )
    ideal = {"color": NEUTRAL, "dash": "dot", "width": 1}
    traces = [
        go.Scatter(x=[0, 1], y=[0, 1], mode="lines", line=ideal, name="perfect", hoverinfo="skip")
    ]
    for (name, curve), colour in zip(curves.items(), (ACCENT, NEUTRAL), strict=True):
        error = np.sqrt(curve.right * (1 - curve.right) / curve.rows)
        traces.append(
            go.Scatter(
                x=curve.confidence,
                y=curve.right,
                error_y={"array": error, "thickness": 1, "width": 0},
                mode="lines+markers",
                marker={
                    "color": colour,
                    "size": 7,
                    "symbol": "square" if len(traces) > 1 else "circle",
                },
                name=name,
                hovertemplate="said %{x:.0%}, and was right in %{y:.0%}",
            )
        )
    figure = framed(traces, height=400).update_layout(
        showlegend=True,
        legend={
            "x": 0.98,
            "y": 0.02,
            "xanchor": "right",
            "orientation": "v",
            "bgcolor": "rgba(0,0,0,0)",
        },
    )
    scale = {"range": [least, 1.03], "tickformat": ".0%"}
    figure.update_xaxes(scale, title="probability given to the predicted class")
    return figure.update_yaxes(scale, title="share that was right")


def importance_figure(rises: pd.DataFrame, loss: str) -> go.Figure:
    rises = rises.iloc[:MOST_BARS]
    mean = rises["mean"].to_numpy()
    whiskers = {
        "array": rises["most"] - mean,
        "arrayminus": mean - rises["least"],
        "thickness": 1,
        "color": NEUTRAL,
    }
    bars = go.Bar(
        x=mean,
        orientation="h",
        error_x=whiskers,
        marker_color=ACCENT,
        hovertemplate="%{x:.3f}<extra></extra>",
    )
    figure = framed([bars], height=400).update_xaxes(title=f"rise in {loss} when shuffled")
    return figure.update_yaxes(named_ticks(rises.index), autorange="reversed")
