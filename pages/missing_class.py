"""The paper's Figure 2: a class with no training rows."""

import streamlit as st

from polycode.app.missing_class.controls import MissingControls
from polycode.app.missing_class.panels import real_data_panel, sweep_panel
from polycode.app.shell.page import lead, open_tab, set_up_page, show_in_url
from polycode.app.shell.stage import stage
from polycode.app.shell.state import missing_session
from polycode.scenes.link import write_link
from polycode.stage.figure_2 import SOURCES

set_up_page("Missing class")
session = missing_session()
scene = session.playground.scene
lead(
    scene.source.caption,
    "It is enough to know which points of the other classes lie near it.",
)
MissingControls(session).draw()
stage(session, scene)

titles = {
    "sources": "What is the paper's, and what is ours",
    "radius": "Where it fails",
    "real": "On real data",
}
with open_tab(titles, "missing-tab") as tab:
    if tab == "radius":
        sweep_panel(scene)
    elif tab == "real":
        real_data_panel()
    else:
        st.html(SOURCES)
show_in_url(write_link(scene))
