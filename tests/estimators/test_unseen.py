import copy
import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.metrics import precision_score, recall_score

from polycode import (
    ClassRelations,
    CodeMap,
    DataError,
    PolycodeClassifier,
    PolycodeClassifierCV,
    PolycodeRanker,
    load_model,
)
from polycode.codes.class_map import ClassMap
from polycode.codes.placing import Placement
from polycode.estimators.fitting.training_set import LabelledSet
from polycode.estimators.unseen.report import MixedRows
from polycode.estimators.unseen.trials import hidden_class_trials
from polycode.estimators.unseen.words import WordRule, mixed_words, with_words
from polycode.evaluation.experiments.figure_2 import toy_recall
from polycode.plot import plot_code_map
from polycode.relations.prior import CodePrior
from polycode.scenes.settings import FIGURE_2
from polycode.solver.model import Model
from polycode.storage.model_file import model_bytes
from tests.relations.problems import described_blobs

ALL_X, ALL_Y, TABLE = described_blobs(0, n_classes=9, n_rows=80)
RELATIONS, HIDDEN = ClassRelations.from_attributes(TABLE), "kind b"
TRAINS = (np.arange(len(ALL_Y)) < 9 * 15) & (ALL_Y != HIDDEN)
X, Y, NEW, TRUTH = ALL_X[TRAINS], ALL_Y[TRAINS], ALL_X[9 * 20 :], ALL_Y[9 * 20 :]
FEW = ALL_X[ALL_Y == HIDDEN][:5]
LINEAR = {"learner": "linear", "early_stopping": True, "random_state": 0}


def recalls(model):
    each = recall_score(TRUTH, model.predict(NEW), average=None)
    return each[1], np.delete(each, 1).mean()


@pytest.fixture(scope="module")
def tuned():
    return PolycodeClassifierCV(0, class_relations=RELATIONS).fit(X, Y)


@pytest.fixture(scope="module")
def plain():
    return PolycodeClassifier(**LINEAR).fit(X, Y)


def test_the_tuned_model_predicts_a_described_class_and_knows_how_well(tuned):
    unseen, seen = recalls(tuned)
    assert tuned.classes_.tolist() == TABLE.index.tolist()
    assert tuned.unseen_classes_.tolist() == [HIDDEN]
    assert len(tuned.code_book_) == 9
    assert min(unseen, seen) > 0.8
    report, probabilities = tuned.relations_report_, tuned.predict_proba(NEW)
    assert report.verdict == "predicts"
    assert abs(report.unseen_recall - unseen) < 0.2
    assert f"{report.unseen_recall:.0%}" in str(report)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    np.testing.assert_array_equal(tuned.classes_[probabilities.argmax(axis=1)], tuned.predict(NEW))


@pytest.mark.slow
def test_the_reported_recalls_are_right_on_average_over_the_class_that_is_missing():
    errors = []
    for label, hidden in enumerate(TABLE.index):
        trains = (np.arange(len(ALL_Y)) < 9 * 15) & (hidden != ALL_Y)
        model = PolycodeClassifierCV(0, class_relations=RELATIONS).fit(ALL_X[trains], ALL_Y[trains])
        each, report = (
            recall_score(TRUTH, model.predict(NEW), average=None),
            model.relations_report_,
        )
        found = each[label], np.delete(each, label).mean()
        errors.append(np.subtract((report.unseen_recall, report.seen_recall), found))
    assert np.abs(errors).mean(axis=0).max() < 0.1


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"distance": "euclidean", "code_length": 2},
        {"code": TABLE.drop(HIDDEN) / [1000, 0.01], "learn_code": False, "distance": "euclidean"},
        {"solver": "alternating", "code_length": 2, "tol": 0.05, "unseen_offset": 0.3},
        {"nu": 0.5, "code_length": 3, "tol": 0.05, "unseen_offset": 0.0},
    ],
    ids=lambda settings: " ".join(settings),
)
def test_one_run_holds_the_prior_and_predicts_it_too(settings):
    model = PolycodeClassifier(class_relations=RELATIONS, **LINEAR | settings).fit(X, Y)
    # It is the innermost class, for which an offset that suits the others is cautious.
    assert np.greater(recalls(model), (0.25, 0.5)).all()
    assert np.mean(TRUTH[model.predict(NEW) == HIDDEN] == HIDDEN) > 0.5
    np.testing.assert_array_equal(list(model.staged_predict(NEW))[-1], model.predict(NEW))
    if "nu" not in settings:
        covariance = CodePrior(RELATIONS, sorted({*Y})).covariance(model.kernel_)
        words = np.delete(model.code_book_, 1, axis=0)
        penalty = np.trace(words.T @ np.linalg.solve(covariance, words))
        assert model.trace_[-1].objective.code == pytest.approx(penalty)


@pytest.mark.slow
def test_a_firmer_prior_brings_the_words_nearer_to_the_description():
    described = cdist(*[TABLE.drop(HIDDEN) / TABLE.std()] * 2).ravel()
    agreement = []
    for strength in (0, 0.95):
        model = PolycodeClassifier(
            class_relations=RELATIONS, relation_strength=strength, unseen_offset=0, random_state=0
        )
        words = np.delete(model.fit(X, Y).code_book_, 1, axis=0)
        agreement.append(
            np.corrcoef(cdist(words, words).ravel()[described > 0], described[described > 0])[0, 1]
        )
    assert agreement[1] > max(agreement[0], 0.8)


@pytest.mark.slow
def test_useless_relations_are_called_so_and_change_nothing():
    noise = np.random.default_rng(0).standard_normal((8, 3))
    useless = ClassRelations.from_attributes(pd.DataFrame(noise, TABLE.index.drop(HIDDEN)))
    with pytest.warns(UserWarning, match="do not predict the data"):
        model = PolycodeClassifierCV(0, class_relations=useless).fit(X[:64], Y[:64])
    without = PolycodeClassifierCV(0).fit(X[:64], Y[:64])
    np.testing.assert_array_equal(model.predict_proba(NEW), without.predict_proba(NEW))


def test_no_trial_trains_on_a_class_that_it_hides():
    names, numbers = np.unique(Y, return_inverse=True)
    sample = LabelledSet.of(X, numbers, 8)
    prior = CodePrior(RELATIONS, names.tolist(), [HIDDEN])
    trials = hidden_class_trials(sample, prior, 10, np.random.default_rng(0))
    assert np.sum([trial.hidden for trial in trials], axis=0).tolist() == [1] * 8
    for trial in trials:
        assert cdist(trial.training.X, np.r_[trial.tested.X, X[trial.hidden[numbers]]]).min() > 0


def test_the_trade_is_that_of_scikit_learn_s_recalls():
    rng = np.random.default_rng(0)
    labels, unseen = rng.choice(5, 300, p=[0.4, 0.1, 0.2, 0.2, 0.1]), np.arange(5) > 2
    scores = rng.standard_normal((300, 5)) + np.eye(5)[labels]
    trade = MixedRows.of(labels, np.tile(unseen, (300, 1)), np.ones(300)).trade(
        scores, np.r_[-1, 0, 2]
    )
    for offset, *found in zip(trade.offsets, trade.seen, trade.unseen, strict=True):
        each = recall_score(labels, (scores + offset * unseen).argmax(axis=1), average=None)
        assert found == pytest.approx([each[:3].mean(), each[3:].mean()])
    claims = (scores + 2 * unseen).argmax(axis=1)
    assert trade.precision[-1] == pytest.approx(
        precision_score(labels, claims, labels=[3, 4], average="micro")
    )


@pytest.mark.parametrize("distance", ["dot", "euclidean"])
def test_a_mixed_word_wins_the_voronoi_cell_of_its_mixed_centre(distance):
    rng = np.random.default_rng(0)
    centres, points = rng.standard_normal((5, 3)), rng.standard_normal((500, 3))
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    model, mixture = Model.start(centres, distance=distance), rng.dirichlet(np.ones(5), 2)
    shares = WordRule().shares(model.scores_at(centres), mixture)
    wider = with_words(model, *mixed_words(model, *shares), np.arange(7))
    nearest = cdist(points, np.r_[centres, mixture @ centres]).argmin(axis=1)
    np.testing.assert_array_equal(wider.scores_at(points).argmax(axis=1), nearest)


@pytest.mark.parametrize(
    "given",
    [
        {"X": FEW},
        {"relations": RELATIONS},
        {"X": FEW[:1], "relations": RELATIONS},
        {"relations": ClassRelations.from_likes({HIDDEN: ["kind a", "kind e", "kind g"]})},
    ],
    ids=lambda given: " ".join(given),
)
def test_a_class_is_added_without_touching_f_or_the_other_words(plain, given):
    model = copy.deepcopy(plain).add_class(HIDDEN, **given)
    assert model.classes_.tolist() == TABLE.index.tolist()
    np.testing.assert_array_equal(model.transform(NEW), plain.transform(NEW))
    np.testing.assert_array_equal(np.delete(model.code_book_, 1, axis=0), plain.code_book_)
    unseen, seen = recalls(model)
    assert unseen > 0.4
    assert seen > recalls(plain)[1] - 0.15
    np.testing.assert_array_equal(
        load_model(model_bytes(model)).predict_proba(NEW), model.predict_proba(NEW)
    )
    assert HIDDEN not in model.fit(X, Y).classes_


def test_one_more_row_of_the_table_gives_the_centre_that_the_fit_would_have(tuned):
    row = {"kind z": {"mass": 300.0, "length": 0.004}}
    model = copy.deepcopy(tuned).add_class("kind z", relations=ClassRelations.from_attributes(row))
    whole = ClassRelations.from_attributes(pd.concat([TABLE, pd.DataFrame(row).T]))
    shares = CodePrior(whole, sorted({*Y}), ["kind z"]).mixtures(tuned.kernel_)
    np.testing.assert_allclose(model.centres_[-1:], shares @ np.delete(tuned.centres_, 1, axis=0))
    assert model.add_class(HIDDEN, FEW).unseen_classes_.tolist() == ["kind z"]
    assert len(model.classes_) == 10


def test_a_failed_addition_changes_nothing(plain):
    model = copy.deepcopy(plain)
    for name, given, message in [
        ("kind a", {"X": FEW}, "already has"),
        ("Kind A", {"X": FEW}, "only in spelling from “kind a”"),
        (HIDDEN, {}, "give some of its rows"),
        (HIDDEN, {"X": FEW[:, :2]}, "features"),
        ("other", {"relations": RELATIONS}, "describes “other”"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.add_class(name, **given)
    assert model_bytes(model) == model_bytes(plain)


@pytest.mark.usefixtures("short_passes")
def test_names_from_a_file_join_classes_that_are_numbers():
    table, numbers = TABLE.set_axis([*"012345678"]), TABLE.index.get_indexer(Y)
    model = PolycodeClassifier(class_relations=ClassRelations.from_attributes(table), **LINEAR)
    assert model.fit(X, numbers).classes_.tolist() == list(range(9))
    assert model.predict(NEW).dtype.kind == "i"
    assert 12 in model.add_class("12", FEW + 3).predict(FEW + 3)
    with pytest.raises(ValueError, match="“new” cannot join them"):
        model.add_class("new", FEW)


def test_files_pickles_and_clones_keep_the_relations(tuned):
    for loaded in (load_model(model_bytes(tuned)), pickle.loads(pickle.dumps(tuned))):
        np.testing.assert_array_equal(loaded.predict_proba(NEW), tuned.predict_proba(NEW))
        assert str(loaded.relations_report_) == str(tuned.relations_report_)
        assert clone(loaded).class_relations.classes == RELATIONS.classes
        added = copy.deepcopy(tuned).add_class(HIDDEN, FEW)
        np.testing.assert_allclose(loaded.add_class(HIDDEN, FEW).code_book_, added.code_book_)


def test_damaged_relations_are_named(tuned):
    archive = zipfile.ZipFile(io.BytesIO(model_bytes(tuned)))
    content, arrays = json.loads(archive.read("model.json")), archive.read("arrays.bin")
    content["steps"][0]["settings"]["class_relations"][0]["cells"].pop()
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("model.json", json.dumps(content))
        archive.writestr("arrays.bin", arrays)
    with pytest.raises(DataError, match="relations are not a table"):
        load_model(file.getvalue())


@pytest.mark.usefixtures("short_passes")
def test_a_map_gives_the_unseen_class_a_cell():
    chart = CodeMap(PolycodeClassifier(class_relations=RELATIONS, **LINEAR), 0).fit(X, Y)
    for one in (chart, load_model(model_bytes(chart))):
        cells = one.classes_[cdist(one.transform(NEW), one.words_).argmin(axis=1)]
        np.testing.assert_array_equal(cells, chart.estimator_.predict(NEW))
    assert HIDDEN in cells


def test_a_class_that_was_described_after_the_fit_is_drawn_on_the_map(plain):
    model = copy.deepcopy(plain).add_class(HIDDEN, relations=RELATIONS)
    figure = plot_code_map(model, NEW[TRUTH != HIDDEN], TRUTH[TRUTH != HIDDEN])
    assert HIDDEN in figure.to_json()


def test_on_a_large_map_a_new_word_lies_by_its_closest_relative():
    words = np.argwhere(np.ones((8, 8))).astype(float)
    chart = ClassMap(Placement(words, None, words, np.zeros((64, 2, 2))), *np.zeros((3, 64, 64)))
    mixture = np.r_[0.4, np.full(63, 0.6 / 63)]
    wider = chart.with_classes(mixture[None], np.arange(65))
    assert 0.4 < cdist(wider.words[-1:], words)[0, 0] < 0.6


@pytest.mark.usefixtures("short_passes")
def test_one_row_in_each_class_and_only_two_classes():
    for kept in (slice(8), np.isin(Y, ["kind a", "kind c"])):
        relations = ClassRelations.from_attributes(TABLE.loc[[*{*Y[kept]}, HIDDEN]])
        model = PolycodeClassifierCV(0, class_relations=relations).fit(X[kept], Y[kept])
        assert HIDDEN in model.classes_
        assert "no estimate" in str(model.relations_report_)


@pytest.mark.slow
def test_the_default_ranker_reaches_the_missing_class_of_figure_2():
    found = [toy_recall(FIGURE_2.missing_toy(), seed, {}) for seed in range(4)]
    assert np.mean([recall.missing for recall in found]) > 0.85
    assert PolycodeRanker().fit(X[:24], pd.get_dummies(Y[:24])).learner_ == "trees"


def test_the_ranker_keeps_trees_where_no_other_learner_will_do():
    points = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    is_first = points.prod(axis=1) > 0
    with pytest.warns(UserWarning, match="no row's best"):
        model = PolycodeRanker(random_state=0).fit(
            points, np.c_[2 * is_first, 2 * ~is_first, [1] * 400]
        )
    assert model.learner_ == "trees"
