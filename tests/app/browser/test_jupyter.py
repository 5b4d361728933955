"""The widget in a real JupyterLab, which reaches no other host."""

import json
import sys
from contextlib import contextmanager

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from tests.app.browser.driver import IS_SETTLED, free_port
from tests.app.browser.test_other_browsers import running

CELLS = [
    "import polycode\nfrom polycode.datasets import load_toy\nX, y = load_toy('blobs', n_rows=80)",
    "first = polycode.explore(X, y, learner='linear')\nfirst",
    "second = polycode.explore(X, y, learner='linear')\nsecond",
    "polycode.plot.plot_decision_regions(first.model, X, y)",
    "",
]
READ = "print([[w.model.code_book_.tolist(), w.model.C] for w in (first, second)])"
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@contextmanager
def jupyter_lab(folder, cells):
    """Yield the address of a server whose notebook has these cells."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = new_notebook(cells=[*map(new_code_cell, cells)], metadata=kernel)
    nbformat.write(notebook, folder / "try.ipynb")
    port, homes = free_port(), ("CONFIG", "DATA", "RUNTIME")
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", *OFFLINE]
    command += ["--expose-app-in-browser", f"--port={port}", "--ip=127.0.0.1"]
    command += ["--IdentityProvider.token=t", str(folder)]
    with running(command, port, **{f"JUPYTER_{one}_DIR": str(folder / one) for one in homes}):
        yield f"http://127.0.0.1:{port}/"


def run_all_cells(page, url):
    page.goto(f"{url}lab/tree/try.ipynb?token=t")
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")


@pytest.fixture
def lab(new_tab, tmp_path):
    with jupyter_lab(tmp_path, CELLS) as url:
        app = new_tab(url)
        app.page.set_viewport_size({"width": 1440, "height": 2600})
        run_all_cells(app.page, url)
        yield app
        app.page.goto("about:blank")


class Widget:
    def __init__(self, page, place):
        self.page, self.root = page, page.locator(".pc-stage").nth(place)
        expect(self.root.locator("[data-part=status]")).to_contain_text("Step")

    def read(self, expression):
        self.page.wait_for_function(
            f"({{ stage }}) => {IS_SETTLED}", arg=self.root.element_handle()
        )
        return self.root.evaluate(f"({{ stage }}) => {expression}")

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()


def test_two_widgets_are_independent_take_no_keys_from_cells_and_give_their_models(lab):
    page = lab.page
    first, second = Widget(page, 0), Widget(page, 1)
    expect(page.locator(".js-plotly-plot .legend")).to_contain_text("ABCD")
    start, index = second.read("stage.frame.code"), second.read("stage.player.index")
    assert first.read("stage.frame.code") == start

    word = first.root.get_by_role("button", name="Code word A")
    word.hover()
    box = word.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 70, box["y"] + 60, steps=5)
    page.mouse.up()
    moved = first.read("stage.frame.code")
    assert moved[0] != start[0]
    assert first.read("stage.frame.node.kind") == "embedding"

    # JupyterLab's own meaning of X is to cut the cell, and of C to copy it.
    page.keyboard.press("x")
    page.keyboard.press("c")
    assert first.read("stage.frame.node.kind") in ("code", "rescaled")
    step = first.read("stage.player.index")
    assert second.read("[stage.frame.code, stage.player.index]") == [start, index]
    second.root.get_by_role("combobox", name="Penalty for errors").select_option(label="10")
    assert second.read("stage.run.setup.penalty") == 10

    cell = page.locator(".jp-CodeCell").nth(4)
    cell.locator(".cm-content").click()
    page.keyboard.type("e c j ")
    page.keyboard.press("Home")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowLeft")
    expect(cell.locator(".cm-content")).to_have_text("e c j ")
    assert first.read("[stage.player.index, stage.player.playing]") == [step, False]
    assert page.locator(".jp-CodeCell").count() == len(CELLS)

    cell.locator(".cm-content").fill(READ)
    page.keyboard.press("Control+Enter")
    output = cell.locator(".jp-OutputArea-output")
    expect(output).to_contain_text("]]")
    (words, penalty), (others, other_penalty) = json.loads(output.inner_text())
    assert np.allclose(words, first.read("stage.frame.code"))
    assert np.allclose(others, start)
    assert (penalty, other_penalty) == (1, 10)

    cell.locator(".cm-content").fill("first")
    page.keyboard.press("Control+Enter")
    twin = Widget(page, 2)
    for one, other, button in [(twin, first, "Scramble"), (first, twin, "Run to end")]:
        before = one.read("stage.player.node.id")
        one.press(button)
        now = one.read("stage.player.node.id")
        assert now != before
        page.wait_for_function(
            f"({{ stage }}) => stage.player.node.id === {now}", arg=other.root.element_handle()
        )

    first.press("Figure")
    expect(first.root.locator("[data-part=plot] .legend")).to_contain_text("class centre")
