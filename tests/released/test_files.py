"""The model files, pickles and scene files that the release wrote."""

import gzip
import json
import pickle
from functools import cache

import numpy as np
import pytest
from sklearn.base import clone

from polycode import load_model, read_dataset, save_model
from polycode.scenes.scene_file import read_scene
from tests.released import FIXTURES, recorded
from tests.released.test_links import assert_scene_is, assert_settings_are

ANSWERS = recorded("answers")
STORED = sorted(path.stem for path in FIXTURES.glob("*.polycode"))


@cache
def pipelines():
    return pickle.loads(gzip.decompress((FIXTURES / "pipelines.pickle.gz").read_bytes()))


def assert_answers_as(model, name):
    rows = read_dataset(FIXTURES / "new-rows.csv", like=model).X
    np.testing.assert_allclose(model.decision_function(rows), ANSWERS[name]["scores"], atol=1e-6)
    assert model.predict(rows).tolist() == ANSWERS[name]["predicted"]


@pytest.mark.parametrize("name", STORED)
def test_a_model_file_gives_its_answers(name):
    assert_answers_as(load_model(FIXTURES / f"{name}.polycode"), name)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_pickled_pipeline_gives_its_answers_and_can_be_cloned(name):
    model = pipelines()[name]
    assert_answers_as(model, name)
    assert repr(clone(model)) == repr(model)


@pytest.mark.parametrize("name", [*STORED, "classifier-cv", "ranker-cv"])
def test_a_pickled_pipeline_can_be_saved_as_a_model_file(name, tmp_path):
    save_model(pipelines()[name], tmp_path / "model")
    assert_answers_as(load_model(tmp_path / "model"), name)


@pytest.mark.parametrize(("name", "facts"), recorded("scenes").items(), ids=[*recorded("scenes")])
def test_a_scene_file_opens_whole(name, facts):
    raw = (FIXTURES / f"{name}.scene.json").read_bytes()
    scene, stored = read_scene(raw), json.loads(raw)
    assert_scene_is(scene, facts)
    assert_settings_are(scene, stored["settings"])
    assert (scene.rows.X.tolist(), scene.rows.labels.tolist()) == (stored["rows"], stored["labels"])
    assert (list(scene.rows.styles), scene.edited) == (stored["styles"], stored["edited"])
    assert list(scene.rows.feature_names) == stored["features"]
