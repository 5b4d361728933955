import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import QUIET, App, find_chromium, serve


@pytest.fixture(scope="session")
def browser():
    path = find_chromium()
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Chromium is not on PATH or in $CHROMIUM."
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="session")
def url(browser):
    with serve() as (_, address):
        yield address


@pytest.fixture
def new_tab(browser):
    """Opens tabs, and afterwards checks that none had an error or asked another host."""
    context, apps = browser.new_context(viewport={"width": 1440, "height": 900}, has_touch=True), []

    def open_tab(address):
        apps.append(App(context.new_page(), address))
        return apps[-1]

    yield open_tab
    exceptions = sum(app.page.get_by_test_id("stException").count() for app in apps)
    context.close()
    assert exceptions == 0
    for app in apps:
        assert app.errors == []
        assert [r for r in app.requests if not r.startswith((app.url, "blob:", "data:"))] == []


@pytest.fixture
def app(new_tab, url):
    return new_tab(url)
