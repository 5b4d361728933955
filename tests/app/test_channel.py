"""The server's own routes and its cookie, on a real server and with no browser."""

import json
import os
import signal
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from polycode.app.host.cookie import COOKIE
from polycode.stage.session import FIRST_REQUEST
from tests.app.browser.driver import FROM_CHECKOUT, eventually, is_let_in, serve
from tests.app.visitor import Visitor, new_cookie, open_socket
from tests.workers.test_jobs import is_gone

SECRET = "0123456789abcdef" * 2
NAMED_ORIGIN = "https://teaching.example"


@pytest.fixture(scope="module")
def url():
    flags = ("--server.disconnectedSessionTTL=4", f"--server.corsAllowedOrigins={NAMED_ORIGIN}")
    with serve((*FROM_CHECKOUT, *flags)) as (_, address):
        yield address


@pytest.fixture
def visitor(url):
    with Visitor(url) as visitor:
        yield visitor.open("", "data=blobs&rows=40")


def get(url, path="", **headers):
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", f"/{path}", headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def cookies(url, path="", **headers):
    given = get(url, path, **headers).headers.get_all("set-cookie", [])
    return [cookie for cookie in given if cookie.startswith("polycode")]


@pytest.mark.parametrize("page", ["", "your_data"])
def test_the_first_response_sets_a_cookie_that_no_script_can_read(url, page):
    (first,), (second,) = cookies(url, page), cookies(url, page)
    assert {"HttpOnly", "SameSite=Lax"} <= {*first.split("; ")}
    assert "Secure" not in first
    assert first != second


def test_a_cookie_is_renewed_unless_it_is_not_ours(url):
    own = f"{COOKIE}-2={SECRET}"
    assert cookies(url, Cookie=own)[0].startswith(own)
    assert "etc" not in cookies(url, Cookie=f"{COOKIE}-2=../../etc")[0]
    assert cookies(url, **{"X-Forwarded-Proto": "https"})[0].endswith("; Secure")
    # Parallel requests for these would each start another visitor.
    assert cookies(url, "_stcore/health", Cookie=own) == []
    assert len(cookies(url, "_stcore/health")) == 1


def test_no_new_cookie_replaces_one_that_has_work(url):
    """Two first tabs each get one, and so does a form on another site."""
    first, second = new_cookie(url), new_cookie(url)
    kept, dropped = cookies(url, Cookie=f"{first}; {second}")
    assert kept.startswith(f"{first};")
    assert dropped.startswith(f"{second.partition('=')[0]}=; Max-Age=0")
    released = f"polycode-visitor={SECRET}"
    assert cookies(url, Cookie=f"{first}; {released}")[0].startswith(f"{released};")


def test_only_its_own_visitor_reaches_a_stage(url, visitor):
    path = visitor.views[0]["channel"]
    assert is_let_in(url, path, visitor.cookie)
    assert not is_let_in(url, path, new_cookie(url))
    assert not is_let_in(url, path, "")
    assert not is_let_in(url, "_polycode/unknown", visitor.cookie)


def test_only_our_own_pages_and_named_origins_open_a_socket(url, visitor):
    for path in (visitor.views[0]["channel"], "_stcore/stream"):
        for origin in (url.rstrip("/"), NAMED_ORIGIN):
            assert is_let_in(url, path, visitor.cookie, origin)
        for origin in ("https://elsewhere.example", "http://127.0.0.1:1", "null"):
            assert not is_let_in(url, path, visitor.cookie, origin)


def test_a_request_that_is_repeated_after_a_lost_connection_is_obeyed_once(url, visitor):
    def send(name, *commands):
        with open_socket(url, visitor.views[0]["channel"], visitor.cookie) as socket:
            socket.send(json.dumps({"id": name, "request": FIRST_REQUEST | {"commands": commands}}))
            return json.loads(socket.recv())

    adding = {"type": "add class", "branch": None, "node": None, "solve": False}
    first = send("a", adding)
    assert (first["rerun"], send("a", adding)) == (True, first)
    assert "polycode itself" in send("b", {"type": "move"})["error"]
    # Neither a lasting error nor a request that was held up may go round again.
    assert (send("b again", {"type": "move"})["rerun"], send("a", adding)) == (False, {})
    last = send("c")
    assert (len(last["reply"]["setup"]["classes"]), last["rerun"]) == (5, False)


def test_an_edit_outlasts_a_change_of_page_that_overtakes_it(visitor):
    pinning = {"type": "pin", "label": 2, "branch": None, "node": None, "solve": False}
    visitor.ask(visitor.views[0], FIRST_REQUEST | {"commands": [pinning]})
    links = visitor.open("code_geometry").all("page_link")
    assert "pins=2" in next(link.query_string for link in links if link.label == "Playground")


def test_the_script_is_served_only_under_the_name_of_its_content(url, visitor):
    script = get(url, visitor.views[0]["script"])
    assert (script.status, "immutable" in script.headers["cache-control"]) == (200, True)
    assert get(url, "_polycode/earlier.js").status == 404


@pytest.mark.slow
def test_a_closed_tab_is_forgotten_although_its_stage_is_being_answered(url):
    def is_refused():
        try:
            for _ in range(50):
                visitor.ask(view, FIRST_REQUEST | {"view": first["view"], "solve": True})
        except ConnectionClosed:
            return True

    with Visitor(url) as visitor:
        (view,) = visitor.open("", "data=blobs&rows=5000").views
        first = visitor.ask(view, FIRST_REQUEST)
        visitor.socket.close()
        eventually(is_refused)


@pytest.mark.slow
def test_a_closed_tab_is_forgotten_although_no_other_closes(url):
    with Visitor(url) as visitor:
        (view,) = visitor.open("").settle().views
        visitor.socket.close()
        eventually(lambda: not is_let_in(url, view["channel"], visitor.cookie))
        # The browser keeps an unanswered edit for its next channel.
        with pytest.raises(ConnectionClosed):
            visitor.ask(view, FIRST_REQUEST)


@pytest.mark.slow
def test_a_browser_is_opened_at_the_address_that_is_served(tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o700)
    command, opened = (*FROM_CHECKOUT, "--server.baseUrlPath=app"), tmp_path / "opened"
    with serve(command, BROWSER=str(browser), STREAMLIT_SERVER_HEADLESS="false") as (_, url):
        eventually(lambda: opened.exists() and opened.read_text() == f"{url}app/\n")


@pytest.mark.parametrize("way", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
@pytest.mark.slow
def test_a_running_fit_ends_with_the_server(way):
    with serve() as (server, url), Visitor(url) as visitor:
        visitor.open("your_data", "data=letter")

        def workers():
            return [one for one in psutil.Process(server.pid).children() if one.nice() > os.nice(0)]

        eventually(workers)
        running = workers()
        server.send_signal(way)
        server.wait(30)
    eventually(lambda: all(map(is_gone, running)), 20)
