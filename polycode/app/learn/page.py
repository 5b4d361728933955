"""The Learn page. The browser draws the lesson, and Streamlit only its menu and its editor."""

from __future__ import annotations

import copy
from contextlib import AbstractContextManager, nullcontext

import streamlit as st

from polycode.app.host.component import add_script, show_view
from polycode.app.host.tabs import this_tab
from polycode.app.learn.shelf import ShownLesson, chosen_lesson, lessons_menu
from polycode.app.learn.slide_editor import SlideEditor
from polycode.app.shell.address import Link, follow_arrival
from polycode.app.shell.page import go_to, show_in_url
from polycode.app.shell.presenting import presentation
from polycode.app.shell.slides import own_lessons
from polycode.app.shell.state import open_on_its_page
from polycode.app.shell.visitor import visitors_work
from polycode.lessons.activity import Activity, StageActivity
from polycode.lessons.exercise import BitsExercise, Exercise, VowelExercise
from polycode.lessons.network import NetworkExercise
from polycode.lessons.reader import Reader
from polycode.scenes.sources import MISSING_CLASS
from polycode.stage.course_messages import LessonRequest
from polycode.storage.work_folder import PROGRESS

_EDITING = "editing-slides"


def draw_learn() -> None:
    shown = chosen_lesson()
    reader = _reader(shown)
    if activity := reader.leaving:
        reader.leaving = None
        _open_full_page(activity)
    can_edit = shown.is_own and not presentation().on
    is_editing = can_edit and st.session_state.get(_EDITING, False)
    editor = SlideEditor(reader, own_lessons()) if is_editing else None
    link = reader.link if reader.place or not shown.name else {}
    show_in_url(shown.link | link | ({"edit": "true"} if editor else {}))
    if not presentation().hides("intro"):
        key = "editor-menu" if editor else "lesson-menu"
        with st.container(horizontal=True, vertical_alignment="center", key=key):
            if editor:
                editor.lesson_title()
            if can_edit:
                st.toggle("Edit", key=_EDITING, persist_state="session")
            course = st.session_state.readers.get("")
            lessons_menu(shown, link, course.link if course else {"lesson": "1"})
    if editor:
        add_script("autosave")
        editor.undo_offer()
    place: AbstractContextManager[object] = nullcontext()
    if editor and reader.lesson.slides:
        left, place = st.container(key="editor").columns([1, 3], gap="medium")
        with left:
            editor.draw()
    with place:
        _view(shown, reader, is_editing=is_editing)


def _reader(shown: ShownLesson) -> Reader:
    """The course's stays while the visitor looks at another lesson."""
    state, name = st.session_state, shown.name
    readers: dict[str, Reader] = state.setdefault("readers", {})
    if name not in readers or readers[name].lesson.id != shown.lesson.id:
        readers = state.readers = {"": readers[""]} if "" in readers else {}
        readers[name] = Reader(shown.lesson, visitors_work())
    reader = readers[name]
    reader.update(shown.lesson)

    def follow(link: Link) -> None:
        reader.leaving = None
        if not reader.follow(link):
            missing = "a slide" if name else "a lesson or a part"
            st.toast(f"This link names {missing} that does not exist, so here is the first.")
        state[_EDITING] = link.get("edit") == "true"
        if shown.is_own:
            own_lessons().choose(name)

    follow_arrival(reader.id, follow, lambda: (reader.place, state.get(_EDITING)))
    return reader


def _view(shown: ShownLesson, reader: Reader, *, is_editing: bool) -> None:
    tab, work, lesson = this_tab(), visitors_work(), reader.lesson

    def answer(request: LessonRequest) -> object:
        reply, kind = reader.answer(request), request["type"]
        if kind in ("turn", "leave"):
            tab.rerun()
        elif kind in ("news", "keep") and not shown.name and reader.progress.n_done(lesson):
            work.label(PROGRESS, "The course", "Learn", reader.link)
        return reply

    mode = {
        "presenting": presentation().on,
        "isEditing": is_editing,
        "hasHead": not presentation().hides("intro"),
        "query": shown.link | presentation().link(),
    }
    show_view("lesson", f"lesson-{reader.id}-{is_editing}", mode, answer)


def _open_full_page(activity: Activity) -> None:
    match activity:
        case StageActivity(playground=playground):
            scene = playground.scene
            if scene.settings.data == MISSING_CLASS or playground.node.parent is None:
                open_on_its_page(scene, "")
            # An exercise is about its whole run, and a lecturer's slide about the words on show.
            if isinstance(activity, Exercise):
                open_on_its_page(scene, "stopped")
            open_on_its_page(playground.scene_here(), "embedding")
        case BitsExercise(design=(kind, n_classes)):
            st.session_state.transmission = copy.deepcopy(activity.transmission)
            go_to("Code geometry", {"tab": "errors", "design": kind, "classes": str(n_classes)})
        case NetworkExercise():
            go_to("Code geometry", {"source": "network"})
        case VowelExercise():
            go_to("Your data", {"data": "vowels", "tab": "add"})
