"""The figures of a model that someone else fitted, from a file of its predictions."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from polycode.arrays import Floats
from polycode.codes.predictions import Predictions
from polycode.data.predictions_file import PredictionsFile
from polycode.data.targets import Task
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.measures import LEAST_PROBABILITY, MEASURES, Measure, balanced, surprise
from polycode.evaluation.reports.breakdown import class_table
from polycode.names import quoted

_MOST_TOLD = 8


@dataclass(frozen=True, eq=False)
class OtherModelReport:
    file: PredictionsFile

    @cached_property
    def figures(self) -> dict[Measure, dict[str, Estimate]]:
        """For each measure: the "model", and with two also the "other" and their "difference"."""
        groups = np.arange(len(self.file.y)) if self.file.groups is None else self.file.groups
        found = {}
        losses = map(_losses, self.file.chart.predictions_)
        for measure, *sides in zip(MEASURES[Task.CLASSES], *losses, strict=False):
            estimates = (measure.estimate(side, groups) for side in sides)
            found[measure] = dict(zip(("model", "other"), estimates, strict=False))
            if len(sides) == 2:
                found[measure]["difference"] = measure.difference(sides[0] - sides[1], groups)
        return found

    def headline(self) -> str:
        (measure, error), *_ = self.figures.items()
        shown = [measure.show_interval(one) for one in error.values()]
        if len(titles := [*map(quoted, self.file.models)]) == 1:
            return (
                f"The model that made these predictions has an error of {shown[0]} on their "
                f"{self.file.size}. polycode has fitted nothing."
            )
        better = titles[int(error["difference"].mean > 0)]
        verdict = (
            f"{better} is better" if error["difference"].is_clear else "neither is clearly better"
        )
        return (
            f"On these {self.file.size}, {titles[0]} has an error of {shown[0]} and {titles[1]} of "
            f"{shown[1]}, so {verdict}. polycode has fitted nothing."
        )

    def summary(self) -> list[list[str]]:
        """A header, then a line for each measure."""
        titles = [*self.file.models, "difference"] if len(self.file.models) > 1 else ["the model"]
        return [["measure", *titles]] + [
            [measure.name, *map(measure.show_interval, sides.values())]
            for measure, sides in self.figures.items()
        ]

    def on_floor(self) -> list[str]:
        """Other programs choose other floors, and so give another log loss for such rows."""
        models = [one for one in self.file.chart.predictions_ if one.has_chances]
        count = sum(int(np.sum(one.own < LEAST_PROBABILITY)) for one in models)
        told = (
            f"For the log loss, a true class's probability counts as at least {LEAST_PROBABILITY}. "
            f"That raised {count:,} of them."
        )
        return [told] if count else []

    def on_changes(self) -> list[str]:
        if len(self.file.models) < 2:
            return []
        other, changes = quoted(list(self.file.models)[1]), self.file.chart.changes_
        return [
            f"Between {quoted(a)} and {quoted(b)}, {other} mends {mended:,} mistakes and makes "
            f"{made:,}."
            for a, b, mended, made in changes[:_MOST_TOLD]
        ] or ["No pair of classes is confused clearly more by one model than by the other."]

    def on_classes(self) -> str:
        """Whose figures `per_class` gives, if that could be in doubt."""
        first, *others = self.file.models
        return f"The figures for each class are those of {quoted(first)}." if others else ""

    def per_class(self) -> pd.DataFrame:
        """Of the first model."""
        counts, names = self.file.chart.confusion_.astype(int), self.file.chart.classes_
        return class_table(pd.DataFrame(counts, names, names))


def _losses(predictions: Predictions) -> list[Floats]:
    """For each of the measures that it allows, a value for each row."""
    wrong = 1.0 * (predictions.labels != predictions.winners)
    losses = [wrong, balanced(wrong, predictions.labels)]
    if predictions.has_chances:
        losses.append(surprise(predictions.own))
    return losses
