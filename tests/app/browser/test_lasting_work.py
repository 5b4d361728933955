"""Work outlasts a reload, a cut connection and a restart, and stays its owner's."""

import re
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from tests.app.browser.conftest import WINDOW
from tests.app.browser.driver import App, free_port, serve
from tests.app.browser.relay import Relay
from tests.app.browser.test_your_data import EXAMPLE, download, like_glass_data, press, tab, upload
from tests.app.test_serving import CLASSROOM

GLASS, SIZE = like_glass_data(), "214 rows, 9 features and 6 classes"
FIXTURES = Path(__file__).parents[2] / "fixtures"


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def with_glass(app, query="?model=linear&folds=1&tab=data", name="glass.data"):
    """It is fitted as it arrives."""
    app.page.goto(f"{app.url}your_data{query}")
    shows(app.page, "The first rows")
    expect(app.page.locator(".st-key-data-file input")).to_be_attached()
    upload(app.page, GLASS, name=name)
    shows(app.page, SIZE)
    app.page.wait_for_url("**file=*")
    return app.page


def start_fit(page):
    # A quick fit could have ended before we began to look.
    with page.expect_event("framenavigated", lambda frame: "fitting=" in frame.url):
        press(page, "Fit")


def headline(page):
    shows(page, "A random forest has")
    return page.get_by_text("A random forest has").inner_text()


def test_a_reload_finds_a_running_fit_and_then_its_results(app, tmp_path):
    page = with_glass(app, "?model=tuned&tab=data")
    page.reload()
    press(page, "Cancel")
    shows(page, "You cancelled this after")
    app.go_to("Your work")
    shows(page, "Your work is kept in")
    expect(page.get_by_text("is running")).to_have_count(0)
    app.go_to("Your data")

    app.select("Model", "Linear")
    page.wait_for_url("**model=linear*")
    start_fit(page)
    page.reload()
    result = headline(page)
    page.wait_for_url(re.compile("[?&]fit="))
    page.reload()
    assert headline(page) == result
    app.select("Model", "Trees")
    shows(page, "You have changed the model since this fit")

    tab(page, "Use the model")
    upload(page, b"\n".join(line.partition(b",")[2] for line in GLASS.splitlines()), "new-file")
    page.wait_for_url("**new=*")
    expect(page.get_by_text("as the features and the label alone")).to_be_attached()
    assert (
        pd.read_csv(download(page, "Download these predictions", tmp_path))["predicted"].nunique()
        > 3
    )
    upload(page, b"1,2\n3,4\n", "new-file", "bad.csv")
    shows(page, "cannot be predicted")
    tab(page, "The map")
    headline(page)
    tab(page, "Use the model")
    shows(page, "cannot be predicted")
    expect(page.get_by_role("button", name="Download these predictions")).to_have_count(0)


def test_a_fit_goes_on_while_the_connection_is_cut_for_longer_than_a_session_lasts(new_tab, url):
    relay = Relay(url)
    app = new_tab(relay.url).open()
    shows(page := app.go_to("Your data").page, EXAMPLE)
    upload(page, GLASS, name="glass.data")
    page.wait_for_url("**fitting=*")
    relay.cut()
    app.until_forgotten(url)
    relay.is_cut = False
    headline(page)
    tab(page, "Use the model")
    shows(page, "File to predict")
    relay.listener.close()


def test_a_restart_keeps_the_file_its_fit_a_scene_and_the_lessons(new_tab):
    with serve(port=(port := free_port())) as (_, url):
        app = new_tab(url).open().click("Edit the data").click("Paint")
        app.drag(app.pixel("input", 0, 2), app.pixel("input", 1, 2))
        app.page.wait_for_url("**edited=*")
        n_points = app.read("stage.run.setup.labels.length")
        app.go_to("Learn")
        press(app.page, "Show me")
        shows(app.page, "You have done 1 of")
        page = with_glass(app)
        result = headline(page)
        app.select("Model", "Tuned blend")
        page.wait_for_url("**model=tuned*")
        start_fit(page)
    with serve(port=port):
        shows(page, "did not end, because the server stopped")
        assert headline(page) == result
        expect(page.get_by_role("combobox", name="Data")).to_have_value("glass.data")
        start_fit(page)
        press(page, "Cancel")
        page.goto(f"{url}learn")
        shows(page, "You have done 1 of")
        app.go_to("Your data")
        assert headline(page) == result
        app.go_to("Your work")
        page.get_by_role("link", name="Scene").click()
        app.until(f"stage.run.setup.labels.length === {n_points}")

        app.go_to("Your work")
        press(page, "Forget everything")
        press(page, "Yes, forget it")
        shows(page, "All your work is forgotten")
        app.go_to("Your data")
        shows(page, EXAMPLE)


def test_classroom_visitors_cannot_open_each_others_links(browser):
    with serve(CLASSROOM) as (_, url):
        apps = [App(browser.new_context(viewport=WINDOW).new_page(), url) for _ in range(2)]
        pages = [
            with_glass(app, name=name)
            for app, name in zip(apps, ("ada.data", "bo.data"), strict=True)
        ]
        result, links = headline(pages[0]), [page.url for page in pages]
        for page, link, name in zip(pages, links[::-1], ("bo.data", "ada.data"), strict=True):
            page.goto(link)
            shows(page, "names work that is not here")
            page.get_by_role("link", name="Your work").click()
            shows(page, "deleted 7 days after")
            assert name not in page.locator("body").inner_text().replace("\u2060", "")
            assert page.context.cookies()[0]["value"] not in " ".join(links)
        pages[0].goto(links[0])
        assert headline(pages[0]) == result
        for page in pages:
            page.context.close()


def test_a_model_or_a_scene_is_sent_to_its_own_place(app, tmp_path):
    page = with_glass(app, name="penguins.csv")
    headline(page)
    tab(page, "Use the model")
    model = download(page, "Model", tmp_path).read_bytes()
    upload(page, model, "new-file", "glass.polycode")
    press(page, "Open it on Your data")
    shows(page, "a model of 6 classes")
    shows(page, "This map was drawn when the model was fitted")
    tab(page, "The code")
    shows(page, "Each row is the code word")
    tab(page, "Predict a file")
    upload(page, GLASS, "new-file")
    page.wait_for_url("**new=*")
    page.reload()
    assert len(pd.read_csv(download(page, "Download these predictions", tmp_path))) == 214

    upload(page, (FIXTURES / "scene-v1.json").read_bytes())
    press(page, "Open the scene")
    expect(page).to_have_title("Playground · polycode")
    app.settle().part("file").set_input_files(
        {"name": "m", "mimeType": "text/plain", "buffer": model}
    )
    press(page, "Open it on Your data")
    shows(page, "a model of 6 classes")


def test_an_uploads_name_blocks_no_bundled_set(app):
    page = with_glass(app, name="penguins.csv")
    app.select("Data", "Penguins")
    shows(page, "penguins.csv has 344 rows")
    app.select("Data", "penguins.csv")
    shows(page, SIZE)


def test_a_comparison_outlasts_a_reload_and_its_csv_says_what_was_run(app, tmp_path):
    page = app.page
    page.goto(
        f"{app.url}your_data?tab=compare&model=trees&data=iris&folds=2&methods=forest_learned-code"
    )
    press(page, "Compare")
    page.wait_for_url("**runs=*")
    page.reload()
    shows(page, "The learned code used")
    # The button's place is there at once, while the button itself waits for its script.
    expect(page.locator(".st-key-methods-cancel")).to_have_count(0)
    # Once a later tab is forgotten, so is the job, which then has to come back from the disk.
    link = page.url
    app.open()
    page.goto("about:blank")
    app.until_forgotten(app.url)
    page.goto(link)
    table = pd.read_csv(download(page, "Download as CSV", tmp_path))
    assert (
        table[["data", "folds", "our learner"]].to_numpy().tolist()
        == [["iris.csv", 2, "Trees"]] * 4
    )
    page.get_by_role("button", name="Forest").click()
    shows(page, "These results are for earlier settings")


def test_a_description_and_a_typed_code_outlast_a_reload(app):
    page = app.page
    page.goto(f"{app.url}code_geometry?source=matrix")
    page.get_by_role("textbox", name="Type a matrix").fill("cat +-+-\ndog ++--\nfox -+-+")
    press(page, "Use this matrix")
    page.wait_for_url("**matrix=*")
    page.reload()
    shows(page, "fox")
    page.goto(f"{app.url}your_data?tab=add")
    upload(page, b"hood is like had and hud", "relations")
    page.wait_for_url("**described=*")
    page.reload()
    shows(page, "Each class is like those that are listed beside it")


def test_two_tabs_keep_their_own_files_and_both_forget(app, new_tab):
    first = with_glass(app, name="one.data")
    second = with_glass(new_tab(app.url), "?data=iris&model=linear&tab=data", name="two.data")
    first.reload()
    shows(first, "one.data has")
    app.go_to("Your work")
    expect(first.get_by_role("button", name="Forget", exact=True)).to_have_count(2)
    press(first, "Forget everything")
    press(first, "Yes, forget it")
    shows(first, "There is nothing here yet")
    app.go_to("Your data")
    shows(first, EXAMPLE)
    tab(second, "The table")
    shows(second, "forgotten in another tab")
    expect(second.get_by_role("combobox", name="Column to predict")).not_to_have_value("column 11")
