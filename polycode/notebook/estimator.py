"""A step of the stage's run, as a fitted estimator."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline

from polycode.estimators.classifier import PolycodeClassifier
from polycode.estimators.fitting.cutoff import Cutoff
from polycode.estimators.fitting.log_loss import LabelLogLoss
from polycode.estimators.fitting.training_set import LabelledSet, class_means
from polycode.estimators.ranker import PolycodeRanker
from polycode.notebook.given_data import GivenData
from polycode.scenes.scene import Scene
from polycode.solver.steps import StopReason
from polycode.stage.run_tree import Node


def estimator_at(node: Node, scene: Scene, data: GivenData) -> Any:
    """It takes rows in the user's form, and answers with their labels."""
    rows, settings, classes = scene.rows, scene.settings, data.classes_of(scene.rows)
    order = np.argsort(classes, kind="stable") if rows.grades is None else data.column_order
    trace = tuple(
        replace(step, model=step.model.with_code(step.model.code[order]), duals=None)
        for step in (one.step for one in node.path())
    )
    model, places = trace[-1].model, np.argsort(order)
    options: dict[str, Any] = {
        "C": settings.C,
        # So that a clone starts from these words.
        "code": model.code.copy(),
        "learn_code": settings.learn_code,
        "learner": scene.learner() if settings.learner in ("rbf", "trees") else settings.learner,
        "distance": settings.distance,
        "random_state": settings.seed,
    }
    training = rows.keeping(~rows.held_out)
    estimator: Any
    if training.grades is None:
        estimator = PolycodeClassifier(**options)
        judged = rows.keeping(rows.held_out) if rows.held_out.any() else training
        log_loss = LabelLogLoss(places[judged.labels], np.ones(len(judged.X)))
        estimator.temperature_ = log_loss.temperature(model.scores(judged.X))
        sample = LabelledSet.of(training.X, places[training.labels], len(order))
        estimator.centres_ = class_means(model.embed, sample)
    else:
        estimator = PolycodeRanker(rho=settings.rho, **options)
        scores, grades = model.scores(training.X), training.grades[:, order]
        estimator.cutoff_ = Cutoff.fit(scores, grades, np.ones(len(scores)))
    estimator.classes_, estimator.model_, estimator.trace_ = classes[order], model, trace
    estimator.objective_ = trace[-1].objective.total
    estimator.stop_reason_ = trace[-1].reason or StopReason.INTERRUPTED
    estimator.n_features_in_ = rows.X.shape[1]
    if not data.is_numeric:
        return make_pipeline(deepcopy(data.encoder), estimator)
    if hasattr(data.encoder, "feature_names_in_"):
        estimator.feature_names_in_ = data.encoder.feature_names_in_
    return estimator
