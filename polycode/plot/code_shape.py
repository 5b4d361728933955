"""Charts of a code's shape beside that of random words, and of a layer on its rows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from polycode.arrays import Floats
from polycode.codes.shape import CodeShape
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.inspection.last_layer import PairPlane, Refit
from polycode.plot.code_words import word_markers
from polycode.plot.palette import ACCENT, NEUTRAL, class_marker, colour_of, series_colour
from polycode.plot.parts import band, estimated, framed, named_ticks, scatter, shown, whiskers

_HEIGHT = 290
_OWN = {"name": "this code", "mode": "lines", "line": {"color": ACCENT, "width": 4}}
_RANDOM = {"name": "random words", "mode": "lines", "line": {"color": NEUTRAL, "width": 2}}
_DASHED = {"color": series_colour(1), "dash": "dash", "width": 2}
_SIMPLEX = {"name": "a simplex", "mode": "lines", "line": _DASHED}


def angles_figure(shape: CodeShape) -> go.Figure:
    own, usual, simplex = shape.angles_of_pairs, shape.random.angles, shape.simplex_angle
    ends = np.r_[own, simplex, np.quantile(usual, [0.002, 0.998])]
    edges = np.linspace(ends.min() - 1, ends.max() + 1, int(np.clip(2 * len(own) ** 0.5, 18, 80)))
    middles, counts = (edges[1:] + edges[:-1]) / 2, np.histogram(own, edges)[0]
    expected = np.histogram(usual, edges)[0] * len(own) / len(usual)
    top = 1.05 * max(counts.max(), expected.max(), 1)
    hover = "%{x:.0f}°: %{y:,.0f} pairs<extra></extra>"
    traces = [
        go.Bar(x=middles, y=counts, name="this code", marker_color=ACCENT, hovertemplate=hover),
        go.Scatter(x=middles, y=expected, hovertemplate=hover, **_RANDOM),
        go.Scatter(x=[simplex, simplex], y=[0.5 * (top > 500), top], hoverinfo="skip", **_SIMPLEX),
    ]
    figure = framed(traces, _HEIGHT, legend=True).update_layout(bargap=0.05)
    figure.update_xaxes(title="angle between two words", ticksuffix="°")
    # Among many words, the few close pairs are what matters.
    if top > 500:
        return figure.update_yaxes(title="pairs", type="log", dtick=1, range=[-0.3, np.log10(top)])
    return figure.update_yaxes(title="pairs")


def spread_figure(shape: CodeShape) -> go.Figure:
    """The share of the spread in the first so many principal directions."""
    room, hover = len(shape.spread.shares), "%{x} directions: %{y:.0%}<extra></extra>"
    curves = shape.spread.shares, shape.random.shares, np.full(room, 1 / (shape.k - 1))
    traces = [
        go.Scatter(look, y=np.r_[0, shares.cumsum()], hovertemplate=hover)
        for shares, look in zip(curves, (_OWN, _RANDOM, _SIMPLEX), strict=True)
    ]
    figure = framed(traces, _HEIGHT, legend=True)
    figure.update_xaxes(title="directions, the strongest first", dtick=1 if room <= 10 else None)
    return figure.update_yaxes(title="share of the spread", tickformat=".0%", range=[0, 1.03])


def simplex_figure(shape: CodeShape) -> go.Figure:
    """Distances from a simplex."""
    (low, high), usual = shape.random.within, shape.random.from_simplex
    own, least, none = shape.spread.from_simplex, shape.least_from_simplex, np.nan
    values = {"this code": own, "random words": usual, "the least possible": least}
    bars = go.Bar(
        x=[*values.values()],
        y=[f"{name}: {value:.2f}" for name, value in values.items()],
        orientation="h",
        marker_color=[ACCENT, NEUTRAL, series_colour(1)],
        error_x=whiskers(usual, [none, low, none], [none, high, none], color="#777", width=0),
        hoverinfo="skip",
    )
    figure = framed([bars], _HEIGHT).update_layout(bargap=0.5).update_yaxes(autorange="reversed")
    return figure.update_xaxes(title="distance from a simplex", range=[0, 2**0.5], showgrid=True)


def ranked_figure(
    values: Floats, names: Sequence[str], styles: Sequence[int], up: str, usual: float | None = None
) -> go.Figure:
    """A value for each class, the largest first, with a line at what is `usual`."""
    order = np.argsort(-values, kind="stable")[: np.isfinite(values).sum()]
    titles, is_few = [names[c] for c in order], len(order) <= 30
    colours = [colour_of(styles[c]) for c in order] if is_few else ACCENT
    bars = go.Bar(
        y=values[order],
        marker={"color": colours, "line": {"width": 0}},
        hovertext=[shown(title, 60) for title in titles],
        hovertemplate="%{hovertext}: %{y:.3g}<extra></extra>",
    )
    figure = framed([bars], _HEIGHT).update_layout(bargap=0.15 if is_few else 0)
    if usual is not None:
        figure.add_hline(usual, line={"color": NEUTRAL, "dash": "dash"})
    if is_few:
        is_short = max(map(len, titles), default=0) <= 2
        figure.update_xaxes(named_ticks(titles, 14), tickangle=0 if is_short else None)
    else:
        figure.update_xaxes(title="classes, in order")
    return figure.update_yaxes(title=up)


def pair_figure(plane: PairPlane, names: Sequence[str], styles: Sequence[int]) -> go.Figure:
    """The words are drawn as far out as the rows lie, since only their directions matter."""
    reach = float(np.median(np.linalg.norm(plane.points, axis=1))) or 1.0
    words = plane.words * 1.5 * reach / (np.linalg.norm(plane.words, axis=1).max() or 1)
    markers = [class_marker(style, size=6, opacity=0.7) for style in styles]
    # Among many classes, two can share a colour.
    if markers[0]["color"] == markers[1]["color"]:
        markers[1]["color"] = NEUTRAL
    traces = [
        *(scatter(plane.points[plane.sides == c], "markers", marker=markers[c]) for c in (0, 1)),
        scatter([words[0], [0, 0], words[1]], "lines", line={"color": NEUTRAL, "width": 2}),
        word_markers(words, names, styles, 100 / reach),
    ]
    figure = framed(traces, 380)
    if abs(plane.border) < 3 * reach:
        figure.add_vline(plane.border, line={"color": NEUTRAL, "dash": "dash"})
    return figure.update_xaxes(visible=False).update_yaxes(visible=False, scaleanchor="x")


def refits_figure(refits: Sequence[Refit], original: Estimate, lengths: Sequence[int]) -> go.Figure:
    """The held-out error at each length, with the original layer's interval as a band."""
    places = sorted(lengths)
    refits = sorted(refits, key=lambda refit: refit.length)
    ends, errors = [-0.4, len(places) - 0.6], [refit.error for refit in refits]
    traces = [
        band(ends, [original.low] * 2, [original.high] * 2, NEUTRAL, 0.25),
        scatter(np.c_[ends, [original.mean] * 2], "lines", name="the original", line_color=NEUTRAL),
        go.Scatter(
            estimated("y", errors),
            x=[places.index(refit.length) for refit in refits],
            name="a new code",
            mode="lines+markers",
            line_color=ACCENT,
            hovertemplate="%{y:.1%}<extra></extra>",
        ),
    ]
    figure = framed(traces, _HEIGHT, legend=True)
    figure.update_xaxes(named_ticks(places), title="code length", range=ends, showgrid=False)
    return figure.update_yaxes(title="held-out error", tickformat=".0%", rangemode="tozero")
