"""A model's answers for a file of new rows, after it has learned what it can from them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pandas as pd

from polycode.checks import listed
from polycode.data.dataset import Dataset
from polycode.data.errors import counted
from polycode.data.targets import Task
from polycode.estimators.unseen.novelty import FALSE_ALARMS
from polycode.evaluation.answers import adapted_to, answers_of, encoded, final_step
from polycode.evaluation.reports.breakdown import side_by_side
from polycode.names import quoted

NONE_OF_THESE = "none of these"


@dataclass(frozen=True, eq=False)
class Predictions:
    """`notes` are whole sentences on what was done."""

    table: pd.DataFrame
    notes: list[str]

    @classmethod
    def of(
        cls, model: Any, data: Dataset, *, adapt: bool = True, false_alarms: float = FALSE_ALARMS
    ) -> Predictions:
        used = adapted_to(model, data.X) if adapt else model
        estimator, task = final_step(used), data.task
        if task is Task.CLASSES and hasattr(estimator, "cutoff_"):
            task = Task.GRADES
        table = answers_of(used, data.X).table(task)
        notes = [] if used is model else [on_adapting(estimator, table["predicted"])]
        if hasattr(estimator, "novelty_"):
            flags = estimator.none_of_these(encoded(used, data.X), false_alarms)
            table = pd.concat([table, pd.Series(1 * flags, name=NONE_OF_THESE)], axis=1)
            notes += _on_flags(int(flags.sum()), len(flags), false_alarms)
        return cls(side_by_side(data.ids, table), notes)


def on_adapting(estimator: Any, predicted: Any) -> str:
    unseen = estimator.unseen_classes_
    share, count = (
        estimator.class_shares_[estimator.is_unseen_].sum(),
        pd.Series(predicted).isin(unseen).sum(),
    )
    told = (
        f"The model first learned from these rows about {listed(map(quoted, unseen), 4)}, of which "
        f"it had none. It puts that share of the rows at {share:.0%}, and claims {count:,}."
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
