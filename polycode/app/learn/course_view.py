"""The Learn page with polycode's own course: eight lessons, a glossary, and a map of the paper."""

from __future__ import annotations

from typing import Any

import streamlit as st

from polycode.app.learn.card import TAB_KEY, card, clicker, visitors_course, way_back
from polycode.app.learn.scenes import scene
from polycode.app.shell.page import lead, open_tab, remember, show_in_url
from polycode.lessons.course import LESSON_TABS, METHOD, PLACES, PURPOSE, TABS
from polycode.lessons.glossary import glossary_text
from polycode.lessons.paper_map import paper_map_text
from polycode.storage.work_folder import PROGRESS


def draw_course(heading: Any) -> None:
    course = visitors_course()
    if course.tab in LESSON_TABS:
        course.exercise.notice()
    course.save()
    show_in_url(course.link())
    if course.n_done:
        remember(PROGRESS, f"Lessons: {course.n_done} of {len(PLACES)} done", "Learn")
    with heading:
        lead(PURPOSE, f"{METHOD} You have done {course.n_done} of {len(PLACES)}.")
    clicker()
    with open_tab(TABS, TAB_KEY, name="") as tab:
        if tab == "glossary":
            way_back(course)
            st.container(key="glossary").markdown(glossary_text())
        elif tab == "paper":
            way_back(course)
            st.markdown(paper_map_text())
        else:
            left, right = st.container(key="lesson").columns(2, gap="medium")
            with left:
                card(course)
            with right:
                scene(course.exercise)
