"""Every public name and argument."""

import inspect
import io
import math
import zipfile
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, make_circles
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import polycode
import polycode.learners
from polycode import (
    ClassicCodeClassifier,
    CodeMeasures,
    CodeOnlyClassifier,
    DataError,
    PolycodeClassifier,
    PolycodeClassifierCV,
    PolycodeRanker,
    PolycodeRankerCV,
    SolverError,
    TableEncoder,
    align_codes,
    design_code,
    grades_from_levels,
    grades_from_ranks,
    load_model,
    read_dataset,
    save_model,
)
from polycode.learners import LEARNERS, RBF, Learner, Linear, Ridges, Stumps, Trees, as_learner
from polycode.learners.dictionary import DictionarySearch
from tests.released import recorded

SIGNATURES = recorded("signatures")
X, Y = (part[::4] for part in load_iris(return_X_y=True))
GRADES = grades_from_levels(y=Y, levels=[0, 1, 2], reach=1)
WEIGHTS = 1.0 + np.arange(len(Y)) % 2
QUICK = {"learner": "linear", "tol": 0.02, "random_state": 0}
SHARED_SETTINGS = [
    {"C": 3.0, "code_length": 3, "code": "data", "early_stopping": True, "verbose": True},
    {"code": "identity", "learn_code": False, "solver": "joint", "max_time": 60.0},
    {"code": design_code("circle", 3), "distance": "euclidean", "early_stopping": False},
    {"distance": "mahalanobis", "metric": [[2.0, 0.5], [0.5, 1.0]]},
    {"solver": "alternating", "norm": math.inf, "rescale": False, "max_columns": 500},
    {"solver": "auto", "norm": 1, "code_penalty": "l1", "max_rounds": 30, "C": 3.0},
    *({"learner": name} for name in ("stumps", "trees", "rbf", "ridges")),
    {"learner": RBF(width=0.5, max_centres=20), "random_state": np.random.default_rng(0)},
    {"learner": Ridges(count=50, steepness=2.0), "random_state": np.random.RandomState(0)},
    *({"learner": one} for one in (Trees(max_depth=2), Stumps(), Linear(), LogisticRegression())),
]


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_call_that_worked_still_binds_alike(name):
    found = attrgetter(name)(polycode)
    if SIGNATURES[name] is None:
        assert not inspect.isfunction(found)
        return
    now = {p.name: p for p in inspect.signature(found).parameters.values() if p.name != "self"}
    for place, (parameter, kind, default) in enumerate(SIGNATURES[name]):
        if kind == "POSITIONAL_OR_KEYWORD":
            assert (list(now)[place], now[parameter].kind.name) == (parameter, kind)
        # The ranker's "auto" is still trees, unless a class is no row's best.
        if (name, parameter) != ("PolycodeRanker", "learner"):
            assert default is None or repr(now[parameter].default) == default
    added = now.keys() - {parameter for parameter, *_ in SIGNATURES[name]}
    assert all(now[parameter].default is not inspect.Parameter.empty for parameter in added)


def test_the_settings_below_leave_out_no_argument():
    used = {name for settings in (QUICK, *SHARED_SETTINGS) for name in settings}
    for name, own in [("PolycodeClassifier", {"nu", "class_weight"}), ("PolycodeRanker", {"rho"})]:
        assert {parameter for parameter, *_ in SIGNATURES[name]} == used | own


@pytest.mark.parametrize(
    "settings",
    [*SHARED_SETTINGS, {"nu": 0.3}, {"class_weight": "balanced"}],
    ids=lambda one: "-".join(one),
)
def test_the_classifier(settings):
    model = PolycodeClassifier(**QUICK | settings).fit(X=X, y=Y, sample_weight=WEIGHTS)
    assert model.score(X, Y) > 0.85
    assert list(model.classes_[model.predict_proba(X=X).argmax(axis=1)]) == list(model.predict(X=X))
    assert list(list(model.staged_predict(X=X))[-1]) == list(model.predict(X))
    assert model.decision_function(X=X).shape == (len(X), 3)
    assert model.transform(X=X).shape == (len(X), model.code_book_.shape[1])
    last = model.trace_[-1]
    assert (last.kind, last.objective.total) == ("stopped", model.objective_)
    assert last.model.code is model.code_book_
    assert min(model.alpha_.sum(), model.margin_, model.temperature_) > 0
    assert model.stop_reason_.explanation.endswith(".")


@pytest.mark.parametrize(
    "settings", [*SHARED_SETTINGS, {"rho": 0.25}], ids=lambda one: "-".join(one)
)
def test_the_ranker(settings):
    model = PolycodeRanker(**QUICK | settings).fit(X=X, y=GRADES, sample_weight=WEIGHTS)
    assert model.score(X=X, y=GRADES, sample_weight=WEIGHTS) > 0.85
    assert list(model.predict_ranks(X=X).argmin(axis=1)) == list(model.predict_best(X=X))
    assert np.array_equal(list(model.staged_decision_function(X=X))[-1], model.decision_function(X))
    assert set(model.predict(X=X).ravel()) == {0, 1}
    assert model.objective_ == model.trace_[-1].objective.total


def test_the_estimators_with_no_settings():
    classifier = PolycodeClassifierCV(0, 1, class_weight={0: 2.0}).fit(X, Y, WEIGHTS)
    ranker = PolycodeRankerCV(0, 1, rho=0.4).fit(X, GRADES, WEIGHTS)
    assert min(classifier.score(X, Y), ranker.score(X, GRADES)) > 0.9
    for model in (classifier, ranker):
        assert model.families_.keys() >= {"trees", "ridges", "rbf", "linear"}
        assert model.families_["linear"].keys() >= {"C", "weight", "log_loss"}
        assert model.code_book_.shape == (3, 2)


@pytest.mark.parametrize("decoding", ["hamming", "hinge", "exponential", "logistic"])
def test_the_classic_code(decoding):
    model = ClassicCodeClassifier(
        GaussianNB(), code="dense-random", code_length=3, decoding=decoding, n_jobs=1
    )
    model.set_params(random_state=0).fit(X=X, y=Y)
    assert model.score(X, Y) > 0.8
    assert model.transform(X).shape == model.decision_function(X).shape == (len(X), 3)
    assert (len(model.estimators_), model.class_prior_.sum()) == (3, pytest.approx(1))


def test_the_code_alone():
    model = CodeOnlyClassifier(GaussianNB(), C=2.0, code_penalty="l1").fit(X, Y, WEIGHTS)
    assert model.score(X, Y) > 0.9
    assert isinstance(model.embedding_, GaussianNB)
    assert model.objective_ >= np.abs(model.code_book_).sum() - 1e-6


def test_designs_and_their_measures():
    lengths = {"simplex": 3, "circle": 2, "packing": 3, "random": 3, "one-vs-rest": 4}
    lengths |= {"all-pairs": 6, "exhaustive": 7, "hadamard": 3, "ordinal": 3}
    for kind, length in (lengths | {"dense-random": 5, "sparse-random": 5}).items():
        assert design_code(kind=kind, n_classes=4, length=length, random_state=0).shape[1] == length
    measures = CodeMeasures(code=design_code("hadamard", 8))
    assert (measures.smallest_hamming, measures.errors_corrected) == (4, 1)
    assert (measures.smallest_distance, measures.is_binary) == (4, True)
    assert measures.smallest_angle == pytest.approx(np.degrees(np.arccos(-1 / 7)))
    assert measures.distances.shape == measures.angles.shape == (8, 8)
    assert np.array_equal(measures.signs, measures.code)
    assert not measures.column_balance.any()
    assert measures.column_correlation == pytest.approx(np.eye(7))
    assert measures.singular_values == pytest.approx([8**0.5] * 7)
    assert len(measures.never_win(distance="euclidean")) == 0
    both = align_codes(reference=design_code("simplex", 4), code=design_code("one-vs-rest", 4))
    assert (both.distance, both.aligned) == (pytest.approx(0), pytest.approx(both.reference))


def test_grades():
    assert grades_from_ranks(ranks=[[2, 1, np.nan]], unranked="last").tolist() == [[2, 3, 0]]
    assert GRADES.iloc[0].tolist() == [2, 1, 0]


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

    model = make_pipeline(data.encoder(), PolycodeClassifier(**QUICK)).fit(data.X, data.y)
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


def test_errors_and_the_learners_table():
    with pytest.raises(DataError) as caught:
        read_dataset(b"")
    assert isinstance(caught.value, ValueError)
    assert issubclass(SolverError, RuntimeError)
    for name in ("stumps", "trees", "linear", "rbf", "ridges"):
        assert as_learner(learner=name) is LEARNERS[name]
        assert isinstance(LEARNERS[name], Learner)


@dataclass(frozen=True, eq=False)
class SquaredFeatures:
    feature: np.ndarray

    def __len__(self):
        return len(self.feature)

    def values(self, X):
        return X[:, self.feature] ** 2

    def take(self, indices):
        return SquaredFeatures(self.feature[indices])

    def describe(self, index, feature_names):
        return f"the square of {feature_names[self.feature[index]]}"


class Squares:
    def prepare(self, rows):
        return DictionarySearch(SquaredFeatures(np.arange(rows.X.shape[1])), rows)


@pytest.mark.parametrize("solver", ["auto", "alternating"])
def test_the_learner_that_the_manual_builds(solver):
    X, y = make_circles(factor=0.5, random_state=0)
    assert PolycodeClassifier(learner=Squares(), solver=solver).fit(X, y).score(X, y) == 1
