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
from polycode.app.shell.visitor import visitors_work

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
for run in runs.values():
    visitors_work().groups_in_use.add(run.group)
    # Later, the page may show other settings than those that it was run with.
    if run.is_new:
        remember(run.group, run.title, "Compare", run.setup.summary() if run.setup else "")
        run.is_new = False
