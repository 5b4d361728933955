"""The step on show as a Plotly figure, with the Python that makes the same one."""

from __future__ import annotations

import inspect
import json
from dataclasses import replace

import numpy as np

from polycode.arrays import Floats, dense
from polycode.plot.planes import scene_plane
from polycode.plot.step import plot_step
from polycode.scenes.step_file import History, Rival, Search, StepRecord
from polycode.stage.messages import FigureEvent, FigureOptions
from polycode.stage.playground import Playground

STEP_FILE = "polycode-step.json"


def record_of(playground: Playground, rival: Rival | None) -> StepRecord:
    path, step = playground.node.path(), playground.node.step
    scene = replace(playground.scene, words=None, pins=path[-1].pins, fitted=step.model)
    placed = max((i for i, node in enumerate(path) if node.edit == "moved"), default=0)
    codes = {node.step.model.code.tobytes(): node.step.model.code for node in path[placed:]}
    search = None
    if step.column and step.duals:
        preferences = playground.tree.problem.preferences
        answers: Floats = dense(step.column.hypothesis.values(scene_plane(scene).grid()))
        search = Search(
            duals=np.bincount(preferences.row, step.duals.gamma, preferences.n_rows).tolist(),
            targets=(step.duals.pull @ step.column.asked).tolist(),
            answers=answers.ravel().tolist(),
        )
    history = History(
        costs=[node.step.objective.total for node in path],
        kinds=[node.step.kind for node in path],
        trail=[code.tolist() for code in codes.values()],
        search=search,
        rival=rival,
    )
    return StepRecord(scene, history)


def figure_event(record: StepRecord, options: FigureOptions) -> FigureEvent:
    given = {**options, "size": tuple(options["size"])}
    figure = plot_step(record, **given)  # type: ignore[arg-type]
    usual = inspect.signature(plot_step).parameters
    arguments = [
        f"    {name}={_literal(value)},\n"
        for name, value in given.items()
        if value != usual[name].default
    ]
    python = (
        "from polycode.plot import plot_step\n\n"
        f'figure = plot_step(\n    "{STEP_FILE}",\n{"".join(arguments)})\n'
        "figure.show()"
    )
    return {"type": "figure", "figure": figure.to_json(), "python": python}


def _literal(value: object) -> str:
    """With double quotes, in which JSON and Python write text alike."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | list) else repr(value)
