"""polycode's course, or a lesson of slides."""

import streamlit as st

from polycode.app.learn.course_view import draw_course
from polycode.app.learn.shelf import chosen_lesson, lessons_menu
from polycode.app.shell.page import resume

resume("Learn")
shown = chosen_lesson()
with st.container(horizontal=True, vertical_alignment="center", key="parts"):
    heading = st.container()
    lessons_menu(shown)
if shown is None:
    draw_course(heading)
else:
    # It needs libraries for which the course should not wait.
    from polycode.app.learn.slide_view import draw_slides

    draw_slides(heading, shown)
