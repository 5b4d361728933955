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


@pytest.mark.parametrize("width", [800, 1000, 1200, 1440])
def test_the_hint_by_play_covers_no_caption(app, width):
    app.page.set_viewport_size({"width": width, "height": 800})
    hint = app.open("").part("playHint").bounding_box()
    for box in (app.part(name).bounding_box() for name in ("inputCaption", "codeCaption", "story")):
        sides = ("x", "width"), ("y", "height")
        assert any(
            box[at] + box[size] <= hint[at] or hint[at] + hint[size] <= box[at]
            for at, size in sides
        )
    app.click("Show the maths")
    expect(app.part("playHint")).to_be_hidden()


def test_it_opens_on_a_learned_scene_with_few_controls_and_large_pictures(app):
    app.open("")
    assert app.node["kind"] == "embedding"
    expect(app.part("playHint")).to_be_visible()
    assert 12 < len(app.page.evaluate(CONTROLS)) <= 22
    data, learners, code = (app.part(name).bounding_box() for name in ("input", "learners", "code"))
    assert data["x"] < learners["x"] < code["x"]
    drawn = app.read("[stage.plots.input, stage.plots.code].map((one) => one.width * one.height)")
    assert sum(drawn) > 0.48 * 1440 * 900
    app.click("Run to end")
    points = np.reshape(app.read("[...stage.pictures.code.rows]"), (-1, 2))
    frame = np.ptp(app.read("[stage.plots.code.axes.low, stage.plots.code.axes.high]"), axis=0)
    assert (np.ptp(points, axis=0) / frame).min() > 0.7

    assert is_in_view(app.page, app.page.get_by_role("button", name="Main menu"))

    expect(app.part("hint")).to_have_text("Drag a code word")
    app.open("")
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
    assert all(is_in_view(page, app.part(name)) for name in ("input", "code", "play"))
    assert (
        app.part("code").bounding_box()["y"] + app.read("stage.plots.code.height")
        <= app.part("playback").bounding_box()["y"]
    )
    for name in ("Data", "Learner", "Code length"):
        assert is_in_view(page, page.get_by_role("combobox", name=name))
    assert is_in_view(page, page.get_by_test_id("stPopoverButton").last)
    page.set_viewport_size({"width": 390, "height": 660})
    expect(app.part("play")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 390, "height": 844})
    for name in ("view", "share", "help"):
        with app.menu(name):
            assert is_in_view(page, app.part(name).locator("> div"))
    app.part("help").locator("summary").click()
    app.click("Take the tour")
    for part in ("inputSpace", "learnerSpace", "codeSpace", "playback", "curve", "story"):
        pointed, card = page.locator(".pc-pointed"), page.get_by_role("dialog", name="Tour")
        expect(pointed).to_have_attribute("data-part", part)
        assert is_in_view(page, pointed)
        assert is_in_view(page, card)
        a, b = pointed.bounding_box(), card.bounding_box()
        assert a["y"] + a["height"] <= b["y"] or b["y"] + b["height"] <= a["y"]
        page.keyboard.press("Enter")
    expect(card).to_be_hidden()
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 390


def test_a_tap_on_a_word_opens_its_card_and_presses_nothing_in_it(app):
    app.page.set_viewport_size({"width": 390, "height": 844})
    app.open("")
    app.read("stage.ui.wordCard.addEventListener('click', () => (window.pressed = true))")
    for name in "ABCDEFGHI":
        app.page.touchscreen.tap(*app.centre(name))
        expect(app.part("name")).to_be_visible()
        app.page.keyboard.press("Escape")
        expect(app.part("wordCard")).to_be_hidden()
    assert not app.page.evaluate("window.pressed")
    assert app.node["pins"] == []


def test_the_editing_tools_leave_the_points_in_view(app):
    app.page.set_viewport_size({"width": 1024, "height": 768})
    app.open("data=twelve").click("Edit the data")
    app.until(
        "stage.plots.input.area.getBoundingClientRect().bottom <= "
        "stage.ui.editor.getBoundingClientRect().top"
    )
    assert app.read(CUT_OFF) == []


def test_a_chosen_theme_holds_at_a_direct_link_to_another_page(app):
    is_dark = "parseInt(stage.theme.background.slice(4)) < 100"
    assert not app.open().read(is_dark)
    app.page.get_by_role("button", name="Main menu").click()
    app.page.get_by_role("menuitemradio", name="Dark").click()
    app.until(is_dark)
    assert app.open("", page="missing_class").read(is_dark)
