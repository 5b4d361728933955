"""New work takes the place of no old work, and “Your work” leads to all of it."""

import re

from playwright.sync_api import expect

from tests.app.browser.test_lasting_work import (
    GLASS,
    headline,
    shows,
    start_fit,
    tab,
    with_glass,
)
from tests.app.browser.test_learn import card
from tests.app.browser.test_own_lessons import add_step, fill
from tests.app.browser.test_upload import table
from tests.app.browser.test_whose_work import item
from tests.app.browser.test_your_data import EXAMPLE, press, upload

POINTS = "stage.run.setup.labels.length"


def items(page):
    return page.locator(".st-key-work-list").get_by_role("link")


def test_a_file_comes_back_with_its_roles_and_fits_until_it_is_forgotten(app):
    headline(page := with_glass(app))
    tab(page, "The table")
    app.select("Change these columns", "column 2")
    page.keyboard.press("Escape")
    press(page, "Change")
    shows(page, "214 rows, 8 features")
    with page.expect_event("framenavigated", lambda frame: "fitting=" in frame.url):
        tab(page, "The map")
    page.wait_for_url(lambda url: "fitting=" not in url)
    result = headline(page)
    page.goto(f"{app.url}your_data?data=iris&tab=data")
    shows(page, "150 rows")
    upload(page, GLASS, name="glass.data")
    shows(page, "You have used this file before")
    shows(page, "214 rows, 8 features")
    assert headline(page) == result
    expect(page.get_by_text("since this fit")).to_have_count(0)

    app.select("Model", "Trees")
    page.wait_for_url("**model=trees*")
    start_fit(page)
    page.wait_for_url(lambda url: "fitting=" not in url)
    app.go_to("Your work")
    page.get_by_text("2 other fits").click()
    item(page, "Fit 2: Linear").click()
    assert headline(page) == result

    app.go_to("Your work")
    page.get_by_role("button", name="Forget", exact=True).first.click()
    shows(page, "with its 3 fits")
    page.get_by_role("button", name="Yes, forget it").dblclick()
    shows(page, "There is nothing here yet")
    app.go_to("Your data")
    shows(page, EXAMPLE)


def test_each_painting_and_each_upload_is_an_item_with_its_own_name(app):
    made = []
    for seed in (1, 2):
        app.open(f"data=blobs&seed={seed}").click("Edit the data").click("Paint")
        app.drag(*[app.pixel("input", 0, 1)] * 2)
        app.page.wait_for_url("**edited=*")
        made.append(app.read("[...stage.run.setup.positions]"))
    for n_rows in (80, 60):
        app.upload("people.csv", table()[:n_rows].to_csv(index=False).encode())
        app.until(f"{POINTS} === {n_rows}")
        made.append(app.settle().read("[...stage.run.setup.positions]"))
    # An upload is listed as a table and as a scene.
    expect(links := items(app.go_to("Your work").page)).to_have_count(6)
    assert len({*links.all_inner_texts()}) == 6
    names = links.filter(has_text="Scene").all_inner_texts()
    for name, positions in zip(names[::-1], made, strict=True):
        app.page.goto(f"{app.url}your_work")
        app.page.get_by_role("link", name=name, exact=True).click()
        assert app.settle().read("[...stage.run.setup.positions]") == positions


def test_a_second_file_of_relations_is_a_second_description(app):
    page, seen = app.page, "described"
    page.goto(f"{app.url}your_data?tab=add")
    page.locator(".st-key-relations").wait_for()
    for text in (b"hood is like had and hud", b"hood is like hid and hod"):
        upload(page, text, "relations")
        page.wait_for_url(lambda url, seen=seen: "described=" in url and seen not in ids(url))
        (seen,) = ids(page.url)
    app.go_to("Your work").page.get_by_text("2 descriptions").click()
    item(page, "A description").last.click()
    shows(page, "Each class is like those that are listed beside it")


def ids(url):
    return re.findall(r"described=(\w+)", url)


def test_two_tabs_that_type_in_one_lesson_lose_no_word(app, new_tab):
    add_step(app.open(), 1)
    expect(card(app.go_to("Learn"))).to_contain_text("Slide 1 of 1")
    (other := new_tab(app.url)).page.goto(app.page.url)
    words = [f"word{number}." for number in range(10)]
    for word, one in zip(words, [app, other] * 5, strict=True):
        notes = one.page.get_by_role("textbox", name="Notes", exact=True)
        notes.press("Control+End")
        notes.press_sequentially(f" {word}")
        expect(card(one)).to_contain_text(word)
    fill(app, "Title", "From the first tab")
    expect(card(app)).to_contain_text("From the first tab")
    other.page.reload()
    expect(card(other)).to_contain_text("From the first tab")
    notes = other.page.get_by_role("textbox", name="Notes", exact=True)
    expect(notes).not_to_be_empty()
    assert sorted(re.findall(r"word\d\.", notes.input_value())) == words
