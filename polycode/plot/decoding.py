"""Charts of error correction, and of how near random words come."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from polycode.arrays import Floats
from polycode.codes.chance import smallest_angles, union_bound
from polycode.plot.frame import framed, named_ticks
from polycode.plot.palette import ACCENT, NEUTRAL, class_style, series_style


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


def chance_figure(n_classes: int, length: int, n_draws: int, packed: float) -> go.Figure:
    """The probability that the smallest angle is at most a given one."""
    simulated = np.sort(smallest_angles(n_classes, length, n_draws, seed=0))
    degrees = np.linspace(0, min(1.08 * packed, 180), 300)
    traces = [
        _curve(degrees, np.searchsorted(simulated, degrees) / n_draws, "simulated", 0),
        _curve(degrees, union_bound(n_classes, length, degrees), "union bound", 1, "dash"),
        _curve(np.full(2, packed), np.array([0, 1]), "best packing found", 2, "dot"),
    ]
    figure = framed(traces, 400, legend=True).update_xaxes(title="angle, in degrees")
    return figure.update_yaxes(title="chance that two words are this close", tickformat=".0%")


def trend_figure(places: Sequence[int], angles: Floats, across: str) -> go.Figure:
    """`angles` has a row for each place: the simulated median, the bound's, and the packing's."""
    names = ("simulated median", "union bound's median", "best packing found")
    traces = [
        _curve(np.array(places), angles[:, i], name, i, dash).update(mode="lines+markers")
        for i, (name, dash) in enumerate(zip(names, ("solid", "dash", "dot"), strict=True))
    ]
    figure = framed(traces, 400, legend=True).update_xaxes(
        title=across, type="log", tickvals=list(places)
    )
    return figure.update_yaxes(title="smallest angle, in degrees", rangemode="tozero")


def _curve(x: Floats, y: Floats, name: str, number: int, dash: str = "solid") -> go.Scatter:
    style = series_style(number)
    line = {"color": style["colour"], "dash": dash}
    return go.Scatter(x=x, y=y, name=name, mode="lines", line=line, marker_symbol=style["marker"])
