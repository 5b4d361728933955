"""CodeMap, on classes whose relations are known because we placed them."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import spearmanr
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import smacof
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from polycode import CodeMap, DataError, PolycodeClassifier, PolycodeRanker, load_model
from polycode.codes import layout
from polycode.codes.class_map import confusion_of
from polycode.storage.model_file import model_bytes
from tests.problems import slow_after_first

GRID = np.array([(x, y) for x in range(4) for y in range(3)], dtype=float)
QUICK = PolycodeClassifier(learner="linear", early_stopping=True)


def clouds(centres, noise, seed=0, count=30):
    y = np.arange(count * len(centres)) % len(centres)
    return centres[y] + noise * np.random.default_rng(seed).normal(size=centres[y].shape), y


@pytest.mark.parametrize("seed", slow_after_first(0, 1))
def test_a_grid_of_classes_is_found_and_every_row_lies_in_its_predicted_cell(seed):
    X, y = clouds(GRID, 0.3, seed)
    chart = CodeMap(random_state=seed).fit(X, y)
    assert spearmanr(pdist(chart.words_), pdist(GRID)).statistic > 0.85
    assert all(
        np.abs(GRID[a] - GRID[b]).sum() == 1 for a, b, held in chart.neighbours_ if held > 0.8
    )
    new = np.random.default_rng(9).uniform(-9, 12, (2000, 2))
    predicted = PolycodeClassifier(random_state=seed).fit(X, y).predict(new)
    np.testing.assert_array_equal(cdist(chart.transform(new), chart.words_).argmin(1), predicted)


def test_doubtful_rows_lean_to_their_rival_and_like_rows_lie_together():
    X, y = clouds(np.c_[GRID[:6], np.zeros((6, 2))], np.array([0.25, 0.25, 1, 1]), count=80)
    chart = CodeMap(QUICK, random_state=0).fit(X, y)
    order = np.argsort(-chart.estimator_.decision_function(X), axis=1)
    sureness = chart.estimator_.predict_proba(X).max(axis=1)
    offsets = chart.transform(X) - chart.words_[order[:, 0]]
    ways = chart.words_[order[:, 1]] - chart.words_[order[:, 0]]
    leaning = np.sum(offsets * ways, axis=1) / np.sum(ways**2, axis=1)
    assert leaning[sureness < 0.6].mean() > 0.25 > 0.1 > leaning[sureness > 0.97].mean()
    sure = (y == 0) & (sureness > 0.9)
    assert spearmanr(pdist(offsets[sure]), pdist(X[sure, 2:])).statistic > 0.5
    assert np.median(np.hypot(*offsets.T)) > 0.1 * pdist(chart.words_).min()


@pytest.mark.parametrize("seed", range(3))
def test_classes_that_are_all_equally_far_apart_are_given_no_meaning(seed):
    chart = CodeMap(QUICK, random_state=seed).fit(*clouds(np.eye(7), 0.05, seed))
    assert (len(chart.never_confused_), chart.torn_pairs_) == (7, [])
    assert chart.support_.max() < 0.8
    assert "read nothing into the layout" in chart.summary()
    gaps = np.sort(squareform(pdist(chart.words_)))[:, 1]
    assert gaps.max() < 1.3 * gaps.min()


@pytest.mark.parametrize("flipped", [0, 0.05])
@pytest.mark.parametrize("seed", slow_after_first(0, 1, 2, 3))
def test_thirty_equidistant_classes_have_no_trusted_pair(seed, flipped):
    X, y = clouds(8 * np.eye(30), 1, seed)
    rng = np.random.default_rng(seed)
    y = np.where(rng.random(len(y)) < flipped, rng.integers(30, size=len(y)), y)
    chart = CodeMap(LogisticRegression(), seed).fit(X, y)
    assert chart.support_.max() < 0.8
    assert "found no structure" in chart.summary()


def test_one_close_pair_among_equidistant_classes_is_the_only_trusted_one():
    centres = 8 * np.eye(20)
    centres[1] = np.cos(0.5) * centres[0] + np.sin(0.5) * centres[1]
    chart = CodeMap(LogisticRegression(), 0).fit(*clouds(centres, 1))
    assert np.argwhere(np.triu(chart.support_) >= 0.8).tolist() == [[0, 1]]


@pytest.mark.parametrize("copies", [1, 2])
def test_training_rows_of_pure_noise_lie_in_their_own_cell_only_by_chance(copies):
    X, y = (np.repeat(part, copies, axis=0) for part in clouds(np.zeros((4, 10)), 1, count=40))
    chart = CodeMap(ExtraTreesClassifier(20), random_state=0)
    places = chart.fit_transform(X, y)
    assert chart.estimator_.score(X, y) == 1
    assert np.mean(cdist(places, chart.words_).argmin(axis=1) == y) < 0.4
    np.testing.assert_array_equal(chart.transform(X[::-1]), places[::-1])


def test_close_pairs_that_no_plane_can_keep_are_named():
    """Each corner of a five-dimensional cube has five neighbours."""
    corners = np.array([[n >> bit & 1 for bit in range(5)] for n in range(32)], dtype=float)
    chart = CodeMap(LogisticRegression(), random_state=0).fit(*clouds(corners, 0.3))
    assert chart.torn_pairs_
    for a, b in chart.torn_pairs_:
        assert np.abs(corners[a] - corners[b]).sum() == 1
        assert np.linalg.norm(chart.words_[a] - chart.words_[b]) > np.quantile(
            pdist(chart.words_), 0.15
        )


@pytest.mark.slow
def test_features_that_say_nothing_do_not_spoil_the_map():
    X, y = clouds(GRID, 0.25)
    X = np.c_[X, np.random.default_rng(1).normal(size=(len(X), 150))]
    chart = CodeMap(random_state=0).fit(X, y)
    assert spearmanr(pdist(chart.words_), pdist(GRID)).statistic > 0.7


@pytest.mark.parametrize(
    "estimator", [QUICK, PolycodeRanker(learner="linear")], ids=["labels", "grades"]
)
def test_one_absurd_cell_changes_neither_the_likeness_nor_the_other_rows_doubt(estimator):
    X, y = clouds(GRID[:6], 0.3)
    y = np.eye(6)[y] if isinstance(estimator, PolycodeRanker) else y
    spoiled = X.copy()
    spoiled[5, 0] = 1e7
    clean, chart = (CodeMap(estimator, random_state=0).fit(rows, y) for rows in (X, spoiled))
    assert chart.temperature_ == pytest.approx(clean.temperature_, rel=0.4)
    assert np.ptp(chart.map_.likeness) == pytest.approx(np.ptp(clean.map_.likeness), rel=0.15)


def test_the_layout_reaches_scikit_learns_stress():
    target = squareform(pdist(np.random.default_rng(0).normal(size=(15, 4))))
    start = layout._principal_coordinates(target, 2)
    theirs, _ = smacof(target, init=start, n_init=1, eps=1e-9, max_iter=3000)
    assert procrustes(layout._smacof(target, start)[0], theirs)[2] < 1e-3


def test_any_classifier_any_labels_and_a_class_of_one_row():
    X, y = clouds(GRID[:4], 0.4)
    names = np.array(["a", "b", "c", "d", "lone"])[np.r_[y, 4]]
    X = np.vstack([X, [9, 9]])
    chart = CodeMap(SVC(), random_state=0).fit(X, names)
    nearest = cdist(chart.transform(new := X + 0.01), chart.words_).argmin(axis=1)
    np.testing.assert_array_equal(chart.classes_[nearest], chart.estimator_.predict(new))
    assert chart.confusion_.sum() == len(X)


@pytest.mark.parametrize("kind", ["labels", "ranks"])
def test_label_sets_and_rankings(kind):
    X = np.random.default_rng(0).uniform([-0.5, -0.5], [2.5, 2.5], (300, 2))
    distances = cdist(X, GRID[:9])
    grades = distances < 0.9 if kind == "labels" else 8 - distances.argsort(axis=1).argsort(axis=1)
    table = pd.DataFrame(grades.astype(int), columns=[*"abcdefghi"])
    chart = CodeMap(PolycodeRanker(learner="rbf", early_stopping=True), 0).fit(X, table)
    assert spearmanr(pdist(chart.words_), pdist(GRID[:9])).statistic > 0.85
    nearest = cdist(chart.transform(new := X + 0.01), chart.words_).argmin(axis=1)
    np.testing.assert_array_equal(chart.classes_[nearest], chart.estimator_.predict_best(new))


def test_a_row_with_several_labels_is_right_if_its_top_class_is_any_of_them():
    own = np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1]], dtype=bool)
    counts = confusion_of(own, np.array([[0, 9, 0], [0, 0, 9], [0, 0, 9.0]]))
    assert counts.tolist() == [[1, 0, 1], [0, 1, 1], [0, 0, 1]]


@pytest.mark.parametrize(("distance", "length"), [("euclidean", 1), ("euclidean", 2), ("dot", 3)])
def test_the_map_as_a_starting_code_lets_every_class_win(distance, length):
    centres = GRID[:3] if length == 1 else GRID
    X, y = clouds(centres, 0.15)
    model = PolycodeClassifier(code="map", code_length=length, distance=distance, random_state=0)
    start = model.set_params(validation_fraction=None).fit(X, y).trace_[0].model.code
    assert start.shape == (len(centres), length)
    assert spearmanr(pdist(start), pdist(centres)).statistic > (0.8 if distance != "dot" else 0.5)
    assert model.score(X, y) > 0.95


@pytest.mark.usefixtures("short_passes")
def test_a_map_is_saved_whole_and_a_foreign_estimator_is_refused():
    X, y = clouds(GRID[:5], 0.3)
    chart = CodeMap(QUICK, random_state=0).fit(X, y)
    back = load_model(model_bytes(make_pipeline(chart)))[-1]
    np.testing.assert_array_equal(back.transform(X), chart.transform(X))
    assert (back.neighbours_, back.estimator.learner) == (chart.neighbours_, "linear")
    with pytest.raises(DataError, match="holds a SVC"):
        model_bytes(CodeMap(SVC()).fit(X, y))


@pytest.mark.slow
def test_among_many_classes_each_word_keeps_a_neighbour_from_its_own_group():
    rng, groups = np.random.default_rng(0), np.arange(72) // 6
    centres = 0.7 * rng.normal(size=(12, 20))[groups] + 0.5 * rng.normal(size=(72, 20))
    chart = CodeMap(LogisticRegression(), random_state=0).fit(*clouds(centres, 0.8, count=12))
    assert np.mean(groups[squareform(pdist(chart.words_)).argsort()[:, 1]] == groups) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_vouched_for_with_random_labels_or_a_single_row(seed):
    X, y = clouds(GRID[:5], 0.3, seed)
    shuffled = CodeMap(LogisticRegression(), seed).fit(
        X, np.random.default_rng(seed).permutation(y)
    )
    assert "read nothing into the layout" in shuffled.summary()
    lone = CodeMap(LogisticRegression(), seed).fit(np.vstack([X, [0, 2.5]]), np.r_[y, 5])
    assert lone.support_[5].max() == 0 < 0.8 < lone.support_.max()
