"""What the interactive map is sent, and what is said about rows and classes."""

import json

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter
from scipy.spatial.distance import cdist

from polycode import read_dataset
from polycode.app.your_data.outcome import FirstLook, best_so_far, map_of
from polycode.data.code_file import read_code
from polycode.data.code_table import NamedCode
from polycode.datasets.samples import load_sample
from polycode.evaluation.inspection import map_evidence
from polycode.evaluation.inspection.explanations import explain, image_side
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports import breakdown
from polycode.evaluation.reports.evaluation import (
    OURS,
    Evaluation,
    evaluation_fits,
    first_look_fits,
)
from polycode.evaluation.splits import Splits
from polycode.scenes.from_code import scene_with_code
from polycode.scenes.link import read_link, write_link
from polycode.solver.steps import StepKind
from polycode.stage.map_messages import MapMessage
from polycode.stage.playground import Playground
from polycode.storage.sheets import csv_bytes


@pytest.fixture(scope="module")
def judged():
    """`size` parts a from b, and `colour` gives c away. Line 42 has a wrong label."""
    rng, labels = np.random.default_rng(0), np.arange(150) % 3
    size = (10 * (labels == 1) + rng.normal(0, 1, 150)).round(2)
    table = {"noise": rng.normal(size=150).round(2), "size": size}
    table["colour"] = np.where(labels == 2, "red", rng.choice(["blue", "green"], 150))
    table["class"] = np.take([*"abc"], np.where(np.arange(150) == 40, 0, labels))
    splits = Splits.of_all_rows(read_dataset(pd.DataFrame(table).to_csv(index=False).encode()), 3)
    recipe = Recipe("linear")
    fits = [fit() for fit in evaluation_fits(splits, recipe, in_detail=True)]
    return Evaluation(splits, recipe, fits)


def test_the_map_agrees_with_the_judgement_and_explains_the_wrong_label(judged):
    sent = json.loads(json.dumps(map_of(judged.splits, judged.fits[OURS]), allow_nan=False))
    chart = TypeAdapter(MapMessage).validate_python(sent, strict=True, extra="forbid")
    names, rows = [one["name"] for one in chart["classes"]], chart["rows"]
    assert [names[row["predicted"]] for row in rows] == list(judged.ours.best)
    nearest = cdist([row["at"] for row in rows], [one["word"] for one in chart["classes"]])
    assert nearest.argmin(axis=1).tolist() == [row["predicted"] for row in rows]
    counts = breakdown.confusion(judged).to_numpy()
    assert [one["right"] for one in chart["classes"]] == np.diag(counts).tolist()
    assert sum(sum(link["counts"]) for link in chart["links"]) == counts.sum() - counts.trace()

    worst = max(rows, key=lambda row: row["miss"])
    assert (worst["name"], names[worst["predicted"]], names[worst["rival"]]) == (
        "line 42",
        "b",
        "a",
    )
    assert max(rows, key=lambda row: row["doubt"]) is worst
    assert (chart["columns"][worst["tipped"][0]], worst["shares"][0] > 1) == ("size", True)
    assert [one["own"] for one in worst["nearest"]] == [[1]] * 3
    assert "line 42" not in [one["name"] for one in worst["nearest"]]
    assert chart["classes"][1]["traits"][0].startswith("“size” is higher")
    assert chart["classes"][2]["traits"][0].startswith("“colour = red” holds for 100%")
    assert chart["classes"][2]["usual"][2] == "red"


def test_held_out_rows_that_are_not_drawn_are_listed_all_the_same(judged, monkeypatch):
    monkeypatch.setattr(map_evidence, "_MOST_DRAWN", 30)
    monkeypatch.setattr(map_evidence, "_LEAST_DRAWN", 30)
    fits = [fit() for fit in first_look_fits(judged.splits, judged.recipe)]
    chart = map_of(judged.splits, fits)
    rest, table = chart["rest"], judged.splits.data.X
    assert len(rest["name"]) > 100
    lines = [ids[0] for ids in [*rest["ids"], *(row["ids"] for row in chart["rows"])]]
    assert sorted(lines) == [*range(2, 152)]
    assert rest["cells"] == table.iloc[[ids[0] - 2 for ids in rest["ids"]]].to_numpy().tolist()
    nearest = cdist(rest["at"], [one["word"] for one in chart["classes"]]).argmin(axis=1)
    assert nearest.tolist() == rest["predicted"]


def test_a_first_look_waits_for_every_fold_and_gives_way_to_the_chosen_model(judged):
    splits, ours = judged.splits, judged.fits[OURS]
    quick = [fit() for fit in first_look_fits(splits, judged.recipe)]
    assert best_so_far(splits, quick[:2]) == []
    assert best_so_far(splits, [*quick, ours[1]]) == [quick[0], ours[1], quick[2]]
    assert FirstLook.of(None, splits, quick).n_final == 0
    last = FirstLook.of(None, splits, best_so_far(splits, [*quick, *ours]))
    assert (last.n_final, last.estimate) == (3, judged.comparisons[0].polycode)


def test_a_linear_score_is_tipped_by_exactly_its_terms():
    training = np.array([[0, 0, 5], [0, 0, 5], [4, 4, 5.0]]), np.eye(2, dtype=bool)[[0, 0, 1]]
    row = np.array([[1, 3, 9.0]]), np.array([[False, True]])
    told = explain(lambda X: np.c_[0 * X[:, 0], X @ [2, 1, 0] - 1], training, row, [1, 1, 1])
    assert (told.rivals.tolist(), told.columns.tolist()) == ([0], [[1, 0, 2]])
    np.testing.assert_allclose(told.shares, [[3 / 4, 2 / 4, 0]])


def test_only_pixels_are_shown_as_an_image():
    rng, digits = np.random.default_rng(0), load_sample("digits").X
    spectra = rng.normal(size=(300, 64)).cumsum(axis=1)
    tables = digits, digits[:, rng.permutation(64)], spectra, digits[:, :63]
    assert [image_side(X) for X in tables] == [8, 0, 0, 0]


def test_a_code_keeps_its_score_through_a_file_and_into_the_playground():
    model = Recipe("linear", code_length=1, distance="euclidean").fit(
        read_dataset(
            b"x,class\n" + b"".join(b"%.1f,%c\n" % (n % 5 + n / 99, 65 + n % 5) for n in range(40))
        )
    )
    code = read_code(csv_bytes(breakdown.code_book(model)))
    assert (code.distance, code.names) == ("euclidean", tuple("ABCDE"))
    assert scene_with_code(code, read_link({"data": "stripes"})[0]).settings.distance == "euclidean"
    assert scene_with_code(NamedCode(code.names, code.words), None).settings.distance == "dot"


def test_a_sent_code_keeps_its_names_and_gives_none_to_real_classes():
    code = NamedCode(("cat", "x" * 50, "x" * 51), np.eye(3))
    for present in (None, read_link({"data": "rings"})[0], read_link({"data": "iris"})[0]):
        scene = scene_with_code(code, present)
        assert scene.rows.class_names == ("cat", "x" * 37 + " 2", "x" * 37 + " 3")
        assert scene.settings.data != "iris"
        assert read_link(write_link(scene))[0].rows.class_names == scene.rows.class_names
    kept = scene_with_code(NamedCode.lettered(np.eye(3)), present)
    assert kept.rows.class_names == present.rows.class_names


@pytest.mark.parametrize("data", ["glass", "iris", "wine", "vowel", "digits"])
@pytest.mark.slow
def test_on_real_data_every_class_wins_some_points(data):
    playground = Playground(read_link({"data": data})[0])
    rows = playground.scene.rows
    for until in (StepKind.EMBEDDING, None):
        playground.branch.advance(np.inf, until)
        winners = playground.branch.tip.step.model.scores(rows.X).argmax(axis=1)
        assert {*rows.labels[winners == rows.labels]} == {*rows.labels}


def test_a_link_with_words_keeps_its_distance():
    placed, _ = read_link({"data": "iris", "words": "1_0_0_1_-1_0"})
    assert placed.settings.distance == "euclidean"
    for scene in (placed, placed.changed({"distance": "dot"}), placed.changed({"code": "circle"})):
        assert read_link(write_link(scene))[0].settings == scene.settings
