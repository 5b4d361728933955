"""A user's file, from the Playground's list of data."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.app.browser.test_sharing import SHOWN
from tests.app.browser.test_your_data import press


def table(**more):
    rng, labels = np.random.default_rng(0), np.arange(80) % 4
    height = (160 + 10 * labels + rng.normal(0, 2, 80)).round(1)
    columns = {"height": height, "share": (labels % 2 / 10 + rng.normal(0, 0.02, 80)).round(3)}
    return pd.DataFrame(columns | (more or {"class": np.take([1, 2, 10, 11], labels)}))


def test_a_file_with_two_features_goes_onto_the_stage_and_can_be_painted(app):
    app.open().upload("people.csv", table().to_csv(index=False).encode())
    app.until("stage.run.setup.labels.length === 80")
    expect(app.page.get_by_role("dialog")).to_be_hidden()
    assert app.settle().node["kind"] == "embedding"
    assert app.read("stage.run.setup.classes.map(({ name }) => name)") == ["1", "2", "10", "11"]
    app.click("Edit the data").click("Class 10").click("Paint")
    app.drag(app.pixel("input", 175, 0.05), app.pixel("input", 175, 0.05))
    assert app.read("[...stage.run.setup.labels.slice(80)]") == [2]
    assert app.read("[...stage.run.setup.positions.slice(160)]") == pytest.approx([175, 0.05], 0.02)


def test_label_sets_open_on_the_stage_and_a_doubtful_file_leads_to_your_data(app):
    high, wide = table()["height"] > 175, table()["share"] > 0.05
    labels = {"label:high": high, "label:low": ~high, "label:wide": wide}
    app.open().upload("sets.csv", table(**labels).astype(float).to_csv(index=False).encode())
    app.until("stage.run.setup.grades")
    expect(app.settle().part("errorName")).to_have_text("Test pairs out of order")
    assert app.click("Move the code words").node["kind"] == "code"

    app.upload("ragged.csv", b"a,b,kind\n1,2,x\n1,2,3,y\n1,2,x\n")
    expect(app.page).to_have_title("Your data · polycode")
    expect(app.page.get_by_role("alert")).to_contain_text("line 3 has 4 fields")


def test_a_model_from_your_data_survives_a_reload(app):
    page = app.page
    page.goto(f"{app.url}your_data?data=iris&folds=1&model=trees&tab=use")
    press(page, "Open the model in the Playground")
    expect(app.part("sentence")).to_contain_text("the model from Your data")
    shown, total = app.settle().read(SHOWN), app.node["total"]
    page.reload()
    expect(app.part("sentence")).to_contain_text("the model from Your data")
    assert (app.settle().read(SHOWN), app.node["total"]) == (shown, total)


def test_a_dismissed_upload_stays_closed_and_opens_again(app):
    dialog = app.open().page.get_by_role("dialog")
    for learner in ("Linear", "Ridges"):
        app.select("Data", "Upload a file…")
        dialog.get_by_role("button", name="Close").click()
        expect(dialog).to_be_hidden()
        app.choose("Learner", learner)
        expect(dialog).to_be_hidden()
