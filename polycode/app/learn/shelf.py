"""Which lesson the Learn page shows, and the menu that opens, saves and publishes lessons.

Slides need libraries for which the course should not wait, so they are imported late.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import streamlit as st

from polycode.app.shell.address import arrival
from polycode.app.shell.page import go_to, served_lesson_path
from polycode.app.shell.presenting import presentation
from polycode.app.shell.slides import own_lessons
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import empty_upload, new_upload
from polycode.app.shell.visitor import visitors_work
from polycode.data.errors import DataError
from polycode.datasets.bundle import BUNDLE
from polycode.names import quoted

if TYPE_CHECKING:
    from polycode.lessons.slides.slide import SlideLesson

_DEMONSTRATION = BUNDLE / "sample_data" / "demonstration.json"
_MENU = "lessons-menu"


@dataclass(frozen=True)
class ShownLesson:
    """`name` stands for it in the address. Only the visitor's own lessons can be edited."""

    name: str
    lesson: SlideLesson
    is_own: bool


def chosen_lesson() -> ShownLesson | None:
    """None for the course."""
    state = st.session_state
    if content := state.pop("lesson-to-open", None):
        _open(content, visitors_work().messages.append)
    if (link := arrival()) is not None:
        is_bare = not link.keys() & {"lesson", "part"}
        state["shown-lesson"] = link.get(
            "show", "served" if is_bare and served_lesson_path() else ""
        )
    if not (name := state.get("shown-lesson")):
        return None
    try:
        return _find(name)
    except DataError as error:
        state["shown-lesson"] = ""
        visitors_work().messages.append(str(error))
        return None


def _files() -> dict[str, Path]:
    served = {"served": Path(served_lesson_path())} if served_lesson_path() else {}
    return served | {"demonstration": _DEMONSTRATION}


def _find(name: str) -> ShownLesson:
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
def _loaded(path: Path, changed: int) -> SlideLesson:
    """All visitors share it, until its file has `changed`."""
    from polycode.lessons.slides.lesson_file import load_lesson

    return load_lesson(path, lambda warning: None)


def lessons_menu(shown: ShownLesson | None) -> None:
    if presentation().hides("intro"):
        return
    menu = st.popover("Lessons", key=_MENU, on_change="rerun")
    if not menu.open:
        return
    from polycode.app.learn.publishing import publishing_panel
    from polycode.lessons.slides.lesson_file import MAX_LESSON_BYTES

    with menu, st.container(width=400, gap="xsmall"):
        _choices(shown.name if shown else "")
        st.caption("To make slides, press “Add to my lesson” under Share, or on any map.")
        label, help = "Open a lesson file", "It joins your own lessons, and replaces none of them."
        if file := new_upload(
            label, "lesson-file", help, takes=["lesson"], megabytes=MAX_LESSON_BYTES // 10**6
        ):
            st.session_state["lesson-error"] = ""
            _open(file[1], lambda error: st.session_state.update({"lesson-error": error}))
        if st.session_state.get("lesson-file-taken") and st.session_state.get("lesson-error"):
            st.error(plain(st.session_state["lesson-error"]))
        publishing_panel(shown.lesson if shown else None)
        _own_buttons(shown)


def _choices(name: str) -> None:
    titles = {"": "polycode's course", "demonstration": "A demonstration in 15 minutes"}
    if "served" in _files():
        titles = {"served": "This class's lesson", **titles}
    titles |= dict(sorted(own_lessons().titles().items(), key=lambda pair: pair[1]))
    chosen = st.radio(
        "Show", list(titles), list(titles).index(name), lambda one: plain(titles[one])
    )
    if chosen != name:
        _show(chosen)


def _own_buttons(shown: ShownLesson | None) -> None:
    from polycode.lessons.slides.slide import SlideLesson, new_id

    def start(lesson: SlideLesson) -> None:
        try:
            _show(own_lessons().add(lesson).id, is_editing=True)
        except DataError as error:
            st.toast(plain(error))

    with st.container(horizontal=True):
        if st.button("Start a new lesson", type="tertiary"):
            start(SlideLesson("My lesson"))
        if shown and st.button("Edit a copy", type="tertiary"):
            start(replace(shown.lesson, id=new_id()))
        if shown and shown.is_own and st.button("Delete this lesson", type="tertiary"):
            st.session_state["deleting-lesson"] = shown.name
    is_deleting = shown and st.session_state.get("deleting-lesson") == shown.name
    if shown and is_deleting and st.button("Yes, delete it for good", type="primary"):
        own_lessons().delete(shown.name)
        _show("")


def _open(content: bytes, complain: Callable[[str], None]) -> None:
    from polycode.lessons.slides.lesson_file import read_lesson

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
    _show(lesson.id)


def _show(name: str, *, is_editing: bool = False) -> NoReturn:
    for key in (_MENU, "deleting-lesson"):
        st.session_state.pop(key, None)
    course = st.session_state.get("course")
    link = {"show": name} if name else course.link() if course else {"lesson": "1"}
    go_to("Learn", link | ({"edit": "true"} if is_editing else {}))
