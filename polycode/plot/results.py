"""Charts of a data set and of how a model did on it."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polycode.plot.palette import ACCENT, NEUTRAL
from polycode.plot.parts import by_name, class_bars, diagonal, framed, scatter, whiskers

MOST_CLASSES = 30
MOST_BARS = 15


def class_counts_figure(counts: pd.Series) -> go.Figure:
    counts = counts.iloc[:MOST_CLASSES]
    bars = class_bars(counts.to_numpy(), range(len(counts)), [f"{count:,}" for count in counts])
    height = max(70 + 21 * len(counts), 180)
    return by_name(bars, counts.index, height, title="rows", range=[0, 1.15 * counts.max()])


def calibration_figure(curves: Mapping[str, pd.DataFrame]) -> go.Figure:
    """The first curve is ours. Whiskers are one standard error."""
    least = min(curve[["confidence", "right"]].min().min() for curve in curves.values())
    markers = {"color": ACCENT, "symbol": "circle"}, {"color": NEUTRAL, "symbol": "square"}
    traces = [diagonal(name="perfect")]
    for (name, curve), marker in zip(curves.items(), markers, strict=True):
        error = np.sqrt(curve.right * (1 - curve.right) / curve.rows)
        line = scatter(
            curve[["confidence", "right"]],
            "lines+markers",
            error_y={"array": error, "thickness": 1, "width": 0},
            marker=marker | {"size": 7},
            name=name,
            hovertemplate="said %{x:.0%}, and was right in %{y:.0%}",
        )
        traces.append(line)
    figure = framed(traces, 400, legend=True)
    figure.update_legends(x=0.98, y=0.02, xanchor="right", orientation="v", bgcolor="rgba(0,0,0,0)")
    scale = {"range": [min(least - 0.05, 0.5), 1.03], "tickformat": ".0%"}
    figure.update_xaxes(scale, title="probability given to the predicted class")
    return figure.update_yaxes(scale, title="share that was right")


def importance_figure(rises: pd.DataFrame, loss: str) -> go.Figure:
    rises = rises.iloc[:MOST_BARS]
    bars = go.Bar(
        x=rises["mean"],
        orientation="h",
        error_x=whiskers(rises["mean"], rises["least"], rises["most"], thickness=1, color=NEUTRAL),
        marker_color=ACCENT,
        hovertemplate="%{x:.3f}<extra></extra>",
    )
    return by_name(bars, rises.index, 400, title=f"rise in {loss} when shuffled")
