"""What this tab holds. It outlives a change of page, and starts from the URL."""

from __future__ import annotations

import streamlit as st

from polycode.scenes.link import read_link
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2
from polycode.stage.messages import Until
from polycode.stage.missing_session import MissingSession
from polycode.stage.session import StageSession


def playground_session() -> StageSession:
    if "playground" not in st.session_state:
        link = st.query_params.to_dict()
        scene, complaints = read_link(link)
        session = StageSession(
            scene, until="" if scene.words is None else "embedding", autoplay=not link
        )
        st.session_state.playground = session
        if "edited" in link:
            session.restore()
        _pass_on(session, complaints)
    return st.session_state.playground


def open_in_playground(scene: Scene, until: Until = "") -> None:
    """Go there. Its Undo brings back what it showed before."""
    if "playground" in st.session_state:
        st.session_state.playground.open(scene, until)
    else:
        st.session_state.playground = StageSession(scene, until=until)
    st.switch_page("app.py")


def missing_session() -> MissingSession:
    if "missing" not in st.session_state:
        scene, complaints = read_link(st.query_params.to_dict(), FIGURE_2)
        st.session_state.missing = MissingSession(scene)
        _pass_on(st.session_state.missing, complaints)
    return st.session_state.missing


def open_in_missing_class(scene: Scene) -> None:
    if "missing" in st.session_state:
        st.session_state.missing.open(scene)
    else:
        st.session_state.missing = MissingSession(scene)
    st.switch_page("pages/missing_class.py")


def _pass_on(session: StageSession, complaints: list[str]) -> None:
    if complaints:
        session.complain("Part of this link was ignored. " + " ".join(complaints))
