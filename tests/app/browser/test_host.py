"""What polycode/app/host assumes of Streamlit, and the channel's life in a real browser."""

import os
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.app.browser.driver import (
    FROM_CHECKOUT,
    PAGE_IS_SETTLED,
    ROOT,
    eventually,
    free_port,
    serve,
)
from tests.app.browser.relay import Relay

RERUN = "dispatchEvent(new Event('polycode-rerun'))"
CLICK = "document.querySelector('[data-testid=stButton] button').click()"


@pytest.fixture(scope="module")
def slow_url():
    script = Path(__file__).with_name("slow_page.py")
    command = (sys.executable, "-m", "streamlit", "run", str(script))
    with serve(command, PYTHONPATH=str(ROOT)) as (_, address):
        yield address


@pytest.fixture
def slow_page(new_tab, slow_url):
    page = new_tab(slow_url).page
    # The messenger fetches the views' script last, and so is ready by then.
    with page.expect_request("**/_polycode/*.js"):
        page.goto(slow_url)
    expect(page.get_by_text("1 runs")).to_be_visible()
    return page


@pytest.mark.parametrize("actions", [(CLICK, RERUN), (RERUN, CLICK)], ids=["first", "second"])
def test_a_click_in_the_same_instant_as_our_request_counts_once(slow_page, actions):
    slow_page.evaluate(f"[{', '.join(actions)}]")
    slow_page.wait_for_function(PAGE_IS_SETTLED)
    expect(slow_page.get_by_text("1 clicks")).to_be_visible()


def test_our_request_does_not_cut_short_the_run_of_a_click(slow_page):
    (gate := Path(os.environ["POLYCODE_HOME"], "gate")).touch()
    slow_page.evaluate(CLICK)
    eventually(gate.read_text)
    slow_page.evaluate(f"{RERUN}, new Promise(requestAnimationFrame)")
    gate.unlink()
    expect(slow_page.get_by_text("3 runs")).to_be_visible()
    expect(slow_page.get_by_text("1 clicks")).to_be_visible()


def test_a_view_outlasts_the_runs_of_its_page_and_ends_with_it(app):
    app.open().read("stage.root.toggleAttribute('data-first')")
    app.choose("Learner", "Linear").drag(app.centre("A"), app.pixel("code", 0.8, 0.8))
    expect(app.page.locator("[data-first]")).to_have_count(1)
    (socket,) = [one for one in app.sockets if "_polycode" in one.url]
    assert not socket.is_closed()
    with socket.expect_event("close"):
        app.go_to("Code geometry")


def test_the_page_is_built_as_our_styles_expect(app):
    page = app.open().page
    # Scripts take no room, and the stage knows the page that it has to fill.
    expect(page.locator(".st-key-script-messenger")).to_be_hidden()
    assert app.read("stage.root.closest('[data-pc-page]').getBoundingClientRect().top") == 0
    assert page.locator(".st-key-pages").bounding_box()["y"] < 10
    for scheme, is_dark in [("light", "false"), ("dark", "true")]:
        page.emulate_media(color_scheme=scheme)
        app.until(f"parseInt(stage.theme.background.slice(4)) < 128 === {is_dark}")
        colours = page.get_by_test_id("stApp").evaluate("(app) => getComputedStyle(app).color")
        assert app.read("stage.theme.text") == colours
    # The header lies over these, and lets their clicks through.
    page.get_by_text("Present").click()
    page.wait_for_url("**present=true")
    page.get_by_role("button", name="Main menu").click()
    expect(page.get_by_role("menu")).to_be_visible()


def test_no_script_of_the_page_can_read_the_cookie(app):
    assert "polycode" not in app.open().page.evaluate("document.cookie")
    assert any("polycode" in cookie["name"] for cookie in app.page.context.cookies())


@pytest.mark.parametrize("patience", [240, 4], ids=["the tab is kept", "the tab is forgotten"])
def test_edits_made_while_the_connection_is_cut_arrive_once(new_tab, patience):
    with serve((*FROM_CHECKOUT, f"--server.disconnectedSessionTTL={patience}")) as (_, url):
        relay = Relay(url)
        app = new_tab(relay.url).open().click("Edit the data")
        app.drag(app.centre("A"), app.pixel("code", 0.8, 0.8))
        word = app.node["code"][0]
        relay.cut()
        app.read("stage.command('pin', { label: 0 }), stage.command('add class')")
        expect(app.page.get_by_text("connection to the server is lost")).to_be_visible()
        if patience == 4:
            app.until_forgotten(url)
        relay.is_cut = False
        app.page.wait_for_url("**edited=*")
        node = app.settle().node
        assert (len(node["code"]), node["code"][0], node["pins"]) == (5, word, [0])
        expect(app.page.get_by_text("connection to the server is lost")).to_have_count(0)
        relay.listener.close()


def test_a_word_dropped_while_the_server_restarts_lands_there(new_tab):
    with serve(port=(port := free_port())) as (_, url):
        app = new_tab(url).open()
        app.drag(app.centre("A"), app.pixel("code", 0.8, 0.8), release=False)
        held = app.read("stage.frame.code")
    app.page.mouse.up()
    with serve(port=port):
        app.page.wait_for_url("**words=*")
        assert (app.settle().node["kind"], app.node["code"]) == ("embedding", held)


def test_an_expander_opens_at_once_for_a_visitor_who_wants_less_motion(app):
    app.page.goto(f"{app.url}code_geometry?source=design")
    folded = app.page.locator("details", has_text="Edit the numbers")
    expect(folded.get_by_test_id("stDataFrame")).to_be_attached()
    shown, whole = folded.evaluate(
        """async (details) => {
          details.querySelector("summary").click();
          while (!details.getAnimations().length) await new Promise(requestAnimationFrame);
          return [details.clientHeight, details.scrollHeight];
        }"""
    )
    assert shown == whole > 100


def test_the_app_works_under_a_base_path(new_tab):
    with serve((*FROM_CHECKOUT, "--server.baseUrlPath=course/polycode")) as (_, url):
        app = new_tab(f"{url}course/polycode/").open("", page="missing_class")
        assert app.node["kind"] == "stopped"
        app.go_to("Playground").until("!stage.run.setup.toy")
        app.settle().drag(app.centre("A"), app.pixel("code", 0.8, 0.8))
        assert (app.node["kind"], "/course/polycode/?" in app.page.url) == ("embedding", True)


def test_a_browser_that_keeps_no_cookie_still_gets_its_stage(new_tab, url):
    app = new_tab(url)

    def answer_with_no_cookie(route):
        app.page.context.clear_cookies()
        route.fulfill(body="ok")

    # The page has set it by the time that Streamlit asks this, and no socket is open yet.
    app.page.route("**/_stcore/health", answer_with_no_cookie)
    assert app.open().click("Learn the embedding").node["kind"] == "embedding"
    assert not any("polycode" in cookie["name"] for cookie in app.page.context.cookies())
    app.page.unroute_all()
