"""Taking a file. One of our own that arrives in the wrong place is offered its right one."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Collection

import streamlit as st

from polycode.app.shell.page import go_to
from polycode.app.shell.state import open_on_its_page
from polycode.app.shell.text import plain
from polycode.app.shell.visitor import visitors_work
from polycode.data.errors import DataError
from polycode.data.reading.own_files import OwnFile, own_kind


def new_upload(
    label: str,
    key: str,
    help: str,
    *,
    labelled: bool = True,
    takes: Collection[OwnFile] = (),
    on_remove: Callable[[], None] = lambda: None,
    megabytes: int | None = None,
) -> tuple[str, bytes] | None:
    """A file's name and content, once, when it arrives. A change of page empties the widget."""
    state = st.session_state
    # Under a key of an earlier server's, the browser would go on showing a file that is gone.
    widget = state.setdefault(f"{key}-widget", f"upload-{uuid.uuid4().hex}")

    def notice_removal() -> None:
        if state.get(widget) is None and state.pop(f"{key}-taken", None):
            on_remove()

    with st.container(key=key):
        file = st.file_uploader(
            label,
            key=widget,
            help=help,
            label_visibility="visible" if labelled else "collapsed",
            on_change=notice_removal,
            max_upload_size=megabytes and min(megabytes, st.get_option("server.maxUploadSize")),
        )
    if file is None or state.get(f"{key}-taken") == file.file_id:
        return None
    if (kind := own_kind(file.getvalue())) and kind not in takes:
        state.pop(f"{key}-taken", None)
        offer_to_open(kind, (file.name, file.getvalue()), key)
        return None
    state[f"{key}-taken"] = file.file_id
    return file.name, file.getvalue()


def is_showing_a_file(key: str) -> bool:
    return st.session_state.get(st.session_state.get(f"{key}-widget", "")) is not None


def empty_upload(key: str) -> None:
    """For when the file that it shows is no longer the one in use."""
    if st.session_state.pop(f"{key}-taken", None):
        del st.session_state[f"{key}-widget"]


def offer_to_open(kind: OwnFile, file: tuple[str, bytes], key: str) -> None:
    st.info(f"This file is a polycode {kind}, which opens in another place.")
    if kind == "model" and st.button("Open it on Your data", f"{key}-open", type="primary"):
        st.session_state["model-to-open"] = file
        go_to("Your data", {})
    if kind == "lesson" and st.button("Open it on Learn", f"{key}-open", type="primary"):
        st.session_state["lesson-to-open"] = file[1]
        go_to("Learn", {})
    if kind == "scene" and st.button("Open the scene", f"{key}-open", type="primary"):
        # Its libraries are slow to load, and most pages never need them.
        from polycode.scenes.scene_file import read_scene

        try:
            scene = read_scene(file[1], visitors_work().messages.append)
        except DataError as error:
            st.error(plain(error))
            return
        open_on_its_page(scene, "" if scene.is_as_fitted else "embedding")
