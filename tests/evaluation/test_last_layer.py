import numpy as np
import pandas as pd
import pytest
from scipy.stats import f_oneway
from sklearn.linear_model import LogisticRegression

from polycode import CodeOnlyClassifier, DataError, design_code
from polycode.data.code_table import NamedCode
from polycode.data.embedded_rows import EmbeddedRows, read_embedded_rows
from polycode.evaluation.inspection.last_layer import CodeStepTrial, LayerOnRows
from tests.data.writing import npy, npz, safetensors


def layer_of(words, X, y, bias=None, distance="dot"):
    names = tuple(f"c{c}" for c in range(len(words)))
    return LayerOnRows(NamedCode(names, words, distance, bias), EmbeddedRows(X.astype("f4"), y))


def blobs(k=5, length=12, n_rows=300, noise=1.0, seed=0):
    rng = np.random.default_rng(seed)
    words, y = rng.standard_normal((k, length)), rng.permutation(n_rows) % k
    return words, words[y] + noise * rng.standard_normal((n_rows, length)), y


def test_the_layer_predicts_as_its_own_program_does():
    _, X, y = blobs(noise=2)
    model = LogisticRegression(max_iter=1000).fit(X + 3, y)
    layer = layer_of(model.coef_, X + 3, y, model.intercept_)
    np.testing.assert_array_equal(layer.predicted, model.predict(X + 3))
    assert layer.error.mean == pytest.approx(1 - model.score(X + 3, y))
    assert not layer.is_no_better_than_chance
    assert layer_of(model.coef_, X + 3, (y + 1) % 5, model.intercept_).is_no_better_than_chance


@pytest.mark.parametrize("distance", ["dot", "euclidean"])
def test_the_border_in_a_pairs_plane_is_where_the_scores_tie(distance):
    words, X, y = blobs(k=2, noise=3)
    layer = layer_of(words, X + 1, y, np.array([1.0, -2]) if distance == "dot" else None, distance)
    plane = layer.plane_of((0, 1), 1000)
    predicted = layer.predicted[np.argsort(y, kind="stable")]
    np.testing.assert_array_equal(plane.points[:, 0] > plane.border, predicted == 1)


def test_a_collapsed_embedding_scores_1_and_one_feature_agrees_with_anova():
    words, y = design_code("simplex", 4), np.arange(40) % 4
    layer = layer_of(words + 2, 5 * words[y] - 1, y)
    assert (layer.tightness.mean, layer.collapse) == (pytest.approx(1), pytest.approx(1))
    words, X, y = blobs(length=1)
    F = f_oneway(*(X[y == c, 0] for c in range(5))).statistic
    assert layer_of(words, X, y).collapse == pytest.approx((F - 1) / (F + 295 / 4), rel=1e-5)


def test_nothing_gathers_in_noise():
    layers = []
    for seed in range(60):
        words, X, y = blobs(k=10, length=30, n_rows=40, noise=1e6, seed=seed)
        layers.append(layer_of(words, X, y))
    assert np.mean([layer.tightness.is_clear for layer in layers]) < 0.12
    assert np.mean([layer.collapse for layer in layers]) == pytest.approx(0, abs=0.005)
    assert np.mean([layer.is_no_better_than_chance for layer in layers]) > 0.9


@pytest.mark.parametrize("copies", [1, 3])
def test_the_code_step_learns_nothing_from_noise_even_if_rows_are_copied(copies):
    words, X, y = blobs(k=4, length=200, n_rows=120, noise=1e6)
    trial = CodeStepTrial(layer_of(words, np.tile(X, (copies, 1)), np.tile(y, copies)))
    assert trial.lengths == [200, 3, 2]
    for length in trial.lengths:
        refit = trial.at(length)
        assert refit.error.low < 0.75 < refit.error.high
        assert not refit.change.is_clear


def test_the_code_step_mends_a_bad_layer_and_finds_how_short_a_code_can_be():
    rng, y = np.random.default_rng(0), np.random.default_rng(1).permutation(400) % 8
    corners = 2.0 * (y[:, None] >> np.arange(3) & 1)
    X = corners @ np.linalg.qr(rng.standard_normal((20, 3)))[0].T + rng.normal(9, 0.2, (400, 20))
    trial = CodeStepTrial(layer_of(rng.standard_normal((8, 20)), X, y))
    refits = {length: trial.at(length) for length in (20, 3, 1)}
    assert trial.original.low > 0.6
    assert max(refits[20].error.high, refits[3].error.high) < 0.03 < 0.2 < refits[1].error.low
    assert refits[3].change.mean == pytest.approx(refits[3].error.mean - trial.original.mean)


def test_a_loose_tolerance_comes_near_the_exact_code_step():
    _, X, y = blobs(noise=2, n_rows=100)
    exact, loose = (CodeOnlyClassifier(C=0.1, tol=tol).fit(X, y).objective_ for tol in (1e-3, 0.1))
    assert exact <= loose < 1.05 * exact


CODE = NamedCode(("ant", "bee", "cat"), np.eye(3, 4))
ROWS, LABELS = np.arange(24).reshape(6, 4) / 4, np.array([2, 0, 1, 1, 2, 0])
NAMED = np.array(CODE.names)[LABELS]


@pytest.mark.parametrize(
    "files",
    [
        [npz(ROWS, LABELS)],
        [npz(weight=CODE.words, X_train=-ROWS, y_train=LABELS[::-1], X_test=ROWS, y_test=NAMED)],
        [safetensors({"ids": np.arange(6), "features": ROWS, "labels": LABELS}, "BF16")],
        [npy(LABELS[:, None]), npy(ROWS)],
        *([npy(ROWS), "\n".join([*head, *NAMED]).encode()] for head in ([], ["label"])),
        [npy(ROWS), "\n".join(map(str, LABELS)).encode()],
        [pd.DataFrame(ROWS).add_prefix("f").assign(label=LABELS).to_csv(index=False).encode()],
        [pd.DataFrame(ROWS).add_prefix("f").assign(animal=NAMED).to_csv(index=False).encode()],
    ],
    ids=range(9),
)
def test_rows_are_read_as_people_save_them(files):
    rows = read_embedded_rows(files, CODE)
    np.testing.assert_array_equal(np.c_[rows.embeddings, rows.labels], np.c_[ROWS, LABELS])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([npz(ROWS[:, :3], LABELS)], r"must have 4 numbers.*\(6, 3\)"),
        ([npy(ROWS)], "need as many labels, but there is none"),
        ([npz(ROWS, LABELS[:5])], "a list of 5"),
        ([npz(ROWS, LABELS + 1)], "from 0 to 2. These rows also have “3”"),
        ([npz(ROWS, 0 * LABELS)], "all of one class"),
        ([npz(np.where(ROWS == 2, np.nan, ROWS), LABELS)], "row 3 has a gap, NaN"),
    ],
    ids=range(6),
)
def test_bad_rows_are_refused_with_their_cause(files, message):
    with pytest.raises(DataError, match=message):
        read_embedded_rows(files, CODE)
