"""Starts the app and drives it in Chromium. The browser benchmark uses this too."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

ROOT = Path(__file__).resolve().parents[3]
FROM_CHECKOUT = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"))
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
]
STAGE = "document.querySelector('.pc-stage:not(.pc-plain)')?.stage"
# Streamlit's page has followed the last edit, and has finished its run.
PAGE_IS_SETTLED = """!document.querySelector(
    '[data-pc-stale], [data-testid=stApp]:not([data-test-script-state=notRunning])')"""
IS_SETTLED = f"""!stage.unanswered.length && !stage.player.goal && !stage.pending && !stage.handBusy
    && {PAGE_IS_SETTLED}"""

# Only a failure depends on this, so it is ample for the longest fit on a busy machine.
PATIENCE_MS = 180_000
expect.set_options(timeout=PATIENCE_MS)


def find_chromium():
    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, filter(None, names))), None)


@contextlib.contextmanager
def serve(command=FROM_CHECKOUT, cwd=ROOT, port=None, **environment):
    """Yield the server's process and URL once it listens."""
    port = port or free_port()
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | environment
    process = subprocess.Popen(
        [*command, f"--server.port={port}"], cwd=cwd, env=environment, stdout=subprocess.DEVNULL
    )
    try:
        wait_for_port(port, process)
        yield process, f"http://127.0.0.1:{port}/"
    finally:
        process.kill()
        process.wait()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=PATIENCE_MS / 1000):
    """For a state outside the page. Give `seconds` if it would come by itself later."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait_for_port(port, process):
    eventually(lambda: _listens(port) or process.poll() is not None)
    assert process.poll() is None, f"{process.args[0]} did not start."


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_let_in(url, path, cookie, origin=None):
    address = f"ws{url.removeprefix('http')}{path}"
    try:
        with connect(address, origin=origin, additional_headers={"Cookie": cookie}, proxy=None):
            return True
    except InvalidStatus:
        return False


class App:
    """One tab. It records script errors and every address that the page asks for."""

    def __init__(self, page, url):
        self.page, self.url = page, url
        page.set_default_timeout(PATIENCE_MS)
        self.errors, self.requests, self.sockets = [], [], []
        self._listeners = {
            "pageerror": lambda error: self.errors.append(error.stack),
            "request": lambda request: self.requests.append(request.url),
            "websocket": lambda socket: self.sockets.append(socket),
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)

    def leave(self):
        """Leave nothing behind for the next user of this tab."""
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        if self.page.url.startswith("http"):
            self.page.evaluate("localStorage.clear(), sessionStorage.clear()")
            self.page.evaluate("location.href = 'about:blank'")
            self.page.wait_for_url("about:blank")
        self.page.context.clear_cookies()

    def open(self, query="data=blobs", page=""):
        self.page.goto(self.url + page + (f"?{query}" if query else ""))
        expect(self.part("status")).to_contain_text("Step")
        return self.settle()

    def until_forgotten(self, url):
        """Until the server at `url` has let go of this tab, whose first page had a stage."""
        name = next(one.url.rpartition("/")[2] for one in self.sockets if "_polycode" in one.url)
        cookie = "; ".join(f"{one['name']}={one['value']}" for one in self.page.context.cookies())
        eventually(lambda: not is_let_in(url, f"_polycode/{name}", cookie))

    def go_to(self, page):
        self.page.get_by_role("link", name=page).click()
        expect(self.page).to_have_title(f"{page} · polycode")
        return self

    def part(self, name):
        return self.page.locator(f"[data-part={name}]")

    def read(self, expression):
        return self.page.evaluate(f"(() => {{ const stage = {STAGE}; return {expression}; }})()")

    def until(self, condition):
        script = f"() => {{ const stage = {STAGE}; return stage?.frame && ({condition}); }}"
        self.page.wait_for_function(script)

    def settle(self):
        """Wait until every edit is answered and drawn."""
        self.until(IS_SETTLED)
        return self

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self.settle()

    def select(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(option)
        self.page.get_by_role("option", name=option, exact=True).click()

    def choose(self, label, option):
        """Select, and wait for the stage's new run."""
        view = self.read("stage.run.view")
        self.select(label, option)
        self.until(f"stage.run.view !== '{view}'")
        return self.settle()

    def choose_more(self, label, option):
        """Likewise, for a setting that is under More."""
        self.page.get_by_role("button", name="More").first.click()
        self.choose(label, option)
        self.page.get_by_role("heading", name="The data").click()
        expect(self.page.get_by_test_id("stPopoverBody")).to_be_hidden()
        return self.settle()

    def handle(self, name, kind="Code word"):
        return self.page.get_by_role("button", name=f"{kind} {name}", exact=True)

    def pixel(self, plot, x, y):
        """Where a point lies on the page, going by the ends of the axes that were drawn."""
        (left, bottom), (right, top) = self.read(
            f"[stage.plots.{plot}.axes.low, stage.plots.{plot}.axes.high]"
        )
        box = self.part(plot).locator("canvas").first.bounding_box()
        return [
            box["x"] + box["width"] * (x - left) / (right - left),
            box["y"] + box["height"] * (top - y) / (top - bottom),
        ]

    def on_timeline(self, step, branch=None):
        """The pixel of a step of the branch on show, or of the branch in that place in the list."""
        chosen = "stage.player.branch.id" if branch is None else f"stage.run.branches[{branch}].id"
        return self.pixel(
            "objective",
            *self.read(
                f"""stage.pictures.objective.curves.filter(({{ branch }}) => branch.id === {chosen})
                .flatMap(({{ branch, places }}) => [places.at({step}), stage.pictures.objective.heightOf(branch.path.at({step}).total)])"""
            ),
        )

    @contextlib.contextmanager
    def menu(self, name):
        self.part(name).locator("summary").click()
        yield
        self.page.keyboard.press("Escape")
        self.settle()

    def type_into(self, word, part, text):
        """Into the card that opens when a word is clicked."""
        if not self.part("wordCard").is_visible():
            self.handle(word).click()
        self.part(part).select_text()
        self.part(part).press_sequentially(text)
        self.part(part).press("Enter")
        return self.settle()

    def upload(self, name, content):
        self.select("Data", "Upload a file…")
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)

    def centre(self, name, kind="Code word"):
        box = self.handle(name, kind).bounding_box()
        return [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        if release:
            self.page.mouse.up()
            self.settle()
        else:
            self.until("!stage.pending")

    def download(self, item, folder):
        """From the Share menu, or from the dialog of a figure if that is open."""
        if not self.part("figureView").is_visible():
            self.part("share").locator("summary").click()
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=item).click()
        path = Path(folder) / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def open_figure(self):
        return self.click("Figure").until_drawn()

    def until_drawn(self):
        expect(self.part("figureView")).to_have_attribute("aria-busy", "false")
        return self

    @property
    def node(self):
        return self.read(
            "(({ kind, code, total, pins, reason }) => ({ kind, code, total, pins, reason }))(stage.frame.node)"
        )

    @property
    def index(self):
        return self.read("stage.player.index")
