"""What the public figures need to know of any fitted model, and of the rows that they show."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from polycode.arrays import Bools, Floats, Ints
from polycode.checks import listed
from polycode.codes.likeness import best_classes, representative_rows
from polycode.estimators.base import CodeEstimator, CodeRanker
from polycode.estimators.code_map import CodeMap
from polycode.estimators.inputs.grades import checked_grades, column_names
from polycode.estimators.inputs.rows import checked_rows, dense_rows
from polycode.estimators.ordinal import PolycodeOrdinalRegressor
from polycode.names import name_of
from polycode.plot.palette import class_marker, styles_of
from polycode.plot.parts import Trace, scatter, shown
from polycode.tables import as_pandas

MOST_DRAWN = 4000


@dataclass(frozen=True, eq=False)
class FittedModel:
    """An `estimator`, and the `transformers` that a row passes before it."""

    transformers: tuple[Any, ...]
    estimator: Any

    @classmethod
    def of(cls, model: Any) -> FittedModel:
        """It looks inside pipelines and searches."""
        transformers: list[Any] = []
        while isinstance(model, Pipeline) or hasattr(model, "best_estimator_"):
            if isinstance(model, Pipeline):
                transformers += [step for _, step in model.steps[:-1]]
            model = model[-1] if isinstance(model, Pipeline) else model.best_estimator_
        check_is_fitted(model)
        if not (hasattr(model, "classes_") or isinstance(model, PolycodeOrdinalRegressor)):
            raise ValueError(f"A {type(model).__name__} has no classes, so it cannot be drawn.")
        # Samplers, as imbalanced-learn's pipelines hold, act only in training.
        return cls(tuple(step for step in transformers if hasattr(step, "transform")), model)

    @property
    def predictor(self) -> Any:
        """The estimator, or the one that a map holds."""
        estimator = self.estimator
        return estimator.estimator_ if isinstance(estimator, CodeMap) else estimator

    @cached_property
    def names(self) -> list[str]:
        estimator = self.estimator
        if not isinstance(estimator, PolycodeOrdinalRegressor):
            if np.ndim(estimator.classes_[0]):
                raise ValueError("This model predicts several targets. Only one can be drawn.")
            return class_names(estimator.classes_)
        if not hasattr(estimator, "levels_"):
            raise ValueError("This model was fitted to pairs, so it has no classes to draw.")
        return class_names(estimator.levels_)

    def encoded(self, X: Any) -> Any:
        for transformer in self.transformers:
            X = transformer.transform(X)
        return X

    def inputs(self, X: Any) -> Any:
        """The rows as the `predictor` takes them."""
        rows = self.encoded(X)
        is_map = isinstance(self.estimator, CodeMap)
        return checked_rows(self.estimator, rows, reset=False) if is_map else rows

    def winners(self, X: Any) -> Ints:
        """The place in `names` of each row's predicted class."""
        predictor, rows = self.predictor, self.inputs(X)
        is_ranker = isinstance(predictor, CodeRanker)
        predicted = np.asarray((predictor.predict_best if is_ranker else predictor.predict)(rows))
        if predicted.ndim > 1 and predicted.shape[1] > 1:
            raise ValueError("This model predicts several targets. Only one can be drawn.")
        return pd.Index(self.names).get_indexer(class_names(predicted.ravel()))

    def probabilities(self, X: Any) -> Floats | None:
        if not hasattr(self.predictor, "predict_proba"):
            return None
        return np.asarray(self.predictor.predict_proba(self.inputs(X)), dtype=float)

    def scores(self, X: Any) -> Floats:
        """A score for each class, (m, k), of which the predicted class's is the highest."""
        predictor, rows, k = self.predictor, self.inputs(X), len(self.names)
        if isinstance(predictor, CodeEstimator):
            return predictor.model_.scores_at(np.asarray(predictor.transform(rows)))
        winners = self.winners(X)
        if isinstance(predictor, PolycodeOrdinalRegressor):
            # Neighbouring levels tie at the threshold between them.
            leads = predictor.decision_function(rows)[:, None] - predictor.thresholds_
            scores = np.c_[np.zeros(len(leads)), np.cumsum(np.clip(leads, -1e3, 1e3), axis=1)]
        elif hasattr(predictor, "predict_proba"):
            scores = np.log(np.asarray(predictor.predict_proba(rows)) + 1e-3)
        elif hasattr(predictor, "decision_function"):
            scores = np.array(predictor.decision_function(rows), dtype=float)
            scores = np.c_[-scores, scores] / 2 if scores.ndim == 1 else scores
        else:
            scores = np.eye(k)[winners]
        # Such as an SVC's scores for pairs of classes.
        if scores.shape[1] != k:
            scores = np.eye(k)[winners]
        scores[range(len(scores)), winners] = scores.max(axis=1) + 1e-9
        return scores


@dataclass(frozen=True, eq=False)
class LabelledTable:
    """`names` are the model's classes, and then any others that `y` has.

    `own`, (m, n_names), marks a row's class, or each of its best classes. A class that is
    never the best has as `kin` the rows that give it its highest grade. Not all rows are `drawn`.
    """

    X: Any
    names: list[str]
    own: Bools
    kin: Bools
    drawn: Ints

    @classmethod
    def of(cls, model: FittedModel, X: Any, y: Any, *, is_raw: bool = False) -> LabelledTable:
        """If X `is_raw`, it may be whatever the model takes, such as a list of texts."""
        X, y = raw_rows(X) if is_raw else checked_table(X), as_pandas(y)
        if y is None:
            raise ValueError("y is needed, to give each row the colour of its class.")
        if (grades := grades_in(y, X.shape[0])) is not None:
            columns = column_names(y)
            given = model.names if columns is None else class_names(columns)
            if len(given) != grades.shape[1]:
                raise ValueError(f"y must have a column for each of the {len(given)} classes.")
            belongs, known = best_classes(grades), np.nan_to_num(grades)
            is_kin = (known == known.max(axis=0)) & (known > 0) & ~belongs.any(axis=0)
        else:
            if pd.isna(labels := np.ravel(np.asarray(y, dtype=object))).any():
                raise ValueError("y has gaps. Leave out the rows that have no class.")
            numbers, distinct = pd.factorize(np.array(class_names(labels), dtype=object))
            given, belongs = [*distinct], numbers[:, None] == np.arange(len(distinct))
            is_kin = np.zeros_like(belongs)
        if not {*given} & {*model.names}:
            raise ValueError(
                f"y has none of the model's classes. It has {listed(map(repr, given), 4)}, and "
                f"the model has {listed(map(repr, model.names), 4)}."
            )
        names = [*dict.fromkeys([*model.names, *given])]
        own, kin = np.zeros((2, X.shape[0], len(names)), dtype=bool)
        places = pd.Index(names).get_indexer(given)
        own[:, places], kin[:, places] = belongs, is_kin
        return cls(X, names, own, kin, representative_rows(1.0 * own, MOST_DRAWN))

    @cached_property
    def styles(self) -> list[int]:
        return styles_of(self.names)

    @property
    def note(self) -> str:
        n_rows, n_drawn = len(self.own), len(self.drawn)
        return f"Of the {n_rows:,} rows, {n_drawn:,} are drawn." if n_drawn < n_rows else ""

    def rows(self, chosen: Ints | None = None) -> Any:
        """By default, those that are drawn."""
        chosen = self.drawn if chosen is None else chosen
        return self.X.iloc[chosen] if isinstance(self.X, pd.DataFrame) else self.X[chosen]

    def labelled(self, winners: Ints) -> tuple[Ints, NDArray[Any]]:
        """Each drawn row's class or -1, and its hover text. Its winner goes before its others."""
        own, names = self.own[self.drawn], [shown(name, 60) for name in self.names]
        labels = np.where(own[range(len(own)), winners], winners, own.argmax(axis=1))
        texts = [
            f"Row {row}: {names[label]}, taken for {names[winner]}"
            for row, label, winner in zip(self.drawn, labels, winners, strict=True)
        ]
        return np.where(own.any(axis=1), labels, -1), np.array(texts, dtype=object)

    def traces(self, places: Floats, winners: Ints, *, rings_errors: bool = True) -> list[Trace]:
        """One for each class, even with no rows, so that the legend names them all."""
        (labels, texts), size, traces = self.labelled(winners), 5 if len(places) > 800 else 8, []
        for c in np.argsort(self.styles):
            own = labels == c
            marker = class_marker(self.styles[c], size=size, line={"color": "white", "width": 0.6})
            points = places[own] if own.any() else [None, None]
            named = {"name": shown(self.names[c], 60), "showlegend": True}
            traces.append(scatter(points, "markers", marker=marker, text=texts[own], **named))
        if rings_errors and len(wrong := places[(labels >= 0) & (labels != winners)]):
            ring = {"symbol": "circle-open", "color": "#31333f", "size": size + 6, "opacity": 0.6}
            traces.append(scatter(wrong, "markers", name="predicted wrongly", marker=ring))
        return traces


def raw_rows(X: Any) -> Any:
    """In a form from which rows can be taken by number. Sparse rows stay sparse."""
    if sparse.issparse(X):
        return X.tocsr()
    if isinstance(X, list | tuple) and len(X) and isinstance(X[0], str | bytes | dict):
        # NumPy would give every text the room of the longest.
        return np.fromiter(X, dtype=object, count=len(X))
    rows = X if isinstance(X := as_pandas(X), pd.DataFrame) else np.asarray(X)
    is_list = rows.ndim == 1 and rows.dtype.kind in "OSUT"
    return rows if rows.size and (is_list or rows.ndim > 2) else checked_table(rows)


def checked_table(X: Any) -> Any:
    """A DataFrame, or a dense array of two dimensions."""
    X = dense_rows(X) if sparse.issparse(X) else as_pandas(X)
    if not isinstance(X, pd.DataFrame):
        X = np.asarray(X)
    if X.ndim != 2 or not X.size:
        raise ValueError(f"X must be a table with a row for each point; its shape is {X.shape}.")
    return X


def grades_in(y: Any, n_rows: int) -> Floats | None:
    """None if y has one label for each row. Either way, it must have that many rows."""
    shape = y.shape if hasattr(y, "shape") else np.asarray(y, dtype=object).shape
    if not shape or shape[0] != n_rows:
        raise ValueError(f"X has {n_rows:,} rows, but y has {shape[0] if shape else 0:,}.")
    return checked_grades(y, n_rows) if len(shape) == 2 and shape[1] > 1 else None


def class_names(values: Any) -> list[str]:
    """1 and 1.0 are one class. Text is kept exactly, since the model tells "a" from "a "."""
    return [
        str(one) if isinstance(one, str) else name_of(one) for one in np.asarray(values).tolist()
    ]
