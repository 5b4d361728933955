"""CodeMap: a picture of how the classes relate, on which any row has a place."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from polycode.arrays import (
    Bools,
    Floats,
    Ints,
    Matrix,
    Seed,
    dense_view,
    generator,
    is_sparse,
    stays_sparse,
)
from polycode.codes.class_map import ClassMap
from polycode.codes.families import family_names
from polycode.codes.label_doubt import label_doubt
from polycode.codes.predictions import Changes, Predictions, inseparable_pairs
from polycode.estimators.base import CodeEstimator, CodeTransformer
from polycode.estimators.classifier import PolycodeClassifier
from polycode.estimators.fitting.log_loss import LabelLogLoss, PairLogLoss
from polycode.estimators.inputs.grades import named_grades
from polycode.estimators.inputs.params import begin_fit
from polycode.estimators.inputs.predictions import checked_code, checked_models
from polycode.estimators.inputs.rows import (
    checked_rows,
    fit_with_groups,
    numbered_labels,
    sparse_rows,
    strata_of,
    takes_sparse,
)
from polycode.estimators.ranker import PolycodeRanker
from polycode.estimators.unseen.classes import unseen_mixtures
from polycode.learners.scikit import seeded
from polycode.names import name_of
from polycode.solver.graded import membership, pair_counts
from polycode.splitting.copies import row_digests
from polycode.splitting.grouping import Grouping, checked_groups
from polycode.splitting.splitter import NO_FOLD, Splitter, places_in_class, shuffled_by_class
from polycode.tables import SparseTable, as_pandas

if TYPE_CHECKING:
    from polycode.data.reading.files import FileSource

_FOLDS = 2
# More rows than this hardly change the map, so the folds' fits take no more.
_MOST_ROWS, _LEAST_OF_A_CLASS = 20_000, 20


class CodeMap(CodeTransformer):
    """A two-dimensional code in which confused classes lie close, with a place for any row.

    The words follow how much each class's rows score for the other classes, in a two-fold
    cross-validation of the estimator, and how near they lie to those classes' rows. A row is drawn
    in the cell of the class that the estimator predicts. There, it lies towards its rival if it is
    doubtful, and among the rows that it resembles.

    Parameters
    ----------
    estimator : classifier or ranker, optional
        Any scikit-learn classifier with `predict_proba` or `decision_function`, or a polycode
        ranker. By default it is `PolycodeClassifier`, or `PolycodeRanker` for grades.
    random_state : int, Generator or RandomState, optional
        The same seed gives the same map. It also seeds an estimator that has no seed of its own.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    words_ : ndarray of shape (n_classes, 2)
    estimator_ : estimator
        It is fitted to all rows.
    confusion_ : ndarray of shape (n_classes, n_classes)
        Out-of-fold counts, with true classes down and predicted ones across.
    support_ : ndarray of shape (n_classes, n_classes)
        For each pair, the share of resamples in which the two classes were close. It is 0 if
        chance could have made them as close.
    neighbours_ : list of (class, class, support)
        Each class with its nearest on the map. Trust a pair whose support is 0.8 or more.
    torn_pairs_ : list of (class, class)
        Confused pairs that are close in the data, and that the plane could not keep together.
    inseparable_pairs_ : list of (class, class)
        Pairs between which the model hardly beats a coin.
    families_ : dict
        Among more than 30 classes, groups that are alike, each under a name from its members.
    never_confused_ : ndarray
        The classes that were never confused with any other. Their places say little.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> chart = CodeMap(random_state=0).fit(X, y)
    >>> chart.words_.shape, chart.transform(X).shape, chart.neighbours_[0]
    ((3, 2), (150, 2), (1, 2, 1.0))
    """

    classes_: NDArray[Any]
    # Only from predictions.
    predictions_: list[Predictions]
    label_doubt_: Floats
    changes_: list[tuple[Any, Any, int, int]]
    all_changes_: Changes
    _n_features_out = 2

    def __init__(self, estimator: Any = None, random_state: Seed = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit the estimator, and lay out the classes.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows, as numbers. For text or gaps, put a `TableEncoder` before the map.
        y : array of shape (m,), or array or DataFrame of shape (m, n_classes)
            Each row's class, or its grades as for `PolycodeRanker`.
        groups : array of shape (m,), optional
            As in `PolycodeClassifier.fit`.
        """
        begin_fit(self)
        rng = generator(self.random_state)
        rows, targets = self._checked(X, y)
        rows = SparseTable(rows) if is_sparse(rows) else rows
        view, is_graded = dense_view(rows), targets.ndim == 2
        seed = self.random_state if isinstance(self.random_state, int) else int(rng.integers(2**31))
        template = self._template(is_graded, seed)
        strata = strata_of(targets)
        grouping = Grouping.of(rows, strata, checked_groups(groups, rows.shape[0]))
        groups = np.arange(rows.shape[0]) if grouping.groups is None else grouping.groups
        labels = as_pandas(y) if is_graded else self.classes_[targets]
        self.estimator_ = fit_with_groups(clone(template), rows, labels, groups)

        labels = targets if is_graded else labels
        folds = Splitter(_FOLDS, rng).folds(strata, grouping.groups)
        is_used = _thinned(strata, rng) & (pair_counts(targets) > 0 if is_graded else True)
        scores = np.zeros((rows.shape[0], len(self.classes_)), dtype=np.float32)
        for fold in np.unique(folds):
            model, rest = self.estimator_, is_used & (folds != fold)
            if fold != NO_FOLD:
                # Thinning must not take a class's last row from the training rows.
                rest |= (folds != fold) & ~np.isin(strata, strata[rest])
                model = fit_with_groups(clone(template), rows[rest], labels[rest], groups[rest])
            scores[folds == fold] = self._scores(model, rows[folds == fold])

        targets, log_odds = targets[is_used], scores[is_used].astype(float)
        log_loss = (PairLogLoss if is_graded else LabelLogLoss)(targets, np.ones(len(targets)))
        self.temperature_ = log_loss.temperature(log_odds)
        belonging = membership(targets) if is_graded else np.eye(len(self.classes_))[targets]
        chart = ClassMap.fit(view[is_used], belonging, log_odds, folds[is_used], groups[is_used])
        self.training_digests_, firsts = np.unique(row_digests(rows), return_index=True)
        self.training_places_ = chart.placement(view, scores / self.temperature_)[firsts]
        if len(getattr(self.estimator_, "unseen_classes_", ())):
            chart = chart.with_classes(*unseen_mixtures(self.estimator_))
            self.classes_ = self.estimator_.classes_
        self.map_ = chart
        return self

    @classmethod
    def from_predictions(
        cls,
        y_true: ArrayLike,
        predicted: ArrayLike,
        classes: ArrayLike | None = None,
        random_state: Seed = None,
        *,
        other: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """The map of any model, from its predictions alone. Nothing is fitted.

        The map also gets `label_doubt_`, (m,): how likely each row's label is to be wrong.

        Parameters
        ----------
        y_true : array of shape (m,)
            Each row's label. The model should not have been trained on these rows.
        predicted : array of shape (m,), or array or DataFrame of shape (m, n_classes)
            Its predicted labels, or its probabilities or logits.
        classes : list, optional
            The classes, in the order of the columns. By default they are a DataFrame's column
            names, or else the sorted labels. Whole numbers may be places in this list.
        random_state : int, optional
            It is kept as a setting. This map draws nothing at random.
        other : like `predicted`, optional
            A second model's, for the same rows. Both then shape the map, and `changes_` lists
            (class, class, mended, made) for the pairs that it confuses clearly less or more.
        groups : array of shape (m,), optional
            Rows with the same value count as one piece of evidence.

        Examples
        --------
        >>> chart = CodeMap.from_predictions([*"aabbcc"], [*"ababcc"])
        >>> chart.confusion_[0].tolist(), chart.never_confused_.tolist()
        ([1.0, 1.0, 0.0], ['c'])
        """
        chart = cls(random_state=random_state)
        given = [predicted] if other is None else [predicted, other]
        chart.classes_, chart.predictions_ = checked_models(y_true, given, classes)
        numbers = checked_groups(groups, len(chart.predictions_[0].labels))
        chart.label_doubt_ = np.mean([label_doubt(one) for one in chart.predictions_], axis=0)
        if other is not None:
            names, changes = chart.classes_.tolist(), Changes.between(chart.predictions_, numbers)
            chart.all_changes_ = changes
            chart.changes_ = [
                (names[a], names[b], int(changes.mended[a, b]), int(changes.made[a, b]))
                for a, b in changes.clear_pairs
            ]
        chart.map_ = ClassMap.of_predictions(chart.predictions_, numbers)
        return chart

    @classmethod
    def from_code(
        cls,
        code: ArrayLike | FileSource,
        classes: ArrayLike | FileSource | None = None,
        random_state: Seed = None,
        *,
        tensor: str | None = None,
        on_side: bool | None = None,
    ) -> Self:
        """The map of a code, such as a network's last layer. It needs no rows.

        Words that point the same way from their mean lie close.

        Parameters
        ----------
        code : array or DataFrame of shape (n_classes, code_length), or a file
            A word in each row, for up to 2,000 classes. A file is .npy, .npz, safetensors or text.
        classes : list or file, optional
            Their names. By default they are the file's, a DataFrame's index, or numbers from 0.
        random_state : int, optional
            As in `from_predictions`.
        tensor : str, optional
            Which of the file's tensors is the code. By default it is the likeliest last layer.
        on_side : bool, optional
            Whether the words are the columns. For a file, this is by default worked out.
        """
        # The readers build on the estimators.
        from polycode.data.code_file import read_code
        from polycode.data.name_list import names_in_order
        from polycode.data.tensors import is_file

        given: Any = code
        names: Any = names_in_order(classes) if is_file(classes) else classes
        if is_file(code):
            found = read_code(given, names=names, tensor=tensor, on_side=on_side)
            given, is_numbered = found.words, found.names == (*map(str, range(len(found.names))),)
            names = names if names is not None or is_numbered else found.names
        elif tensor is not None:
            raise ValueError("A tensor was named, but the code is an array and not a file.")
        elif on_side:
            given = np.transpose(as_pandas(given))
        chart = cls(random_state=random_state)
        chart.classes_, words = checked_code(given, names)
        chart.map_ = ClassMap.of_code(words)
        return chart

    def transform(self, X: ArrayLike) -> Floats:
        """Each row's place on the map, (m, 2). Its nearest word is that of its predicted class.

        A training row is placed by the model from which it was held out, so that it looks no
        tidier than a new row would.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        check_is_fitted(self)
        if not hasattr(self, "estimator_"):
            raise ValueError("This map has no model that could score new rows. Use fit for that.")
        rows = checked_rows(self, X, reset=False)
        view = dense_view(sparse_rows(rows)) if self._keeps_sparse(rows) else rows
        places = self.map_.placement(view, self._scores(self.estimator_, rows) / self.temperature_)
        known = pd.Index(self.training_digests_).get_indexer(row_digests(rows))
        places[known >= 0] = self.training_places_[known[known >= 0]]
        return places

    def summary(self) -> str:
        """How far to trust the map, in a few sentences."""
        check_is_fitted(self)
        return " ".join(self.map_.summary([str(name) for name in self.classes_]))

    @property
    def words_(self) -> Floats:
        return self.map_.words

    @property
    def confusion_(self) -> Floats:
        return self.map_.confusion

    @property
    def support_(self) -> Floats:
        return self.map_.support

    @property
    def neighbours_(self) -> list[tuple[Any, Any, float]]:
        names = self.classes_.tolist()
        return [(names[a], names[b], float(self.support_[a, b])) for a, b in self.map_.neighbours]

    @property
    def torn_pairs_(self) -> list[tuple[Any, Any]]:
        names = self.classes_.tolist()
        return [(names[a], names[b]) for a, b in self.map_.torn]

    @property
    def inseparable_pairs_(self) -> list[tuple[Any, Any]]:
        names = self.classes_.tolist()
        return [(names[a], names[b]) for a, b in inseparable_pairs(self.confusion_)]

    @property
    def families_(self) -> dict[str, list[Any]]:
        if (families := self.map_.families) is None:
            return {}
        titles = family_names([*map(name_of, self.classes_)], families, self.map_.likeness)
        return {title: self.classes_[families == at].tolist() for at, title in enumerate(titles)}

    @property
    def never_confused_(self) -> NDArray[Any]:
        return self.classes_[self.map_.never_confused]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "map_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _keeps_sparse(self, X: Matrix) -> bool:
        if hasattr(self, "map_"):
            return bool(self.map_.placement.centres.shape[1] != self.n_features_in_)
        return stays_sparse(X) and takes_sparse(self.estimator)

    def _checked(self, X: ArrayLike, y: Any) -> tuple[Floats, NDArray[Any]]:
        """Set `classes_`, and return the rows with their class numbers or their grades."""
        y = as_pandas(y)
        shape = y.shape if hasattr(y, "shape") else np.asarray(y, dtype=object).shape
        if len(shape) == 2 and shape[1] > 1:
            rows = checked_rows(self, X, ensure_min_samples=2)
            self.classes_, grades = named_grades(y, rows.shape[0])
            return rows, grades
        rows, labels = checked_rows(self, X, y, ensure_min_samples=2)
        self.classes_, numbers = numbered_labels(labels)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class, and a map needs at least two.")
        return rows, numbers

    def _template(self, is_graded: bool, seed: int) -> Any:
        usual = PolycodeRanker() if is_graded else PolycodeClassifier()
        template = usual if self.estimator is None else clone(self.estimator)
        if not any(hasattr(template, name) for name in ("predict_proba", "decision_function")):
            raise ValueError("The estimator needs predict_proba or decision_function.")
        return seeded(template, seed)

    def _scores(self, model: Any, X: Floats) -> Floats:
        """In the order of `classes_`, with the top score where the model's prediction is."""
        if isinstance(model, CodeEstimator):
            scores = model.model_.scores(X)
            # The map is laid out before the classes with no rows are put on it.
            if len(model.classes_) > len(self.classes_):
                scores = scores[:, ~model.is_unseen_]
        elif hasattr(model, "predict_proba"):
            scores = np.log(np.asarray(model.predict_proba(X)) + 1e-3)
        else:
            scores = np.asarray(model.decision_function(X), dtype=float)
            scores = np.c_[-scores, scores] / 2 if scores.ndim == 1 else scores
        if scores.shape != (X.shape[0], len(self.classes_)):
            raise ValueError("The estimator must give one score for each class.")
        if not isinstance(model, CodeEstimator) and (predicted := model.predict(X)).ndim == 1:
            places = (predicted[:, None] == self.classes_).argmax(axis=1)
            scores[range(X.shape[0]), places] = scores.max(axis=1) + 1e-6
        return scores


def _thinned(strata: Ints, rng: np.random.Generator) -> Bools:
    order = shuffled_by_class(strata, rng)
    wanted = np.maximum(np.bincount(strata) * _MOST_ROWS / len(strata), _LEAST_OF_A_CLASS)
    return places_in_class(strata, order) < wanted[strata]
