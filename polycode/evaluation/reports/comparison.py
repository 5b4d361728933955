"""Many classifiers side by side, with their errors, times and sizes."""

from __future__ import annotations

import pickle
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polycode.estimators.runtime.warnings import collected_warnings
from polycode.evaluation.cross_validation import (
    CrossValidation,
    FoldFit,
    FoldTask,
    Method,
    fit_fold,
    fold_tasks,
)
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.measures import ERROR
from polycode.evaluation.peers.forest import ReferenceForest
from polycode.evaluation.splits import Splits
from polycode.solver.problem import SolverError


def comparison_fits(splits: Splits, methods: Sequence[Method]) -> list[FoldTask]:
    """The fits to run. One that fails says so in its result, and spoils no other."""
    return fold_tasks(_compared_fold, splits, *methods)


def _compared_fold(splits: Splits, method: Method, fold: int) -> FoldFit:
    began = time.perf_counter()
    try:
        # A collapse or a spent budget shows in the error, which is what is being measured.
        with collected_warnings():
            fit = fit_fold(splits, method, fold)
    except (ValueError, SolverError) as error:
        return FoldFit(method.key, fold, failure=str(error).strip().splitlines()[0])
    data, rows = splits.data, splits.training(fold)
    if isinstance(fit.model[-1], ReferenceForest):
        # It grows its trees only when it is asked, and keeps none.
        return replace(fit, model=None, seconds=time.perf_counter() - began)
    error_rate = 1 - fit.model.score(data.X.iloc[rows], data.y.iloc[rows])
    return replace(fit, model=None, training_error=error_rate, kilobytes=_kilobytes(fit.model[-1]))


def _kilobytes(model: Any) -> float:
    """Pickled, so that all are measured alike. The record of a fit's steps is left out."""
    needed = {name: part for name, part in vars(model).items() if name != "trace_"}
    return len(pickle.dumps(needed)) / 1000


def method_table(results: CrossValidation, against: str = "") -> pd.DataFrame:
    """A line for each method that has run all its folds.

    `error` and `difference` are estimates of shares. The second is its error less that of the
    method called `against`, row by row.
    """
    lines = []
    for (name, place), fits in results.fits.items():
        error, gap = results.estimate(ERROR, (name, place)), Estimate(np.nan)
        if (against, place) in results.fits:
            gap = results.difference(ERROR, (name, place), (against, place))
        means = np.mean([(fit.training_error, fit.seconds, fit.kilobytes) for fit in fits], axis=0)
        lines.append([name, place, error, gap, *means])
    columns = ["method", "place", "error", "difference", "training error", "seconds", "kilobytes"]
    return pd.DataFrame(lines, columns=columns)


def fit_table(splits: Splits, fits: Sequence[FoldFit], place: str = "") -> pd.DataFrame:
    """Every fit, for download. `place` names what the methods' places stand for."""

    def line(fit: FoldFit) -> dict[str, Any]:
        y = splits.tested.y.iloc[splits.held_out[fit.fold]]
        return {
            "method": fit.method[0],
            **({place: fit.method[1]} if place else {}),
            "fold": fit.fold + 1,
            "test rows": len(y) if fit.answers else 0,
            "error": ERROR.of_rows(y, fit.answers).mean() if fit.answers else np.nan,
            "training error": fit.training_error,
            "seconds": fit.seconds,
            "kilobytes": fit.kilobytes,
            "chosen settings": fit.chosen,
            "failure": fit.failure,
        }

    return pd.DataFrame(map(line, fits))
