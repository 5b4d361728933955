"""Open a table, fit it, judge the result, and keep the model."""

import streamlit as st

from polycode.app.shell.address import arrival, is_first_visit, redirect
from polycode.app.shell.page import (
    lead,
    open_tab,
    remember,
    resume,
    show_in_url,
    two_columns,
)
from polycode.app.shell.visitor import visitors_work
from polycode.app.your_data.opened_model import model_panel
from polycode.app.your_data.preview import preview
from polycode.app.your_data.readings import Upload
from polycode.app.your_data.results import results
from polycode.app.your_data.sidebar import fit_panel, source_panel
from polycode.app.your_data.use import use_panel
from polycode.app.your_data.workbench import workbench_of
from polycode.workers.warming import warm_up

TABS = {"data": "Data", "results": "Results", "use": "Use the model"}

lead(
    "Open a table of your own, check how it was read, and fit a model to it.",
    "Your file and your fits stay on the computer that serves this page, under “Your work”.",
)
bench = workbench_of(st.session_state, visitors_work())
if file := st.session_state.pop("model-to-open", None):
    bench.open(Upload(*file))
    redirect(bench.link())
resume("Your data")
if (link := arrival()) is not None and not bench.follow(link):
    st.toast(
        "This address names work that is not here. It was forgotten, or it is someone else's: a "
        "link never carries a file.",
        duration="infinite",
    )
if link and is_first_visit() and "fitting" in link and (bench.job or bench.outcome):
    # The visitor was waiting for these results when the connection ended.
    redirect({"tab": "results"} | link)
if bench.collect():
    st.session_state["data-tab"] = TABS["results"]


def show_address() -> None:
    show_in_url(bench.link())
    if bench.holds_work:
        remember(bench.file.id, bench.file.name, "Your data", bench.about)


left, right = two_columns()
with left:
    if source_panel(bench):
        st.session_state["data-tab"] = TABS["data"]
        if bench.found_again:
            st.toast("You have used this file before, so its roles and its fit are back.")
            redirect(bench.settings_found_again() | bench.link())
    if not bench.opened:
        fit_panel(bench)
if bench.opened:
    with right:
        model_panel(bench, bench.opened)
else:
    with right, open_tab(TABS, "data-tab") as tab:
        show_address()
        {"data": preview, "results": results, "use": use_panel}[tab](bench)
# A file to predict can arrive while its tab is drawn.
show_address()
warm_up()
