"""Open a table, fit it, judge the result, and keep the model."""

import streamlit as st

from polycode.app.shell.page import lead, open_tab, set_up_page, show_in_url, two_columns
from polycode.app.your_data.preview import preview
from polycode.app.your_data.results import results
from polycode.app.your_data.sidebar import fit_panel, source_panel
from polycode.app.your_data.use import use_panel
from polycode.app.your_data.workbench import workbench_of

set_up_page("Your data")
show_in_url({})
lead(
    "Open a table as it came from UCI, Weka, R or Excel. Check how it was read, then fit.",
    "Files stay on the computer that serves this page, until you reload it.",
)
bench = workbench_of(st.session_state)
if bench.collect():
    st.session_state["data-tab"] = "Results"

left, right = two_columns()
with left:
    if source_panel(bench):
        st.session_state["data-tab"] = "Data"
    fit_panel(bench)

panels = {"Data": preview, "Results": results, "Use the model": use_panel}
with right, open_tab(list(panels), "data-tab") as title:
    panels[title](bench)
