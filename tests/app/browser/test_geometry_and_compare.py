import numpy as np
import pandas as pd
from playwright.sync_api import expect

from polycode import design_code
from tests.app.browser.test_your_data import download, press, upload


def end_second_word_with(page, number):
    grid = page.get_by_test_id("stDataFrame").first
    grid.click(position={"x": grid.bounding_box()["width"] - 30, "y": 75})
    # The grid takes the focus a frame after the click.
    expect(grid.locator("td[aria-selected=true]")).to_be_focused()
    page.keyboard.press("Enter")
    page.locator("#portal input").fill(number)
    page.keyboard.press("Enter")


def metric(page, label):
    return page.get_by_test_id("stMetric").filter(has_text=label).get_by_test_id("stMetricValue")


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def type_in(page, label, text):
    field = page.get_by_role("spinbutton", name=label)
    field.fill(text)
    field.press("Enter")


def test_a_design_is_measured_broken_and_mended(app, tmp_path):
    page = app.page
    page.goto(f"{app.url}code_geometry?classes=8")
    expect(metric(page, "Least angle")).to_have_text("74.9°")
    app.select("Design", "Hadamard")
    expect(metric(page, "Errors corrected")).to_have_text("1")
    type_in(page, "Number of classes (k)", "26")
    expect(metric(page, "Errors corrected")).to_have_text("7")
    expect(page.locator(".st-key-words .textpoint")).to_have_count(26)
    saved = download(page, "Download the code", tmp_path)
    np.testing.assert_array_equal(pd.read_csv(saved, index_col=0), design_code("hadamard", 26))

    tab(page, "Correcting errors")
    for count, outcome in enumerate(
        ["within the guarantee"] * 7 + ["tie", "That is past"], start=1
    ):
        press(page, "Flip the worst bit")
        expect(page.get_by_role("tabpanel").get_by_text(f"With {count} wrong")).to_contain_text(
            outcome
        )
    tab(page, "The code")
    app.select("Code", "A matrix of your own")
    upload(page, saved.read_bytes(), "code-matrix-file")
    expect(metric(page, "Words × length")).to_have_text("26 × 31")
    page.get_by_text("Or type a matrix").click()
    page.get_by_role("textbox", name="Type a matrix").fill("[[-1, 0], [0.2, 0], [1, 0]]")
    press(page, "Use this matrix")
    expect(page.get_by_text("“B” can never win")).to_be_visible()
    page.get_by_text("Edit the numbers").click()
    end_second_word_with(page, "2")
    expect(page.get_by_text("can never win")).to_be_hidden()
    press(page, "Send to the Playground")
    expect(app.part("status")).to_contain_text("Step 0")
    assert app.settle().node["code"] == [[-1, 0], [0.2, 2], [1, 0]]
    page.go_back()
    expect(page.get_by_role("combobox", name="Code").first).to_have_value("A matrix of your own")
    expect(metric(page, "Words × length")).to_have_text("3 × 2")


def test_a_run_is_set_against_its_start(app):
    page = app.open("data=glass&learner=linear&length=3").click("Run to end").page
    app.go_to("Code geometry").select("Code", "The Playground's run")
    expect(page.get_by_label("Find a class")).to_be_visible()
    expect(page.get_by_text("The rank correlation is")).to_be_visible()
    expect(page.locator(".st-key-confused .point")).to_have_count(15)
    tab(page, "Two codes")
    expect(page.get_by_text("This is where the words started")).to_be_visible()
    assert float(metric(page, "Procrustes").inner_text()) > 0.05
    page.get_by_role("slider", name="Step").first.press("Home")
    expect(metric(page, "Procrustes")).to_have_text("0.000")


def test_a_comparison_arrives_can_be_cancelled_and_downloads(app, tmp_path):
    page = app.page
    page.goto(f"{app.url}your_data?tab=compare&data=glass&model=trees")
    expect(page.locator(".st-key-errors .ytick text")).to_have_count(2)
    press(page, "Compare")
    expect(page.get_by_role("cell", name="Learned code", exact=True)).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_text("You cancelled this after")).to_be_visible()
    runs = pd.read_csv(download(page, "Download as CSV", tmp_path))
    own = runs[runs["method"] == "Learned code"]
    error = 100 * np.average(own["error"], weights=own["test rows"])
    expect(
        page.get_by_role("row").filter(
            has=page.get_by_role("cell", name="Learned code", exact=True)
        )
    ).to_contain_text(f"{error:.1f}% (")
    assert len(runs) < 65
    page.get_by_role("button", name="Forest").click()
    expect(page.get_by_text("These results are for earlier settings")).to_be_visible()

    app.select("Model", "Linear")
    press(page, "More")
    app.select("Judge by", "2-fold cross-validation")
    page.wait_for_url("**folds=2*")
    press(page, "More")
    labels = np.arange(156) % 26
    table = pd.DataFrame(
        design_code("packing", 26, 4, 0)[labels]
        + 0.1 * np.random.default_rng(0).standard_normal((156, 4))
    )
    upload(
        page,
        table.add_prefix("x").assign(label=[f"<{n}>" for n in labels]).to_csv(index=False).encode(),
    )
    expect(page.get_by_text("4 features and 26 classes").first).to_be_visible()
    tab(page, "Compare methods")
    expect(page.get_by_role("cell", name="Learned code", exact=True)).to_have_count(0)
    tab(page, "Code length")
    press(page, "Try the lengths")
    expect(page.locator(".st-key-curves .legendtext")).to_have_count(3)
    tab(page, "Penalty")
    press(page, "Try the values")
    expect(page.locator(".st-key-curves .legendtext")).to_have_text(
        ["held-out rows", "training rows"]
    )
    tab(page, "The paper's experiment")
    expect(page.get_by_role("cell", name="On glass, it beats a multi-class tree")).to_be_visible()
