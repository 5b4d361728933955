"""The words beside a lesson's scene: predict, try, and why."""

from __future__ import annotations

import streamlit as st

from polycode.app.host.component import add_script
from polycode.app.learn.progress import SavedCourse
from polycode.app.learn.scenes import control, full_page_button
from polycode.app.shell.address import arrival
from polycode.app.shell.presenting import presentation
from polycode.app.shell.visitor import visitors_work
from polycode.lessons.course import LESSON_TABS, REFERENCE_TABS, Course, caption_of
from polycode.lessons.exercise import Exercise

TAB_KEY = "learn-tab"


def visitors_course() -> SavedCourse:
    state = st.session_state
    if "course" not in state:
        state.course = SavedCourse(visitors_work())
    course = state.course
    if (link := arrival()) is not None:
        if not course.follow(link):
            st.toast(
                "This link names a lesson or a part that does not exist, so here is the first."
            )
        state[TAB_KEY] = course.tab
    course.open_tab(state.setdefault(TAB_KEY, course.tab))
    return course


def clicker() -> None:
    with st.container(key="script-holder"):
        if presentation().on:
            add_script("clicker")


def way_back(course: Course) -> None:
    """From a reference to the lesson that was last open."""
    back = {TAB_KEY: LESSON_TABS[course.place[0]]}
    st.button("Back to the lesson", "previous", on_click=st.session_state.update, args=(back,))


def card(course: Course) -> None:
    exercise = course.exercise
    with st.container(key="card"):
        st.caption(caption_of(course.place))
        st.header(exercise.title, anchor=False)
        # Two containers keep the control and the buttons in place, and so keep their focus.
        with st.container():
            if exercise.explanation:
                _why(exercise)
            else:
                _predict_and_try(exercise)
        with st.container():
            control(exercise)
            _buttons(course)


def _predict_and_try(exercise: Exercise) -> None:
    key = f"prediction-{exercise.id}"

    def predict() -> None:
        exercise.prediction = st.session_state[key]

    st.markdown(exercise.setting)
    st.session_state[key] = exercise.prediction
    st.radio(
        f"**Predict.** {exercise.question}",
        range(len(exercise.choices)),
        index=None,
        format_func=exercise.choices.__getitem__,
        key=key,
        on_change=predict,
    )
    st.markdown(f"**Try it.** {exercise.task}")
    if exercise.nudge:
        st.info(exercise.nudge)


def _why(exercise: Exercise) -> None:
    if not presentation().on:
        st.markdown(exercise.setting)
    st.markdown(f"**{exercise.question}**")
    answer = f"**{exercise.choices[exercise.answer]}.**"
    if exercise.prediction == exercise.answer:
        st.success(f"{answer} You predicted that.")
    elif exercise.prediction is None:
        st.info(answer)
    else:
        st.info(f"{answer} You predicted “{exercise.choices[exercise.prediction]}”.")
    if exercise.nudge:
        st.markdown(exercise.nudge)
    else:
        if not exercise.is_on_show:
            st.caption("The picture has changed since. This is what you found before.")
        st.markdown(exercise.explanation)
    st.latex(exercise.formula)


def _buttons(course: Course) -> None:
    exercise, before, after = course.exercise, course.neighbour(-1), course.neighbour(1)

    def go_to(place: tuple[int, int] | None) -> None:
        if place:
            course.go_to(place)
        st.session_state[TAB_KEY] = course.tab if place else REFERENCE_TABS["paper"]

    with st.container(horizontal=True, gap="xsmall"):
        st.button("Previous", "previous", on_click=go_to, args=(before,), disabled=not before)
        if exercise.explanation:
            label = "Continue" if after else "On to the paper"
            st.button(label, "forward", on_click=go_to, args=(after,), type="primary")
        else:
            st.button("Show me", "forward", on_click=exercise.demonstrate)
            if after:
                st.button("Skip", on_click=go_to, args=(after,), type="tertiary")
    with st.container(horizontal=True):
        key = "take-back" if exercise.explanation else "again"
        st.button("Start again", key, on_click=course.start_again, type="tertiary")
        full_page_button(exercise)
