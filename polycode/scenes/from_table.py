"""A user's data set, or a model fitted to it, as a scene for the Playground."""

from __future__ import annotations

from typing import Any

import numpy as np

from polycode.arrays import Bools, Floats
from polycode.data.dataset import Dataset
from polycode.data.errors import DataError
from polycode.data.reading.table import distinct_names
from polycode.data.targets import Task
from polycode.datasets.labelled_rows import MAX_NAME_LENGTH, MAX_SCENE_CLASSES, LabelledRows
from polycode.evaluation.judging import Judgement
from polycode.evaluation.splits import Splits
from polycode.scenes.scene import Scene
from polycode.scenes.settings import MAX_FEATURES, SceneSettings
from polycode.scenes.sources import OWN_DATA

# More would slow the stage, and overflow a scene file.
MOST_ROWS, _MOST_CELLS = 2000, 150_000


def obstacle(data: Dataset) -> str:
    """Why the Playground cannot show these data, if that is plain at once."""
    if data.task is not Task.CLASSES:
        return "The Playground shows data with one label for each row."
    if len(data.class_counts) > MAX_SCENE_CLASSES:
        return f"The Playground shows at most {MAX_SCENE_CLASSES} classes."
    return ""


def scene_of_data(data: Dataset) -> Scene:
    held_out = np.isin(np.arange(len(data.X)), Splits.of_all_rows(data, 4).held_out[0])
    encoder = data.encoder().fit(data.X[~held_out])
    rows = _rows(data, encoder, sorted(data.class_counts.index), [(data, held_out)])
    return Scene(SceneSettings(data=OWN_DATA), rows, edited=True)


def scene_of_model(judgement: Judgement) -> Scene:
    """With the first fold's model, so that the rows which the stage calls held out really were."""
    splits, (encoder, estimator) = judgement.splits, judgement.first_model
    data, held_out = splits.data, splits.held_out[0]
    if splits.test is None:
        parts = [(data, np.isin(np.arange(len(data.X)), held_out))]
    else:
        parts = [(data, np.zeros(len(data.X), bool)), (splits.test, np.ones(len(held_out), bool))]
    model = estimator.model_
    if model.code.shape[1] > MAX_SCENE_CLASSES:
        raise DataError(f"The Playground shows codes of length {MAX_SCENE_CLASSES} at most.")
    settings = SceneSettings(
        data=OWN_DATA, solver="joint", length=model.code.shape[1], distance=model.distance.value
    )
    given = estimator.get_params()
    settings = settings.changed(
        {
            "learner": given.get("learner", "rbf"),
            "C": float(np.clip(given.get("C", 1), 0.001, 1000)),
        }
    )
    return Scene(
        settings, _rows(data, encoder, list(estimator.classes_), parts), edited=True, fitted=model
    )


def _rows(
    data: Dataset, encoder: Any, classes: list[str], parts: list[tuple[Dataset, Bools]]
) -> LabelledRows:
    features = [_fit_to_show(name) for name in encoder.get_feature_names_out()]
    if not 2 <= len(features) <= MAX_FEATURES:
        raise DataError(
            f"The Playground shows from 2 to {MAX_FEATURES} features. With a column for each "
            f"category, these data have {len(features):,}."
        )
    share = min(MOST_ROWS, _MOST_CELLS // len(features)) / sum(len(part.X) for part, _ in parts)
    X: list[Floats] = []
    labels, held_out = [], []
    for part, held in parts:
        drawn = np.random.default_rng(0).random(len(held)) < share
        kept = (drawn | ~part.y.duplicated().to_numpy()) & part.y.isin(classes).to_numpy()
        X.append(encoder.transform(part.X[kept]))
        labels += [classes.index(name) for name in part.y[kept]]
        held_out += held[kept].tolist()
    names = tuple(distinct_names([_fit_to_show(name) for name in classes]))
    styles = tuple(map(data.class_counts.index.get_loc, classes))
    return LabelledRows(
        np.vstack(X), np.array(labels), np.array(held_out), tuple(features), names, styles
    )


def _fit_to_show(name: str) -> str:
    shown, most = "".join(sign if sign.isprintable() else " " for sign in name), MAX_NAME_LENGTH - 5
    return shown.strip() if len(shown) <= most else f"{shown[:17]}…{shown[-17:]}"
