"""Mounts the stage in a Streamlit page."""

from __future__ import annotations

import hashlib
from functools import cache
from importlib.metadata import version

import streamlit as st
from streamlit.components.v1 import declare_component

from polycode.storage.scene import Scene
from polycode.ui.session import StageSession
from polycode.ui.standalone import WEB, plotly_folder

_LOADER = """
export default function ({ data, parentElement, setStateValue }) {
  const url = (path) => new URL(data.base + path, location.origin).href;
  const send = (request) => setStateValue("request", request);
  import(url(`${data.web}/mount.js`)).then((module) =>
    module.mount(parentElement, url(`${data.plotly}/plotly.min.js`), send, data.reply));
}
"""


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
    base = "/".join(
        ["", *filter(None, st.get_option("server.baseUrlPath").split("/")), "component/"]
    )
    # Declaring a folder as a component is how Streamlit serves files from a package. Browsers
    # cache them for good, so the names change with the content.
    web = declare_component(f"web-{_fingerprint()}", path=WEB).name
    plotly = declare_component(f"plotly-{version('plotly')}", path=plotly_folder()).name
    component = st.components.v2.component("polycode_stage", js=_LOADER, isolate_styles=False)
    data = {"base": base, "web": web, "plotly": plotly, "reply": session.reply(request)}
    component(key=key, data=data, on_request_change=lambda: None)


@cache
def _fingerprint() -> str:
    content = b"".join(path.read_bytes() for path in sorted(WEB.glob("*.*")))
    return hashlib.sha256(content).hexdigest()[:12]
