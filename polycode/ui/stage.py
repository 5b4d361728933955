"""Mounts the stage in a Streamlit page."""

from __future__ import annotations

from collections.abc import Callable

import streamlit as st

from polycode.storage.scene import Scene
from polycode.ui.component import mount
from polycode.ui.manner import Manner
from polycode.ui.presenting import presentation
from polycode.ui.session import StageSession


@st.fragment
def stage(
    session: StageSession,
    shown: Scene,
    manner: Manner | None = None,
    has_news: Callable[[], bool] = lambda: False,
) -> None:
    """A fragment, so that the stage's requests do not rerun the page around it.

    `shown` is the scene that the page's controls and URL were drawn for. The page is also rerun
    when a request gives it news.
    """
    # Outside lessons the key outlasts a restart of the server, and so does the browser's stage.
    key = f"stage-{session.id if manner else session.layout}"
    request = (st.session_state.get(key) or {}).get("request")
    if request:
        session.receive(request)
        if has_news() or session.playground.scene is not shown:
            st.rerun()
    manner = presentation().applied_to(manner or Manner())
    mount("mount-stage.js", key, session.reply(request) | {"manner": manner.as_json()})
