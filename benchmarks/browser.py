"""How fast the stages answer, measured in headless Chromium.

python -m benchmarks.browser
"""

from __future__ import annotations

import time

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.report import header, row
from tests.app.browser.driver import QUIET, App, find_chromium, serve

SCENES = {
    "300 rows, 4 classes": "data=blobs",
    "the same, with stumps": "data=blobs&learner=stumps",
    "5,000 rows, 4 classes": "data=blobs&rows=5000",
    "300 rows, 26 classes": "data=twelve&classes=26&distance=euclidean",
    "5,000 rows, 26 classes": "data=twelve&classes=26&distance=euclidean&rows=5000",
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
  const { channel } = document.querySelector(".pc-stage").stage;
  const answer = async () => { while (channel.waiting) await new Promise(requestAnimationFrame); };
  await answer();
  const began = performance.now();
  channel.post();
  await answer();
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

# The peer: Plotly redrawing the same rows in both spaces as ordinary traces, with no regions.
PLAIN_PLOTLY = """async (count) => {
  const { plotly } = document.querySelector(".pc-stage").stage;
  const place = (chart) => Object.assign(chart, { style: "position: fixed; top: 0; width: 650px" });
  const charts = [0, 1].map(() => place(document.body.appendChild(document.createElement("div"))));
  const random = (scale) => Array.from({ length: count }, () => scale * Math.random());
  const gaps = [];
  for (let i = 0, last = await new Promise(requestAnimationFrame); i < 15; i++) {
    for (const chart of charts) {
      const trace = { x: random(1), y: random(1), mode: "markers", marker: { size: random(10) } };
      plotly.react(chart, [trace], { xaxis: { range: [0, 1] }, yaxis: { range: [0, 1] } });
    }
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""


def new_tab(browser: Browser, url: str) -> App:
    return App(browser.new_page(viewport={"width": 1440, "height": 900}), url)


def median_frame(app: App, target: object, start: list[float], reach: list[float]) -> float:
    app.page.mouse.move(*start)
    app.page.mouse.down()
    return float(np.median(app.page.evaluate(FRAMES, [target, *start, *reach])))


def measure(app: App, query: str) -> list[str]:
    app.open(query).click("Embedding step")
    start, end = app.pixel("objective", 2, 0), app.pixel("objective", app.index, 0)
    curve = app.part("objective").locator(".pc-area").element_handle()
    scrub = median_frame(app, curve, [start[0], start[1] - 3], [end[0] - start[0], 0])
    app.page.mouse.up()
    app.click("Embedding step")

    drags, releases = [], []
    for name, reach in (("A", [30, -20]), ("B", [-25, 25]), ("C", [20, 30])):
        app.handle(name).focus()
        app.settle()
        drags.append(median_frame(app, app.handle(name).element_handle(), app.centre(name), reach))
        assert app.read("stage.frame.edited"), "The word was not picked up."
        began = time.perf_counter()
        app.page.mouse.up()
        app.settle()
        releases.append(time.perf_counter() - began)

    app.click("Reset").click("Play")
    began = time.perf_counter()
    app.click("Pause")
    pause = time.perf_counter() - began
    peer = np.median(app.page.evaluate(PLAIN_PLOTLY, app.read("stage.frame.margins.length")))
    frames = [f"{ms:.0f} ms" for ms in (np.median(drags), scrub, peer)]
    return [*frames, f"{np.median(releases):.2f} s", f"{pause:.2f} s"]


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
    header("scene", "a changed control", "a dropped centre", "Streamlit's rerun alone")
    for name, query in MISSING_SCENES.items():
        app = new_tab(browser, url).open(query, page="missing_class")
        controls, drops, reruns = [], [], []
        for turn, C in enumerate(["3", "0.3", "1", "3", "1"]):
            app.page.evaluate(CHANGE_TO_PICTURE)
            app.choose("Penalty for errors (C)", C)
            controls.append(app.page.evaluate("answered"))
            app.page.evaluate(CHANGE_TO_PICTURE)
            x, y = app.centre("B", "Centre of")
            app.drag([x, y], [x + 6 * (-1) ** turn, y])
            drops.append(app.page.evaluate("answered"))
            reruns.append(app.page.evaluate(ROUND_TRIP))
        row(name, *(f"{np.median(times):.2f} s" for times in (controls, drops, reruns)))
        app.page.close()


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        first = new_tab(browser, "")
        began = time.perf_counter()
        with serve() as (_, url):
            first.page.goto(url, wait_until="commit")
            for what, selector in (("rows and words", ".pc-handle[style]"), ("axes", ".xtick")):
                first.page.wait_for_function(f"document.querySelector('{selector}')")
                print(f"Launch to {what} drawn: {time.perf_counter() - began:.1f} s")
            first.page.close()
            header("scene", "drag frame", "scrub frame", "Plotly frame", "release", "pause")
            for name, query in SCENES.items():
                app = new_tab(browser, url)
                row(name, *measure(app, query))
                app.page.close()
            missing_class_page(browser, url)


if __name__ == "__main__":
    main()
