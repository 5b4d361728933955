from itertools import islice
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from polycode.plot.planes import input_plane
from polycode.scenes.link import read_link
from polycode.solver.model import margins
from polycode.stage.plans import plan


def test_stepping_through_glass(app):
    app.open("data=glass&learner=linear").choose_more("Starting code", "Simplex").click("Reset")
    assert np.shape(app.node["code"]) == (6, 5)
    expect(app.part("inputCaption")).to_contain_text("a slice through 9 features")
    expect(app.part("codeCaption")).to_contain_text("5 dimensions are projected")
    totals = [app.node["total"]]
    for button, kind in [
        ("Next", "column"),
        ("Learn the embedding", "embedding"),
        ("Move the code words", "code"),
        ("Run to end", "stopped"),
    ]:
        assert app.click(button).node["kind"] == kind
        totals.append(app.node["total"])
    assert totals == sorted(totals, reverse=True)
    scene, _ = read_link(dict(parse_qsl(urlsplit(app.page.url).query)))
    assert (scene.settings.data, scene.settings.code) == ("glass", "simplex")
    *_, last = plan(scene.problem(), scene.start(), scene, edit="")
    assert totals[-1] == pytest.approx(last.objective.total)
    assert totals[-1] < totals[1]
    assert app.read("stage.run.branches.length") == 1
    assert app.click("Back").node["kind"] == "embedding"
    assert app.click("Reset").node["total"] == totals[0]


@pytest.mark.parametrize(
    "query",
    [
        "data=spirals",
        "data=blobs&rows=100&learner=stumps&norm=inf",
        "data=xor&learner=trees&length=3",
        "data=stripes",
        "data=rings&solver=joint",
        "data=wine&learner=ridges&length=5&distance=euclidean",
    ],
)
def test_the_browser_agrees_with_the_python_model(app, query):
    app.open(query).click("Learn the embedding").click("Show the maths")
    scene, _ = read_link(dict(parse_qsl(query)))
    steps = plan(scene.problem(), scene.start(), scene, edit="")
    step = next(step for step in steps if step.kind == "embedding")
    assert app.node["total"] == pytest.approx(step.objective.total)

    scores = step.model.scores(input_plane(scene.rows).grid())
    lead = margins(scores, scores.argmax(axis=1))
    # The grid travels as 16-bit numbers, so a tiny lead may go either way.
    clear = lead > 1e-4
    assert clear.mean() > 0.9
    winners = np.array(app.read("[...stage.frame.regions.winners]"))
    np.testing.assert_array_equal(winners[clear], scores.argmax(axis=1)[clear])

    wrong = margins(step.model.scores(scene.rows.X), scene.rows.labels) <= 1e-5
    expect(app.part("trainingError")).to_have_text(f"{wrong[~scene.rows.held_out].mean():.1%}")
    expect(app.part("heldError")).to_have_text(f"{wrong[scene.rows.held_out].mean():.1%}")


def test_regions_are_painted_where_the_axes_say(app):
    app.open().click("Learn the embedding")
    colours = np.array(
        app.read(
            "stage.run.setup.classes.map(({ colour }) => [1, 3, 5].map((i) => parseInt(colour.substr(i, 2), 16)))"
        )
    )
    for label, point in enumerate([(1.3, 1.3), (-1.3, 1.3), (-1.3, -1.3), (1.3, -1.3)]):
        box = app.part("input").locator("canvas").bounding_box()
        x, y = np.subtract(app.pixel("input", *point), [box["x"], box["y"]])
        pixels = app.read(
            f"[...stage.plots.input.canvas.getContext('2d').getImageData({x - 10}, {y - 10}, 20, 20).data]"
        )
        shade = np.median(np.reshape(pixels, (-1, 4))[:, :3], axis=0)
        assert np.abs(colours - shade).sum(axis=1).argmin() == label


def test_keys_and_scrubbing(app):
    app.open()
    for key, kind in [
        ("ArrowRight", "column"),
        ("e", "embedding"),
        ("c", "rescaled"),
        ("PageDown", "embedding"),
        ("End", "stopped"),
        ("PageUp", "embedding"),
        ("Home", "start"),
        ("Shift+ArrowRight", "embedding"),
        ("ArrowLeft", "column"),
    ]:
        app.page.keyboard.press(key)
        assert app.settle().node["kind"] == kind
    app.drag(app.on_timeline(25), app.on_timeline(7))
    axes = app.read("stage.plots.code.axes")
    assert app.index == 7
    expect(app.part("total")).to_have_text(f"{app.node['total']:.2f}")
    app.page.keyboard.press(" ")
    app.until("stage.player.index > 10")
    assert app.read("stage.plots.code.axes") == axes


def test_the_maths_the_views_and_hover(app):
    app.open().click("Next").click("Next").click("Show the maths")
    scene, _ = read_link({"data": "blobs"})
    steps = plan(scene.problem(), scene.start(), scene, edit="")
    step = next(islice((step for step in steps if step.kind == "column"), 1, None))
    expect(app.part("formula").locator("math mn").first).to_have_text(f"{step.column.edge:.3f}")
    parts = [step.objective.embedding, step.objective.code, step.objective.slack]
    shown = app.part("cost").locator("math").last.locator("mn")
    expect(shown).to_have_text([f"{value:.2f}" for value in (*parts, sum(parts))])
    with app.menu("view"):
        app.part("bend").check()
        for view, caption in [
            ("learner", "weak learner"),
            ("coordinate 1", "oordinate 2"),
            ("confidence 2", "margin of C"),
        ]:
            app.part("show").select_option(view)
            expect(app.part("inputCaption")).to_contain_text(caption)

    app.page.mouse.move(
        *app.pixel("input", *app.read("[...stage.run.setup.positions.slice(0, 2)]"))
    )
    expect(app.part("tip")).to_contain_text("margin")
    for space in ("input", "code"):
        assert app.read(f"stage.pictures.{space}.marks.at(-1).sizes") == 20
    app.page.mouse.move(*app.pixel("input", 0, 2.2))
    expect(app.part("tip")).to_contain_text("A point here lands at (")


def test_a_finished_search_names_its_tolerance(app):
    app.open("data=rings&learn_code=false").click("Run to end").click("Show the maths")
    assert app.node["reason"] == "optimal"
    expect(app.part("sentence")).to_contain_text("within a tolerance of 0.1%")
    expect(app.part("reason")).to_contain_text("the tolerance, 0.001")
