"""What a fit on Your data gives: a first look while it runs, and its outcome."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polycode.app.your_data.fit_order import FitOrder, FitResult
from polycode.app.your_data.readings import Reading
from polycode.evaluation.cross_validation import CrossValidation, FoldFit
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.inspection.map_evidence import MapEvidence
from polycode.evaluation.measures import MEASURES, Measure
from polycode.evaluation.reports.evaluation import FIRST_LOOK, OURS, Evaluation
from polycode.evaluation.splits import Splits
from polycode.stage.map_wire import map_message
from polycode.stage.messages import MapMessage


@dataclass(frozen=True, eq=False)
class Outcome:
    """A finished fit. `model` was fitted to all rows of the reading."""

    order: FitOrder
    evaluation: Evaluation
    model: Any
    class_map: MapMessage
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, result: FitResult, look: FirstLook | None = None) -> Outcome:
        splits, fits = result.evaluation.splits, result.evaluation.fits[OURS]
        chart = look.class_map if look and look.n_final == len(splits) else map_of(splits, fits)
        # So that the model's file, when it is opened, shows the same map.
        words, estimator = {one["name"]: one["word"] for one in chart["classes"]}, result.model[-1]
        estimator.map_words_ = np.array([words[name] for name in estimator.classes_])
        return cls(result.order, result.evaluation, result.model, chart, result.warnings)

    @property
    def reading(self) -> Reading:
        return self.order.reading


@dataclass(frozen=True, eq=False)
class FirstLook:
    """Of the `n_folds`, the chosen model has ended `n_final`. Quick trees stand in for the rest."""

    reading: Reading
    class_map: MapMessage
    measure: Measure
    estimate: Estimate
    n_final: int
    n_folds: int

    @classmethod
    def of(cls, reading: Reading, splits: Splits, fits: Sequence[FoldFit]) -> FirstLook:
        alike = [replace(fit, method=OURS) for fit in fits]
        measure = MEASURES[splits.data.task][0]
        estimate = CrossValidation(splits, alike).estimate(measure, OURS)
        return cls(reading, map_of(splits, fits), measure, estimate, n_final(fits), len(splits))


def best_so_far(splits: Splits, results: Sequence[Any]) -> list[FoldFit]:
    """A fit for every fold, or none until each has one."""
    fits = [fit for fit in results if isinstance(fit, FoldFit)]
    by_fold = {fit.fold: fit for kind in (FIRST_LOOK, OURS) for fit in fits if fit.method == kind}
    return [by_fold[fold] for fold in range(len(splits))] if len(by_fold) == len(splits) else []


def n_final(fits: Sequence[FoldFit]) -> int:
    return sum(fit.method == OURS for fit in fits)


def map_of(splits: Splits, fits: Sequence[FoldFit]) -> MapMessage:
    return map_message(MapEvidence.of_folds(splits, [fit.evidence for fit in fits if fit.evidence]))
