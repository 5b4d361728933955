"""What “Your work” lists, and how the work of earlier cookies is gathered into it."""

import json
import shutil
import time
from dataclasses import replace
from pathlib import Path

import pytest

from polycode.app.shell.kept_scenes import KeptScenes
from polycode.app.shell.own_lessons import MOST_LESSONS, OwnLessons
from polycode.app.shell.work import VisitorWork
from polycode.app.shell.work_list import what_goes_with
from polycode.app.your_data.readings import Upload
from polycode.app.your_data.workbench import Workbench
from polycode.lessons.course import COURSE
from polycode.lessons.lesson import Lesson
from polycode.lessons.progress import Progress
from polycode.scenes.link import read_link, write_link
from polycode.storage.work_folder import IN_A_CLASSROOM, WorkFolder, digest, pack_entry
from tests.app.test_workbench import predicted, table

TESTS = Path(__file__).parents[1]
RELEASED = {
    "localhost": TESTS / "app" / "work-v1",
    "127.0.0.1": TESTS / "lessons" / "slides-work-v1",
    "cleared": TESTS / "lessons" / "progress-work-v1",
}


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("POLYCODE_HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def earlier(home):
    """The folders of three cookies, as release 0.1 left them."""
    for secret, fixture in RELEASED.items():
        shutil.copytree(fixture, home / "work" / digest(secret))
    return {secret: home / "work" / digest(secret) for secret in RELEASED}


def owner(secret="new"):
    return VisitorWork(secret, is_owner=True)


def titles(work):
    return sorted(item.title for item in work.recent())


def done(work):
    return {key for key, one in Progress(work).attempts(COURSE).items() if one["isDone"]}


def test_the_owner_gets_the_work_of_every_cookie_whole(earlier):
    work = owner()
    (fit,) = [item for item in work.recent() if item.title == "mine.csv, fitted"]
    assert (bench := Workbench(work)).follow(fit.link)
    assert (bench.attempt.choices.roles, len(predicted(bench))) == (
        {"side": "ignored"},
        30,
    )
    assert Progress(work).attempts(OwnLessons(work).get("kept"))
    each = [done(VisitorWork(secret)) for secret in ("localhost", "cleared")]
    assert all(each)
    assert (done(work), work.messages) == (each[0] | each[1], [])
    assert f"The course: {len(done(work))} of {len(COURSE.slides)} exercises done" in titles(work)


def test_gathering_takes_nothing_from_a_guest_and_gives_nothing_to_one(earlier):
    assert "mine.csv, fitted" in titles(owner())
    assert titles(VisitorWork("a stranger's")) == titles(VisitorWork("owner")) == []
    guest = VisitorWork("localhost")
    Workbench(guest).open(table("later.csv"))
    assert "later.csv" not in titles(owner())
    owner().forget()
    assert {"later.csv", "mine.csv, fitted"} <= {*titles(guest)}


def test_a_cookie_that_the_owner_has_come_with_opens_nothing_for_a_guest(earlier):
    assert "mine.csv, fitted" in titles(owner("localhost"))
    assert titles(VisitorWork("localhost")) == []


def test_what_the_owner_forgets_leaves_the_disk_and_does_not_come_back(earlier, home):
    work, before = owner(), titles(owner())
    gone = [item for item in work.recent() if item.page == "Your data" or item.id == "kept"]
    for item in gone:
        work.forget_item(item)
    assert [*home.rglob("file.*"), *home.rglob("lesson.*")] == []
    assert len(titles(owner())) == len(before) - 2


def test_what_a_browser_saved_as_a_guest_or_in_a_class_follows_it_home(monkeypatch):
    for secret in ("mine", "another's"):
        Workbench(VisitorWork(secret)).open(table(f"{secret} as a guest"))
        with monkeypatch.context() as patch:
            patch.setenv("POLYCODE_CLASSROOM", "true")
            Workbench(VisitorWork(secret)).open(table(f"{secret} in class"))
    assert titles(owner("mine")) == ["mine as a guest", "mine in class"]


def test_a_guests_folder_that_is_moved_as_the_docs_say_is_gathered(home):
    Workbench(guest := VisitorWork("cleared since")).open(table("mine.csv"))
    assert titles(owner()) == []
    shutil.move(guest.path, home / "work" / guest.path.name)
    assert titles(owner()) == ["mine.csv"]


def test_the_owner_can_keep_any_number_of_lessons():
    lessons = OwnLessons(work := owner())
    for _ in range(MOST_LESSONS + 1):
        lessons.add(Lesson("My lesson"))
    assert len({*titles(work)}) == MOST_LESSONS + 1


def test_two_cookies_versions_of_a_lesson_and_of_its_answers_are_both_kept(earlier, home):
    other = VisitorWork("127.0.0.1")
    OwnLessons(other).edit("kept", lambda now: replace(now, title="Changed"))
    for secret, key in [("cleared", "a"), ("localhost", "b")]:
        attempts = {one: {"isDone": one == key} for one in "ab"}
        (earlier[secret] / "lessons" / "progress.x.work").write_bytes(pack_entry(attempts, {}))
    shutil.copytree(RELEASED["127.0.0.1"], home / "work" / digest("a fourth"))
    for _ in range(2):
        lessons = OwnLessons(work := owner("127.0.0.1"))
        assert sorted("Changed" in title for title in lessons.titles().values()) == [False, True]
        assert all(lessons.get(id).slides for id in lessons.titles())
        assert work.get("progress", "x", lambda one, _: json.dumps(one).count("true")) == 2
        # As if the server had been killed before it could note what it had taken.
        (home / "work" / "gathered.json").unlink()


def test_work_is_gathered_on_a_drive_that_has_no_links(earlier, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    assert "mine.csv, fitted" in titles(owner())


def test_nothing_is_listed_that_cannot_be_opened():
    work = VisitorWork("a")
    work.label("compare-cancelled", "The comparison on Iris", "Compare", {"runs": "cancelled"})
    work.label("iris", "iris.csv", "Your data", {"data": "iris", "fit": "forgotten"})
    lessons = OwnLessons(work)
    first, last = lessons.add(Lesson("First")), lessons.add(Lesson("Last"))
    lessons.delete(last.id)
    work.limits = replace(work.limits, own_bytes=5000)
    (bench := Workbench(work)).open(Upload("large.csv", table("").content + time.ctime().encode()))
    work.remove(bench.file.id, "file", bench.file.id)
    work.label(bench.file.id, "large.csv", "Your data", bench.link())
    assert titles(work) == ["Lesson: First"]
    assert work.latest_link("Learn")["show"] == first.id
    assert work.latest_link("Your data") == {}


def test_what_needs_a_file_is_named_before_it_is_forgotten_with_it():
    (bench := Workbench(work := VisitorWork("a"))).open(table("mine.csv"))
    work.put("compare-x", "comparison", "x", {"reading": bench.good.id})
    work.label("compare-x", "Compared", "Compare", {"runs": "forgotten_x"})
    compared, file = items = sorted(work.recent(), key=lambda item: item.name)
    assert compared.link == {"runs": "x", "tab": "compare", "model": "trees", "file": bench.good.id}
    assert what_goes_with(file, items) == ["“Compared”"]
    work.forget_item(file)
    assert work.groups() == []


def test_no_two_items_have_one_title_and_the_first_keeps_its_own():
    bench = Workbench(work := VisitorWork("a"))
    names = ["a.csv", "a.csv (2)", "a.csv", "a.csv "]
    files = [Upload(name, table("").content + b"\n" * n) for n, name in enumerate(names)]
    for file in files:
        bench.open(file)
        # Some clocks are coarse.
        time.sleep(0.02)
    work.label(files[0].id, "a.csv", "Your data", {})
    named = {item.group: item.title for item in work.recent()}
    assert [named[one.id] for one in files] == ["a.csv", "a.csv (2)", "a.csv (3)", "a.csv (4)"]


PRESET, _ = read_link({"data": "blobs", "rows": "120"})


def erased(count):
    rows = PRESET.rows
    return PRESET.with_rows(rows.keeping([row >= count for row in range(len(rows.X))]))


def points_listed(work, *events, kept=None):
    """A number erases that many points, and a text opens another scene."""
    kept = kept or KeptScenes(work, "Playground")
    for event in events:
        if isinstance(event, str):
            kept.expect_other(event)
        else:
            kept.note(erased(event) if event else PRESET)
    kept.save()
    return sorted(120 - len(kept.find(item.link["edited"]).rows.X) for item in work.recent())


@pytest.mark.parametrize(
    ("events", "listed"),
    [
        pytest.param((0, 1, 2, 3), [3], id="strokes"),
        pytest.param((0, 1, 2, 3, 2), [2], id="undone"),
        pytest.param((0, 1, 2, 0, 5), [2, 5], id="a second painting"),
        pytest.param(("a.csv", 1, "b.csv", 2, 3), [1, 3], id="two uploads"),
        pytest.param((1, 2, "b.csv", 9, 2, 3), [3, 9], id="an upload is undone"),
        pytest.param((1, 2, 3, "", 2, "", 1), [3], id="Back"),
        pytest.param((1, 2, 3, "", 1, 7), [3, 7], id="an edit after Back"),
        pytest.param(("a.csv", 1, 2, 0, "a.csv", 1), [2], id="the same upload again"),
    ],
)
def test_only_its_own_edits_replace_a_scene(events, listed):
    assert points_listed(VisitorWork("a"), *events) == listed


def test_two_tabs_that_paint_on_one_scene_each_keep_theirs():
    works = VisitorWork("a"), VisitorWork("a")
    first, second = (KeptScenes(work, "Playground") for work in works)
    points_listed(works[0], 1, kept=first)
    points_listed(works[1], "", 1, 2, kept=second)
    assert points_listed(works[0], 5, 6, kept=first) == [2, 6]


def test_two_tabs_that_change_one_description_each_keep_theirs():
    def describe(bench, *names):
        for name in names:
            bench.study.choose(name)
            link = bench.link()
        return link

    def listed():
        return {part.link["described"]: part for item in work.recent() for part in item.parts}

    first, second = Workbench(work := VisitorWork("a")), Workbench(work)
    assert second.follow(describe(first, "a", "b"))
    ids = [describe(second, "c", "d")["described"], describe(first, "e", "f")["described"]]
    assert {*listed()} == {*ids}
    work.forget_item(listed()[ids[0]])
    assert [*listed()] == ids[1:]
    work.forget_item(listed()[ids[1]])
    assert (work.recent(), work.size()) == ([], 0)


def test_a_scenes_earlier_states_go_only_where_room_is_limited():
    student, first = VisitorWork("a"), write_link(erased(1))["edited"]
    student.limits = replace(IN_A_CLASSROOM, own_bytes=100_000)
    for work in (owner(), student):
        assert points_listed(work, *range(1, 60)) == [59]
    assert (owner().has("*", "scene", first), WorkFolder("a").has("*", "scene", first)) == (1, 0)
    assert student.messages == []
