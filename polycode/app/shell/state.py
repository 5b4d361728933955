"""The two stages that a tab holds. Each outlives a change of page, and follows its address."""

from __future__ import annotations

from functools import partial
from typing import NoReturn

import streamlit as st

from polycode.app.shell.address import Link, follow_arrival, last_link, set_link
from polycode.app.shell.kept_scenes import KeptScenes
from polycode.app.shell.page import go_to
from polycode.app.shell.visitor import visitors_work
from polycode.scenes.link import read_link, write_link
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2, OPENING, PLAYGROUND, SETTINGS
from polycode.scenes.sources import MISSING_CLASS
from polycode.stage.messages import Until
from polycode.stage.missing_session import MissingSession
from polycode.stage.session import StageSession

_PARAMETERS = {"words", "pins", "names", "edited", *(one.link_name for one in SETTINGS.values())}
_PAGES = {"playground": "Playground", "missing": "Missing class"}


def stage_session(layout: str) -> StageSession:
    """Its scene is saved, if no link can carry it."""

    def link() -> Link:
        return write_link(st.session_state[layout].playground.scene)

    follow_arrival(layout, partial(_arrive, layout), link)
    session, kept = st.session_state[layout], kept_scenes(layout)
    kept.note(session.playground.scene)
    kept.save()
    return session


def open_in_playground(scene: Scene, until: Until = "") -> NoReturn:
    """Go there. Its Undo brings back what it showed before."""
    _show("playground", scene, until)
    go_to("Playground", write_link(scene))


def open_on_its_page(scene: Scene, until: Until) -> NoReturn:
    if scene.settings.data != MISSING_CLASS:
        open_in_playground(scene, until)
    _show("missing", scene, "")
    go_to("Missing class", write_link(scene))


def follow_edit(session: StageSession) -> None:
    """The visitor may be on another page by now, and the way back must not undo the edit."""
    page = _PAGES[session.layout]
    others = {name: value for name, value in last_link(page).items() if name not in _PARAMETERS}
    set_link(page, write_link(session.playground.scene) | others)


def kept_scenes(layout: str) -> KeptScenes:
    return st.session_state.setdefault(
        f"kept-{layout}", KeptScenes(visitors_work(), _PAGES[layout])
    )


def _arrive(key: str, link: Link) -> None:
    start = FIGURE_2 if key == "missing" else PLAYGROUND if link.keys() & _PARAMETERS else OPENING
    session, name = st.session_state.get(key), link.get("edited", "")
    if session and name and write_link(session.playground.scene).get("edited") == name:
        known = session.playground.scene
    else:
        known = kept_scenes(key).find(name) if name else None
    scene, complaints = (known, []) if known else read_link(link, start)
    if session is None or write_link(scene) != write_link(session.playground.scene):
        is_learned = scene.opens_learned or (known and not scene.is_as_fitted)
        session = _show(key, scene, "embedding" if is_learned else "")
    if name and not known:
        session.complain(
            "This link was made from someone's own points, which links cannot carry. Ask for their "
            "scene file, and open it under Share."
        )
    if complaints:
        session.complain("Part of this link was ignored. " + " ".join(complaints))


def _show(key: str, scene: Scene, until: Until) -> StageSession:
    kept_scenes(key).expect_other()
    if key in st.session_state:
        st.session_state[key].open(scene, until)
    elif key == "missing":
        st.session_state[key] = MissingSession(scene)
    else:
        st.session_state[key] = StageSession(scene, until=until)
    return st.session_state[key]
