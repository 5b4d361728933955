"""Maps of other people's predictions and codes, on classes whose families we know."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from scipy.special import softmax
from sklearn.metrics import average_precision_score, confusion_matrix

from polycode import CodeMap, DataError
from polycode.codes.predictions import Changes
from polycode.storage.model_file import model_bytes

RNG = np.random.default_rng(0)
KINDS = ["oak", "cat", "boat", "drum", "shoe", "pear", "wasp", "lamp"]
FAMILY = np.arange(80) // 10
NAMES = np.array([f"{KINDS[c // 10]} {c % 10}" for c in range(80)])
CODE = RNG.normal(size=(8, 40))[FAMILY] + 0.6 * RNG.normal(size=(80, 40))


def scored(seed, count=50, code=CODE, noise=1.5):
    """Labels, and the true log odds."""
    y = np.arange(count * len(code)) % len(code)
    X = code[y] + noise * np.random.default_rng(seed).normal(size=code[y].shape)
    return y, (X @ code.T - np.sum(code**2, axis=1) / 2) / noise**2


Y, LOGITS = scored(0)
CHANCES = softmax(LOGITS, axis=1)


def share_among_kin(chart):
    families = pd.Series(FAMILY, NAMES)[chart.classes_].to_numpy()
    return np.mean(families[KDTree(chart.words_).query(chart.words_, 6)[1]] == families[:, None])


@pytest.mark.parametrize(
    "given",
    [
        (NAMES[Y], NAMES[LOGITS.argmax(axis=1)], None),
        (Y, LOGITS.argmax(axis=1), NAMES),
        (Y, LOGITS, NAMES),
        (NAMES[Y], 100 * CHANCES.round(3), NAMES),
        (NAMES[Y], pd.DataFrame(CHANCES, columns=NAMES).iloc[:, ::-1], None),
        (NAMES[Y], CHANCES[:, NAMES.argsort()].astype(np.float32), None),
    ],
    ids=["labels", "numbers", "logits", "rounded percentages", "named columns", "sorted columns"],
)
def test_every_form_gives_the_models_own_confusions_and_the_families(given):
    chart = CodeMap.from_predictions(*given)
    expected = confusion_matrix(NAMES[Y], NAMES[LOGITS.argmax(axis=1)], labels=chart.classes_)
    assert np.abs(chart.confusion_ - expected).sum() <= 8
    assert share_among_kin(chart) > 0.97
    assert chart.label_doubt_.shape == Y.shape
    for title, members in chart.families_.items():
        assert {member.split()[0] for member in members} == {title.split()[0].rstrip(",")}


def test_a_code_alone_gives_the_families_too():
    chart = CodeMap.from_code(pd.DataFrame(CODE + 7, NAMES))
    assert share_among_kin(chart) > 0.97
    assert all(a.split()[0] == b.split()[0] for a, b, held in chart.neighbours_ if held)


@pytest.mark.parametrize("k", [10, 120])
def test_even_mistakes_and_random_words_have_no_structure(k):
    y, logits = scored(1, 40, 3 * np.eye(k), 1)
    words = RNG.normal(size=(k, 64))
    charts = (
        CodeMap.from_predictions(y, logits),
        CodeMap.from_code(words),
        CodeMap.from_code(np.eye(k)),
    )
    for chart in charts:
        assert (chart.support_.max(), chart.families_) == (0, {})
        assert "found no structure" in chart.summary()
        assert KDTree(chart.words_).query(chart.words_, 2)[0][:, 1].min() > 0.01


def test_a_model_that_is_always_right_still_has_a_map():
    chart = CodeMap.from_predictions(Y, Y)
    assert np.isfinite(chart.words_).all()
    assert (len(chart.never_confused_), chart.label_doubt_.max()) == (80, 0)


@pytest.mark.parametrize("power", [1, 3])
def test_the_doubt_finds_flipped_labels_and_is_their_probability(power):
    is_flipped = np.random.default_rng(2).random(len(Y)) < 0.1
    labels = np.where(is_flipped, (Y + np.random.default_rng(3).integers(1, 80, len(Y))) % 80, Y)
    doubt = CodeMap.from_predictions(labels, power * LOGITS).label_doubt_
    own = CHANCES[range(len(Y)), labels]
    exact = (1 - own) * 0.1 / 79 / ((1 - own) * 0.1 / 79 + 0.9 * own)
    assert np.abs(doubt - exact).mean() < 0.02
    assert (
        average_precision_score(is_flipped, doubt)
        > average_precision_score(is_flipped, exact) - 0.03
    )
    assert CodeMap.from_predictions(Y, power * LOGITS).label_doubt_.mean() < 0.01


def test_two_classes_with_one_word_cannot_be_told_apart():
    code = 4 * np.eye(6)[[0, 1, 2, 3, 4, 4]]
    y, logits = scored(0, 60, code, 1)
    chart = CodeMap.from_predictions(y, logits + 0.01 * RNG.normal(size=logits.shape))
    assert chart.inseparable_pairs_ == [(4, 5)]
    assert "can hardly tell “4” from “5”" in chart.summary()


def test_a_second_model_shows_only_what_it_really_mends_and_makes():
    first, second = LOGITS.argmax(axis=1), scored(5)[1].argmax(axis=1)
    assert CodeMap.from_predictions(Y, first, other=second).changes_ == []
    first[(Y == 3) & (np.arange(len(Y)) < 2400)], second[Y == 20] = 71, 55
    chart = CodeMap.from_predictions(Y, first, other=second)
    assert chart.changes_ == [(20, 55, 0, 50), (3, 71, 30, 0)]
    # In one group, those rows are one piece of evidence.
    assert not Changes.between(chart.predictions_, Y).is_clear.any()


def test_rows_lie_in_the_cell_of_their_prediction():
    for predicted in (LOGITS, LOGITS.argmax(axis=1)):
        chart = CodeMap.from_predictions(Y, predicted)
        places = chart.map_.places_of_rows(chart.predictions_[0], np.arange(500))
        assert (KDTree(chart.words_).query(places)[1] == LOGITS[:500].argmax(axis=1)).all()


def test_one_column_is_the_probability_of_the_second_class():
    chart = CodeMap.from_predictions(["no", "yes", "yes"], [0.2, 0.9, 0.4])
    assert chart.confusion_.tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: CodeMap.from_predictions(Y, CHANCES[:, :79], range(79)), "y_true has “79”"),
        (lambda: CodeMap.from_predictions(Y, CHANCES / 2), "row 1 add up to 0.5"),
        (lambda: CodeMap.from_predictions(Y, np.where(LOGITS > 30, np.nan, LOGITS)), "NaN"),
        (lambda: CodeMap.from_predictions(Y[:9], LOGITS), "each of the 9 labels"),
        (lambda: CodeMap.from_predictions(NAMES[Y % 5], LOGITS), "with classes="),
        (lambda: CodeMap.from_predictions(NAMES[Y], Y), "No predicted class is among"),
        (lambda: CodeMap.from_predictions(range(3000), range(3000)), "from 2 to 2,000"),
        (lambda: CodeMap.from_predictions([1, None], [1, 2]), "gap or NaN, first in row 2"),
        (lambda: CodeMap.from_code(CODE.T, NAMES), "on its side"),
        (lambda: CodeMap.from_code(np.where(CODE > 3, np.inf, CODE), NAMES), "NaN or infinity"),
        (lambda: CodeMap.from_code(CODE[:2], ["a", "a"]), "More than one class"),
        (lambda: CodeMap.from_code(CODE).transform(CODE), "no model"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_such_a_map_is_not_stored_as_a_model():
    with pytest.raises(DataError, match="no model to store"):
        model_bytes(CodeMap.from_code(CODE[:5]))
