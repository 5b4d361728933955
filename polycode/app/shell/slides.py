"""“Add to my lesson”, wherever it is offered.

Lessons load libraries that the first picture should not wait for, so they are imported late.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from polycode.app.host.component import show_view
from polycode.app.host.tabs import this_tab
from polycode.app.shell.address import set_link
from polycode.app.shell.visitor import TOLD, visitors_work
from polycode.data.errors import DataError
from polycode.names import quoted
from polycode.stage.map_messages import MapMessage, MapRequest
from polycode.stage.messages import SlideCommand
from polycode.stage.playground import Playground
from polycode.stage.session import StageSession
from polycode.storage.work_folder import OWN_LESSONS

if TYPE_CHECKING:
    from polycode.app.shell.own_lessons import OwnLessons
    from polycode.lessons.lesson import Picture
    from polycode.stage.unseen_session import UnseenSession


def own_lessons() -> OwnLessons:
    from polycode.app.shell.own_lessons import OwnLessons

    visitors_work().groups_in_use.add(OWN_LESSONS)
    return st.session_state.setdefault("own-lessons", OwnLessons(visitors_work()))


def add_step(session: StageSession, playground: Playground, wish: SlideCommand) -> None:
    from polycode.lessons.slides.stage_picture import StagePicture

    try:
        picture = StagePicture.of(playground, wish["look"], wish["showsMaths"])
    except DataError as error:
        session.complain(f"This step cannot be a slide. {error}")
        return
    session.complain(_add(own_lessons(), picture, playground.scene.source.title))


def show_map(key: str, chart: MapMessage, *, with_tables: bool = False) -> None:
    tab = this_tab()

    def answer(request: MapRequest) -> MapMessage | None:
        if request["type"] == "chart":
            return chart
        tab.rerun(partial(_add_map, chart, request["chosen"]))
        return None

    show_view("map", key, {"id": chart["id"], "withTables": with_tables}, answer)


def _add_map(chart: MapMessage, chosen: list[int]) -> None:
    chosen = [one for one in chosen[:2] if one in range(len(chart["classes"]))]
    chart = chart.copy()
    chart.pop("rest", None)
    picture: Picture = {"kind": "map", "chart": chart, "chosen": chosen}
    told = _add(own_lessons(), picture, "How the classes relate")
    st.session_state[TOLD] = told + (" It holds the rows' values." if chart["rows"] else "")


def unseen_slide_button(session: UnseenSession) -> None:
    if st.button(
        "Add to my lesson",
        help="Keep this map as a slide, with a word to drag that learns nothing from the rows.",
    ):
        from polycode.lessons.slides.map_pictures import unseen_scene

        st.toast("Adding the slide. It takes a moment to solve the map for each place of the word.")
        # If the visitor moves on, this run ends at its next use of Streamlit, so none comes
        # between here and the saved slide.
        lessons = own_lessons()
        st.session_state[TOLD] = _add(
            lessons, unseen_scene(session.at(session.result.place)), "A class with no rows"
        )
        # The link to Learn now leads to the slide.
        st.rerun()


def _add(lessons: OwnLessons, picture: Picture, title: str) -> str:
    from polycode.lessons.lesson import Slide

    try:
        lesson, is_new = lessons.add_slide(Slide(picture, title))
    except DataError as error:
        return str(error)
    count = len(lesson.slides)
    set_link("Learn", {"show": lesson.id, "slide": str(count), "edit": "true"})
    now = "now" if is_new else "already"
    return f"This is {now} slide {count} of {quoted(lesson.title)}. Edit it on Learn."
