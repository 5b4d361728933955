"""Adapting to new rows, and finding those like no class, where we know the truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

from polycode import (
    ClassRelations,
    CodeOnlyClassifier,
    PolycodeClassifier,
    PolycodeClassifierCV,
    load_model,
)
from polycode.estimators.classifier import fit_blend
from polycode.estimators.unseen import adaptation
from polycode.estimators.unseen.adaptation import _swallowed
from polycode.estimators.unseen.words import with_own_axes
from polycode.learners.linear import Projections
from polycode.storage.model_file import model_bytes
from tests.relations.problems import described_blobs

K, HIDDEN = 24, np.array([3, 9, 14, 20])
RNG = np.random.default_rng(0)
# A description tells only part of where a class lies.
TRAITS = RNG.normal(size=(K, 4))
CENTRES = 0.5 * TRAITS @ RNG.normal(size=(4, 16)) + 0.6 * RNG.normal(size=(K, 16))
RELATIONS = ClassRelations.from_attributes(pd.DataFrame(TRAITS))
SEEN = np.setdiff1d(range(K), HIDDEN)
LINEAR = {"learner": "linear", "early_stopping": True, "random_state": 0}


def drawn(seed, seen, unseen=0):
    y = np.r_[np.repeat(SEEN, seen), np.repeat(HIDDEN, unseen)]
    return CENTRES[y] + np.random.default_rng(seed).normal(size=(len(y), 16)), y


X, Y = drawn(1, 30)
NEW, TRUTH = drawn(2, 50, 50)
IS_HIDDEN = np.isin(TRUTH, HIDDEN)


@pytest.fixture(scope="module")
def model():
    model = PolycodeClassifierCV(0, class_relations=RELATIONS)
    fit_blend(model, X, Y, None, None, {})
    return model


@pytest.fixture(scope="module")
def plain():
    return PolycodeClassifier(**LINEAR).fit(X, Y)


def claims(model, rows):
    return np.isin(model.predict(rows), HIDDEN)


def test_an_unseen_class_is_as_common_as_another_and_its_probabilities_hold(model):
    probabilities, claimed = model.predict_proba(NEW), claims(model, NEW)
    assert probabilities[:, HIDDEN].sum(axis=1).mean() == pytest.approx(4 / K, abs=0.04)
    precision = np.mean(model.predict(NEW)[claimed] == TRUTH[claimed])
    assert probabilities.max(axis=1)[claimed].mean() == pytest.approx(precision, abs=0.12)
    assert model.relations_report_.unseen_precision == pytest.approx(precision, abs=0.15)


def test_a_class_that_is_added_by_description_takes_no_more_than_its_share(plain):
    shares = []
    for label in HIDDEN:
        wider = load_model(model_bytes(plain)).add_class(label, relations=RELATIONS)
        shares.append(np.mean(wider.predict(NEW[~IS_HIDDEN | (label == TRUTH)]) == label))
    assert 0.3 / 21 < np.mean(shares) < 1.6 / 21


def test_adapting_finds_the_unseen_classes_and_leaves_the_model_alone(model):
    before, adapted = model.predict(NEW), model.adapt(NEW)
    assert adapted.score(NEW, TRUTH) > model.score(NEW, TRUTH) + 0.02
    np.testing.assert_array_equal(model.predict(NEW), before)
    assert not hasattr(model, "class_shares_")
    # It has learned about the classes, and not only about these rows.
    assert adapted.score(*drawn(3, 50, 50)) > model.score(*drawn(3, 50, 50)) + 0.02


@pytest.mark.parametrize("count", [0, 10, 50, 200])
def test_the_share_of_the_unseen_classes_is_estimated(model, count):
    rows, y = drawn(4, 50, count)
    shares = (adapted := model.adapt(rows)).class_shares_
    assert (shares.shape, shares.sum()) == ((K,), pytest.approx(1))
    assert shares[HIDDEN].sum() == pytest.approx(np.isin(y, HIDDEN).mean(), abs=0.05)
    assert adapted.score(rows, y) >= model.score(rows, y)
    if not count:
        assert claims(adapted, rows).mean() < 0.02 < claims(model, rows).mean()


def test_adapting_does_no_harm_where_the_classes_are_already_told_apart():
    rows, y, table = described_blobs(0, n_classes=7, n_rows=52)
    trains, gains = np.arange(len(y)) < 84, []
    for hidden in table.index[:4]:
        model = PolycodeClassifier(class_relations=ClassRelations.from_attributes(table), **LINEAR)
        model.fit(rows[trains & (y != hidden)], y[trains & (y != hidden)])
        new = rows[~trains], y[~trains]
        gains.append(model.adapt(new[0]).score(*new) - model.score(*new))
    assert min(gains) > -0.02
    assert np.mean(gains) >= 0


@pytest.mark.parametrize("seed", range(3))
def test_an_absent_class_does_not_swallow_big_classes_that_overlap(seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat([0, 1, 2, 4, 5], [16, 50, 600, 500, 20]))
    rows = rng.normal(size=(len(y), 8)) + 0.3 * y[:, None] * (np.arange(8) < 3)
    relations = ClassRelations.from_attributes(pd.DataFrame({"level": np.arange(6.0)}))
    model = PolycodeClassifier(class_relations=relations, **LINEAR).fit(rows[::2], y[::2])
    new = rows[1::2], y[1::2]
    assert model.adapt(new[0]).score(*new) > model.score(*new) - 0.02


@pytest.mark.parametrize(
    ("before", "after", "lost"),
    [
        ([50, 40, 10], [50, 5, 45], 0.35),
        ([50, 40, 10], [45, 35, 20], 0),
        # The second class had been given the unseen one's rows.
        ([20, 80, 0], [20, 20, 60], 0),
    ],
)
def test_only_a_class_that_falls_far_below_its_due_counts_as_swallowed(before, after, lost):
    scores = (np.repeat(np.eye(3), counts, axis=0) for counts in (before, after))
    assert _swallowed(*scores, np.array([30, 30, 3]), np.arange(3) == 2) == pytest.approx(lost)


@pytest.mark.parametrize("swallowed", [[1, 0], [1, 1, 0], [1, 1, 1, 0]], ids=str)
def test_an_adaptation_that_is_cut_back_reports_what_it_returns(model, monkeypatch, swallowed):
    rows, found = drawn(4, 50, 200)[0], iter(swallowed)
    full = model.adapt(rows)
    monkeypatch.setattr(adaptation, "_swallowed", lambda *_: next(found))
    cut = model.adapt(rows)
    votes = cut.predict_proba(rows)
    np.testing.assert_allclose(cut.class_shares_, votes.mean(axis=0), atol=1e-3)
    assert cut.class_shares_[HIDDEN].sum() < full.class_shares_[HIDDEN].sum() - 0.02
    gained = cut.class_space_.counts - model.class_space_.counts
    np.testing.assert_allclose(gained[HIDDEN], votes[:, HIDDEN].sum(axis=0), rtol=0.02)


def test_a_later_batch_brings_back_a_class_that_was_absent(model):
    again = model.adapt(NEW[~IS_HIDDEN]).adapt(NEW)
    assert again.class_shares_[HIDDEN].sum() > 0.1


def test_the_choice_among_the_seen_classes_never_changes(model, plain):
    one, other = (each.decision_function(NEW)[:, SEEN] for each in (model, model.adapt(NEW)))
    np.testing.assert_allclose(one, other, atol=1e-8)
    np.testing.assert_array_equal(plain.adapt(NEW).predict_proba(NEW), plain.predict_proba(NEW))


@pytest.mark.parametrize("count", [1, 2, 12])
def test_a_few_rows_change_little(model, count):
    adapted = model.adapt(NEW[:: len(NEW) // count][:count])
    assert adapted.score(NEW, TRUTH) > model.score(NEW, TRUTH) - 0.04


def test_an_adapted_model_predicts_row_by_row_and_is_stored_whole(model):
    adapted = model.adapt(NEW)
    back = load_model(model_bytes(adapted))
    np.testing.assert_allclose(back.predict_proba(NEW[:1]), adapted.predict_proba(NEW)[:1])
    np.testing.assert_array_equal(back.score_samples(NEW), adapted.score_samples(NEW))
    np.testing.assert_array_equal(back.class_shares_, adapted.class_shares_)
    assert len(back.add_class(99, NEW[:3] + 5).adapt(NEW).class_shares_) == K + 1


@pytest.mark.parametrize(
    "scores",
    [{}, {"distance": "euclidean"}, {"distance": "mahalanobis", "metric": np.diag([1, 2])}],
)
def test_a_new_axis_adds_just_its_score(scores):
    model = PolycodeClassifier(code_length=2, **scores, **LINEAR).fit(X[:150], Y[:150])
    old, classes = model.model_, np.array([0, 1, 0, 1, 0], dtype=bool)
    batch = Projections(model.class_space_.features.standardise, np.arange(16), CENTRES[:2].T)
    of_f = np.array([[1.0, 2], [3, -1]])
    gain = with_own_axes(old, batch, of_f, classes).scores(NEW) - old.scores(NEW)
    expected = batch.values(NEW) + old.embed(NEW) @ of_f
    np.testing.assert_allclose(gain - gain[:, :1], expected @ np.eye(5)[classes], atol=1e-6)


def test_answers_move_a_class_towards_a_yes_and_away_from_a_no(model):
    asked = model.questions(NEW)
    assert sorted(label for _, label in asked) == HIDDEN.tolist()
    row, label = asked[0]
    no, neither, yes = (
        model.adapt(NEW, answers).predict_proba(NEW[[row]])[0, label]
        for answers in ([(row, label, False)], [], [(row, label, True)])
    )
    assert no < neither < yes
    assert row not in dict(model.questions(NEW, [(row, label, True)]))


@pytest.mark.parametrize(
    ("answer", "cause"), [((0, "cat", True), "is no class"), ((5000, 3, True), "has 1,200 rows")]
)
def test_a_bad_answer_names_its_cause(model, answer, cause):
    with pytest.raises(ValueError, match=cause):
        model.adapt(NEW, [answer])


def test_rows_like_no_class_are_flagged_and_not_adopted(model):
    strange = 6 * RNG.normal(size=16) + RNG.normal(size=(70, 16))
    adapted = model.adapt(np.r_[NEW, strange])
    assert model.none_of_these(strange).all()
    assert adapted.none_of_these(strange).all()
    assert adapted.score(NEW, TRUTH) > model.score(NEW, TRUTH)
    assert adapted.none_of_these(NEW[IS_HIDDEN]).mean() < 0.2


@pytest.mark.parametrize(
    "kind",
    [
        PolycodeClassifier(**LINEAR),
        PolycodeClassifier(random_state=0),
        CodeOnlyClassifier(),
        pytest.param(PolycodeClassifierCV(0), marks=pytest.mark.slow),
    ],
    ids=repr,
)
def test_false_alarms_on_new_rows_come_at_the_rate_that_was_asked_for(kind):
    model = kind.fit(X, Y)
    for rate in (0.05, 0.2):
        found = model.none_of_these(NEW[~IS_HIDDEN], rate).mean()
        assert found == pytest.approx(rate, abs=0.02 + rate / 2)
    assert roc_auc_score(~IS_HIDDEN, model.score_samples(NEW)) > 0.7


def test_sparse_rows_with_other_words_are_flagged():
    def texts(topics, seed):
        rng = np.random.default_rng(seed)
        words = 40 * np.repeat(topics, 12) + rng.integers(40, size=12 * len(topics))
        places = np.repeat(range(len(topics)), 12), words
        return sparse.csr_array((np.ones(len(words)), places), (len(topics), 3000))

    y = np.arange(300) % 5
    model = PolycodeClassifier(random_state=0).fit(texts(y, 0), y)
    assert model.none_of_these(texts(y, 1)).mean() < 0.15
    assert model.none_of_these(texts(y + 5, 1)).mean() > 0.9


def test_a_model_of_the_last_release_says_what_it_lacks():
    old = load_model("tests/fixtures/relations-v3.polycode")
    with pytest.raises(ValueError, match="earlier release"):
        old.adapt(np.zeros((2, old.n_features_in_)))
