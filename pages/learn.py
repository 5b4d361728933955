"""Seven short lessons on live scenes, a glossary, and a map of the paper."""

import streamlit as st

from polycode.app.learn.card import TAB_KEY, card, visitors_course
from polycode.app.learn.references import glossary, paper_map
from polycode.app.learn.scenes import scene
from polycode.app.shell.page import lead, open_tab, set_up_page, show_in_url
from polycode.lessons.course import LESSON_TABS, PLACES, REFERENCE_TABS

set_up_page("Learn")
course = visitors_course()
course.tab = st.session_state.setdefault(TAB_KEY, course.tab)
if course.tab in LESSON_TABS:
    course.exercise.notice()
show_in_url(course.link())
lead(
    "The paper in about twenty minutes. Each time: predict, try it, and read why.",
    f"{course.n_done} of {len(PLACES)} done.",
)

with open_tab([*LESSON_TABS, *REFERENCE_TABS.values()], TAB_KEY) as title:
    if title == REFERENCE_TABS["glossary"]:
        glossary()
    elif title == REFERENCE_TABS["paper"]:
        paper_map()
    else:
        left, right = st.container(key="lesson").columns(2, gap="medium")
        with left:
            card(course)
        with right:
            scene(course.exercise)
