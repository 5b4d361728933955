"""A class with no rows on Your data: its rows, its figures, and the user's answers."""

import time
import uuid
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from polycode.app.shell.work import VisitorWork
from polycode.app.your_data.readings import SecondFile, Upload
from polycode.app.your_data.workbench import Workbench
from polycode.evaluation.experiments.unseen_class import UnseenTask
from polycode.evaluation.reports.claims import Claims
from polycode.stage.unseen_session import predictions_map
from tests.relations import test_published as published
from tests.relations.problems import described_blobs

X, Y, ATTRIBUTES = described_blobs(0, n_classes=8, n_rows=40)
TABLE = pd.DataFrame(X, columns=[*"pqrs"]).assign(kind=Y)
NEW = "kind a"


def upload(name, table):
    return Upload(name, table.to_csv(index=False).encode())


def described(table):
    bench = Workbench(VisitorWork(uuid.uuid4().hex))
    bench.open(upload("kinds.csv", table))
    bench.study.open_file(ATTRIBUTES.to_csv().encode())
    return bench


def session_of(bench):
    bench.unseen_session()
    while bench.study.job and bench.study.job.busy:
        time.sleep(0.05)
    return bench.unseen_session()


def answer(bench, task, row, is_one):
    source, line = bench.source_of(task), str(task.test.ids.iloc[task.tested[row], 0])
    given = [*bench.answers.given(source), (line, NEW, is_one)]
    bench.answer(bench.answers.with_given(source, given))
    return bench.unseen_session()


@pytest.fixture(scope="module")
def hidden():
    bench = described(TABLE)
    return bench, session_of(bench).result


def test_claims_are_those_of_the_confusion_matrix():
    predicted, truth = np.random.default_rng(0).choice([*"abcd"], size=(2, 300))
    found, counts = (
        Claims.of("b", predicted, truth, np.arange(300)),
        confusion_matrix(truth, predicted),
    )
    precision, recall, _, sizes = precision_recall_fscore_support(truth, predicted)
    assert [found.precision.mean, found.recall.mean, found.others] == pytest.approx(
        [precision[1], recall[1], np.delete(recall, 1).mean()]
    )
    payer = np.argmax(counts[:, 1] * [1, 0, 1, 1])
    assert (found.count, found.n_own) == (counts[:, 1].sum(), sizes[1])
    assert (found.payer, found.paid, found.n_payers) == (
        "abcd"[payer],
        counts[payer, 1],
        sizes[payer],
    )


def test_a_hidden_class_is_tested_on_the_pages_own_folds():
    splits = Workbench(VisitorWork("a")).splits
    task, speakers = UnseenTask.of(splits, "hood", None), splits.data.groups
    assert {*task.tested} == {*splits.held_out[0], *splits.held_out[1]}
    assert not {*speakers[task.trained]} & {*speakers[task.tested]}
    assert "hood" not in {*splits.data.y.iloc[task.trained]}


@pytest.mark.slow
def test_it_adapts_by_default_and_never_sees_the_tested_rows_labels(hidden):
    _, result = hidden
    blind = replace(result, fit=replace(result.fit, labels=np.full(len(result.fit.X), -1)))
    assert result.has_adapted
    assert (result.scores == blind.scores).all()
    assert (len({*result.questions}), blind.questions) == (3, result.questions)
    assert result.claims().recall.mean > 0.7


@pytest.mark.slow
def test_an_answer_holds_for_its_row_but_flatters_no_figure(hidden):
    _, before = hidden
    truth = before.task.truth
    wrong = [int(np.argmin(np.where(truth == NEW, np.inf, before.scores[:, before.target])))]
    result = replace(before, told=((wrong[0], NEW, True),))
    assert result.scores[wrong].argmax() == result.target
    assert result.predicted[wrong] == before.predicted[wrong] != result.target
    told = tuple((row, NEW, label == NEW) for row, label in enumerate(truth))
    assert replace(before, told=told).claims() == before.claims()


@pytest.mark.slow
def test_answers_and_a_dragged_word_come_back_in_a_new_tab(hidden):
    bench, before = hidden
    row, _ = before.questions[0]
    session = answer(bench, before.task, row, bool(before.task.truth[row] == NEW))
    assert row not in dict(session.result.questions)
    assert "and 1 answer," in session.headline()
    assert not np.allclose(session.result.chart.words, before.chart.words)
    session.move((0.25, -0.5))
    assert (other := Workbench(bench.work)).follow(bench.link())
    assert session_of(other).headline() == session.headline()
    assert (other.link(), other.study.session.result.place) == (bench.link(), (0.25, -0.5))


@pytest.mark.slow
def test_a_new_class_is_sought_in_the_file_to_predict_whose_strays_are_flagged():
    is_training = np.arange(len(Y)) // 8 % 2 == 0
    bench = described(TABLE[is_training & (Y != NEW)])
    rows = TABLE[~is_training].drop(columns="kind")
    rows.iloc[-3:] += 40
    bench.predict(SecondFile(upload("new.csv", rows)))
    session = session_of(bench)
    task = session.result.task
    assert (task.target, len(task.trained), task.truth) == (NEW, len(bench.data.X), None)
    row, _ = session.result.questions[0]
    session = answer(bench, task, row, is_one := bool(Y[~is_training][row] == NEW))
    found = bench.predictions(new := bench.rows_like(bench.data), session.result.pipeline)
    table = found.table
    assert table["predicted"].tolist() == [
        session.result.names[c] for c in session.result.scores.argmax(1)
    ]
    assert (table["predicted"][Y[~is_training] == NEW] == NEW).mean() > 0.7
    assert (table["answered"].sum(), table[f"probability {NEW}"][row]) == (1, is_one)
    assert "learned from these rows" in found.notes[0]
    session.asked = [row]
    own = session.message()
    for message in (own, predictions_map(own, found.model, new.data.X, [row])):
        strays = [one.get("isStray", False) for one in message["rows"]]
        assert (strays, all(strays[-3:])) == (table["none of these"].eq(1).tolist(), True)
        assert message["rows"][row]["asked"] == 1
        words = np.array([one["word"] for one in message["classes"]])
        for one in message["rows"]:
            assert np.linalg.norm(words - one["at"], axis=1).argmin() == one["predicted"]


def test_a_published_hierarchy_is_read_with_its_list_of_names():
    tools = pd.DataFrame({"size": np.arange(60) / 7, "class": published.LEAVES[1:] * 10})
    (bench := Workbench(VisitorWork("a"))).open(upload("tools.csv", tools))
    study = bench.study
    study.open_file("\n".join(published.NUMBERED["child first"]).encode())
    assert "name none of the data" in study.file_error
    study.names = published.NAMES.encode()
    study.read_file(None, False)
    assert (study.file_error, study.target) == ("", "saw")
    other = Workbench(bench.work)
    assert other.follow(bench.link())
    published.assert_is_the_tree(other.study.relations)
