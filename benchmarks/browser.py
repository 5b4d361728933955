"""How fast the app starts and the stages answer, measured in headless Chromium.

python -m benchmarks.browser [EARLIER_CHECKOUT]

With another checkout, that version is measured in the same run.
"""

from __future__ import annotations

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright
from scipy.spatial import KDTree

from benchmarks.report import header, row
from polycode import CodeMap
from polycode.stage.export import map_page
from polycode.stage.map_wire import code_map_message
from tests.app.browser.driver import QUIET, ROOT, App, find_chromium, serve

SCENES = {
    "spirals": "data=spirals",
    "300 points, 4 classes": "data=blobs",
    "the same, with stumps": "data=blobs&learner=stumps",
    "5,000 points, 4 classes": "data=blobs&rows=5000",
    "300 points, 26 classes": "data=twelve&classes=26&distance=euclidean",
    "5,000 points, 26 classes": "data=twelve&classes=26&distance=euclidean&rows=5000",
}
HELD_SCENES = {
    "the opening scene": "data=nine",
    "the same, with 2,400 points": "data=nine&rows=2400",
    "300 points, 4 classes, bumps": "data=blobs",
    "spirals": "data=spirals",
}
MISSING_SCENES = {
    "Figure 2": "",
    "the same, with ridges": "learner=ridges",
    "the same, with stumps": "learner=stumps",
    "the same, with trees": "learner=trees",
    "the 3 × 3 grid": "layout=grid",
}

# The peer: a request that the server answers with no work.
ROUND_TRIP = """async () => {
  const { stage } = document.querySelector(".pc-stage");
  const request = { commands: [], view: stage.run.view, have: stage.run.newest, solve: false };
  const began = performance.now();
  await stage.ask({ ...request, branch: stage.player.branch.id, node: stage.player.node.id });
  return (performance.now() - began) / 1000;
}"""

# One pointer move for each animation frame, so the gaps between frames include all drawing.
FRAMES = """async ([target, x, y, dx, dy]) => {
  const gaps = [];
  for (let i = 0, last = await new Promise(requestAnimationFrame); i < 60; i++) {
    const swing = Math.abs((i % 20) - 10) / 10;
    const at = { pointerId: 1, clientX: x + dx * swing, clientY: y + dy * swing, buttons: 1 };
    target.dispatchEvent(new PointerEvent("pointermove", at));
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""

# Back and forth between two steps, so that the pictures are always on their way.
GLIDE = """async () => {
  const { player } = document.querySelector(".pc-stage").stage;
  const [gaps, end] = [[], player.index];
  for (let i = 0, last = await new Promise(requestAnimationFrame); i < 60; i++) {
    if (i % 8 === 0) player.jump(i % 16 ? end : 2);
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  player.jump(end);
  return gaps;
}"""

# From letting go until the frames that first show a step of the solver, and the solved embedding.
RELEASE = """() => {
  const { stage } = document.querySelector(".pc-stage");
  const before = stage.player.node;
  let released;
  document.addEventListener("pointerup", () => (released = performance.now()), true);
  const shown = async (isWanted) => {
    while (stage.frame.node === before || !isWanted(stage.frame.node.kind))
      await new Promise(requestAnimationFrame);
    // This comes once the frame has been painted.
    await new Promise((painted) => setTimeout(painted));
    return (performance.now() - released) / 1000;
  };
  const kinds = [(kind) => kind !== "start", (kind) => kind === "embedding"];
  window.answered = Promise.all(kinds.map(shown));
}"""

# The word circles for three seconds. Only the embeddings that reach the screen are counted.
HOLD = """async ([target, x, y]) => {
  const { stage } = document.querySelector(".pc-stage");
  const [gaps, drawn] = [[], new Set()];
  const began = await new Promise(requestAnimationFrame);
  let last = began;
  while (last - began < 3000) {
    const angle = (last - began) / 300;
    const [clientX, clientY] = [x + 60 * Math.sin(angle), y + 60 * (1 - Math.cos(angle))];
    const at = { pointerId: 1, clientX, clientY, buttons: 1 };
    target.dispatchEvent(new PointerEvent("pointermove", at));
    const now = await new Promise(requestAnimationFrame);
    if (stage.frame.node.edit === "held") drawn.add(stage.frame.node);
    gaps.push(now - last);
    last = now;
  }
  return [(1000 * drawn.size) / (last - began), gaps];
}"""

FIRST_PICTURE = "document.querySelector('.pc-stage')?.stage.frame?.node.kind === 'embedding'"
PRIVATE = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
ONE_LINE = "import streamlit as st; st.write('Ready')"


def new_tab(browser: Browser, url: str) -> App:
    return App(browser.new_page(viewport={"width": 1440, "height": 900}), url)


def median_frame(app: App, target: object, start: list[float], reach: list[float]) -> float:
    app.page.mouse.move(*start)
    app.page.mouse.down()
    return float(np.median(app.page.evaluate(FRAMES, [target, *start, *reach])))


def measure(app: App, query: str) -> list[str]:
    app.open(query).page.keyboard.press("e")
    app.until("stage.frame.node.kind === 'embedding'")
    glide = np.median(app.settle().page.evaluate(GLIDE))
    solved = app.settle().index
    curve = app.part("objective").locator(".pc-area")
    box = curve.bounding_box()
    start = [box["x"] + 0.15 * box["width"], box["y"] + box["height"] - 3]
    scrub = median_frame(app, curve.element_handle(), start, [0.3 * box["width"], 0])
    app.page.mouse.up()
    app.read(f"stage.player.jump({solved})")

    drags, releases = [], []
    for name, reach in (("A", [30, -20]), ("B", [-25, 25]), ("C", [20, 30])):
        app.handle(name).focus()
        # Steps that are solved in advance would be timed along with the drag.
        app.settle().until("!stage.player.wanted && !stage.isAsking && !stage.channel?.waiting")
        # The word goes as far in code space whatever the version's zoom.
        x, y = app.centre(name)
        unit = app.read("stage.plots.code.scale.x(0.01) - stage.plots.code.scale.x(0)")
        way = [unit * part for part in reach]
        drags.append(median_frame(app, app.handle(name).element_handle(), [x, y], way))
        assert app.read("stage.frame.edited"), "The word was not picked up."
        app.page.evaluate(RELEASE)
        app.page.mouse.up()
        releases.append(app.page.evaluate("answered"))
    frames = (f"{milliseconds:.0f} ms" for milliseconds in (np.median(drags), scrub, glide))
    return [*frames, *(f"{seconds:.2f} s" for seconds in np.median(releases, axis=0))]


def hold(app: App, follows: bool) -> tuple[float, list[float]]:
    with app.menu("view"):
        app.part("resolve").set_checked(follows)
    app.until("!stage.player.wanted && !stage.isAsking")
    app.page.mouse.move(*(start := app.centre("A")))
    app.page.mouse.down()
    rate, gaps = app.page.evaluate(HOLD, [app.handle("A").element_handle(), *start])
    app.page.mouse.up()
    app.settle().click("Undo")
    return rate, gaps


def held_word(browser: Browser, url: str) -> None:
    """The peer is the same drag while f stays as it is."""
    header("a held word", "embeddings a second", "frame", "95th percentile", "frame, f fixed")
    for name, query in HELD_SCENES.items():
        app = new_tab(browser, url).open(query).click("Run to end")
        (rate, gaps), (_, still) = hold(app, follows=True), hold(app, follows=False)
        frames = np.median(gaps), np.percentile(gaps, 95), np.median(still)
        row(name, f"{rate:.0f}", *(f"{milliseconds:.0f} ms" for milliseconds in frames))
        app.page.close()


# From the event that changes a control until the frame that shows the solved run.
CHANGE_TO_PICTURE = """() => {
  const { stage } = document.querySelector(".pc-stage");
  const { view } = stage.run;
  let changed;
  const note = () => (changed = performance.now());
  for (const type of ["pointerup", "keydown"]) document.addEventListener(type, note, true);
  window.answered = (async () => {
    const solved = ({ setup, node }) => setup === stage.run.setup && node.kind === "stopped";
    while (stage.run.view === view || !solved(stage.frame))
      await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return (performance.now() - changed) / 1000;
  })();
}"""


def missing_class_page(browser: Browser, url: str) -> None:
    header("scene", "a changed control", "a dropped centre", "an empty request")
    for name, query in MISSING_SCENES.items():
        app = new_tab(browser, url).open(query, page="missing_class")
        controls, drops, trips = [], [], []
        for turn, C in enumerate(["3", "0.3", "1", "3", "1"]):
            app.page.evaluate(CHANGE_TO_PICTURE)
            app.choose("Penalty for errors (C)", C)
            controls.append(app.page.evaluate("answered"))
            app.page.evaluate(CHANGE_TO_PICTURE)
            x, y = app.centre("B", "Centre of")
            app.drag([x, y], [x + 6 * (-1) ** turn, y])
            drops.append(app.page.evaluate("answered"))
            trips.append(app.page.evaluate(ROUND_TRIP))
        row(name, *(f"{np.median(times):.3f} s" for times in (controls, drops, trips)))
        app.page.close()


def first_result(browser: Browser, url: str) -> None:
    """The peer is the whole result. The visitor reads The table for 15 seconds first."""
    header("Fit on Your data", "first map and estimate", "whole result")
    for name in ("glass", "soybean", "digits"):
        page = new_tab(browser, url).page
        page.goto(f"{url}your_data?data={name}&tab=data")
        page.get_by_text("The first rows").wait_for(timeout=60_000)
        page.wait_for_timeout(15_000)
        began = time.perf_counter()
        page.get_by_role("tab", name="The map").click()
        page.wait_for_function("document.querySelector('.pc-map')?.classMap.pictures.map")
        first = time.perf_counter() - began
        page.get_by_text("A random forest has").wait_for(timeout=180_000)
        row(name, f"{first:.1f} s", f"{time.perf_counter() - began:.0f} s")
        page.close()


# One turn of the wheel for each animation frame: in to `most` times, and out again.
ZOOM = """async ([part, most]) => {
  const { area } = document.querySelector(".pc-map").classMap.plots[part];
  area.scrollIntoView();
  const { x, y, width, height } = area.getBoundingClientRect();
  const [gaps, at] = [[], { clientX: x + width / 2, clientY: y + height / 2, ctrlKey: true }];
  for (let i = 0, last = await new Promise(requestAnimationFrame); i < 120; i++) {
    const deltaY = ((i < 60 ? -100 : 100) * Math.log(most)) / 60;
    area.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY }));
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""


def atlas(browser: Browser) -> None:
    """The peer is the same wheel on a map of ten classes. Both have 50 rows a class."""
    header("zooming", "frame", "95th percentile", "ratio to ten classes")
    rng, peers = np.random.default_rng(0), dict[str, float]()
    for k in (10, 1000):
        # Three rows in ten go to a class nearby, in one of 40 crowds.
        places = rng.normal(size=(40, 6))[np.arange(k) % 40] + rng.normal(0, 0.4, (k, 6))
        labels, nearest = np.arange(50 * k) % k, KDTree(places).query(places, min(k, 60))[1]
        ranks = np.minimum(rng.zipf(1.5, len(labels)), nearest.shape[1] - 1)
        predicted = nearest[labels, ranks * (rng.random(len(labels)) < 0.3)]
        names = [f"class number {c}" for c in range(k)]
        chart = code_map_message(CodeMap.from_predictions(labels, predicted, names))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_content(map_page(chart, "Many classes", ""))
        page.wait_for_function("document.querySelector('.pc-map')?.classMap.pictures.map")
        for part, name in (("map", "the map"), ("confusion", "the matrix")):
            gaps = page.evaluate(ZOOM, [part, 25])
            frame, slow = np.percentile(gaps, [50, 95])
            ratio = frame / peers.setdefault(part, frame)
            row(f"{name}, {k:,} classes", f"{frame:.0f} ms", f"{slow:.0f} ms", f"{ratio:.1f}")
        page.close()


def command_for(script: Path) -> tuple[str, ...]:
    return (sys.executable, "-m", "streamlit", "run", str(script), *PRIVATE)


def launch_seconds(browser: Browser, script: Path, is_ready: str) -> float:
    """From starting the server until a new browser profile shows the page."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page, began = context.new_page(), time.perf_counter()
        with serve(command_for(script), script.parent) as (_, url):
            page.goto(url, wait_until="commit")
            page.wait_for_function(is_ready)
            return time.perf_counter() - began


def launches(browser: Browser, versions: dict[str, Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (peer := Path(folder, "one_line.py")).write_text(ONE_LINE, encoding="utf-8")
        pages = {"a one-line page": (peer, "document.body?.innerText.includes('Ready')")}
        pages |= {name: (root / "app.py", FIRST_PICTURE) for name, root in versions.items()}
        times = [[launch_seconds(browser, *page) for page in pages.values()] for _ in range(7)]
    header("launch to a complete picture", "median", "quickest", "slowest")
    for name, own in zip(pages, np.transpose(times), strict=True):
        row(name, *(f"{of(own):.2f} s" for of in (np.median, np.min, np.max)))


def main() -> None:
    versions = {"this version": ROOT}
    if len(sys.argv) > 1:
        versions["the earlier version"] = Path(sys.argv[1]).resolve()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        launches(browser, versions)
        for version, root in versions.items():
            with serve(command_for(root / "app.py"), root) as (_, url):
                header(version, "drag frame", "scrub frame", "glide frame", "first step", "solved")
                for name, query in SCENES.items():
                    app = new_tab(browser, url)
                    row(name, *measure(app, query))
                    app.page.close()
                if root == ROOT:
                    held_word(browser, url)
                    missing_class_page(browser, url)
                    first_result(browser, url)
                    atlas(browser)


if __name__ == "__main__":
    main()
