"""The Your data page's work, for the other pages that use it."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.address import set_link
from polycode.app.shell.visitor import visitors_work
from polycode.app.your_data.workbench import Workbench, workbench_of

PAGE = "Your data"


def shared_workbench() -> Workbench:
    """After a reload it takes up the latest work."""
    work, is_new = visitors_work(), "workbench" not in st.session_state
    bench = workbench_of(st.session_state, work)
    if is_new and bench.follow(latest := work.latest_link(PAGE)):
        set_link(PAGE, latest)
    work.groups_in_use.add(bench.file.id)
    return bench


def share_with_its_page(bench: Workbench) -> None:
    """After another page has opened a table."""
    set_link(PAGE, link := bench.settings_found_again() | bench.link())
    if bench.holds_work:
        bench.work.label(bench.file.id, bench.file.name, PAGE, link, bench.about)
