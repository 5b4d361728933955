"""The owner reaches their work in every way, and nobody else reaches it in any."""

import os
import re
import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from playwright.sync_api import expect

from polycode.storage.work_folder import digest
from tests.app.browser.conftest import WINDOW
from tests.app.browser.driver import PATIENCE_MS, App, free_port, serve
from tests.app.browser.relay import Relay
from tests.app.browser.test_lasting_work import shows, with_glass
from tests.app.test_serving import CLASSROOM
from tests.app.test_your_work import RELEASED
from tests.app.visitor import Visitor

OWNERS, GUESTS = "Each of your browsers finds it", "for this browser only"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """As release 0.1 left it, with a folder for each of three cookies."""
    home = tmp_path_factory.mktemp("released")
    for secret, fixture in RELEASED.items():
        shutil.copytree(fixture, home / "work" / digest(secret))
    return home


@pytest.fixture(scope="module")
def url(browser, home):
    with serve(POLYCODE_HOME=str(home)) as (_, address):
        yield address


@pytest.fixture
def new_page(browser):
    """Each is in a browser of its own, which has no cookies."""
    with ExitStack() as stack:

        def open_page():
            context = stack.enter_context(browser.new_context(viewport=WINDOW))
            context.set_default_timeout(PATIENCE_MS)
            return context.new_page()

        yield open_page


def item(page, name):
    """The page puts invisible marks into a user's text, so that none of it becomes a link."""
    return page.get_by_role("link", name=re.compile("\u2060?".join(map(re.escape, name))))


def has_the_work(page, address=""):
    if address:
        page.goto(f"{address}your_work")
    shows(page, OWNERS)
    expect(item(page, "mine.csv, fitted")).to_be_visible()


def has_nothing(page, address=""):
    if address:
        page.goto(f"{address}your_work")
    shows(page, GUESTS)
    shows(page, "There is nothing here yet")


def private_link(address, home):
    return f"{address}your_work?key={(home / 'work' / 'owner.key').read_text().strip()}"


def test_two_first_tabs_another_name_and_cleared_cookies_all_lead_to_the_same_work(url, new_page):
    first = new_page()
    second, other_name = first.context.new_page(), url.replace("127.0.0.1", "localhost")
    for page in (first, second):
        page.goto(f"{url}your_work", wait_until="commit")
    for page in (first, second):
        has_the_work(page)
    link = with_glass(App(second, url), name="new.data").url
    first.context.clear_cookies()
    first.goto(link.replace(url, other_name))
    shows(first, "new.data has")
    has_the_work(first, other_name)
    item(first, "mine.csv, fitted").click()
    shows(first, "mine.csv has")


def test_a_tab_whose_cookies_were_cleared_is_still_the_owners_after_a_restart(home, new_page):
    page, port = new_page(), free_port()
    with serve(port=port, POLYCODE_HOME=str(home)) as (_, url):
        app = App(page, url).open()
    page.context.clear_cookies()
    with serve(port=port, POLYCODE_HOME=str(home)):
        app.click("Learn the embedding").go_to("Your work")
        has_the_work(page)


def test_a_proxys_visitors_need_the_private_link(url, home, new_page):
    relay, owner, guest = Relay(url), new_page(), new_page()
    has_nothing(owner, relay.url)
    with_glass(App(owner, relay.url), name="before.data")
    owner.goto(private_link(relay.url, home))
    has_the_work(owner)
    expect(item(owner, "before.data")).to_be_visible()
    assert owner.url == f"{relay.url}your_work"
    guest.goto(f"{relay.url}your_work?key={'0' * 32}")
    has_nothing(guest)
    relay.listener.close()


def test_a_program_that_is_no_browser_is_a_guest(url):
    with Visitor(url) as visitor:
        assert "There is nothing here yet" in visitor.open("your_work").text


def test_another_sites_name_for_this_computer_leads_to_no_work(url, new_page):
    # Chromium itself takes any such name to this computer.
    has_nothing(new_page(), url.replace("127.0.0.1", "elsewhere.localhost"))


def test_another_sites_page_gets_no_work_by_a_frame_and_no_socket(url, new_page, tmp_path):
    (tmp_path / "index.html").write_text(f'<iframe src="{url}your_work" width=900 height=700>')
    files = partial(SimpleHTTPRequestHandler, directory=os.fspath(tmp_path))
    opens = """(address) => new Promise((tell) => Object.assign(
        new WebSocket(address, "streamlit"), { onopen: () => tell(true), onerror: () => tell(false) }))"""
    has_the_work(page := new_page(), url)
    assert page.evaluate(opens, stream := f"ws{url.removeprefix('http')}_stcore/stream")
    with HTTPServer(("127.0.0.1", 0), files) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://localhost:{site.server_port}/")
        has_nothing(page.frame_locator("iframe"))
        assert not page.evaluate(opens, stream)
        page.close()
        site.shutdown()


def test_a_classroom_serves_nobody_the_owners_work_and_what_they_do_there_comes_home(
    url, home, new_page
):
    has_the_work(page := new_page(), url)
    with serve(CLASSROOM, POLYCODE_HOME=str(home)) as (_, classroom):
        page.goto(private_link(classroom, home))
        has_nothing(page)
        with_glass(App(page, classroom), name="in-class.data")
        shows(page, "keeps your work for 7 days")
        with_glass(App(new_page(), classroom), name="students.data")
    has_the_work(page, url)
    expect(item(page, "in-class.data")).to_be_visible()
    expect(item(page, "students.data")).to_have_count(0)
