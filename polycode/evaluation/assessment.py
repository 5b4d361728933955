"""Fits a recipe to a data set, and judges it on rows that it has not seen, beside a forest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Floats, Ints
from polycode.data.dataset import Dataset
from polycode.data.errors import counted
from polycode.evaluation.answers import Answers, answers_of, forest_answers
from polycode.evaluation.importance import importance_of_columns
from polycode.evaluation.measures import MEASURES, Estimate, Measure
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.splits import held_out_rows


@dataclass(frozen=True, eq=False)
class Fold:
    """One fit, and its answers on the `rows` that it tested. Only the first keeps its model."""

    rows: Ints
    ours: Answers
    forest: Answers
    importance: pd.Series | None
    model: Any


@dataclass(frozen=True, eq=False)
class Trial:
    """Rows of `test` are judged if there is one, and otherwise held-out rows of `data`."""

    data: Dataset
    recipe: Recipe
    test: Dataset | None = None
    n_folds: int | None = None

    @property
    def tested(self) -> Dataset:
        return self.test or self.data

    @cached_property
    def splits(self) -> list[Ints]:
        if self.test is not None:
            return [np.arange(len(self.test.X))]
        return held_out_rows(self.data, self.n_folds, self.recipe.seed)

    @property
    def method(self) -> str:
        count = sum(map(len, self.splits))
        if self.test is not None:
            return f"the {counted(count, 'row')} of the test file"
        if len(self.splits) == 1:
            return f"a held-out fifth, {counted(count, 'row')}"
        return f"{counted(count, 'row')}, by {len(self.splits)}-fold cross-validation"

    def folds(self, *, with_importance: bool = False) -> Iterator[Fold]:
        """Imputing, encoding and tuning all happen inside each fold, on its training rows."""
        data, recipe = self.data, self.recipe
        for number, rows in enumerate(self.splits):
            training = np.setdiff1d(np.arange(len(data.X)), [] if self.test else rows)
            X, y = data.X.iloc[training], data.y.iloc[training]
            new, truth = self.tested.X.iloc[rows], self.tested.y.iloc[rows]
            model = recipe.pipeline(data).fit(X, y)
            encoded = model[0].transform(new)
            forest, hint = forest_answers(
                model[0].transform(X), y, encoded, recipe.seed, recipe.balanced
            )
            importance = (
                importance_of_columns(model, encoded, truth, data.task, hint)
                if with_importance
                else None
            )
            yield Fold(rows, answers_of(model, new), forest, importance, None if number else model)

    def final_model(self, folds: Sequence[Fold]) -> Any:
        """Fitted to all rows of the data. With a test file, that is the model that was judged."""
        if self.test is not None:
            return folds[0].model
        return self.recipe.pipeline(self.data).fit(self.data.X, self.data.y)


@dataclass(frozen=True)
class Comparison:
    """`difference` is polycode's less the forest's, row by row. `by_fold` is polycode's."""

    measure: Measure
    polycode: Estimate
    forest: Estimate
    difference: Estimate
    by_fold: list[float]

    @property
    def verdict(self) -> str:
        gap = self.difference
        if not abs(gap.mean) > 2 * gap.standard_error:
            return "no clear difference"
        return (
            "polycode is better"
            if (gap.mean < 0) == self.measure.lower_is_better
            else "the forest is better"
        )


class Assessment:
    """The answers of all folds, in the order of the file."""

    def __init__(self, trial: Trial, folds: Sequence[Fold]) -> None:
        self.trial, self.folds, self.task = trial, folds, trial.data.task
        rows = np.concatenate([fold.rows for fold in folds])
        order = np.argsort(rows)
        self.rows: Ints = rows[order]
        self.fold_of = np.repeat(range(len(folds)), [len(fold.rows) for fold in folds])[order]
        self.truth = trial.tested.y.iloc[self.rows].reset_index(drop=True)
        self.ours = Answers.joined([fold.ours for fold in folds]).taking(order)
        self.forest = Answers.joined([fold.forest for fold in folds]).taking(order)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return [self._compared(measure) for measure in MEASURES[self.task]]

    def _compared(self, measure: Measure) -> Comparison:
        ours, forest = (measure.of_rows(self.truth, side) for side in (self.ours, self.forest))
        parts: list[Floats] = [ours[self.fold_of == fold] for fold in range(len(self.folds))]
        by_fold = [Estimate.of(part).mean for part in parts]
        return Comparison(
            measure, Estimate.of(ours), Estimate.of(forest), Estimate.of(ours - forest), by_fold
        )

    def summary(self) -> list[list[str]]:
        """A header, then a line for each measure."""
        lines = [["measure", "polycode", "random forest", "difference", "verdict"]]
        for one in self.comparisons:
            cells = (
                one.measure.show_spread(part) for part in (one.polycode, one.forest, one.difference)
            )
            lines.append([one.measure.name, *cells, one.verdict])
        return lines
