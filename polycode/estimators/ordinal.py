"""PolycodeOrdinalRegressor: the paper's section 4.2, with preferences between rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, column_or_1d

from polycode.arrays import Floats, Ints, Seed, generator
from polycode.checks import listed
from polycode.estimators.base import PolycodeEstimator
from polycode.estimators.fitting.solve import solve, warn_if_unfinished
from polycode.estimators.fitting.training_set import LabelledSet
from polycode.estimators.inputs.params import begin_fit, plan_of, usual_learner
from polycode.estimators.inputs.rows import checked_rows
from polycode.estimators.runtime.threads import one_thread
from polycode.learners import as_learner
from polycode.learners.differences import Differences, OnPairs
from polycode.names import name_of
from polycode.solver.model import Model
from polycode.tables import as_pandas

# The two "classes" of a pair are its two orders, and their scores differ by f(first) - f(second).
_CODE = np.array([[0.5], [-0.5]])


@dataclass(eq=False, repr=False)
class PolycodeOrdinalRegressor(PolycodeEstimator):
    """Learns one number f(x) for each row, from preferences between pairs of rows.

    It minimises J = sum_j alpha_j + C (m / p) sum_(a, b) max(0, 1 - f(x_a) + f(x_b)), over the p
    pairs in which row a is preferred to row b, among m rows.

    Parameters
    ----------
    C : float, default=1.0
        The price of slack. Larger values fit the training pairs more closely.
    learner : str, learner or classifier, default="auto"
        As in `PolycodeClassifier`.
    solver : {"joint", "alternating"}, default="joint"
        "alternating" is the paper's column generation, which suits hundreds of pairs.
    max_pairs : int, default=20000
        If the levels give more pairs than this, so many are drawn at random.
    tol, early_stopping, random_state
        As in `PolycodeClassifier`.

    Attributes
    ----------
    levels_ : ndarray of shape (n_levels,)
        Those with training rows, from the lowest to the highest. A fit to pairs has none.
    order_ : ndarray
        The same, with any of the given `levels` that had no rows.
    thresholds_ : ndarray of shape (n_levels - 1,)
        The values of f that part the levels, with the fewest errors on the training rows.
    objective_, stop_reason_
        As in `PolycodeClassifier`.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [5]], [1, 1, 2, 2, 3, 3]
    >>> PolycodeOrdinalRegressor(C=10, learner="linear").fit(X, y).predict([[0.5], [9]])
    array([1, 3])
    """

    C: float = 1.0
    _: KW_ONLY
    learner: Any = "auto"
    solver: str = "joint"
    max_pairs: int = 20_000
    tol: float = 1e-3
    early_stopping: bool | str = "auto"
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike, levels: Sequence[Any] | None = None) -> Self:
        """Prefer each row to every row of a lower level.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array of shape (m,)
            Each row's level: numbers, an ordered categorical, or names that `levels` orders.
        levels : list, optional
            From the lowest to the highest.
        """
        begin_fit(self)
        y = as_pandas(y)
        order = _own_order(y) if levels is None else np.array(levels)
        rows, given = checked_rows(self, X, y)
        if order is None:
            _numbers(given)
            order = np.unique(given)
        if (twice := pd.Index(order).duplicated()).any():
            raise ValueError(f"levels has {order.tolist()[twice.argmax()]!r} twice.")
        found = order[np.isin(order, given)]
        places = _places(given, found)
        if len(found) < 2:
            raise ValueError("y has only one class, or level, so it prefers no row to another.")
        self._solve(rows, level_pairs(places, self.max_pairs, generator(self.random_state)))
        self.levels_, self.order_ = found, order
        self.thresholds_ = level_thresholds(self.model_.embed(rows)[:, 0], places)
        return self

    def fit_pairs(self, X: ArrayLike, pairs: ArrayLike) -> Self:
        """Learn from preferences that are given one by one. They may contradict each other.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        pairs : array of shape (p, 2)
            Places in X, counted from 0. The first row of each pair is preferred to the second.
        """
        begin_fit(self)
        rows = checked_rows(self, X)
        places = np.asarray(pairs)
        is_table = places.ndim == 2 and places.shape[1] == 2 and places.dtype.kind in "iu"
        if not (is_table and len(places) and 0 <= places.min() <= places.max() < rows.shape[0]):
            raise ValueError(
                f"pairs must have shape (p, 2), and hold whole numbers from 0 to "
                f"{rows.shape[0] - 1}."
            )
        if (is_same := places[:, 0] == places[:, 1]).any():
            raise ValueError(f"Pair {is_same.argmax()} prefers a row to itself.")
        self._solve(rows, places)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x), (m,). A row with a higher value is preferred. Only differences have a meaning.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        rows = self._new_rows(X)
        return self.model_.embed(rows)[:, 0]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's level.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        values = self.decision_function(X)
        if not hasattr(self, "levels_"):
            raise ValueError("A fit to pairs knows no levels. Use decision_function.")
        return self.levels_[np.searchsorted(self.thresholds_, values)]

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The share of the pairs of rows on different levels that f puts in order. Ties count half.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array of shape (m,)
            Each row's level.
        """
        values, places = self.decision_function(X), self._in_order(as_pandas(y))
        check_consistent_length(values, places)
        right = total = 0.0
        for level in np.unique(places)[1:]:
            lower, own = np.sort(values[places < level]), values[places == level]
            right += np.sum(np.searchsorted(lower, own) + np.searchsorted(lower, own, "right")) / 2
            total += len(lower) * len(own)
        return float(right / total) if total else np.nan

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _in_order(self, y: Any) -> NDArray[Any]:
        """Numbers that rise with the level. Training need not have had rows on every level."""
        given = column_or_1d(y)
        order = getattr(self, "order_", getattr(self, "levels_", None))
        order = _own_order(y) if order is None else order
        if order is None:
            return _numbers(given)
        if order.dtype.kind in "iuf" and len(ways := np.unique(np.sign(np.diff(1.0 * order)))) == 1:
            # The numbers only rise or only fall, so any other number has its place among them.
            # A file gives its levels as text.
            return ways[0] * pd.to_numeric(given).astype(float)
        return _places(given, order)

    def _solve(self, X: Floats, pairs: Ints) -> None:
        """Each pair is given in both orders at half the cost, so that a constant cannot help."""
        used, places = np.unique(pairs, return_inverse=True)
        both = np.vstack([places.reshape(-1, 2), places.reshape(-1, 2)[:, ::-1]]).astype(float)
        data = LabelledSet.of(both, np.repeat([0, 1], len(pairs)), 2)
        learner = OnPairs(as_learner(usual_learner(self.learner, X)), X[used])
        cost = self.C * len(used) / len(both)
        plan = plan_of(self, C=cost, learner=learner, learn_code=False)
        with one_thread():
            trace = solve(data, plan, Model.start(_CODE))
        last = trace[-1]
        terms = [(batch, w) for batch, w in last.model.terms() if isinstance(batch, Differences)]
        self.model_ = replace(
            last.model,
            batches=tuple(batch.inner for batch, _ in terms),
            weights=np.vstack([np.zeros((0, 1)), *(weights for _, weights in terms)]),
        )
        leads = self.model_.embed(X)[:, 0][pairs] @ [1, -1]
        slack = 2 * cost * np.maximum(1 - leads, 0).sum()
        self.objective_, self.stop_reason_ = float(self.model_.alpha.sum() + slack), last.reason
        warn_if_unfinished(trace)


def _own_order(y: Any) -> NDArray[Any] | None:
    """That of an ordered categorical."""
    is_ordered = getattr(getattr(y, "dtype", None), "ordered", False)
    return np.array(list(y.dtype.categories)) if is_ordered else None


def _numbers(given: NDArray[Any]) -> Floats:
    if any(isinstance(level, str) for level in given.tolist()):
        raise ValueError("Names have no order of their own. Give levels, from lowest to highest.")
    return given.astype(float)


def _places(given: NDArray[Any], levels: NDArray[Any]) -> Ints:
    """A level that is a number also answers to its name, as a file gives it."""
    place = {name_of(level): number for number, level in enumerate(levels.tolist())}
    place |= {level: number for number, level in enumerate(levels.tolist())}
    if strangers := dict.fromkeys(one for one in given.tolist() if one not in place):
        raise ValueError(f"y has {listed(map(repr, strangers))}, which the levels lack.")
    return np.array([place[one] for one in given.tolist()])


def level_pairs(places: Ints, most: int, rng: np.random.Generator) -> Ints:
    """Pairs are numbered by their better row, so that a sample needs no list of them all."""
    order = np.argsort(places, kind="stable")
    n_lower = np.searchsorted(places[order], places[order])
    ends = np.cumsum(n_lower)
    numbers = np.arange(ends[-1]) if ends[-1] <= most else rng.choice(ends[-1], most, replace=False)
    better = np.searchsorted(ends, numbers, side="right")
    return np.c_[order[better], order[numbers - (ends - n_lower)[better]]]


def level_thresholds(values: Floats, places: Ints) -> Floats:
    """Each has the fewest rows on its wrong side. Together they give the least absolute error."""
    distinct, at = np.unique(values, return_inverse=True)
    cuts = np.r_[distinct[0] - 1, (distinct[1:] + distinct[:-1]) / 2, distinct[-1] + 1]
    thresholds = []
    for level in range(1, places.max() + 1):
        errors = np.r_[0, np.cumsum(np.bincount(at, np.where(places >= level, 1, -1)))]
        thresholds.append(cuts[errors.argmin()])
    return np.array(thresholds)
