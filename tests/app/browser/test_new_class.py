"""“Add a class” on Your data, for the vowels and for a visitor's own file."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from polycode import load_model
from tests.app.browser.test_your_data import download, press, tab, upload
from tests.relations.problems import described_blobs

MAP = "document.querySelector('.pc-unseen').unseenMap"


def headline(page, start):
    """Its numbers, once the whole fit has ended."""
    # Escaped text has a word joiner after each sign.
    pattern = re.compile(f"trained on no row of.* {start}".replace(",", ",\u2060"))
    told = page.locator("p", has_text=pattern, has_not_text="provisional")
    expect(told).to_be_visible()
    return [int(number) for number in re.findall(r"\d+", told.inner_text())]


def drag_among(app, name, *others):
    app.page.wait_for_function(f"{MAP}.plot.scale && !{MAP}.pending")
    app.handle(name).scroll_into_view_if_needed()
    spots = app.page.evaluate(
        f"""(names) => names.map((name) => {{
          const [{{ plot, chart }}, box] = [{MAP}, {MAP}.plot.area.getBoundingClientRect()];
          const [x, y] = chart.classes.find((one) => one.name === name).word;
          return [box.left + plot.scale.x(x), box.top + plot.scale.y(y)];
        }})""",
        list(others),
    )
    app.page.mouse.move(*app.centre(name))
    app.page.mouse.down()
    app.page.mouse.move(*np.mean(spots, axis=0).tolist(), steps=5)
    app.page.mouse.up()


def add_class(page, name):
    box = page.get_by_role("combobox", name="Class with no rows")
    # A list that is open when the page's scroll event comes, a frame late, is closed again.
    box.evaluate("(box) => { box.focus(); return new Promise(requestAnimationFrame); }")
    box.fill(name)
    page.get_by_role("option").last.click()


def describe(page, content, key="relations"):
    upload(page, content.encode(), key)


def test_the_worked_example_its_answers_and_a_dragged_word(app):
    page = app.open("", "missing_class").page
    page.get_by_role("link", name="Try it on real data").click()
    adapted = headline(page, "From its description, and after learning")
    expect(page.get_by_role("row", name="ESZSL")).to_be_visible()
    expect(page.get_by_text("This table is model-labelled")).to_be_visible()
    word = page.evaluate(f"{MAP}.word")

    first = page.locator(".st-key-question-1")
    asked = first.locator("p").first.inner_text()
    first.get_by_role("button", name="Yes" if asked.count("hood") == 2 else "No").click()
    answered = headline(page, "From its description.* and 1 answer")
    expect(first).not_to_contain_text(asked)
    page.wait_for_function(f"(word) => String({MAP}.word) !== String(word)", arg=word)
    page.wait_for_url("**answers=*")
    page.reload()
    assert headline(page, "From its description.* and 1 answer") == answered
    press(page, "Take back the last answer")
    assert headline(page, "From its description.* rows, “") == adapted

    page.get_by_text("Learn from the rows to be predicted").click()
    recall, count, claimed, precision, paid, _ = headline(page, "From its description alone")
    assert (recall > 50, count, 0 < paid < claimed) == (True, 36, True)
    assert claimed * precision / 100 == pytest.approx(count * recall / 100, abs=1)
    drag_among(app, "hood", "had", "head")
    assert headline(page, "Placed where you dragged it")[0] < 25
    expect(page.get_by_text("flatters the model")).to_be_visible()
    page.get_by_role("button", name="Put the word back").click()
    assert headline(page, "From its description alone")[0] == recall
    tab(page, "Belief against data")
    expect(page.get_by_text("The relations predict where")).to_be_visible()


def test_a_visitors_own_table_gets_a_new_class_and_finds_it_in_new_rows(app, tmp_path):
    (X, y, table), page = described_blobs(0, n_classes=8, n_rows=24), app.page
    rows = pd.DataFrame(X, columns=[*"pqrs"])
    page.goto(f"{app.url}your_data?model=linear&tab=data")
    upload(page, rows.assign(kind=y)[y != "kind a"].to_csv(index=False).encode())
    expect(page.get_by_text("A random forest has")).to_be_visible()
    tab(page, "Add a class")
    headline(page, "With no description yet")
    describe(page, table.rename({"kind c": "Kind C"}).to_csv())
    expect(page.get_by_text(re.compile("have “Kind C”.* the data have “kind c”"))).to_be_visible()
    press(page, "Go back to the earlier description")
    expect(page.get_by_text("The file holds")).to_be_hidden()
    describe(page, table.to_csv(header=False, index=False, sep=" "))
    describe(page, "\n".join(table.index), "class-names")
    headline(page, "From its description alone, “kind a” claims")
    tab(page, "How it was understood")
    expect(page.get_by_text("The table has no rows of “kind a”")).to_be_visible()
    expect(page.locator(".st-key-similarity .ytick text")).to_have_count(8)

    upload(page, pd.concat([rows, rows[:1] + 40]).to_csv(index=False).encode(), "new-file")
    claimed, count = headline(page, "From its description, and after learning.* new rows")
    expect(page.get_by_text("Small rings mark “none of these”")).to_be_visible()
    tab(page, "The rows that it claims")
    own = pd.read_csv(download(page, "Download these rows", tmp_path))
    model = load_model(download(page, "Download the model", tmp_path))
    assert model.predict(own[[*"pqrs"]]).tolist() == ["kind a"] * claimed
    tab(page, "Use the model")
    expect(page.get_by_text("These predictions are by the model of")).to_be_visible()
    found = pd.read_csv(download(page, "Download these predictions", tmp_path))
    assert (len(found), sum(found["predicted"] == "kind a")) == (count, claimed)
    assert np.mean(found["predicted"][:-1][y == "kind a"] == "kind a") > 0.7
    assert found["none of these"].iloc[-1] == 1

    tab(page, "Add a class")
    add_class(page, name := "![new](x) <b>")
    expect(app.handle(name)).to_be_visible()
    headline(page, "With no description yet")
    drag_among(app, name, "kind c", "kind b")
    headline(page, "Placed where you dragged it")


def test_the_lesson_ends_with_the_unheard_vowel(app):
    app.page.goto(f"{app.url}learn?lesson=6&part=2")
    expect(app.handle("hood")).to_be_visible()
    drag_among(app, "hood", "who'd", "hoard", "heard")
    expect(app.page.get_by_text("“Hood” now wins")).to_be_visible()


def type_in_grid(page, row, column, text):
    grid = page.get_by_test_id("stDataFrame").first
    grid.scroll_into_view_if_needed()
    grid.locator(".dvn-scroller").click(position={"x": 70, "y": 35 * row + 52})
    # The grid takes the focus a frame after the click, and numbers its columns from 1.
    expect(grid.get_by_test_id(f"glide-cell-1-{row}")).to_be_focused()
    for reached in range(2, column + 2):
        page.keyboard.press("ArrowRight")
        expect(grid.get_by_test_id(f"glide-cell-{reached}-{row}")).to_be_focused()
    page.keyboard.press("Enter")
    expect(editor := page.locator("#portal textarea")).to_be_focused()
    editor.fill(text)
    editor.press("Enter")
    expect(editor).to_have_count(0)
    expect(page.get_by_text("have not been fitted yet")).to_be_visible()


def downloaded(page, tmp_path):
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the attributes").click()
    started.value.save_as(tmp_path / "attributes.csv")
    return pd.read_csv(tmp_path / "attributes.csv", index_col=0)


def test_what_was_typed_outlasts_an_upload_and_a_new_class(app, tmp_path):
    page = app.page
    page.goto(f"{app.url}your_data?tab=add&adapt=false")
    headline(page, "From its description alone")
    type_in_grid(page, 0, 1, "0.05")
    assert downloaded(page, tmp_path).loc["heed", "tongue back"] == 0.05
    describe(page, "class,legs\ncat,4\nhen,2\n")
    expect(page.get_by_text(re.compile("name none of the data"))).to_be_visible()
    describe(page, "hood is like hod and heard")
    expect(page.get_by_role("button", name="Download the likes")).to_be_visible()
    page.get_by_role("button", name="Go back to the earlier description").click()
    headline(page, "From its description alone")
    type_in_grid(page, 1, 1, "0.33")
    add_class(page, "hoid")
    headline(page, "With no description yet")
    assert downloaded(page, tmp_path).loc[["heed", "hid"], "tongue back"].tolist() == [0.05, 0.33]
    type_in_grid(page, 0, 5, "hoard and hid")
    page.get_by_role("button", name="Fit with these changes").click()
    headline(page, "From its description alone, “hoid” claims")


def test_an_address_never_passes_another_table_off_as_the_visitors(app):
    app.page.goto(f"{app.url}missing_class?part=real&table_from=file&open=0123456789&class=fish")
    expect(app.page.get_by_text("names work that is not here")).to_be_visible()
    expect(app.page.get_by_role("combobox", name="Class with no rows")).to_have_value("hood")
    app.page.goto(f"{app.url}missing_class?part=real&table_from=file&open=zoo&class=fish")
    expect(app.page.get_by_role("combobox", name="Data")).to_have_value("Zoo")
    expect(app.page.get_by_role("combobox", name="Class with no rows")).to_have_value("fish")
