"""Open a table, fit it, judge the result, and keep the model."""

import streamlit as st

from polycode.ui.data_preview import preview
from polycode.ui.data_results import results
from polycode.ui.data_sidebar import fit_panel, source_panel
from polycode.ui.data_use import use_panel
from polycode.ui.page import lead, set_up_page
from polycode.ui.workbench import Workbench

set_up_page("Your data")
lead(
    "Open a table as it came from UCI, Weka, R or Excel. Check how it was read, then fit.",
    "Your files go no further than the computer that serves this page.",
)
if "workbench" not in st.session_state:
    st.session_state.workbench = Workbench()
bench: Workbench = st.session_state.workbench
if bench.collect():
    st.session_state["data-tab"] = "Results"

left, right = st.container(key="workbench-page").columns([1, 3], gap="medium")
with left:
    if source_panel(bench):
        st.session_state["data-tab"] = "Data"
    fit_panel(bench)

tabs = right.tabs(["Data", "Results", "Use the model"], key="data-tab", on_change="rerun")
for tab, draw in zip(tabs, (preview, results, use_panel), strict=True):
    if tab.open:
        with tab:
            draw(bench)
