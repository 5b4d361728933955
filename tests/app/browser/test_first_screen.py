"""What a visitor sees on the Playground, on a projector and on a phone."""

import numpy as np
import pytest
from playwright.sync_api import expect

from polycode.scenes.link import read_link
from polycode.stage.plans import plan

CONTROLS = """() => [...document.querySelectorAll("button, select, summary, input, [role=slider]")]
    .filter((one) => one.checkVisibility() && !one.closest(
        ".pc-handle, .pc-learner, .pc-help, [data-testid=stTooltipIcon], [data-testid=stSelectbox] button"))
    .map((one) => one.ariaLabel ?? one.innerText)"""
CUT_OFF = """[...stage.root.querySelectorAll(".pc-bar, .pc-foot, .pc-story, .pc-maths > section")]
    .filter((one) => one.checkVisibility() && !one.querySelector("[open]") && (
        one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > one.clientHeight + 2
        || one.getBoundingClientRect().bottom > innerHeight)).map((one) => one.innerText)"""


def is_in_view(page, locator):
    box, window = locator.bounding_box(), page.viewport_size
    right, bottom = box["x"] + box["width"], box["y"] + box["height"]
    return min(box["x"], box["y"], window["width"] - right, window["height"] - bottom) >= -1


def test_it_opens_on_a_learned_scene_with_few_controls_and_large_pictures(app):
    app.open("")
    assert app.node["kind"] == "embedding"
    expect(app.part("hint")).to_have_text("Drag a code word")
    assert 12 < len(app.page.evaluate(CONTROLS)) <= 22
    data, learners, code = (app.part(name).bounding_box() for name in ("input", "learners", "code"))
    assert data["x"] < learners["x"] < code["x"]
    drawn = app.read("[stage.plots.input, stage.plots.code].map((one) => one.width * one.height)")
    assert sum(drawn) > 0.48 * 1440 * 900
    points = np.reshape(app.read("[...stage.pictures.code.rows]"), (-1, 2))
    frame = np.ptp(app.read("[stage.plots.code.axes.low, stage.plots.code.axes.high]"), axis=0)
    assert (np.ptp(points, axis=0) / frame).min() > 0.7

    assert is_in_view(app.page, app.page.get_by_role("button", name="Main menu"))

    expect(app.part("embeddingStep")).to_have_attribute("aria-current", "step")
    before = app.node["code"]
    assert np.abs(np.subtract(app.click("Move the code words").node["code"], before)).max() > 0.1
    expect(app.part("codeStep")).to_have_attribute("aria-current", "step")
    assert app.part("embeddingStep").get_attribute("aria-current") is None


def test_the_thumbnails_are_the_terms_of_f(app):
    app.open().click("Next").click("Next").click("Next")
    scene, _ = read_link({"data": "blobs"})
    steps = plan(scene.problem(), scene.start(), scene, edit="")
    model = [step for step in steps if step.kind == "column"][2].model.merged()
    thumbnails = app.page.locator(".pc-learner")
    weights = sorted(map(float, thumbnails.all_inner_texts()))
    assert weights == pytest.approx(sorted(model.alpha[model.alpha > 0]), abs=0.051)
    expect(app.page.locator(".pc-new")).to_have_count(1)

    usual = app.read("stage.pictures.code.marks.length")
    thumbnails.first.hover()
    expect(app.part("codeCaption")).to_contain_text("pushes each point")
    assert app.read("stage.pictures.code.marks.length") > usual + 20
    app.open("data=blobs&learner=linear").click("Learn the embedding")
    expect(app.part("learnerCount")).to_contain_text("is linear")


def test_points_glide_and_fly_unless_the_visitor_prefers_stillness(app):
    watch = """new Promise((done) => {
        const seen = new Set();
        stage.ui.{button}.click();
        const until = performance.now() + 700;
        const look = () => {
            seen.add(stage.pictures.code.rows[0]);
            performance.now() < until ? requestAnimationFrame(look) : done(seen.size);
        };
        look();
    })"""
    app.open().click("Learn the embedding").click("Reset")
    assert app.read(watch.replace("{button}", "embeddingStep")) == 2
    app.page.emulate_media(reduced_motion="no-preference")
    assert app.read(watch.replace("{button}", "reset")) > 2
    app.click("Learn the embedding").part("fly").click()
    expect(app.part("sky")).to_be_visible()
    expect(app.part("sky")).to_be_hidden()
    assert not app.read("stage.look.flying")


@pytest.mark.parametrize("size", [(1440, 900), (1024, 768)])
def test_the_page_fits_without_scrolling(app, size):
    app.page.set_viewport_size({"width": size[0], "height": size[1]})
    app.open("data=glass&length=4").click("Next")
    assert app.read(CUT_OFF) == []


def test_on_a_phone_the_pictures_come_first_and_nothing_opens_out_of_view(app):
    page = app.page
    page.set_viewport_size({"width": 390, "height": 844})
    app.open("")
    assert all(is_in_view(page, app.part(name)) for name in ("input", "code"))
    for name in ("view", "share", "help"):
        with app.menu(name):
            assert is_in_view(page, app.part(name).locator("> div"))
    app.part("help").locator("summary").click()
    app.click("Take the tour")
    for part in ("inputSpace", "learnerSpace", "codeSpace", "transport", "curve", "story"):
        pointed, card = page.locator(".pc-pointed"), page.get_by_role("dialog", name="Tour")
        expect(pointed).to_have_attribute("data-part", part)
        assert is_in_view(page, pointed)
        assert is_in_view(page, card)
        a, b = pointed.bounding_box(), card.bounding_box()
        assert a["y"] + a["height"] <= b["y"] or b["y"] + b["height"] <= a["y"]
        page.keyboard.press("Enter")
    expect(card).to_be_hidden()
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 390
