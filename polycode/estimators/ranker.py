"""The rankers: one that fits the settings it is given, and one that needs none."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from polycode.arrays import Floats, Seed, generator, is_sparse
from polycode.codes.likeness import best_classes
from polycode.codes.start import LONGEST_USUAL
from polycode.estimators.base import CodeRanker, SingleFit
from polycode.estimators.fitting.cutoff import Cutoff
from polycode.estimators.fitting.solve import solve
from polycode.estimators.fitting.training_set import GradedSet
from polycode.estimators.fitting.tuning import Family, tuned_blend
from polycode.estimators.inputs.params import begin_fit, is_auto, plan_of
from polycode.estimators.inputs.rows import graded_set
from polycode.estimators.runtime.budget import Budget
from polycode.estimators.runtime.memory import require_memory
from polycode.estimators.runtime.threads import one_thread
from polycode.estimators.runtime.warnings import warn
from polycode.learners import LEARNERS
from polycode.solver.graded import shares_in_order

# With more rows times classes, a full descent takes too long for a default.
_MOST_TO_SETTLE = 20_000
# Their sums keep rising beyond the rows, or add up in a corner that has none. Best first.
_EXTRAPOLATING = ("linear", "stumps")
# The share of pairs in order that the seen classes may lose for it.
_ALLOWANCE = 0.03


@dataclass(eq=False, repr=False, kw_only=True)
class PolycodeRanker(CodeRanker, SingleFit):
    """Learns to order the classes for each row, from grades: the paper's problem (9).

    It minimises J = sum_j alpha_j + sum_c ||t_c||^2 + C sum_i (xi_i + mean_p xi_ip). Here xi_i is
    how far row i's relevant classes fall short of beating its irrelevant ones by 1, and xi_ip is
    how far one pair p of its relevant classes falls short of being in order by rho.

    That covers label sets, graded relevance, rankings and ordered classes. A class can be learned
    although it is no row's best, from the rows to which it is relevant.

    Parameters
    ----------
    C : float, default=1.0
        The price of a unit of slack. Larger values fit the training rows more closely.
    rho : float, default=0.5
        The margin between relevant classes of different grades.
    learner : str, learner or classifier, default="auto"
        As in `PolycodeClassifier`. "auto" is "trees", unless some relevant class is no row's best.
        Trees cannot reach such a class, so it then tries "linear" and "stumps" on held-out rows.
    code_length, code, learn_code, solver, norm, distance, metric, code_penalty, tol, \
rescale, max_columns, max_rounds, early_stopping, max_time, verbose, random_state
        As in `PolycodeClassifier`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The column names of the grades, or else 0 to n_classes - 1.
    learner_ : str
        The family that "auto" took.
    code_book_, alpha_, objective_, trace_, stop_reason_
        As in `PolycodeClassifier`.

    Examples
    --------
    >>> X = [[0], [1], [2], [3], [4], [5]]
    >>> grades = [[2, 1, 0]] * 2 + [[0, 1, 0]] * 2 + [[0, 1, 2]] * 2
    >>> model = PolycodeRanker(C=10, learner="linear", random_state=0).fit(X, grades)
    >>> model.predict_ranks([[0], [5]])
    array([[1, 2, 3],
           [3, 2, 1]])
    >>> model.predict([[0], [5]])
    array([[1, 1, 0],
           [0, 1, 1]])
    """

    rho: float = 0.5

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Learn the code words and the embedding.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array or DataFrame of shape (m, n_classes)
            Grades: 0 is irrelevant, higher is better, and NaN is unknown.
            Only the order of a row's grades matters.
        sample_weight : array of shape (m,), optional
            Whole numbers count as copies of a row. Of other weights, only the ratios matter.
        groups : array of shape (m,), optional
            As in `PolycodeClassifier.fit`.
        """
        deadline = begin_fit(self)
        data = graded_set(self, X, y, sample_weight, groups)
        chosen = {}
        if is_auto(self.learner):
            self.learner_ = _chosen_learner(data, self.C, self.random_state)
            chosen = self._settings_for(self.learner_, data)
        plan = plan_of(self, deadline, **chosen)
        require_memory(plan.memory_needs(data))

        trace = solve(data, plan)
        self.cutoff_ = Cutoff.fit(trace[-1].model.scores(data.X), data.targets, data.weights)
        self._keep(trace)
        return self

    def _settings_for(self, learner: str, data: GradedSet) -> dict[str, Any]:
        """The learner that "auto" took, and what suits it among the settings left open."""
        chosen: dict[str, Any] = {"learner": learner}
        n_rows, n_classes = data.targets.shape
        if is_sparse(data.X):
            return chosen
        if learner != "trees" and self.early_stopping == "auto":
            chosen["early_stopping"] = n_rows * n_classes > _MOST_TO_SETTLE
        is_open = self.code_length is None and self.metric is None and isinstance(self.code, str)
        if learner == "linear" and is_open and self.code == "data":
            # A linear f spans no more dimensions than the rows do. A longer code would let the
            # missing class's word stray where f never goes.
            chosen["code_length"] = min(n_classes - 1, max(data.X.shape[1], 2), LONGEST_USUAL)
        return chosen

    def staged_decision_function(self, X: ArrayLike) -> Iterator[Floats]:
        """Yield the scores of each step in `trace_`. The last are those of `decision_function`.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        rows = self._new_rows(X)
        for step in self.trace_:
            yield step.model.scores(rows)


@dataclass(eq=False, repr=False)
class PolycodeRankerCV(CodeRanker):
    """A ranker with no settings to tune.

    It tunes and blends the learner families as `PolycodeClassifierCV` does. Its log loss is that
    of each ordered pair of classes, so expit(s_a - s_b) estimates the chance that a is graded
    above b, given that their grades differ.

    Parameters
    ----------
    random_state, n_jobs
        As in `PolycodeClassifierCV`.
    rho : float, default=0.5
        The margin between relevant classes of different grades.
    max_time : float, optional
        Seconds after which the fits that have ended are blended. Ctrl-C does the same.
    verbose : bool, default=False
        Report each fit on standard error.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The column names of the grades, or else 0 to n_classes - 1.
    code_book_, alpha_, families_
        As in `PolycodeClassifierCV`.

    Examples
    --------
    >>> from sklearn.datasets import make_multilabel_classification
    >>> X, Y = make_multilabel_classification(n_classes=3, n_labels=1, random_state=0)
    >>> some = Y.any(axis=1) & ~Y.all(axis=1)
    >>> PolycodeRankerCV(random_state=0).fit(X[some], Y[some]).predict(X).shape
    (100, 3)
    """

    random_state: Seed = None
    n_jobs: int | None = None
    _: KW_ONLY
    rho: float = 0.5
    max_time: float | None = None
    verbose: bool = False

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Tune the learner families, and blend them.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array or DataFrame of shape (m, n_classes)
            Grades: 0 is irrelevant, higher is better, and NaN is unknown.
        sample_weight : array of shape (m,), optional
            Only the ratios of weights matter.
        groups : array of shape (m,), optional
            As in `PolycodeClassifier.fit`.
        """
        begin_fit(self)
        budget = Budget(self.n_jobs, self.max_time, self.verbose)
        data = graded_set(self, X, y, sample_weight, groups)
        blend = tuned_blend(data, self.random_state, budget)
        tested, scores = blend.held
        self.cutoff_ = Cutoff.fit(scores, tested.targets, tested.weights)
        self.families_, self.model_ = blend.families, blend.model
        budget.warn_if_spent()
        return self


def _chosen_learner(data: GradedSet, C: float, random_state: Seed) -> str:
    """Trees, unless a class is relevant to some rows and the best of none.

    Then it is the first that can reach that class, and orders held-out rows nearly as well.
    """
    if is_sparse(data.X):
        return "linear"
    if not np.any((data.targets > 0).any(axis=0) & ~best_classes(data.targets).any(axis=0)):
        return "trees"
    rng = generator(random_state)
    seed, folds = int(rng.integers(2**31)), data.folds(rng)
    if not folds:
        return _EXTRAPOLATING[0]
    tested = data.scaled(folds[0])

    def shares(name: str) -> Floats:
        family = Family(LEARNERS[name], (C,), max_passes=3)
        with one_thread():
            return shares_in_order(tested.targets, family.fit_fold(data, folds[0], seed)[1][0])

    by_trees = shares("trees")
    for name in _EXTRAPOLATING:
        losses = by_trees - shares(name)
        noise = losses.std() / len(losses) ** 0.5
        if np.average(losses, weights=tested.weights) <= _ALLOWANCE + noise:
            return name
    warn(
        "Some class is no row's best, and trees will seldom put it first. They were kept, because "
        "the learners that can reach such a class ordered the others much worse."
    )
    return "trees"
