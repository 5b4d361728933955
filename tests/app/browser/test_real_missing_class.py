"""The Missing class page's real part, on the vowels and on a visitor's own file."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from polycode import load_model
from tests.relations.problems import described_blobs

MAP = "document.querySelector('.pc-unseen').unseenMap"


def headline(page, start):
    """Its numbers, once the whole fit has ended."""
    told = page.get_by_text(re.compile(f"^{start}.*recall goes from.*%.$"))
    expect(told.first).to_be_visible(timeout=120_000)
    expect(page.get_by_text("provisional result")).to_have_count(0, timeout=120_000)
    return [int(number) for number in re.findall(r"\d+", told.first.inner_text())]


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


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    page.locator("input[type=file]").first.set_input_files(file)


def test_the_worked_example_and_a_dragged_word(app):
    page = app.open("", "missing_class").page
    page.get_by_text("Real data", exact=True).click()
    recall, count, before, after = headline(page, "From its description alone, “hood”")
    assert (recall > 50, count, before > after) == (True, 42, True)
    expect(page.get_by_role("row", name="ESZSL")).to_be_visible()
    expect(page.get_by_text("This table is model-labelled")).to_be_visible()

    drag_among(app, "hood", "had", "head")
    assert headline(page, "Placed where you dragged it")[0] < 25
    page.get_by_role("button", name="Put the word back").click()
    assert headline(page, "From its description alone")[0] == recall
    page.get_by_role("slider").press("Home")
    expect(page.get_by_text("flatters the model")).to_be_visible()
    assert headline(page, "From its description alone")[0] < recall

    page.get_by_role("tab", name="Belief against data").click()
    expect(page.get_by_text("The relations predict where")).to_be_visible()
    page.reload()
    assert headline(page, "From its description alone, “hood”")[0] == recall
    expect(page.get_by_text("Each marker is a pair of classes")).to_be_visible()


def test_a_visitors_own_table_with_uploaded_and_typed_relations(app, tmp_path):
    (X, y, table), page = described_blobs(0, n_classes=8, n_rows=24), app.page
    page.goto(f"{app.url}your_data")
    upload(page, "kinds.csv", pd.DataFrame(X, columns=[*"pqrs"]).assign(kind=y).to_csv(index=False))
    expect(page.get_by_text("192 rows").first).to_be_visible()
    app.go_to("Missing class").page.get_by_text("Real data", exact=True).click()
    expect(page.get_by_text("The model is taught ten vowels")).to_be_visible(timeout=120_000)
    app.select("Data", "Your data: kinds.csv")
    headline(page, "With no description yet")

    upload(page, "slip.csv", table.rename({"kind c": "Kind C"}).to_csv())
    expect(
        page.get_by_text(re.compile("have “Kind C”.* and the data have “kind c”"))
    ).to_be_visible()
    upload(page, "kinds.csv", table.to_csv())
    assert headline(page, "From its description alone, “kind a”")[0] > 70

    name = "![new](x) <b>"
    add_class(page, name)
    expect(app.handle(name)).to_be_visible(timeout=120_000)
    headline(page, "With no description yet")
    drag_among(app, name, "kind a", "kind b")
    claimed = headline(page, "Placed where you dragged it")[0]
    assert claimed > 0
    page.get_by_role("tab", name="The rows that it claims").click()
    files = {}
    for label in ("Download these rows", "Download the model"):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        started.value.save_as(files.setdefault(label, tmp_path / label))
    rows = pd.read_csv(files["Download these rows"])
    assert (
        load_model(files["Download the model"]).predict(rows[[*"pqrs"]]).tolist()
        == [name] * claimed
    )


def test_the_lesson_ends_with_the_unheard_vowel(app):
    app.page.goto(f"{app.url}learn?lesson=6&part=2")
    expect(app.handle("hood")).to_be_visible(timeout=90_000)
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
    page.goto(f"{app.url}missing_class?part=real")
    headline(page, "From its description alone")
    type_in_grid(page, 0, 1, "0.05")
    assert downloaded(page, tmp_path).loc["heed", "tongue back"] == 0.05
    upload(page, "pets.csv", "class,legs\ncat,4\nhen,2\n")
    expect(page.get_by_text(re.compile("name none of the data"))).to_be_visible()
    upload(page, "likes.txt", "hood is like hod and heard")
    expect(page.get_by_role("button", name="Download the likes")).to_be_visible()
    page.get_by_role("button", name="Go back to the earlier description").click()
    headline(page, "From its description alone")
    type_in_grid(page, 1, 1, "0.33")
    add_class(page, "hoid")
    headline(page, "With no description yet")
    assert downloaded(page, tmp_path).loc[["heed", "hid"], "tongue back"].tolist() == [0.05, 0.33]
    type_in_grid(page, 0, 5, "hoard and hid")
    page.get_by_role("button", name="Fit with these changes").click()
    assert headline(page, "From its description alone, “hoid”")[0] > 0


def test_an_address_never_passes_another_table_off_as_the_visitors(app):
    app.page.goto(f"{app.url}missing_class?part=real&table_from=file&open=0123456789&class=fish")
    expect(app.page.get_by_text("The table that this address names is not here")).to_be_visible(
        timeout=90_000
    )
    expect(app.page.get_by_role("combobox", name="Class with no rows")).to_have_value("hood")
    app.page.goto(f"{app.url}missing_class?part=real&table_from=file&open=zoo&class=fish")
    expect(app.page.get_by_role("combobox", name="Data")).to_have_value("Your data: zoo.csv")
