"""The lessons done by hand, presenter mode, and the tour."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.app.browser.test_your_data import press


def card(app):
    return app.page.locator(".st-key-card:visible")


def begin(app, title, prediction, on_stage=True):
    expect(card(app).get_by_role("heading", name=title, exact=True)).to_be_visible()
    card(app).get_by_text(prediction, exact=True).click()
    if on_stage:
        # The last exercise's stage can linger for a moment.
        app.until("stage.run.branches[0].id !== window.begun")
        app.settle().read("window.begun = stage.run.branches[0].id")


def finish(app, verdict="You predicted that"):
    """The explanation, once the page has noticed."""
    expect(card(app)).to_contain_text(verdict, timeout=60_000)
    expect(card(app).locator(".katex-display")).to_have_count(1)
    # The task may have begun another run, which is then the one that lingers.
    app.read("window.begun = stage?.run?.branches[0].id")
    return card(app).inner_text()


def is_unfinished(app):
    app.page.wait_for_timeout(700)
    return card(app).get_by_text("Try it.").is_visible()


@pytest.mark.slow
def test_the_first_lessons_notice_what_is_done_by_hand(app):
    page = app.page
    page.goto(f"{app.url}learn")
    begin(app, "One against the rest", "A still wins", on_stage=False)
    page.locator(".st-key-bit-3 button").click()
    assert "2 words are equally near" in finish(app, "You predicted “A still wins”")
    press(page, "Continue")
    begin(app, "A code that corrects errors", "One", on_stage=False)
    page.locator(".st-key-bit-0 button").click()
    expect(page.get_by_text("With 1 wrong bit")).to_contain_text("right")
    assert is_unfinished(app)
    page.locator(".st-key-bit-5 button").click()
    finish(app)
    press(page, "Open in Code geometry")
    expect(page.get_by_text("With 2 wrong bits")).to_contain_text("tie")
    expect(page.get_by_role("combobox", name="Design")).to_have_value("Hadamard")

    app.go_to("Learn")
    press(page, "Continue")
    begin(app, "The margin", "It gets wider")
    a, b = np.array(app.centre("A")), np.array(app.centre("B"))
    app.drag(a, a + 0.2 * (b - a))
    assert is_unfinished(app)
    app.drag(app.centre("A"), a + 0.7 * (b - a))
    words = np.array(app.node["code"])
    assert f"to {np.linalg.norm(words[0] - words[1]):.2f} apart" in finish(app)
    press(page, "Continue")
    begin(app, "Why the distance is quadratic", "For neither", on_stage=False)
    app.part("distance").select_option("mahalanobis")
    assert is_unfinished(app)
    app.part("distance").select_option("l2")
    excess = re.search(r"rises (\S+) above", finish(app))[1]
    expect(app.part("ofFunction")).to_contain_text(excess)
    press(page, "Continue")

    begin(app, "Which points matter", "Points with a margin of 1 or less")
    page.keyboard.press("End")
    for _ in range(7):
        app.click("Next")
    assert (app.index, is_unfinished(app)) == (7, True)
    app.click("Next")
    assert "When weak learner 8" in finish(app)
    assert app.read("stage.camera.shareOutside(stage.frame.rows, stage.plots.code)") <= 0.3
    expect(page.get_by_text("done 5 of 16")).to_be_visible()
    total = app.node["total"]
    press(page, "Open in the Playground")
    expect(app.part("edit")).to_be_visible()
    page.wait_for_url("**data=rings*")
    assert app.settle().read("stage.player.branch.path[8].total") == pytest.approx(total)


@pytest.mark.slow
def test_the_last_lessons_give_the_numbers_that_the_stage_shows(app):
    page = app.open("lesson=5", page="learn").page
    begin(app, "Twelve classes, two numbers", "It falls by more than half")
    before = app.part("heldError").inner_text()
    page.get_by_text("Learn the code", exact=True).last.click()
    text = finish(app)
    assert f"from {before} to {app.settle().part('heldError').inner_text()}" in text

    page.get_by_role("tab", name="No examples").click()
    begin(app, "The paper's Figure 2", "Most of them")
    page.get_by_role("slider", name="Radius").press("PageUp")
    expect(card(app)).to_contain_text("Widen the radius to about 1.")
    track = card(app).get_by_test_id("stSlider").bounding_box()
    thumb = page.get_by_role("slider", name="Radius").locator("..").bounding_box()
    page.mouse.click(track["x"] + 0.4 * track["width"], thumb["y"] + thumb["height"] / 2)
    text = finish(app)
    assert f"A now wins {app.settle().part('recalls').locator('td').first.inner_text()}" in text
    press(page, "Open in Missing class")
    expect(app.part("reveal")).to_be_visible()
    assert app.settle().read("stage.run.setup.toy.radius") == pytest.approx(1, abs=0.06)

    app.open("lesson=7&part=3", page="learn")
    begin(app, "The collapse", "Nothing at all")
    expect(app.part("refine")).to_be_hidden()
    assert app.click("Run to end").node["reason"] == "collapsed"
    assert f"a cost of {app.click('Move both at once').node['total']:.1f}" in finish(app)
    press(page, "Start again")
    expect(app.part("status")).to_contain_text("Step 0")
    page.get_by_role("tab", name="Glossary").click()
    page.wait_for_url("**lesson=glossary")


@pytest.mark.slow
def test_a_presentation_is_large_hides_what_was_chosen_and_follows_a_clicker(app):
    page = app.open().page
    page.emulate_media(reduced_motion="no-preference")
    usual = [app.handle("A").bounding_box()["width"], app.part("total").bounding_box()["height"]]
    app.open("data=blobs&present=true&hide=playback,editing,intro")
    large = [app.handle("A").bounding_box()["width"], app.part("total").bounding_box()["height"]]
    assert min(np.divide(large, usual)) > 1.2
    assert [app.part(name).is_visible() for name in ("play", "edit", "codeStep")] == [
        False,
        False,
        True,
    ]
    assert app.read("stage.root.getBoundingClientRect().bottom") <= 900
    assert app.read("[stage.root, stage.plots.code.area].map((one) => one.currentCSSZoom)") == [
        1,
        1,
    ]
    page.get_by_role("combobox", name="Learner").focus()
    for key, index in [("PageDown", 1), ("PageDown", 2), ("PageUp", 1)]:
        page.keyboard.press(key)
        assert app.settle().index == index
    app.drag(app.centre("A"), app.pixel("code", 0.9, 0.3))
    assert app.node["code"][0] == pytest.approx([0.9, 0.3], abs=0.02)

    app.go_to("Learn")
    expect(card(app).get_by_role("button", name="Show me")).to_be_visible()
    begin(app, "One against the rest", "A still wins", on_stage=False)
    page.wait_for_timeout(500)
    for seen in ("Try it.", "equally near", "A code that corrects errors"):
        expect(card(app)).to_contain_text(seen)
        page.keyboard.press("PageDown")
    expect(card(app)).to_contain_text("won alone")
    # The buttons that a clicker presses are drawn just after the text.
    expect(page.locator(".st-key-take-back button")).to_have_count(1)
    page.keyboard.press("PageUp")
    expect(card(app)).to_contain_text("Try it.")
    expect(page.locator(".st-key-take-back button")).to_have_count(0)
    page.keyboard.press("PageUp")
    expect(card(app)).to_contain_text("equally near")
    assert "present=true" in page.url
    page.get_by_role("tab", name="Embedding").click()
    begin(app, "Which points matter", "All points, equally")
    page.keyboard.press("PageDown")
    app.until("stage.player.playing")
    assert "When weak learner 8" in finish(app, "You predicted")
    page.get_by_text("Present", exact=True).click()
    page.wait_for_url(lambda address: "present" not in address)


@pytest.mark.slow
def test_a_clicker_goes_on_past_the_last_lesson_and_back(app):
    page = app.open("lesson=8&part=2&present=true", page="learn").page
    for seen in ("Try it.", "Follow the rim"):
        expect(card(app)).to_contain_text(seen)
        page.keyboard.press("PageDown")
    expect(page.get_by_text("Adapting Codes and Embeddings")).to_be_visible()
    page.keyboard.press("PageUp")
    expect(card(app)).to_contain_text("Follow the rim")
