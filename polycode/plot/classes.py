"""What the public figures share: the classes' looks, their rows, and the title."""

from __future__ import annotations

import html
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go

from polycode.arrays import Floats, Ints
from polycode.codes.likeness import representative_rows
from polycode.names import in_natural_order
from polycode.plot.frame import backdrop, shown
from polycode.plot.palette import class_style, translucent

if TYPE_CHECKING:
    from polycode.plot.fitted import LabelledTable

_MOST_ROWS = 4000
_LETTERS_IN_A_LINE = 92


def styles_of(names: Sequence[str]) -> list[int]:
    """Each class's place in the palette, as the app gives it to a table's classes."""
    places = {name: place for place, name in enumerate(in_natural_order(names))}
    return [places[name] for name in names]


def drawn_rows(table: LabelledTable) -> tuple[Ints, str]:
    """The rows to draw, and a sentence if they are not all."""
    drawn = representative_rows(1.0 * table.own, _MOST_ROWS)
    if len(drawn) == len(table.own):
        return drawn, ""
    return drawn, f"Of the {len(table.own):,} rows, {len(drawn):,} are drawn."


def row_traces(
    table: LabelledTable, drawn: Ints, places: Floats, winners: Ints, *, rings_errors: bool = True
) -> list[go.Scatter]:
    """A trace for each class, even with no rows, so that the legend names them all."""
    own, styles = table.own[drawn], styles_of(table.names)
    is_right = own[range(len(own)), winners]
    labels = np.where(is_right, winners, own.argmax(axis=1))
    names, size, traces = [shown(name, 60) for name in table.names], 8 - (len(own) > 800) * 3, []
    for c in np.argsort(styles):
        rows, look = np.flatnonzero((labels == c) & own.any(axis=1)), class_style(styles[c])
        x, y = places[rows].T if len(rows) else ([None], [None])
        outline = {"color": "white", "width": 0.6}
        traces.append(
            go.Scatter(
                x=x,
                y=y,
                mode="markers",
                name=names[c],
                marker={
                    "color": look["colour"],
                    "symbol": look["marker"],
                    "size": size,
                    "line": outline,
                },
                text=[f"Row {drawn[i]}: {names[c]}, taken for {names[winners[i]]}" for i in rows],
                hoverinfo="text",
                showlegend=True,
            )
        )
    wrong = places[~is_right & own.any(axis=1)]
    if rings_errors and len(wrong):
        ring = {"symbol": "circle-open", "color": "#31333f", "size": size + 6, "opacity": 0.6}
        traces.append(backdrop(wrong, "markers", name="predicted wrongly", marker=ring))
    return traces


def regions_trace(across: Floats, up: Floats, winners: Ints, styles: Sequence[int]) -> go.Heatmap:
    """`winners` are places in `styles`, line by line from the bottom left."""
    k = len(styles)
    scale = [
        [(c + side) / k, translucent(class_style(style)["colour"], 0.24)]
        for c, style in enumerate(styles)
        for side in (0, 1)
    ]
    return go.Heatmap(
        x=across,
        y=up,
        z=winners.reshape(len(up), len(across)),
        zmin=-0.5,
        zmax=k - 0.5,
        colorscale=scale,
        showscale=False,
        hoverinfo="skip",
    )


def titled(figure: go.Figure, title: str, *sentences: str, height: int = 470) -> go.Figure:
    """`layout.meta` keeps the sentences as plain text, for a caption elsewhere."""
    note = " ".join(filter(None, sentences))
    lines = [html.escape(line, quote=False) for line in textwrap.wrap(note, _LETTERS_IN_A_LINE)]
    if len(lines) == 1:
        # Plotly sets a single line lower than the first of several.
        lines.append(" ")
    top = 52 + 17 * len(lines)
    heading: dict[str, Any] = {
        "text": shown(title, 80),
        "subtitle": {"text": "<br>".join(lines), "font": {"size": 12}},
        "x": 0.01,
        "y": 1 - 24 / (height + top),
    }
    return figure.update_layout(
        template="simple_white",
        title=heading,
        meta={"note": note},
        height=height + top,
        margin={"l": 55, "r": 15, "t": top, "b": 50},
        showlegend=True,
        legend={"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top", "itemsizing": "constant"},
        modebar_remove=["sendChartToCloud", "select2d", "lasso2d"],
    )
