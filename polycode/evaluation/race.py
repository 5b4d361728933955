"""Several classifiers on the same splits, with their errors, times and sizes."""

from __future__ import annotations

import pickle
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from polycode.arrays import Floats, Ints
from polycode.data.dataset import Dataset
from polycode.estimators.watching import checkpoint, without_warnings
from polycode.evaluation.measures import Estimate
from polycode.evaluation.splits import dealt
from polycode.solver.problem import SolverError

_INNER_FOLDS = 3


@dataclass(frozen=True)
class Contender:
    """With a `grid`, the best of those settings is chosen inside each training set.

    `place` is where it stands on a curve: its code length, C or nu.
    """

    name: str
    estimator: Any
    grid: Sequence[Mapping[str, Any]] = ()
    place: float | None = None


@dataclass(frozen=True, eq=False)
class Run:
    """One contender in one fold. `wrong` has a 0 or 1 for each held-out row, unless it failed."""

    contender: Contender
    fold: int
    wrong: Floats
    training_error: float = np.nan
    seconds: float = np.nan
    kilobytes: float = np.nan
    chosen: str = ""
    failure: str = ""


@dataclass(frozen=True, eq=False)
class Course:
    """A data set and its folds. Past `most_rows`, a random part of it that keeps every class."""

    data: Dataset
    n_folds: int = 5
    seed: int = 0
    most_rows: int = 5000

    @cached_property
    def rows(self) -> Ints:
        firsts = ~self.data.y.duplicated().to_numpy()
        order = np.lexsort([np.random.default_rng(self.seed).random(len(firsts)), ~firsts])
        return np.sort(order[: self.most_rows])

    @cached_property
    def labels(self) -> Ints:
        return self.data.class_counts.index.get_indexer(self.data.y.iloc[self.rows])

    @cached_property
    def folds(self) -> list[Ints]:
        return dealt(self.labels, self.n_folds, self.seed)

    def runs(self, contenders: Sequence[Contender]) -> Iterator[Run]:
        for contender in contenders:
            for fold in range(len(self.folds)):
                yield self.run(contender, fold)

    def run(self, contender: Contender, fold: int) -> Run:
        tested = np.isin(np.arange(len(self.rows)), self.folds[fold])
        table = self.data.X.iloc[self.rows]
        X, y = self.data.encoder().fit(table[~tested]).transform(table), self.labels
        began = time.perf_counter()
        try:
            # A collapse or a spent budget shows in the error, which is what is being measured.
            with without_warnings():
                settings = _best_settings(contender, X[~tested], y[~tested], self.seed)
                model = (
                    clone(contender.estimator).set_params(**settings).fit(X[~tested], y[~tested])
                )
            seconds = time.perf_counter() - began
            wrong = (model.predict(X) != y).astype(float)
        except (ValueError, SolverError) as error:
            return Run(contender, fold, np.zeros(0), failure=str(error).strip().splitlines()[0])
        chosen = ", ".join(
            f"{name.split('__')[-1]}={value:.3g}" for name, value in settings.items()
        )
        return Run(
            contender,
            fold,
            wrong[tested],
            wrong[~tested].mean(),
            seconds,
            _kilobytes(model),
            chosen,
        )


def _best_settings(contender: Contender, X: Floats, y: Ints, seed: int) -> Mapping[str, Any]:
    """Of equals, the first. Unlike GridSearchCV, this can be cancelled, and takes rare classes."""
    if not contender.grid or np.bincount(y).max() < 2:
        return contender.grid[0] if contender.grid else {}
    folds = dealt(y, _INNER_FOLDS, seed)

    def errors(settings: Mapping[str, Any]) -> int:
        count = 0
        for rows in folds:
            checkpoint()
            model = clone(contender.estimator).set_params(**settings)
            model.fit(np.delete(X, rows, axis=0), np.delete(y, rows))
            count += int(np.count_nonzero(model.predict(X[rows]) != y[rows]))
        return count

    return min(contender.grid, key=errors)


def _kilobytes(model: Any) -> float:
    """Pickled, so that all are measured alike. The record of a fit's steps is left out."""
    needed = {name: part for name, part in vars(model).items() if name != "trace_"}
    return len(pickle.dumps(needed)) / 1000


def standings(runs: Sequence[Run], n_folds: int, against: str | None = None) -> pd.DataFrame:
    """A line for each contender that has run all its folds. Errors are shares.

    `difference` is its error less that of the contender called `against`, row by row.
    """
    groups: dict[tuple[str, float | None], list[Run]] = {}
    for run in sorted(runs, key=lambda run: run.fold):
        groups.setdefault((run.contender.name, run.contender.place), []).append(run)
    whole = {
        key: own
        for key, own in groups.items()
        if len(own) == n_folds and not any(run.failure for run in own)
    }
    wrong = {key: np.concatenate([run.wrong for run in own]) for key, own in whole.items()}
    lines = []
    for (name, place), own in whole.items():
        error = Estimate.of(wrong[name, place])
        gap = Estimate.of(wrong[name, place] - wrong.get((against or "", place), np.nan))
        means = np.mean([(run.training_error, run.seconds, run.kilobytes) for run in own], axis=0)
        lines.append(
            {
                "method": name,
                "place": place,
                "error": error.mean,
                "standard error": error.standard_error,
                "difference": gap.mean,
                "its standard error": gap.standard_error,
                **dict(zip(("training error", "seconds", "kilobytes"), means, strict=True)),
            }
        )
    return pd.DataFrame(lines)


def run_table(runs: Sequence[Run], place: str = "") -> pd.DataFrame:
    """Every fit, for download. `place` names what the contenders' places stand for."""
    return pd.DataFrame(
        {
            "method": run.contender.name,
            **({place: run.contender.place} if place else {}),
            "fold": run.fold + 1,
            "test rows": len(run.wrong),
            "error": run.wrong.mean() if len(run.wrong) else np.nan,
            "training error": run.training_error,
            "seconds": run.seconds,
            "kilobytes": run.kilobytes,
            "chosen settings": run.chosen,
            "failure": run.failure,
        }
        for run in runs
    )
