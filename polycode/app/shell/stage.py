"""Mounts the stage in a Streamlit page."""

from __future__ import annotations

from collections.abc import Callable

import streamlit as st

from polycode.app.shell.component import mount
from polycode.app.shell.presenting import presentation
from polycode.app.shell.slides import add_step
from polycode.app.shell.uploads import offer_to_open
from polycode.data.reading.own_files import own_kind
from polycode.scenes.scene import Scene
from polycode.stage.display_mode import DisplayMode
from polycode.stage.session import StageSession


@st.fragment
def stage(
    session: StageSession,
    shown: Scene,
    mode: DisplayMode | None = None,
    has_news: Callable[[], bool] = lambda: False,
) -> None:
    """A fragment, so that the stage's requests do not rerun the page around it.

    `shown` is the scene that the page's controls and URL were drawn for. The page is also rerun
    when a request gives it news.
    """
    # Outside lessons the key outlasts a restart of the server, and so does the browser's stage.
    key = f"stage-{session.id if mode else session.layout}"
    request = (st.session_state.get(key) or {}).get("request")
    if request:
        session.receive(request)
        if wish := session.wanted_slide:
            session.wanted_slide = None
            add_step(session, wish)
        # After a new slide, the link to Learn leads to it.
        if wish or has_news() or session.playground.scene is not shown:
            st.rerun()
    mode = presentation().applied_to(mode or DisplayMode())
    mount("mount-stage.js", key, {**session.reply(request), "mode": mode.message()})
    if stray := session.stray_file:
        session.stray_file = None
        _offer(stray)


@st.dialog("This is no scene")
def _offer(content: bytes) -> None:
    offer_to_open(own_kind(content) or "model", ("model.polycode", content), "stray")
