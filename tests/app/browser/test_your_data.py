import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.datasets import dump_svmlight_file

from polycode import load_model, read_dataset
from polycode.datasets.samples import sample_path
from tests.problems import documents, outside_file


@pytest.fixture
def page(app):
    app.page.goto(f"{app.url}your_data")
    expect(app.page.get_by_text("344 rows")).to_be_visible()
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


def fit(app, learner, measure="Balanced error"):
    app.select("Model", learner)
    press(app.page, "Fit")
    expect(app.page.get_by_text("A random forest has")).to_be_visible(timeout=180_000)
    app.page.get_by_text("Each class, and which features matter").click()
    expect(app.page.get_by_text("Which features matter", exact=True)).to_be_visible()
    app.page.get_by_text("The comparison with the forest").click()
    expect(app.page.get_by_text(measure, exact=True)).to_be_visible()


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
    shown = page.get_by_test_id("stMetricValue").first.inner_text()
    for chart in ("importance", "calibration"):
        expect(page.locator(f".st-key-{chart} .xtick text").first).to_be_visible()

    page.get_by_role("tab", name="Use the model").click()
    held_out = pd.read_csv(download(page, "Held-out predictions", tmp_path))
    error = np.mean(held_out["true"] != held_out["predicted"])
    assert shown.startswith(f"{error:.1%}")
    # With the row number as a feature, the error would be near 0.
    assert 0.2 < error < 0.45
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
    expect(page.locator(".st-key-classes .ytick text")).to_have_text(sorted(names))
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_text("2 features and 3 classes")).to_be_visible()
    fit(app, "Linear")
    expect(page.locator(".st-key-importance .ytick text")).to_have_text(["<i>w</i>", "**h**"])
    page.get_by_label("Find a class").fill("$a$")
    expect(app.part("about").get_by_role("heading").first).to_have_text(names[1])
    result = page.get_by_test_id("stMetricValue").first.inner_text()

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
    page.get_by_role("tab", name="Results").click()
    expect(page.get_by_text("A random forest has")).to_contain_text(result)
    assert not any(
        request.endswith((".png", "pic.png")) and "favicon" not in request
        for request in app.requests
    )


def test_a_fit_can_be_cancelled_and_label_sets_get_their_own_measures(app, page):
    page.get_by_role("radio", name="Bundled").click()
    app.select("Bundled data", "Vowel")
    expect(page.get_by_text("990 rows")).to_be_visible()
    press(page, "Fit")
    expect(page.get_by_text(re.compile(r"Finished \d+ of"))).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_text("You cancelled this after")).to_be_visible()

    X = np.random.default_rng(0).standard_normal((60, 3)).round(2)
    table = pd.DataFrame(np.c_[X, X > 0], columns=[*"xyz", "label:a", "label:b", "label:c"])
    page.get_by_role("radio", name="Paste").click()
    page.get_by_role("textbox", name="Table").fill(table.to_csv(sep="\t", index=False))
    press(page, "Read the pasted table")
    expect(page.get_by_text("60 rows, 3 features and 3 classes")).to_be_visible()
    fit(app, "Linear", measure="Hamming loss")
    expect(page.get_by_role("alert")).to_contain_text("rows have all labels")


def test_a_wide_libsvm_file_is_fitted_mapped_and_used(app, page, tmp_path):
    dump_svmlight_file(*documents(0, 300, 30_000), file := io.BytesIO())
    upload(page, file.getvalue(), name="words.svm")
    expect(page.get_by_text("are kept sparse")).to_be_visible()
    press(page, "Fit")
    expect(page.get_by_text("A random forest has")).to_be_visible(timeout=180_000)
    page.get_by_role("tab", name="Use the model").click()
    upload(page, file.getvalue(), "new-file")
    predicted = pd.read_csv(download(page, "Download these predictions", tmp_path))
    assert np.mean(predicted["predicted"] == documents(0, 300, 30_000)[1]) > 0.9
    expect(page.get_by_test_id("stException")).to_have_count(0)
