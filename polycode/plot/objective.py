"""How the cost J fell during a fit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from polycode.plot.fitted import FittedModel
from polycode.plot.palette import NEUTRAL, STEP_COLOURS
from polycode.plot.parts import titled
from polycode.solver.steps import Step, StepKind

_MEANING = "J adds up the size of f, the size of the code words, and the penalty for errors."
_TURNS = {
    "learning the embedding": (
        STEP_COLOURS["embedding"],
        (StepKind.REWEIGHTED, StepKind.COLUMN, StepKind.EMBEDDING),
    ),
    "moving the code words": (STEP_COLOURS["code"], (StepKind.CODE, StepKind.RESCALED)),
    "moving both at once": (STEP_COLOURS["joint"], (StepKind.JOINT,)),
}


def plot_objective(model: Any) -> go.Figure:
    """The cost J at each step of the fit, coloured by the kind of step.

    A model from a file has only its last J. A tuned model blends several fits and has no single
    J, so its figure shows how each family of learners did in cross-validation.

    Parameters
    ----------
    model : estimator or pipeline
        A fitted polycode model.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    estimator = FittedModel.of(model).predictor
    if hasattr(estimator, "families_"):
        return _families(estimator.families_)
    if len(getattr(estimator, "trace_", ())) > 1:
        return _steps(estimator.trace_)
    if not hasattr(estimator, "objective_"):
        raise ValueError(
            f"A {type(estimator).__name__} does not minimise J, so it has none to draw."
        )
    last = go.Scatter(x=[0], y=[estimator.objective_], mode="markers", name="J", marker_size=12)
    note = f"This model has kept only its last J, which is {estimator.objective_:.4g}."
    figure = titled(last, "The cost J", _MEANING, note, height=260)
    return figure.update_xaxes(visible=False).update_yaxes(title="cost (J)")


def cost_traces(costs: Sequence[float], kinds: Sequence[StepKind]) -> list[go.Scatter]:
    line = {"color": NEUTRAL, "width": 1.5}
    traces = [go.Scatter(x=[*range(len(costs))], y=costs, mode="lines", line=line, name="J")]
    for name, (colour, turn) in _TURNS.items():
        if steps := [place for place, kind in enumerate(kinds) if kind in turn]:
            own, marker = [costs[place] for place in steps], {"color": colour, "size": 7}
            traces.append(go.Scatter(x=steps, y=own, mode="markers", marker=marker, name=name))
    return traces


def needs_log_scale(costs: Sequence[float]) -> bool:
    # In the nu form J is below 0.
    return min(costs) > 0 and max(costs) > 10 * min(costs)


def _steps(trace: Sequence[Step]) -> go.Figure:
    costs = [step.objective.total for step in trace]
    traces = cost_traces(costs, [step.kind for step in trace])
    meaning = "J is the slack less the margin." if trace[-1].objective.margin else _MEANING
    fall = f"It went from {costs[0]:.4g} to {costs[-1]:.4g}."
    figure = titled(traces, "The cost J at each step", meaning, fall, height=360)
    figure.update_xaxes(title="step").update_yaxes(title="cost (J)")
    if needs_log_scale(costs):
        title = "cost (J), on a logarithmic scale"
        figure.update_yaxes(title=title, type="log", dtick="D2", minorloglabels="complete")
    return figure


def _families(families: Mapping[str, Mapping[str, float]]) -> go.Figure:
    bars = go.Bar(
        x=[family["log_loss"] for family in families.values()],
        y=list(families),
        text=[f"{family['weight']:.0%} of the blend" for family in families.values()],
        orientation="h",
        marker_color=STEP_COLOURS["embedding"],
    )
    note = (
        "A tuned model blends several fits, so it has no single cost J. It weighed them by their "
        "log loss on held-out rows, where lower is better."
    )
    figure = titled(bars, "The fits behind a tuned model", note, height=280)
    figure.update_layout(showlegend=False).update_yaxes(autorange="reversed")
    return figure.update_xaxes(title="log loss in cross-validation")
