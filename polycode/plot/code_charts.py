"""Charts of a code's numbers: the matrix, how far apart its words are, and errors corrected."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import squareform

from polycode.arrays import Floats
from polycode.plot.palette import ACCENT, NEUTRAL, SIGNS, tint
from polycode.plot.parts import by_name, class_bars, framed, named_ticks, scatter, shown, strokes


def _height(n_rows: int) -> int:
    return max(90 + 16 * n_rows, min(90 + 45 * n_rows, 360))


def _matrix_figure(matrix: Floats, names: Sequence[str], **look: Any) -> go.Figure:
    bar = {"thickness": 8, "outlinewidth": 0}
    gaps = {"xgap": int(matrix.shape[1] <= 64), "ygap": int(len(matrix) <= 64)}
    cells = go.Heatmap(z=matrix, colorbar=bar, textfont={"color": "#222"}, **gaps, **look)
    figure = framed([cells], _height(len(names)) if names else 240)
    ticks = named_ticks(names) if names else {"visible": False}
    return figure.update_yaxes(ticks, autorange="reversed", showgrid=False)


def signed_figure(matrix: Floats, names: Sequence[str], across: str) -> go.Figure:
    """A heat map with 0 clear. Its columns are numbered from 1."""
    full = float(np.nanmax(np.abs(matrix), initial=0)) or 1.0
    is_whole = bool(np.all(matrix == np.rint(matrix)))
    numbers, most_columns = ("%{z}", 16) if is_whole else ("%{z:.2f}", 7)
    return _matrix_figure(
        matrix,
        names,
        x0=1,
        zmin=-full,
        zmax=full,
        colorscale=[tint(SIGNS[0], 0.65), tint(NEUTRAL, 0.06), tint(SIGNS[1], 0.65)],
        texttemplate=numbers if matrix.shape[1] <= most_columns else "",
        hovertemplate=f"{across} %{{x}}: %{{z:.4g}}<extra></extra>",
    ).update_xaxes(title=across, dtick=1 if matrix.shape[1] <= 16 else None)


def apartness_figure(matrix: Floats, names: Sequence[str], digits: int) -> go.Figure:
    """Distances or angles between words. Nearer is darker."""
    others = np.where(np.eye(len(names), dtype=bool), np.nan, matrix).round(6)
    figure = _matrix_figure(
        others,
        names,
        zmin=0,
        zmax=np.nanmax(others, initial=1e-9),
        colorscale=[tint(ACCENT, 0.7), tint(ACCENT, 0.1)],
        text=[["" if np.isnan(one) else f"{one:.{digits}f}" for one in line] for line in others],
        texttemplate="%{text}" if len(names) <= 10 else "",
        hovertext=[
            [f"{shown(a)} to {shown(b)}: {value:.4g}" for b, value in zip(names, line, strict=True)]
            for a, line in zip(names, matrix, strict=True)
        ],
        hoverinfo="text",
    )
    figure.update_xaxes(named_ticks(names, 14), showgrid=False)
    return figure.update_yaxes(named_ticks(names, 20))


def dendrogram_figure(distances: Floats, names: Sequence[str]) -> go.Figure:
    tree = dendrogram(linkage(squareform(distances), "average"), no_plot=True)
    # SciPy puts leaves at 5, 15, 25 and so on.
    links = strokes(np.dstack([tree["dcoord"], np.subtract(tree["icoord"], 5) / 10]), color=ACCENT)
    leaves, title = [names[leaf] for leaf in tree["leaves"]], "mean distance between words"
    figure = by_name(links, leaves, _height(len(names)), title=title, rangemode="tozero")
    return figure.update_yaxes(showgrid=False)


def confusion_figure(apart: Floats, confused: Floats, names: Sequence[str]) -> go.Figure:
    """Both have a value for each pair of classes, in the order of `np.triu_indices`."""
    titles = [f"{shown(a, 14)} · {shown(b, 14)}" for a, b in combinations(names, 2)]
    # Only pairs that stand clear of the next are named, so that names do not overlap.
    order = np.argsort(-confused)
    clear = confused[order] - np.r_[confused[order][1:], 0] > 0.06 * confused.max()
    dots = scatter(
        np.c_[apart, confused],
        "markers+text",
        marker={"color": ACCENT, "size": 8, "opacity": 0.7},
        text=[title if pair in order[clear][:5] else "" for pair, title in enumerate(titles)],
        textposition="top center",
        hovertext=titles,
        hoverinfo="text+x+y",
        cliponaxis=False,
    )
    figure, top = framed([dots], 360), max(1.15 * confused.max(), 0.02)
    figure.update_xaxes(title="distance between the two words", range=[0, 1.2 * apart.max() or 1])
    figure.update_yaxes(title="rows taken for each other", tickformat=".1%")
    return figure.update_yaxes(range=[-0.04 * top, top])


def balance_figure(balance: Floats) -> go.Figure:
    # The outline keeps a bar of height 0 in sight.
    marker = {"color": ACCENT, "line": {"color": ACCENT, "width": 2 if len(balance) <= 64 else 0}}
    bars = go.Bar(y=balance, x0=1, marker=marker, hovertemplate="%{x}: %{y:.3g}<extra></extra>")
    figure = framed([bars], 240).update_yaxes(title="balance", range=(-1, 1))
    return figure.update_xaxes(title="column", dtick=1 if len(balance) <= 10 else None)


def received_figure(
    distances: Floats, names: Sequence[str], styles: Sequence[int], length: int
) -> go.Figure:
    least = distances.min()
    texts = [f"{one:.0f} ◀ nearest" if one == least else f"{one:.0f}" for one in distances]
    bars = class_bars(distances, styles, texts, opacity=np.where(distances == least, 1, 0.35))
    title, height = "bits that differ from what was received", max(80 + 16 * len(names), 300)
    return by_name(bars, names, height, title=title, range=[0, 1.3 * length])


def survival_figure(shares: Floats, guaranteed: int, flipped: int) -> go.Figure:
    colours = [ACCENT if count <= guaranteed else NEUTRAL for count in range(len(shares))]
    hover = "%{x} wrong: %{y:.1%}<extra></extra>"
    figure = framed([go.Bar(y=shares, marker_color=colours, hovertemplate=hover)], 300)
    now = "now" if flipped < len(shares) else "now: more"
    figure.add_annotation(x=min(flipped, len(shares) - 1), y=1, text=now, ax=0, ay=-18, arrowhead=2)
    figure.update_xaxes(title="wrong bits", dtick=1 if len(shares) < 12 else None)
    return figure.update_yaxes(
        title="decoded rightly", tickformat=".0%", range=[0, 1.12], tickvals=np.linspace(0, 1, 5)
    )
