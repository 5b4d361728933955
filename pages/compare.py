"""Learned codes against classic ones and the usual peers, on the same splits."""

import streamlit as st

from polycode.app.compare.panels import (
    length_panel,
    methods_panel,
    paper_panel,
    path_panel,
    tabs_runs,
)
from polycode.app.compare.settings import chosen_setup, link_of
from polycode.app.shell.page import lead, open_tab, remember, show_in_url, two_columns

TABS = {
    "methods": "Methods",
    "length": "Code length",
    "path": "Penalty",
    "paper": "The paper's experiment",
}

lead(
    "Does a learned code predict better than a fixed one, or than the usual classifiers?",
    "Every method is tested on the same rows, which it has not seen.",
)
runs = tabs_runs()
left, right = two_columns()
with left:
    setup = chosen_setup()

with right, open_tab(TABS, "compare-tab") as tab:
    if tab == "paper":
        paper_panel()
    elif setup is None:
        st.info("Choose data that can be compared, and the methods will appear here.")
    else:
        {"methods": methods_panel, "length": length_panel, "path": path_panel}[tab](setup)
show_in_url(link_of(setup) | ({"runs": "_".join(run.id for run in runs.values())} if runs else {}))
for latest in list(runs.values())[-1:]:
    remember(latest.group, latest.title, "Compare")
