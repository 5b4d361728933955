"""Charts for a class with no rows: how it was understood, and belief against data."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.cluster.hierarchy import leaves_list, linkage

from polycode.evaluation.inspection.beliefs import PairBelief
from polycode.plot.palette import ACCENT, NEUTRAL, SIGNS, translucent
from polycode.plot.parts import by_name, diagonal, framed, named_ticks, shown

_MOST_PAIRS = 3000


def similarity_figure(similarity: pd.DataFrame) -> go.Figure:
    """Alike classes stand together. A class's likeness to itself would only take up the scale."""
    order = leaves_list(linkage(similarity.to_numpy(), "average", optimal_ordering=True))
    table = similarity.iloc[order, order]
    names = [*map(shown, table.index)]
    cells = go.Heatmap(
        z=table.mask(np.eye(len(table), dtype=bool)).to_numpy(),
        text=[[f"{one} and {other}" for other in names] for one in names],
        colorscale=[translucent(ACCENT, 0.03), ACCENT],
        colorbar={"title": "alike", "thickness": 12},
        hovertemplate="%{text}: %{z:.2f}<extra></extra>",
        hoverongaps=False,
        xgap=1,
        ygap=1,
    )
    height = int(np.clip(160 + 20 * len(table), 300, 760))
    figure = by_name(cells, table.index, height, showgrid=False, **named_ticks(table.index))
    return figure.update_yaxes(showgrid=False)


def belief_figure(pairs: Sequence[PairBelief]) -> go.Figure:
    """Pairs on which the two agree lie along the diagonal."""
    far = [pair for pair in pairs if pair.is_confused_though_far]
    alike = [pair for pair in pairs if pair.is_apart_though_alike]
    rest = [p for p in pairs if not (p.is_confused_though_far or p.is_apart_though_alike)]
    groups = [
        ("Other pairs", rest[:: len(rest) // _MOST_PAIRS + 1], NEUTRAL, "circle"),
        ("Confused, though described as far apart", far, SIGNS[1], "triangle-up"),
        ("Never confused, though described as alike", alike, SIGNS[0], "triangle-down"),
    ]
    size = 9 if len(pairs) < 300 else 4
    dots = [
        go.Scatter(
            x=[pair.believed for pair in own],
            y=[pair.found for pair in own],
            text=[" and ".join(map(shown, pair.names)) for pair in own],
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": size + 3 * (colour != NEUTRAL)},
            name=name,
            hovertemplate="%{text}<extra></extra>",
        )
        for name, own, colour, symbol in groups
    ]
    ends = {"tickvals": [0.05, 0.95], "ticktext": ["unlike", "alike"], "range": [-0.04, 1.04]}
    figure = framed([diagonal(showlegend=False), *dots], 400, legend=True)
    figure.update_xaxes(title="by the description", zeroline=False, **ends)
    return figure.update_yaxes(title="by the data", zeroline=False, showgrid=False, **ends)
