"""The figure of one step of a run on the Playground, or on Missing class."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import plotly.graph_objects as go

from polycode.checks import listed
from polycode.plot.sheet import DARK, LIGHT, Sheet
from polycode.plot.step_panels import StepPanels
from polycode.scenes.step_file import StepRecord, read_step

_PANELS = (
    *("regions", "code", "confidence", "learners", "cost"),
    *("coordinate", "task", "rival", "ungraded"),
)
_SMALLEST = 300


def plot_step(
    step: str | os.PathLike[str] | StepRecord,
    panels: Sequence[str] = ("regions", "code", "confidence"),
    *,
    of: str | None = None,
    coordinate: int = 1,
    size: tuple[int, int] = (1280, 720),
    caption: str = "",
    dark: bool = False,
    duals: bool = True,
    bend: bool = False,
    revealed: bool = False,
) -> go.Figure:
    """A step of a run in the app, just as its Figure button shows it.

    A click on a class in the legend hides its points, region, centre and word in every panel.

    Parameters
    ----------
    step : path
        The file that "Download the step" gives, under Figure.
    panels : sequence of str, default=("regions", "code", "confidence")
        "regions" has the points, the class centres and the decision boundaries, "code" is code
        space, and "confidence" is the margin. "learners" are the heaviest weak learners, "cost" is
        J at each step so far, and "coordinate" is one coordinate of f. Some steps also have the
        weak learner's "task", the classic method that was on show ("rival"), or Figure 2's fit
        without grades ("ungraded").
    of : str, optional
        The class whose confidence is shown. By default it is the missing class, if there is one,
        or else whichever is predicted at each place.
    coordinate : int, default=1
        Which coordinate of f that panel shows, from 1.
    size : (width, height), default=(1280, 720)
        In pixels. Type keeps its size, so it looks larger on a smaller page.
    caption : str, optional
        It is written under the panels.
    dark : bool, default=False
        Draw light on dark.
    duals : bool, default=True
        At a step that adds a weak learner, size the points by their dual weights.
    bend : bool, default=False
        Draw a grid over the data, and again as f bends it.
    revealed : bool, default=False
        In Figure 2, draw the missing classes' test points and the best possible boundary.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    record = step if isinstance(step, StepRecord) else read_step(Path(step).read_bytes())
    names, length = record.scene.rows.class_names, record.model.code.shape[1]
    chosen = [panels] if isinstance(panels, str) else [*dict.fromkeys(panels)]
    if not chosen or not {*chosen} <= {*_PANELS}:
        raise ValueError(f"panels must be some of {', '.join(map(repr, _PANELS))}; got {panels!r}.")
    if of is not None and str(of) not in names:
        raise ValueError(
            f"There is no class {of!r}. The classes are {listed(map(repr, names), 8)}."
        )
    if coordinate not in range(1, length + 1):
        raise ValueError(f"coordinate must be from 1 to {length}; got {coordinate!r}.")
    if len(size) != 2 or min(size) < _SMALLEST:
        raise ValueError(f"size must be a width and a height of {_SMALLEST} or more; got {size!r}.")

    theme, label = DARK if dark else LIGHT, None if of is None else names.index(str(of))
    maker = StepPanels(record, theme, label, coordinate - 1, duals, bend, revealed)
    drawn, said, marks = [], {""}, maker.marks
    for panel in (getattr(maker, name)() for name in chosen):
        # A slice must say so on a slide too, but once is enough.
        caveat = "" if panel.caveat in said else panel.caveat
        said.add(panel.caveat)
        drawn.append(replace(panel, note=f"{caveat} {panel.note}".strip()))
    has_classes = bool({*chosen} - {"learners", "cost", "task"})
    if has_classes and len(marks.drawn) < len(marks.visible):
        caption += f" Of the {len(marks.visible):,} points, {len(marks.drawn):,} are drawn."
    return Sheet(size, theme).figure(drawn, marks.keys() if has_classes else [], caption.strip())
