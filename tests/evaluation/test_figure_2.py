from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import confusion_matrix, precision_score

from polycode import PolycodeRanker
from polycode.cli.main import main
from polycode.datasets.missing import MissingToy
from polycode.evaluation.experiments.figure_2 import (
    FIGURE_2_RANKER,
    Recall,
    bayes_recall,
    toy_recall,
)
from polycode.scenes.link import read_link, write_link
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2
from polycode.stage.figure_2 import ranker_settings, recall_table

TOY = MissingToy()


def test_grades_follow_the_papers_rule():
    X = np.array([[1.9, 2.0], [2.1, 2.1], [1.5, 1.5]])
    assert TOY.grades(X, np.array([1, 1, 3])).tolist() == [[1, 2, 0, 0], [0, 2, 0, 0], [1, 1, 1, 2]]


@pytest.mark.slow
def test_the_missing_class_is_learned_with_grades_and_not_without():
    graded, plain = (
        Recall.mean([toy_recall(toy, seed, FIGURE_2_RANKER) for seed in range(8)])
        for toy in (TOY, replace(TOY, radius=0))
    )
    assert graded.missing > 0.85
    assert plain.missing < 0.01
    assert min(graded.seen, plain.seen) > 0.94


def test_bayes_recall_is_that_of_a_quadrant():
    found = Recall.mean([bayes_recall(TOY, seed) for seed in range(20)])
    assert [found.missing, found.seen] == pytest.approx([norm.cdf(2) ** 2] * 2, abs=0.005)


def test_no_row_of_a_missing_class_is_trained_on_and_the_others_do_not_move():
    one, two = (replace(TOY, missing=missing).draw(0, 10) for missing in [(0,), (0, 3)])
    assert set(two.labels[~two.held_out]) == {1, 2}
    np.testing.assert_array_equal(one.X[one.labels == 1], two.X[two.labels == 1])


def test_recall_counts_only_the_classes_that_have_rows():
    predicted, labels = np.array([0, 1, 3, 3, 0]), np.array([0, 0, 3, 3, -1])
    assert Recall.of(predicted, labels, missing=[0, 1]) == Recall(0.5, 1.0, 1, (1, 0, 0, 0))
    assert np.isnan(Recall.of(predicted, labels, missing=[1]).missing)


def test_the_precision_and_the_payer_are_those_of_the_confusion_matrix():
    predicted, labels = np.random.default_rng(0).integers(4, size=(2, 200))
    found, counts = Recall.of(predicted, labels, [2]), confusion_matrix(labels, predicted)
    assert found.precision == precision_score(labels, predicted, average=None)[2]
    assert (found.claimed, found.taken) == (counts[:, 2].sum(), (*counts[:2, 2], 0, counts[3, 2]))
    header, *lines = recall_table({"one": [found, found]})
    assert dict(zip(header, lines[0], strict=True))["precision"] == f"{found.precision:.3f}"


def test_the_page_poses_the_same_problem_as_the_ranker():
    scene = Scene.preset(FIGURE_2).changed(
        {"C": 3.0, "rho": 0.25, "layout": "grid", "class_rows": 10}
    )
    problem = scene.problem()
    ranker = PolycodeRanker(**ranker_settings(scene, "linear")).fit(problem.X, scene.task.targets)
    assert problem.objective(ranker.model_).total == pytest.approx(ranker.objective_)


def test_a_link_brings_back_the_scene():
    scene = Scene.preset(FIGURE_2).changed({"layout": "grid", "distance": "dot", "rho": 2})
    scene = scene.changed(
        {"centres": [value + 0.13 for value in scene.settings.centres], "missing": []}
    )
    scene = scene.with_words(np.arange(18).reshape(9, 2)).with_pins([3])
    again, complaints = read_link(write_link(scene), FIGURE_2)
    assert (again.words.tolist(), again.pins) == (scene.words.tolist(), (3,))
    assert (again.settings, again.settings.rho, complaints) == (scene.settings, 2, [])
    assert write_link(Scene.preset(FIGURE_2)) == {}


@pytest.mark.parametrize(
    "link",
    [
        {"radius": "nan"},
        {"missing": "0_1_2"},
        {"missing": "7"},
        {"centres": "1_2_3"},
        {"layout": "3"},
    ],
)
def test_a_bad_link_opens_figure_2_with_a_complaint(link):
    scene, complaints = read_link(link, FIGURE_2)
    assert (scene.settings.missing_toy(), len(complaints)) == (TOY, 1)


def test_reproduce_says_at_once_that_it_cannot_write(tmp_path):
    with pytest.raises(SystemExit, match="no such folder"):
        main(["reproduce", "figure2", "-o", str(tmp_path / "nowhere" / "f.html")])
