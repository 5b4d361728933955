"""A reader's way through a lesson, and the progress that is kept of it."""

import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from polycode.app.shell.own_lessons import OwnLessons
from polycode.lessons.course import COURSE
from polycode.lessons.lesson import Lesson, Question
from polycode.lessons.progress import Progress
from polycode.lessons.reader import Reader
from tests.lessons.test_slides import slide

TESTS = Path(__file__).parents[1]
DONE = {"prediction": 0, "isDone": True, "explanation": "<p>So.</p>"}
FRESH = {"prediction": None, "isDone": False, "explanation": ""}


@pytest.fixture(scope="module")
def lesson():
    asking = slide(question=Question("?", ("a", "b"), 1))
    return Lesson("L", tuple(replace(asking, id=name) for name in "abc"))


def news(reader, version=""):
    return reader.answer({"type": "news", "version": version})


def test_a_link_names_each_page(folder, lesson):
    for reader, n_pages in [(Reader(COURSE, folder), 23), (Reader(lesson, folder), 3)]:
        assert len({*reader.lesson.links}) == n_pages
        for place, link in enumerate(reader.lesson.links):
            assert reader.follow(asked := dict(parse_qsl(link)))
            assert (reader.place, reader.link) == (place, asked)


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("", 0),
        ("part=2", 1),
        ("lesson=3&part=1", 4),
        ("lesson=10", None),
        ("lesson=4&part=3", None),
    ],
)
def test_a_link_may_leave_out_a_1_and_a_wrong_one_leads_to_the_start(folder, query, place):
    reader = Reader(COURSE, folder)
    reader.go_to(7)
    assert reader.follow(dict(parse_qsl(query))) is (place is not None)
    assert reader.place == (place or 0)


def test_a_turn_that_crossed_back_or_forward_does_not_undo_it(folder, lesson):
    reader = Reader(lesson, folder)
    earlier = news(reader)["move"]
    reader.follow({"slide": "3"})
    reader.answer({"type": "turn", "link": "slide=2", "move": earlier})
    assert reader.place == 2
    reader.answer({"type": "turn", "link": "slide=2", "move": news(reader)["move"]})
    assert reader.place == 1


def test_an_edit_leaves_the_reader_with_the_slide_and_swallows_no_turn(folder, lesson):
    reader = Reader(lesson, folder)
    told = news(reader)
    assert news(reader, told["version"])["lesson"] is None
    reader.update(lesson.edited("a", title="New"))
    reader.answer({"type": "turn", "link": "slide=2", "move": told["move"]})
    assert news(reader, told["version"])["lesson"]["slides"][0]["card"]["title"] == "New"
    reader.update(lesson.moved("b", 1))
    assert (reader.place, reader.slide.id) == (2, "b")
    reader.update(lesson.without("b"))
    assert reader.slide.id == "c"
    assert reader.answer({"type": "open", "slide": "b", "attempt": "", "content": None}) is None


def test_two_tabs_do_not_undo_each_others_progress(folder):
    one, other = Progress(folder), Progress(folder)
    one.keep(COURSE, "Band", DONE)
    other.keep(COURSE, "Band", {"prediction": 1})
    other.keep(COURSE, "Short", {"prediction": 2})
    assert one.attempts(COURSE) == {"Band": DONE, "Short": FRESH | {"prediction": 2}}
    one.keep(COURSE, "Band", FRESH)
    assert other.n_done(COURSE) == 0


def test_answers_last_until_their_question_changes(folder, lesson):
    Progress(folder).keep(lesson, lesson.slides[0].key, DONE)
    assert Progress(folder).n_done(lesson.edited("a", title="New")) == 1
    assert Progress(folder).n_done(lesson.edited("a", question=Question("?", ("b", "a"), 0))) == 0


def test_a_lesson_with_the_id_of_the_course_leaves_its_progress_alone(folder, lesson):
    Progress(folder).keep(COURSE, "Band", DONE)
    Progress(folder).keep(replace(lesson, id=COURSE.id), lesson.slides[0].key, DONE)
    assert Progress(folder).attempts(COURSE) == {"Band": DONE}


def test_progress_that_cannot_be_saved_stays_in_its_tab(folder):
    folder.limits = replace(folder.limits, own_bytes=10)
    (progress := Progress(folder)).keep(COURSE, "Band", DONE)
    assert (progress.n_done(COURSE), Progress(folder).n_done(COURSE)) == (1, 0)


def test_saved_progress_of_version_1_opens(folder):
    shutil.copytree(TESTS / "lessons/progress-work-v1", folder.path)
    assert Progress(folder).attempts(COURSE) == {"Band": DONE}


def test_saved_exercises_of_version_1_open_and_outlast_new_progress(folder):
    shutil.copytree(TESTS / "app/work-v1/lessons", folder.path / "lessons")
    Progress(folder).keep(COURSE, "Band", DONE)
    first = Progress(folder).attempts(COURSE)["OneAgainstTheRest"]
    assert (first["prediction"], first["isDone"]) == (0, True)
    assert first["explanation"].startswith("<p>After one wrong answer, 8 words")
    assert first["explanation"].count("<math") == 4


def test_saved_lessons_and_answers_of_version_1_open(folder):
    folder.path = TESTS / "lessons/slides-work-v1"
    kept = OwnLessons(folder).get("kept")
    assert [one.title for one in kept.slides] == ["One"]
    assert Progress(folder).attempts(kept) == {kept.slides[0].key: DONE | {"explanation": ""}}
