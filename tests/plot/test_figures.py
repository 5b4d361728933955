"""The public figures, checked against what each model itself predicts."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from polycode import (
    ClassicCodeClassifier,
    ClassRelations,
    CodeMap,
    CodeOnlyClassifier,
    PolycodeClassifier,
    PolycodeClassifierCV,
    PolycodeOrdinalRegressor,
    PolycodeRanker,
    TableEncoder,
    load_model,
    save_model,
)
from polycode.datasets import load_figure_2, load_table, load_toy
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.experiments.figure_2 import Recall
from polycode.plot import (
    plot_code_map,
    plot_code_space,
    plot_confidence,
    plot_decision_regions,
    plot_objective,
)
from polycode.plot.code_shape import refits_figure
from polycode.plot.comparison import sweep_figure
from polycode.scenes.scene import Scene
from polycode.scenes.settings import PLAYGROUND
from polycode.stage.session import StageSession
from polycode.storage.model_file import model_bytes

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

X, Y = load_toy("blobs", n_rows=120)
# A figure must agree with its model, however roughly that was fitted.
QUICK = {"learner": "linear", "tol": 0.3, "random_state": 0}
LINEAR = PolycodeClassifier(code_length=2, **QUICK)
OF_ROWS = [plot_decision_regions, plot_confidence, plot_code_space, plot_code_map]
FOREIGN = [
    RandomForestClassifier(20, random_state=0),
    SVC(decision_function_shape="ovo"),
    NearestCentroid(),
    GridSearchCV(
        make_pipeline(StandardScaler(), LogisticRegression()), {"logisticregression__C": [1]}, cv=2
    ),
]


@pytest.fixture(scope="module")
def linear():
    """Its rows lie beside X, so that the map need not cross-validate it."""
    return clone(LINEAR).fit(X + 0.01, Y)


@pytest.fixture(scope="module")
def ranker():
    return PolycodeRanker(code_length=2, **QUICK).fit(*load_figure_2()[:2])


def legend(figure):
    return {trace.name: trace for trace in figure.data if trace.showlegend}


def cells(figure, count=300):
    """Some points of the background, with its value at each."""
    field, rng = figure.data[0], np.random.default_rng(0)
    rows, columns = rng.integers(len(field.y), size=count), rng.integers(len(field.x), size=count)
    points = np.c_[np.array(field.x)[columns], np.array(field.y)[rows]]
    return pd.DataFrame(points, columns=X.columns), np.array(field.z)[rows, columns]


def words_of(figure):
    return next(
        np.c_[one.x, one.y] for one in figure.data if "text" in (getattr(one, "mode", "") or "")
    )


@pytest.mark.parametrize("model", [LINEAR, *FOREIGN], ids=lambda model: type(model).__name__)
def test_regions_and_the_cells_of_the_map_are_the_models_own_predictions(model):
    model = clone(model).fit(X + 0.01, Y)
    points, winners = cells(plot_decision_regions(model, X, Y))
    assert model.classes_[winners].tolist() == model.predict(points).tolist()
    figure, predicted = plot_code_map(model, X, Y), model.predict(X)
    for name, rows in legend(figure).items():
        nearest = cdist(np.c_[rows.x, rows.y], words_of(figure)).argmin(axis=1)
        assert model.classes_[nearest].tolist() == predicted[name == Y].tolist()


@pytest.mark.parametrize("is_map", [False, True])
def test_the_map_of_a_models_own_training_noise_shows_noise(is_map):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(len(Y), 60))).add_prefix("x")
    model = PolycodeClassifier(C=100, **QUICK)
    model = make_pipeline(TableEncoder(), CodeMap(model, 0) if is_map else model).fit(noise, Y)
    figure = plot_code_map(load_model(model_bytes(model)), noise, Y)
    at_home = [
        cdist(np.c_[rows.x, rows.y], words_of(figure)).argmin(axis=1) == label
        for label, rows in enumerate(legend(figure).values())
    ]
    assert np.concatenate(at_home).mean() < 0.5
    assert "found no structure" in figure.layout.meta["note"]


@pytest.mark.parametrize("model", [LINEAR, CodeMap(LINEAR), FOREIGN[0]], ids=["own", "map", "any"])
def test_the_map_is_drawn_when_transformers_give_tables(model):
    with config_context(transform_output="pandas"):
        fitted = make_pipeline(TableEncoder(), clone(model)).fit(X[::2], Y[::2])
        for part in (0, 1):
            figure = plot_code_map(fitted, X[part::2], Y[part::2])
            assert sum(len(rows.x) for rows in legend(figure).values()) == 60


def test_the_map_says_which_classes_it_had_no_rows_to_place():
    model = clone(FOREIGN[0]).fit(X, Y)
    assert "guess" not in plot_code_map(model, X, Y).layout.meta["note"]
    told = plot_code_map(model, X[Y != "B"], Y[Y != "B"]).layout.meta["note"]
    assert "no rows of B here, so its place is a guess" in told
    named = Y.replace("B", "R&D")
    figure = plot_code_map(model.fit(X, named), X[Y != "B"], named[Y != "B"])
    assert "no rows of R&D here" in figure.layout.meta["note"]


def test_confidence_is_a_probability_or_says_that_it_is_a_margin(linear, ranker):
    points, values = cells(figure := plot_confidence(linear, X, Y, of="C"))
    assert values == pytest.approx(linear.predict_proba(points)[:, 2], abs=1e-6)
    assert "probability" in figure.layout.title.text

    *_, test, classes = load_figure_2()
    points, values = cells(figure := plot_confidence(ranker, test, classes, of="A"))
    scores = ranker.decision_function(points)
    assert values == pytest.approx(scores[:, 0] - scores[:, 1:].max(axis=1), abs=1e-4)
    assert "margin" in figure.layout.title.text


def test_the_map_of_figure_2_puts_the_missing_class_between_its_neighbours(ranker):
    rows, grades, *_ = load_figure_2()
    words = words_of(plot_code_map(ranker, rows, grades))
    _, to_b, to_c, to_d = cdist(words[:1], words)[0]
    assert max(to_b, to_c) < to_d
    assert np.linalg.svd(words - words.mean(axis=0))[1][1] > 0.2


def test_code_space_holds_the_embedded_rows_and_j_is_the_traces(linear):
    rows = legend(plot_code_space(linear, X, Y))["B"]
    assert np.c_[rows.x, rows.y] == pytest.approx(linear.transform(X[Y == "B"]))
    assert plot_objective(linear).data[0].y[-1] == pytest.approx(linear.objective_)


def test_classes_have_the_colours_and_markers_of_the_stage(linear):
    classes = StageSession(Scene.preset(PLAYGROUND.changed({"data": "blobs"}))).whole_run()
    looks = [(one["name"], one["colour"], one["marker"]) for one in classes["setup"]["classes"]]
    for plot in OF_ROWS:
        rows = legend(plot(linear, X, Y))
        assert [(name, one.marker.color, one.marker.symbol) for name, one in rows.items()] == looks


def test_a_slice_and_a_projection_say_so(linear):
    rows, classes = load_table("glass")
    model = PolycodeClassifier(**QUICK).fit(rows, classes)
    assert "slice" in plot_decision_regions(model, rows, classes).layout.meta["note"]
    assert "%" in plot_code_space(model, rows, classes).layout.meta["note"]
    chosen = plot_decision_regions(model, rows, classes, features=["Mg", "Al"])
    assert (chosen.layout.xaxis.title.text, chosen.layout.yaxis.title.text) == ("Mg", "Al")
    assert "slice" not in plot_decision_regions(linear, X, Y).layout.meta["note"]


def test_a_pipeline_on_a_table_with_text_and_gaps():
    rows, classes = load_table("penguins")
    model = make_pipeline(TableEncoder(), clone(LINEAR)).fit(rows, classes)
    for plot in OF_ROWS:
        figure = plot(model, rows, classes)
        assert [*legend(figure)] == ["Adelie", "Chinstrap", "Gentoo"]
        assert sum(len(one.x) for one in legend(figure).values()) == len(rows)
        assert ("island = Biscoe" in figure.layout.meta["note"]) == (plot in OF_ROWS[:2])


@pytest.mark.parametrize(
    "model",
    [
        PolycodeClassifier(tol=0.3, random_state=0),
        PolycodeClassifier(code_length=1, distance="euclidean", **QUICK),
        pytest.param(PolycodeClassifierCV(random_state=0), marks=pytest.mark.slow),
        CodeMap(LINEAR, random_state=0),
        CodeOnlyClassifier(),
        ClassicCodeClassifier(),
        PolycodeOrdinalRegressor(learner="linear", random_state=0),
    ],
    ids=lambda model: type(model).__name__,
)
def test_every_kind_of_model_names_every_class(model):
    numbers = Y.map("ABCD".index)
    model = clone(model).fit(X, numbers)
    for plot in OF_ROWS:
        assert [*legend(plot(model, X, numbers))] == ["0", "1", "2", "3"]


def test_arrays_polars_and_a_loaded_model_draw_the_same(tmp_path):
    on_arrays, on_tables = clone(LINEAR).fit(X.to_numpy(), Y), clone(LINEAR).fit(X, Y)
    save_model(on_tables, tmp_path / "model")
    fields = [
        plot_decision_regions(on_arrays, X.to_numpy().tolist(), [*Y]),
        plot_decision_regions(on_tables, pl.from_pandas(X), pl.Series([*Y])),
        plot_decision_regions(load_model(tmp_path / "model"), X, Y),
    ]
    assert all(np.array_equal(one.data[0].z, fields[0].data[0].z) for one in fields)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_class_with_no_rows_is_named():
    relations = ClassRelations.from_likes({"new": ["A", "B"]})
    model = clone(LINEAR).set_params(class_relations=relations, distance="euclidean").fit(X, Y)
    for plot in OF_ROWS:
        assert [*legend(plot(model, X, Y))] == ["A", "B", "C", "D", "new"]


def test_names_stay_text():
    names = Y.map(lambda name: f"<a href='x'>{name}</a>")
    model = clone(LINEAR).fit(X + 0.01, names)
    for plot in OF_ROWS:
        assert "<a " not in plot(model, X, names).to_json().replace("\\u003c", "<")


def test_a_jobs_charts_are_drawn_before_its_first_result():
    original, bayes = Estimate(0.2, 0.05, 0.1, 0.3), Recall(0.9, 0.9, 90, (5, 5))
    assert "the original" in [one.name for one in refits_figure([], original, [2, 8]).data]
    assert "Bayes" in [one.name for one in sweep_figure([], ["Linear"], bayes).data]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda _: plot_decision_regions(clone(LINEAR), X, Y), NotFittedError, "not fitted"),
        (lambda model: plot_code_map(model, X, Y[:5]), ValueError, "y has 5"),
        (lambda model: plot_code_map(model, X, Y.str.lower()), ValueError, "none of the model's"),
        (lambda model: plot_confidence(model, X, Y, of="Z"), ValueError, "no class 'Z'"),
        (lambda model: plot_confidence(model, X, Y, features=["x1", "z"]), ValueError, "no column"),
        (lambda _: plot_code_space(KNeighborsClassifier().fit(X, Y), X, Y), ValueError, "no code"),
        (lambda _: plot_code_map(LinearRegression().fit(X, X.x1), X, Y), ValueError, "no classes"),
    ],
)
def test_a_mistake_is_named(call, error, cause, linear):
    with pytest.raises(error, match=cause):
        call(linear)


@pytest.mark.slow
def test_figures_and_data_load_no_streamlit():
    script = (
        "import sys, polycode; from polycode.plot import *; from polycode.datasets import *; "
        "polycode.explore; sys.exit('streamlit' in sys.modules or 'anywidget' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_loaded_toy_is_the_playgrounds():
    rows = Scene.preset(PLAYGROUND.changed({"data": "rings"})).rows
    points, classes = load_toy("rings")
    assert np.array_equal(points, rows.X)
    assert [*classes] == [rows.class_names[label] for label in rows.labels]
