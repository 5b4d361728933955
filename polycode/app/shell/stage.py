"""Shows a stage, or a map with a word to drag, in a Streamlit page."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import streamlit as st

from polycode.app.host.component import show_view
from polycode.app.host.tabs import this_tab
from polycode.app.shell.presenting import presentation
from polycode.app.shell.slides import add_step
from polycode.app.shell.state import follow_edit, kept_scenes
from polycode.app.shell.uploads import offer_to_open
from polycode.data.reading.own_files import own_kind
from polycode.stage.map_messages import UnseenMessage, WordDrop
from polycode.stage.messages import Reply, Request
from polycode.stage.session import StageSession


def stage(session: StageSession) -> None:
    """The page runs again whenever a request edits the scene."""
    tab, kept = this_tab(), kept_scenes(session.layout)

    def answer(request: Request) -> Reply:
        before, stray = session.playground.scene, session.stray_file
        if any(command["type"] == "open" for command in request["commands"]):
            kept.expect_other()
        reply = session.answer(request)
        if (scene := session.playground.scene) is not before:
            kept.note(scene)
            kept.save_soon()
            tab.rerun(partial(follow_edit, session))
        while session.wanted_slides:
            tab.rerun(partial(add_step, session, *session.wanted_slides.pop(0)))
        # A second run would close the dialog.
        if session.stray_file is not stray:
            tab.rerun()
        return reply

    # The key outlasts a restart of the server, and so does the browser's stage.
    given = {"layout": session.layout, "mode": presentation().stage_mode().message()}
    show_view("stage", f"stage-{session.layout}", given, answer)
    if stray := session.stray_file:
        _offer(stray)
        session.stray_file = None


def unseen_map(message: Callable[[WordDrop | None], UnseenMessage], key: str) -> None:
    tab = this_tab()

    def answer(drop: WordDrop | None) -> UnseenMessage:
        if drop:
            tab.rerun()
        return message(drop)

    show_view("unseen", key, answer=answer)


@st.dialog("This is no scene")
def _offer(content: bytes) -> None:
    offer_to_open(own_kind(content) or "model", ("model.polycode", content), "stray")
