"""Open a table, fit it, judge the result, and keep the model."""

import streamlit as st

from polycode.app.shell.address import arrival
from polycode.app.shell.page import lead, open_tab, set_up_page, show_in_url, two_columns
from polycode.app.your_data.preview import preview
from polycode.app.your_data.results import results
from polycode.app.your_data.sidebar import fit_panel, source_panel
from polycode.app.your_data.use import use_panel
from polycode.app.your_data.workbench import workbench_of
from polycode.workers.warming import warm_up

TABS = {"data": "Data", "results": "Results", "use": "Use the model"}

set_up_page("Your data")
lead(
    "Open a table of your own, check how it was read, and fit a model to it.",
    "Your file stays on the computer that serves this page, and a reload forgets it.",
)
bench = workbench_of(st.session_state)
if (link := arrival()) is not None and not bench.follow(link):
    st.toast("The file that this address names is not open here. Please upload it again.")
if bench.collect():
    st.session_state["data-tab"] = TABS["results"]

left, right = two_columns()
with left:
    if source_panel(bench):
        st.session_state["data-tab"] = TABS["data"]
    fit_panel(bench)

with right, open_tab(TABS, "data-tab") as tab:
    show_in_url(bench.link())
    {"data": preview, "results": results, "use": use_panel}[tab](bench)
if st.runtime.exists():
    warm_up()
