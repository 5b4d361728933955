"""One plain sentence for each step. Its formula and its numbers are under “Show the maths”."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from polycode.data.errors import counted
from polycode.learners.protocol import Hypotheses
from polycode.solver.model import Model
from polycode.solver.problem import Settings
from polycode.solver.steps import Source, Step, StepKind, StopReason
from polycode.stage.run_tree import Node

_EDITS = {
    "held": "",
    "moved": "You moved a code word. Next, f is learned again for the words as they are now.",
    "pinned": "You changed which words are pinned. A pinned word stays put when the others move.",
    "refine": "From here, joint descent changes f and the code words at the same time.",
    "code": "You asked for the code words to move from here, with f as it is.",
}
_WITHIN = f"to within a tolerance of {Settings.tol:.1%}"
_REASONS = {
    StopReason.OPTIMAL: f"Finished. No f does better with these code words, {_WITHIN}.",
    StopReason.STALLED: (
        "The paper's alternation has stalled, because neither step can lower the cost on its own."
    ),
    StopReason.NOTHING_FOUND: (
        "Finished. The search found no other weak learner that would help, though one may exist."
    ),
    StopReason.SETTLED: (
        "Finished. Joint descent has settled, and no small change does much better."
    ),
    StopReason.EARLY: (
        "Finished. Joint descent stopped early on purpose, which tends to predict well."
    ),
    StopReason.COLUMN_BUDGET: (
        "The solver stopped at its limit on weak learners, though more would help."
    ),
    StopReason.ROUND_BUDGET: (
        "The solver stopped at its limit on rounds, while the cost was still falling."
    ),
    StopReason.COLLAPSED: (
        "Nothing was learned, because with these words no weak learner is worth its cost. Try a "
        "larger penalty, a longer code or another learner."
    ),
}


def narrate(node: Node, feature_names: Sequence[str]) -> str:
    step = node.step
    if node.edit:
        return _EDITS[node.edit]
    if node.parent is None:
        if step.model.batches:
            return "This is the model from Your data. Drag a code word, or press Play to carry on."
        return "Nothing is learned yet, so every point sits at the same spot in code space."
    before = node.parent.step
    if node.parent.is_afresh and node.n_steps > 1 and step.kind is not StepKind.EMBEDDING:
        return "The embedding is being learned afresh, and by now costs less than the old one."
    is_dearer = step.objective.total > before.objective.total
    if node.parent.is_afresh and is_dearer and step.reason is not StopReason.COLLAPSED:
        return (
            "This f was learned afresh, as a link to these words would learn it. It costs more "
            "than the old one, because the solver stops before it has found the very best."
        )
    match step.kind:
        case StepKind.COLUMN:
            return _column(before, step, feature_names)
        case StepKind.REWEIGHTED:
            return "The weak learners in use got new weights, to suit the words where they now are."
        case StepKind.JOINT:
            return _joint_pass(before, step)
        case StepKind.EMBEDDING if step.reason is StopReason.COLLAPSED:
            return "With these words no weak learner is worth its cost, so f has learned nothing."
        case StepKind.EMBEDDING if step.reason is not StopReason.COLUMN_BUDGET:
            who = "Joint descent, the quicker solver," if step.column is None else "The model"
            return (
                f"{who} has learned f for these code words, as a sum of "
                f"{counted(count_in_use(step.model), 'weak learner')}."
            )
        case StepKind.CODE:
            if np.linalg.norm(step.model.code - before.model.code, axis=1).max() < 0.005:
                return "The code words stayed put, because none could do better by moving."
            return "The code words moved to suit the points, while f stayed as it was."
        case StepKind.RESCALED:
            way, other = ("grew", "shrank")
            if step.objective.code < before.objective.code:
                way, other = other, way
            return (
                f"The words {way} and f {other} to match. That is cheaper, and changes no "
                "prediction."
            )
    assert step.reason is not None
    return _REASONS[step.reason]


def count_in_use(model: Model) -> int:
    return int(np.count_nonzero(model.merged().alpha))


def _in_use(model: Model) -> set[Hypotheses]:
    return {batch for batch, weights in model.merged().terms() if weights.any()}


def _column(before: Step, step: Step, feature_names: Sequence[str]) -> str:
    assert step.column is not None
    name = step.column.hypothesis.describe(0, feature_names)
    if before.objective.total - step.objective.total <= 1e-9:
        return f"Tried a weak learner: {name}. It cannot help alone, but it may with the next."
    if step.column.source is Source.KNOWN:
        return (
            f"Turned a weak learner that is already in use, {name}, to push in a better direction."
        )
    n_dropped = len(_in_use(before.model) - _in_use(step.model))
    if count_in_use(step.model) <= count_in_use(before.model) and n_dropped:
        return f"Brought in {name}, in place of {counted(n_dropped, 'weak learner')}."
    return f"Added a weak learner: {name}. It was chosen to help the enlarged points."


def _joint_pass(before: Step, step: Step) -> str:
    assert step.joint is not None
    if before.reason is StopReason.COLLAPSED and step.objective.total < before.objective.total:
        return (
            "A collapsed f tells the words nothing, so joint descent moved f and the words at once "
            "to get them started."
        )
    if step.model is before.model:
        return "Joint descent looked more closely, but has found nothing better yet."
    added = f"added {counted(step.joint.added, 'weak learner')}, and " if step.joint.added else ""
    if np.array_equal(before.model.code, step.model.code):
        return f"Joint descent {added}adjusted all the weights at once."
    return f"Joint descent {added}moved the code words and f at once, so that each suits the other."
