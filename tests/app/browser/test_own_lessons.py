"""A lecturer makes a lesson, takes it away, and serves it."""

import json
import os
import sys
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from polycode.app.shell.own_lessons import OwnLessons
from polycode.lessons.slides.lesson_file import load_lesson
from polycode.storage.work_folder import OF_THE_OWNER, WorkFolder
from tests.app.browser.driver import eventually, serve
from tests.app.browser.test_learn import card
from tests.app.browser.test_your_data import press
from tests.lessons.test_slides import VERSION_1

NOTES = (
    "The **lead** is $t_y \\cdot f$. <img src=x onerror=alert(1)> ![a](http://example.invalid/a)"
)


def add_step(app, number):
    app.part("share").locator("summary").click()
    app.click("Add to my lesson")
    expect(app.part("message")).to_contain_text(f"slide {number} of “My lesson”")


def fill(app, label, text):
    field = app.page.get_by_role("textbox", name=label, exact=True)
    field.fill(text)
    field.blur()


def download(app, name, folder):
    with app.page.expect_download() as started:
        app.page.get_by_role("button", name=name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_slides_from_three_pages_are_edited_saved_and_exported(app, tmp_path):
    page = app.open("data=blobs&learner=linear").click("Learn the embedding").page
    a = app.centre("A")
    app.drag(a, [a[0] - 50, a[1] + 30])
    step = app.click("Back").node
    add_step(app, 1)
    app.go_to("Missing class")
    expect(app.part("reveal")).to_be_visible()
    add_step(app.settle(), 2)
    app.go_to("Your data")
    page.get_by_role("button", name="Add to my lesson").dblclick()
    expect(page.get_by_text("slide 3 of").first).to_be_visible()

    app.go_to("Learn")
    expect(card(app)).to_contain_text("Slide 3 of 3")
    expect(app.part("mapCaption")).to_contain_text("990")
    press(page, "Move up")
    expect(card(app)).to_contain_text("Slide 2 of 3")
    press(page, "Remove")
    expect(card(app)).to_contain_text("Slide 2 of 2")
    press(page, "Put it back")
    expect(card(app)).to_contain_text("How the classes relate")
    page.get_by_role("combobox", name="Slide").select_option(label="1 · Blobs")
    expect(page.get_by_role("textbox", name="Title", exact=True)).to_have_value("Blobs")
    assert app.settle().node == step
    fill(app, "Title", "Margins <b>")
    fill(app, "Notes", NOTES)
    expect(card(app).locator("math")).to_have_count(1)
    expect(card(app)).to_contain_text("<img src=x")
    page.get_by_role("tab", name="Question").click()
    fill(app, "Question", "Which?")
    fill(app, "Choices, one on each line", "wide\nnarrow")
    expect(card(app)).to_contain_text("narrow")
    app.select("Right answer", "narrow")
    expect(card(app).locator("[data-part=verdict]")).to_have_text("narrow.")
    page.get_by_role("tab", name="Controls").click()
    page.get_by_text("Play and step").click()
    expect(app.part("play")).to_be_hidden()

    page.reload()
    expect(card(app)).to_contain_text("Margins <b>")
    press(page, "Lessons")
    lesson = load_lesson(download(app, "Download the lesson", tmp_path))
    assert [type(one.picture).__name__ for one in lesson.slides] == [
        "StagePicture",
        "dict",
        "StagePicture",
    ]
    assert (lesson.slides[0].notes, lesson.slides[0].question.answer) == (NOTES, 1)
    press(page, "Export as a website")
    index = zipfile.ZipFile(download(app, "Download the website", tmp_path)).read("index.html")
    assert b"narrow" in index


def test_a_damaged_file_is_refused_and_a_sound_one_opens_from_any_page(app):
    page = app.page
    page.goto(f"{app.url}your_data")
    page.locator("input[type=file]").first.set_input_files(VERSION_1)
    press(page, "Open it on Learn")
    expect(card(app)).to_contain_text("Slide 1 of 4")
    content = json.loads(VERSION_1.read_bytes())
    content["slides"][1]["picture"]["scene"]["labels"].pop()
    press(page, "Lessons")
    damaged = {"name": "a.json", "mimeType": "text/plain", "buffer": json.dumps(content).encode()}
    page.locator(".st-key-lesson-file input[type=file]").set_input_files(damaged)
    expect(page.get_by_role("alert")).to_contain_text(
        "Slide 2 of this lesson file cannot be opened"
    )
    expect(card(app)).to_contain_text("Slide 1 of 4")
    page.get_by_text("A demonstration in 15 minutes").click()
    expect(card(app)).to_contain_text("Slide 1 of 11")
    page.go_back()
    expect(card(app)).to_contain_text("Slide 1 of 4")
    page.goto(f"{page.url}&slide=2")
    press(page, "Lessons")
    press(page, "Edit a copy")
    press(page, "Remove")
    expect(card(app)).to_contain_text("Slide 2 of 3")
    expect(page.get_by_role("button", name="Edit a copy")).to_have_count(0)


def test_one_flag_serves_a_lesson_and_a_clicker_presents_it(new_tab):
    command = [sys.executable, "-m", "polycode", "app", "--classroom", str(VERSION_1)]
    with serve([*command, "--server.address=127.0.0.1"]) as (_, url):
        app = new_tab(url)
        page = app.page
        page.goto(url)
        expect(card(app)).to_contain_text("Slide 1 of 4")
        expect(page.get_by_text("Edit", exact=True)).to_have_count(0)
        page.get_by_text("Present", exact=True).click()
        app.until("stage.mode.presenting")
        page.get_by_label("this", exact=True).check()
        page.keyboard.press("PageDown")
        expect(app.part("verdict")).to_have_text("that. You predicted “this”.")
        app.until("stage.frame.node.kind === 'stopped'")
        page.keyboard.press("PageDown")
        expect(card(app)).to_contain_text("Slide 2 of 4")
        page.keyboard.press("PageUp")
        expect(app.part("verdict")).to_be_visible()
        app.until("stage.frame.node.kind === 'stopped' && !stage.run.setup.toy")
        for _ in range(3):
            page.keyboard.press("PageDown")
        expect(app.handle("hood")).to_be_visible()
        page.keyboard.press("PageUp")
        expect(app.part("about")).to_contain_text("containers")
        app.go_to("Playground")
        expect(app.part("edit")).to_be_attached()
        page.reload()
        expect(app.part("edit")).to_be_attached()


def test_words_are_saved_while_they_are_typed_and_a_second_version_is_a_copy(app):
    page = app.open("data=blobs&learner=linear").page
    add_step(app, 1)
    app.go_to("Learn")
    page.get_by_role("tab", name="Question").click()
    page.get_by_role("textbox", name="Question", exact=True).press_sequentially("Which?")
    expect(page.get_by_text("at least two choices")).to_be_visible()
    choices = page.get_by_role("textbox", name="Choices")
    choices.press_sequentially("wide\nnarrow\n")
    expect(card(app)).to_contain_text("narrow")
    page.keyboard.type("neither")
    expect(card(app).locator("label")).to_have_text(["wide", "narrow", "neither"])
    page.get_by_role("tab", name="Words").click()
    notes = page.get_by_role("textbox", name="Notes", exact=True)
    notes.press_sequentially("Is $\\nosuch$ so?")
    expect(page.get_by_text("nosuch” cannot be typeset")).to_be_visible()
    expect(notes).to_be_focused()
    page.reload()
    expect(notes).to_have_value("Is $\\nosuch$ so?")
    name = page.get_by_role("textbox", name="The lesson's title")
    name.fill("Week 1")
    eventually(lambda: [*OwnLessons(WorkFolder("", OF_THE_OWNER)).titles().values()] == ["Week 1"])
    expect(name).to_be_focused()

    for title, told in [("First", "Slide 1 of 4"), ("Second", "does not carry over")]:
        content = json.dumps(json.loads(VERSION_1.read_bytes()) | {"title": title}).encode()
        press(page, "Lessons")
        file = {"name": "a.json", "mimeType": "text/plain", "buffer": content}
        page.locator(".st-key-lesson-file input[type=file]").set_input_files(file)
        expect(page.get_by_text(told)).to_be_visible()


def test_a_slide_that_needs_solving_is_added_although_the_lecturer_moves_on(app):
    page = app.page
    app.open("", "missing_class").page.get_by_role("link", name="Try it on real data").click()
    page.get_by_role("button", name="Add to my lesson").click()
    expect(page.get_by_text("Adding the slide")).to_be_visible()
    app.go_to("Code geometry")
    # The page that began this is gone, so only the disk can tell.
    work = Path(os.environ["POLYCODE_HOME"], "work")
    eventually(
        lambda: any(one.stat().st_size > 5000 for one in work.glob("*/slides/lesson.*.work"))
    )
    app.go_to("Learn")
    press(page, "Lessons")
    page.get_by_role("radiogroup", name="Show").get_by_text("My lesson").click()
    expect(card(app)).to_contain_text("A class with no rows")
