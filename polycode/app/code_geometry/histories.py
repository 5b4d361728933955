"""The fits of other pages, as codes to inspect step by step."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import streamlit as st

from polycode.app.shell.visitor import visitors_work
from polycode.app.your_data.outcome import Outcome
from polycode.arrays import Bools, Floats
from polycode.codes.designs import design_code
from polycode.codes.likeness import best_classes
from polycode.data.code_table import NamedCode
from polycode.datasets.labelled_rows import LabelledRows
from polycode.evaluation.inspection.inspected_code import HeldOutRows, InspectedCode
from polycode.evaluation.inspection.map_evidence import MapEvidence, membership_of
from polycode.solver.model import Model
from polycode.solver.steps import Step, StepKind
from polycode.stage.map_messages import MapMessage
from polycode.stage.map_wire import map_message
from polycode.stage.session import StageSession

_MOST_ROWS = 1000
_MAPS: WeakKeyDictionary[Model, tuple[LabelledRows, MapMessage]] = WeakKeyDictionary()
_STEPS = {
    StepKind.START: "This is where the words started.",
    StepKind.COLUMN: "This step added a weak learner.",
    StepKind.REWEIGHTED: "This step gave the weak learners new weights.",
    StepKind.EMBEDDING: "Here the embedding is learned.",
    StepKind.CODE: "This step moved the words.",
    StepKind.RESCALED: "This step rescaled the words.",
    StepKind.JOINT: "This is a pass of joint descent.",
    StepKind.STOPPED: "Here the solver stopped.",
}


@dataclass(frozen=True, eq=False)
class FitSteps:
    """A model for each step, with rows that none has seen. A blend has one model and no steps."""

    steps: Sequence[Step]
    models: list[Model]
    start: Floats | None
    names: Sequence[str]
    styles: Sequence[int]
    X: Floats
    own: Bools
    map_of: Callable[[Model], MapMessage | None]

    def title(self, place: int) -> str:
        if not self.steps:
            return "This is the blend of learners."
        step = self.steps[place]
        return f"{_STEPS[step.kind]} The cost is {step.objective.total:.2f}."

    def at(self, place: int) -> InspectedCode:
        model = self.models[place]
        code = NamedCode(tuple(self.names), model.code, model.distance.value)
        return InspectedCode(code, self.styles, HeldOutRows(model, self.X, self.own), self.start)


def histories() -> Mapping[str, Callable[[], FitSteps]]:
    """The ways to the fits that this tab has on other pages."""
    state = st.session_state
    stages = [key for key in ("playground", "missing") if key in state]
    found = {key: partial(_of_stage, state[key]) for key in stages}
    if "workbench" not in state and "fit" in visitors_work().latest_link("Your data"):
        # This loads scikit-learn, so it waits until there is a fit to show.
        from polycode.app.your_data.open_table import shared_workbench

        shared_workbench()
    if "workbench" in state and state.workbench.outcome:
        found["fit"] = partial(_of_outcome, state.workbench.outcome)
    return found


def _of_stage(session: StageSession) -> FitSteps:
    """The branch that was last on show."""
    rows = session.playground.scene.rows
    steps = [node.step for node in session.playground.branch.tip.path()]
    held = rows.keeping(rows.held_out)
    own = best_classes(np.eye(rows.n_classes)[held.labels] if held.grades is None else held.grades)
    models = [step.model for step in steps]

    def map_of(model: Model) -> MapMessage | None:
        if len(held.X) < 2 or not model.weights.any():
            return None
        if _MAPS.get(model, (None,))[0] is not rows:
            _MAPS[model] = rows, map_message(MapEvidence.of_model(model, rows))
        return _MAPS[model][1]

    start = None if session.playground.scene.fitted else models[0].code
    return FitSteps(steps, models, start, rows.class_names, rows.styles, held.X, own, map_of)


def _of_outcome(outcome: Outcome) -> FitSteps:
    """The first fold's model, which has rows that it never saw."""
    evaluation = outcome.evaluation
    tested, first_fold = evaluation.splits.tested, evaluation.splits.held_out[0]
    encoder, estimator = evaluation.first_model
    names = [str(name) for name in estimator.classes_]
    rows = np.random.default_rng(0).permutation(first_fold)[:_MOST_ROWS]
    own = best_classes(membership_of(tested, names)[rows])
    known = own.any(axis=1)
    X = encoder.transform(tested.X.iloc[rows[known]])
    steps = getattr(estimator, "trace_", ())
    models = [step.model for step in steps] or [estimator.model_]
    # Each family of a blend starts from the simplex.
    is_full = estimator.code_book_.shape[1] == len(names) - 1
    start = models[0].code if steps else design_code("simplex", len(names)) if is_full else None
    styles = [*map(evaluation.splits.data.class_counts.index.get_loc, names)]
    return FitSteps(steps, models, start, names, styles, X, own[known], lambda _: outcome.class_map)
