"""What our Plotly charts have in common."""

from __future__ import annotations

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from polycode.arrays import Floats


def framed(traces: Sequence[Any], height: int, *, legend: bool = False) -> go.Figure:
    layout = {"height": height, "margin": {"l": 0, "r": 10, "t": 20, "b": 0}, "showlegend": legend}
    above = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
    return go.Figure(list(traces), layout | {"legend": above})


def untitled(figure: go.Figure, height: int) -> go.Figure:
    """A public figure for a page that has its own heading, caption and theme."""
    usual = framed([], height).layout
    figure.layout.title, figure.layout.template = None, usual.template
    return figure.update_layout(height=height, margin=usual.margin)


def backdrop(points: Floats, mode: str, **look: Any) -> go.Scatter:
    """Markers or lines through these points, (n, 2), that say nothing when pointed at."""
    return go.Scatter(x=points[:, 0], y=points[:, 1], mode=mode, hoverinfo="skip", **look)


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
