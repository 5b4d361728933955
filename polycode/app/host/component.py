"""Puts our scripts into a Streamlit page."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from polycode.app.host.channel import Answer
from polycode.app.host.server import channel_address, script_address
from polycode.app.host.tabs import this_tab

_HERE = Path(__file__).parent
_MESSENGER = "messenger"


def show_view(view: str, key: str, data: object = None, answer: Answer | None = None) -> None:
    """Show one of the views of `stage/web/hosts/app.js`. It stays while its `key` does.

    It is handed the `data`. With an `answer` it also gets a channel, and each run of the page
    prompts it to ask for news. The answer runs in a thread of its own, and so cannot call
    Streamlit: see `Tab.rerun`.
    """
    given: dict[str, object] = {"script": script_address(), "view": view, "data": data}
    if answer:
        tab = this_tab()
        channel = tab.channel(key)
        channel.answer = answer
        given |= {"channel": channel_address(channel), "run": tab.n_runs}
    _mount("view", key, given)


def add_script(name: str, data: object = None) -> None:
    """Run a script of this folder that draws nothing."""
    with st.container(key=f"script-{name}"):
        _mount(name, name, data)


def add_styles(name: str) -> None:
    st.html(_HERE / f"{name}.css")


def add_messenger(page: str = "") -> dict[str, Any] | None:
    """Let the browser ask for a run of the page. Returns its last `visit` by Back or Forward."""
    with st.container(key=f"script-{_MESSENGER}"):
        _messenger(page)
        # It is outside the fragment, which a new session would not know.
        _mount("reconnect", "reconnect", None, on_back_change=lambda: None)
    return (st.session_state.get(_MESSENGER) or {}).get("visit")


@st.fragment(key=_MESSENGER)
def _messenger(page: str) -> None:
    """A fragment's request waits for the run in hand. Any other would cut it short, click and all.

    Streamlit joins a click to a request of the same instant, and keeps it over `st.rerun` only if
    a fragment is named. So one callback names a fragment, and the other widens that to the page.
    """
    asked = (st.session_state.get(_MESSENGER) or {}).get("asked")
    _mount(
        _MESSENGER,
        _MESSENGER,
        # The script is called again only if these change, and it must hear of a new page.
        {"script": script_address(), "answered": asked, "page": page},
        on_asked_change=st.rerun,
        on_keep_change=lambda: st.rerun(_MESSENGER),
        on_visit_change=lambda: None,
    )


def _mount(script: str, key: str, data: object, **callbacks: Callable[[], object]) -> None:
    component: Any = st.components.v2.component(
        f"polycode_{script}", js=_text_of(script), isolate_styles=False
    )
    # Streamlit would load pandas to search anything but bytes for data frames.
    component(key=key, data=json.dumps(data).encode(), **callbacks)


@cache
def _text_of(script: str) -> str:
    return (_HERE / f"{script}.js").read_text(encoding="utf-8")
