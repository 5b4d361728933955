"""How to fit a data set: the user's settings, and what is chosen when there are none."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from sklearn.pipeline import Pipeline, make_pipeline

import polycode
from polycode.arrays import is_sparse
from polycode.data.dataset import Dataset
from polycode.data.targets import Task
from polycode.relations.class_relations import ClassRelations


@dataclass(frozen=True)
class Recipe:
    """`learner` is a family's name, "tuned" for the blend of all, or "auto" to go by size.

    The settings that may be None apply to a single family, and otherwise take their defaults.
    """

    learner: str = "auto"
    C: float | None = None
    code_length: int | None = None
    distance: str | None = None
    balanced: bool = False
    seed: int = 0
    relations: ClassRelations | None = None

    def given(self) -> dict[str, Any]:
        """The settings of a single family that the user has made."""
        settings = {"C": self.C, "code_length": self.code_length, "distance": self.distance}
        return {name: value for name, value in settings.items() if value is not None}

    def estimator_call(self, data: Dataset) -> tuple[str, dict[str, Any]]:
        """The name of a public estimator, and its arguments."""
        settings = self.given()
        # Trials with hidden classes have a bounded cost, and trees alone reach such classes poorly.
        has_unseen = self.relations and {*self.relations.classes} - {*data.class_counts.index}
        tuned = self.learner == "tuned" or (
            self.learner == "auto"
            and not (settings or is_sparse(data.X))
            and bool(has_unseen or is_small(data))
        )
        if self.relations and data.task is not Task.CLASSES:
            raise ValueError("Relations can be used only when each row has one label.")
        if tuned and settings:
            raise ValueError("The tuned blend chooses C, the code length and the scores itself.")
        if self.balanced and data.task is not Task.CLASSES:
            raise ValueError("Classes can be balanced only when each row has one label.")
        name = "PolycodeClassifier" if data.task is Task.CLASSES else "PolycodeRanker"
        learner = {} if self.learner in ("auto", "tuned") else {"learner": self.learner}
        weights = {"class_weight": "balanced"} if self.balanced else {}
        return f"{name}CV" if tuned else name, {
            **learner,
            **settings,
            **weights,
            **({"class_relations": self.relations} if self.relations else {}),
            "random_state": self.seed,
        }

    def describe(self, data: Dataset) -> str:
        name, arguments = self.estimator_call(data)
        return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"

    def estimator(self, data: Dataset) -> Any:
        name, arguments = self.estimator_call(data)
        return getattr(polycode, name)(**arguments)

    def fit(self, data: Dataset) -> Pipeline:
        """An encoder and the estimator, fitted to all rows."""
        model = make_pipeline(data.encoder(), self.estimator(data))
        return model.fit(
            data.X, data.y, **{f"{name}__groups": data.groups for name, _ in model.steps}
        )


def is_small(data: Dataset) -> bool:
    """Whether tuning in each of five folds, and once more, takes about a minute or less."""
    rows, classes, features = len(data.X), len(data.class_counts), data.X.shape[1]
    return rows <= 2000 and rows * classes <= 14_000 and features <= 300
