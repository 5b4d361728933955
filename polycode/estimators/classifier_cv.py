"""PolycodeClassifierCV: tunes the learner families and blends them into one model."""

from __future__ import annotations

from typing import Any, Self

from numpy.typing import ArrayLike

from polycode.arrays import Seed
from polycode.estimators.blending import tuned_blend
from polycode.estimators.classifying import CodeClassifier


class PolycodeClassifierCV(CodeClassifier):
    """A classifier with no settings to tune.

    Its scores are s(x) = sum_f w_f s_f(x) over four learner families f: trees, ridges, RBF and
    linear. Three-fold cross-validation on the training rows chooses each family's C, along a
    warm path, and then the weights w_f with the least log loss, so that softmax(s) is calibrated.
    The families are fitted again to all rows and merged into one model with one code book.

    Parameters
    ----------
    random_state : int, Generator or RandomState, optional
        The same seed gives the same model, for any `n_jobs`.
    n_jobs : int, optional
        The number of fits to run at once, through joblib. -1 uses every core.
    class_weight : dict or "balanced", optional
        Multiplies the weight of the rows of each class.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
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

    def __init__(
        self,
        random_state: Seed = None,
        n_jobs: int | None = None,
        *,
        class_weight: dict[Any, float] | str | None = None,
    ) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Tune the learner families, and blend them.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array of shape (m,)
            Each row's class.
        sample_weight : array of shape (m,), optional
            Only the ratios of weights matter. Whole numbers count as copies of a row, and copies
            can fall in different folds. To stress a class, use `class_weight`.
        """
        sample = self._training_rows(X, y, sample_weight, self.class_weight)
        blend = tuned_blend(sample, self.random_state, self.n_jobs)
        self.model_, self.families_, self.temperature_ = blend.model, blend.families, 1.0
        return self
