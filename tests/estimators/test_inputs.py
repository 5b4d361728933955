"""Tables of any library and any types, sparse features, and settings that go by name."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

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
)
from polycode.learners import RBF
from polycode.storage.model_file import model_bytes
from tests.problems import clusters, slow_after_first

X, Y = clusters(1, 90, noise=0.4)
NAMES = np.array(["0", "1", "2"])
LIBRARIES = [pd.DataFrame, pl.DataFrame, pa.table]
QUICK = {"learner": "linear", "early_stopping": True, "random_state": 0}
ESTIMATORS = [
    PolycodeClassifier(random_state=0),
    pytest.param(PolycodeClassifierCV(random_state=0), marks=pytest.mark.slow),
    PolycodeRanker(random_state=0),
    PolycodeOrdinalRegressor(random_state=0),
    ClassicCodeClassifier(random_state=0),
    CodeOnlyClassifier(),
    CodeMap(LogisticRegression(), random_state=0),
]


def fitted(estimator, rows, y=Y):
    return clone(estimator).fit(rows, np.eye(3)[y] if isinstance(estimator, PolycodeRanker) else y)


def answers(model, rows):
    return getattr(model, "decision_function", getattr(model, "transform", None))(rows)


@pytest.mark.parametrize("table", LIBRARIES)
def test_every_librarys_table_goes_by_its_names(table):
    columns = {"a": X[:, 0], "b": X[:, 1], "side": np.where(X[:, 0] > 0, "right", "left").tolist()}
    grades = table(dict(zip("uvw", np.eye(3)[Y].T, strict=True)))
    model = make_pipeline(TableEncoder(), PolycodeRanker(**QUICK)).fit(table(columns), grades)
    for other in LIBRARIES:
        found = model[-1].predict_best(model[0].transform(other(dict(reversed(columns.items())))))
        assert np.mean(found == np.array([*"uvw"])[Y]) > 0.9
    bare = PolycodeClassifier(**QUICK).fit(table({"a": X[:, 0], "b": X[:, 1]}), Y)
    with pytest.raises(ValueError, match="same order"):
        bare.predict(table({"b": X[:, 1], "a": X[:, 0]}))


def test_relations_take_a_table_with_no_index():
    table = {"class": ["hen", "cat"], "legs": [2, 4]}
    assert set(ClassRelations.from_attributes(pl.DataFrame(table)).classes) == {"hen", "cat"}


SECONDS = np.arange(20) * 86400.0
TIMES = pd.Series(pd.to_datetime(SECONDS, unit="s"))


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([*SECONDS, pd.NA], dtype=object),
        pd.Series([*map(Decimal, SECONDS), None]),
        pd.Series([*map(str, SECONDS), "?"]),
        TIMES.reindex(range(21)),
        TIMES.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo").reindex(range(21)),
        pd.Series([*TIMES.dt.date, None]),
        pd.Series([*TIMES.astype(str), None]),
        TIMES.dt.to_period("D").reindex(range(21)),
        pd.Series([*(datetime.timedelta(seconds=one) for one in SECONDS), None]),
        pd.Series([*TIMES, None], dtype=pd.ArrowDtype(pa.timestamp("ms"))),
    ],
)
def test_any_number_or_time_is_used_as_one(column):
    found = TableEncoder().fit_transform(column.to_frame("when"))
    assert found[:, 0].tolist() == [*SECONDS, np.median(SECONDS)]


def test_codes_stay_categories_and_stray_text_is_named():
    codes = pd.DataFrame({"zip": [f"0{n}" for n in range(20)], "grade": [*"1234"] * 5})
    assert TableEncoder().fit(codes).sizes() == [20, 4]
    with pytest.warns(UserWarning, match="'oops' in 1 of its rows"):
        assert TableEncoder().fit_transform(pd.DataFrame({"x": [*SECONDS, "oops"]})).shape == (
            21,
            1,
        )


def towns(seed, n_rows, n_classes=4):
    rng = np.random.default_rng(seed)
    town, other = rng.integers(400, size=n_rows), rng.integers(600, size=n_rows)
    table = pd.DataFrame({"town": [f"t{n}" for n in town], "street": [f"s{n}" for n in other]})
    is_noise = rng.random(n_rows) < 0.1
    return table, np.where(is_noise, rng.integers(n_classes, size=n_rows), town % n_classes)


@pytest.mark.parametrize("n_classes", slow_after_first(4, 2, 40))
def test_many_categories_are_all_used_and_a_useless_column_does_not_leak(n_classes):
    table, y = towns(0, 3000, n_classes)
    model = make_pipeline(TableEncoder(), PolycodeClassifier(random_state=0)).fit(table, y)
    new, truth = towns(1, 1000, n_classes)
    assert model.score(new, truth) > 0.85
    np.testing.assert_array_equal(load_model(model_bytes(model)).predict(new), model.predict(new))
    street = TableEncoder().fit_transform(table[["street"]], y)
    assert abs(np.corrcoef(street[:, 0], y == y.max() * (n_classes == 2))[0, 1]) < 0.08


def test_categories_are_not_dropped_without_a_word():
    with pytest.warns(UserWarning, match="only the 100 commonest are kept"):
        TableEncoder().fit(towns(0, 3000)[0])


@pytest.mark.parametrize("kind", [PolycodeClassifier, ClassicCodeClassifier])
@pytest.mark.usefixtures("short_passes")
def test_a_code_in_a_table_goes_by_class_name(kind):
    words = pd.DataFrame(2 * np.eye(3) - 1, index=NAMES, columns=[*"xyz"])
    fixed = {**QUICK, "learn_code": False} if kind is PolycodeClassifier else {}
    for code in (words[::-1], pl.from_pandas(words[::-1].reset_index())):
        model = kind(code=code, **fixed).fit(X, NAMES[Y])
        np.testing.assert_array_equal(model.code_book_, words)
    if fixed:
        np.testing.assert_array_equal(load_model(model_bytes(model)).code, words)
    with pytest.raises(ValueError, match="no word for '2'"):
        kind(code=words.rename({"2": "two"}), **fixed).fit(X, NAMES[Y])


def test_class_weights_go_by_the_models_own_classes():
    by_rows = PolycodeClassifier(**QUICK).fit(X, NAMES[Y], np.where(Y == 1, 2.5, 1))
    for key in ("1", 1):
        model = PolycodeClassifier(class_weight={key: 2.5}, **QUICK).fit(X, NAMES[Y])
        assert model.objective_ == pytest.approx(by_rows.objective_, rel=1e-4)
    with pytest.raises(ValueError, match="class_weight has 'one'"):
        PolycodeClassifier(class_weight={"one": 2}).fit(X, NAMES[Y])


@pytest.mark.parametrize("learner", ["rbf", RBF(max_centres=30)])
def test_a_search_reaches_the_learners_settings(learner):
    model = PolycodeClassifier(learner=learner, early_stopping=True, random_state=0)
    with pytest.warns(match="collapsed"):
        search = GridSearchCV(model, {"learner__width": [1e4, 0.5]}, cv=2).fit(X, Y)
    assert (search.best_estimator_.learner.width, model.learner) == (0.5, learner)
    with pytest.raises(ValueError, match="no setting 'depth'"):
        model.set_params(learner__depth=2)


@pytest.mark.usefixtures("short_passes")
def test_saving_keeps_set_output():
    table = pd.DataFrame(X, columns=["a", "b"])
    model = make_pipeline(TableEncoder(), PolycodeClassifier(**QUICK)).set_output(
        transform="pandas"
    )
    expected = model.fit(table, Y).transform(table)
    pd.testing.assert_frame_equal(load_model(model_bytes(model)).transform(table), expected)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda one: type(one).__name__)
@pytest.mark.usefixtures("short_passes")
def test_sparse_features_and_times_change_nothing(estimator):
    rows = np.round((X - np.median(X, axis=0)) * 64) / 64
    expected = answers(plain := fitted(estimator, rows), rows)
    np.testing.assert_array_equal(
        answers(fitted(estimator, sparse.csr_array(rows)), sparse.csc_matrix(rows)), expected
    )
    if isinstance(estimator, CodeMap):
        return
    dated = pd.DataFrame({"when": pd.to_datetime(1.7e9 + rows[:, 0], unit="s"), "b": rows[:, 1]})
    y = np.eye(3)[Y] if isinstance(estimator, PolycodeRanker) else Y
    assert fitted(estimator, dated).score(dated, y) >= plain.score(rows, y) - 0.03


@pytest.mark.parametrize(
    ("first", "second"),
    [(["01", "02", "03"], [1, 2, 3]), (TIMES + pd.Timedelta(days=9000), [19940901] * 3)],
)
def test_a_column_that_comes_back_as_another_type_gets_a_warning(first, second):
    encoder = TableEncoder().fit(pd.DataFrame({"k": first}))
    with pytest.warns(UserWarning, match="unlike any in training"):
        encoder.transform(pd.DataFrame({"k": second}))
