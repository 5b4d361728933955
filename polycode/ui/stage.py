"""Mounts the stage in a Streamlit page."""

from __future__ import annotations

import streamlit as st

from polycode.storage.scene import Scene
from polycode.ui.component import mount
from polycode.ui.session import StageSession


@st.fragment
def stage(session: StageSession, shown: Scene) -> None:
    """A fragment, so that the stage's requests do not rerun the page around it.

    `shown` is the scene that the page's controls and URL were drawn for.
    """
    key = f"{session.layout}-stage"
    request = (st.session_state.get(key) or {}).get("request")
    if request:
        session.receive(request)
        if session.playground.scene is not shown:
            st.rerun()
    mount("mount-stage.js", key, session.reply(request))
