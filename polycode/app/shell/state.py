"""The two stages that a tab holds. Each outlives a change of page, and follows its address."""

from __future__ import annotations

from typing import NoReturn

import streamlit as st

from polycode.app.shell.address import Link, arrival
from polycode.app.shell.page import go_to
from polycode.scenes.link import read_link, write_link
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2, OPENING, PLAYGROUND, SETTINGS, SceneSettings
from polycode.stage.messages import Until
from polycode.stage.missing_session import MissingSession
from polycode.stage.session import StageSession

_PARAMETERS = {"words", "pins", "edited", *(one.link_name for one in SETTINGS.values())}


def playground_session() -> StageSession:
    if (link := arrival()) is not None:
        _arrive("playground", link, PLAYGROUND if link.keys() & _PARAMETERS else OPENING)
    return st.session_state.playground


def missing_session() -> MissingSession:
    if (link := arrival()) is not None:
        _arrive("missing", link, FIGURE_2)
    return st.session_state.missing


def open_in_playground(scene: Scene, until: Until = "") -> NoReturn:
    """Go there. Its Undo brings back what it showed before."""
    _show("playground", scene, until)
    go_to("Playground", write_link(scene))


def open_in_missing_class(scene: Scene) -> NoReturn:
    _show("missing", scene, "")
    go_to("Missing class", write_link(scene))


def _arrive(key: str, link: Link, start: SceneSettings) -> None:
    session, name = st.session_state.get(key), link.get("edited", "")
    known = session and session.knows(name)
    scene, complaints = (known, []) if known else read_link(link, start)
    if session is None or write_link(scene) != write_link(session.playground.scene):
        is_learned = not scene.is_as_fitted and (
            start is OPENING or scene.words is not None or known
        )
        session = _show(key, scene, "embedding" if is_learned else "")
    if name and not known:
        session.restore(name)
    if complaints:
        session.complain("Part of this link was ignored. " + " ".join(complaints))


def _show(key: str, scene: Scene, until: Until) -> StageSession:
    if key in st.session_state:
        st.session_state[key].open(scene, until)
    elif key == "missing":
        st.session_state[key] = MissingSession(scene)
    else:
        st.session_state[key] = StageSession(scene, until=until)
    return st.session_state[key]
