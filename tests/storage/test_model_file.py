import io
import json
import os
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from polycode import (
    DataError,
    PolycodeClassifier,
    PolycodeClassifierCV,
    PolycodeRanker,
    PolycodeRankerCV,
    TableEncoder,
    load_model,
    read_dataset,
    save_model,
)
from polycode.learners import LEARNERS, RBF, Trees
from polycode.storage.model_file import model_bytes
from tests.problems import clusters

pytestmark = pytest.mark.usefixtures("short_passes")
FIXTURES = Path(__file__).parents[1] / "fixtures"
X, Y = clusters(0, 36)
NEW = 3 * np.random.default_rng(1).standard_normal((200, 2))
GRADES = pd.DataFrame(2 * np.eye(3)[Y] + (X[:, :1] > 0) * np.eye(3)[(Y + 1) % 3], columns=[*"aßc"])

MODELS = [
    *(PolycodeClassifier(learner=name, tol=0.1, random_state=0) for name in LEARNERS),
    PolycodeClassifier(
        solver="alternating", norm=np.inf, distance="euclidean", max_rounds=9, tol=0.05
    ),
    PolycodeClassifier(learner=RBF(0.4), code=np.eye(3), class_weight={0: 2.0}),
    PolycodeClassifierCV(np.random.default_rng(0)),
    PolycodeRanker(rho=0.3, learner=Trees(2), early_stopping=True),
    PolycodeRankerCV(0),
]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_a_loaded_model_answers_identically(model, tmp_path):
    is_ranker = hasattr(model, "predict_ranks")
    model = clone(model).fit(X, GRADES if is_ranker else Y)
    save_model(model, tmp_path / "m")
    loaded = load_model(tmp_path / "m")
    for method in (
        "predict",
        "decision_function",
        "transform",
        "predict_best" if is_ranker else "predict_proba",
    ):
        np.testing.assert_array_equal(
            getattr(loaded, method)(NEW), getattr(model, method)(NEW), strict=True
        )
    assert repr(loaded) == repr(model) or loaded.random_state is None
    assert getattr(loaded, "objective_", None) == getattr(model, "objective_", None)
    assert model_bytes(loaded) == model_bytes(model)


@pytest.mark.parametrize(
    "names",
    [
        np.array(["NA", "é\n", "=1"]),
        np.array([1, "a", (2, 3)], dtype=object),
        np.array([-1.0, 0.0, 7.0]),
        np.array([True, False, False]),
        np.array(["2020-01", "2020-02", "2021-01"], dtype="datetime64[ns]"),
    ],
    ids=str,
)
def test_class_names_keep_their_type(names):
    model = PolycodeClassifier(learner="linear", early_stopping=True).fit(X, names[Y])
    np.testing.assert_array_equal(
        load_model(model_bytes(model)).classes_, model.classes_, strict=True
    )


def test_a_file_has_the_present_version_and_every_setting():
    model = PolycodeClassifier(learner="linear", early_stopping=True).fit(X, Y)
    content = json.loads(zipfile.ZipFile(io.BytesIO(model_bytes(model))).read("model.json"))
    assert content["version"] == 5
    assert model.get_params().keys() - content["steps"][0]["settings"].keys() == {"class_relations"}


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (
            PolycodeClassifier(learner=LogisticRegression(), early_stopping=True),
            "the learner LogisticRegression",
        ),
        (make_pipeline(StandardScaler(), PolycodeClassifier(learner="linear")), "a StandardScaler"),
        (LogisticRegression(), "a LogisticRegression"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_stored_says_so_and_leaves_the_old_file(model, cause, tmp_path):
    (path := tmp_path / "m").write_bytes(b"old")
    with pytest.raises(DataError, match=cause):
        save_model(model.fit(X, Y), path)
    with pytest.raises(NotFittedError):
        save_model(PolycodeClassifier(), path)
    assert path.read_bytes() == b"old"


def test_stored_trees_need_nothing_of_scikit_learns_trees(monkeypatch):
    rows, labels = clusters(1, 900)
    model = PolycodeClassifier(random_state=0).fit(rows, labels)
    stored, expected = model_bytes(model), model.decision_function(NEW)
    for name in [name for name in sys.modules if name.startswith("sklearn.tree")]:
        monkeypatch.setitem(sys.modules, name, None)
    loaded = load_model(stored)
    np.testing.assert_array_equal(loaded.decision_function(NEW), expected)
    np.testing.assert_allclose(loaded.decision_function(NEW[:1]), expected[:1])


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "m").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save_model(PolycodeClassifier(learner="linear").fit(X, Y), path)
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"old")]


def rewritten(change):
    with zipfile.ZipFile(FIXTURES / "classifier-cv-v1.polycode") as archive:
        content, block = (
            json.loads(archive.read("model.json")),
            bytearray(archive.read("arrays.bin")),
        )
    change(content, block)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("model.json", json.dumps(content))
        archive.writestr("arrays.bin", block)
    return file.getvalue()


def point_a_tree_at(part, value):
    def change(content, block):
        leaves = next(
            h for h in content["steps"][1]["model"]["hypotheses"] if h["kind"] == "leaves"
        )
        at = leaves["trees"][part]["at"]
        block[at : at + 4] = np.int32(value).tobytes()

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content, _: content.update(version=6), "version 6, from a newer polycode"),
        (lambda content, _: content.update(format="other"), "not a polycode model"),
        (lambda content, _: content["steps"][1].update({"class": "os.system"}), "damaged"),
        (lambda content, _: content["steps"][1]["model"]["hypotheses"].pop(), "do not match"),
        (
            lambda content, _: content["steps"][1]["model"]["code"].update(dtype="|O"),
            "unknown type",
        ),
        (
            lambda content, _: content["steps"][1]["model"]["code"].update(shape=[10**9, 9]),
            "damaged",
        ),
        (point_a_tree_at("left", 0), "points outside"),
        (point_a_tree_at("right", 10**6), "points outside"),
        (point_a_tree_at("feature", 99), "points outside"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_altered_file_is_refused(change, message):
    with pytest.raises(DataError, match=message):
        load_model(rewritten(change))


def test_a_cut_or_corrupted_file_is_refused_or_unharmed():
    whole, rng = (FIXTURES / "ranker-v1.polycode").read_bytes(), np.random.default_rng(0)
    for cut in (0, 1, 40, len(whole) // 2, len(whole) - 1):
        with pytest.raises(DataError, match="model file"):
            load_model(whole[:cut])
    expected = model_bytes(load_model(whole))
    for at in [
        *range(60),
        *rng.integers(len(whole), size=100),
        *range(len(whole) - 140, len(whole)),
    ]:
        with suppress(DataError):
            flipped = whole[:at] + bytes([whole[at] ^ 1 << rng.integers(8)]) + whole[at + 1 :]
            assert model_bytes(load_model(flipped)) == expected


def test_the_encoder_learns_from_training_rows_only_and_matches_by_name():
    training = pd.DataFrame(
        {"size": [1, 2, 9, None], "code": pd.Categorical([1, 2, 2, None], [1, 2, 3])}
    )
    encoder = TableEncoder().fit(training)
    new = pd.DataFrame({"other": 0, "code": [2.0, 3.0, None], "size": [None, 100, np.inf]})
    assert encoder.transform(new).tolist() == [[2, 0, 1], [100, 0, 0], [2, 0, 0]]
    assert list(encoder.get_feature_names_out()) == ["size", "code = 1", "code = 2"]
    with pytest.raises(ValueError, match="lacks columns that the model needs: 'size'"):
        encoder.transform(new[["code"]])
    with pytest.raises(ValueError, match="TableEncoder"):
        PolycodeClassifier().fit(training, [0, 0, 1, 1])


def test_reading_encoding_saving_and_loading(tmp_path):
    lines = [f"{n};{n % 3},5;{n % 2};{['grün', 'Grün', 'rot', '-'][n % 4]}" for n in range(24)]
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr("a.csv", "\n".join(["no;size;code;colour", *lines]).encode("cp1252"))
    form = {"member": "a.csv", "encoding": "cp1252", "separator": ";", "decimal": ","}
    data = read_dataset(
        path=archive.getvalue(),
        label="colour",
        roles={"no": "identifier", "code": "categorical"},
        task="classes",
        merge={"Grün": "grün"},
        no_label=["-"],
        header=True,
        **form,
    )
    assert data.class_counts.to_dict() == {"grün": 12, "rot": 6}
    assert (data.X["size"].iloc[1], data.y.iloc[1], data.task) == (1.5, "grün", "classes")
    assert (list(data.ids), data.label_columns, data.lookalikes) == (["line", "no"], ["colour"], [])
    assert (data.columns["no"].role, bool(data.columns["no"].reason)) == ("identifier", True)
    assert set(data.warnings) <= {note.text for note in data.notes}
    assert data.size == "18 rows, 2 features and 2 classes"

    model = make_pipeline(data.encoder(), PolycodeClassifier(learner="linear", tol=0.02)).fit(
        data.X, data.y
    )
    save_model(model=model, path=tmp_path / "model.polycode")
    loaded = load_model(path=str(tmp_path / "model.polycode"))
    data.X.iloc[:, ::-1].to_excel(tmp_path / "new.xlsx", sheet_name="New", index=False)
    new = read_dataset(tmp_path / "new.xlsx", sheet="New", like=loaded)
    assert list(loaded.predict(new.X)) == list(model.predict(data.X))

    table = pd.DataFrame({"size": [1, None, 3], "colour": ["red", "blue", "red"]})
    encoder = TableEncoder(max_categories=2, source=None).fit(X=table, y=None)
    assert encoder.transform(X=table).tolist() == [[1, 0, 1], [2, 1, 0], [3, 0, 1]]
    assert (encoder.columns_, encoder.sizes()) == (["size", "colour"], [1, 2])
    assert (encoder.medians_, encoder.categories_) == ({"size": 2}, {"colour": ["blue", "red"]})
    assert encoder.get_feature_names_out(input_features=None)[1] == "colour = blue"
    assert TableEncoder.for_numbers(count=2, names=["a", "b"]).columns_ == ["a", "b"]
