"""What a model says about rows, in one form for polycode and for its peers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from polycode.arrays import Bools, Floats, Ints, is_sparse, row_blocks
from polycode.data.targets import Task
from polycode.estimators.unseen.new_rows import Answer
from polycode.names import name_of
from polycode.solver.graded import ranks_of

_LEAST_TO_ADAPT, _N_QUESTIONS = 30, 3


@dataclass(frozen=True, eq=False)
class Answers:
    """`values`, (m, k), are probabilities for one label a row, and otherwise scores with `sets`."""

    classes: Any
    values: Floats
    sets: Bools | None = None

    @property
    def best(self) -> Any:
        return self.classes[self.values.argmax(axis=1)]

    @classmethod
    def joined(cls, parts: Sequence[Answers], order: Ints | slice = slice(None)) -> Answers:
        sets = [part.sets for part in parts if part.sets is not None]
        values = np.vstack([part.values for part in parts])
        return cls(parts[0].classes, values[order], np.vstack(sets)[order] if sets else None)

    def table(self, task: Task) -> pd.DataFrame:
        """For a user: the prediction, and what it rests on."""

        def wide(prefix: str, values: Any) -> pd.DataFrame:
            return pd.DataFrame(values, columns=[f"{prefix} {name}" for name in self.classes])

        if self.sets is None:
            parts = [
                pd.DataFrame({"predicted": self.best}),
                wide("probability", self.values.round(6)),
            ]
        else:
            parts = [pd.DataFrame({"best": self.best})]
            parts += [] if task is Task.RANKS else [wide("predicted", self.sets.astype(int))]
            parts += [] if task is Task.LABELS else [wide("place of", ranks_of(self.values))]
            parts.append(wide("score", self.values.round(6)))
        return pd.concat(parts, axis=1)


def final_step(model: Any) -> Any:
    return model[-1] if isinstance(model, Pipeline) else model


def encoded(model: Any, X: Any) -> Any:
    """The rows as the model's final step takes them."""
    if isinstance(model, Pipeline):
        return model[:-1].transform(X) if len(model) > 1 else encoded(model[-1], X)
    return X if hasattr(model, "feature_names_in_") or is_sparse(X) else np.asarray(X)


def can_adapt(model: Any) -> bool:
    estimator = final_step(model)
    return hasattr(estimator, "class_space_") and len(estimator.unseen_classes_) > 0


def adapted_to(model: Any, X: Any, told: Sequence[Answer] = ()) -> Any:
    """The same model, unless it has unseen classes and these rows are enough to learn from."""
    if not can_adapt(model):
        return model
    estimator = final_step(model)
    if not told and X.shape[0] < max(_LEAST_TO_ADAPT, 2 * len(estimator.classes_)):
        return model
    adapted = estimator.adapt(encoded(model, X), told)
    if model is estimator:
        return adapted
    return Pipeline([*model.steps[:-1], (model.steps[-1][0], adapted)])


def as_told(scores: Floats, classes: Any, told: Sequence[Answer], least: float) -> Floats:
    """With the `least` score for each class that an answer rules out."""
    scores, names = scores.copy(), np.array([*map(name_of, classes)])
    for row, name, is_one in told:
        scores[row, (names == name_of(name)) != is_one] = least
    return scores


def next_questions(model: Any, X: Any, told: Sequence[Answer]) -> list[tuple[int, Any]]:
    """The (row, class) whose answers would help most: as many, however few the unseen classes."""
    estimator, rows = final_step(model), encoded(model, X)
    found: list[tuple[int, Any]] = []
    passed = list(told)
    while len(found) < _N_QUESTIONS and (more := estimator.questions(rows, passed)):
        found += more
        # Ruling out its least likely class says nothing of a row, but takes it off the list.
        asked = [row for row, _ in more]
        scores = estimator.predict_proba(_safe_indexing(rows, asked))
        passed += [
            (row, estimator.classes_[c], False)
            for row, c in zip(asked, scores.argmin(1), strict=True)
        ]
    return found[:_N_QUESTIONS]


def answers_of(model: Any, X: Any) -> Answers:
    """A classifier that gives no probabilities is taken to be sure of its prediction."""
    estimator, parts = final_step(model), []
    if hasattr(estimator, "answers"):
        return estimator.answers(model[:-1].transform(X))
    if not (hasattr(model, "feature_names_in_") or is_sparse(X)):
        X = np.asarray(X)
    classes = estimator.classes_
    for block in row_blocks(X.shape[0], 20_000):
        if hasattr(estimator, "cutoff_"):
            scores = model.decision_function(X[block])
            parts.append(Answers(classes, scores, estimator.cutoff_.sets(scores)))
        elif hasattr(estimator, "predict_proba"):
            parts.append(Answers(classes, model.predict_proba(X[block])))
        else:
            parts.append(
                Answers(classes, (model.predict(X[block])[:, None] == classes).astype(float))
            )
    return Answers.joined(parts)
