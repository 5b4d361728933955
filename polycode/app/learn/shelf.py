"""Which lesson the Learn page shows, and the menu that opens, saves and publishes lessons."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NoReturn

import streamlit as st

from polycode.app.shell.address import Link, follow_arrival
from polycode.app.shell.page import go_to, served_lesson_path
from polycode.app.shell.slides import own_lessons
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import empty_upload, new_upload
from polycode.app.shell.visitor import visitors_work
from polycode.data.errors import DataError
from polycode.datasets.bundle import BUNDLE
from polycode.lessons.course import COURSE
from polycode.lessons.lesson import Lesson, new_id
from polycode.lessons.slides.lesson_file import MAX_LESSON_BYTES, load_lesson, read_lesson
from polycode.names import quoted

_DEMONSTRATION = BUNDLE / "sample_data" / "demonstration.json"
_N_CHOSEN = "lessons-chosen"


@dataclass(frozen=True)
class ShownLesson:
    """`name` stands for it in the address, and the course has none. Own lessons can be edited."""

    name: str
    lesson: Lesson
    is_own: bool

    @property
    def link(self) -> Link:
        return {"show": self.name} if self.name else {}


def chosen_lesson() -> ShownLesson:
    state = st.session_state
    if content := state.pop("lesson-to-open", None):
        _open(content, visitors_work().messages.append)
    follow_arrival("shown-lesson", _follow)
    try:
        return _find(state.get("shown-lesson", ""))
    except DataError as error:
        state["shown-lesson"] = ""
        visitors_work().messages.append(str(error))
        return _find("")


def _follow(link: Link) -> None:
    is_bare = not link.keys() & {"lesson", "part"}
    usual = "served" if is_bare and served_lesson_path() else ""
    st.session_state["shown-lesson"] = link.get("show", usual)


def _files() -> dict[str, Path]:
    served = {"served": Path(served_lesson_path())} if served_lesson_path() else {}
    return served | {"demonstration": _DEMONSTRATION}


def _find(name: str) -> ShownLesson:
    if not name:
        return ShownLesson(name, COURSE, False)
    if path := _files().get(name):
        try:
            return ShownLesson(name, _loaded(path, path.stat().st_mtime_ns), False)
        except OSError as error:
            raise DataError(f"The lesson's file cannot be read: {error.strerror}.") from error
    if lesson := own_lessons().get(name):
        return ShownLesson(name, lesson, True)
    raise DataError(
        "The lesson that this address names is not here, so this is the course. A link never "
        "carries a lesson: ask for its file."
    )


@lru_cache(maxsize=3)
def _loaded(path: Path, changed: int) -> Lesson:
    """All visitors share it, until its file has `changed`."""
    return load_lesson(path, lambda warning: None)


def lessons_menu(shown: ShownLesson, place: Link, in_course: Link) -> None:
    """`place` is where the visitor is in this lesson, and `in_course` where last in the course."""
    # Only a new menu stays shut, since the browser goes on saying that the old one is open.
    key = f"lessons-menu-{st.session_state.setdefault(_N_CHOSEN, 0)}"
    menu = st.popover("Lessons", key=key, on_change="rerun")
    if not menu.open:
        return
    # It loads the workers' libraries, for which the first page should not wait.
    from polycode.app.learn.publishing import publishing_panel

    with menu, st.container(width=400, gap="xsmall"):
        _choices(shown.name, in_course)
        st.caption("To make slides, press “Add to my lesson” under Share, or on any map.")
        label, help = "Open a lesson file", "It joins your own lessons, and replaces none of them."
        if file := new_upload(
            label, "lesson-file", help, takes=["lesson"], megabytes=MAX_LESSON_BYTES // 10**6
        ):
            st.session_state["lesson-error"] = ""
            _open(file[1], lambda error: st.session_state.update({"lesson-error": error}))
        if st.session_state.get("lesson-file-taken") and st.session_state.get("lesson-error"):
            st.error(plain(st.session_state["lesson-error"]))
        publishing_panel(shown.lesson)
        _own_buttons(shown, place, in_course)


def _choices(name: str, in_course: Link) -> None:
    titles = {"": "polycode's course", "demonstration": "A demonstration in 15 minutes"}
    if "served" in _files():
        titles = {"served": "This class's lesson", **titles}
    titles |= dict(sorted(own_lessons().titles().items(), key=lambda pair: pair[1]))
    chosen = st.radio(
        "Show", list(titles), list(titles).index(name), lambda one: plain(titles[one])
    )
    if chosen != name:
        _show({"show": chosen} if chosen else in_course)


def _own_buttons(shown: ShownLesson, place: Link, in_course: Link) -> None:
    def start(lesson: Lesson, place: Link) -> None:
        try:
            _show({"show": own_lessons().add(lesson).id, "edit": "true"} | place)
        except DataError as error:
            st.toast(plain(error))

    with st.container(horizontal=True):
        if st.button("Start a new lesson", type="tertiary"):
            start(Lesson("My lesson"), {})
        if shown.name and st.button("Edit a copy", type="tertiary"):
            start(replace(shown.lesson, id=new_id()), place)
        if shown.is_own and st.button("Delete this lesson", type="tertiary"):
            st.session_state["deleting-lesson"] = shown.name
    is_deleting = st.session_state.get("deleting-lesson") == shown.name
    if is_deleting and st.button("Yes, delete it for good", type="primary"):
        own_lessons().delete(shown.name)
        _show(in_course)


def _open(content: bytes, complain: Callable[[str], None]) -> None:
    try:
        in_file = read_lesson(content, visitors_work().messages.append)
        lesson = own_lessons().add(in_file)
    except DataError as error:
        complain(str(error))
        return
    if lesson.id != in_file.id:
        visitors_work().messages.append(
            "You already have another version of this lesson, so this is a copy, called "
            f"{quoted(lesson.title)}. Students' progress does not carry over to a copy. To keep "
            "it, delete the other version and open the file again."
        )
    empty_upload("lesson-file")
    _show({"show": lesson.id})


def _show(link: Link) -> NoReturn:
    st.session_state[_N_CHOSEN] = st.session_state.get(_N_CHOSEN, 0) + 1
    st.session_state.pop("deleting-lesson", None)
    go_to("Learn", link)
