"""A class with no training rows, in the paper's Figure 2."""

import streamlit as st

from polycode.app.missing_class import missing_settings, sweep_panel
from polycode.app.shell.controls import Controls
from polycode.app.shell.page import PAGES, lead, open_tab, show_in_url
from polycode.app.shell.presenting import presentation
from polycode.app.shell.stage import stage
from polycode.app.shell.state import stage_session
from polycode.scenes.link import write_link
from polycode.stage.figure_2 import SOURCES

TABS = {
    "sources": "What is the paper's, and what is ours",
    "radius": "Where it fails",
}

session = stage_session("missing")
scene = session.playground.scene
with st.container(horizontal=True, vertical_alignment="center", key="parts"):
    lead(
        scene.source.caption, "It is enough to know which points of the other classes lie near it."
    )
    link = {"data": "vowels", "tab": "add"} | presentation().link()
    st.page_link(PAGES["Your data"], label=":primary[**Try it on real data →**]", query_params=link)
missing_settings(Controls(session), scene.settings)
stage(session)
with open_tab(TABS, "missing-tab") as tab:
    if tab == "radius":
        sweep_panel(scene)
    else:
        st.html(SOURCES)
show_in_url(write_link(scene))
