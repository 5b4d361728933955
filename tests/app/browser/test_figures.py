"""Figures for slides."""

import io
import re
from xml.etree import ElementTree

from PIL import Image


def texts(path):
    root = ElementTree.parse(path).getroot()
    return {text.text: text for text in root.iterfind(".//{*}text")}, root


def test_a_figure_holds_what_was_chosen_and_no_trace_of_the_interface(app, tmp_path):
    name = "</script><i>x"
    app.open().type_into("A", "name", name).click("Learn the embedding")
    app.open_export()
    plain = app.download("SVG", tmp_path).read_text(encoding="utf-8")
    words = list(ElementTree.fromstring(plain).itertext())
    # Once in the legend and once beside its word.
    assert words.count(name) == 2
    assert "has learned f" in " ".join(words)

    app.click("Close").handle("C").click()
    app.open_export().read("stage.setLook({ learner: stage.frame.node.fields[0].id })")
    assert app.download("SVG", tmp_path).read_text(encoding="utf-8") == plain

    dialog = app.part("exportDialog")
    dialog.get_by_label("The data").uncheck()
    dialog.get_by_label("Include the sentence").uncheck()
    dialog.get_by_label("Size").select_option(label="Square, 1400 × 1400")
    words = " ".join(filter(None, texts(app.download("SVG", tmp_path))[0]))
    assert "Code space" in words
    assert not re.search("The data|has learned", words)
    picture = Image.open(io.BytesIO(app.download("PNG", tmp_path).read_bytes()))
    assert picture.size == (1400, 1400)
    assert len(picture.getcolors(10**6)) > 100


def test_the_legend_is_whole_at_26_classes_in_large_type_and_a_pdf_is_made(app, tmp_path):
    app.open("data=blobs&classes=26&learner=linear").open_export()
    app.part("exportDialog").get_by_label("Code space").uncheck()
    app.part("largeType").check()
    assert app.download("PDF", tmp_path).read_bytes().startswith(b"%PDF")
    path = app.download("SVG", tmp_path)
    in_view = app.page.evaluate(
        """(drawing) => {
            const holder = document.body.appendChild(document.createElement("div"));
            holder.innerHTML = drawing;
            const frame = holder.firstElementChild.getBoundingClientRect();
            return [...holder.querySelectorAll("text")].filter((text) => {
                const { left, right, top, bottom } = text.getBoundingClientRect();
                return left >= frame.left && right <= frame.right && top >= frame.top && bottom <= frame.bottom;
            }).map((text) => text.textContent);
        }""",
        path.read_text(encoding="utf-8"),
    )
    assert {*"ABCDEFGHIJKLMNOPQRSTUVWXYZ"} <= {*in_view}
