"""What a fit on Your data gives: a first look while it runs, and its outcome."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from polycode.app.your_data.fit_order import FitOrder
from polycode.app.your_data.readings import Reading
from polycode.evaluation.cross_validation import CrossValidation, FoldFit
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.inspection.map_evidence import MapEvidence
from polycode.evaluation.measures import MEASURES, Measure
from polycode.evaluation.reports.evaluation import FIRST_LOOK, OURS, Evaluation
from polycode.evaluation.splits import Splits
from polycode.stage.map_messages import MapMessage
from polycode.stage.map_wire import map_message
from polycode.storage.fold_parts import pack_fits, saved_splits, unpack_fits
from polycode.storage.model_file import load_model, model_bytes
from polycode.storage.work_folder import Blobs


@dataclass(frozen=True, eq=False)
class Outcome:
    """A finished fit. `model` was fitted to all rows, and `look` is the last that it gave."""

    order: FitOrder
    evaluation: Evaluation
    model: Any
    warnings: tuple[str, ...] = ()
    look: FirstLook | None = None

    @classmethod
    def of(cls, order: FitOrder, results: list[Any], warnings: Sequence[str] = ()) -> Outcome:
        """With the `warnings` of the last task. The folds' would only repeat them."""
        model = results[-1].model if order.test else results.pop()
        judged = [fit for fit in results if fit.method != FIRST_LOOK]
        evaluation = Evaluation(order.splits, order.recipe, judged)
        return cls(order, evaluation, model, tuple(dict.fromkeys(warnings)))

    @classmethod
    def restored(cls, order: FitOrder, content: Any, blobs: Blobs) -> Outcome:
        model = load_model(blobs["model.polycode"])
        order = order.as_read_for(model)
        splits = saved_splits(content, blobs, order.data, order.test_data) or Splits.of_all_rows(
            order.data, order.n_folds, order.recipe.seed, order.test_data, shuffled=True
        )
        evaluation = Evaluation(splits, order.recipe, unpack_fits(splits, content, blobs))
        return cls(order, evaluation, model, tuple(map(str, content["warnings"])))

    def packed(self) -> tuple[dict[str, Any], Blobs]:
        content, blobs = pack_fits(self.evaluation.splits, self.evaluation.all_fits)
        model = {"model.polycode": model_bytes(self.model)}
        return content | {"warnings": self.warnings}, blobs | model

    @cached_property
    def class_map(self) -> MapMessage:
        if self.look and self.look.n_final == self.look.n_folds:
            return self.look.class_map
        return map_of(self.evaluation.splits, self.evaluation.fits[OURS])

    def model_file(self) -> bytes:
        """With the map's words, so that it shows the same map when it is opened."""
        words = {one["name"]: one["word"] for one in self.class_map["classes"]}
        self.model[-1].map_words_ = np.array([words[name] for name in self.model.classes_])
        return model_bytes(self.model)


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
