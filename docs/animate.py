"""Records the docs' pictures from the real app: python -m docs.animate"""

from __future__ import annotations

import io
import sysconfig
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import Page, sync_playwright
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from polycode.cli.main import main as run_command
from tests.app.browser.driver import QUIET, App, find_chromium, serve
from tests.app.browser.test_jupyter import Widget, jupyter_lab, run_all_cells

WINDOW, WIDTH = {"width": 1280, "height": 800}, 960
FRAME_MS = 100


def record(app: App) -> list[tuple[Image.Image, int]]:
    """Frames with their milliseconds: the words find their places, and then one is dragged."""
    frames, page = [], app.page

    def keep(milliseconds: int = FRAME_MS) -> None:
        page.clock.run_for(FRAME_MS)
        image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        height = WIDTH * image.height // image.width
        frames.append((image.resize((WIDTH, height), Image.Resampling.LANCZOS), milliseconds))

    app.open("").until("stage.player.branch.done")
    start = app.part("play").bounding_box()
    # The page's time passes only between pictures, however long they take.
    page.clock.install(time=0)
    page.clock.pause_at(60)
    keep(1800)
    page.mouse.click(start["x"] + 20, start["y"] + 20)
    while not app.read("stage.player.atEnd"):
        keep()
    page.clock.run_for(1000)
    keep(2000)
    word, way = np.array(app.centre("E")), np.subtract(app.centre("C"), app.centre("D"))
    page.mouse.move(*word)
    page.mouse.down()
    for turn in np.linspace(0, 2 * np.pi, 24)[1:]:
        page.mouse.move(*word + 0.22 * way * np.sin(turn))
        app.until("!stage.isAsking")
        keep()
    keep(1200)
    page.mouse.up()
    return frames


def photograph(page: Page, name: str, selector: str = "") -> None:
    page.mouse.move(0, 0)
    page.wait_for_timeout(2000)
    shot = (page.locator(selector) if selector else page).screenshot()
    image = Image.open(io.BytesIO(shot)).convert("RGB")
    image.save(Path(__file__).with_name(name), optimize=True)


def photograph_pages(app: App) -> None:
    page, cancel = app.page, app.page.get_by_role("button", name="Cancel")
    page.goto(f"{app.url}your_data?tab=add")
    page.get_by_text("would help most").wait_for(timeout=120_000)
    cancel.wait_for(state="hidden", timeout=120_000)
    photograph(page, "missing-class.png")

    page.goto(f"{app.url}your_data?data=digits")
    page.get_by_text("A random forest has").wait_for(timeout=300_000)
    cancel.wait_for(state="hidden", timeout=120_000)
    photograph(page, "map.png")

    page.goto(f"{app.url}learn?show=demonstration&slide=4&present=true")
    app.settle()
    photograph(page, "lesson.png")


def module_predictions() -> pd.DataFrame:
    """A text classifier guesses which module of Python's library twelve lines of code are from."""
    pieces = []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py")):
        lines = path.read_text(encoding="utf-8").splitlines()
        starts = range(0, len(lines) - 12, 12) if len(lines) > 300 else []
        pieces += [(path.stem, "\n".join(lines[at : at + 12])) for at in starts[:120]]
    table = pd.DataFrame(pieces, columns=["label", "code"])
    model = make_pipeline(TfidfVectorizer(min_df=3, sublinear_tf=True), RidgeClassifier())
    return table.assign(predicted=cross_val_predict(model, table["code"], table["label"], cv=3))


def photograph_atlas(page: Page) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table, output = Path(folder, "predictions.csv"), Path(folder, "map.html")
        module_predictions().to_csv(table, index=False)
        run_command(["map", str(table), "-o", str(output)])
        page.goto(output.as_uri())
        photograph(page, "atlas.png", ".pc-map-top")


def photograph_notebook(page: Page) -> None:
    cell = """import polycode
from polycode.datasets import load_table

polycode.explore(*load_table("penguins"))"""
    page.set_viewport_size({"width": 1560, "height": 1100})
    with tempfile.TemporaryDirectory() as folder, jupyter_lab(Path(folder), [cell]) as url:
        run_all_cells(page, url)
        Widget(page, 0).read("true")
        photograph(page, "notebook.png", ".jp-CodeCell >> nth=0")


def main() -> None:
    with serve() as (_, url), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        moving = browser.new_page(viewport=WINDOW)
        images, durations = zip(*record(App(moving, url)), strict=True)
        page = browser.new_page(viewport=WINDOW, reduced_motion="reduce")
        photograph_pages(App(page, url))
        photograph_atlas(page)
        photograph_notebook(page)
    # One palette for all frames lets the file keep only what changes.
    palette = images[-1].quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    path = Path(__file__).with_name("playground.gif")
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
