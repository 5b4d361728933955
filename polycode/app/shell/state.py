"""The two stages that a tab holds. Each outlives a change of page, and follows its address."""

from __future__ import annotations

import uuid
from typing import Any, NoReturn

import streamlit as st

from polycode.app.shell.address import Link, arrival, last_link, set_link
from polycode.app.shell.page import go_to
from polycode.app.shell.visitor import visitors_work
from polycode.scenes.link import read_link, write_link
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2, OPENING, PLAYGROUND, SETTINGS, SceneSettings
from polycode.stage.messages import Until
from polycode.stage.missing_session import MissingSession
from polycode.stage.session import StageSession
from polycode.storage.work_folder import Blobs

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


def follow_edit(session: StageSession, page: str) -> None:
    """The visitor may be on another page by now, and the way back must not undo the edit."""
    scene = session.playground.scene
    keep_scene(scene, page)
    others = {name: value for name, value in last_link(page).items() if name not in _PARAMETERS}
    set_link(page, write_link(scene) | others)


def keep_scene(scene: Scene, page: str) -> None:
    """Save a scene that no link can carry. The edits to one set of data are listed as one."""
    link, work = write_link(scene), visitors_work()
    if name := link.get("edited"):
        groups = st.session_state.setdefault("scene-groups", {})
        group = groups.setdefault(_lineage(scene), f"scene-{uuid.uuid4().hex[:10]}")
        if not work.has(group, "scene", name):
            from polycode.scenes.scene_file import write_scene

            text = write_scene(scene).encode()
            work.put(group, "scene", name, {"group": group}, {"scene.json": text})
        title = f"Scene: {scene.source.title}, with {len(scene.rows.X):,} points"
        work.label(group, title, page, link)


def _lineage(scene: Scene) -> object:
    return scene.settings.data, scene.rows.feature_names


def _kept_scene(name: str, session: StageSession | None) -> Scene | None:
    if session and write_link(session.playground.scene).get("edited") == name:
        return session.playground.scene
    # Its libraries are slow to load, and the first picture should not wait for them.
    from polycode.scenes.scene_file import read_scene

    def restore(content: Any, blobs: Blobs) -> Scene:
        scene = read_scene(blobs["scene.json"])
        st.session_state.setdefault("scene-groups", {})[_lineage(scene)] = str(content["group"])
        return scene

    return visitors_work().get("scene", name, restore)


def _arrive(key: str, link: Link, start: SceneSettings) -> None:
    session, name = st.session_state.get(key), link.get("edited", "")
    known = _kept_scene(name, session) if name else None
    scene, complaints = (known, []) if known else read_link(link, start)
    if session is None or write_link(scene) != write_link(session.playground.scene):
        is_learned = not scene.is_as_fitted and (
            start is OPENING or scene.words is not None or known
        )
        session = _show(key, scene, "embedding" if is_learned else "")
    if name and not known:
        session.complain(
            "This link was made from someone's own points, which links cannot carry. Ask for their "
            "scene file, and open it under Share."
        )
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
