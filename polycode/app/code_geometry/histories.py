"""The fits of other pages, as codes to inspect step by step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from polycode.data.code_table import NamedCode
from polycode.evaluation.inspected_code import HeldOutRows, InspectedCode
from polycode.solver.model import Model
from polycode.solver.steps import Step, StepKind
from polycode.stage.session import StageSession

if TYPE_CHECKING:
    from polycode.app.your_data.workbench import Outcome

_MOST_ROWS = 1000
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
class History:
    """A fit from another page: a title for each step, and the way to its code."""

    titles: list[str]
    at: Callable[[int], InspectedCode]


def history_of_stage(session: StageSession) -> History:
    """The branch that was last on show."""
    rows = session.playground.scene.rows
    steps = [node.step for node in session.playground.branch.tip.path()]
    held = rows.keeping(rows.held_out)
    held_out = HeldOutRows(held.X, held.labels)
    return _history(
        [_title(step) for step in steps],
        [step.model for step in steps],
        rows.class_names,
        rows.styles,
        held_out,
    )


def history_of_outcome(outcome: Outcome) -> History:
    """The first fold's model, which has rows that it never saw. A blend has just the one step."""
    judgement = outcome.judgement
    tested, first_fold = judgement.splits.tested, judgement.splits.held_out[0]
    encoder, estimator = judgement.first_model
    names = [str(name) for name in estimator.classes_]
    y = tested.y.iloc[first_fold]
    best = y if y.ndim == 1 else y.idxmax(axis=1)
    known = best.isin(names).to_numpy()
    rows = first_fold[known]
    rows = rows[np.random.default_rng(0).permutation(len(rows))[:_MOST_ROWS]]
    labels = np.array([names.index(name) for name in best.loc[tested.y.index[rows]]], dtype=int)
    held_out = HeldOutRows(encoder.transform(tested.X.iloc[rows]), labels)
    steps = getattr(estimator, "trace_", ())
    titles, models = [_title(step) for step in steps], [step.model for step in steps]
    styles = [*map(judgement.splits.data.class_counts.index.get_loc, names)]
    return _history(
        titles or ["This is the blend of learners."],
        models or [estimator.model_],
        names,
        styles,
        held_out,
    )


def _title(step: Step) -> str:
    return f"{_STEPS[step.kind]} The cost is {step.objective.total:.2f}."


def _history(
    titles: list[str],
    models: list[Model],
    names: Sequence[str],
    styles: Sequence[int],
    held_out: HeldOutRows,
) -> History:
    def at(step: int) -> InspectedCode:
        model = models[step]
        return InspectedCode(
            NamedCode(tuple(names), model.code), styles, model.distance.value, model, held_out
        )

    return History(titles, at)
