"""What the panels of a step's figure are drawn with. A class's traces share a legend group."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from polycode.arrays import Floats, Ints
from polycode.codes.likeness import best_classes, representative_rows
from polycode.datasets.labelled_rows import LabelledRows
from polycode.plot.palette import class_marker, colour_of, translucent
from polycode.plot.parts import TIE, Grid, Trace, scatter, shown
from polycode.plot.sheet import Theme

_MOST_ROWS = 3000


def class_margins(scores: Floats) -> Floats:
    """Each class's score less the best other, (n, k)."""
    second, best = np.sort(scores, axis=1)[:, -2:].T
    return scores - np.where(scores == best[:, None], second[:, None], best[:, None])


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
        return [*map(colour_of, self.rows.styles)]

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
        traces = []
        for c, colour in enumerate(self.colours):
            shade = translucent(colour, fill)
            traces += grid.area(margins[:, c], shade, line=line, **self._of(c, "region"))
        return traces

    def points(self, places: Floats, margins: Floats | None) -> list[Trace]:
        """Test points are hollow. With the classes' `margins`, each says what it is taken for."""
        rows, drawn, traces = self.rows, self.drawn, []
        size = 3.5 if len(drawn) > 1500 else 5 if len(drawn) > 500 else 6
        for c, is_test in product(range(rows.n_classes), (True, False)):
            own = drawn[(rows.labels[drawn] == c) & (rows.held_out[drawn] == is_test)]
            if not len(own):
                continue
            rim = {"color": self.theme.paper, "width": 1 if is_test else 0.5}
            marker = class_marker(rows.styles[c], size=size, line=rim)
            if is_test:
                marker["symbol"] += "-open"
            elif self.weights is not None:
                marker["size"] *= 0.7 + np.sqrt(self.weights[own])
            texts = [self._about(row, margins) for row in own]
            named = self._of(c, "test points" if is_test else "points")
            traces.append(scatter(places[own], "markers", marker=marker, hovertext=texts, **named))
        return traces

    def centres(self, places: Floats, *, are_named: bool = True) -> list[Trace]:
        rim, size = {"color": self.theme.paper, "width": 1.2}, 11 if len(places) <= 12 else 8
        cross = {"symbol": "x", "color": self.theme.text, "size": size, "line": rim}
        return self._landmarks(places, "centre", cross, are_named)

    def words(self, places: Floats) -> list[Trace]:
        rim, size = {"color": self.theme.text, "width": 1.5}, 16 if len(places) <= 12 else 12
        return self._landmarks(places, "code word", {"size": size, "line": rim}, are_named=True)

    def keys(self) -> list[Trace]:
        """The legend. A click on a class hides all its traces."""

        def key(name: str, group: str, **marker: Any) -> Trace:
            dot = scatter([None, None], "markers", marker=marker | {"size": 10}, showlegend=True)
            return dot | {"name": name, "legendgroup": group}

        keys = [
            key(self.names[c], f"class {c}", **class_marker(style))
            for c, style in enumerate(self.rows.styles)
        ]
        keys.append(key("class centre", "centres", color=self.theme.text, symbol="x"))
        if self.rows.held_out[self.drawn].any():
            keys.append(key("test point", "tests", color=self.theme.text, symbol="circle-open"))
        return keys

    def _of(self, c: int, part: str) -> dict[str, str]:
        return {"legendgroup": f"class {c}", "name": f"{self.names[c]}: {part}"}

    def _about(self, row: int, margins: Floats | None) -> str:
        kind = "Test point" if self.rows.held_out[row] else "Training point"
        about = f"{kind} of {', '.join(self.names[c] for c in np.flatnonzero(self.own[row]))}"
        if margins is None:
            return about
        if (lead := margins[row].max()) <= TIE:
            return f"{about}<br>The best classes tie."
        return f"{about}<br>{self.names[margins[row].argmax()]} wins, by a margin of {lead:.2f}."

    def _landmarks(self, places: Floats, part: str, marker: Trace, are_named: bool) -> list[Trace]:
        font = {"size": 13, "weight": 700, "shadow": f"0 0 3px {self.theme.paper}"}
        return [
            scatter(
                place,
                "markers+text" if are_named else "markers",
                marker=class_marker(self.rows.styles[c], **marker),
                text=[shown(self.rows.class_names[c], 14)],
                textposition="top center",
                textfont=font,
                hovertemplate=f"The {part} of %{{meta}}<br>(%{{x:.3g}}, %{{y:.3g}})<extra></extra>",
                meta=self.names[c],
                **self._of(c, part),
            )
            for c, place in enumerate(places)
            if np.isfinite(place).all()
        ]
