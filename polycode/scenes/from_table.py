"""A user's data set, or a model fitted to it, as a scene for the Playground."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from polycode.arrays import Bools, Floats, is_sparse
from polycode.data.dataset import Dataset
from polycode.data.errors import DataError
from polycode.data.reading.table import distinct_names
from polycode.data.targets import Task
from polycode.datasets.labelled_rows import (
    HELD_OUT_EVERY,
    MAX_NAME_LENGTH,
    MAX_SCENE_CLASSES,
    LabelledRows,
)
from polycode.evaluation.reports.evaluation import Evaluation
from polycode.evaluation.splits import Splits
from polycode.names import quoted
from polycode.scenes.scene import Scene
from polycode.scenes.settings import MAX_FEATURES, SETTINGS, SceneSettings
from polycode.scenes.sources import OWN_DATA
from polycode.solver.graded import pair_counts

# More would slow the stage, and swell a scene file.
MOST_ROWS, _MOST_CELLS, _MOST_PAIRS = 2000, 150_000, 30_000


def obstacle(data: Dataset) -> str:
    """Why the Playground cannot show these data, if that is plain at once."""
    if len(data.class_counts) > MAX_SCENE_CLASSES:
        return f"The Playground shows at most {MAX_SCENE_CLASSES} classes."
    if is_sparse(data.X):
        return f"The Playground cannot show {data.X.shape[1]:,} sparse features."
    return ""


def scene_of_data(data: Dataset) -> Scene:
    n_folds = HELD_OUT_EVERY if data.is_test is None else None
    held_out = np.isin(np.arange(len(data.X)), Splits.of_all_rows(data, n_folds).held_out[0])
    rows = _rows(data, data.encoder().fit(data.X[~held_out], data.y[~held_out]), [(data, held_out)])
    return Scene(SceneSettings(data=OWN_DATA).suggested(), rows, edited=True)


def scene_of_model(evaluation: Evaluation) -> Scene:
    """With the first fold's model, so that the stage's test points really were unseen."""
    splits, (encoder, estimator) = evaluation.splits, evaluation.first_model
    data, held_out = splits.data, splits.held_out[0]
    if splits.test is None:
        parts = [(data, np.isin(np.arange(len(data.X)), held_out))]
    else:
        parts = [
            (data, np.zeros(len(data.X), bool)),
            (splits.test, np.ones(len(splits.test.X), bool)),
        ]
    if unknown := [name for name in data.class_counts.index if name not in estimator.classes_]:
        raise DataError(
            f"The judged model has no word for {quoted(unknown[0])}: it saw none of its rows."
        )
    order = [list(estimator.classes_).index(name) for name in data.class_counts.index]
    model = estimator.model_.with_code(estimator.model_.code[order])
    if model.code.shape[1] > MAX_SCENE_CLASSES:
        raise DataError(f"The Playground shows codes of length {MAX_SCENE_CLASSES} at most.")
    given, penalties = estimator.get_params(), SETTINGS["C"].limits
    settings = SceneSettings(
        data=OWN_DATA,
        solver="joint",
        length=model.code.shape[1],
        distance=model.distance.value,
        learner=given.get("learner", "rbf"),
        C=float(np.clip(given.get("C", 1), penalties.low, penalties.high)),
    )
    return Scene(settings, _rows(data, encoder, parts), edited=True, fitted=model)


def _rows(data: Dataset, encoder: Any, parts: list[tuple[Dataset, Bools]]) -> LabelledRows:
    features = feature_names_to_show(encoder)
    classes, is_graded = data.class_counts.index, data.task is not Task.CLASSES
    most = most_rows(len(features), data.y.to_numpy() if is_graded else None)
    share = most / sum(len(part.X) for part, _ in parts)
    kept_parts = []
    for part, held_out in parts:
        if is_graded:
            grades = part.y[classes].to_numpy(dtype=float)
            # A row with all labels, or none, orders no classes.
            labels = np.where(pair_counts(grades) > 0, np.nan_to_num(grades).argmax(axis=1), -1)
        else:
            grades, labels = np.zeros((len(part.X), 0)), classes.get_indexer(part.y)
        kept = np.random.default_rng(0).random(len(labels)) < share
        kept[np.unique(labels, return_index=True)[1]] = True
        kept &= labels >= 0
        kept_parts.append(
            (encoder.transform(part.X[kept]), labels[kept], held_out[kept], grades[kept])
        )
    X, labels, held_out, grades = map(np.concatenate, zip(*kept_parts, strict=True))
    if held_out.all():
        raise DataError("No row has two different grades, so there is no order to learn.")
    names = class_names_to_show(classes)
    styles = tuple(range(len(names)))
    return LabelledRows(X, labels, held_out, features, names, styles, grades if is_graded else None)


def most_rows(n_features: int, grades: Floats | None) -> int:
    most = min(MOST_ROWS, _MOST_CELLS // n_features)
    if grades is None:
        return most
    return min(most, int(_MOST_PAIRS / max(pair_counts(grades).mean(), 1)))


def feature_names_to_show(encoder: Any) -> tuple[str, ...]:
    features = tuple(_fit_to_show(name) for name in encoder.get_feature_names_out())
    if not 2 <= len(features) <= MAX_FEATURES:
        raise DataError(
            f"The Playground shows from 2 to {MAX_FEATURES} features. With a column for each "
            f"category, these data have {len(features):,}."
        )
    return features


def class_names_to_show(classes: Iterable[str]) -> tuple[str, ...]:
    return tuple(distinct_names([_fit_to_show(name) or "(blank)" for name in classes]))


def _fit_to_show(name: str) -> str:
    shown, most = "".join(sign if sign.isprintable() else " " for sign in name), MAX_NAME_LENGTH - 5
    return shown.strip() if len(shown) <= most else f"{shown[:17]}…{shown[-17:]}"
