"""A code's words as points: in the plane, on a sphere, or projected."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from polycode.arrays import Floats
from polycode.plot.palette import NEUTRAL, class_style, colour_of
from polycode.plot.parts import Trace, framed, scatter, shown, strokes


def words_figure(
    words: Floats,
    names: Sequence[str],
    styles: Sequence[int],
    reach: float = 0,
    before: Floats | None = None,
) -> go.Figure:
    """Points in the plane. Hollow markers show where the words were `before`."""
    starts = np.zeros_like(words) if before is None else before
    reach = reach or 1.25 * float(np.abs([words, starts]).max()) or 1.0
    traces = [strokes(np.stack([starts, words], axis=1), color=NEUTRAL, width=1)]
    if before is not None:
        traces.append(scatter(before, "markers", marker=_markers(styles, "-open")))
    traces.append(word_markers(words, names, styles, 165 / reach, outwards=True))
    axis = {"range": [-reach, reach], "showgrid": False, "zeroline": False, "constrain": "domain"}
    return framed(traces, 380).update_xaxes(axis).update_yaxes(axis, scaleanchor="x")


def word_markers(
    words: Floats, names: Sequence[str], styles: Sequence[int], zoom: float, outwards: bool = False
) -> Trace:
    """Each has its name above or `outwards` of it, if there is room at `zoom` pixels to a unit."""
    return scatter(
        words,
        "markers+text",
        marker=_markers(styles) | {"line": {"color": "#444", "width": 1.5}, "opacity": 1},
        text=uncrowded(names, words * zoom),
        textposition=[*map(_side, words, names)] if outwards else "top center",
        textfont={"size": 13, "weight": 600, "shadow": "auto"},
        hovertext=[shown(name, 80) for name in names],
        cliponaxis=False,
        showlegend=False,
    )


def _markers(styles: Sequence[int], variant: str = "") -> Trace:
    colours = [*map(colour_of, styles)]
    symbols = [class_style(style)["marker"] + variant for style in styles]
    return {"color": colours, "symbol": symbols, "size": 16 if len(styles) <= 12 else 11}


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
    wires = [
        np.c_[np.cos(up) * np.cos(turn), np.cos(up) * np.sin(turn), np.full(49, np.sin(up))]
        for up in np.radians([-60, -30, 0, 30, 60])
    ]
    wires += [
        np.c_[np.cos(turn) * np.cos(by), np.cos(turn) * np.sin(by), np.sin(turn)]
        for by in np.radians(range(0, 180, 30))
    ]
    marker = {"color": [*map(colour_of, styles)], "size": 7}
    traces = [
        strokes(radius * np.array(wires), color=NEUTRAL, width=1) | {"opacity": 0.5},
        strokes(np.stack([0 * words, words], axis=1), color=NEUTRAL, width=3),
        scatter(words, "markers+text", marker=marker, text=[shown(name, 14) for name in names]),
    ]
    axis = {"visible": False, "range": [-1.1 * radius, 1.1 * radius]}
    scene = dict.fromkeys(["xaxis", "yaxis", "zaxis"], axis)
    camera = {"eye": {"x": 1.0, "y": 0.7, "z": 0.5}}
    return framed(traces, 380).update_layout(scene=scene | {"aspectmode": "cube", "camera": camera})
