"""ClassicCodeClassifier: output coding as it was before codes were learned."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone, is_classifier
from sklearn.tree import DecisionTreeClassifier

from polycode.arrays import Floats, Matrix, Seed, generator, large_offsets, stays_sparse
from polycode.codes.decoding import decoded, word_losses
from polycode.codes.designs import design_code
from polycode.codes.start import checked_code
from polycode.estimators.base import CodeTransformer
from polycode.estimators.inputs.params import begin_fit, code_in_order
from polycode.estimators.inputs.rows import checked_rows, numbered_labels, takes_sparse
from polycode.learners.scikit import seeded


@dataclass(eq=False, repr=False)
class ClassicCodeClassifier(ClassifierMixin, CodeTransformer):
    """Trains one two-class learner for each column of a fixed code, and decodes their answers.

    Class c's loss is sum_j L(T_cj f_j(x)), where f_j is the margin of column j's learner. The
    least loss wins. A tie goes to the greater confidence T_c . f(x), then to the commoner class.

    Parameters
    ----------
    estimator : classifier, optional
        Cloned for each column. By default a decision tree. Its margin is its `decision_function`,
        or else 2 p - 1 from `predict_proba`, or else its answer.
    code : str or array of shape (n_classes, code_length), default="dense-random"
        A kind of `design_code`, or entries of +1, -1 and 0 in the order of `classes_` or in a
        table indexed by class. A column's learner does not see the classes that have 0 there.
    code_length : int, optional
        By default the design's own.
    decoding : {"hamming", "hinge", "exponential", "logistic"}, default="hamming"
        The loss L. Hamming counts wrong signs, and a half for each 0.
    n_jobs : int, optional
        The number of columns to train at once.
    random_state : int, Generator or RandomState, optional
        Seeds a random code, and learners that have no seed of their own.

    Attributes
    ----------
    classes_, code_book_, estimators_, class_prior_

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> ClassicCodeClassifier(code="all-pairs", random_state=0).fit(X, y).predict(X[[0, 50, 100]])
    array([0, 1, 2])
    """

    estimator: Any = None
    _: KW_ONLY
    code: str | ArrayLike = "dense-random"
    code_length: int | None = None
    decoding: str = "hamming"
    n_jobs: int | None = None
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train a learner for each column of the code.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array of shape (m,)
            Each row's class.
        """
        begin_fit(self)
        learner = DecisionTreeClassifier() if self.estimator is None else self.estimator
        if not (isinstance(learner, BaseEstimator) and is_classifier(learner)):
            raise ValueError(f"estimator must be a scikit-learn classifier; got {learner!r}.")
        rows, targets = checked_rows(self, X, y)
        self.classes_, labels = numbered_labels(targets)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class; at least two classes are needed.")
        rng, self._offsets = generator(self.random_state), large_offsets(rows)
        rows = self._shifted(rows)
        self.code_book_ = self._code(rng)
        self.class_prior_ = np.bincount(labels) / len(labels)
        seeds = [int(rng.integers(2**31)) for _ in self.code_book_.T]
        self.estimators_ = Parallel(self.n_jobs)(
            delayed(_trained)(learner, rows, column[labels], seed)
            for column, seed in zip(self.code_book_.T, seeds, strict=True)
        )
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The learners' margins, (m, code_length).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        return self._margins(X)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Minus each class's loss, (m, n_classes); for two classes, the second's less the first's.

        A class that wins a tie is raised by the least amount that shows.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        losses, winners = self._decode(X)
        scores, rows = -losses, np.arange(len(losses))
        tied = (scores >= scores[rows, winners, None]).sum(axis=1) > 1
        scores[rows[tied], winners[tied]] = np.nextafter(scores[tied].max(axis=1), np.inf)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class whose word has the least loss, (m,).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        winners = self._decode(X)[1]
        return self.classes_[winners]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "estimators_")

    def _keeps_sparse(self, X: Matrix) -> bool:
        is_shifted = hasattr(self, "estimators_") and self._offsets.any()
        return stays_sparse(X) and takes_sparse(self.estimator) and not is_shifted

    def _shifted(self, rows: Floats) -> Floats:
        return rows - self._offsets if self._offsets.any() else rows

    def _margins(self, X: ArrayLike) -> Floats:
        rows = self._shifted(self._new_rows(X))
        return np.column_stack([_margin(learner, rows) for learner in self.estimators_])

    def _decode(self, X: ArrayLike) -> tuple[Floats, NDArray[Any]]:
        margins = self._margins(X)
        losses = word_losses(self.code_book_, margins, self.decoding)
        return losses, decoded(self.code_book_, margins, losses, self.class_prior_)

    def _code(self, rng: np.random.Generator) -> Floats:
        if isinstance(self.code, str):
            code = design_code(self.code, len(self.classes_), self.code_length, rng)
        else:
            words = code_in_order(self.code, self.classes_)
            code = checked_code(words, len(self.classes_), self.code_length)
        if not np.isin(code, (-1, 0, 1)).all():
            raise ValueError(
                "Classic output coding needs a code of +1, -1 and 0. For real-valued words, use "
                "PolycodeClassifier."
            )
        if (one_sided := np.ptp(code, axis=0) < 2).any():
            raise ValueError(
                f"Column {one_sided.argmax()} of the code lacks +1 or -1, so it has nothing to "
                "learn. For a code of 0 and 1, pass 2 * code - 1."
            )
        return code


def _trained(learner: Any, X: Floats, signs: Floats, seed: int) -> Any:
    return seeded(clone(learner), seed).fit(X[signs != 0], signs[signs != 0].astype(int))


def _margin(learner: Any, X: Floats) -> Floats:
    if hasattr(learner, "decision_function"):
        return np.ravel(learner.decision_function(X))
    if hasattr(learner, "predict_proba"):
        return 2 * learner.predict_proba(X)[:, 1] - 1
    return learner.predict(X).astype(float)
