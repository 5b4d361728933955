"""The model files and scene files that releases wrote."""

import json

import numpy as np
import pandas as pd
import pytest

from polycode import load_model, read_dataset
from polycode.scenes.scene_file import read_scene
from polycode.storage.model_file import model_bytes
from tests.released import FIXTURES, recorded
from tests.released.test_links import assert_scene_is, assert_settings_are

BY_VERSION = FIXTURES.parents[1] / "fixtures"


def answers(name):
    return json.loads((BY_VERSION / f"{name}.json").read_text(encoding="utf-8"))


@pytest.fixture(params=["as released", "saved again"])
def opened(request):
    """Saving an old model in the present version must lose nothing either."""
    if request.param == "as released":
        return load_model
    return lambda path: load_model(model_bytes(load_model(path)))


def assert_answers(model, rows, expected):
    np.testing.assert_allclose(model.decision_function(rows), expected["scores"], atol=1e-6)
    assert model.predict(rows).tolist() == expected["predicted"]


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.polycode")), ids=lambda path: path.stem)
def test_every_learner_and_variant_gives_its_answers(opened, path):
    model = opened(path)
    rows = read_dataset(FIXTURES / "new-rows.csv", like=model).X
    assert_answers(model, rows, recorded("answers")[path.stem])


@pytest.mark.parametrize("name", answers("model-answers")["answers"])
def test_version_1_gives_its_answers(opened, name):
    model, stored = opened(BY_VERSION / name), answers("model-answers")
    rows = pd.DataFrame(stored["rows"])[model.feature_names_in_]
    assert_answers(model, rows, stored["answers"][name])


def test_version_2_keeps_its_map(opened):
    chart = opened(BY_VERSION / "map-v2.polycode")
    assert (chart.classes_.tolist(), chart.neighbours_[0][:2]) == ([0, 1, 2], (1, 2))
    (place,) = chart.transform([[6.0, 2.9, 4.8, 1.7]])
    assert place == pytest.approx([0.73027, 0.033783], abs=1e-5)


def test_version_3_keeps_its_relations(opened):
    model, stored = opened(BY_VERSION / "relations-v3.polycode"), answers("relations-v3")
    np.testing.assert_allclose(model.predict_proba(stored["rows"]), stored["probabilities"])
    assert model.unseen_classes_.tolist() == ["kind b"]
    assert model.relations_report_.unseen_recall == pytest.approx(stored["unseen_recall"])


def test_version_4_keeps_its_target_means_and_settings(opened):
    model, stored = opened(BY_VERSION / "towns-v4.polycode"), answers("towns-v4")
    found = model.predict_proba(pd.DataFrame(stored["rows"]))
    np.testing.assert_allclose(found, stored["probabilities"])
    assert (model[-1].validation_fraction, model[0].source["identifiers"]) == (0.1, ["id"])


def test_version_5_knows_its_training_rows(opened):
    chart, stored = opened(BY_VERSION / "map-v5.polycode"), answers("map-v5")
    np.testing.assert_allclose(chart.transform(stored["rows"]), stored["places"])
    assert len(chart.estimator_.training_digests_) == 32


@pytest.mark.parametrize(("name", "facts"), recorded("scenes").items(), ids=[*recorded("scenes")])
def test_a_scene_file_opens_whole(name, facts):
    raw = (FIXTURES / f"{name}.scene.json").read_bytes()
    scene, stored = read_scene(raw), json.loads(raw)
    assert_scene_is(scene, facts)
    assert_settings_are(scene, stored["settings"])
    assert (scene.rows.X.tolist(), scene.rows.labels.tolist()) == (stored["rows"], stored["labels"])
    assert (list(scene.rows.styles), scene.edited) == (stored["styles"], stored["edited"])
    assert list(scene.rows.feature_names) == stored["features"]


def test_version_5_keeps_sparse_features_and_far_values(opened):
    stored, model = answers("linear-v5"), opened(BY_VERSION / "sparse-v5.polycode")
    new = read_dataset(stored["file"].encode(), like=model)
    np.testing.assert_allclose(model.predict_proba(new.X), stored["sparse"], atol=1e-5)
    found = opened(BY_VERSION / "far-v5.polycode").predict_proba(stored["rows"])
    np.testing.assert_allclose(found, stored["far"], atol=1e-5)
