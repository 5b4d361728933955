"""Charts of error correction."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from polycode.arrays import Floats
from polycode.plot.frame import framed, named_ticks
from polycode.plot.palette import ACCENT, NEUTRAL, class_style


def distances_to_words(
    distances: Floats, names: Sequence[str], styles: Sequence[int], length: int
) -> go.Figure:
    nearest = distances == distances.min()
    bars = go.Bar(
        x=distances,
        orientation="h",
        marker={
            "color": [class_style(style)["colour"] for style in styles],
            "opacity": np.where(nearest, 1, 0.35).tolist(),
        },
        text=[
            f"{count:.0f} ◀ nearest" if wins else f"{count:.0f}"
            for count, wins in zip(distances, nearest, strict=True)
        ],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    figure = framed([bars], max(80 + 16 * len(names), 300))
    figure.update_xaxes(
        title="bits that differ from what was received",
        range=[0, 1.3 * length],
        dtick=1 if length < 8 else None,
    )
    return figure.update_yaxes(named_ticks(names), autorange="reversed")


def survival_figure(shares: Floats, guaranteed: int, flipped: int) -> go.Figure:
    colours = [ACCENT if count <= guaranteed else NEUTRAL for count in range(len(shares))]
    bars = go.Bar(
        y=shares, marker_color=colours, hovertemplate="%{x} wrong: %{y:.1%}<extra></extra>"
    )
    figure = framed([bars], 300).update_xaxes(
        title="wrong bits", dtick=1 if len(shares) < 12 else None
    )
    figure.add_annotation(
        x=min(flipped, len(shares) - 1),
        y=1,
        text="now" if flipped < len(shares) else "now: more",
        ax=0,
        ay=-18,
        arrowhead=2,
    )
    return figure.update_yaxes(
        title="decoded rightly", tickformat=".0%", range=[0, 1.12], tickvals=np.linspace(0, 1, 5)
    )
