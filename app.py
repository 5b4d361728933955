"""The Playground. Start it with `streamlit run app.py`."""

import streamlit as st

from polycode.ui.controls import Controls, lesson
from polycode.ui.page import heading, playground_session, set_up_page, show_in_url
from polycode.ui.stage import stage

set_up_page()
session = playground_session()
show_in_url(session)
heading(lesson(session))
Controls(session).draw()
shown = session.playground.scene


def follow_the_stage() -> None:
    """An edit on the stage changes the scene, which the controls and the URL must show too."""
    if session.playground.scene is not shown:
        st.rerun()


stage(session, key="stage", after_request=follow_the_stage)
