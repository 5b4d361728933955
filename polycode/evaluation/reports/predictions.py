"""A model's answers for a file of new rows, after it has learned what it can from them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from polycode.checks import listed
from polycode.data.dataset import Dataset
from polycode.data.errors import counted
from polycode.data.targets import Task
from polycode.estimators.unseen.new_rows import Answer
from polycode.estimators.unseen.novelty import FALSE_ALARMS
from polycode.evaluation.answers import (
    Answers,
    adapted_to,
    answers_of,
    as_told,
    can_adapt,
    encoded,
    final_step,
    next_questions,
)
from polycode.evaluation.reports.breakdown import side_by_side
from polycode.names import quoted

NONE_OF_THESE = "none of these"


class PredictedRows:
    """`notes` are whole sentences on what was done. `model` is the one that gave the `table`.

    What the user has `told` of a row overrules the model.
    """

    def __init__(
        self,
        model: Any,
        data: Dataset,
        told: Sequence[Answer] = (),
        adapt: bool = True,
        false_alarms: float = FALSE_ALARMS,
    ) -> None:
        self.asked = model, data, told, adapt
        used = adapted_to(model, data.X, told) if adapt else model
        estimator, task = final_step(used), data.task
        if task is Task.CLASSES and hasattr(estimator, "cutoff_"):
            task = Task.GRADES
        answers = answers_of(used, data.X)
        if told:
            values = as_told(answers.values + 1e-300, answers.classes, told, 0)
            answers = Answers(answers.classes, values / values.sum(axis=1, keepdims=True))
        table = answers.table(task)
        notes = [] if used is model else [on_adapting(estimator, table["predicted"])]
        if told:
            table["answered"] = 1 * table.index.isin([row for row, _, _ in told])
        if hasattr(estimator, "novelty_"):
            flags = estimator.none_of_these(encoded(used, data.X), false_alarms)
            table = pd.concat([table, pd.Series(1 * flags, name=NONE_OF_THESE)], axis=1)
            notes += _on_flags(int(flags.sum()), len(flags), false_alarms)
        self.table, self.notes, self.model = side_by_side(data.ids, table), notes, used

    @cached_property
    def questions(self) -> list[tuple[int, Any]]:
        model, data, told, adapt = self.asked
        return next_questions(model, data.X, told) if adapt and can_adapt(model) else []


def on_adapting(estimator: Any, predicted: Any = None) -> str:
    unseen = estimator.unseen_classes_
    share = estimator.class_shares_[estimator.is_unseen_].sum()
    claims = "" if predicted is None else f", and claims {predicted.isin(unseen).sum():,}"
    told = (
        f"The model first learned from these rows about {listed(map(quoted, unseen), 4)}, of which "
        f"it had none. It puts that share of the rows at {share:.0%}{claims}."
    )
    if share < 0.5 * len(unseen) / len(estimator.classes_):
        told += " Of a class so rare, it will miss many rows."
    return told


def _on_flags(count: int, n_rows: int, false_alarms: float) -> list[str]:
    if not count:
        return []
    return [
        f"The column “{NONE_OF_THESE}” marks {counted(count, 'row')} as unlike every class. If all "
        f"were of known classes, it would mark about {false_alarms * n_rows:,.0f} all the same."
    ]
