"""Real servers, with visitors that need no browser: first requests, and a classroom."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from polycode.app.shell.page import PAGES
from polycode.cli import classroom
from tests.app.browser.driver import eventually, serve
from tests.app.visitor import Student, Visitor

CLASSROOM = (sys.executable, "-m", "polycode", "app", "--classroom", "--server.address=127.0.0.1")


@pytest.mark.parametrize("title", PAGES)
@pytest.mark.slow
def test_any_page_can_be_the_first_request(title):
    path = PAGES[title].stem.replace("playground", "")
    with serve() as (_, url), Visitor(url) as visitor:
        links = [link.label for link in visitor.open(path, "present=true").all("page_link")]
        onward = [":primary[**Try it on real data →**]"] * (title == "Missing class")
        assert links == [name for name in PAGES if name != title] + onward
        assert "present=true" in visitor.query
        assert len(visitor.all("bidi_component")) > 1 or visitor.all("button")


@pytest.mark.slow
def test_a_class_shares_nothing_but_a_queue_which_those_who_leave_give_up():
    with serve((*CLASSROOM, "--server.disconnectedSessionTTL=4")) as (_, url), ExitStack() as stack:
        busy, idle, *fitters = (stack.enter_context(Student(url)) for _ in range(5))
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda one: one.learn("lesson=7&part=2"), (busy, idle)))
        assert "The cost went" in busy.predict(2).show_me().finding
        assert (idle.learn("lesson=7&part=2").attempts, idle.finding) == ({}, "")
        assert idle.show_me().finding == busy.finding
        assert [one.go_on().attempts["Jointly"]["prediction"] for one in (busy, idle)] == [2, None]

        for fitter in fitters:
            fitter.open("your_data", "tab=compare").press("Compare")
        # The workers' warming up, which the page began, is ahead of all three at first.
        eventually(lambda: "number 2 in the queue" in fitters[-1].poll().text)
        fitters[1].press("Cancel")
        fitters[0].socket.close()
        deadline = time.monotonic() + 15
        while "Finished" not in fitters[-1].poll().text:
            assert time.monotonic() < deadline


def test_a_classroom_listens_everywhere_and_asks_nobody_for_its_address(capsys):
    flags = dict(flag.split("=") for flag in classroom.classroom_flags([]))
    own = {entry.address for entries in psutil.net_if_addrs().values() for entry in entries}
    assert flags["--server.address"] == "0.0.0.0"
    assert flags["--browser.serverAddress"] in own - {"127.0.0.1"} | {"localhost"}
    assert "no login" in capsys.readouterr().out


def test_the_first_picture_waits_for_no_large_library():
    script = """
import sys
import app
from polycode.app.playground.page import solved_opening
solved_opening()
print(*sys.modules)"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, text=True)
    large = {"pandas", "sklearn", "cvxpy", "pydantic", "scipy.sparse", "scipy.linalg", "loky"}
    assert large & {*ran.stdout.split()} == set()
