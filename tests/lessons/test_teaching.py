"""The answers in the lecturer's guide, on the scenes that its links open."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np

from polycode import CodeMeasures, design_code
from polycode.scenes.link import read_link
from polycode.scenes.settings import FIGURE_2, PLAYGROUND
from polycode.stage.playground import Playground

GUIDE = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")


def recalls(text, start=PLAYGROUND, **changes):
    """Of each class's training and held-out rows, at the end of the run behind that link."""
    query = re.search(rf"\[{text}\]\(http[^?]*\?(.*?)\)", GUIDE)[1]
    scene, complaints = read_link(dict(parse_qsl(query)), start)
    assert complaints == []
    branch = Playground(scene.changed(changes)).branch
    branch.advance(np.inf)
    right = branch.tip.step.model.scores(scene.rows.X).argmax(axis=1) == scene.rows.labels
    return np.bincount(scene.rows.labels, right) / np.bincount(scene.rows.labels)


def test_on_a_line_dot_scores_let_only_two_classes_win():
    assert recalls("ordered stripes").min() > 0.6
    assert np.count_nonzero(recalls("ordered stripes", distance="dot")) <= 2


def test_a_linear_f_cannot_part_rings():
    assert recalls("the rings with a linear learner").mean() < 0.7


def test_a_rare_class_is_given_up_until_errors_cost_more():
    assert recalls("a rare class")[-1] == 0
    assert recalls("a rare class", C=3.0)[-1] > 0.7


def test_the_hadamard_code_of_twelve_classes():
    code = design_code("hadamard", 12)
    measures = CodeMeasures(code)
    assert (code.shape[1], measures.smallest_hamming, measures.errors_corrected) == (15, 8, 3)


def test_a_radius_that_takes_in_every_row_says_nothing():
    assert read_link({"radius": "2.5"}, FIGURE_2)[0].task.targets.min() == 1
    assert recalls("the radius to 2.5", FIGURE_2)[0] < 0.1
