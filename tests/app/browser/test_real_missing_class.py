"""The Missing class page's real part, on the vowels and on a visitor's own file."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from polycode import load_model
from tests.relations.problems import described_blobs

pytestmark = pytest.mark.slow
MAP = "document.querySelector('.pc-unseen').unseenMap"


def headline(page, start):
    """Its numbers, once the whole fit has ended."""
    told = page.get_by_text(re.compile(f"^{start}.*recall goes from.*%.$"))
    expect(told.first).to_be_visible(timeout=180_000)
    expect(page.get_by_text("provisional result")).to_have_count(0, timeout=180_000)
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
    app.select("Data", "Your data: kinds.csv")
    headline(page, "With no description yet")

    upload(page, "slip.csv", table.rename({"kind c": "Kind C"}).to_csv())
    expect(
        page.get_by_text(re.compile("have “Kind C”.* and the data have “kind c”"))
    ).to_be_visible()
    upload(page, "kinds.csv", table.to_csv())
    assert headline(page, "From its description alone, “kind a”")[0] > 70

    name = "![new](x) <b>"
    page.get_by_role("combobox", name="Class with no rows").fill(name)
    page.get_by_role("option").last.click()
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
