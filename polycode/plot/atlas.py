"""The traces of a map with so many classes that it is drawn by families."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from scipy.spatial import KDTree

from polycode.arrays import Floats, Ints
from polycode.codes.class_map import ClassMap
from polycode.codes.families import family_names, family_styles
from polycode.codes.layout import usual_gap
from polycode.plot.classes import regions_trace
from polycode.plot.code_words import uncrowded
from polycode.plot.frame import shown
from polycode.plot.palette import N_COLOURS, class_style
from polycode.plot.planes import grid_points

# Among more classes, only the families' names are written, and the others show on hovering.
_MOST_NAMED = 150


@dataclass(frozen=True, eq=False)
class Atlas:
    words: Floats
    names: Sequence[str]
    families: Ints
    titles: list[str]
    colours: Ints

    @classmethod
    def of(cls, chart: ClassMap, names: Sequence[str]) -> Atlas | None:
        if (families := chart.families) is None:
            return None
        colours = family_styles(chart.words, families, N_COLOURS) % N_COLOURS
        titles = family_names(names, families, chart.likeness)
        return cls(chart.words, names, families, titles, colours)

    def lands(self, across: Floats, up: Floats) -> go.Heatmap:
        """Each family's cells, as far as a coast."""
        spread = np.sqrt(np.ptp(self.words, axis=0).prod() / len(self.words))
        distances, nearest = KDTree(self.words).query(grid_points(across, up))
        trace = regions_trace(across, up, self.colours[nearest], range(N_COLOURS))
        is_land = distances < max(1.75 * usual_gap(self.words), 0.7 * spread)
        return trace.update(z=np.where(is_land.reshape(len(up), -1), trace.z, np.nan))

    def rows(self, places: Floats, labels: Ints, texts: list[str]) -> go.Scatter:
        """They would hide the names, so they are drawn only when the legend is pressed."""
        colours = [class_style(colour)["colour"] for colour in self.colours[labels]]
        return go.Scatter(
            x=places[:, 0],
            y=places[:, 1],
            mode="markers",
            name="rows (click to show)",
            marker={"color": colours, "size": 3, "opacity": 0.6},
            text=texts,
            hoverinfo="text",
            visible="legendonly",
        )

    def classes(self, pixels_per_unit: float) -> list[go.Scatter]:
        """A trace for each family, and then one with the families' names."""
        spots, is_named = self.words * pixels_per_unit, len(self.words) <= _MOST_NAMED
        groups = [np.flatnonzero(self.families == one) for one in range(len(self.titles))]
        anchors = np.array([np.median(spots[members], axis=0) for members in groups])
        written, traces = [""] * len(spots), []
        if is_named:
            anchors[:, 1] = [spots[members, 1].max() + 26 for members in groups]
            # A class's name stands above its word, and gives way to a family's.
            is_hidden = np.all(abs(spots[:, None] + [0, 10] - anchors) < [75, 12], axis=2).any(
                axis=1
            )
            written = np.where(is_hidden, "", uncrowded(self.names, spots)).tolist()
        for title, members in zip(self.titles, groups, strict=True):
            x, y = self.words[members].T
            colour = class_style(self.colours[members[0]])["colour"]
            traces.append(
                go.Scatter(
                    x=x,
                    y=y,
                    mode="markers+text",
                    name=shown(", ".join(title.split(", ")[:2]), 34),
                    marker={"color": colour, "size": 6 if is_named else 4},
                    text=[written[c] for c in members],
                    textposition="top center",
                    textfont={"size": 10},
                    hovertext=[shown(self.names[c], 80) for c in members.tolist()],
                    hoverinfo="text",
                )
            )
        parts = [[shown(part, 18) for part in title.split(", ")[:2]] for title in self.titles]
        heads = go.Scatter(
            x=anchors[:, 0] / pixels_per_unit,
            y=anchors[:, 1] / pixels_per_unit,
            mode="text",
            text=[(", " if is_named else "<br>").join(own) for own in parts],
            textfont={"size": 12 if is_named else 10, "weight": 600, "shadow": "auto"},
            hoverinfo="skip",
            showlegend=False,
            cliponaxis=False,
        )
        return [*traces, heads]
