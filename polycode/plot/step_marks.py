"""What the panels of a step's figure are drawn with. A class's traces share a legend group."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from polycode.arrays import Floats, Ints
from polycode.codes.likeness import best_classes, representative_rows
from polycode.datasets.labelled_rows import LabelledRows
from polycode.plot.frame import shown
from polycode.plot.palette import class_style, translucent
from polycode.plot.planes import grid_points
from polycode.plot.sheet import Theme, Trace

# Scores this close are a tie, as on the stage.
TIE = 1e-5
_MOST_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Grid:
    across: Floats
    up: Floats

    @property
    def points(self) -> Floats:
        return grid_points(self.across, self.up)

    def contour(self, values: Floats, **look: Any) -> Trace:
        z = np.reshape(values, (len(self.up), len(self.across))).astype(np.float32)
        plain = {"type": "contour", "hoverinfo": "skip", "showscale": False}
        return {"x": self.across, "y": self.up, "z": z, **plain, **look}

    def level(self, values: Floats, at: float, **line: Any) -> Trace:
        contours = {"start": at, "end": at, "size": 1, "coloring": "none"}
        return self.contour(values, contours=contours, line=line)

    def area(self, values: Floats, fill: str, line: dict[str, Any], **look: Any) -> list[Trace]:
        """Where the values are above 0, if anywhere. Only that part of the grid is kept."""
        # Plotly shades the side on which a constraint fails.
        contours = {"type": "constraint", "operation": "<", "value": TIE}
        trace = self.contour(values, contours=contours, fillcolor=fill, line=line, **look)
        if not (inside := np.argwhere(trace["z"] > TIE)).size:
            return []
        up, across = map(slice, np.maximum(inside.min(axis=0) - 2, 0), inside.max(axis=0) + 3)
        return [trace | {"x": self.across[across], "y": self.up[up], "z": trace["z"][up, across]}]


def class_margins(scores: Floats) -> Floats:
    """Each class's score less the best other, (n, k)."""
    second, best = np.sort(scores, axis=1)[:, -2:].T
    return scores - np.where(scores == best[:, None], second[:, None], best[:, None])


def scatter(points: Floats, mode: str, **look: Any) -> Trace:
    x, y = np.reshape(points, (-1, 2)).T
    return {"type": "scatter", "x": x, "y": y, "mode": mode, "hoverinfo": "skip", **look}


def strokes(paths: Any, **line: Any) -> Trace:
    """Several lines as one trace."""
    parts = [part for path in paths for part in (path, np.full((1, 2), np.nan))]
    return scatter(np.vstack([np.zeros((0, 2)), *parts]), "lines", line=line)


@dataclass(frozen=True, eq=False)
class ClassMarks:
    """Only the `visible` rows are drawn. `weights`, from 0 to 1, enlarge them."""

    rows: LabelledRows
    theme: Theme
    visible: Ints
    weights: Floats | None = None

    @cached_property
    def names(self) -> list[str]:
        return [shown(name, 40) for name in self.rows.class_names]

    @cached_property
    def colours(self) -> list[str]:
        return [class_style(style)["colour"] for style in self.rows.styles]

    @cached_property
    def symbols(self) -> list[str]:
        return [class_style(style)["marker"] for style in self.rows.styles]

    @cached_property
    def own(self) -> Floats:
        """A 1 for each row's class, or for each of its best classes."""
        rows = self.rows
        if rows.grades is None:
            return np.eye(rows.n_classes)[rows.labels]
        return 1.0 * best_classes(rows.grades)

    @cached_property
    def drawn(self) -> Ints:
        if len(self.visible) <= _MOST_ROWS:
            return self.visible
        return self.visible[representative_rows(self.own[self.visible], _MOST_ROWS)]

    def means(self, places: Floats) -> Floats:
        """Of each class's training rows, or NaN if it has none."""
        members = self.own * ~self.rows.held_out[:, None]
        counts = members.sum(axis=0)[:, None]
        return members.T @ places / np.where(counts, counts, np.nan)

    def regions(self, grid: Grid, margins: Floats, fill: float = 0.2) -> list[Trace]:
        line = {"color": translucent(self.theme.text, 0.7), "width": 1}
        return [
            trace
            for c, colour in enumerate(self.colours)
            for trace in grid.area(
                margins[:, c], translucent(colour, fill), line, **self._of(c, "region")
            )
        ]

    def points(self, places: Floats, margins: Floats | None) -> list[Trace]:
        """Test points are hollow. With the classes' `margins`, each says what it is taken for."""
        rows, drawn, traces = self.rows, self.drawn, []
        size = 3.5 if len(drawn) > 1500 else 5 if len(drawn) > 500 else 6
        for c in range(rows.n_classes):
            for is_test in (True, False):
                own = drawn[(rows.labels[drawn] == c) & (rows.held_out[drawn] == is_test)]
                if not len(own):
                    continue
                is_plain = is_test or self.weights is None
                marker = {
                    "color": self.colours[c],
                    "symbol": self.symbols[c] + "-open" * is_test,
                    "size": size if is_plain else size * self._enlargement(own),
                    "line": {"color": self.theme.paper, "width": 1 if is_test else 0.5},
                }
                texts = [self._about(row, margins) for row in own]
                named = self._of(c, "test points" if is_test else "points")
                traces.append(
                    scatter(places[own], "markers", marker=marker, hovertext=texts, **named)
                    | {"hoverinfo": "text"}
                )
        return traces

    def centres(self, places: Floats, *, are_named: bool = True) -> list[Trace]:
        text, paper = self.theme
        size = 11 if len(places) <= 12 else 8
        marker = {
            "symbol": "x",
            "size": size,
            "color": text,
            "line": {"color": paper, "width": 1.2},
        }
        return self._landmarks(places, "centre", [marker] * len(places), are_named)

    def words(self, places: Floats) -> list[Trace]:
        rim, size = {"color": self.theme.text, "width": 1.5}, 16 if len(places) <= 12 else 12
        markers = [
            {"symbol": symbol, "color": colour, "size": size, "line": rim}
            for symbol, colour in zip(self.symbols, self.colours, strict=True)
        ]
        return self._landmarks(places, "code word", markers, are_named=True)

    def keys(self) -> list[Trace]:
        """The legend. A click on a class hides all its traces."""
        text = self.theme.text
        looks = [*zip(self.names, self.colours, self.symbols, strict=True)]
        looks.append(("class centre", text, "x"))
        if self.rows.held_out[self.drawn].any():
            looks.append(("test point", text, "circle-open"))
        return [
            {
                "type": "scatter",
                "x": [None],
                "y": [None],
                "mode": "markers",
                "marker": {"color": colour, "symbol": symbol, "size": 10},
                "name": name,
                "legendgroup": f"class {c}" if c < len(self.names) else name,
                "showlegend": True,
            }
            for c, (name, colour, symbol) in enumerate(looks)
        ]

    def _of(self, c: int, part: str) -> dict[str, str]:
        return {"legendgroup": f"class {c}", "name": f"{self.names[c]}: {part}"}

    def _enlargement(self, rows: Ints) -> Floats:
        assert self.weights is not None
        return 0.7 + np.sqrt(self.weights[rows])

    def _about(self, row: int, margins: Floats | None) -> str:
        kind = "Test point" if self.rows.held_out[row] else "Training point"
        about = f"{kind} of {', '.join(self.names[c] for c in np.flatnonzero(self.own[row]))}"
        if margins is None:
            return about
        if (lead := margins[row].max()) <= TIE:
            return f"{about}<br>The best classes tie."
        return f"{about}<br>{self.names[margins[row].argmax()]} wins, by a margin of {lead:.2f}."

    def _landmarks(
        self, places: Floats, part: str, markers: list[Any], are_named: bool
    ) -> list[Trace]:
        font = {"size": 13, "weight": 700, "shadow": f"0 0 3px {self.theme.paper}"}
        return [
            scatter(
                place,
                "markers+text" if are_named else "markers",
                marker=markers[c],
                text=[shown(self.rows.class_names[c], 14)],
                textposition="top center",
                textfont=font,
                hovertemplate=f"The {part} of %{{meta}}<br>(%{{x:.3g}}, %{{y:.3g}})<extra></extra>",
                meta=self.names[c],
                **self._of(c, part),
            )
            | {"hoverinfo": None}
            for c, place in enumerate(places)
            if np.isfinite(place).all()
        ]
