"""A file of another model's predictions on Your data."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.app.browser.test_your_data import page, press, tab, upload  # noqa: F401
from tests.data.test_predictions_file import BEST, DOUBTFUL, NAMES, SURE, Y

ERROR = f"has an error of {np.mean(BEST != Y):.1%}"


def content(columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def shows(page, text):  # noqa: F811
    # Plain text has invisible joiners after its signs.
    page.wait_for_function(
        "t => document.body.innerText.replaceAll('\u2060', '').includes(t)", arg=text
    )


def test_predictions_get_their_own_figures_and_a_second_model_outlasts_a_reload(page):  # noqa: F811
    upload(page, content(SURE["prefix"]), name="first.csv")
    shows(page, ERROR)
    expect(page.get_by_role("region", name="The map of the classes")).to_be_visible()
    expect(page.get_by_role("button", name="Fit", exact=True)).to_have_count(0)

    tab(page, "Compare two models")
    second = {"label": NAMES[Y], "predicted": NAMES[np.where(Y == 2, 3, Y)]}
    upload(page, content(second)[:200], "against-file", "short.csv")
    shows(page, "must have predicted the same rows")
    page.get_by_role("button", name="Close short").click()
    expect(page.get_by_text("Add a second model")).to_be_visible()
    address = page.url
    upload(page, content(second), "against-file", "second.csv")
    shows(page, "Between “yak” and “sea-lion”")
    page.wait_for_url(lambda url: url != address)
    page.reload()
    shows(page, "“second.csv” mends")


def test_a_file_that_may_be_either_asks_first_and_the_answer_can_be_changed(page):  # noqa: F811
    upload(page, content(DOUBTFUL["scores or features"]))
    press(page, "They are predictions")
    shows(page, ERROR)
    tab(page, "The table")
    press(page, "Read them as features")
    shows(page, "has 300 rows, 4 features")
    tab(page, "The table")
    press(page, "Read it as predictions")
    expect(page.get_by_role("tab", name="Compare two models")).to_be_visible()
