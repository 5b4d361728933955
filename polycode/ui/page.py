"""What every page sets up, and the Playground's link to its URL."""

from __future__ import annotations

import html

import streamlit as st

from polycode.storage.link import read_link, write_link
from polycode.ui.session import StageSession

_PURPOSE = (
    "Each class gets a code word. A map f carries each row into code space, where the best "
    "word wins. Both are learned."
)
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 5px 20px 0; }
[data-testid="stMainBlockContainer"] > [data-testid="stVerticalBlock"] { gap: 6px; }
[data-testid="stHorizontalBlock"] { column-gap: 10px; }
[data-testid="stHeader"] { background: none; height: 40px; min-height: 40px; }
[data-testid="stStatusWidget"] { display: none; }
[data-testid="stWidgetLabel"] p { white-space: nowrap; }
[data-stale="true"] { opacity: 1 !important; }
.pc-title { display: flex; align-items: center; gap: 14px; padding-right: 44px; }
.pc-title * { line-height: 1.2; }
.pc-title h1 { font-size: 24px; padding: 0; margin: 0; }
.pc-title p { font-size: 14px; margin: 0; }
.pc-title b { font-weight: 600; }
</style>"""


def set_up_page() -> None:
    st.set_page_config(page_title="polycode", page_icon="🧭", layout="wide")
    st.html(_STYLE)


def heading(lesson: str) -> None:
    text = f"{_PURPOSE}<br><b>{html.escape(lesson)}</b>"
    st.html(f'<div class="pc-title"><h1>polycode</h1><p>{text}</p></div>')


def playground_session() -> StageSession:
    """This tab's session. The first run of the script makes it from the URL."""
    if "playground" not in st.session_state:
        link = st.query_params.to_dict()
        scene, complaints = read_link(link)
        session = StageSession(scene, autoplay=not link)
        if "edited" in link:
            session.restore()
        if complaints:
            session.complain("Part of this link was ignored. " + " ".join(complaints))
        st.session_state.playground = session
    return st.session_state.playground


def show_in_url(session: StageSession) -> None:
    link = write_link(session.playground.scene)
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)
