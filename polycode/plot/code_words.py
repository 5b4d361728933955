"""A code's words as points: in the plane, on a sphere, or projected."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from polycode.arrays import Floats, Ints
from polycode.plot.frame import backdrop, framed, shown
from polycode.plot.palette import NEUTRAL, class_style


def words_figure(
    words: Floats,
    names: Sequence[str],
    styles: Sequence[int],
    *,
    reach: float | None = None,
    rows: tuple[Floats, Ints] | None = None,
    before: Floats | None = None,
) -> go.Figure:
    """Points in the plane. Hollow markers show where the words were `before`."""
    looks = [class_style(style) for style in styles]
    colours, symbols = ([look[part] for look in looks] for part in ("colour", "marker"))
    size, traces = 16 if len(words) <= 12 else 11, []
    if rows is not None:
        points, labels = rows
        marker = {
            "color": np.array(colours)[labels].tolist(),
            "symbol": np.array(symbols)[labels].tolist(),
            "size": 5,
            "opacity": 0.55,
        }
        traces.append(backdrop(points, "markers", marker=marker))
    starts = np.zeros_like(words) if before is None else before
    strokes = np.stack([starts, words, np.full_like(words, np.nan)], axis=1).reshape(-1, 2)
    traces.append(backdrop(strokes, "lines", line={"color": NEUTRAL, "width": 1}))
    if before is not None:
        hollow = {
            "color": colours,
            "symbol": [f"{symbol}-open" for symbol in symbols],
            "size": size,
        }
        traces.append(backdrop(before, "markers", marker=hollow))
    reach = reach or 1.25 * float(np.abs(np.vstack([words, starts])).max()) or 1.0
    traces.append(word_markers(words, names, styles, 165 / reach))
    axis = {"range": [-reach, reach], "showgrid": False, "zeroline": False, "constrain": "domain"}
    return framed(traces, 380).update_xaxes(axis).update_yaxes(axis, scaleanchor="x")


def word_markers(
    words: Floats,
    names: Sequence[str],
    styles: Sequence[int],
    pixels_per_unit: float,
    *,
    outwards: bool = True,
) -> go.Scatter:
    """The words, each with its name above it or `outwards` of it, if there is room."""
    looks = [class_style(style) for style in styles]
    return go.Scatter(
        x=words[:, 0],
        y=words[:, 1],
        mode="markers+text",
        marker={
            "color": [look["colour"] for look in looks],
            "symbol": [look["marker"] for look in looks],
            "size": 16 if len(words) <= 12 else 11,
            "line": {"color": "#444", "width": 1.5},
            "opacity": 1,
        },
        text=uncrowded(names, words * pixels_per_unit),
        textposition=[*map(_side, words, names)] if outwards else "top center",
        textfont={"size": 13, "weight": 600, "shadow": "auto"},
        hovertext=[shown(name, 80) for name in names],
        hoverinfo="text",
        cliponaxis=False,
        showlegend=False,
    )


def _side(word: Floats, name: str) -> str:
    """Outwards, but for a long name, which would leave the chart."""
    across, up = np.where(np.abs(word) > 0.4 * np.linalg.norm(word), np.sign(word), 0).astype(int)
    if len(name) > 8:
        across, up = -across, up or 1
    height = ("middle", "top", "bottom")[up or int(across == 0)]
    return f"{height} {('center', 'right', 'left')[across]}"


def uncrowded(names: Sequence[str], spots: Floats) -> list[str]:
    """The names, but for those that would overlap another. `spots` are in pixels."""
    texts = [shown(name, 22) for name in names]
    taken: list[int] = []
    for c in np.argsort(-np.linalg.norm(spots - spots.mean(axis=0), axis=1)):
        reach = [[3.6 * (len(texts[c]) + len(texts[other])) + 4, 13] for other in taken]
        if taken and np.all(np.abs(spots[taken] - spots[c]) < reach, axis=1).any():
            texts[c] = ""
        else:
            taken.append(c)
    return texts


def sphere_figure(words: Floats, names: Sequence[str], styles: Sequence[int]) -> go.Figure:
    """Words of length 3, with a wire sphere through the longest. It turns when dragged."""
    radius, turn = float(np.linalg.norm(words, axis=1).max()) or 1.0, np.linspace(0, 2 * np.pi, 49)
    gap = np.full((1, 3), np.nan)
    wires = [
        np.c_[np.cos(up) * np.cos(turn), np.cos(up) * np.sin(turn), np.full(49, np.sin(up))]
        for up in np.radians([-60, -30, 0, 30, 60])
    ]
    wires += [
        np.c_[np.cos(turn) * np.cos(by), np.cos(turn) * np.sin(by), np.sin(turn)]
        for by in np.radians(range(0, 180, 30))
    ]
    wire = radius * np.vstack([part for ring in wires for part in (ring, gap)])
    spokes = np.vstack([part for word in words for part in (np.zeros((1, 3)), word, gap)])

    def at(points: Floats) -> dict[str, Floats]:
        return dict(zip("xyz", points.T, strict=True))

    traces = [
        go.Scatter3d(
            **at(wire),
            mode="lines",
            line={"color": NEUTRAL, "width": 1},
            opacity=0.5,
            hoverinfo="skip",
        ),
        go.Scatter3d(
            **at(spokes), mode="lines", line={"color": NEUTRAL, "width": 3}, hoverinfo="skip"
        ),
        go.Scatter3d(
            **at(words),
            mode="markers+text",
            marker={"color": [class_style(style)["colour"] for style in styles], "size": 7},
            text=[shown(name, 14) for name in names],
            hoverinfo="text",
        ),
    ]
    scene = {
        f"{axis}axis": {"visible": False, "range": [-1.1 * radius, 1.1 * radius]} for axis in "xyz"
    }
    camera = {"eye": {"x": 1.0, "y": 0.7, "z": 0.5}}
    return framed(traces, 380).update_layout(scene=scene | {"aspectmode": "cube", "camera": camera})
