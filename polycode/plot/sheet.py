"""Sets panels on a page of a fixed size, with their titles, one legend and a caption."""

from __future__ import annotations

import html
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from polycode.arrays import Floats
from polycode.plot.code_words import uncrowded
from polycode.plot.parts import Trace

_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
# All in pixels.
_EDGE, _TITLE, _TICKS_LEFT, _TICKS_BELOW, _GAP, _COLOUR_BAR = 14, 26, 44, 38, 14, 42
_STRIP, _COLUMN, _LEGEND_ROW = 130, 130, 20
# Of an average letter, as a share of the type's size.
_LETTER = 0.5


class Theme(NamedTuple):
    text: str
    paper: str


LIGHT, DARK = Theme("#31333f", "#ffffff"), Theme("#fafafa", "#0e1117")


@dataclass(frozen=True, eq=False)
class Panel:
    """A picture shows its `focus`, to a scale at which the `units` are equally long.

    With no focus, it is a strip along the bottom. One that `is_column` stands at the right.
    The `caveat` says what a slice leaves out.
    """

    title: str
    traces: list[Trace]
    axis_titles: Sequence[str] = ("", "")
    focus: Floats | None = None
    units: Floats = field(default_factory=lambda: np.ones(2))
    note: str = ""
    caveat: str = ""
    is_column: bool = False
    log_ticks: Sequence[float] = ()

    @property
    def bar_width(self) -> int:
        return _COLOUR_BAR * any("colorbar" in trace for trace in self.traces)


class _Box(NamedTuple):
    """In pixels from the page's top left."""

    left: float
    top: float
    width: float
    height: float


def _lines(text: str, size: float, room: float) -> list[str]:
    return textwrap.wrap(text, max(int(room / (_LETTER * size)), 8))


class Sheet:
    def __init__(self, size: tuple[int, int], theme: Theme) -> None:
        (self._width, self._height), self._theme = size, theme
        self._traces: list[Trace] = []
        self._layout: dict[str, Any] = {"annotations": []}
        self._n_panels = 0

    def figure(self, panels: Sequence[Panel], keys: list[Trace], caption: str) -> go.Figure:
        """The foot is laid out upwards, and the pictures take what is left."""
        room, bottom = self._width - 2.0 * _EDGE, float(self._height - _EDGE)
        if lines := _lines(caption, 16, room):
            bottom -= 21 * len(lines) + 4
            self._write(lines, _EDGE, bottom + 4, 16)
        bottom = self._legend(keys, room, bottom)
        pictures = [one for one in panels if one.focus is not None and not one.is_column]
        for strip in (one for one in panels if one.focus is None):
            height = min(_STRIP, 0.3 * bottom) if len(panels) > 1 else bottom - _EDGE
            bottom -= height
            below = _TITLE + _TICKS_BELOW
            left: float = _EDGE + _TICKS_LEFT
            self._draw(strip, _Box(left, bottom + _TITLE, room - _TICKS_LEFT, height - below))
        for column in (one for one in panels if one.is_column):
            room -= _COLUMN + _GAP
            left = _EDGE + room + _GAP if pictures else (self._width - _COLUMN) / 2
            self._draw(column, _Box(left, _EDGE + _TITLE, _COLUMN, bottom - _EDGE - _TITLE - 8))
        if pictures:
            space = _Box(_EDGE, _EDGE, room, bottom - _EDGE)
            grids = (_grid(pictures, space, n + 1) for n in range(len(pictures)))
            boxes = max(grids, key=lambda grid: min(grid[0].width, 1.2 * grid[0].height))
            for picture, box in zip(pictures, boxes, strict=True):
                self._draw(picture, box)
        return go.Figure([*self._traces, *keys], self._layout | self._page())

    def _page(self) -> dict[str, Any]:
        text, paper = self._theme
        return {
            "template": "none",
            "width": self._width,
            "height": self._height,
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0, "autoexpand": False},
            "font": {"family": _FONT, "color": text, "size": 12},
            "paper_bgcolor": paper,
            "plot_bgcolor": paper,
            "hovermode": "closest",
            "showlegend": True,
            "modebar": {"remove": ["sendChartToCloud", "select2d", "lasso2d", "autoScale2d"]},
        }

    def _legend(self, keys: list[Trace], room: float, bottom: float) -> float:
        """Plotly wraps entries into columns as wide as the widest, so their rows are known."""
        if not keys:
            return bottom
        widths = [46 + 0.56 * 13 * len(html.unescape(key["name"])) for key in keys]
        n_rows = 1 if sum(widths) < room else math.ceil(len(keys) / max(room // max(widths), 1))
        bottom -= _LEGEND_ROW * n_rows + 10
        self._layout["legend"] = {
            "orientation": "h",
            "traceorder": "normal",
            "x": _EDGE / self._width,
            "y": 1 - bottom / self._height,
            "yanchor": "top",
            "maxheight": self._height,
            "font": {"size": 13},
            "bgcolor": "rgba(0,0,0,0)",
        }
        return bottom

    def _write(self, lines: list[str], left: float, top: float, size: int, **font: Any) -> None:
        self._layout["annotations"].append(
            {
                "text": "<br>".join(html.escape(line, quote=False) for line in lines),
                "font": {"size": size, **font},
                "x": left / self._width,
                "y": 1 - top / self._height,
                "xref": "paper",
                "yref": "paper",
                "xanchor": "left",
                "yanchor": "top",
                "align": "left",
                "showarrow": False,
            }
        )

    def _draw(self, panel: Panel, box: _Box) -> None:
        self._n_panels += 1
        box = box._replace(width=max(box.width, 20), height=max(box.height, 20))
        x, y = (f"{axis}{self._n_panels if self._n_panels > 1 else ''}" for axis in "xy")
        across = np.array([box.left, box.left + box.width]) / self._width
        up = 1 - np.array([box.top + box.height, box.top]) / self._height
        axes = [
            {
                "domain": domain.clip(0, 1).tolist(),
                "anchor": anchor,
                "title": {"text": html.escape(title, quote=False), "standoff": 4},
                "visible": not panel.is_column,
                "tickfont": {"size": 11},
                "showgrid": False,
                "zeroline": False,
                "showline": True,
                "mirror": True,
                "linecolor": "rgba(128,128,128,0.6)",
            }
            for domain, anchor, title in zip((across, up), (y, x), panel.axis_titles, strict=True)
        ]
        if panel.focus is not None:
            for axis, ends in zip(axes, _view(panel, box), strict=True):
                axis |= {"range": ends.tolist(), "fixedrange": panel.is_column}
            axes[1] |= {"scaleanchor": x, "scaleratio": panel.units[1] / panel.units[0]}
        elif panel.log_ticks:
            axes[1] |= {"type": "log", "tickvals": [*panel.log_ticks]}
        else:
            axes[1] |= {"nticks": 4}
        self._layout |= {f"xaxis{x[1:]}": axes[0], f"yaxis{y[1:]}": axes[1]}
        bar = {"x": across[1], "y": up.mean(), "len": np.ptp(up), "xpad": 5, "ypad": 0}
        for trace in _uncrowded(panel, box):
            placed = {"colorbar": trace["colorbar"] | bar} if "colorbar" in trace else {}
            self._traces.append({"showlegend": False, **trace, **placed, "xaxis": x, "yaxis": y})
        left, room = box.left, box.width + panel.bar_width
        size = int(np.clip(room / (0.56 * len(panel.title)), 10, 16))
        self._write([panel.title], left, box.top - size - 9, size, weight=700)
        if lines := _lines(panel.note, 11, room + _TICKS_LEFT):
            self._write(lines, left - _TICKS_LEFT, box.top + box.height + _TICKS_BELOW, 11)


def _view(panel: Panel, box: _Box) -> Floats:
    """The ends of both axes, such that the focus just fits."""
    assert panel.focus is not None
    sides = np.array([box.width, box.height])
    half = sides * panel.units * np.max(np.ptp(panel.focus, axis=0) / panel.units / sides) / 2
    middle = panel.focus.mean(axis=0)
    if panel.is_column:
        middle[1] = panel.focus[1, 1] - half[1]
    return np.c_[middle - half, middle + half]


def _uncrowded(panel: Panel, box: _Box) -> list[Trace]:
    """Its traces, without the names that would cover another."""
    named = [trace for trace in panel.traces if trace.get("mode") == "markers+text"]
    if not named:
        return panel.traces
    pixels = np.array([box.width, box.height]) / np.ptp(_view(panel, box), axis=1)
    spots = pixels * [[trace["x"][0], trace["y"][0]] for trace in named]
    names = uncrowded([trace["text"][0] for trace in named], spots)
    covered = {id(trace) for trace, name in zip(named, names, strict=True) if not name}
    return [one | {"mode": "markers"} if id(one) in covered else one for one in panel.traces]


def _grid(panels: Sequence[Panel], space: _Box, n_across: int) -> list[_Box]:
    """Equal frames, of a shape that the grid of input space can fill."""
    rows = [panels[first : first + n_across] for first in range(0, len(panels), n_across)]
    around = max(sum(_TICKS_LEFT + one.bar_width + _GAP for one in row) - _GAP for row in rows)
    width = (space.width - around) / n_across
    # A narrower frame has more lines in its note, which leave it less height.
    for _ in range(3):
        notes = [
            max(len(_lines(one.note, 11, width + one.bar_width + _TICKS_LEFT)) for one in row)
            for row in rows
        ]
        extras = [_TITLE + _TICKS_BELOW + 14.5 * n_lines + 10 for n_lines in notes]
        height = min((space.height - sum(extras)) / len(rows), width / 0.95)
        width = min(width, 1.5 * max(height, 60))
    boxes, top = [], space.top + (space.height - sum(extras) - len(rows) * height) / 2
    for row, extra in zip(rows, extras, strict=True):
        left = space.left + (space.width - around - n_across * width) / 2
        for panel in row:
            boxes.append(_Box(left + _TICKS_LEFT, top + _TITLE, width, height))
            left += _TICKS_LEFT + width + panel.bar_width + _GAP
        top += height + extra
    return boxes
