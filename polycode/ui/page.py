"""What every page sets up: its style, its title, and the links to the others."""

from __future__ import annotations

import html
from pathlib import Path

import streamlit as st

_PAGES = {
    "Playground": "app.py",
    "Missing class": "pages/missing_class.py",
    "Your data": "pages/your_data.py",
}


def set_up_page(title: str) -> None:
    """Any page can be the server's first request, so each one calls this."""
    st.set_page_config(page_title=f"{title} · polycode", page_icon="🧭", layout="wide")
    st.html(Path(__file__).with_name("page.css"))
    with st.container(horizontal=True, vertical_alignment="center", key="pages"):
        st.html('<h1 class="pc-name">polycode</h1>', width="content")
        for name, script in _PAGES.items():
            st.page_link(script, label=f"**{name}**" if name == title else name)


def lead(purpose: str, lesson: str = "") -> None:
    st.html(f'<p class="pc-lead">{html.escape(purpose)} <b>{html.escape(lesson)}</b></p>')


def show_in_url(link: dict[str, str]) -> None:
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)
