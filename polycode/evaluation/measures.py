"""Measures of answers against the truth. Each is a mean over rows, so each has an interval."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from polycode.arrays import Floats, Ints
from polycode.data.targets import Task
from polycode.evaluation.answers import Answers
from polycode.evaluation.estimates import Estimate
from polycode.solver.graded import shares_in_order

# A forest can give the true class no vote at all, which would make its log loss infinite.
LEAST_PROBABILITY = 1e-4


@dataclass(frozen=True)
class Measure:
    """`of_rows` gives a value for each row, or NaN if it has none. Their mean has `bounds`."""

    name: str
    meaning: str
    of_rows: Callable[[Any, Answers], Floats]
    is_share: bool = False
    lower_is_better: bool = True
    bounds: tuple[float, float] = (0, 1)

    @property
    def noun(self) -> str:
        """Its name within a sentence."""
        is_a_name = self.name.startswith(("Kendall", "Hamming"))
        return self.name if is_a_name else self.name.lower()

    def estimate(self, values: Floats, groups: Ints) -> Estimate:
        if np.isfinite(self.bounds[1]):
            return Estimate.within(values, groups, *self.bounds)
        return Estimate.of(values, groups, self.bounds[0])

    def difference(self, gaps: Floats, groups: Ints) -> Estimate:
        """Two methods that agree on a few rows may yet differ on the next."""
        step = 1 if self.is_share else np.nanmax(np.abs(gaps), initial=0)
        return Estimate.of(gaps, groups, step=step)

    def show(self, value: float) -> str:
        if np.isnan(value):
            return "–"
        return f"{value:z.1%}" if self.is_share else f"{value:z.3f}"

    def show_interval(self, estimate: Estimate) -> str:
        if np.isnan(estimate.low):
            return self.show(estimate.mean)
        low, high = (self.show(end).removesuffix("%") for end in (estimate.low, estimate.high))
        return f"{self.show(estimate.mean)} ({low} to {high})"


def balanced(values: Floats, labels: Any) -> Floats:
    """Weighted so that each class counts as much in their mean."""
    codes = pd.factorize(labels)[0]
    counts = np.bincount(codes)
    return values * (counts.mean() / counts[codes])


def surprise(probabilities: Floats) -> Floats:
    return -np.log(np.maximum(probabilities, LEAST_PROBABILITY))


def _places(y: pd.Series, answers: Answers) -> Ints:
    """Each row's class among the model's, or -1 if the model does not know it."""
    return pd.Index([str(name) for name in answers.classes]).get_indexer(y)


def _wrong(y: pd.Series, answers: Answers) -> Floats:
    return (_places(y, answers) != answers.values.argmax(axis=1)).astype(float)


def _log_loss(y: pd.Series, answers: Answers) -> Floats:
    places = _places(y, answers)
    return surprise(np.where(places < 0, 0, answers.values[np.arange(len(y)), places]))


def _out_of_order(y: pd.DataFrame, answers: Answers) -> Floats:
    return 1 - shares_in_order(y.to_numpy(), answers.values)


def _hamming(y: pd.DataFrame, answers: Answers) -> Floats:
    return y.gt(0).ne(answers.sets).astype(float).where(y.notna()).mean(axis=1).to_numpy()


def _precision(y: pd.DataFrame, answers: Answers) -> Floats:
    def place_among(counted: pd.DataFrame) -> Floats:
        return rankdata(np.where(counted, -answers.values, np.inf), "max", axis=1)

    shares = pd.DataFrame(place_among(y > 0) / place_among(y.notna()))
    return shares.where(y.gt(0).to_numpy()).mean(axis=1).to_numpy()


def _top_is_best(y: pd.DataFrame, answers: Answers) -> Floats:
    top = np.where(y.notna(), answers.values, -np.inf).argmax(axis=1)
    right = y.to_numpy()[np.arange(len(y)), top] == y.max(axis=1)
    return np.where(y.max(axis=1) > y.min(axis=1), right, np.nan)


ERROR = Measure("Error", "The share of rows given the wrong class.", _wrong, is_share=True)
_BALANCED = Measure(
    "Balanced error",
    "The mean of the classes' errors, so that rare ones count as much.",
    lambda y, answers: balanced(_wrong(y, answers), y),
    is_share=True,
)
_LOG_LOSS = Measure(
    "Log loss",
    "The mean of −log of the true class's probability, taken as at least 0.0001.",
    _log_loss,
    bounds=(0, np.inf),
)
_RANKING_LOSS = Measure(
    "Ranking loss",
    "The share of a row's differently graded pairs that are out of order. A tie counts half.",
    _out_of_order,
)
_HAMMING = Measure(
    "Hamming loss", "The share of labels wrongly put in, or left out of, a row's set.", _hamming
)
_PRECISION = Measure(
    "Average precision",
    "For each relevant label, the share of relevant ones among those ranked as high.",
    _precision,
    lower_is_better=False,
)
_TAU = Measure(
    "Kendall tau",
    "1 if every pair is in order, 0 for chance, and −1 for the reverse order.",
    lambda y, answers: 1 - 2 * _out_of_order(y, answers),
    lower_is_better=False,
    bounds=(-1, 1),
)
_TOP = Measure(
    "Best class first",
    "The share of rows whose top class has their highest grade.",
    _top_is_best,
    is_share=True,
    lower_is_better=False,
)

# The first of each is the headline.
MEASURES = {
    Task.CLASSES: (ERROR, _BALANCED, _LOG_LOSS),
    Task.LABELS: (_RANKING_LOSS, _HAMMING, _PRECISION),
    Task.GRADES: (_RANKING_LOSS, _TOP, _HAMMING),
    Task.RANKS: (_TAU, _TOP),
}


def loss_of(task: Task) -> Measure:
    """A fine-grained loss, for finding the hardest rows and the features that matter."""
    return _LOG_LOSS if task is Task.CLASSES else _RANKING_LOSS
