"""The exported course and an exported lesson, from a folder and from a static host."""

import json
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from polycode.cli.main import main
from polycode.lessons import code, embedding, failures, margin, missing, relations, short_codes
from polycode.lessons.lesson import Lesson, Question, Slide
from polycode.lessons.markdown import html_of
from polycode.lessons.slides.lesson_file import write_lesson
from polycode.lessons.slides.stage_picture import StagePicture
from polycode.scenes.settings import FIGURE_2
from tests.app.browser.driver import STAGE, eventually
from tests.app.browser.test_accessibility import AXE, SERIOUS
from tests.app.browser.test_other_browsers import firefox, webkit
from tests.lessons.test_slides import LOOK, VERSION_1, playground_of


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "some path" / "course"
    main(["export", "-o", str(folder)])
    return folder


@pytest.fixture
def student(new_tab, course):
    return new_tab(course.as_uri())


def press(app, name):
    app.page.get_by_role("button", name=name, exact=True).click()


def begin(app, title, prediction):
    expect(app.page.get_by_role("heading", name=title, exact=True)).to_be_visible()
    expect(app.part("scene")).to_have_attribute("aria-busy", "false")
    app.page.get_by_label(prediction, exact=True).check()
    expect(app.part("explanation")).to_be_hidden()


def finish(app, says, verdict="You predicted that"):
    """`says` is some of the explanation, or an exercise whose whole finding it must be."""
    if isinstance(says, str):
        expect(app.part("explanation")).to_contain_text(says)
    else:
        text = app.page.evaluate(
            "(html) => Object.assign(document.createElement('p'), { innerHTML: html }).textContent",
            html_of(says.finding()),
        )
        assert text
        expect(app.part("explanation")).to_have_text(text)
    expect(app.part("verdict")).to_contain_text(verdict)
    expect(app.part("side").locator("[data-part=formula] math").first).to_be_visible()
    press(app, "Continue")


def solved(kind, **settings):
    """The same exercise in the full app, at the end of its run."""
    exercise = kind()
    if settings:
        exercise.session.change_settings(settings)
    exercise.playground.branch.advance(np.inf)
    exercise.playground.node = exercise.playground.branch.tip
    return exercise


def test_every_exercise_can_be_done_by_hand_and_says_what_the_app_says(student, course):
    app, page = student, student.page
    assert sum(path.stat().st_size for path in course.rglob("*.*")) <= 15e6
    page.goto(f"{app.url}/index.html")
    begin(app, "One against the rest", "A still wins")
    page.get_by_title("Flip bit 4").click()
    finish(app, "2 words are equally near", "You predicted “A still wins”")
    begin(app, "A code that corrects errors", "One")
    page.get_by_title("Flip bit 1").click()
    expect(page.get_by_text("With 1 wrong bit")).to_contain_text("right")
    page.get_by_title("Flip bit 6").click()
    finish(app, "It took 2 wrong bits")

    begin(app, "The margin", "It gets wider")
    a, b = np.array(app.settle().centre("A")), np.array(app.centre("B"))
    app.drag(a, a + 0.2 * (b - a))
    expect(app.part("advice")).to_contain_text("Bring them within")
    app.drag(app.centre("A"), a + 0.7 * (b - a))
    band = solved(margin.Band)
    band.playground.move_words(app.read("stage.frame.code"), "")
    finish(app, band)
    begin(app, "Why the distance is quadratic", "For neither")
    app.part("distance").select_option("l2")
    expect(app.part("ofFunction")).to_contain_text("not convex")
    finish(app, "rises " + re.search(r"\d\.\d\d", app.part("ofFunction").inner_text())[0])

    begin(app, "Which points matter", "Points with a margin of 1 or less")
    for _ in range(8):
        app.click("Next")
    finish(app, "When weak learner 8 was chosen")
    begin(app, "When to stop", "When no weak learner has an edge above 1")
    assert app.settle().read("stage.player.branch.path.length") == 1
    app.click("Run to end")
    page.mouse.click(*app.on_timeline(5))
    assert app.settle().index == 5
    expect(app.part("stale")).to_be_visible()
    finish(app, solved(embedding.Stopping))
    begin(app, "The words move", "Amid the other words")
    app.click("Learn the embedding").click("Move the code words")
    assert app.node["kind"] in ("code", "rescaled")
    press(app, "Play")
    finish(app, solved(code.MovingWords))
    begin(app, code.Turning.title, "Nothing, at any angle")
    page.get_by_role("slider", name="Turn by").press("End")
    finish(app, "After a turn of 180°")

    for kind in (short_codes.Short, short_codes.Long):
        begin(app, kind.title, kind.choices[kind.right_choice])
        page.get_by_role("checkbox", name="Learn the code").check()
        finish(app, solved(kind, learn_code=True))
    begin(app, "Why not draw the words at random?", "About 2°")
    page.get_by_role("slider", name="Their length").press("Home")
    finish(app, "against 30° with care")
    begin(app, "The paper's Figure 2", "Most of them")
    expect(app.part("limit")).to_contain_text("needs the full polycode app")
    page.get_by_role("slider", name="Radius").fill("50")
    expect(app.part("advice")).to_contain_text("At a radius of 2.5")
    page.get_by_role("slider", name="Radius").fill("21")
    finish(app, solved(missing.NoExamples, radius=1.05))
    begin(app, "A vowel that it has never heard", "More than half")
    spots = page.evaluate("""() => {
        const { chart, plot } = document.querySelector(".pc-unseen").unseenMap;
        const box = plot.area.getBoundingClientRect();
        return chart.classes.filter(({ name }) => ["who'd", "hoard", "heard"].includes(name))
          .map(({ word }) => [box.x + plot.scale.x(word[0]), box.y + plot.scale.y(word[1])]);
    }""")
    app.handle("hood").hover()
    page.mouse.down()
    page.mouse.move(*np.mean(spots, axis=0), steps=4)
    page.mouse.up()
    finish(app, "“Hood” now wins")

    begin(app, "A bad start, and the stall", "No, they get stuck")
    app.click("Run to end")
    finish(app, solved(failures.BadStart))
    begin(app, "Moving both at once", "By more than half")
    press(app, "Move both at once")
    finish(app, "The cost went from")
    begin(app, "The collapse", "Nothing at all")
    app.click("Learn the embedding")
    expect(app.part("advice")).to_contain_text("not one point has moved")
    app.click("Run to end")
    finish(app, "The embedding collapsed")
    begin(app, relations.RandomStart.title, "Mostly where they started")
    app.click("Run to end")
    finish(app, solved(relations.RandomStart))
    begin(app, "The vowels fall into their chart", "Most of its shape")
    page.get_by_role("combobox", name="Starting code").select_option(label="Map of the classes")
    finish(app, solved(relations.VowelChart, code="map"))
    begin(app, "Softmax scores code words", "None of them changes")
    page.get_by_role("slider", name="Size of the last layer").press("Home")
    finish(app, "predictions, 0 changed")
    begin(app, "Training spreads the words", "At equal angles")
    page.get_by_role("slider", name="Steps of training").press("End")
    finish(app, "all but a simplex")
    begin(app, "A word from a description", "About half")
    page.get_by_role("combobox", name="A 9 is like").select_option(label="a 3 and an 8")
    finish(app, "with no example and no training")

    expect(page.get_by_text("Column generation", exact=True)).to_be_visible()
    page.goto("about:blank")
    page.goto(f"{app.url}/index.html#lesson=1")
    expect(app.part("lead")).to_contain_text("You have done 21 of 21.")
    expect(app.part("verdict")).to_contain_text("You predicted “A still wins”")
    page.evaluate("localStorage.clear()")


def test_a_clicker_takes_a_phone_through_it_on_a_host_under_a_path(new_tab, course):
    handler = partial(SimpleHTTPRequestHandler, directory=course.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        app = new_tab(f"http://127.0.0.1:{host.server_port}/some%20path/course/")
        page = app.page
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto(f"{app.url}#present=true")
        for number in range(21):
            expect(app.part("scene")).to_have_attribute("aria-busy", "false")
            title = app.part("side").locator("h2").inner_text()
            page.keyboard.press("PageDown")
            expect(app.part("explanation")).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            if number == 8:
                page.keyboard.press("PageUp")
                expect(page.get_by_role("checkbox", name="Learn the code")).not_to_be_checked()
                press(app, "Show me")
                expect(app.part("explanation")).to_be_visible()
            page.keyboard.press("PageDown")
            expect(page.get_by_role("heading", name=title, exact=True)).to_have_count(0)
        page.go_back()
        expect(app.part("explanation")).to_contain_text("Zero-shot")
        host.shutdown()


def test_a_phone_is_led_from_the_scene_back_to_the_answer(student):
    app, page = student, student.page
    page.set_viewport_size({"width": 390, "height": 600})
    page.goto(f"{app.url}/index.html#lesson=2")
    app.settle().handle("A").evaluate("(word) => word.scrollIntoView({ block: 'center' })")
    a, b = np.array(app.centre("A")), np.array(app.centre("B"))
    app.drag(a, a + 0.7 * (b - a))
    page.get_by_role("button", name="Read why").click()
    expect(app.part("verdict")).to_be_in_viewport()
    expect(app.part("toAnswer")).to_be_hidden()
    page.evaluate("localStorage.clear()")


def test_progress_of_version_1_opens_and_the_pages_are_accessible(student):
    app, page = student, student.page
    page.goto(f"{app.url}/index.html#lesson=99")
    expect(page.get_by_text("does not exist")).to_be_visible()
    stored = json.loads(Path(__file__).with_name("progress-v1.json").read_text("utf-8"))
    page.evaluate("(all) => Object.assign(localStorage, all)", stored)
    page.goto("about:blank")
    page.goto(f"{app.url}/index.html")
    expect(app.part("explanation")).to_have_text("What was found.")
    expect(app.part("verdict")).to_contain_text("You predicted “It gets narrower”")
    page.evaluate(AXE.read_text("utf-8"))
    for link, drawn in [("1", "Flip bit 1"), ("6", "With grades"), ("paper", "Adapting Codes")]:
        page.goto(f"{app.url}/index.html#lesson={link}")
        expect(page.get_by_title(drawn).or_(page.get_by_text(drawn)).first).to_be_visible()
        assert page.evaluate(SERIOUS) == []
    page.evaluate("localStorage.clear()")


def test_a_lesson_keeps_its_step_its_question_and_its_maps(new_tab, tmp_path):
    main(["export", str(VERSION_1), "-o", str(tmp_path)])
    app = new_tab(tmp_path.as_uri())
    page = app.page
    page.goto(f"{app.url}/index.html#slide=1")
    expect(page).to_have_title("Café $x$")
    step = app.settle().node
    assert (step["kind"], step["pins"]) == ("code", [2])
    a = np.array(app.centre("A"))
    app.drag(a, a - 40)
    assert app.read("stage.frame.total") != pytest.approx(step["total"])
    expect(app.part("limit")).to_contain_text("Learning f again after a drag")
    assert app.click("Undo").read("stage.frame.total") == step["total"]
    for penalty in ("100", "1"):
        view = app.read("stage.run.view")
        page.get_by_role("combobox", name="Penalty for errors").select_option(label=penalty)
        app.until(f"stage.run.view !== '{view}'")
        assert app.settle().read("stage.run.setup.penalty") == float(penalty)
    assert app.node == step
    page.get_by_label("this", exact=True).check()
    press(app, "Show the answer")
    expect(app.part("verdict")).to_have_text("that. You predicted “this”.")
    app.until("stage.frame.node.kind === 'stopped'")

    page.get_by_role("combobox", name="Slide").select_option("slide=3")
    expect(app.part("about")).to_contain_text("containers")
    press(app, "Continue")
    before = page.locator(".pc-headline").inner_text()
    app.handle("hood").press("ArrowDown")
    expect(page.locator(".pc-headline")).not_to_have_text(before)

    page.evaluate("localStorage.clear()")
    page.reload()
    expect(app.handle("hood")).to_be_visible()
    shutil.rmtree(tmp_path / "parts")
    press(app, "Previous")
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")


def test_a_poll_ends_with_the_vote_and_figure_2_asks_for_no_drag(new_tab, tmp_path):
    picture = StagePicture.of(playground_of("", FIGURE_2), LOOK | {"panel": "about"}, False)
    poll = Slide(picture, "Figure 2", question=Question("Which?", ("this", "that")))
    (file := tmp_path / "poll.json").write_bytes(write_lesson(Lesson("Poll", (poll,))))
    main(["export", str(file), "-o", str(site := tmp_path / "site")])
    page = new_tab(site.as_uri()).page
    page.goto(f"{site.as_uri()}/index.html")
    expect(page.get_by_text("Click a point to see its grades")).to_be_visible()
    expect(page.get_by_text("drag a lettered centre")).to_be_hidden()
    expect(page.get_by_role("button", name="Show the answer")).to_have_count(0)
    page.get_by_label("this", exact=True).check()
    expect(page.get_by_text("You have done 1 of 1.")).to_be_visible()
    page.evaluate("localStorage.clear()")


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_other_browsers_play_it_from_a_folder(launch, course, tmp_path):
    def until(condition):
        eventually(lambda: evaluate(f"String(Boolean({condition}))") == "true")

    with launch(f"{course.as_uri()}/index.html#lesson=6", tmp_path) as (evaluate, _):
        until(f"{STAGE}?.frame")
        evaluate("String(document.querySelector('[data-part=forward]').click())")
        until("document.querySelector('[data-part=formula] math')?.clientWidth > 50")
