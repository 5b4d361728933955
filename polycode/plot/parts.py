"""What our Plotly figures are made of: traces, fields on a grid, frames, and users' text."""

from __future__ import annotations

import html
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from polycode.arrays import Floats, Ints
from polycode.evaluation.estimates import Estimate
from polycode.plot.palette import NEUTRAL, colour_of, translucent
from polycode.plot.planes import grid_points

Trace = dict[str, Any]

# Scores this close are a tie, as on the stage.
TIE = 1e-5
_LETTERS_IN_A_LINE = 92


def trace(kind: str, **look: Any) -> Trace:
    """Pointed at, it shows its `hovertemplate`, its `hovertext` or `text`, or else nothing."""
    has_text = "hovertext" in look or "text" in look
    hover = None if "hovertemplate" in look else "text" if has_text else "skip"
    return {"type": kind, "hoverinfo": hover, **look}


def scatter(points: Any, mode: str, **look: Any) -> Trace:
    """Points in the plane, (n, 2), or in space."""
    columns: Trace = dict(zip("xyz", np.atleast_2d(points).T, strict=False))
    return trace("scatter3d" if "z" in columns else "scatter", mode=mode, **columns, **look)


def strokes(paths: Iterable[Any], **line: Any) -> Trace:
    """Several lines as one trace."""
    parts = [part for path in paths for part in (path, np.nan * np.array(path[:1]))]
    return scatter(np.vstack(parts or [np.zeros((0, 2))]), "lines", line=line)


def diagonal(**look: Any) -> Trace:
    line = {"color": NEUTRAL, "dash": "dot", "width": 1}
    return scatter([[0, 0], [1, 1]], "lines", line=line, **look)


def class_bars(values: Floats, styles: Sequence[int], texts: list[str], **marker: Any) -> Trace:
    """A level bar for each class, with its text at its end."""
    marker["color"] = [*map(colour_of, styles)]
    look = {"textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
    return trace("bar", x=values, orientation="h", marker=marker, text=texts, **look)


def whiskers(mean: ArrayLike, low: ArrayLike, high: ArrayLike, **look: Any) -> Trace:
    return {"array": np.subtract(high, mean), "arrayminus": np.subtract(mean, low), **look}


def estimated(axis: str, estimates: Iterable[Estimate], **look: Any) -> Trace:
    """Their means along a trace's x or y, with their intervals as whiskers."""
    mean, low, high = np.reshape([[one.mean, one.low, one.high] for one in estimates], (-1, 3)).T
    return {axis: mean, f"error_{axis}": whiskers(mean, low, high, **look)}


def band(x: list[float], low: list[float], high: list[float], colour: str, alpha: float) -> Trace:
    outline, fill = np.c_[x + x[::-1], low + high[::-1]], translucent(colour, alpha)
    return scatter(outline, "none", fill="toself", fillcolor=fill, showlegend=False)


@dataclass(frozen=True, eq=False)
class Grid:
    """Its values come line by line from the bottom left."""

    across: Floats
    up: Floats

    @classmethod
    def over(cls, corners: Any, shape: Sequence[int]) -> Grid:
        return cls(*map(np.linspace, *corners, shape))

    @property
    def points(self) -> Floats:
        return grid_points(self.across, self.up)

    def field(self, kind: str, values: Floats | Ints, **look: Any) -> Trace:
        """A heatmap or a contour. It has a scale if it is given a `colorbar`."""
        z = values.reshape(len(self.up), -1).astype(np.float32 if values.dtype.kind == "f" else int)
        return trace(kind, x=self.across, y=self.up, z=z, showscale="colorbar" in look, **look)

    def regions(self, winners: Ints | Floats, styles: Sequence[int]) -> Trace:
        """`winners` are places in `styles`, or NaN for none."""
        k = len(styles)
        scale = [
            [(c + side) / k, translucent(colour_of(style), 0.24)]
            for c, style in enumerate(styles)
            for side in (0, 1)
        ]
        return self.field("heatmap", winners, zmin=-0.5, zmax=k - 0.5, colorscale=scale)

    def level(self, values: Floats, at: float, **line: Any) -> Trace:
        contours = {"start": at, "end": at, "size": 1, "coloring": "none"}
        return self.field("contour", values, contours=contours, line=line)

    def area(self, values: Floats, fill: str, **look: Any) -> list[Trace]:
        """Where the values are above 0, if anywhere. Only that part of the grid is kept."""
        # Plotly shades the side on which a constraint fails.
        contours = {"type": "constraint", "operation": "<", "value": TIE}
        whole = self.field("contour", values, contours=contours, fillcolor=fill, **look)
        if not (inside := np.argwhere(whole["z"] > TIE)).size:
            return []
        up, across = map(slice, np.maximum(inside.min(axis=0) - 2, 0), inside.max(axis=0) + 3)
        return [whole | {"x": self.across[across], "y": self.up[up], "z": whole["z"][up, across]}]


def framed(traces: Sequence[Trace], height: int, *, legend: bool = False) -> go.Figure:
    """For a page that has its own heading, caption and theme."""
    layout = {"height": height, "margin": {"l": 0, "r": 10, "t": 20, "b": 0}, "showlegend": legend}
    above = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
    return go.Figure(traces, layout | {"legend": above})


def by_name(marks: Trace, names: Sequence[Any], height: int, **across: Any) -> go.Figure:
    """A chart with a line for each name, the first at the top. `across` sets the other axis."""
    figure = framed([marks], height).update_xaxes(**across)
    return figure.update_yaxes(named_ticks(names), range=[len(names) - 0.5, -0.5])


def titled(content: Any, title: str, *sentences: str, height: int = 470) -> go.Figure:
    """Of traces or a figure. `layout.meta` keeps the sentences as plain text, for a caption."""
    note = " ".join(filter(None, sentences))
    lines = [html.escape(line, quote=False) for line in textwrap.wrap(note, _LETTERS_IN_A_LINE)]
    if len(lines) == 1:
        # Plotly sets a single line lower than the first of several.
        lines.append(" ")
    top = 52 + 17 * len(lines)
    subtitle = {"text": "<br>".join(lines), "font": {"size": 12}}
    return go.Figure(content).update_layout(
        template="simple_white",
        title={"text": shown(title, 80), "subtitle": subtitle, "x": 0.01},
        title_y=1 - 24 / (height + top),
        meta={"note": note},
        height=height + top,
        margin={"l": 55, "r": 15, "t": top, "b": 50},
        showlegend=True,
        legend={"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top", "itemsizing": "constant"},
        modebar_remove=["sendChartToCloud", "select2d", "lasso2d"],
    )


def shown(text: object, most: int = 28) -> str:
    """Users' text on one short line. Plotly would otherwise read it as HTML."""
    line = " ".join(str(text).split())
    # Long names most often differ at their ends, so it is the middle that goes.
    if len(line) > most:
        line = f"{line[: most // 2 - 1]}…{line[-(most // 2) :]}"
    return html.escape(line, quote=False)


def named_ticks(names: Sequence[Any], most: int = 28) -> dict[str, Any]:
    """Numbered ticks, since Plotly would take a name such as "2020-01" for a date."""
    texts = [shown(name, most) for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": texts, "zeroline": False}
