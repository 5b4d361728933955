"""What every page sets up: its style, its title, and the links to the others."""

from __future__ import annotations

import html
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streamlit as st

from polycode.app.shell.housekeeping import keep_house
from polycode.app.shell.presenting import enlarge, presentation, presenter_switch

PAGES = {
    "Playground": "app.py",
    "Learn": "pages/learn.py",
    "Missing class": "pages/missing_class.py",
    "Code geometry": "pages/code_geometry.py",
    "Your data": "pages/your_data.py",
    "Compare": "pages/compare.py",
}


def set_up_page(title: str) -> None:
    """Any page can be the server's first request, so each one calls this."""
    st.set_page_config(page_title=f"{title} · polycode", page_icon="🧭", layout="wide")
    keep_house()
    st.html(Path(__file__).with_name("page.css"))
    if not presentation().hides("pages"):
        with st.container(horizontal=True, vertical_alignment="center", key="pages"):
            st.html('<h1 class="pc-name">polycode</h1>', width="content")
            for name, script in PAGES.items():
                st.page_link(script, label=f"**{name}**" if name == title else name)
            presenter_switch()
    enlarge()


def lead(purpose: str, lesson: str = "") -> None:
    # The container keeps what follows in its place, so that the stage is not mounted anew.
    with st.container(key="lead"):
        if not presentation().hides("intro"):
            st.html(f'<p class="pc-lead">{html.escape(purpose)} <b>{html.escape(lesson)}</b></p>')


def show_in_url(link: dict[str, str]) -> None:
    link = link | presentation().link()
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)


def two_columns() -> Sequence[Any]:
    """A narrow one for choices, and a wide one for what follows from them."""
    return st.container(key="two-columns").columns([1, 3.4], gap="medium")


@contextmanager
def open_tab(titles: list[str], key: str) -> Iterator[str]:
    """Draw into the tab that is open, and leave the others empty. Yields its title."""
    # Unlike other widgets, tabs cannot be told to outlast a change of page.
    if key not in st.session_state and f"{key}-last" in st.session_state:
        st.session_state[key] = st.session_state[f"{key}-last"]
    tabs = st.tabs(titles, key=key, on_change="rerun")
    place = next((place for place, tab in enumerate(tabs) if tab.open), 0)
    st.session_state[f"{key}-last"] = titles[place]
    with tabs[place]:
        yield titles[place]
