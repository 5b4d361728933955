import numpy as np
import pytest
from playwright.sync_api import expect

from polycode.scenes.link import read_link
from polycode.solver.alternation import alternate


def test_a_drag_is_followed_live_then_solved_where_it_was_dropped(app):
    # With this norm, f stays as it is while a word is held.
    app.open("data=blobs&norm=inf").click("Learn the embedding")
    axes, target = app.read("stage.plots.code.axes"), app.pixel("code", -0.2, 1.25)
    regions = app.read("[...stage.frame.regions.winners]")
    app.drag(app.centre("A"), target, release=False)

    scene, _ = read_link({"data": "blobs", "norm": "inf"})
    problem, code = scene.problem(), np.array(app.read("stage.frame.code"))
    model = next(
        s for s in alternate(problem, scene.start(), scene.solver_settings()) if s.reason
    ).model
    held = problem.objective(model.with_code(code)).total
    assert app.read("stage.frame.total") == pytest.approx(held, rel=1e-5)
    assert app.read("[...stage.frame.regions.winners]") != regions
    np.testing.assert_allclose(code[0], [-0.2, 1.25], atol=0.02)

    app.page.mouse.up()
    node = app.settle().node
    assert (node["kind"], node["code"]) == ("embedding", code.tolist())
    assert node["total"] < held
    assert app.centre("A") == pytest.approx(target, abs=1)
    assert app.read("stage.plots.code.axes") == axes


def test_touch_arrow_keys_and_typing_move_words(app):
    app.open()
    with app.menu("view"):
        app.part("resolve").uncheck()
    touch = app.page.context.new_cdp_session(app.page)
    for kind, spot in [
        ("Start", app.centre("B")),
        ("Move", app.pixel("code", -1, 0.4)),
        ("End", None),
    ]:
        points = [{"x": spot[0], "y": spot[1]}] if spot else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    app.until("stage.player.node.edit")
    assert app.settle().node["kind"] == "start"
    np.testing.assert_allclose(app.node["code"][1], [-1, 0.4], atol=0.02)

    before = np.array(app.node["code"])
    for _ in range(3):
        app.handle("C").press("ArrowRight")
    moved = np.array(app.settle().node["code"]) - before
    assert moved[2, 0] > 0.05
    assert np.count_nonzero(np.abs(moved) > 1e-3) == 1

    assert app.type_into("C", "coordinates", "(0.25, −1.5)").node["code"][2] == [0.25, -1.5]
    app.type_into("C", "coordinates", "1, x")
    expect(app.part("message")).to_contain_text("needs 2 numbers")


@pytest.mark.parametrize("length", [1, 3, 4])
def test_words_of_other_lengths_follow_the_pointer(app, length):
    app.open(f"data=blobs&classes=5&length={length}&distance=euclidean")
    start = app.centre("B")
    app.drag(start, [start[0] + 30, start[1] - 20], release=False)
    assert app.centre("B") == pytest.approx([start[0] + 30, start[1] - 20 * (length > 1)], abs=1)
    held = app.read("stage.frame.code")
    app.page.mouse.up()
    assert app.settle().node["code"] == held


def test_a_pinned_word_sits_out_the_code_step(app):
    app.open("data=neighbours").click("Learn the embedding").handle("E").click()
    app.part("pin").check()
    before = app.settle().node["code"]
    after = app.click("Move the code words").node
    assert (after["kind"], after["pins"]) == ("code", [4])
    assert [old == new for old, new in zip(before, after["code"], strict=True)] == [False] * 4 + [
        True
    ]


def test_hopeless_placements_are_named_while_dragging(app):
    app.open()
    expect(app.part("warnings")).to_be_hidden()
    app.drag(app.centre("A"), app.pixel("code", 0, -0.3), release=False)
    expect(app.part("warnings")).to_contain_text("A can never win")
    app.page.mouse.move(*app.centre("B"))
    expect(app.part("warnings")).to_contain_text("A and B coincide")
    app.page.mouse.up()
    app.open("data=rings&learner=linear").click("Learn the embedding")
    expect(app.part("warnings")).to_contain_text("collapsed")


def test_an_edit_branches_and_the_old_branch_can_be_returned_to(app):
    app.open().click("Run to end")
    app.drag(app.on_timeline(5), app.on_timeline(5))
    app.drag(app.centre("A"), app.pixel("code", 0, -0.5))
    first, second = app.read("stage.run.branches.map(({ path }) => path.map(({ id }) => id))")
    assert first[:6] == second[:6]
    assert first[6] != second[6]
    assert app.read("stage.pictures.objective.marks.filter(({ dashed }) => dashed).length") == 1

    # Steps that are solved in advance stretch the timeline.
    app.until("!stage.player.wanted && !stage.isAsking && !stage.pending")
    # Where the curves meet, as they may at their ends, a click stays on the one on show.
    shown = np.array(
        [app.on_timeline(step) for step in range(app.read("stage.player.branch.path.length"))]
    )
    old = np.array([app.on_timeline(step, branch=0) for step in range(len(first))])
    clearest = int(np.linalg.norm(old[:, None] - shown, axis=2).min(axis=1).argmax())
    app.page.mouse.click(*old[clearest])
    assert app.settle().read("stage.player.node.id") == first[clearest]
    app.part("branches").select_option(index=1)
    assert app.settle().read("stage.player.node.id") not in first


def test_painting_from_a_blank_canvas(app):
    def counts():
        return np.bincount(app.read("[...stage.run.setup.labels]"), minlength=3).tolist()

    app.open("data=blank")
    expect(app.part("warnings")).to_contain_text("at least two classes")
    app.click("Paint").drag(app.pixel("input", -2, -2), app.pixel("input", -2, 2.1))
    stroke = abs(app.pixel("input", -2, 2.1)[1] - app.pixel("input", -2, -2)[1])
    assert counts() == [1 + stroke // 16, 0, 0]
    np.testing.assert_allclose(
        app.read("[...stage.run.setup.positions.slice(0, 2)]"), [-2, -2], atol=0.03
    )
    app.click("Class B").click("Spray").drag(app.pixel("input", 2, 0), app.pixel("input", 2, 1))
    painted = counts()
    assert painted[1] >= 5
    assert app.node["kind"] == "embedding"
    assert app.read("stage.frame.training.wrong") == 0

    app.click("Erase").drag(app.pixel("input", -2, -2.5), app.pixel("input", -2, 0))
    erased = counts()
    assert 0.3 * painted[0] < erased[0] < 0.5 * painted[0]
    assert erased[1:] == painted[1:]
    app.page.keyboard.press("Control+z")
    app.settle()
    assert counts() == painted
    app.click("Redo")
    assert counts() == erased


def test_classes_are_added_renamed_and_removed_and_keep_their_colours(app):
    app.open().click("Edit the data").click("Add a class")
    name = "<b>&![](http://x/y)"
    app.type_into("E", "name", name)
    expect(app.handle(name)).to_be_visible()
    app.type_into(name, "name", "A")
    expect(app.part("message")).to_contain_text("already a class called “A”")
    before = app.read("stage.run.setup.classes")
    app.click("Class B").click("Remove the class")
    assert app.read("stage.run.setup.classes") == before[:1] + before[2:]
    assert app.read("stage.run.setup.labels.length") == 225


def test_undo_takes_back_one_edit_and_keeps_the_other_branches(app):
    app.open().click("Learn the embedding")
    app.drag(app.centre("A"), app.pixel("code", 0.3, 0.9))
    before = app.node
    app.drag(app.centre("B"), app.pixel("code", -0.9, 0.3))
    after = app.node
    assert app.click("Undo").node == before
    assert app.read("stage.run.branches.length") == 2
    assert app.click("Redo").node == after
    app.part("branches").select_option(index=0)
    app.page.wait_for_url(lambda url: "words" not in url)


def test_a_changed_setting_is_solved_as_far_as_before_and_leaves_the_keys_working(app):
    app.open().click("Learn the embedding").choose_more("Penalty for errors", "10")
    assert app.node["kind"] == "embedding"
    app.page.keyboard.press("Home")
    assert app.settle().index == 0


def test_refining_jointly_goes_below_the_stall_and_shows_both_curves(app):
    stalled = app.open("data=glass").click("Run to end").node
    refined = app.click("Move both at once").node
    assert (stalled["reason"], refined["reason"]) == ("stalled", "settled")
    assert refined["total"] < stalled["total"]
    expect(app.part("branches")).to_contain_text(f"First run, ends at J = {stalled['total']:.2f}")
    assert app.read("stage.pictures.objective.marks.filter(({ dashed }) => dashed).length") == 1
    expect(app.click("Back").part("sentence")).to_contain_text("Joint descent")


@pytest.mark.parametrize("query", ["data=blobs&learner=stumps", "data=blobs&rows=2000"])
def test_joint_descent_answers_a_drag_where_it_is_quicker_and_says_so(app, query):
    app.open(query)
    app.drag(app.centre("A"), app.pixel("code", 0.3, 0.9))
    expect(app.part("sentence")).to_contain_text("Joint descent")
    np.testing.assert_allclose(app.node["code"][0], [0.3, 0.9], atol=0.02)
    assert app.click("Move the code words").node["kind"] == "code"
    assert app.click("Learn the embedding").node["kind"] == "embedding"


def test_the_folded_settings_reach_the_scene(app):
    app.open().page.get_by_role("button", name="More").click()
    app.page.get_by_role("slider", name="Number of classes").press("ArrowRight")
    app.until("stage.run.setup.classes.length === 5")
    expect(app.page.get_by_role("slider", name="Noise")).to_be_visible()
    app.page.get_by_text("Learn the code").click()
    app.until("!stage.run.setup.learnCode")
    app.choose("Score of a class", "Euclidean distance").page.mouse.click(1400, 45)
    assert app.click("Run to end").node["reason"] == "optimal"
    expect(app.click("Move the code words").part("message")).to_contain_text("held fixed")
    assert app.page.url.endswith("data=blobs&classes=5&distance=euclidean&learn_code=false")


def test_a_failed_request_spares_the_edit_that_was_waiting_behind_it(app):
    app.open()
    app.until("!stage.isAsking && !stage.player.wanted")
    app.read("""(() => {
        const { ask } = stage;
        stage.ask = async () => {
            stage.ask = ask;
            stage.command("pin", { label: 1 });
            throw new Error("It failed.");
        };
        stage.command("pin", { label: 0 });
    })()""")
    assert app.settle().read("stage.frame.node.pins") == [1]
    assert "It failed." in app.errors.pop()


def test_a_retired_stage_stops_playing(app):
    app.open()
    assert not app.read("(stage.player.play(), stage.retired.abort(), stage.player.busy)")
