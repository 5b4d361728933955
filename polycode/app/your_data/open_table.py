"""The Your data page's work, for the other pages that use it."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.address import arrival, set_link
from polycode.app.shell.visitor import visitors_work
from polycode.app.your_data.workbench import Workbench, workbench_of

PAGE = "Your data"


def shared_workbench() -> tuple[Workbench, bool]:
    """After a reload it takes up the latest work, and the table that the address has as `open`.

    Also says whether that table was found.
    """
    work, is_new = visitors_work(), "workbench" not in st.session_state
    bench, wanted = workbench_of(st.session_state, work), (arrival() or {}).get("open")
    if is_new:
        latest = work.latest_link(PAGE)
        if wanted in (None, latest.get("file") or latest.get("data")) and bench.follow(latest):
            set_link(PAGE, latest)
    work.groups_in_use.add(bench.file.id)
    if wanted in (None, bench.good.id):
        return bench, True
    if is_found := bench.follow({"file": str(wanted)}):
        set_link(PAGE, bench.link())
    return bench, is_found


def share_with_its_page(bench: Workbench) -> None:
    """After another page has opened a table."""
    set_link(PAGE, link := bench.settings_found_again() | bench.link())
    if bench.holds_work:
        bench.work.label(bench.file.id, bench.file.name, PAGE, link, bench.about)
