"""CodeOnlyClassifier: the code step alone, over an embedding that is given."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted

from polycode.arrays import Floats, Matrix, Standardiser, dense, large_offsets, stays_sparse
from polycode.estimators.base import CodeClassifier
from polycode.estimators.fitting.training_set import HeldOut, LabelledSet
from polycode.estimators.inputs.params import begin_fit
from polycode.estimators.inputs.rows import labelled_set, merged_rows, takes_sparse
from polycode.estimators.runtime.threads import threads_for
from polycode.estimators.unseen.new_rows import describe_classes
from polycode.learners.linear import Features, Linear
from polycode.solver.code_step import code_step
from polycode.solver.distances import Distance
from polycode.solver.model import Model
from polycode.solver.problem import Problem, Settings

_OUTPUTS = ("transform", "decision_function", "predict_proba")
# In preferences times code length. An interior-point method needs some seconds for this many.
_LARGEST_PROGRAM = 100_000
_TIGHT = 1e-3


@dataclass(eq=False, repr=False)
class CodeOnlyClassifier(CodeClassifier):
    """Learns the code words for a fixed embedding f, as Crammer and Singer do: the paper's (5).

    It minimises sum_c ||t_c||^2 + C sum_i xi_i, with the scores t_c . f(x). Nothing scales f or
    adds a constant to it. Only a coordinate that lies very far from 0, such as a time, is centred.

    Parameters
    ----------
    embedding : estimator, optional
        f is its `transform`, or else its `decision_function` or `predict_proba`. A fitted one is
        used as it is, and any other is first fitted to the same rows. Cloning forgets a fit, so
        for cross-validation wrap a fitted one in `FrozenEstimator`. By default f(x) = x.
    C : float, default=1.0
        The price of a unit of slack.
    code_penalty : {"l2", "l1"}, default="l2"
        "l1" takes the sum of the entries' magnitudes, which makes the code sparse.
    tol : float, default=1e-3
        The tolerance for liblinear, which solves a large "l2" program, or any if this is raised.
        0.1 is far quicker, and predicts about as well.

    Attributes
    ----------
    classes_, code_book_, embedding_, temperature_
    objective_ : float
        The code's penalty plus the cost of the slack.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = load_iris(return_X_y=True)
    >>> CodeOnlyClassifier(GaussianNB().fit(X, y)).fit(X, y).code_book_.argmax(axis=1)
    array([0, 1, 2])
    """

    embedding: Any = None
    _: KW_ONLY
    C: float = 1.0
    code_penalty: str = "l2"
    tol: float = _TIGHT

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the code words.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array of shape (m,)
            Each row's class.
        sample_weight : array of shape (m,), optional
            They apply to the code alone, and not to a fit of the embedding.
        """
        begin_fit(self)
        given = labelled_set(self, X, y, sample_weight)
        self.embedding_ = self._fitted_embedding(X, y)
        rows, labels, weights, copies, _ = merged_rows(
            self._embedded(given.X), given.targets, given.weights, np.arange(len(given.targets))
        )
        offsets = large_offsets(rows)
        data = LabelledSet(rows - offsets, labels, weights, copies, given.n_classes)

        problem = replace(data.problem(self.C, Linear(), 0), code_penalty=self.code_penalty)
        with threads_for(len(rows)):
            model = self._solved(problem, data)
            objective = problem.objective(model, data.X)
        self.objective_ = objective.code + objective.slack
        self.temperature_ = data.log_loss().temperature(model.scores_at(data.X))
        model, data = replace(model, batches=(_centred(offsets),)), replace(data, X=rows)
        describe_classes(self, data, model, HeldOut(data, model.scores(rows) / self.temperature_))
        self.model_ = model
        return self

    def _solved(self, problem: Problem, data: LabelledSet) -> Model:
        """The model with the best code, whose f gives the rows as they are."""
        length = data.X.shape[1]
        code, identity = np.zeros((data.n_classes, length)), _centred(np.zeros(length))
        start = Model(code, (identity,), np.eye(length), 2, Distance.DOT)
        is_large = len(problem.preferences) * length > _LARGEST_PROGRAM
        if self.code_penalty == "l2" and (self.tol > _TIGHT or is_large):
            return start.with_code(_by_liblinear(data, self.C, self.tol))
        return code_step(problem, start, Settings())

    def _keeps_sparse(self, X: Matrix) -> bool:
        embedding = getattr(self, "embedding_", self.embedding)
        return embedding is not None and stays_sparse(X) and takes_sparse(embedding)

    def _new_rows(self, X: ArrayLike) -> Floats:
        return self._embedded(super()._new_rows(X))

    def _fitted_embedding(self, X: ArrayLike, y: ArrayLike) -> Any:
        if self.embedding is None:
            return None
        has_output = any(hasattr(self.embedding, name) for name in _OUTPUTS)
        if not (has_output and hasattr(self.embedding, "fit")):
            raise ValueError(f"embedding must be an estimator with one of {', '.join(_OUTPUTS)}.")
        try:
            check_is_fitted(self.embedding)
        except NotFittedError:
            return clone(self.embedding).fit(X, y)
        return self.embedding

    def _embedded(self, rows: Floats) -> Floats:
        if self.embedding_ is None:
            return rows
        output = next(name for name in _OUTPUTS if hasattr(self.embedding_, name))
        if (names := getattr(self.embedding_, "feature_names_in_", None)) is not None:
            rows = pd.DataFrame(dense(rows), columns=getattr(self, "feature_names_in_", names))
        values = getattr(self.embedding_, output)(rows)
        return np.asarray(dense(values), dtype=float).reshape(rows.shape[0], -1)


def _centred(offsets: Floats) -> Features:
    return Features(Standardiser(offsets, np.ones(len(offsets))), np.arange(len(offsets)))


def _by_liblinear(data: LabelledSet, C: float, tol: float) -> Floats:
    """The same program but for a factor of 2: less exactly, and far sooner when it is large."""
    machine = LinearSVC(
        C=C / 2,
        multi_class="crammer_singer",
        fit_intercept=False,
        tol=tol,
        max_iter=100_000,
        random_state=0,
    )
    words = machine.fit(data.X, data.targets, data.weights).coef_
    return np.vstack([-words, words]) / 2 if data.n_classes == 2 else words
