"""The paper's Figure 2: a class with no training rows."""

import streamlit as st

from polycode.ui.missing_controls import MissingControls
from polycode.ui.missing_panels import real_data_panel, sweep_panel
from polycode.ui.missing_story import SOURCES
from polycode.ui.page import lead, open_tab, set_up_page, show_in_url
from polycode.ui.stage import stage
from polycode.ui.state import missing_session

set_up_page("Missing class")
session = missing_session()
scene = session.scene
show_in_url(scene.link())
lead(
    "A row has grade 2 for its own class, and 1 for any class whose centre is near.",
    "That wins a region for a class with no rows. Drag a centre, or click a row.",
)
MissingControls(session).draw()
stage(session, scene)

titles = ["What is the paper's, and what is ours", "Where it fails", "On real data"]
with open_tab(titles, "missing-tab") as title:
    if title == "Where it fails":
        sweep_panel(scene)
    elif title == "On real data":
        real_data_panel()
    else:
        st.html(SOURCES)
