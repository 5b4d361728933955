"""The lessons done by hand, their addresses and progress, and presenter mode."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial.distance import cdist

from polycode.lessons import code
from tests.app.browser.driver import PAGE_IS_SETTLED
from tests.app.browser.test_your_data import press

LEMMA = "document.querySelector('.pc-lemma').lemma"


def card(app):
    return app.page.locator(".pc-words-card")


def at(app, title):
    """Wait for that slide, with its scene."""
    expect(card(app).get_by_role("heading", name=title, exact=True)).to_be_visible()
    expect(app.part("scene")).to_have_attribute("aria-busy", "false")
    app.page.wait_for_function(PAGE_IS_SETTLED)


def begin(app, title, prediction):
    at(app, title)
    card(app).get_by_label(prediction, exact=True).check()


def open_tab(app, name):
    app.part("pages").get_by_role("link", name=name).click()


def finish(app, verdict="You predicted that"):
    """The explanation, once the page has noticed."""
    expect(app.part("verdict")).to_contain_text(verdict)
    # The stage has a formula too.
    expect(card(app).locator("[data-part=formula] math").first).to_be_visible()
    return app.part("explanation").inner_text()


def is_unfinished(app):
    """Once the scene has drawn its state, and the server has heard of it."""
    expect(app.part("scene").locator("[aria-busy=true]")).to_have_count(0)
    if app.read("Boolean(stage)"):
        app.until("!stage.pending && !stage.isAsking")
    return app.part("task").is_visible()


def test_the_first_lessons_notice_what_is_done_by_hand(app):
    page = app.page
    page.goto(f"{app.url}learn")
    begin(app, "One against the rest", "A still wins")
    page.get_by_title("Flip bit 4").click()
    assert "2 words are equally near" in finish(app, "You predicted “A still wins”")
    press(page, "Continue")
    begin(app, "A code that corrects errors", "One")
    page.get_by_title("Flip bit 1").click()
    expect(page.get_by_text("With 1 wrong bit")).to_contain_text("right")
    assert is_unfinished(app)
    page.get_by_title("Flip bit 6").click()
    found = finish(app)
    page.get_by_title("Flip bit 7").click()
    expect(app.part("stale")).to_be_visible()
    assert finish(app) == found
    page.get_by_title("Flip bit 7").click()
    press(page, "Open in Code geometry")
    expect(page.get_by_role("combobox", name="Design")).to_have_value("Hadamard")
    expect(page.get_by_text("With 2 wrong bits")).to_contain_text("tie")
    page.get_by_title("Flip bit 1").click()
    expect(page.get_by_text("With 1 wrong bit")).to_contain_text("right")
    press(page, "Restore all")
    expect(page.get_by_text("With 0 wrong bits")).to_be_visible()

    app.go_to("Learn")
    press(page, "Continue")
    begin(app, "The margin", "It gets wider")
    a, b = np.array(app.settle().centre("A")), np.array(app.centre("B"))
    app.drag(a, a + 0.2 * (b - a))
    assert is_unfinished(app)
    app.drag(app.centre("A"), a + 0.7 * (b - a))
    words = np.array(app.node["code"])
    assert f"to {np.linalg.norm(words[0] - words[1]):.2f} apart" in finish(app)
    press(page, "Continue")
    begin(app, "Why the distance is quadratic", "For neither")
    app.part("distance").select_option("mahalanobis")
    assert is_unfinished(app)
    app.part("distance").select_option("l2")
    excess = re.search(r"rises (\S+) above", finish(app))[1]
    expect(app.part("ofFunction")).to_contain_text(excess)
    press(page, "Continue")

    begin(app, "Which points matter", "Points with a margin of 1 or less")
    app.settle().page.keyboard.press("End")
    for _ in range(7):
        app.click("Next")
    assert (app.index, is_unfinished(app)) == (7, True)
    app.click("Next")
    assert "When weak learner 8" in finish(app)
    assert app.read("stage.camera.shareOutside(stage.frame.rows, stage.plots.code)") <= 0.3
    expect(page.get_by_text("done 5 of 21")).to_be_visible()
    total = app.node["total"]
    press(page, "Open in the Playground")
    expect(app.part("edit")).to_be_visible()
    page.wait_for_url("**data=rings*")
    assert app.settle().read("stage.player.branch.path[8].total") == pytest.approx(total)


def test_the_last_lessons_give_the_numbers_that_the_stage_shows(app):
    page = app.open("lesson=5", page="learn").page
    begin(app, "Twelve classes, two numbers", "It falls by more than half")
    before = app.settle().part("heldError").inner_text()
    page.get_by_role("checkbox", name="Learn the code").check()
    text = finish(app)
    assert f"from {before} to {app.settle().part('heldError').inner_text()}" in text

    open_tab(app, "No examples")
    begin(app, "The paper's Figure 2", "Most of them")
    page.get_by_role("slider", name="Radius").press("PageUp")
    expect(card(app)).to_contain_text("Widen the radius to about 1.")
    page.get_by_role("slider", name="Radius").fill("20")
    text = finish(app)
    assert f"A now wins {app.settle().part('recalls').locator('td').first.inner_text()}" in text
    press(page, "Open in Missing class")
    expect(app.part("reveal")).to_be_visible()
    assert app.settle().read("stage.run.setup.toy.radius") == pytest.approx(1, abs=0.06)

    app.open("lesson=7&part=3", page="learn")
    begin(app, "The collapse", "Nothing at all")
    assert app.settle().click("Learn the embedding").node["reason"] == "collapsed"
    assert f"a cost of {app.click('Run to end').node['total']:.1f}" in finish(app)
    press(page, "Start again")
    expect(app.part("status")).to_contain_text("Step 0")
    open_tab(app, "Glossary")
    page.wait_for_url("**lesson=glossary")
    press(page, "Back to the lesson")
    at(app, "The collapse")


def test_progress_outlasts_a_double_click_a_reload_and_a_second_tab(app, new_tab):
    page, other = app.page, new_tab(app.url)
    for one in (app, other):
        one.page.goto(f"{app.url}learn?lesson=1")
        at(one, "One against the rest")
    begin(app, "One against the rest", "A still wins")
    page.get_by_role("button", name="Show me").dblclick()
    finish(app, "You predicted “A still wins”")
    press(page, "Continue")
    page.wait_for_url("**part=2")
    other.page.get_by_label("A ties with another class").check()
    press(other.page, "Skip")
    expect(other.part("count")).to_have_text("You have done 1 of 21.")
    page.reload()
    at(app, "A code that corrects errors")
    page.go_back()
    finish(app, "You predicted “A still wins”")
    page.go_forward()
    at(app, "A code that corrects errors")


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
    begin(app, "One against the rest", "A still wins")
    for seen in ("Try it.", "equally near", "A code that corrects errors"):
        expect(card(app)).to_contain_text(seen)
        page.keyboard.press("PageDown")
    for seen in ("won alone", "Try it."):
        expect(card(app)).to_contain_text(seen)
        page.keyboard.press("PageUp")
    expect(card(app)).to_contain_text("equally near")
    assert "present=true" in page.url
    open_tab(app, "Embedding")
    begin(app, "Which points matter", "All points, equally")
    page.keyboard.press("PageDown")
    app.until("stage.player.playing")
    assert "When weak learner 8" in finish(app, "You predicted")
    page.get_by_text("Present", exact=True).click()
    page.wait_for_url(lambda address: "present" not in address)
    expect(app.part("count")).to_have_text("You have done 0 of 21.")
    press(page, "Show me")
    expect(app.part("count")).to_have_text("You have done 1 of 21.")
    page.get_by_text("Present", exact=True).click()
    app.until("stage.mode.presenting && stage.player.index === 0")
    assert is_unfinished(app)


def test_a_clicker_goes_on_past_the_last_lesson_and_back(app):
    page = app.page
    page.goto(f"{app.url}learn?lesson=9&part=3&present=true")
    for seen in ("how many of the 9s", "Zero-shot"):
        expect(card(app)).to_contain_text(seen)
        page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(page.get_by_text("Adapting Codes and Embeddings")).to_be_visible()
    for _ in range(2):
        page.keyboard.press("PageUp")
    expect(card(app)).to_contain_text("Zero-shot")


def test_lemma_1_draws_chords_that_are_proofs(app):
    page = app.page
    page.goto(f"{app.url}learn?lesson=2&part=2")
    expect(app.part("ofFunction")).to_contain_text("It is convex")
    expect(app.part("tests")).to_be_hidden()
    app.part("distance").select_option("l1")
    expect(app.part("tests")).to_be_visible()
    start = app.centre("t′", "Word")
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + 30, start[1] + 10, steps=3)
    page.mouse.up()

    def shown(distance, tests):
        app.part("distance").select_option(distance)
        app.part("tests").select_option(tests)
        page.wait_for_function(f"!{LEMMA}.pending")
        return page.evaluate(f"[{LEMMA}.words, {LEMMA}.pictures.proof]")

    for distance in ("dot", "squared", "mahalanobis"):
        assert [shown(distance, tests)[1] for tests in ("function", "set")] == [None, None]
    for distance, order in [("l2", 2), ("l1", 1), ("linf", np.inf)]:
        for tests in ("function", "set"):
            words, proof = shown(distance, tests)
            assert words[1] != pytest.approx([1, 0.7], abs=0.05)
            if (distance, tests) == ("l2", "set"):
                assert proof is None
                expect(app.part("ofSet")).to_contain_text("only the function fails")
                continue
            a, b, share = np.array(proof["a"]), np.array(proof["b"]), proof["share"]
            first, middle, last = (
                np.subtract(*np.linalg.norm(words - f, order, axis=1))
                for f in (a, a + share * (b - a), b)
            )
            assert middle > first + share * (last - first) + 0.01
            assert tests == "function" or max(first, last) <= -0.5 + 1e-9 < middle


def test_turning_and_random_words_are_done_by_hand(app):
    page = app.page
    page.goto(f"{app.url}learn?lesson=4&part=2")
    begin(app, "Only the code's shape counts", "Nothing, at any angle")
    scene = code.Turning().scene()
    words, points = np.array(scene["words"]), np.array(scene["points"])
    wrong = [
        f"{np.mean(cdist(points, turned).argmin(axis=1) != scene['labels']):.1%}"
        for turned in (words, words @ [[0, 1], [-1, 0]])
    ]
    page.get_by_role("checkbox", name="Turn the points too").uncheck()
    page.get_by_role("slider", name="Turn by").fill("54")
    expect(app.part("advice")).to_contain_text(f"from {wrong[0]} to {wrong[1]}")
    page.get_by_role("checkbox", name="Turn the points too").check()
    assert f"margin is 0.000, and {wrong[0]} of" in finish(app)
    assert f"make that {wrong[1]}" in finish(app)

    page.goto(f"{app.url}learn?lesson=5&part=3")
    begin(app, "Why not draw the words at random?", "About 2°")
    page.get_by_role("slider", name="Their length").fill("1")
    expect(app.part("summary")).to_contain_text(re.compile("length 3, .* can be 63.4°"))
    assert is_unfinished(app)
    page.get_by_role("slider", name="Their length").press("Home")
    assert "against 30° with care" in finish(app)


def test_the_other_runs_are_done_by_hand_and_back_returns_to_them(app):
    page = app.open("lesson=7&part=2", page="learn").page
    begin(app, "Moving both at once", "By more than half")
    stalled = app.settle().node
    assert stalled["reason"] == "stalled"
    press(page, "Move both at once")
    assert f"from {stalled['total']:.1f} to " in finish(app)
    assert f"to {app.settle().node['total']:.1f}" in finish(app)
    press(page, "Open in the Playground")
    expect(app.part("edit")).to_be_visible()
    app.settle().page.go_back()
    at(app, "Moving both at once")
    assert page.url.endswith("learn?lesson=7&part=2")
    page.go_forward()
    expect(app.part("edit")).to_be_visible()

    app.open("lesson=8&part=2", page="learn")
    page.get_by_role("combobox", name="Starting code").select_option(label="Map of the classes")
    assert "Follow the rim" in finish(app, "Most of its shape")
    assert "hoard" in app.read("stage.run.setup.classes.map(({ name }) => name)")


@pytest.mark.parametrize(
    ("link", "buttons", "said"),
    [
        ("lesson=3&part=2", ["Run to end"], "This one costs {total:.2f}"),
        (
            "lesson=4",
            ["Learn the embedding", "Move the code words", "Run to end"],
            "to {total:.1f}.",
        ),
        ("lesson=7", ["Run to end"], "a cost of {total:.1f}"),
        ("lesson=8", ["Run to end"], "The test error is {error}"),
    ],
)
def test_a_run_that_is_played_by_hand_is_explained_with_its_own_numbers(app, link, buttons, said):
    app.open(link, page="learn")
    for name in buttons:
        assert is_unfinished(app)
        app.click(name)
    shown = {"total": app.node["total"], "error": app.part("heldError").inner_text()}
    assert said.format(**shown) in finish(app, "")


def test_the_demonstration_is_given_by_a_clicker_with_arrow_keys(app):
    page = app.open("show=demonstration&slide=4&present=true", page="learn").page

    def forward(title):
        page.keyboard.press("ArrowRight")
        at(app, title)

    begin(app, "Twelve classes on a fixed circle", "It hardly changes")
    fixed = app.settle().part("heldError").inner_text()
    page.keyboard.press("ArrowRight")
    expect(app.part("verdict")).to_contain_text("You predicted “It hardly changes”")
    forward("The words take the shape of the grid")
    learned = app.settle().part("heldError").inner_text()
    assert (app.node["kind"], app.index > 0) == ("stopped", True)
    for is_on, error in [(False, fixed), (True, learned)]:
        page.get_by_role("checkbox", name="Learn the code").set_checked(is_on)
        app.until(f"stage.run.setup.learnCode === {str(is_on).lower()} && stage.player.atEnd")
        expect(app.settle().part("heldError")).to_have_text(error)
    page.keyboard.press("ArrowDown")
    at(app, "A class with no training points")
    page.keyboard.press("ArrowRight")
    forward("Its neighbours give it a place")
    forward("A vowel that it has never heard")
    headline = page.locator(".pc-headline")
    expect(headline).to_contain_text(re.compile(r"wins [12]?\d%"))
    page.keyboard.press("ArrowRight")
    expect(headline).to_contain_text(re.compile(r"wins [5-9]\d%"))
    forward("A map of how classes relate")
    page.keyboard.press("ArrowLeft")
    expect(headline).to_contain_text(re.compile(r"wins [5-9]\d%"))
