"""The size of the exported course, and how soon it draws from a folder in headless Chromium.

python -m benchmarks.website
"""

from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.report import header, row, timed
from polycode.cli.main import main as polycode
from tests.app.browser.driver import QUIET, STAGE, find_chromium

# Times are from the start of the navigation, and end with the frame after the picture's own.
WATCH = """window.drawn = (async () => {
  while (!(%s)) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() / 1000;
})();"""
PAGES = {
    "a page of one line": ("line.html", "document.querySelector('p')"),
    "the first exercise": ("index.html", "document.querySelector('.pc-bits td')"),
    "the first stage": ("index.html#lesson=2", f"{STAGE}?.frame"),
    "Figure 2": ("index.html#lesson=6", f"{STAGE}?.frame"),
}


def seconds_to_draw(browser: Browser, url: str, is_drawn: str) -> float:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.add_init_script(WATCH % is_drawn)
        page.goto(url)
        return page.evaluate("drawn")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        print(f"The export took {timed(polycode, ['export', '-o', name])[1]:.0f} s.")
        (folder / "line.html").write_text("<p>Ready</p>", encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        header("from a folder, in a new profile", "median", "slowest")
        for page, (path, is_drawn) in PAGES.items():
            url = f"{folder.as_uri()}/{path}"
            times = [seconds_to_draw(browser, url, is_drawn) for _ in range(7)]
            row(page, f"{np.median(times):.2f} s", f"{max(times):.2f} s")


if __name__ == "__main__":
    main()
