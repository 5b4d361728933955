"""Charts for a class with no rows: the trade between the recalls, and belief against data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from polycode.estimators.unseen.report import RecallTrade
from polycode.evaluation.experiments.figure_2 import Recall
from polycode.evaluation.inspection.beliefs import PairBelief
from polycode.plot.frame import framed, shown
from polycode.plot.palette import ACCENT, NEUTRAL, SIGNS

_MOST_PAIRS = 3000


def trade_figure(trade: RecallTrade, ours: Recall, peers: Mapping[str, Recall]) -> go.Figure:
    told = "%{y:.0%} of the new class, %{x:.0%} of the others"
    curve = go.Scatter(
        x=trade.seen, y=trade.unseen, mode="lines", line={"color": ACCENT}, showlegend=False
    )
    markers = [{"color": ACCENT, "size": 15}]
    markers += [{"color": NEUTRAL, "size": 11, "symbol": one} for one in ("square", "diamond")]
    points = [
        go.Scatter(x=[recall.seen], y=[recall.missing], mode="markers", marker=marker, name=name)
        for (name, recall), marker in zip(
            {"polycode": ours, **peers}.items(), markers, strict=False
        )
    ]
    figure = framed([curve, *points], 270, legend=bool(peers))
    figure.update_layout(modebar_orientation="v")
    figure.update_traces(hovertemplate=f"{told}<extra></extra>")
    shares = {"range": [-0.02, 1.05], "tickformat": ".0%", "dtick": 0.25}
    figure.update_xaxes(title="recall of the other classes", **shares)
    return figure.update_yaxes(title="recall of the new class", **shares)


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
    diagonal = {"color": NEUTRAL, "dash": "dot", "width": 1}
    traces = [
        go.Scatter(
            x=[0, 1], y=[0, 1], mode="lines", line=diagonal, showlegend=False, hoverinfo="skip"
        )
    ]
    size = 9 if len(pairs) < 300 else 4
    for name, own, colour, symbol in groups:
        traces.append(
            go.Scatter(
                x=[pair.believed for pair in own],
                y=[pair.found for pair in own],
                text=[" and ".join(map(shown, pair.names)) for pair in own],
                mode="markers",
                marker={"color": colour, "symbol": symbol, "size": size + 3 * (colour != NEUTRAL)},
                name=name,
                hovertemplate="%{text}<extra></extra>",
            )
        )
    ends = {"tickvals": [0.05, 0.95], "ticktext": ["unlike", "alike"], "range": [-0.04, 1.04]}
    figure = framed(traces, 400, legend=True)
    figure.update_xaxes(title="by the description", zeroline=False, **ends)
    return figure.update_yaxes(title="by the data", zeroline=False, showgrid=False, **ends)
