import json

import psutil
from playwright.sync_api import expect

from tests.app.browser.driver import eventually, serve

SHOWN = "[stage.frame.code, stage.frame.node.pins, stage.run.setup.classes, [...stage.run.setup.positions]]"


def open_file(app, path):
    app.part("file").set_input_files(path)
    return app


def test_the_url_gives_the_same_scene_to_a_tab_that_shares_nothing_else(app, new_tab):
    app.open("data=rings&seed=7").choose("Learner", "Ridges").choose_more(
        "Penalty for errors", "10"
    )
    app.drag(app.centre("A"), app.pixel("code", 0.8, 0.8))
    app.page.wait_for_url("**words=*")
    other = new_tab(app.url).open(app.page.url.partition("?")[2])
    assert other.read(SHOWN) == app.read(SHOWN)
    assert abs(other.node["total"] / app.node["total"] - 1) < 2e-3

    shown = app.read(SHOWN)
    other.click("Edit the data").click("Add a class")
    app.click("Move the code words").click("Back")
    assert app.read(SHOWN) == shown


def test_a_bad_link_says_what_it_ignored(app):
    app.open("data=iris&C=-3")
    expect(app.part("message")).to_contain_text("“C” must be a number from")
    expect(app.handle("setosa")).to_be_visible()


def test_a_scene_comes_back_whole_and_a_bad_file_changes_nothing(app, new_tab, tmp_path):
    app.open("data=blobs&C=3&learner=linear")
    app.type_into("A", "name", "Ærø").click("Edit the data")
    app.click("Paint").drag(app.pixel("input", 0, 2), app.pixel("input", 1, 2))
    app.drag(app.centre("B"), app.pixel("code", -0.9, 0.3))
    app.handle("B").press("p")
    saved = app.settle().download("Save the scene", tmp_path)

    other = open_file(new_tab(app.url).open("data=wine"), saved)
    expect(other.handle("Ærø")).to_be_visible()
    assert other.settle().read(SHOWN) == app.read(SHOWN)
    other.page.wait_for_url("**learner=linear*")
    text = saved.read_text(encoding="utf-8")
    newer = json.dumps(json.loads(text) | {"version": 99})
    for content, message in [(text[:900], "damaged"), (newer, "newer polycode")]:
        (tmp_path / "bad.json").write_text(content, encoding="utf-8")
        expect(open_file(other, tmp_path / "bad.json").part("message")).to_contain_text(message)
        assert other.settle().read(SHOWN) == app.read(SHOWN)


def test_an_exported_run_plays_offline_and_claims_no_end_for_an_unfinished_branch(
    app, new_tab, tmp_path
):
    app.open("data=glass").type_into("containers", "name", "</script><i>x")
    app.read("stage.player.configure({ headStart: 0, lookAhead: 0 })")
    app.type_into("</script><i>x", "coordinates", "0.3, 0.2")
    app.type_into("</script><i>x", "coordinates", "0.5, 0.9")
    offline = new_tab(app.download("Export the run", tmp_path).as_uri()).open("")
    *_, left, ended = offline.part("branches").locator("option").all_text_contents()
    assert left.endswith("unfinished")
    assert ended.endswith(f"J = {app.node['total']:.2f}")
    assert offline.index == 0
    offline.click("Play").until("stage.player.index > 2")
    assert offline.click("Run to end").node == app.node
    assert offline.read(SHOWN) == app.read(SHOWN)


def test_a_closed_tab_leaves_nothing_running(new_tab):
    with serve() as (process, url):
        app = new_tab(url).open("data=glass&learner=trees&length=5&C=100&solver=alternating")
        app.part("run").click()
        app.until("stage.player.index > 20 && !stage.player.branch.done")
        app.page.goto("about:blank")
        server = psutil.Process(process.pid)
        # Left to itself, this run would take minutes.
        eventually(lambda: server.cpu_percent(interval=1) < 10, 15)


def test_painted_points_survive_a_reload_and_no_other_link_shows_them(app, new_tab):
    app.open().click("Edit the data").click("Paint")
    app.drag(app.pixel("input", 0, 2), app.pixel("input", 1, 2))
    shown = app.read(SHOWN)
    app.page.wait_for_url("**edited=*")
    query = app.page.url.partition("?")[2]
    app.open(query).until("stage.run.setup.labels.length > 300")
    assert app.settle().read(SHOWN) == shown
    guest = new_tab(app.url.replace("127.0.0.1", "elsewhere.localhost"))
    expect(guest.open(query).part("message")).to_contain_text("links cannot carry")
    expect(app.open("data=rings&edited=true").part("message")).to_contain_text("cannot carry")
    assert app.read("stage.run.setup.labels.length") == 300


def test_a_reload_keeps_the_words_of_a_long_code(app):
    app.open("data=twelve&learner=linear&code=simplex&length=11")
    app.drag(start := app.centre("B"), [start[0] + 30, start[1] - 20])
    app.handle("B").press("p")
    app.page.wait_for_url("**pins=1*")
    shown = app.settle().read(SHOWN)
    assert app.open(app.page.url.partition("?")[2]).read(SHOWN) == shown
