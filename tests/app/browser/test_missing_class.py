import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from polycode.cli.main import main
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2
from polycode.stage.missing_session import MissingSession


def choose_margin(app, margin):
    more = app.page.get_by_role("button", name="More")
    more.click()
    app.choose("Margin of grades (ρ)", margin)
    more.click()


def recalls(app):
    cells = app.part("recalls").locator("td").all_inner_texts()
    return np.array([float(cell.rstrip("%")) for cell in cells if cell.endswith("%")]).reshape(3, 2)


def test_it_opens_on_figure_2_and_steps_through_it(app, tmp_path):
    app.open("", page="missing_class")
    session = MissingSession(Scene.preset(FIGURE_2))
    session.playground.branch.advance(np.inf)
    scene, last = session.playground.scene, session.playground.branch.tip.step
    test = scene.rows.keeping(scene.rows.held_out & (scene.rows.labels == 0))
    won = 100 * np.mean(last.model.scores(test.X).argmax(axis=1) == 0)
    assert app.node["kind"] == "stopped"
    assert list(recalls(app)[:2, 0]) == [pytest.approx(won), 0]
    assert app.read("Object.keys(stage.pictures)") == ["objective", "input"]
    assert "Confidence in A (margin)" in app.read(
        "stage.pictures.input.overlay.map((mark) => mark.text)"
    )
    expect(app.click("Without grades").part("ungradedCaption")).to_contain_text("no region for A")
    app.click("Code space")
    assert "A (missing)" in app.read("stage.pictures.code.marks.map((mark) => mark.text)")
    app.click("How it works")

    drawn = "stage.pictures.input.marks.filter((m) => m.hollow && m.sizes.length).flatMap((m) => m.xy).length / 2"
    assert app.read(drawn) == 0
    assert app.click("Reveal the hidden points").read(drawn) == len(test.X)
    app.open_figure().part("panels").get_by_label("Without grades").check()
    svg = ElementTree.parse(app.until_drawn().download("SVG", tmp_path))
    app.click("Close")
    words = " ".join(svg.getroot().itertext())
    assert all(text in words for text in ("Without grades", "Confidence in A", f"{won:.1f}%"))

    X, grades = scene.problem().X, scene.task.targets
    row = int(X[:, 0].argmin())
    app.page.mouse.click(*app.pixel("input", *X[row]))
    expect(app.part("rowTitle")).to_contain_text(f"{'ABCD'[grades[row].argmax()]} grade 2")
    assert app.settle().read("stage.look.picked") == row
    assert app.part("grades").inner_text().count(" should score ") == np.sum(
        grades[row, :, None] > grades[row]
    )

    # The browser's own J of an edited code must be that of problem (9).
    with app.menu("view"):
        app.part("resolve").uncheck()
    start = app.click("Code space").centre("A")
    app.drag(start, [start[0] - 25, start[1] - 30], release=False)
    moved = last.model.with_code(np.array(app.read("stage.frame.code")))
    assert app.read("stage.frame.total") == pytest.approx(
        scene.problem().objective(moved).total, 1e-4
    )
    app.page.mouse.up()
    app.settle().click("Undo").click("Reset")
    assert recalls(app)[0, 0] == 0
    assert app.click("Learn the embedding").click("Move the code words").node["kind"] == "code"


def test_edits_are_solved_and_survive_a_change_of_page_and_a_reload(app):
    app.open("", page="missing_class")
    app.drag(app.centre("A", "Centre of"), app.pixel("input", 0.8, 2.1))
    assert app.read("stage.run.setup.toy.centres[0]") == pytest.approx([0.8, 2.1], abs=0.02)
    app.page.get_by_label("D is missing").check()
    app.settle().page.get_by_label("B is missing").click()
    expect(app.part("message")).to_contain_text("At least two classes")
    expect(app.page.get_by_label("B is missing")).not_to_be_checked()
    choose_margin(app, "1")
    assert set(app.read("[...stage.run.setup.preferences.margin]")) == {1}
    before = app.node, app.read("stage.run.setup.toy")
    assert (before[0]["kind"], before[1]["missing"]) == ("stopped", [0, 3])

    app.go_to("Playground")
    expect(app.part("heldError")).to_contain_text("%")
    app.go_to("Missing class")
    expect(app.part("reveal")).to_be_visible()
    assert (app.settle().node, app.read("stage.run.setup.toy")) == before
    app.page.wait_for_url("**missing=0_3*")
    app.page.reload()
    expect(app.part("round")).to_have_text("Finished")
    assert (app.settle().node, app.read("stage.run.setup.toy")) == before

    choose_margin(app, "0.5")
    app.choose("Layout", "3 × 3 grid").click("Without grades")
    expect(app.part("ungradedCaption")).to_contain_text("no region for A, E and F")
    assert recalls(app)[0, 0] > 70


def test_the_sweep_and_the_real_data(app):
    page = app.open("", page="missing_class").page
    page.get_by_role("tab", name="Where it fails").click()
    expect(page.locator(".st-key-sweep .legendtext").first).to_have_text("Linear")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("You cancelled this after")).to_be_visible()
    curve = page.wait_for_function(
        "document.querySelector('.st-key-sweep .js-plotly-plot')?._fullData?.[1]?.y.slice(0, 1)"
    )
    assert curve.evaluate("(recalls) => recalls[0]") < 0.05
    page.get_by_role("button", name="Linear", exact=True).click()
    expect(page.locator(".st-key-sweep .legendtext").first).to_have_text("Bumps (RBF)")
    page.get_by_role("button", name="Cancel").click()


def test_reproduce_writes_the_figure_with_its_numbers(new_tab, tmp_path, capsys):
    path = tmp_path / "figure.html"
    main(["reproduce", "figure2", "--seeds", "2", "-o", str(path)])
    printed = re.split(" {2,}", capsys.readouterr().out.splitlines()[1])[1:]
    app = new_tab(path.as_uri()).open("")
    assert app.node["kind"] == "stopped"
    assert recalls(app)[0, 0] > 80
    assert app.page.locator("article tr").nth(1).locator("td").all_inner_texts()[1:] == printed
    expect(app.page.get_by_text("From the paper", exact=True)).to_be_visible()


def test_a_region_that_no_grade_asked_for_is_called_luck(app):
    app.open("centres=0.22_2.56_2.0_2.0_1.0_1.0_2.0_1.0", page="missing_class")
    assert recalls(app)[0, 0] > 0
    expect(app.part("sentence")).to_contain_text("only by luck")


@pytest.mark.parametrize("size", [(1024, 768), (390, 844)])
def test_the_colour_key_has_a_strip_of_its_own(app, size):
    app.page.set_viewport_size({"width": size[0], "height": size[1]})
    app.open("", page="missing_class")
    lowest = app.read("Math.max(...stage.pictures.input.overlay[0].shapes[0].map(([, y]) => y))")
    assert lowest <= app.read("stage.plots.input.scale.y(stage.run.setup.focus.high[1])") + 1e-6
    axes, box = app.read("[stage.plots.input.axes, stage.run.setup.box]")
    assert box["low"][0] - 1e-9 <= axes["low"][0]


def test_a_presenter_can_click_a_point(app):
    app.open("present=true", page="missing_class")
    X = Scene.preset(FIGURE_2).problem().X
    app.page.mouse.click(*app.pixel("input", *X[X[:, 0].argmin()]))
    expect(app.part("rowTitle")).to_be_visible()
