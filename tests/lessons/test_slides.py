"""Slides, their file, a visitor's own lessons, and the demonstration."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from polycode import DataError, load_model, read_dataset
from polycode.app.shell.own_lessons import OwnLessons
from polycode.datasets.bundle import BUNDLE
from polycode.lessons.export.recording import record
from polycode.lessons.lesson import MOST_SLIDES, Lesson, Question, Slide
from polycode.lessons.markdown import broken_formulas
from polycode.lessons.slides.lesson_file import load_lesson, read_lesson, write_lesson
from polycode.lessons.slides.stage_picture import StagePicture, session_of
from polycode.scenes.link import read_link
from polycode.scenes.scene_file import read_scene, write_scene
from polycode.scenes.settings import FIGURE_2, PLAYGROUND
from polycode.solver.steps import StepKind, StopReason
from polycode.storage.work_folder import WorkFolder

VERSION_1 = Path(__file__).with_name("lesson-v1.json")
DEMONSTRATION = BUNDLE / "sample_data/demonstration.json"
LOOK = {"show": "regions", "duals": True, "bend": False, "revealed": False, "panel": ""}


def playground_of(link="data=blobs&rows=60&learner=linear", start=PLAYGROUND):
    return session_of(read_link(dict(parse_qsl(link)), start)[0]).playground


def advance(playground, until=None):
    playground.branch.advance(np.inf, until)
    playground.node = playground.branch.tip
    return playground


def slide(title="A slide", link="data=blobs&rows=60&learner=linear", **rest):
    return Slide(StagePicture.of(playground_of(link), LOOK, False), title, **rest)


def through_a_file(playground):
    lesson = Lesson("L", (Slide(StagePicture.of(playground, LOOK, False), "S"),))
    return read_lesson(write_lesson(lesson)).slides[0].picture


def scores(playground):
    return playground.node.step.model.scores(playground.scene.rows.X)


@pytest.mark.parametrize("learner", ["linear", "rbf", "ridges", "stumps", "trees"])
def test_a_slide_opens_at_its_step_after_every_kind_of_edit(learner):
    playground = advance(playground_of(f"data=blobs&rows=40&learner={learner}"), StepKind.EMBEDDING)
    playground.move_words(playground.node.step.model.code[::-1], "Moved A")
    advance(playground, StepKind.EMBEDDING).toggle_pin(2)
    playground.code_step()
    advance(playground, StepKind.CODE).refine()
    playground.node = advance(playground).node.parent.parent
    opened = through_a_file(playground).session().playground
    assert [one.step.kind for one in opened.node.path()] == [
        one.step.kind for one in playground.node.path()
    ]
    assert opened.node.pins == (2,)
    assert scores(opened) == pytest.approx(scores(playground), abs=1e-6)


def test_a_slide_keeps_a_classic_method_and_its_export_holds_all_three():
    picture = StagePicture.of(playground_of(), LOOK | {"rival": "softmax"}, False)
    (opened,) = read_lesson(write_lesson(Lesson("L", (Slide(picture, "S"),)))).slides
    assert opened.start().mode.look["rival"] == "softmax"
    assert b"".join(record(opened).files.values()).count(b"predicted") == 3


def test_if_the_solver_goes_another_way_the_slide_still_shows_its_own_model():
    playground = advance(playground_of())
    picture = through_a_file(playground)
    picture.content.legs[0].steps = 2
    opened = picture.session().playground
    assert np.array_equal(scores(opened), scores(playground))
    assert opened.node.parent is None


def test_a_slide_holds_its_own_points_and_offers_no_setting_that_would_replace_them():
    playground = playground_of()
    assert "noise" in through_a_file(playground).settings
    playground.edit_rows(playground.scene.rows.without_class(1))
    picture = through_a_file(playground)
    assert np.array_equal(picture.scene.rows.X, playground.scene.rows.X)
    assert not {"noise", "rows", "classes", "data"} & {*picture.settings}


def test_a_missing_class_scene_comes_back_from_its_file_but_not_into_the_playground():
    scene = playground_of("radius=0.8", FIGURE_2).scene
    opened = read_scene(write_scene(scene).encode())
    assert opened.settings == scene.settings
    with pytest.raises(DataError, match="Missing class page"):
        playground_of().open(opened)


def test_a_lesson_of_version_1_opens_whole():
    lesson = load_lesson(VERSION_1)
    assert (lesson.id, lesson.title) == ("fixture", "Café $x$")
    first, missing, chart, unseen = lesson.slides
    assert (first.title, first.notes, first.setting, first.plays) == ("One", "*a* $b$", "C", True)
    assert first.controls == ("words", "solver")
    assert first.question == Question("Which?", ("this", "that"), 1, "Because.")
    opened = first.picture.session().playground
    assert opened.node.step.objective.total == pytest.approx(12.30, abs=0.01)
    assert opened.node.pins == (2,)
    assert [node.edit for node in opened.node.path() if node.edit] == ["moved", "pinned", "code"]
    assert missing.picture.session().layout == "missing"
    assert [one["name"] for one in chart.picture["chart"]["classes"]][
        chart.picture["chosen"][0]
    ] == "containers"
    assert len(unseen.picture["places"]) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lesson_that_an_editor_has_saved_reads_the_same(encoding):
    text = json.dumps(
        json.loads(VERSION_1.read_bytes()), indent=2, sort_keys=True, ensure_ascii=False
    )
    lesson = read_lesson(text.replace("\n", "\r\n").encode(encoding))
    assert json.loads(write_lesson(lesson)) == json.loads(write_lesson(load_lesson(VERSION_1)))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["version"], 2, "newer polycode"),
        (["id"], "../x", "“id”"),
        (["slides", 1, "id"], "one", "Slide 2 .* same “id”"),
        (["slides", 0, "note"], "misspelt", "Slide 1 .* “note”"),
        (["slides", 0, "question", "answer"], 2, "Slide 1 .* “answer”"),
        (["slides", 0, "controls"], ["jump"], "no control called “jump”"),
        (["slides", 0, "setting"], "radius", "no setting called “radius”"),
        (["slides", 0, "picture", "scene", "labels"], [0], "Its scene cannot be used.* 1 labels"),
        (["slides", 0, "picture", "step", "arrays"], "", "Its step cannot be used"),
        (["slides", 2, "picture", "kind"], "video", "Slide 3 .* unknown kind"),
        (["slides", 2, "picture", "chart", "classes", 0, "colour"], "url(http://x)", "colour"),
        (["slides", 2, "picture", "chart", "rows", 0, "predicted"], 6, "a class that it does not"),
        (["slides", 2, "picture", "chart", "rows", 0, "at"], [float("nan"), 0], "Slide 3"),
        (["slides", 3, "picture", "places", 1, "rows"], "AAAA", "Slide 4 .* lost some"),
    ],
)
def test_a_damaged_lesson_is_refused_with_the_cause(path, value, cause):
    part = content = json.loads(VERSION_1.read_bytes())
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(DataError, match=cause):
        read_lesson(json.dumps(content).encode())


def test_any_entry_of_the_wrong_kind_gives_a_data_error_or_a_lesson_that_opens():
    rng, refused, whole = random.Random(0), 0, json.loads(VERSION_1.read_bytes())
    texts, sessions = [json.dumps(one) for one in whole["slides"]], []
    for _ in range(250):
        content = whole | {"slides": [json.loads(rng.choice(texts))]}
        part, key = content["slides"], 0
        while isinstance(part[key], dict | list) and part[key] and rng.random() < 0.85:
            part = part[key]
            key = rng.choice([*part] if isinstance(part, dict) else range(len(part)))
            key = (
                "picture"
                if isinstance(part, dict) and "picture" in part and rng.random() < 0.7
                else key
            )
        part[key] = rng.choice([None, -1, 1e300, "x", [], {}, [[]], True, 7, "\ud800"])
        try:
            (only,) = read_lesson(json.dumps(content).encode()).slides
        except DataError:
            refused += 1
        else:
            assert only.card("")["title"] == only.title
            if isinstance(only.picture, StagePicture):
                # While they are held, equal runs are solved once.
                sessions.append(only.picture.session())
                assert sessions[-1].whole_run()
    assert refused > 150


def test_a_cut_file_and_files_of_other_kinds_are_named():
    with pytest.raises(DataError, match="A backslash must be written twice"):
        read_lesson(VERSION_1.read_bytes().replace(b'"notes": "', b'"notes": "$\\sum$'))
    with pytest.raises(DataError, match="breaks at line"):
        read_lesson(VERSION_1.read_bytes()[:5000])
    with pytest.raises(DataError, match="a polycode scene, not a lesson"):
        read_lesson(write_scene(playground_of().scene).encode())
    for reader in (read_dataset, load_model, lambda path: read_scene(path.read_bytes())):
        with pytest.raises(DataError, match=r"a polycode lesson, not a .* Learn page"):
            reader(VERSION_1)


def test_slides_are_moved_removed_and_counted():
    a, b, c = (slide(title) for title in "abc")
    lesson = Lesson("L", (a, b, c))
    assert lesson.moved(a.id, 1).slides == (b, a, c)
    assert lesson.moved(a.id, -1).slides == lesson.moved(c.id, 1).slides == (a, b, c)
    assert lesson.without(b.id).edited(b.id, title="x").moved(b.id, 1).slides == (a, c)
    with pytest.raises(DataError, match="100 slides"):
        Lesson("L", (a,) * MOST_SLIDES).with_slide(b)


@pytest.mark.parametrize(
    ("choices", "answer"),
    [("cba", 1), ("bac", 0), ("xabc", 2), ("aBc", 1), ("ac", None), ("acx", None), ("", None)],
)
def test_the_right_answer_never_passes_to_another_choice(choices, answer):
    assert Question("?", tuple("abc"), 1).with_choices(tuple(choices)).answer == answer


def test_two_tabs_keep_each_others_slides_and_a_double_press_adds_one(folder):
    one, other = OwnLessons(folder), OwnLessons(WorkFolder("secret"))
    lesson, _ = one.add_slide(first := slide())
    assert not one.add_slide(slide())[1]
    other.add_slide(slide("second", "data=xor&rows=40"))
    one.edit(lesson.id, lambda now: now.edited(first.id, title="first"))
    assert [one.title for one in other.get(lesson.id).slides] == ["first", "second"]
    assert OwnLessons(WorkFolder("a stranger's")).get(lesson.id) is None


def test_an_opened_file_replaces_nothing(folder):
    lessons, lesson = OwnLessons(folder), load_lesson(VERSION_1)
    assert lessons.add(lesson).id == lessons.add(load_lesson(VERSION_1)).id == "fixture"
    lessons.edit("fixture", lambda now: now.without("one"))
    assert len(lessons.add(lesson).slides) == 4
    assert sorted(len(lessons.get(one).slides) for one in lessons.titles()) == [3, 4]


_EDITING = """
import sys
from dataclasses import replace
from polycode.app.shell.own_lessons import OwnLessons, WorkFolder
lessons = OwnLessons(WorkFolder("secret"))
input("Ready\\n")
for _ in range(20):
    lessons.edit(sys.argv[1], lambda now: replace(now, title=now.title + sys.argv[2]))"""


@pytest.mark.slow
def test_two_servers_that_edit_one_lesson_keep_every_edit(folder):
    lesson = (lessons := OwnLessons(folder)).add(Lesson(""))
    commands = ([sys.executable, "-c", _EDITING, lesson.id, letter] for letter in "ab")
    servers = [
        subprocess.Popen(one, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for one in commands
    ]
    for server in servers:
        server.stdout.readline()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda server: server.communicate(b"\n"), servers))
    assert sorted(lessons.get(lesson.id).title) == sorted("ab" * 20)


def test_two_edits_in_one_tick_of_the_clock_are_both_kept(folder):
    tabs = OwnLessons(folder), OwnLessons(WorkFolder("secret"))
    lesson = tabs[0].add(Lesson(""))
    for turn in range(6):
        tabs[turn % 2].edit(lesson.id, lambda now: replace(now, title=now.title + "x"))
        os.utime(folder.path / "slides" / f"lesson.{lesson.id}.work", (1, 1))
        assert [tab.get(lesson.id).title for tab in tabs] == ["x" * (turn + 1)] * 2


def test_an_edit_that_had_no_room_overwrites_no_later_one(folder):
    full, other = OwnLessons(folder), OwnLessons(WorkFolder("secret"))
    lesson, limits = full.add(Lesson("Start")), folder.limits
    folder.limits = replace(limits, own_bytes=1000)
    full.add_slide(slide())
    other.edit(lesson.id, lambda now: replace(now, title="Renamed"))
    folder.limits = limits
    with pytest.raises(DataError, match="version is now the lesson “Later”"):
        full.edit(lesson.id, lambda now: replace(now, title="Later"))
    slides = {title: len(full.get(id).slides) for id, title in other.titles().items()}
    assert slides == {"Renamed": 0, "Later": 1}


def test_a_lesson_that_cannot_be_saved_stays_in_its_tab_and_says_so(folder):
    folder.limits = replace(folder.limits, own_bytes=1000)
    lessons = OwnLessons(folder)
    lesson, _ = lessons.add_slide(slide())
    assert len(lessons.get(lesson.id).slides) == 1
    assert "too large to keep" in folder.messages[0]


@pytest.fixture(scope="module")
def demonstration():
    """With the playground of each slide that has one, by its number. Later tests share its run."""
    lesson, shown = load_lesson(DEMONSTRATION), {}
    for number, one in enumerate(lesson.slides, start=1):
        if isinstance(one.picture, StagePicture):
            playground = one.picture.session().playground
            shown[number] = advance(playground) if one.plays else playground
    return lesson, shown


def test_the_demonstration_shows_what_its_notes_say(demonstration):
    lesson, shown = demonstration
    assert not any(broken_formulas(one.notes + one.question.explanation) for one in lesson.slides)

    def recall(number, label=None):
        rows = shown[number].scene.rows
        counted = rows.held_out & (True if label is None else rows.labels == label)
        return np.mean((scores(shown[number]).argmax(axis=1) == rows.labels)[counted])

    assert min(recall(1), recall(2)) > 0.9
    words = shown[3].node.step.model.code
    distances = np.linalg.norm(words - words[:4].mean(axis=0), axis=1)
    assert distances[4] < 0.3 * distances[:4].min()
    assert 1 - recall(5) < (1 - recall(4)) / 2
    assert (recall(6, 0), recall(7, 0) > 0.5) == (0, True)
    assert shown[10].node.step.reason is StopReason.STALLED
    assert recall(10) < 0.7 < 0.85 < recall(11)


@pytest.mark.parametrize(("more", "is_repeated"), [(0, True), (-3, True), (3, True), (-24, False)])
def test_a_finished_slide_stays_finished_if_its_run_now_has_another_length(
    demonstration, more, is_repeated
):
    picture = demonstration[0].slides[4].picture
    (leg,) = picture.content.legs
    other = leg.model_copy(update={"steps": leg.steps + more})
    session = StagePicture.read(picture.content.model_copy(update={"legs": [other]})).session()
    assert (session.playground.node.parent is not None) == is_repeated
    assert session.rests_at == "stopped"
