"""Eight short lessons on live scenes, a glossary, and a map of the paper."""

import streamlit as st

from polycode.app.learn.card import TAB_KEY, card, clicker, visitors_course, way_back
from polycode.app.learn.progress import GROUP
from polycode.app.learn.references import glossary, paper_map
from polycode.app.learn.scenes import scene
from polycode.app.shell.page import lead, open_tab, remember, resume, set_up_page, show_in_url
from polycode.lessons.course import LESSON_TABS, PLACES, TABS

set_up_page("Learn")
resume("Learn")
course = visitors_course()
if course.tab in LESSON_TABS:
    course.exercise.notice()
course.save()
show_in_url(course.link())
if course.n_done:
    remember(GROUP, f"Lessons: {course.n_done} of {len(PLACES)} done", "Learn")
lead(
    "These lessons take you through the paper in about twenty minutes.",
    f"Each time, you predict, try it, and read why. You have done {course.n_done} of "
    f"{len(PLACES)}.",
)
clicker()

with open_tab(TABS, TAB_KEY, name="") as tab:
    if tab in ("glossary", "paper"):
        way_back(course)
        (glossary if tab == "glossary" else paper_map)()
    else:
        left, right = st.container(key="lesson").columns(2, gap="medium")
        with left:
            card(course)
        with right:
            scene(course.exercise)
