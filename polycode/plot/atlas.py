"""The traces of a map with so many classes that it is drawn by families."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from polycode.arrays import Floats
from polycode.codes.class_map import ClassMap
from polycode.codes.families import family_names, family_styles
from polycode.codes.layout import usual_gap
from polycode.plot.code_words import uncrowded
from polycode.plot.fitted import LabelledTable
from polycode.plot.palette import N_COLOURS, colour_of
from polycode.plot.parts import Grid, Trace, scatter, shown

# Among more classes, only the families' names are written, and the others show on hovering.
_MOST_NAMED = 150


def atlas_traces(
    chart: ClassMap, table: LabelledTable, places: Floats, grid: Grid, zoom: float
) -> list[Trace]:
    """The lands, any rows at their `places`, each family's words, and the families' names."""
    words, families, nearest_to = chart.words, chart.families, KDTree(chart.words).query
    assert families is not None
    names, styles = table.names[: len(words)], family_styles(words, families, N_COLOURS) % N_COLOURS
    # A family has its members' cells, as far as a coast.
    spread = np.sqrt(np.ptp(words, axis=0).prod() / len(words))
    distances, nearest = nearest_to(grid.points)
    is_land = distances < max(1.75 * usual_gap(words), 0.7 * spread)
    traces = [grid.regions(np.where(is_land, styles[nearest], np.nan), range(N_COLOURS))]

    labels, texts = table.labelled(nearest_to(places)[1])
    if (known := np.isin(labels, range(len(words)))).any():
        marker = {"color": [*map(colour_of, styles[labels[known]])], "size": 3, "opacity": 0.6}
        rows = scatter(places[known], "markers", marker=marker, text=texts[known])
        # They would hide the names, so they are drawn only when the legend is pressed.
        traces.append(rows | {"name": "rows (click to show)", "visible": "legendonly"})

    titles = [title.split(", ")[:2] for title in family_names(names, families, chart.likeness)]
    groups = [np.flatnonzero(families == one).tolist() for one in range(len(titles))]
    spots, is_named, written = words * zoom, len(words) <= _MOST_NAMED, [""] * len(words)
    anchors = np.array([np.median(spots[members], axis=0) for members in groups])
    if is_named:
        anchors[:, 1] = [spots[members, 1].max() + 26 for members in groups]
        # A class's name stands above its word, and gives way to a family's.
        covers = np.all(abs(spots[:, None] + [0, 10] - anchors) < [75, 12], axis=2)
        written = np.where(covers.any(axis=1), "", uncrowded(names, spots)).tolist()
    traces += [
        scatter(
            words[members],
            "markers+text",
            name=shown(", ".join(title), 34),
            marker={"color": colour_of(styles[members[0]]), "size": 6 if is_named else 4},
            text=[written[c] for c in members],
            textposition="top center",
            textfont={"size": 10},
            hovertext=[shown(names[c], 80) for c in members],
        )
        for title, members in zip(titles, groups, strict=True)
    ]
    heads = [(", " if is_named else "<br>").join(shown(one, 18) for one in own) for own in titles]
    font = {"size": 12 if is_named else 10, "weight": 600, "shadow": "auto"}
    look = {"hoverinfo": "skip", "showlegend": False, "cliponaxis": False}
    return [*traces, scatter(anchors / zoom, "text", text=heads, textfont=font, **look)]
