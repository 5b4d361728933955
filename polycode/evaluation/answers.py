"""What a model says about rows, in one form for polycode and for the forest beside it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.pipeline import Pipeline

from polycode.arrays import Bools, Floats, Ints, row_blocks
from polycode.data.targets import Task
from polycode.estimators.order import ranks_of
from polycode.estimators.watching import checkpoint

# Beyond this, each tree of the forest draws this many rows, so that it fits in memory.
FOREST_ROWS = 50_000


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
    def joined(cls, parts: Sequence[Answers]) -> Answers:
        sets = [part.sets for part in parts if part.sets is not None]
        values = np.vstack([part.values for part in parts])
        return cls(parts[0].classes, values, np.vstack(sets) if sets else None)

    def taking(self, rows: Ints) -> Answers:
        return Answers(
            self.classes, self.values[rows], None if self.sets is None else self.sets[rows]
        )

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


def answers_of(model: Any, X: Any) -> Answers:
    estimator, parts = final_step(model), []
    if not hasattr(model, "feature_names_in_"):
        X = np.asarray(X)
    for block in row_blocks(len(X), 20_000):
        checkpoint()
        if hasattr(estimator, "cutoff_"):
            scores = model.decision_function(X[block])
            parts.append(Answers(estimator.classes_, scores, estimator.cutoff_.sets(scores)))
        else:
            parts.append(Answers(estimator.classes_, model.predict_proba(X[block])))
    return Answers.joined(parts)


def forest_size(n_rows: int) -> int:
    return 300 if n_rows <= 20_000 else 100


def forest_answers(
    X: Floats, y: Any, new: Floats, seed: int, balanced: bool
) -> tuple[Answers, Floats]:
    """A random forest's answers on `new`, and its importance of each feature.

    It is grown in small parts, which are averaged: that can be cancelled, and needs little memory.
    """
    X, new = (np.clip(rows, -3e38, 3e38).astype(np.float32) for rows in (X, new))
    settings: dict[str, Any] = {"n_estimators": 25 if len(X) <= 5000 else 5, "max_features": "sqrt"}
    settings["max_samples"] = FOREST_ROWS if len(X) > FOREST_ROWS else None
    n_parts, is_graded = forest_size(len(X)) // settings["n_estimators"], y.ndim == 2
    if is_graded:
        classes, targets = y.columns.to_numpy(), y.fillna(y.mean()).fillna(0).to_numpy()
        # The second half predicts relevance, from which label sets follow.
        targets = targets if np.isin(y.fillna(0), (0, 1)).all() else np.c_[targets, targets > 0]
    else:
        targets, classes = pd.factorize(y.to_numpy(dtype=object), sort=True)
        settings["class_weight"] = "balanced" if balanced else None

    values, importance = np.zeros((len(new), 1)), np.zeros(X.shape[1])
    for part_seed in np.random.default_rng(seed).integers(2**31, size=n_parts):
        checkpoint()
        kind = RandomForestRegressor if is_graded else RandomForestClassifier
        forest = kind(random_state=part_seed, **settings).fit(X, targets)
        values = (
            values + (forest.predict(new) if is_graded else forest.predict_proba(new)) / n_parts
        )
        importance += forest.feature_importances_
    k = len(classes)
    return Answers(classes, values[:, :k], values[:, -k:] > 0.5 if is_graded else None), importance
