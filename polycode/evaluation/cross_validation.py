"""The one harness: any methods on the same splits, compared row by row.

`fit_fold` does one fit, and needs nothing from the others, so that fits can run anywhere and in any
order. `CrossValidation` gathers whichever have ended.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from polycode.arrays import Floats, Ints, is_sparse
from polycode.estimators.inputs.rows import dense_rows, fit_with_groups, takes_sparse
from polycode.evaluation.answers import Answers, adapted_to, answers_of
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.measures import Measure
from polycode.evaluation.splits import Splits
from polycode.splitting.splitter import Splitter

if TYPE_CHECKING:
    from polycode.evaluation.inspection.map_evidence import FoldEvidence

_INNER_FOLDS = 3

# A method's name, and its place on a curve if it has one.
MethodKey = tuple[str, float | None]


@dataclass(frozen=True)
class Method:
    """With a `grid`, the best of those settings is chosen inside each training set.

    `place` is where it stands on a curve: its code length, C or nu.
    """

    name: str
    estimator: Any
    grid: Sequence[Mapping[str, Any]] = ()
    place: float | None = None

    @property
    def key(self) -> MethodKey:
        return self.name, self.place


@dataclass(frozen=True, eq=False)
class FoldFit:
    """One method in one fold: its `answers` on the held-out rows, or else its `failure`."""

    method: MethodKey
    fold: int
    answers: Answers | None = None
    model: Any = None
    seconds: float = np.nan
    chosen: str = ""
    failure: str = ""
    # Only where they were asked for.
    training_error: float = np.nan
    kilobytes: float = np.nan
    importance: pd.Series | None = None
    evidence: FoldEvidence | None = None


FoldTask = Callable[[], FoldFit]


def fold_tasks(
    fit: Callable[[Splits, Method, int], FoldFit], splits: Splits, *methods: Method
) -> list[FoldTask]:
    """One for each method in each fold. `fit` is `fit_fold`, or adds something to it."""
    return [partial(fit, splits, one, fold) for one in methods for fold in range(len(splits))]


def fit_fold(splits: Splits, method: Method, fold: int) -> FoldFit:
    """Imputing, encoding and tuning all happen inside the fold, on its training rows."""
    data, training = splits.data, splits.training(fold)
    encoder, y = data.encoder(), data.y.iloc[training]
    groups = splits.groups_in(data)[training]
    X = encoder.fit_transform(data.X.iloc[training], y, groups)
    steps = [encoder]
    if is_sparse(X) and not takes_sparse(method.estimator):
        steps.append(FunctionTransformer(dense_rows))
        X = steps[-1].fit_transform(X)
    began = time.perf_counter()
    settings = _best_settings(method, X, y, groups, splits.seed)
    estimator = clone(method.estimator).set_params(**settings)
    model = make_pipeline(*steps, fit_with_groups(estimator, X, y, groups))
    seconds = time.perf_counter() - began
    tested = splits.tested.X.iloc[splits.held_out[fold]]
    answers = answers_of(adapted_to(model, tested), tested)
    chosen = ", ".join(f"{name.split('__')[-1]}={value:.3g}" for name, value in settings.items())
    return FoldFit(method.key, fold, answers, model, seconds, chosen)


def _best_settings(method: Method, X: Floats, y: Any, groups: Ints, seed: int) -> Mapping[str, Any]:
    """Of equals, the first. Unlike GridSearchCV, this takes rare classes."""
    if not method.grid:
        return {}
    labels = pd.factorize(y, sort=True)[0]
    together = groups if len(np.unique(groups)) < len(groups) else None
    if not (folds := [*Splitter(_INNER_FOLDS, seed).split(X, labels, together)]):
        return method.grid[0]

    def errors(settings: Mapping[str, Any]) -> int:
        count = 0
        for training, test in folds:
            model = clone(method.estimator).set_params(**settings)
            fit_with_groups(model, X[training], labels[training], groups[training])
            count += int(np.count_nonzero(model.predict(X[test]) != labels[test]))
        return count

    return min(method.grid, key=errors)


class CrossValidation:
    """`rows` are all that were held out, in the order of the file, and `targets` are their y.

    `fits` has the methods that have ended every fold, in the order in which they were given.
    """

    def __init__(self, splits: Splits, fits: Sequence[FoldFit]) -> None:
        self.splits, self.task = splits, splits.data.task
        rows = np.concatenate(splits.held_out)
        self._order = np.argsort(rows)
        self.rows: Ints = rows[self._order]
        self._fold_of = np.repeat(range(len(splits)), [*map(len, splits.held_out)])[self._order]
        self.targets = splits.tested.y.iloc[self.rows].reset_index(drop=True)
        self._groups = splits.groups_in(splits.tested)[self.rows]
        by_method: dict[MethodKey, list[FoldFit]] = {}
        for fit in fits:
            by_method.setdefault(fit.method, []).append(fit)
        self.fits = {
            method: sorted(own, key=lambda fit: fit.fold)
            for method, own in by_method.items()
            if sum(fit.answers is not None for fit in own) == len(splits)
        }

    def answers(self, method: MethodKey) -> Answers:
        parts = [fit.answers for fit in self.fits[method] if fit.answers is not None]
        return Answers.joined(parts, self._order)

    def estimate(self, measure: Measure, method: MethodKey) -> Estimate:
        return measure.estimate(self._of_rows(measure, method), self._groups)

    def difference(self, measure: Measure, method: MethodKey, other: MethodKey) -> Estimate:
        """The first one's less the other's, paired row by row."""
        gaps = self._of_rows(measure, method) - self._of_rows(measure, other)
        return measure.difference(gaps, self._groups)

    def by_fold(self, measure: Measure, method: MethodKey) -> list[float]:
        return pd.Series(self._of_rows(measure, method)).groupby(self._fold_of).mean().tolist()

    def _of_rows(self, measure: Measure, method: MethodKey) -> Floats:
        return measure.of_rows(self.targets, self.answers(method))
