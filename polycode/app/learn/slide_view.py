"""The Learn page with a lesson of slides."""

from __future__ import annotations

import html
from typing import Any

import streamlit as st

from polycode.app.host.component import show_view
from polycode.app.host.held_values import showing
from polycode.app.host.tabs import this_tab
from polycode.app.learn.card import clicker
from polycode.app.learn.scenes import open_scene_button
from polycode.app.learn.shelf import ShownLesson
from polycode.app.learn.slide_editor import SlideEditor
from polycode.app.learn.slide_show import SlideShow
from polycode.app.shell.address import arrival
from polycode.app.shell.controls import Controls
from polycode.app.shell.page import show_in_url
from polycode.app.shell.presenting import presentation
from polycode.app.shell.slides import own_lessons
from polycode.app.shell.stage import stage
from polycode.app.shell.visitor import visitors_work
from polycode.lessons.slides.stage_picture import StagePicture
from polycode.stage.course_messages import SlideState

_EDITING = "editing-slides"


def draw_slides(heading: Any, shown: ShownLesson) -> None:
    state, show = st.session_state, _slide_show(shown)
    can_edit = shown.is_own and not presentation().on
    is_editing = can_edit and state.get(_EDITING, False)
    show_in_url(
        {"show": shown.name}
        | ({"slide": str(show.place + 1)} if show.place else {})
        | ({"edit": "true"} if is_editing else {})
    )
    editor = SlideEditor(show, own_lessons()) if is_editing else None
    with heading, st.container(horizontal=True, vertical_alignment="center"):
        if not presentation().hides("intro"):
            _heading(show, editor, can_edit)
    clicker()
    if editor:
        editor.undo_offer()
    if not show.lesson.slides:
        st.info(
            "This lesson has no slides yet. Set up a picture in the Playground or on Missing "
            "class, and choose **Add to my lesson** under **Share**. Every map has that button too."
        )
        return
    left, right = st.container(key="lesson").columns(2, gap="medium")
    with left, st.container(key="card"):
        if editor:
            editor.draw(lambda: _card(show, is_preview=True))
        else:
            _card(show)
            with st.container():
                if show.slide.setting:
                    Controls(show.session).control(show.slide.setting)
                _buttons(show)
    with right:
        _picture(show)


def _slide_show(shown: ShownLesson) -> SlideShow:
    shows = st.session_state.setdefault("slide-shows", {})
    key = shown.name, shown.lesson.id
    if key not in shows:
        shows.clear()
        shows[key] = SlideShow(shown.lesson, visitors_work())
    show = shows[key]
    show.follow(shown.lesson)
    if (link := arrival()) is not None:
        numbers = [str(number) for number in range(1, len(shown.lesson.slides) + 1)]
        if "slide" in link and link["slide"] not in numbers:
            st.toast("This link names a slide that does not exist, so here is the first.")
        show.go_to(int(link["slide"]) - 1 if link.get("slide") in numbers else 0)
        st.session_state[_EDITING] = link.get("edit") == "true"
        if shown.is_own:
            own_lessons().choose(shown.name)
    return show


def _heading(show: SlideShow, editor: SlideEditor | None, can_edit: bool) -> None:
    if editor:
        editor.lesson_title()
    else:
        st.html(f'<p class="pc-lead"><b>{html.escape(show.lesson.title)}</b></p>')
    if slides := show.lesson.slides:
        titles = [f"{number}. {slide.title}" for number, slide in enumerate(slides, start=1)]
        shown = showing("slide-list", titles[show.place], lambda one: show.go_to(_place(one)))
        st.selectbox("Slide", titles, label_visibility="collapsed", width=340, **shown)
    if can_edit:
        st.toggle("Edit", key=_EDITING, persist_state="session")


def _place(title: str) -> int:
    return int(title.partition(".")[0]) - 1


def _card(show: SlideShow, *, is_preview: bool = False) -> None:
    key = f"slide-card-{show.slide.key}-{is_preview}"
    tab = this_tab()

    def answer(prediction: int) -> None:
        if not is_preview:
            show.predict(prediction)
        tab.rerun()

    state: SlideState = {
        "card": show.slide.card(show.lesson.caption(show.place)),
        "prediction": None if is_preview else show.answer.prediction,
        "isRevealed": is_preview or show.answer.is_revealed,
        "presenting": presentation().on,
    }
    show_view("card", key, state, answer)


def _buttons(show: SlideShow) -> None:
    place, is_last = show.place, show.place == len(show.lesson.slides) - 1
    onwards: dict[str, Any] = {"on_click": show.go_to, "args": (place + 1,)}
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            "Previous", "previous", on_click=show.go_to, args=(place - 1,), disabled=not place
        )
        if show.holds_back:
            label = "Show the answer" if show.slide.question.has_answer else "Show me"
            st.button(label, "forward", on_click=show.reveal)
            if not is_last:
                st.button("Skip", type="tertiary", **onwards)
        elif not is_last:
            st.button("Continue", "forward", type="primary", **onwards)
    with st.container(horizontal=True):
        key = "take-back" if show.answer.is_revealed else "again"
        st.button("Start again", key, on_click=show.start_again, type="tertiary")
        if isinstance(show.slide.picture, StagePicture):
            open_scene_button(show.session.playground, keeps_words=True)


def _picture(show: SlideShow) -> None:
    slide = show.slide
    if isinstance(slide.picture, StagePicture):
        stage(show.session, slide.mode)
    else:
        show_view("keptMap", f"slide-map-{slide.id}-{show.attempt}", slide.picture)
