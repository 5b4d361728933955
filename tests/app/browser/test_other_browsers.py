"""A drag and a step in Firefox and in WebKit, enlarged for a presentation.

Playwright drives only its own builds of these. So Debian's are driven through the protocols that
they come with: WebDriver BiDi for Firefox, and classic WebDriver for WebKitGTK.
"""

import itertools
import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest
from websockets.sync.client import connect

from tests.app.browser.driver import IS_SETTLED, STAGE, eventually, free_port, wait_for_port

# Firefox would otherwise look up Mozilla's servers, for settings and updates.
OFFLINE = {"network.dns.disabled": True, "network.captive-portal-service.enabled": False}


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH.")
    return path


@contextmanager
def running(command, port, **environment):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, env=os.environ | environment, **quiet)
    try:
        wait_for_port(port, process)
        yield
    finally:
        family = [*psutil.Process(process.pid).children(recursive=True), process]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.terminate()
        process.wait()


def gesture(points):
    start, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
    down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
    return [{"type": "pointer", "id": "mouse", "actions": [start, down, *rest, up]}]


@contextmanager
def firefox(url, folder):
    port, numbers = free_port(), itertools.count()
    preferences = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in OFFLINE.items())
    (folder / "user.js").write_text("\n".join(preferences), encoding="utf-8")
    command = [program("firefox-esr", "firefox"), "--headless", "--profile", folder]
    with (
        running([*command, f"--remote-debugging-port={port}"], port, HOME=str(folder)),
        connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket,
    ):

        def ask(method, **params):
            socket.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
            answer = json.loads(socket.recv(timeout=90))
            assert answer["type"] == "success", answer
            return answer["result"]

        def evaluate(script):
            found = ask("script.evaluate", expression=script, target=tab, awaitPromise=False)
            assert found["type"] == "success", found
            return found["result"]["value"]

        ask("session.new", capabilities={})
        tab = {"context": ask("browsingContext.create", type="tab")["context"]}
        ask("browsingContext.setViewport", viewport={"width": 1440, "height": 900}, **tab)
        ask("browsingContext.navigate", url=url, wait="complete", **tab)
        yield evaluate, lambda *way: ask("input.performActions", actions=gesture(way), **tab)


@contextmanager
def webkit(url, folder):
    port, opener = free_port(), build_opener(ProxyHandler({}))
    screen = [program("xvfb-run"), "--auto-servernum", "--server-args=-screen 0 1600x1100x24"]

    def ask(path, **content):
        request = Request(f"http://127.0.0.1:{port}/session{path}", json.dumps(content).encode())
        with opener.open(request, timeout=90) as answer:
            return json.load(answer)["value"]

    with running([*screen, program("WebKitWebDriver"), f"--port={port}"], port, HOME=str(folder)):
        session = "/" + ask("", capabilities={})["sessionId"]
        ask(f"{session}/window/rect", x=0, y=0, width=1440, height=950)
        ask(f"{session}/url", url=url)
        yield (
            lambda script: ask(f"{session}/execute/sync", script=f"return {script}", args=[]),
            lambda *way: ask(f"{session}/actions", actions=gesture(way)),
        )


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_a_word_lands_under_the_pointer_and_a_step_is_taken(launch, url, tmp_path):
    with launch(f"{url}?present=true", tmp_path) as (evaluate, press_along):

        def read(expression):
            return json.loads(
                evaluate(f"JSON.stringify(((stage) => {expression})({STAGE}) ?? null)")
            )

        def until(condition):
            eventually(lambda: read(f"Boolean(stage?.frame && {IS_SETTLED} && {condition})"))

        def box(selector):
            return read(f"document.querySelector('{selector}').getBoundingClientRect()")

        def middle(selector):
            found = box(selector)
            return round(found["x"] + found["width"] / 2), round(found["y"] + found["height"] / 2)

        until("stage.frame.node.kind === 'embedding' && stage.plots.code.zoom > 1")
        x, y = middle("[data-part=word]")
        canvas, axes = box("[data-part=code] canvas"), read("stage.plots.code.axes")
        pixel = (axes["high"][0] - axes["low"][0]) / canvas["width"]
        before = read("stage.frame.code[0]")
        press_along((x, y), (x - 20, y + 10), (x - 60, y + 40))
        until("stage.run.branches.length === 2 && stage.frame.node.kind === 'embedding'")
        aimed = [before[0] - 60 * pixel, before[1] - 40 * pixel]
        assert read("stage.frame.code[0]") == pytest.approx(aimed, abs=2 * pixel)

        total = read("stage.frame.total")
        press_along(middle("[data-part=codeStep]"))
        until("stage.frame.node.kind === 'code'")
        assert read("stage.frame.total") < total
        painted = "stage.plots.input.canvas.getContext('2d').getImageData(0, 0, 300, 300).data"
        assert read(f"new Set({painted}).size") > 50


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_it_is_known_as_the_owners_browser(launch, url, tmp_path):
    with launch(f"{url}your_work", tmp_path) as (evaluate, _):
        eventually(lambda: "Your work is kept" in evaluate("document.body.innerText"))
        assert "Each of your browsers finds it" in evaluate("document.body.innerText")
