"""The Figure view: Plotly's pictures of a step, their Python, and their export."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import plotly.graph_objects as go
import pytest
from PIL import Image
from playwright.sync_api import expect

PLOT = "stage.ui.plot"
# Plotly's own record, in which packed arrays are spelled out.
TRACES = f"""{PLOT}._fullData.map(({{ name, visible, xaxis, x, y }}) =>
    ({{ name, visible, xaxis, at: [x?.[0], y?.[0]] }}))"""
MISPLACED = f"""(() => {{
    const frame = {PLOT}.getBoundingClientRect();
    const boxes = [...{PLOT}.querySelectorAll(".annotation-text, .legendtext, .xy .bg, .bglayer .bg")]
        .map((one) => [one.textContent, one.getBoundingClientRect()]);
    const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    return boxes.filter(([, a], i) => a.left < frame.left || a.right > frame.right || a.top < frame.top
        || a.bottom > frame.bottom || boxes.some(([, b], j) => i !== j && meet(a, b))).map(([text]) => text);
}})()"""


def words_in(path):
    return [*ElementTree.parse(path).getroot().itertext()]


def choose(app, label, is_on=True):
    app.part("figureChoices").get_by_role("checkbox", name=label).set_checked(is_on)
    return app.until_drawn()


def on_screen(app, x, y):
    """Where a point of the first panel is drawn."""
    return app.read(
        f"""(({{ xaxis, yaxis, width }}, box) => [
            box.left + (xaxis._offset + xaxis.l2p({x})) * box.width / width,
            box.top + (yaxis._offset + yaxis.l2p({y})) * box.width / width,
        ])({PLOT}._fullLayout, {PLOT}.getBoundingClientRect())"""
    )


@pytest.mark.parametrize(("page", "query"), [("", "data=blobs"), ("missing_class", "")])
def test_the_python_on_show_makes_the_figure_on_show(app, tmp_path, monkeypatch, page, query):
    app.open(query, page)
    if not page:
        app.type_into("A", "name", '"</i>\\Ä').click("Learn the embedding")
    assert not [address for address in app.requests if "plotly" in address.lower()]
    choose(app.open_figure(), "The cost at each step")
    assert f"{app.url}_polycode/plotly.js" in app.requests
    app.download("Download the step", tmp_path)
    shown = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(go.Figure, "show", lambda figure: shown.append(figure))
    exec(app.part("python").inner_text(), {})
    made = json.loads(shown[0].to_json())["data"]
    drawn = app.read(f"{PLOT}.data")
    for ours, theirs in zip(made, drawn, strict=True):
        for key in ("name", "type", "hovertext"):
            assert ours.get(key) == theirs.get(key)
        for axis in "xyz":
            if isinstance(ours.get(axis), dict):
                assert ours[axis]["bdata"] == theirs[axis]["bdata"]
    words = [one["at"] for one in app.read(TRACES) if one["name"].endswith("code word")]
    stretch = np.abs(words).max() / np.abs(app.node["code"]).max()
    np.testing.assert_allclose(words, round(stretch) * np.array(app.node["code"]), atol=1e-9)
    assert app.read(MISPLACED) == []


def test_it_zooms_tells_of_a_point_and_hides_a_class_in_every_panel(app, tmp_path):
    page = app.open("data=blobs&classes=3").click("Run to end").open_figure().page
    centre = next(one["at"] for one in app.read(TRACES) if one["name"] == "B: centre")
    page.mouse.move(*on_screen(app, *centre))
    expect(app.part("plot").locator(".hovertext")).to_contain_text(re.compile("of B"))

    app.part("plot").locator(".legendtoggle").nth(1).click()
    app.until(f"{PLOT}.data.some(({{ visible }}) => visible === 'legendonly')")
    choose(app, "Large type")
    hidden = [one for one in app.read(TRACES) if one["visible"] != True]  # noqa: E712
    assert {one["xaxis"] for one in hidden} == {"x", "x2", "x3"}
    assert {"B: region", "B: points", "B: centre", "B: code word"} <= {t["name"] for t in hidden}
    assert not [one for one in hidden if one["name"][0] in "AC"]

    before = app.download("SVG", tmp_path).read_text("utf-8")
    app.drag(on_screen(app, -1, -1), on_screen(app, 1, 1))
    app.until(f"{PLOT}.layout.xaxis.range[1] < 1.5")
    assert app.read(f"{PLOT}.layout.xaxis.range") == pytest.approx([-1, 1], abs=0.2)
    after = app.download("SVG", tmp_path).read_text("utf-8")
    ticks = [re.findall(r'class="xtick".*?>([−\d.]+)</text>', text) for text in (before, after)]
    assert "0.5" in ticks[1]
    assert "0.5" not in ticks[0]

    index = app.index
    page.keyboard.press("Home")
    page.keyboard.press("Escape")
    expect(app.part("figureView")).to_be_hidden()
    assert app.settle().index == index


def test_a_file_holds_what_was_chosen_with_names_as_text(app, tmp_path):
    name = "</script><i>x"
    app.open().type_into("A", "name", name).click("Learn the embedding").open_figure()
    words = words_in(app.download("SVG", tmp_path))
    assert name in words
    assert "has learned f" in " ".join(words)

    for label in ("Decision boundaries", "Confidence", "Code space"):
        choose(app, label, False)
    expect(app.part("figureStatus")).to_have_text("Choose at least one panel.")
    expect(app.part("png")).to_be_disabled()
    app.part("figureSize").select_option(label="Square, 1400 × 1400")
    choose(choose(app, "Include the sentence", False), "Code space")
    words = " ".join(words_in(app.download("SVG", tmp_path)))
    assert "Code space" in words
    assert not re.search("Decision|has learned", words)
    picture = Image.open(app.download("PNG", tmp_path))
    assert picture.size == (1400, 1400)
    assert len(picture.getcolors(10**6)) > 100

    app.read(
        """new MutationObserver(() => {
            const frame = document.querySelector(".pc-print");
            frame.contentWindow.print = () => (window.printed = frame.contentDocument.documentElement.outerHTML);
        }).observe(stage.ui.figureView, { childList: true })"""
    )
    app.click("PDF…").until("window.printed")
    paper = app.page.context.new_page()
    paper.set_content(app.read("window.printed"))
    pdf = paper.pdf(prefer_css_page_size=True)
    (box,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert [*map(float, box)] == pytest.approx([1050, 1050], abs=1)
    assert b"/Font" in pdf


def test_nothing_is_cut_off_or_covered_at_26_classes_or_on_a_phone(app):
    app.open("data=blobs&classes=26&learner=linear").open_figure()
    choose(app, "Large type")
    assert app.read(MISPLACED) == []
    legend = app.part("plot").locator(".legendtext").all_text_contents()
    assert legend[:26] == [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ"]

    app.page.set_viewport_size({"width": 390, "height": 844})
    app.open("data=glass").open_figure()
    assert app.read(MISPLACED) == []
    box = app.part("plot").bounding_box()
    assert 0 < box["x"] < box["x"] + box["width"] < 390
    assert app.read("stage.ui.figureView.scrollWidth <= stage.ui.figureView.clientWidth")


def test_it_says_so_if_plotly_does_not_arrive_and_can_be_tried_again(app):
    app.open().page.route("**/plotly.js", lambda route: route.abort(), times=1)
    expect(app.open_figure().part("figureStatus")).to_contain_text("could not be loaded")
    expect(app.click("Close").open_figure().part("png")).to_be_enabled()
