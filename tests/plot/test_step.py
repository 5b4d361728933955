"""The figure of a step, against scores that are worked out here."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from polycode import DataError
from polycode.plot import plot_step
from polycode.scenes.link import read_link
from polycode.scenes.scene import Scene
from polycode.scenes.scene_file import read_scene, write_scene
from polycode.scenes.settings import FIGURE_2
from polycode.scenes.step_file import write_step
from polycode.stage.missing_session import MissingSession
from polycode.stage.session import StageSession
from tests import oracle

FIXTURES = Path(__file__).parents[1] / "fixtures"
USUAL = ("regions", "code", "confidence", "learners", "cost", "coordinate")


def solved(session, n_steps=math.inf):
    branch = session.playground.branch
    while branch.steps is not None and branch.n_steps < n_steps:
        branch.grow()
    session.playground.node = branch.tip
    return session


def session_at(n_steps=math.inf, **link):
    return solved(StageSession(read_link({"rows": "60", **link})[0]), n_steps)


@pytest.fixture(scope="module")
def blobs():
    return session_at(data="blobs", classes="4", learner="linear", distance="euclidean")._record(
        None
    )


def named(figure, name):
    return [trace for trace in figure.data if trace.name == name]


def cells(trace):
    return np.stack(np.meshgrid(trace.x, trace.y), axis=-1).reshape(-1, 2), np.ravel(trace.z)


def margin(model, embedded, c):
    scores = oracle.scores(embedded, model.code, model.distance)
    return scores[:, c] - np.delete(scores, c, axis=1).max(axis=1)


def test_regions_centres_words_and_confidence_are_the_models(blobs):
    figure, model, rows = plot_step(blobs, of="C"), blobs.model, blobs.scene.rows
    for c, name in enumerate(rows.class_names):
        in_data, in_code, _ = named(figure, f"{name}: region")
        points, values = cells(in_data)
        np.testing.assert_allclose(values, margin(model, model.embed(points), c), atol=1e-4)
        points, values = cells(in_code)
        np.testing.assert_allclose(values, margin(model, points, c), atol=1e-4)
        own = rows.X[(rows.labels == c) & ~rows.held_out]
        centres = [[*one.x, *one.y] for one in named(figure, f"{name}: centre")[:2]]
        np.testing.assert_allclose(centres, [own.mean(axis=0), model.embed(own).mean(axis=0)])
        (word,) = named(figure, f"{name}: code word")
        np.testing.assert_allclose([*word.x, *word.y], model.code[c])
        tested = named(figure, f"{name}: test points")[0]
        assert tested.marker.symbol.endswith("-open")
        assert {*tested.x} == {*rows.X[(rows.labels == c) & rows.held_out, 0]}
    points, values = cells(*named(figure, "margin"))
    np.testing.assert_allclose(values, margin(model, model.embed(points), 2), atol=1e-4)
    # A region's own part of the grid holds all of it.
    assert np.sum(cells(named(figure, "C: region")[0])[1] > 0) == np.sum(values > 0)


def test_figure_2_has_the_missing_class_and_hides_its_points_until_asked(tmp_path):
    record = solved(MissingSession(Scene.preset(FIGURE_2)))._record(None)
    (path := tmp_path / "step.json").write_text(write_step(record), "utf-8")
    figure = plot_step(path, ["confidence", "ungraded"])
    assert figure.to_json() == plot_step(record, ["confidence", "ungraded"]).to_json()
    points, values = cells(*named(figure, "margin"))
    np.testing.assert_allclose(
        values, margin(record.model, record.model.embed(points), 0), atol=1e-4
    )
    assert [one.xaxis for one in named(figure, "A: region")] == ["x"]
    assert [[*one.x, *one.y] for one in named(figure, "A: centre")] == [[1, 2]] * 2
    assert not named(figure, "A: test points")
    revealed = plot_step(record, "regions", revealed=True)
    assert len(named(revealed, "A: test points")[0].x) == 200
    (best,) = (one for one in revealed.data if one.type == "scatter" and one.line.dash == "2px,3px")
    ends = np.c_[best.x, best.y]
    assert np.isclose(ends[~np.isnan(best.x)], 1.5).any(axis=1).all()


@pytest.mark.parametrize(
    ("link", "n_steps", "said"),
    [
        ({"data": "blobs"}, 0, "does not prefer any class"),
        ({"data": "blank"}, 0, "none yet"),
        ({"data": "stripes"}, 5, "spread upwards"),
        ({"data": "blobs", "classes": "5", "code": "simplex", "length": "4"}, 3, "are projected"),
        ({"data": "iris", "learner": "trees", "solver": "joint"}, 2, "a slice through 4"),
    ],
)
def test_any_step_is_drawn_and_says_what_it_leaves_out(link, n_steps, said):
    figure = plot_step(session_at(n_steps, **link)._record(None), USUAL, bend=True)
    text = [one.text for one in figure.layout.annotations]
    text += [one.text[0] for one in figure.data if one.type == "scatter" and one.mode == "text"]
    assert " ".join(text).replace("<br>", " ").count(said) == 1


def test_the_weak_learners_task_and_a_classic_method_survive_the_file(tmp_path):
    session = session_at(4, data="rings")
    session._rivals_here().advance("one-vs-one", math.inf)
    record, step = session._record("one-vs-one"), session.playground.node.step
    (path := tmp_path / "step.json").write_text(write_step(record), "utf-8")
    figure = plot_step(path, ["task", "rival"])
    points, values = cells(*named(figure, "answer"))
    np.testing.assert_allclose(values, step.column.hypothesis.values(points).ravel(), atol=1e-6)
    winners = np.array(record.history.rival.winners)
    assert np.sum(cells(*named(figure, "B: region"))[1] > 0) == np.sum(winners == 1)
    assert np.ptp(named(figure, "B: points")[0].marker.size) > 0
    np.testing.assert_array_equal(read_scene(path.read_bytes()).start().code, step.model.code)


def test_a_stored_step_opens():
    path = FIXTURES / "step-v1.json"
    (line,) = named(plot_step(path, USUAL), "J")
    assert [*line.y] == json.loads(path.read_text("utf-8"))["step"]["costs"]


def test_what_cannot_be_drawn_is_refused_by_name(blobs, tmp_path):
    for options, cause in [
        ({"panels": ["map"]}, "panels must be some of"),
        ({"panels": []}, "panels must be some of"),
        ({"panels": ["ungraded"]}, "Missing class"),
        ({"panels": ["rival"]}, "No classic method"),
        ({"of": "Z"}, "no class 'Z'"),
        ({"coordinate": 3}, "from 1 to 2"),
        ({"size": (100, 100)}, "300 or more"),
    ]:
        with pytest.raises(ValueError, match=cause):
            plot_step(blobs, **options)
    whole = json.loads(write_step(blobs))
    for text, cause in [
        (write_scene(blobs.scene), "holds no step"),
        (json.dumps(whole | {"step": whole["step"] | {"version": 2}}), "version"),
        (json.dumps(whole | {"step": whole["step"] | {"trail": [[[1]]]}}), "does not match"),
    ]:
        (path := tmp_path / "step.json").write_text(text, "utf-8")
        with pytest.raises(DataError, match=cause):
            plot_step(path)
