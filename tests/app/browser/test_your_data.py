import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.datasets import dump_svmlight_file

from polycode import load_model, read_dataset
from polycode.datasets.samples import sample_path
from tests.app.browser.driver import PAGE_IS_SETTLED
from tests.problems import documents, outside_file

EXAMPLE = "for speakers that the model has not heard"
IS_FITTED = """/A random forest has/.test(document.body.innerText)
    && !/since this fit|Cancel/.test(document.body.innerText)"""


@pytest.fixture
def page(app):
    app.page.goto(f"{app.url}your_data")
    expect(app.page.get_by_text(EXAMPLE)).to_be_visible()
    return app.page


def upload(page, content, key="data-file", name="table.csv"):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    page.locator(f".st-key-{key} input[type=file]").set_input_files(file)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def download(page, name, folder):
    with page.expect_download() as started:
        press(page, name)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    expect(page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")


def fit(app, learner):
    """Returns the headline."""
    page = app.page
    app.select("Model", learner)
    page.wait_for_url(f"**model={learner.lower()}*")
    press(page, "Fit")
    page.wait_for_function(f"{IS_FITTED} && {PAGE_IS_SETTLED}")
    return page.get_by_text("A random forest has").inner_text()


def open_importance(page):
    page.get_by_text("Each class, and which features matter").click()
    expect(page.locator(".st-key-importance .xtick text").first).to_be_visible()


def like_glass_data():
    """The bundled glass as UCI writes it: no header, a row number first, and numbered classes."""
    table = pd.read_csv(sample_path("glass"))
    table["class"] = pd.factorize(table["class"])[0] + 1
    return table.set_axis(table.index + 1).to_csv(header=False).encode()


@pytest.mark.parametrize("source", ["made", "distributed"])
def test_from_uploading_glass_to_downloaded_predictions(app, page, tmp_path, source):
    content = like_glass_data() if source == "made" else outside_file("uci/glass.data").read_bytes()
    upload(page, content, name="glass.data")
    expect(page.get_by_text("214 rows, 9 features and 6 classes")).to_be_visible()
    fit(app, "Ridges")
    open_importance(page)
    tab(page, "Compare methods")
    shown = page.get_by_test_id("stMetricValue").first.inner_text()
    expect(page.locator(".st-key-calibration .xtick text").first).to_be_visible()

    page.get_by_role("tab", name="Use the model").click()
    held_out = pd.read_csv(download(page, "Held-out predictions", tmp_path))
    error = np.mean(held_out["true"] != held_out["predicted"])
    assert shown.startswith(f"{error:.1%}")
    # With the row number as a feature, the error would be near 0.
    assert 0.2 < error < 0.55
    unlabelled = b"\n".join(line.rpartition(b",")[0] for line in content.splitlines())
    upload(page, unlabelled, "new-file")
    predicted = pd.read_csv(download(page, "Download these predictions", tmp_path), dtype=str)
    model = load_model(download(page, "Model", tmp_path))
    assert list(predicted["predicted"]) == list(model.predict(read_dataset(content).X))
    assert list(predicted["column 1"]) == [str(number) for number in range(1, 215)]


def test_users_text_stays_text_and_nothing_is_lost(app, page, tmp_path):
    names = ["<b>big</b>", "![x](pic.png) $a$", "=1+1", "<B>big</B>"]
    rows = [f"{n % 4 + n / 99},{n % 3}.5,{names[n % 4]}" for n in range(24)]
    upload(page, "\n".join(["<i>w</i>,**h**,kind", *rows]).encode(), name="![y](y.png).csv")
    expect(page.get_by_role("heading", name="different classes?")).to_contain_text("B")
    tab(page, "The table")
    expect(page.locator(".st-key-classes .ytick text")).to_have_text(sorted(names))
    tab(page, "The map")
    expect(page.get_by_role("button", name="Yes, go on")).to_be_visible()
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_text("2 features and 3 classes")).to_be_visible()
    result = fit(app, "Linear")
    open_importance(page)
    expect(page.locator(".st-key-importance .ytick text")).to_have_text(["<i>w</i>", "**h**"])
    page.get_by_label("Find a class").fill("$a$")
    expect(app.part("about").get_by_role("heading").first).to_have_text(names[1])

    upload(page, b"a,b,kind\n1,2,x\n1,2,3,y\n1,2,x\n")
    expect(page.get_by_role("alert")).to_contain_text("line 3 has 4 fields")
    page.get_by_role("button", name="Go back to").click()
    page.get_by_role("tab", name="Use the model").click()
    assert "'=1+1" in list(pd.read_csv(download(page, "Code book", tmp_path))["class"])
    upload(page, b"<i>w</i>,other\n1.5,2\n", "new-file")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"lacks 1 column.*\*.\*.h"))

    press(page, "Open the model in the Playground")
    expect(app.part("sentence")).to_contain_text("the model from Your data")
    expect(app.part("legend")).to_contain_text("![x](pic.png)")
    app.go_to("Your data")
    page.get_by_role("tab", name="The map").click()
    expect(page.get_by_text("A random forest has")).to_contain_text(result)
    assert not any(
        request.endswith((".png", "pic.png")) and "favicon" not in request
        for request in app.requests
    )


def test_a_fit_can_be_cancelled_and_label_sets_get_their_own_measures(app, page):
    app.select("Data", "Digits")
    expect(page.get_by_text("digits.csv has 1,797 rows")).to_be_visible()
    expect(page.get_by_text(re.compile(r"Finished \d+ of"))).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_text("You cancelled this after")).to_be_visible()

    X = np.random.default_rng(0).standard_normal((60, 3)).round(2)
    table = pd.DataFrame(np.c_[X, X > 0], columns=[*"xyz", "label:a", "label:b", "label:c"])
    app.select("Data", "Paste a table…")
    page.get_by_role("textbox", name="Cells from").fill(table.to_csv(sep="\t", index=False))
    press(page, "Read the pasted table")
    expect(page.get_by_text("60 rows, 3 features and 3 classes")).to_be_visible()
    fit(app, "Linear")
    expect(page.get_by_role("alert")).to_contain_text("rows have all labels")
    tab(page, "Compare methods")
    expect(page.get_by_text("Hamming loss", exact=True)).to_be_visible()


def test_a_wide_libsvm_file_is_fitted_mapped_and_used(app, page, tmp_path):
    dump_svmlight_file(*documents(0, 300, 30_000), file := io.BytesIO())
    upload(page, file.getvalue(), name="words.svm")
    page.wait_for_url(re.compile("[?&]fit="))
    tab(page, "The table")
    expect(page.get_by_text("are kept sparse")).to_be_visible()
    page.get_by_role("tab", name="Use the model").click()
    upload(page, file.getvalue(), "new-file")
    predicted = pd.read_csv(download(page, "Download these predictions", tmp_path))
    expect(page.get_by_text("The small markers are the 300 new rows")).to_be_visible()
    assert np.mean(predicted["predicted"] == documents(0, 300, 30_000)[1]) > 0.9
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_it_opens_on_a_finished_map_which_a_phone_shows_on_its_first_screen(app, page):
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    page.set_viewport_size({"width": 390, "height": 844})
    expect(app.part("map")).to_be_in_viewport(ratio=0.8)
    for name, text in [("Compare", "Other measures"), ("Add a class", "who pays most")]:
        tab(page, name)
        expect(page.get_by_text(text, exact=True)).to_be_visible()
        main = page.get_by_test_id("stMain")
        assert main.evaluate("(main) => main.scrollWidth <= main.clientWidth")


def test_a_clear_file_needs_no_click_and_its_test_file_goes_with_it(app):
    page, wine = app.page, pd.read_csv(sample_path("wine"))
    page.goto(f"{app.url}your_data?model=linear&tab=data")
    upload(page, wine[::2].to_csv(index=False).encode(), name="first.csv")
    expect(page.get_by_text("A random forest has")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "More")
    upload(page, wine[1::2].to_csv(index=False).encode(), "test-file")
    expect(page.get_by_text("for the test file")).to_be_visible()
    page.keyboard.press("Escape")
    upload(page, wine[::3].to_csv(index=False).encode(), name="second.csv")
    expect(page.get_by_text("second.csv has 60 rows")).to_be_visible()
    page.wait_for_url(lambda url: "fit=" in url and "test=" not in url)
    expect(page.get_by_text("A random forest has")).not_to_contain_text("test file")
    app.select("Data", "first.csv")
    expect(page.get_by_text("for the test file")).to_be_visible()


def test_a_doubtful_file_asks_its_question_first(app):
    page, rows = app.page, np.arange(60)
    table = pd.DataFrame({"size": rows % 3 + rows / 99, "side": rows % 2, "shape": rows % 3})
    table = table.replace({"side": {0: "left", 1: "right"}, "shape": dict(enumerate("oxv"))})
    page.goto(f"{app.url}your_data?model=linear&tab=data")
    upload(page, table[["side", "shape", "size"]].to_csv(index=False).encode())
    expect(page.get_by_role("heading", name="Do you want to predict")).to_be_visible()
    page.wait_for_url("**file=*")
    assert "fit" not in page.url
    page.get_by_role("button", name="No, predict").click()
    expect(page.get_by_text("A random forest has")).to_be_visible()
    expect(page.get_by_role("combobox", name="Column to predict")).to_have_value("shape")
    upload(page, table[["side", "shape", "size"]][1:].to_csv(index=False).encode())
    press(page, "Yes, go on")
    expect(page.get_by_text("The two classes", exact=True)).to_be_visible()
