import io

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, kendalltau
from sklearn import metrics

from polycode import DataError, TableEncoder, load_model, read_dataset
from polycode.app.shell.work import VisitorWork
from polycode.app.your_data.workbench import Workbench
from polycode.data.reading.table import Format
from polycode.data.targets import Task
from polycode.datasets.samples import sample_path
from polycode.evaluation.answers import Answers
from polycode.evaluation.measures import MEASURES
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports import breakdown
from polycode.evaluation.reports.evaluation import Evaluation, evaluation_fits
from polycode.evaluation.splits import Splits
from polycode.scenes.from_table import scene_of_data, scene_of_model
from polycode.scenes.scene_file import read_scene, write_scene
from polycode.storage.script import fit_script
from polycode.storage.sheets import csv_bytes

RNG = np.random.default_rng(0)


def dataset(**columns):
    return read_dataset(pd.DataFrame(columns).to_csv(index=False).encode())


def judged(data, learner="linear", n_folds=None):
    splits, recipe = Splits.of_all_rows(data, n_folds), Recipe(learner)
    fits = evaluation_fits(splits, recipe, in_detail=True)
    return Evaluation(splits, recipe, [fit() for fit in reversed(fits)])


def means(task, y, answers):
    return [np.nanmean(measure.of_rows(y, answers)) for measure in MEASURES[task]]


def test_the_measures_are_scikit_learns():
    classes, scores = np.array([*"abcd"]), RNG.standard_normal((80, 4))
    y, chances = (
        pd.Series(RNG.choice(classes, 80, p=[0.5, 0.3, 0.1, 0.1])),
        RNG.dirichlet([3] * 4, 80),
    )
    predicted = classes[chances.argmax(axis=1)]
    assert means(Task.CLASSES, y, Answers(classes, chances)) == pytest.approx(
        [
            np.mean(y != predicted),
            1 - metrics.balanced_accuracy_score(y, predicted),
            metrics.log_loss(y, chances),
        ]
    )
    places = RNG.random((80, 4)).argsort(axis=1)
    labels, answers = places < RNG.integers(1, 4, (80, 1)), Answers(classes, scores, scores > 0)
    assert means(Task.LABELS, pd.DataFrame(labels * 1.0), answers) == pytest.approx(
        [
            metrics.label_ranking_loss(labels, scores),
            metrics.hamming_loss(labels, scores > 0),
            metrics.label_ranking_average_precision_score(labels, scores),
        ]
    )
    tau = np.mean([kendalltau(*pair)[0] for pair in zip(places, scores, strict=True)])
    top = np.mean(places.argmax(axis=1) == scores.argmax(axis=1))
    assert means(Task.RANKS, pd.DataFrame(places + 1.0), answers) == pytest.approx([tau, top])


@pytest.mark.parametrize("n_folds", [1, 2, 5, 10])
@pytest.mark.parametrize("counts", [[1, 2], [2, 2, 1], [1, 2, 3, 30]])
def test_every_class_is_in_every_training_set(counts, n_folds):
    y = np.repeat([*"abcd"][: len(counts)], counts)
    data = dataset(x=RNG.random(len(y)), label=y)
    folds = Splits.of_all_rows(data, n_folds).held_out
    assert all(len(rows) and set(np.delete(y, rows)) == set(y) for rows in folds)
    if n_folds > 1:
        assert sorted(np.concatenate(folds)) == list(np.flatnonzero(np.repeat(counts, counts) > 1))


def test_with_one_row_in_every_class_nothing_can_be_judged():
    with pytest.raises(DataError, match="only one row"):
        Splits.of_all_rows(dataset(x=[0.5, 1.5], label=["a", "b"]))


@pytest.mark.slow
def test_noise_is_judged_as_noise_although_trees_can_memorise_it(monkeypatch):
    data, sizes, fit = (
        dataset(a=RNG.random(120), b=RNG.random(120), label=np.resize([*"xy"], 120)),
        [],
        TableEncoder.fit,
    )
    monkeypatch.setattr(
        TableEncoder, "fit", lambda self, X, y=None: sizes.append(len(X)) or fit(self, X)
    )
    error = judged(data, "trees", n_folds=2).comparisons[0]
    assert min(error.polycode.mean, error.forest.mean) > 0.35
    assert sizes == [60] * 4


@pytest.mark.slow
def test_the_breakdown_finds_the_column_that_matters():
    colour = RNG.choice(["red", "green", "blue"], 90)
    y = np.char.upper(colour)
    y[40] = "RED" if y[40] != "RED" else "BLUE"
    evaluation = judged(dataset(noise=RNG.random(90), colour=colour, label=y), n_folds=3)
    rises = breakdown.importance(evaluation)["mean"]
    assert rises["colour"] > 1 > 10 * rises["noise"]
    predicted = breakdown.held_out_predictions(evaluation)["predicted"]
    np.testing.assert_array_equal(
        breakdown.confusion(evaluation), metrics.confusion_matrix(y, predicted)
    )
    np.testing.assert_allclose(
        breakdown.per_class(evaluation)["F1"], metrics.f1_score(y, predicted, average=None)
    )
    error = evaluation.comparisons[0].polycode
    wilson = binomtest(int(np.sum(y != predicted)), len(y)).proportion_ci(method="wilson")
    assert (error.low, error.high) == pytest.approx(wilson, rel=0.01)


def test_a_model_opens_in_the_playground_with_the_rows_that_it_never_saw():
    data = read_dataset(sample_path("penguins"))
    evaluation = judged(data, n_folds=1)
    scene = scene_of_model(evaluation)
    held = scene.rows.keeping(scene.rows.held_out)
    names = np.array(held.class_names)
    assert list(names[held.labels]) == list(evaluation.targets)
    assert list(names[scene.start().scores(held.X).argmax(axis=1)]) == list(evaluation.ours.best)
    assert not scene.changed({"C": 3.0}).start().batches
    plain = scene_of_data(data)
    np.testing.assert_array_equal(read_scene(write_scene(plain).encode()).rows.X, plain.rows.X)


def test_the_script_repeats_the_fit_whatever_the_names(tmp_path, monkeypatch):
    odd = '"""\n{x}\'); raise SystemExit #'
    table = pd.DataFrame(
        {odd: RNG.random(30), "skip": RNG.random(30), f"{odd}!": np.resize([odd, "b", "B"], 30)}
    )
    monkeypatch.chdir(tmp_path)
    table.to_csv(name := "it's {0}.csv", index=False, sep=";")
    data = read_dataset(name, roles={"skip": "ignored"}, merge={"B": "b"}, header=True)
    recipe = Recipe("ridges", C=30.0, balanced=True, seed=4)
    exec(fit_script(data, recipe, name, Format(header=True)), {})
    expected = recipe.fit(data).predict_proba(data.X)
    np.testing.assert_array_equal(load_model("model.polycode").predict_proba(data.X), expected)


def test_a_spreadsheet_gets_no_formula():
    names = ["=1+1", " @x", "-2+3", "+cmd", "-1", "+", "a=b"]
    table = pd.DataFrame({"=name": names, "kind": pd.Categorical(names), "number": -1.5})
    back = pd.read_csv(io.BytesIO(csv_bytes(table, for_excel=True)))
    expected = ["'=1+1", "' @x", "'-2+3", "'+cmd", "-1", "+", "a=b"]
    assert back.to_dict("list") == {"'=name": expected, "kind": expected, "number": [-1.5] * 7}


def test_choices_outlive_a_change_of_format_or_the_page_says_that_they_did_not():
    bench = Workbench(VisitorWork("someone"))
    bench.follow({"data": "penguins"})
    bench.choose(label=["island"], roles={"year": "ignored"})
    bench.set_format(encoding="utf-8")
    assert (bench.data.y.name, "year" in bench.data.X) == ("island", False)
    bench.set_format(header=False)
    assert bench.attempt.forgot_choices
