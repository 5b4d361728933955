import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.app.browser.driver import FROM_CHECKOUT, QUIET, App, find_chromium, serve

WINDOW = {"width": 1440, "height": 900}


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
    # Forgetting closed tabs at once also cancels the fits that they left running.
    with serve((*FROM_CHECKOUT, "--server.disconnectedSessionTTL=4")) as (_, address):
        yield address


@pytest.fixture(scope="session")
def context(browser):
    return browser.new_context(viewport=WINDOW, has_touch=True)


@pytest.fixture
def new_tab(context):
    """Opens tabs, and afterwards checks that none had an error or asked another host.

    The first tab is kept for the next test, since a new one spends seconds compiling scripts.
    """
    apps = []

    def open_tab(address):
        page = context.new_page() if apps or not context.pages else context.pages[0]
        page.set_viewport_size(WINDOW)
        # Tests of the glide turn it on.
        page.emulate_media(color_scheme="light", reduced_motion="reduce")
        apps.append(App(page, address))
        return apps[-1]

    yield open_tab
    exceptions = sum(app.page.get_by_test_id("stException").count() for app in apps)
    for app in apps:
        app.leave()
    for page in context.pages[1:]:
        page.close()
    # This also gives up the fits that would go on without their tabs.
    for folder in ("work", "guests"):
        shutil.rmtree(Path(os.environ["POLYCODE_HOME"], folder), ignore_errors=True)
    assert exceptions == 0
    for app in apps:
        assert app.errors == []
        assert [r for r in app.requests if not r.startswith((app.url, "blob:", "data:"))] == []


@pytest.fixture
def app(new_tab, url):
    return new_tab(url)
