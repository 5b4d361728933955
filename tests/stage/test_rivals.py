"""The classic methods on the stage, against scikit-learn's own."""

import base64
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from polycode.scenes.link import read_link
from polycode.stage.rivals import Rivals
from tests.stage.test_session import Client

GRID = np.random.default_rng(0).uniform(-3, 3, (2000, 2))
NAMES = ("one-vs-rest", "one-vs-one", "softmax")


def rows_of(**link):
    return read_link(link)[0].rows


def verdict_of(rows, name, learner="linear"):
    rivals = Rivals(rows, GRID, learner, 0)
    rivals.advance(name, np.inf)
    return rivals.verdicts[name]


def peer_of(rows, name, machine):
    learner = make_pipeline(StandardScaler(), machine)
    peer = {
        "one-vs-rest": OneVsRestClassifier(learner),
        "one-vs-one": OneVsOneClassifier(learner),
        "softmax": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    }[name]
    return peer.fit(rows.X[~rows.held_out], rows.labels[~rows.held_out])


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("learner", "machine"), [("linear", LinearSVC()), ("rbf", SVC())])
@pytest.mark.parametrize("classes", [2, 5])
def test_they_answer_as_scikit_learn_does_though_a_class_is_empty(name, learner, machine, classes):
    rows = rows_of(data="blobs", rows="90", noise="1", classes=str(classes + 1))
    rows = rows.keeping(rows.labels != 1)
    expected = peer_of(rows, name, machine).predict(np.vstack([rows.X, GRID]))
    assert verdict_of(rows, name, learner).winners.tolist() == expected.tolist()


def test_one_vs_rest_masks_the_middle_stripe_and_the_others_do_not():
    rows = rows_of(data="stripes")
    verdicts = {name: verdict_of(rows, name) for name in NAMES}
    won = [np.mean(verdicts[name].winners[:300][rows.labels == 2] == 2) for name in NAMES]
    assert won[0] < 0.3 < 0.8 < min(won[1:])
    assert 2 in verdicts["one-vs-rest"].silent
    assert not {0, 4} & {*verdicts["one-vs-rest"].silent}


def test_the_doubts_are_where_the_learners_disagree():
    rows = rows_of(data="nine", noise="1", rows="120")
    yes = (peer_of(rows, "one-vs-rest", SVC()).decision_function(GRID) > 0).sum(axis=1)
    doubts = verdict_of(rows, "one-vs-rest", "rbf").doubts
    assert np.array_equal(doubts["none"][120:] > 0, yes == 0)
    assert np.array_equal(doubts["several"][120:] > 0, yes > 1)
    votes = peer_of(rows, "one-vs-one", LinearSVC()).decision_function(GRID).round()
    is_tied = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
    assert np.array_equal(verdict_of(rows, "one-vs-one").doubts["tied"][120:] > 0, is_tied)
    assert min(is_tied.mean(), np.mean(yes == 0)) > 0


@pytest.mark.parametrize("learner", ["stumps", "trees"])
def test_classes_that_cannot_be_told_apart_are_no_error(learner):
    rows = rows_of(data="blobs", classes="2", rows="40")
    rows = replace(rows, X=np.ones((40, 2)))
    assert len({*verdict_of(rows, "one-vs-one", learner).winners}) == 1


def test_a_fit_is_spread_over_requests_and_outlasts_an_edit_of_the_code(monkeypatch):
    monkeypatch.setattr("polycode.stage.session.SLICE_SECONDS", 0)
    client = Client(data="blobs", learner="linear")
    replies = [client.ask(rival="one-vs-one") for _ in range(6)]
    assert [reply["rivalProgress"] for reply in replies] == [n / 6 for n in range(1, 7)]
    assert ["rivals" in reply for reply in replies] == [False] * 5 + [True]
    (sent,), rows = replies[-1]["rivals"], client.playground.scene.rows
    expected = peer_of(rows, "one-vs-one", LinearSVC()).predict(rows.X)
    assert [*base64.b64decode(sent["predicted"])] == expected.tolist()
    client.ask("scramble")
    assert client.ask(rival="one-vs-one")["rivals"] == [sent]
    assert sent["predicted"] in client.session.page()
    client.ask("remove class", label=0)
    assert "rivals" not in client.ask(rival="one-vs-one")
    assert "rivals" not in Client(data="labels").ask(rival="softmax")
