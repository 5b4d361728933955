"""The fits of other pages, as codes to inspect step by step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from polycode.app.your_data.outcome import Outcome
from polycode.arrays import Floats
from polycode.codes.designs import design_code
from polycode.codes.likeness import best_classes
from polycode.data.code_table import NamedCode
from polycode.datasets.labelled_rows import LabelledRows
from polycode.evaluation.inspection.inspected_code import HeldOutRows, InspectedCode
from polycode.evaluation.inspection.map_evidence import MapEvidence, membership_of
from polycode.solver.model import Model
from polycode.solver.steps import Step, StepKind
from polycode.stage.map_wire import map_message
from polycode.stage.messages import MapMessage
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
    """A fit from another page: a title for each step, and the ways to its code and to its map."""

    titles: list[str]
    at: Callable[[int], InspectedCode]
    map_at: Callable[[int], MapMessage | None]


def history_of_stage(session: StageSession) -> FitSteps:
    """The branch that was last on show."""
    rows = session.playground.scene.rows
    steps = [node.step for node in session.playground.branch.tip.path()]
    held = rows.keeping(rows.held_out)
    own = best_classes(np.eye(rows.n_classes)[held.labels] if held.grades is None else held.grades)
    models = [step.model for step in steps]

    def map_at(step: int) -> MapMessage | None:
        model = models[step]
        if len(held.X) < 2 or not model.weights.any():
            return None
        if _MAPS.get(model, (None,))[0] is not rows:
            _MAPS[model] = rows, map_message(MapEvidence.of_model(model, rows))
        return _MAPS[model][1]

    start = None if session.playground.scene.fitted else models[0].code
    at = _codes(models, start, rows.class_names, rows.styles, HeldOutRows(held.X, own))
    return FitSteps([_title(step) for step in steps], at, map_at)


def history_of_outcome(outcome: Outcome) -> FitSteps:
    """The first fold's model, which has rows that it never saw. A blend has just the one step."""
    evaluation = outcome.evaluation
    tested, first_fold = evaluation.splits.tested, evaluation.splits.held_out[0]
    encoder, estimator = evaluation.first_model
    names = [str(name) for name in estimator.classes_]
    rows = np.random.default_rng(0).permutation(first_fold)[:_MOST_ROWS]
    own = best_classes(membership_of(tested, names)[rows])
    known = own.any(axis=1)
    held_out = HeldOutRows(encoder.transform(tested.X.iloc[rows[known]]), own[known])
    steps = getattr(estimator, "trace_", ())
    models = [step.model for step in steps] or [estimator.model_]
    # Each family of a blend starts from the simplex.
    is_full = estimator.code_book_.shape[1] == len(names) - 1
    start = models[0].code if steps else design_code("simplex", len(names)) if is_full else None
    styles = [*map(evaluation.splits.data.class_counts.index.get_loc, names)]
    titles = [_title(step) for step in steps] or ["This is the blend of learners."]
    return FitSteps(
        titles, _codes(models, start, names, styles, held_out), lambda _: outcome.class_map
    )


def _title(step: Step) -> str:
    return f"{_STEPS[step.kind]} The cost is {step.objective.total:.2f}."


def _codes(
    models: list[Model],
    start: Floats | None,
    names: Sequence[str],
    styles: Sequence[int],
    held_out: HeldOutRows,
) -> Callable[[int], InspectedCode]:
    def at(step: int) -> InspectedCode:
        model = models[step]
        code = NamedCode(tuple(names), model.code, model.distance.value)
        return InspectedCode(code, styles, model, held_out, start)

    return at
