"""An evaluation in detail, as tables: by class, by confidence, by row and by column."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from polycode.data.code_table import NAME_COLUMN
from polycode.data.dataset import Dataset
from polycode.data.reading.table import distinct_names
from polycode.data.targets import Task
from polycode.evaluation.answers import Answers, final_step
from polycode.evaluation.measures import ERROR
from polycode.evaluation.reports.evaluation import OURS, Evaluation
from polycode.names import in_natural_order
from polycode.solver.graded import ranks_of


def confusion(evaluation: Evaluation) -> pd.DataFrame:
    """For one label a row: true classes down, and predicted ones across."""
    targets, predicted = evaluation.targets, evaluation.ours.best
    index = pd.Index(in_natural_order({*evaluation.ours.classes, *targets}))
    counts = np.zeros((len(index), len(index)), dtype=int)
    np.add.at(counts, (index.get_indexer(targets), index.get_indexer(predicted)), 1)
    return pd.DataFrame(counts, index, index)


def per_class(evaluation: Evaluation) -> pd.DataFrame:
    ours, targets = evaluation.ours, evaluation.targets
    if evaluation.task is Task.RANKS:
        true, found = targets.rank(axis=1, ascending=False), ranks_of(ours.values)
        table = {"mean rank": true.mean(), "predicted": found.mean(axis=0)}
        return _named(table | {"mean miss, in places": (true - found).abs().mean()})
    if evaluation.task is Task.CLASSES:
        return class_table(confusion(evaluation))
    sets = targets.notna() & ours.sets
    return _shares(targets.gt(0).sum(), sets.sum(), (sets & targets.gt(0)).sum())


def class_table(confusion: pd.DataFrame) -> pd.DataFrame:
    return _shares(confusion.sum(axis=1), confusion.sum(), np.diag(confusion))


def _shares(actual: pd.Series, claimed: pd.Series, right: Any) -> pd.DataFrame:
    """From each class's rows, its claims, and its right claims."""
    shares = {
        "recall": right / actual,
        "precision": right / claimed,
        "F1": 2 * right / (actual + claimed),
    }
    return _named({"test rows": actual, "claimed": claimed, **shares})


def _named(columns: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(columns).rename_axis("class").reset_index()


def calibration(y: pd.Series, answers: Answers) -> pd.DataFrame:
    """Rows in groups of equal size by confidence: its mean, and the share that is right."""
    confidence, right = answers.values.max(axis=1), 1 - ERROR.of_rows(y, answers)
    groups = np.array_split(np.argsort(confidence, kind="stable"), np.clip(len(y) // 25, 1, 10))
    lines = [(confidence[rows].mean(), right[rows].mean(), len(rows)) for rows in groups]
    return pd.DataFrame(lines, columns=["confidence", "right", "rows"])


def importance(evaluation: Evaluation) -> pd.DataFrame:
    """Each column's mean rise in loss over folds, with the least and the most."""
    rises = pd.DataFrame([fit.importance for fit in evaluation.fits[OURS]])
    table = pd.DataFrame({"mean": rises.mean(), "least": rises.min(), "most": rises.max()})
    return table.sort_values("mean", ascending=False)


def held_out_predictions(evaluation: Evaluation) -> pd.DataFrame:
    targets = evaluation.targets
    true = targets.to_frame("true") if targets.ndim == 1 else targets.add_prefix("true grade ")
    if evaluation.task is Task.RANKS:
        true = targets.rank(axis=1, ascending=False, method="min").add_prefix("true place of ")
    ids = evaluation.splits.tested.ids.iloc[evaluation.rows]
    return side_by_side(ids, true, evaluation.ours.table(evaluation.task))


def embedding(model: Any, data: Dataset) -> pd.DataFrame:
    labels = data.y.to_frame("class") if data.y.ndim == 1 else pd.DataFrame()
    return side_by_side(data.ids, labels, _coordinates("f", model.transform(data.X)))


def code_book(model: Any) -> pd.DataFrame:
    estimator = final_step(model)
    heading = NAME_COLUMN.get(estimator.model_.distance.value, "class")
    return side_by_side(
        pd.DataFrame({heading: estimator.classes_}), _coordinates("t", estimator.code_book_)
    )


def _coordinates(letter: str, values: Any) -> pd.DataFrame:
    return pd.DataFrame(values, columns=[f"{letter}{axis + 1}" for axis in range(values.shape[1])])


def side_by_side(*tables: pd.DataFrame) -> pd.DataFrame:
    """A user's column may have one of our names, so repeats are numbered."""
    joined = pd.concat([table.reset_index(drop=True) for table in tables], axis=1)
    return joined.set_axis(distinct_names(list(joined.columns)), axis=1)
