"""What a fitted model can do, as any estimator with a code book, a classifier, or a ranker.

The estimators are dataclasses only for their `__init__`, which scikit-learn wants to do no more
than store the parameters.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from polycode.arrays import Bools, Floats, Ints, Matrix, Seed, score_blocks, stays_sparse
from polycode.estimators.fitting.cutoff import Cutoff
from polycode.estimators.fitting.log_loss import probabilities
from polycode.estimators.fitting.solve import Trace, warn_if_unfinished
from polycode.estimators.inputs.grades import checked_grades, column_names
from polycode.estimators.inputs.params import is_auto, with_learner_params, with_new_learner
from polycode.estimators.inputs.rows import checked_rows, checked_weights
from polycode.estimators.unseen import new_rows
from polycode.estimators.unseen.class_space import ClassSpace
from polycode.estimators.unseen.classes import add_class, is_unseen
from polycode.estimators.unseen.new_rows import Answer
from polycode.estimators.unseen.novelty import FALSE_ALARMS, Novelty
from polycode.estimators.unseen.report import RelationsReport
from polycode.estimators.unseen.words import WordRule
from polycode.learners import Linear, as_learner
from polycode.relations.class_relations import ClassRelations
from polycode.relations.prior import KernelSettings
from polycode.solver.graded import ranks_of, shares_in_order
from polycode.solver.model import Model


class PolycodeEstimator(BaseEstimator):
    """It takes sparse rows, and counts any learner's settings among its own."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, by name.

        Parameters
        ----------
        deep : bool, default=True
            Whether to add those of a learner that is given as an object.
        """
        return with_learner_params(super().get_params()) if deep else super().get_params(False)

    def set_params(self, **params: Any) -> Self:
        """Change some settings. `learner__width` works even if the learner is given as "rbf"."""
        return super().set_params(**with_new_learner(params, getattr(self, "learner", None)))

    def _new_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return checked_rows(self, X, reset=False)

    def _keeps_sparse(self, X: Matrix) -> bool:
        """A fitted model takes any sparse rows. One that tunes has no `learner`."""
        if hasattr(self, "model_"):
            return True
        learner = getattr(self, "learner", "auto")
        return stays_sparse(X) and (is_auto(learner) or as_learner(learner) == Linear())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class CodeTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, PolycodeEstimator):
    """Its `transform` has a column for each coordinate of the code."""

    @property
    def _n_features_out(self) -> int:
        return int(self.code_book_.shape[1])


class CodeEstimator(CodeTransformer):
    """A subclass's `fit` sets `model_` last, so that Ctrl-C leaves a whole fit or none."""

    classes_: NDArray[Any]
    model_: Model
    # Only in those that tune.
    families_: dict[str, dict[str, float]]

    @property
    def code_book_(self) -> Floats:
        return self.model_.code

    @property
    def alpha_(self) -> Floats:
        return self.model_.alpha

    def transform(self, X: ArrayLike) -> Floats:
        """The embedding f(x), (m, code_length).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        rows = self._new_rows(X)
        return self.model_.embed(rows)

    def _scores(self, X: ArrayLike) -> Floats:
        rows = self._new_rows(X)
        return self.model_.scores(rows)


@dataclass(eq=False, repr=False)
class SingleFit(CodeEstimator):
    """The settings that `PolycodeClassifier` and `PolycodeRanker` share, and the end of a fit."""

    C: float = 1.0
    _: KW_ONLY
    code_length: int | None = None
    code: str | ArrayLike = "data"
    learn_code: bool = True
    learner: Any = "auto"
    solver: str = "auto"
    norm: float = 2
    distance: str = "dot"
    metric: ArrayLike | None = None
    code_penalty: str = "l2"
    tol: float = 1e-3
    rescale: bool = True
    max_columns: int = 2000
    max_rounds: int = 20
    early_stopping: bool | str = "auto"
    max_time: float | None = None
    verbose: bool = False
    random_state: Seed = None

    def _keep(self, trace: Trace) -> None:
        last = trace[-1]
        self.trace_, self.objective_, self.stop_reason_ = trace, last.objective.total, last.reason
        self.model_ = last.model
        warn_if_unfinished(trace)


class CodeClassifier(ClassifierMixin, CodeEstimator):
    """`centres_` has the mean of f in each class."""

    temperature_: float
    centres_: Floats
    class_space_: ClassSpace
    novelty_: Novelty
    # These come with relations, or with an added class.
    is_unseen_: Bools
    relations_: ClassRelations
    kernel_: KernelSettings
    relations_report_: RelationsReport
    word_rule_: WordRule
    # Only after `adapt`.
    class_shares_: Floats

    @property
    def unseen_offset_(self) -> float:
        return self.word_rule_.offset

    @property
    def unseen_classes_(self) -> NDArray[Any]:
        return self.classes_[is_unseen(self)]

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores, (m, n_classes). With two classes, the second's less the first's, (m,).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the top score. A tie goes to the first in `classes_`.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        winners = [scores.argmax(axis=1) for _, scores in self._scores_in_blocks(self._new_rows(X))]
        return self.classes_[np.concatenate(winners)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """softmax(scores / temperature_), (m, n_classes).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        rows = self._new_rows(X)
        found = np.empty((rows.shape[0], len(self.classes_)))
        for block, scores in self._scores_in_blocks(rows):
            found[block] = probabilities(scores, self.temperature_)
        return found

    def add_class(
        self, name: Any, X: ArrayLike | None = None, *, relations: ClassRelations | None = None
    ) -> Self:
        """Give the fitted model one more class. f and the other classes' words stay as they are.

        A class that has no rows yet may be added again, with rows or with more of a description.

        Parameters
        ----------
        name : str or number
            The class, as `predict` should return it.
        X : array of shape (m, n_features), optional
            A few rows of that class.
        relations : ClassRelations, optional
            Its description. They are combined with the model's own, so one more row of the same
            table is enough.
        """
        check_is_fitted(self)
        add_class(self, name, None if X is None else self._new_rows(X), relations)
        return self

    def adapt(self, X: ArrayLike, answers: Iterable[Answer] = ()) -> Self:
        """A copy that has learned from these unlabelled rows. The model itself stays as it is.

        It estimates how common the classes with no rows are, and moves their words towards the rows
        that they attract, each along a new axis of the code. The other words stay. `class_shares_`
        has each class's estimated share of the rows, in the order of `classes_`.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows that are to be predicted, or others like them.
        answers : list of (row, class, bool), optional
            What is known: the number of a row in X, a class, and whether the row is of that class.
        """
        return cast(Self, new_rows.adapted(self, self._new_rows(X), answers))

    def questions(self, X: ArrayLike, answers: Iterable[Answer] = ()) -> list[tuple[int, Any]]:
        """For each class with no rows, the (row, class) whose answer would help `adapt` most.

        The class that is most in doubt comes first.

        Parameters
        ----------
        X, answers
            As in `adapt`. A row that has an answer is not asked about again.
        """
        return new_rows.questions(self, self._new_rows(X), list(answers))

    def score_samples(self, X: ArrayLike) -> Floats:
        """How much each row is like some known class, (m,). A usual new row has about 0.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        return new_rows.typicality(self, self._new_rows(X))

    def none_of_these(self, X: ArrayLike, false_alarms: float = FALSE_ALARMS) -> Bools:
        """Whether each row is like no known class, (m,).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        false_alarms : float in (0, 1), default=0.05
            The share of held-out rows, of the classes with rows, that would be flagged too.
        """
        if not 0 < false_alarms < 1:
            raise ValueError(f"false_alarms must be between 0 and 1; got {false_alarms!r}.")
        return self.score_samples(X) < self.novelty_.threshold(false_alarms)

    def _scores_in_blocks(self, rows: Floats) -> Iterator[tuple[slice, Floats]]:
        embedded = self.model_.embed(rows)
        for block in score_blocks(rows.shape[0], len(self.classes_)):
            yield block, self.model_.scores_at(embedded[block])


class CodeRanker(CodeEstimator):
    cutoff_: Cutoff

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores, (m, n_classes). Only their differences within a row have a meaning.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        return self._scores(X)

    def predict_ranks(self, X: ArrayLike) -> Ints:
        """Each class's place, (m, n_classes): 1 is best. A tie goes to the first in `classes_`.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        return ranks_of(self._scores(X))

    def predict_best(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the top score, (m,).

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        winners = self._scores(X).argmax(axis=1)
        return self.classes_[winners]

    def predict(self, X: ArrayLike) -> Ints:
        """The label sets as 0 and 1, (m, n_classes). Each is the top of its row's ranking.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        scores = self._scores(X)
        return self.cutoff_.sets(scores).astype(int)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of a row's differently graded pairs that are in order, averaged over rows.

        A tie counts half. For label sets this is 1 - ranking loss; for rankings, (1 + tau) / 2.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array or DataFrame of shape (m, n_classes)
            Grades: 0 is irrelevant, higher is better, and NaN is unknown.
        sample_weight : array of shape (m,), optional
            The weight of each row in the average.
        """
        scores = self._scores(X)
        grades = checked_grades(y, len(scores))
        if grades.shape != scores.shape:
            raise ValueError(f"y has {grades.shape[1]} classes; the model has {scores.shape[1]}.")
        names, classes = column_names(y), list(self.classes_)
        if names is not None and set(names) == set(classes):
            grades = grades[:, [list(names).index(name) for name in classes]]
        shares = shares_in_order(grades, scores)
        weights = checked_weights(sample_weight, len(scores)) * ~np.isnan(shares)
        return (
            float(np.average(np.nan_to_num(shares), weights=weights)) if weights.any() else np.nan
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.two_d_labels = True
        tags.target_tags.single_output = False
        return tags
