"""The Playground shows why one would learn a code, and what the classic methods do instead."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial import procrustes

from tests.app.browser.test_first_screen import CUT_OFF

HAS_RIVAL = "stage.pictures.rival && stage.run.rivals.has(stage.look.rival)"


def errors(app):
    return [float(app.part(name).inner_text().strip("%")) for name in ("fixedError", "heldError")]


def compare(app, name):
    with app.menu("view"):
        app.part("rivalList").select_option(name)
    app.until(HAS_RIVAL)
    return app.settle()


def test_play_takes_scrambled_words_to_their_places_and_scramble_deals_again(app):
    first = app.open("").node["code"]
    fixed, now = errors(app)
    assert fixed == now > 40
    app.part("play").click()
    app.until("stage.player.atEnd")
    assert errors(app.settle())[0] == fixed > 3 * errors(app)[1]
    assert procrustes(first, app.node["code"])[2] > 0.3
    expect(app.part("sentence")).to_contain_text(f"took the test error from {fixed}%")
    trails = app.read("stage.pictures.code.marks.filter((mark) => mark.width === 2.5)")
    assert [trail["xy"][:2] for trail in trails] == first

    learned = app.node
    app.part("scramble").dblclick()
    dealt = app.settle().node
    assert dealt["kind"] == "embedding"
    assert dealt["code"] not in (first, learned["code"])
    app.page.wait_for_url("**words=**")
    app.page.reload()
    app.until("stage.frame.node.kind === 'embedding'")
    assert app.settle().node == dealt


def test_f_is_learned_under_the_hand_unless_the_scene_is_heavy(app):
    for query, follows in (("data=nine", True), ("data=blobs&learner=stumps", False)):
        app.open(query).click("Run to end")
        before, steps = app.read("[...stage.frame.rows]"), app.read("stage.run.nodes.size")
        x, y = app.centre("A")
        app.drag([x, y], [x + 90, y + 90], release=False)
        app.until(
            "stage.frame.edited && !stage.isAsking && Boolean(stage.draft.solved) === "
            f"{str(follows).lower()}"
        )
        app.until("!stage.pending")
        assert (app.read("[...stage.frame.rows]") != before) == follows
        expect(app.part("sentence")).to_contain_text("again and again" if follows else "f stays")
        assert app.read("stage.run.nodes.size") == steps
        held = app.read("stage.frame.code")
        app.page.mouse.up()
        assert app.settle().node["code"] == held
        assert app.click("Undo").node["kind"] == "stopped"


def test_a_stall_is_called_one_and_offers_the_way_on(app):
    stalled = app.open("data=stripes&rows=100").click("Run to end").node
    expect(app.part("story")).to_contain_text("has stalled")
    expect(app.part("invitation")).to_contain_text("Press “Move both at once”")
    assert app.click("Move both at once").node["total"] < stalled["total"]
    expect(app.part("sentence")).to_contain_text("Learning the code")


def test_real_data_open_learned_and_say_why_if_the_code_cannot_help(app):
    app.open().choose("Data", "Iris (real)").until("stage.frame.node.kind === 'embedding'")
    fixed, now = errors(app.click("Run to end"))
    assert now < fixed / 3
    app.choose("Data", "Wine (real)").click("Run to end")
    expect(app.part("invitation")).to_contain_text("With only 3 classes")


def test_undo_takes_back_a_turn_and_leaves_the_edit_before_it(app):
    expect(app.open().part("undo")).to_be_hidden()
    assert app.click("Learn the embedding").click("Undo").index == 0
    app.choose("Learner", "Linear").click("Learn the embedding").click("Undo")
    assert (app.index, app.read("stage.run.setup.learner")) == (0, "linear")
    assert app.click("Redo").node["kind"] == "embedding"


def test_a_renamed_class_keeps_the_link(app):
    app.open().type_into("A", "name", "big_cat")
    with app.menu("share"):
        expect(app.part("link")).to_have_value(re.compile("names="))
        link = app.part("link").input_value()
    app.page.context.clear_cookies()
    expect(app.open(link.partition("?")[2]).handle("big_cat")).to_be_visible()


def test_a_slip_in_an_upload_is_drawn_on_the_frame_and_can_be_erased_there(app):
    rng = np.random.default_rng(0)
    lines = [
        f"{150 + 10 * (i % 3) + rng.integers(9)},{rng.integers(50, 80)},{'SML'[i % 3]}"
        for i in range(60)
    ]
    view = app.open().read("stage.run.view")
    app.upload("sizes.csv", "\n".join(["height,weight,size", *lines, "1650,65,M"]).encode())
    app.until(f"stage.run.view !== '{view}'")
    expect(app.settle().part("inputCaption")).to_contain_text("1 point lies beyond the frame")
    right = app.click("Edit the data").click("Erase").read("stage.plots.input.axes.high[0]")
    assert right < 200
    x, y = app.pixel("input", right, 65)
    app.page.mouse.click(x - 3, y)
    assert max(app.settle().read("[...stage.run.setup.positions]")) < 200


def test_with_grades_the_captions_speak_of_all_a_points_classes(app):
    app.open("data=labels&rows=80").click("Learn the embedding").click("Show the maths")
    expect(app.part("inputCaption")).to_contain_text("puts first")
    expect(app.part("codeCaption")).to_contain_text("comes first")
    expect(app.part("histogram")).to_contain_text("misordered")
    row = app.read("stage.run.setup.grades.findIndex((of) => of.filter(Boolean).length === 2)")
    spot = app.read(f"[...stage.run.setup.positions.slice({2 * row}, {2 * row + 2})]")
    app.page.mouse.move(*app.pixel("input", *spot))
    expect(app.part("tip")).to_contain_text(re.compile("has the labels . and ."))
    assert app.read("stage.ui.rivalList.parentElement.hidden")


def test_the_classic_methods_stand_beside_ours_and_go_with_an_export(app, new_tab, tmp_path):
    app.open("data=stripes&solver=joint").click("Run to end").click("Compare with classic methods")
    expect(app.part("sentence")).to_contain_text("C is masked")
    expect(app.part("rivalCaption")).to_contain_text("all say no")
    assert app.read("stage.plots.rival.axes") == app.read("stage.plots.input.axes")
    said = app.part("sentence").inner_text()
    assert float(re.search(r"gets ([\d.]+)%", said)[1]) > 3 * errors(app)[1]
    assert "One-vs-rest</text>" in app.open_figure().download("SVG", tmp_path).read_text("utf-8")
    app.page.keyboard.press("Escape")

    offline = new_tab(app.download("Export the run", tmp_path).as_uri()).open("")
    expect(offline.page.locator("body > p")).to_contain_text("learns 5 classes from 225 points")
    expect(compare(offline, "one-vs-rest").part("sentence")).to_contain_text("C is masked")

    app.page.bring_to_front()
    expect(app.click("Softmax").part("sentence")).to_contain_text("Softmax regression gets")
    app.click("One-vs-one").choose("Data", "Nine classes")
    expect(app.part("rivalCaption")).to_contain_text("the votes tie")
    app.choose("Data", "Rankings")
    expect(app.handle("A")).to_be_visible()
    expect(app.part("rivalTabs")).to_be_hidden()


@pytest.mark.parametrize("size", [(1440, 900), (1200, 768), (1100, 768), (1024, 768)])
def test_a_comparison_fits_the_page(app, size):
    app.page.set_viewport_size({"width": size[0], "height": size[1]})
    app.open("").click("Scramble").click("Scramble").click("Undo").click("Run to end")
    assert app.read(CUT_OFF) == []
    assert compare(app, "one-vs-rest").read(CUT_OFF) == []
