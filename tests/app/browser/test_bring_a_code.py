import pickle

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from polycode.data.code_file import read_code
from polycode.datasets.network import LETTER_NETWORK
from tests.app.browser.test_geometry_and_compare import metric, tab
from tests.app.browser.test_your_data import download, press, upload
from tests.data.writing import npy, safetensors

RNG = np.random.default_rng(0)
WORDS = np.repeat(RNG.standard_normal((60, 40)), 2, axis=0) + 0.2 * RNG.standard_normal((120, 40))
NAMES = [f"<b>kind {word // 2}{'ab'[word % 2]}" for word in range(120)]


def test_it_opens_on_a_network_whose_rows_get_new_codes_also_on_a_phone(app):
    page = app.page
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{app.url}code_geometry")
    expect(page.get_by_label("Find a class")).to_be_in_viewport()
    tab(page, "Its shape")
    expect(page.get_by_text("of the 26 words have another within")).to_be_visible()
    tab(page, "Its rows")
    file = {
        name: one.astype(float)
        for name, one in np.load(LETTER_NETWORK).items()
        if name != "classes"
    }
    scores = file["embeddings"] @ file["output.weight"].T + file["output.bias"]
    error = f"{np.mean(scores.argmax(axis=1) != file['labels']):.1%}"
    expect(metric(page, "Error")).to_have_text(error)
    press(page, "Learn new codes")
    expect(page.get_by_role("cell", name="new", exact=True)).to_have_count(6)
    expect(page.get_by_role("row").filter(has_text="the original").last).to_contain_text(error)
    expect(page.get_by_role("row").last).to_contain_text("worse")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
    app.select("Penalty for errors (C)", "100")
    expect(page.get_by_role("cell", name="new", exact=True)).to_have_count(0)


def test_a_refused_file_changes_nothing_and_back_takes_its_name_away(app):
    page, size = app.page, metric(app.page, "Words × length")
    refusal = page.get_by_text("The code on show has not changed.")
    page.goto(f"{app.url}code_geometry")
    upload(page, b"cat,1,0\ndog,0.9,O.2\ncar,0,1", "code-matrix-file", "typo.csv")
    expect(refusal).to_be_visible()
    expect(size).to_have_text("26 × 64")
    upload(page, b"cat,1,0\ndog,0.9,0.2\ncar,0,1", "code-matrix-file", "good.csv")
    expect(size).to_have_text("3 × 2")
    page.wait_for_url("**matrix=*")
    upload(page, b"cat,1,0\ndog,0.9,O.2\ncar,0,1", "code-matrix-file", "typo.csv")
    expect(refusal).to_be_visible()
    page.go_back()
    expect(size).to_have_text("26 × 64")
    expect(refusal).to_be_hidden()
    expect(page.get_by_text("typo.csv")).to_be_hidden()


def test_a_layer_is_found_named_given_rows_and_kept(app, tmp_path):
    page, size = app.page, metric(app.page, "Words × length")
    page.goto(f"{app.url}code_geometry")
    bias = np.arange(120) / 512
    network = {"body.kernel": np.eye(9, 40), "head.kernel": WORDS.T, "head.bias": bias}
    upload(page, safetensors(network, "F64"), "code-matrix-file", "net.safetensors")
    expect(size).to_have_text("120 × 40")
    expect(page.get_by_text("It is stored on its side")).to_be_visible()
    expect(page.get_by_text("The map of the 120 words")).to_be_hidden()
    page.wait_for_url("**matrix=*")
    first = page.url
    app.select("Tensor", "body.kernel (9 × 40)")
    expect(size).to_have_text("40 × 9")
    expect(page).not_to_have_url(first)
    page.go_back()
    expect(size).to_have_text("120 × 40")

    page.get_by_text("Add names or a bias").click()
    upload(page, b"a\nb\nc", "code-matrix-names")
    expect(page.get_by_text("There are 3 names")).to_be_visible()
    upload(page, "\n".join(NAMES).encode(), "code-matrix-names")
    expect(page.get_by_text("There are 3 names")).to_be_hidden()
    expect(page.get_by_label("Find a class")).to_be_visible()
    nearest = pd.read_csv(download(page, "Download the nearest words", tmp_path))
    assert nearest["nearest 1"].tolist() == [NAMES[word ^ 1] for word in range(120)]

    tab(page, "Its rows")
    labels = RNG.permutation(360) % 120
    upload(page, npy(50 * WORDS[labels]), "code-embeddings")
    expect(page.get_by_text("need as many labels")).to_be_visible()
    without_rows = page.url
    upload(page, npy(labels), "code-labels")
    expect(metric(page, "Tightness")).to_have_text("1.00")
    expect(page).not_to_have_url(without_rows)
    page.reload()
    expect(metric(page, "Explained by class")).to_have_text("100%")
    code = read_code(download(page, "Download the code", tmp_path))
    np.testing.assert_allclose(np.c_[code.words, code.bias], np.c_[WORDS, bias])
    assert code.names == (*NAMES,)


def test_a_refused_file_loses_nothing_and_can_be_turned(app):
    page, size = app.page, metric(app.page, "Words × length")
    page.goto(f"{app.url}code_geometry?source=matrix")
    upload(page, pickle.dumps([[1, 2], [3, 4]]), "code-matrix-file", "net.pt")
    expect(page.get_by_text("This file is a pickle")).to_be_visible()
    upload(page, npy(RNG.standard_normal((2048, 5))), "code-matrix-file", "layer.npy")
    expect(page.get_by_text("If it is stored on its side")).to_be_visible()
    expect(size).to_have_text("4 × 5")
    page.get_by_text("The words are its columns").click()
    expect(size).to_have_text("5 × 2,048")
    tab(page, "Two codes")
    expect(page.get_by_text("This tab shows every word")).to_be_visible()
