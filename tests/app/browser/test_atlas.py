"""The offline page of `polycode map` for predictions: many classes, whole lists, and two models."""

import json
import os

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

from polycode import CodeMap
from polycode.cli.main import main
from polycode.stage.export import map_page
from polycode.stage.map_wire import code_map_message
from tests.app.browser.driver import ROOT
from tests.app.browser.test_accessibility import AXE, SERIOUS, tab_to
from tests.app.browser.test_map import pixel, read
from tests.app.browser.test_your_data import download, press
from tests.stage.test_map_of_any_model import kindred, two_models

NAMES, LABELS, LOGITS = kindred(size=40, each=20)
CHANCES = (np.exp(LOGITS) / np.exp(LOGITS).sum(axis=1, keepdims=True)).round(5)
TEXTS = [f'=HYPERLINK("<b>row {n}</b>")' for n in range(len(LABELS))]
DOUBT_KEY = "The figure is how likely the label is to be wrong."
WRITTEN = "view.pictures.{}.overlay.filter(({{ text }}) => text).map(({{ text }}) => text)"


@pytest.fixture(scope="module")
def atlas_page(tmp_path_factory):
    """Line 2 is plainly of another kind than its label says."""
    folder, chances = tmp_path_factory.mktemp("atlas"), CHANCES.copy()
    chances[0] = np.eye(len(NAMES))[(LABELS[0] + 1) % len(NAMES)]
    table = pd.DataFrame({"id": [f"r{n}" for n in range(len(LABELS))], "text": TEXTS})
    table = table.assign(label=np.take(NAMES, LABELS)).join(pd.DataFrame(chances, columns=NAMES))
    table.to_csv(folder / "scores.csv", index=False)
    main(["map", str(folder / "scores.csv"), "-o", str(folder / "map.html")])
    return folder / "map.html", confusion_matrix(LABELS, chances.argmax(axis=1))


def opened(new_tab, path):
    app = new_tab(path.as_uri())
    app.page.goto(app.url)
    return app


def test_families_are_named_first_then_classes_and_then_rows_appear(new_tab, atlas_page):
    app = opened(new_tab, atlas_page[0])
    page, about = app.page, app.part("about")
    expect(page.get_by_text("polycode has fitted nothing")).to_be_visible()
    titles = read(page, "view.pictures.map.titles")
    assert len(titles) >= 8
    assert read(page, "view.pictures.map.rows.length") == 0
    assert read(page, "view.pictures.map.links.every(({ support }) => support >= 0.8)")
    x, y = titles[0]["box"][:2]
    app.part("map").locator("canvas").click(position={"x": x, "y": y})
    family = read(page, f"view.chart.families[{titles[0]['family']}]")
    expect(about.get_by_role("heading").first).to_have_text(family["name"])
    expect(about.get_by_role("button")).to_have_count(len(family["members"]))

    page.get_by_label("Find a class").press_sequentially("trout 009")
    while not read(page, "view.pictures.map.rows.length > 20"):
        press(page, "Zoom in")
    assert "trout 009" in read(page, WRITTEN.format("map"))
    boxes = np.array(read(page, "view.pictures.map.overlay.map(({ box }) => box)"))[1:]
    reach = boxes[:, None, 2:] + boxes[:, 2:] - abs(boxes[:, None, :2] - boxes[:, :2])
    assert len(boxes) > 3
    assert (reach > 0).all(axis=2).sum() == len(boxes)
    page.keyboard.press("Escape")
    page.mouse.click(*pixel(app, np.array(read(page, "view.chart.classes[9].word"))))
    expect(about.get_by_role("heading").first).to_have_text("trout 009")
    press(page, "Whole map")
    assert read(page, "view.view.zoom") == 1


def test_a_pointer_on_a_map_that_is_not_yet_drawn_does_nothing(new_tab, atlas_page):
    app = opened(new_tab, atlas_page[0])
    read(
        app.page,
        """(view.pictures = {}, ["pointermove", "pointerdown", "pointerup", "click"].forEach(
          (type) => view.plots.map.area.dispatchEvent(new PointerEvent(type))))""",
    )
    expect(app.part("tip")).to_have_text("")
    assert app.errors == []


def test_the_matrix_zooms_down_to_named_cells(new_tab, atlas_page):
    app, counts = opened(new_tab, atlas_page[0]), atlas_page[1]
    page, canvas = app.page, app.part("confusion").locator("canvas")
    order = read(page, "view.chart.order")
    mistakes = (counts - np.diag(np.diag(counts)))[np.ix_(order, order)]
    row, column = np.unravel_index(mistakes.argmax(), mistakes.shape)

    def cell():
        frame, (x, y) = read(page, "[view.pictures.confusion.frame, view.matrix.window.corner]")
        return {
            "x": frame["left"] + (column + 0.5 - x) * frame["across"],
            "y": frame["top"] + (row + 0.5 - y) * frame["down"],
        }

    assert not read(page, "view.pictures.confusion.isNamed")
    canvas.click(position=cell())
    truth, answer = NAMES[order[row]], NAMES[order[column]]
    assert {truth, answer, str(mistakes.max())} <= {*read(page, WRITTEN.format("confusion"))}
    canvas.hover(position=cell())
    expect(app.part("tip")).to_have_text(f"{truth}, taken for {answer}: {mistakes.max()} rows")
    canvas.click(position=cell())
    expect(app.part("about").get_by_role("heading").first).to_have_text(f"{truth} and {answer}")
    expect(app.part("about").get_by_text(DOUBT_KEY)).to_be_visible()
    press(page, "Whole matrix")
    assert read(page, "view.matrix.window.span") == len(NAMES)


def test_every_pair_is_listed_and_sorted(new_tab, atlas_page, tmp_path):
    app, counts = opened(new_tab, atlas_page[0]), atlas_page[1]
    page, both = app.page, np.triu(counts + counts.T, 1)
    pairs, first = app.part("pairs"), app.part("pairs").locator("tbody tr").first.locator("td")
    expect(first.nth(1)).to_have_text(str(both.max()))
    pairs.get_by_role("button", name="Rows", exact=True).click()
    expect(first.nth(1)).to_have_text("1")
    pairs.get_by_role("button", name="Pair", exact=True).click()
    expect(first.first).to_contain_text("beetle 003 and")
    saved = pd.read_csv(download(page, f"Download all {np.count_nonzero(both):,} pairs", tmp_path))
    a, b = (pd.Index(NAMES).get_indexer(saved[f"{side} class"]) for side in ("first", "second"))
    assert saved["first taken for second"].tolist() == counts[a, b].tolist()
    assert saved["rows"].sum() == both.sum()
    page.get_by_label("List only the pairs of a class").press_sequentially("OAK 008")
    expect(pairs.locator("tbody tr")).to_have_count(int(np.sum((both + both.T)[8] > 0)))


def test_every_row_is_listed_by_doubt_and_its_text_stays_text(new_tab, atlas_page, tmp_path):
    app = opened(new_tab, atlas_page[0])
    page, rows = app.page, app.part("hardest").get_by_role("button")
    saved = pd.read_csv(download(page, "Download all 6,400 rows", tmp_path))
    assert sorted(saved["line"]) == [*range(2, 6402)]
    assert saved["label doubt"].is_monotonic_decreasing
    assert saved["text"].tolist() == [f"'{TEXTS[line - 2]}" for line in saved["line"]]
    assert saved["true"].tolist() == np.take(NAMES, LABELS[saved["line"] - 2]).tolist()
    expect(rows.first).to_contain_text("Line 2 (r0)")
    rows.first.click()
    expect(app.part("about")).to_contain_text(TEXTS[0])
    expect(app.part("about")).to_contain_text("The chance that its label is wrong is")
    page.get_by_label("Page of rows", exact=True).fill("9999")
    page.keyboard.press("Enter")
    expect(rows.last).to_contain_text(f"Line {saved['line'].iloc[-1]} (")
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= 390")


def test_two_models_show_what_is_mended_and_made(new_tab, tmp_path):
    labels, *answers = two_models()
    for name, predicted in zip(("old", "new"), answers, strict=True):
        pd.DataFrame({"label": labels, "predicted": predicted}).to_csv(tmp_path / name, index=False)
    path = tmp_path / "map.html"
    main(["map", str(tmp_path / "old"), "--against", str(tmp_path / "new"), "-o", str(path)])
    app = opened(new_tab, path)
    page, about = app.page, app.part("about")
    expect(about).to_contain_text("“old” gets 20.0% of the rows wrong, and “new” 5.")
    expect(about.get_by_role("button")).to_have_text(["a and b80 fewer", "c and d20 more"])
    assert read(page, "view.pictures.map.links.map(({ classes }) => classes)") == [[0, 1], [2, 3]]
    assert {"−40", "+40", "+20", "+1"} <= {*read(page, WRITTEN.format("confusion"))}
    app.part("pairs").get_by_role("button", name="a and e").click()
    expect(about).to_contain_text("mends 0 mistakes and makes 1, which chance alone could give")
    expect(about.get_by_text(DOUBT_KEY)).to_be_hidden()
    saved = pd.read_csv(download(page, "Download these rows", tmp_path))
    assert saved.iloc[:, :4].to_numpy().tolist() == [[6, "e", "e", "a"]]

    page.keyboard.press("Escape")
    page.get_by_label("Whose mistakes to show").select_option("first")
    expect(about).to_contain_text("Hardly told apart")
    expect(app.part("pairs").locator("tbody tr")).to_have_count(1)
    page.get_by_label("Whose mistakes to show").select_option("second")
    expect(about.get_by_role("button")).to_have_text(["c and d20 rows", "a and e1 row"])


def test_a_code_lists_its_nearest_words(new_tab, tmp_path):
    code = np.random.default_rng(0).normal(size=(8, 200))
    code[1] = code[0] + 0.3 * code[1]
    chart = code_map_message(CodeMap.from_code(code, [*"abcdefgh"]))
    (path := tmp_path / "map.html").write_text(map_page(chart, "A code", ""), encoding="utf-8")
    app = opened(new_tab, path)
    expect(app.part("matrix")).to_be_hidden()
    app.part("pairs").get_by_role("button", name="a and b").click()
    expect(app.part("about")).to_contain_text("closer than random words would be")


def test_the_atlas_works_by_keyboard_and_has_no_serious_fault(new_tab, atlas_page):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make lint` installs axe-core.")
    page = opened(new_tab, atlas_page[0]).page
    tab_to(page, "Enlarge the matrix")
    page.keyboard.press("Enter")
    assert read(page, "view.matrix.window.span") == len(NAMES) / 2
    page.evaluate(AXE.read_text(encoding="utf-8"))
    assert page.evaluate(SERIOUS) == []


def test_the_map_of_a_released_lesson_still_answers(new_tab, tmp_path):
    lesson = json.loads((ROOT / "tests/lessons/lesson-v1.json").read_text(encoding="utf-8"))
    chart = lesson["slides"][2]["picture"]["chart"]
    assert "doubt" not in chart["rows"][0]
    (path := tmp_path / "map.html").write_text(map_page(chart, "A slide", ""), encoding="utf-8")
    app, worst = opened(new_tab, path), max(chart["rows"], key=lambda row: row["miss"])
    app.part("hardest").get_by_role("button").first.click()
    expect(app.part("about")).to_contain_text(worst["name"], ignore_case=True)
    expect(app.part("about")).to_contain_text("Its nearest training rows")
    expect(app.part("about")).not_to_contain_text("The chance that")
