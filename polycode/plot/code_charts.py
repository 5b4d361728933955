"""Charts of a code's numbers: the matrix itself, and how far apart its words are."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import squareform

from polycode.arrays import Floats
from polycode.plot.frame import framed, named_ticks, shown
from polycode.plot.palette import ACCENT, NEUTRAL, SIGNS, tint

_SIGNED = [
    [0, tint(SIGNS[0], 0.65)],
    [0.5, tint(NEUTRAL, 0.06)],
    [1, tint(SIGNS[1], 0.65)],
]


def _height(n_rows: int) -> int:
    return max(90 + 16 * n_rows, min(90 + 45 * n_rows, 360))


def signed_figure(
    matrix: Floats, names: Sequence[str], across: str, height: int | None = None
) -> go.Figure:
    """A heat map with 0 clear. Its columns are numbered from 1."""
    full = float(np.nanmax(np.abs(matrix), initial=0)) or 1.0
    is_whole = bool(np.all(matrix == np.rint(matrix)))
    numbers, most_columns = ("%{z}", 16) if is_whole else ("%{z:.2f}", 7)
    cells = go.Heatmap(
        z=matrix,
        x0=1,
        zmin=-full,
        zmax=full,
        colorscale=_SIGNED,
        colorbar={"thickness": 8, "outlinewidth": 0},
        texttemplate=numbers if matrix.shape[1] <= most_columns else "",
        hovertemplate=f"{across} %{{x}}: %{{z:.4g}}<extra></extra>",
        textfont={"color": "#222"},
        xgap=int(matrix.shape[1] <= 64),
        ygap=int(len(matrix) <= 64),
    )
    figure = framed([cells], height or _height(len(names)))
    figure.update_xaxes(title=across, dtick=1 if matrix.shape[1] <= 16 else None)
    return figure.update_yaxes(
        named_ticks(names) if names else {"visible": False}, autorange="reversed", showgrid=False
    )


def apartness_figure(matrix: Floats, names: Sequence[str], digits: int) -> go.Figure:
    """Distances or angles between words. Nearer is darker."""
    others = np.where(np.eye(len(names), dtype=bool), np.nan, matrix).round(6)
    cells = go.Heatmap(
        z=others,
        zmin=0,
        zmax=np.nanmax(others, initial=1e-9),
        colorscale=[[0, tint(ACCENT, 0.7)], [1, tint(ACCENT, 0.1)]],
        colorbar={"thickness": 8, "outlinewidth": 0},
        text=[
            ["" if np.isnan(value) else f"{value:.{digits}f}" for value in line] for line in others
        ],
        texttemplate="%{text}" if len(names) <= 10 else "",
        hovertext=[
            [f"{shown(a)} to {shown(b)}: {value:.4g}" for b, value in zip(names, line, strict=True)]
            for a, line in zip(names, matrix, strict=True)
        ],
        hoverinfo="text",
        textfont={"color": "#222"},
        xgap=1,
        ygap=1,
    )
    figure = framed([cells], _height(len(names)))
    figure.update_xaxes(named_ticks(names, 14), showgrid=False)
    return figure.update_yaxes(named_ticks(names, 20), autorange="reversed", showgrid=False)


def dendrogram_figure(distances: Floats, names: Sequence[str]) -> go.Figure:
    tree = dendrogram(linkage(squareform(distances), "average"), no_plot=True)
    heights = [value for link in tree["dcoord"] for value in (*link, None)]
    # SciPy puts leaves at 5, 15, 25 and so on.
    places = [value for link in tree["icoord"] for value in (*((at - 5) / 10 for at in link), None)]
    links = go.Scatter(x=heights, y=places, mode="lines", line={"color": ACCENT}, hoverinfo="skip")
    figure = framed([links], _height(len(names))).update_xaxes(
        title="mean distance between words", rangemode="tozero"
    )
    ticks = named_ticks([names[leaf] for leaf in tree["leaves"]])
    return figure.update_yaxes(
        ticks, range=[len(names) - 0.5, -0.5], showgrid=False, zeroline=False
    )


def confused_shares(counts: Floats) -> Floats:
    """For each two classes, the share of their rows that are taken for the other."""
    sizes = counts.sum(axis=1)
    return (counts + counts.T) / np.maximum(sizes[:, None] + sizes, 1)


def confusion_against_distance(
    distances: Floats, counts: Floats, names: Sequence[str]
) -> go.Figure:
    pairs = np.triu_indices(len(names), 1)
    apart, confused = distances[pairs], confused_shares(counts)[pairs]
    titles = [
        f"{shown(names[int(a)], 14)} · {shown(names[int(b)], 14)}"
        for a, b in zip(*pairs, strict=True)
    ]
    # Only pairs that stand clear of the next are named, so that names do not overlap.
    order = np.argsort(-confused)
    clear = confused[order] - np.r_[confused[order][1:], 0] > 0.06 * confused.max()
    dots = go.Scatter(
        x=apart,
        y=confused,
        mode="markers+text",
        marker={"color": ACCENT, "size": 8, "opacity": 0.7},
        text=[title if pair in order[clear][:5] else "" for pair, title in enumerate(titles)],
        textposition="top center",
        hovertext=titles,
        hoverinfo="text+x+y",
        cliponaxis=False,
    )
    figure = framed([dots], 360).update_xaxes(
        title="distance between the two words", range=[0, 1.2 * apart.max() or 1]
    )
    top = max(1.15 * confused.max(), 0.02)
    return figure.update_yaxes(
        title="rows taken for each other", tickformat=".1%", range=[-0.04 * top, top]
    )


def bars_figure(
    values: Floats, across: str, up: str, limits: tuple[float, float] | None = None
) -> go.Figure:
    # The outline keeps a bar of height 0 in sight.
    outline = {"color": ACCENT, "width": 2 if len(values) <= 64 else 0}
    bars = go.Bar(
        marker_line=outline,
        y=values,
        x0=1,
        marker_color=ACCENT,
        hovertemplate="%{x}: %{y:.3g}<extra></extra>",
    )
    figure = framed([bars], 240).update_xaxes(title=across, dtick=1 if len(values) <= 10 else None)
    return figure.update_yaxes(title=up, range=limits)
