"""PolycodeClassifierCV: tunes the learner families and blends them into one model."""

from __future__ import annotations

from typing import Any, Self

from numpy.typing import ArrayLike

from polycode.arrays import Seed
from polycode.estimators.blending import tuned_blend
from polycode.estimators.budget import Budget
from polycode.estimators.centres import class_means
from polycode.estimators.related_blend import related_blend
from polycode.estimators.relating import RelatingClassifier
from polycode.relations.class_relations import ClassRelations


class PolycodeClassifierCV(RelatingClassifier):
    """A classifier with no settings to tune.

    Its scores are s(x) = sum_f w_f s_f(x) over four learner families f: trees, ridges, RBF and
    linear. Three-fold cross-validation on the training rows chooses each family's C, along a
    warm path, and then the weights w_f with the least log loss, so that softmax(s) is calibrated.
    The families are fitted again to all rows and merged into one model with one code book.

    With `class_relations`, seen classes are hidden in turn to choose how firmly the relations are
    held. If some described classes have no rows, those trials also choose the families, which then
    include two of nearest centres, and the offset that is added to those classes' scores.

    Parameters
    ----------
    random_state : int, Generator or RandomState, optional
        The same seed gives the same model, for any `n_jobs`.
    n_jobs : int, optional
        The number of fits to run at once, through joblib. -1 uses every core.
    class_weight : dict or "balanced", optional
        Multiplies the weight of the rows of each class.
    class_relations : ClassRelations, optional
        What is known about the classes. Described classes need no rows.
    max_time : float, optional
        Seconds after which the fits that have ended are blended. Ctrl-C does the same.
    verbose : bool, default=False
        Report each fit on standard error.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    unseen_classes_ : ndarray
        Those of `classes_` that have a description and no rows.
    relations_report_ : RelationsReport
        With relations: their `verdict`, the `unseen_recall` to expect, and the `seen_recall`
        beside `seen_recall_alone`. Printing it gives a few sentences.
    kernel_, unseen_offset_
        With relations: the chosen `strength` and attributes' `weights`, and the chosen offset.
    code_book_ : ndarray of shape (n_classes, code_length)
        The length is n_classes - 1, and at most 256.
    alpha_ : ndarray of shape (n_hypotheses,)
    families_ : dict
        For each family: the chosen "C", its "weight" in the blend (the weights add up to 1), and
        its cross-validated "log_loss" alone.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = PolycodeClassifierCV(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 101]]), model.code_book_.shape
    (array([0, 1, 2]), (3, 2))
    """

    # The app sets this on a model that stands in until the whole fit has ended.
    _is_quick = False

    def __init__(
        self,
        random_state: Seed = None,
        n_jobs: int | None = None,
        *,
        class_weight: dict[Any, float] | str | None = None,
        class_relations: ClassRelations | None = None,
        max_time: float | None = None,
        verbose: bool = False,
    ) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.class_weight = class_weight
        self.class_relations = class_relations
        self.max_time = max_time
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Tune the learner families, and blend them.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array of shape (m,)
            Each row's class.
        sample_weight : array of shape (m,), optional
            Only the ratios of weights matter. Whole numbers count as copies of a row. Copies stay
            in one fold, unless chance can explain them. To stress a class, use `class_weight`.
        """
        budget = Budget(self.n_jobs, self.max_time, self.verbose)
        sample = self._training_rows(X, y, sample_weight, self.class_weight)
        prior = self._prior()
        related = prior and related_blend(
            sample, prior, self.random_state, budget, quick=self._is_quick
        )
        blend = related or tuned_blend(sample, self.random_state, budget)
        self.families_, self.temperature_ = blend.families, 1.0
        self.centres_ = class_means(blend.model.embed, sample)
        self.model_ = blend.model
        if prior and related:
            self._relate(prior, related.settings, related.report, related.offset)
        budget.warn_if_spent()
        return self
