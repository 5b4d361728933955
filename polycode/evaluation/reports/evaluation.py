"""A recipe beside a random forest, as Your data and `polycode evaluate` report it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from polycode.arrays import is_sparse
from polycode.estimators.classifier import PolycodeClassifier
from polycode.estimators.ranker import PolycodeRanker
from polycode.estimators.runtime.memory import for_scores, require_memory
from polycode.evaluation.cross_validation import (
    CrossValidation,
    FoldFit,
    FoldTask,
    Method,
    fit_fold,
    fold_tasks,
)
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.inspection.importance import importance_of_columns
from polycode.evaluation.inspection.map_evidence import fold_evidence
from polycode.evaluation.measures import MEASURES, Measure
from polycode.evaluation.peers.forest import ReferenceForest
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.splits import Splits

OURS, FOREST = ("polycode", None), ("random forest", None)
FIRST_LOOK, SHUFFLED = ("first look", None), ("shuffled", None)
_FIRST_LOOK_ROWS, _FIRST_LOOK_PASSES = 2000, 2


def evaluation_fits(splits: Splits, recipe: Recipe, *, in_detail: bool = False) -> list[FoldTask]:
    """The fits to run. Raises ValueError at once for settings that cannot work.

    `in_detail` adds what Your data shows: the columns' importance, and the map's evidence.
    """
    n_rows, n_classes = len(splits.data.X), len(splits.data.class_counts)
    advice = "judge the model on fewer rows, or fit it without judging, with polycode fit"
    require_memory([for_scores(n_rows, n_classes, 60 if in_detail else 20, advice)])
    ours = Method(OURS[0], recipe.estimator(splits.data))
    forest = Method(FOREST[0], ReferenceForest(recipe.seed, recipe.balanced))
    detailed = _detailed_fold if in_detail else _fold
    return fold_tasks(detailed, splits, ours) + fold_tasks(_fold, splits, forest)


def shuffled_fits(splits: Splits, recipe: Recipe) -> list[FoldTask]:
    """For the figure that shuffled rows would give, where that may be another."""
    if (shuffled := splits.reshuffled()) is None:
        return []
    return fold_tasks(_fold, shuffled, Method(SHUFFLED[0], recipe.estimator(splits.data)))


def mapping_fits(splits: Splits, recipe: Recipe) -> list[FoldTask]:
    """Only what the map needs."""
    return fold_tasks(_mapped_fold, splits, Method(OURS[0], recipe.estimator(splits.data)))


class _FewTreesClassifier(PolycodeClassifier):
    max_passes = _FIRST_LOOK_PASSES


class _FewTreesRanker(PolycodeRanker):
    max_passes = _FIRST_LOOK_PASSES


def first_look_fits(splits: Splits, recipe: Recipe) -> list[FoldTask]:
    """Quick stand-ins for the recipe's folds: a few trees, on a sample of the rows."""
    learner = "linear" if is_sparse(splits.data.X) else "trees"
    trees = Recipe(learner, balanced=recipe.balanced, seed=recipe.seed)
    arguments = trees.estimator_call(splits.data)[1]
    quick = (
        _FewTreesClassifier(**arguments, validation_fraction=None)
        if splits.data.y.ndim == 1
        else _FewTreesRanker(**arguments)
    )
    if len(splits.rows) > _FIRST_LOOK_ROWS:
        order = np.random.default_rng(0).permutation(splits.rows)
        y = splits.data.y.iloc[order]
        is_rare = y.groupby(y).cumcount().to_numpy() < 10 if y.ndim == 1 else order < 0
        splits = replace(splits, rows=np.union1d(order[:_FIRST_LOOK_ROWS], order[is_rare]))
    return fold_tasks(_mapped_fold, splits, Method(FIRST_LOOK[0], quick))


def _fold(splits: Splits, method: Method, fold: int, **details: Callable[..., Any]) -> FoldFit:
    """With more of its fields, each worked out from the fold's model."""
    fit = fit_fold(splits, method, fold)
    fit = replace(fit, **{name: find(fit.model, splits, fold) for name, find in details.items()})
    # Models are large, and only our first is looked at again.
    return fit if (fit.method, fold) == (OURS, 0) else replace(fit, model=None)


_mapped_fold = partial(_fold, evidence=fold_evidence)
_detailed_fold = partial(_fold, importance=importance_of_columns, evidence=fold_evidence)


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
        if not self.difference.is_clear:
            return "no clear difference"
        if (self.difference.mean < 0) == self.measure.lower_is_better:
            return "polycode is better"
        return "the forest is better"


class Evaluation(CrossValidation):
    """What all of `evaluation_fits` gave, and any `shuffled_fits`."""

    def __init__(self, splits: Splits, recipe: Recipe, fits: Sequence[FoldFit]) -> None:
        super().__init__(splits, [fit for fit in fits if fit.method != SHUFFLED])
        self.all_fits = list(fits)
        self.recipe = recipe
        self.ours, self.forest = self.answers(OURS), self.answers(FOREST)

    @property
    def first_model(self) -> Any:
        """Our pipeline of the first fold, which has never seen that fold's rows."""
        return self.fits[OURS][0].model

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return [
            Comparison(
                measure,
                self.estimate(measure, OURS),
                self.estimate(measure, FOREST),
                self.difference(measure, OURS, FOREST),
                self.by_fold(measure, OURS),
            )
            for measure in MEASURES[self.task]
        ]

    @cached_property
    def shuffled(self) -> Estimate | None:
        """The first measure on shuffled rows, if that is clearly better."""
        fits = [fit for fit in self.all_fits if fit.method == SHUFFLED]
        if not fits or (splits := self.splits.reshuffled()) is None:
            return None
        first = self.comparisons[0]
        ours = first.polycode
        theirs = CrossValidation(splits, fits).estimate(first.measure, SHUFFLED)
        lead = (ours.mean - theirs.mean) * (1 if first.measure.lower_is_better else -1)
        return theirs if lead > 2 * np.hypot(ours.standard_error, theirs.standard_error) else None

    def headline(self) -> str:
        first = self.comparisons[0]
        figure = first.measure.show_interval(first.polycode)
        return f"The {first.measure.noun} is {figure} {self.splits.meaning}."

    def on_shuffling(self) -> str:
        if self.shuffled is None:
            return ""
        figure = self.comparisons[0].measure.show(self.shuffled.mean)
        return f"Shuffled folds would give {figure}, because {self.splits.leak}."

    def summary(self) -> list[list[str]]:
        """A header, then a line for each measure."""
        lines = [["measure", "polycode", "random forest", "difference", "verdict"]]
        for one in self.comparisons:
            cells = map(one.measure.show_interval, (one.polycode, one.forest, one.difference))
            lines.append([one.measure.name, *cells, one.verdict])
        return lines
