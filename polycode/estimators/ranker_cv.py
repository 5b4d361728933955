"""PolycodeRankerCV."""

from __future__ import annotations

from typing import Self

from numpy.typing import ArrayLike

from polycode.arrays import Seed
from polycode.estimators.blending import tuned_blend
from polycode.estimators.budget import Budget
from polycode.estimators.ranking import CodeRanker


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

    def __init__(
        self,
        random_state: Seed = None,
        n_jobs: int | None = None,
        *,
        rho: float = 0.5,
        max_time: float | None = None,
        verbose: bool = False,
    ) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.rho = rho
        self.max_time = max_time
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Tune the learner families, and blend them.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array or DataFrame of shape (m, n_classes)
            Grades: 0 is irrelevant, higher is better, and NaN is unknown.
        sample_weight : array of shape (m,), optional
            Only the ratios of weights matter.
        """
        budget = Budget(self.n_jobs, self.max_time, self.verbose)
        sample = self._training_rows(X, y, sample_weight, self.rho)
        blend = tuned_blend(sample, self.random_state, budget)
        self._fit_cutoff(blend.tested, blend.scores)
        self.families_, self.model_ = blend.families, blend.model
        budget.warn_if_spent()
        return self
