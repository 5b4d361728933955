"""One plain sentence for each step, with its formula and its numbers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from polycode.arrays import Floats
from polycode.solver.steps import Source, Step, StepKind, StopReason
from polycode.stage.run_tree import Node

_EDITS = {
    "moved": "You moved a code word while f stayed as it was, so",
    "pinned": "You changed which words are pinned. Nothing has moved, and",
    "refine": "Joint descent takes over from here, moving code and f together, at",
    "code": "You asked for a code step here, at",
}
_SEARCHES = {
    Source.EXHAUSTIVE: "Of all hypotheses, the best is",
    Source.DIRECTION: "The weak learner answered with",
    Source.RESTARTS: "After restarts from other directions, the weak learner found",
}


def narrate(node: Node, feature_names: Sequence[str]) -> str:
    step = node.step
    if step.kind is StepKind.START or node.parent is None:
        if node.edit:
            return f"{_EDITS[node.edit]} {_sum(step)}."
        if step.model.batches:
            return (
                "This is the model from Your data. Drag a word, or press Play to carry on from it "
                f"with this page's learner and C. At that C, {_sum(step)}."
            )
        return (
            f"Nothing is learned yet: f(x) = 0 puts every row at the origin of code space, and "
            f"{_sum(step)}."
        )

    before = node.parent.step
    change = _change(before, step)
    match step.kind:
        case StepKind.COLUMN:
            gained = before.objective.total - step.objective.total
            note = "" if gained > 1e-9 else ": alone it cannot help, but the duals move on"
            return _column(step, feature_names, change + note)
        case StepKind.REWEIGHTED:
            return (
                "A new embedding step begins: the hypotheses in use get the weights α that suit "
                f"this code best, and {change}."
            )
        case StepKind.JOINT:
            return _joint_pass(before, step)
        case StepKind.EMBEDDING:
            return _embedding(step)
        case StepKind.CODE:
            moved = np.linalg.norm(step.model.code - before.model.code, axis=1).max()
            if moved < 0.005:
                return f"Code step: with f fixed, no word can do better by moving, so {change}."
            return (
                "Code step: with f fixed, the words move to minimise Σ‖t‖² + C Σξ, the farthest "
                f"by {moved:.2f}, and {change}."
            )
        case StepKind.RESCALED:
            scale = (step.objective.code / before.objective.code) ** 0.5
            return (
                f"Rescaling: the words are multiplied by s = (Σα / 2Σ‖t‖²)^⅓ = {scale:.2f} and "
                f"f is divided by it. Every margin stays the same, and {change}."
            )
    return f"Stopped at J = {step.objective.total:.2f}. {_reason(step)}"


def _column(step: Step, feature_names: Sequence[str], change: str) -> str:
    column = step.column
    assert column is not None
    name = column.hypothesis.describe(0, feature_names)
    evidence = (
        f"u = {_vector(column.direction)} its edge Σ h(xᵢ) Mᵢ·u = {column.edge:.3f} exceeds 1"
    )
    if column.source is Source.KNOWN:
        return f"A hypothesis in use, {name}, is turned: with {evidence}, and {change}."
    turned = f" ({step.turned} in use turned too)" if step.turned else ""
    return (
        f"{_SEARCHES[column.source]} {name}. With {evidence}, so it joins f{turned}, and {change}."
    )


def _joint_pass(before: Step, step: Step) -> str:
    assert step.joint is not None
    columns = f"{step.joint.added} columns join, " if step.joint.added else ""
    moved = "f" if np.array_equal(before.model.code, step.model.code) else "f and the words"
    start = (
        "Joint descent, with each slack smoothed to μ log(1 + Σ exp(shortfall / μ)) "
        f"at μ = {step.joint.mu:.2g}"
    )
    if step.model is before.model:
        return f"{start}: no better model yet, so the true {_change(before, step)}."
    return f"{start}: {columns}L-BFGS moves {moved}, and the true {_change(before, step)}."


def _embedding(step: Step) -> str:
    if step.reason in (StopReason.COLLAPSED, StopReason.COLUMN_BUDGET):
        return _reason(step)
    if step.column is None:
        return f"Joint descent, the quicker solver, has fitted f to these words: {_sum(step)}."
    edge, count = f"{step.column.edge:.3f}", len(step.model.weights)
    if step.bound is None:
        return (
            f"Embedding step done, with {count} hypotheses: the best edge that the greedy search "
            f"found is {edge}, which proves nothing about the rest. {_sum(step)}."
        )
    return (
        f"Embedding solved with {count} hypotheses, at {_sum(step)}. The largest edge left is "
        f"{edge}, so for this code no f goes below {step.bound:.2f}."
    )


def _reason(step: Step) -> str:
    assert step.reason is not None
    if step.reason in (StopReason.COLUMN_BUDGET, StopReason.ROUND_BUDGET):
        # The library's advice names settings that the page does not have.
        return step.reason.explanation.partition(". ")[0] + "."
    return step.reason.explanation


def _sum(step: Step) -> str:
    parts = step.objective
    return (
        f"J = Σα + Σ‖t‖² + C Σξ = {parts.embedding:.2f} + {parts.code:.2f} + {parts.slack:.2f} "
        f"= {parts.total:.2f}"
    )


def _change(before: Step, after: Step) -> str:
    old, new = f"{before.objective.total:.2f}", f"{after.objective.total:.2f}"
    return f"J stays at {new}" if old == new else f"J falls from {old} to {new}"


def _vector(vector: Floats) -> str:
    shown = [f"{value:z.2f}".replace("-", "−") for value in vector[:4]]
    return f"({', '.join(shown)}{', …' if len(vector) > 4 else ''})"
