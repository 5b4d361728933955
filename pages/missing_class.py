"""A class with no training rows: in the paper's Figure 2, and on real data."""

import streamlit as st

from polycode.app.missing_class.controls import MissingControls
from polycode.app.missing_class.panels import sweep_panel
from polycode.app.shell.address import linked
from polycode.app.shell.page import lead, open_tab, remember, show_in_url
from polycode.app.shell.stage import stage
from polycode.app.shell.state import follow_edit, keep_scene, missing_session
from polycode.scenes.link import write_link
from polycode.stage.figure_2 import SOURCES
from polycode.workers.warming import warm_up

PARTS = {"figure": "The paper's Figure 2", "real": "Real data"}
TABS = {
    "sources": "What is the paper's, and what is ours",
    "radius": "Where it fails",
}

session = missing_session()
scene = session.playground.scene
arguments = linked("part", "missing-part", list(PARTS), "figure")
with st.container(horizontal=True, vertical_alignment="center", key="parts"):
    heading = st.container()
    part = st.segmented_control(
        "Part",
        list(PARTS),
        format_func=PARTS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **arguments,
    )

link = write_link(scene)
keep_scene(scene, "Missing class")
if part == "real":
    warm_up()
    # It needs scikit-learn, for which Figure 2 should not wait.
    from polycode.app.missing_class.real_data import real_data_part

    own, study = real_data_part(heading)
    link |= own
else:
    with heading:
        lead(
            scene.source.caption,
            "It is enough to know which points of the other classes lie near it.",
        )
    MissingControls(session).draw()
    stage(session, on_edit=lambda: follow_edit(session, "Missing class"))
    with open_tab(TABS, "missing-tab") as tab:
        if tab == "radius":
            sweep_panel(scene)
        else:
            st.html(SOURCES)
show_in_url(link)
if "described" in link and study:
    remember(study.group, f"Description of {len(study.classes)} classes", "Missing class")
