"""Mounts one of the modules in `web/` in a Streamlit page."""

from __future__ import annotations

import hashlib
from functools import cache
from importlib.metadata import version
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from polycode.ui.standalone import WEB, plotly_folder

_LOADER = """
export default function ({ data, parentElement, setStateValue }) {
  const url = (path) => new URL(data.base + path, location.origin).href;
  const send = (request) => setStateValue("request", request);
  import(url(`${data.web}/${data.module}`)).then((module) =>
    module.mount(parentElement, url(`${data.plotly}/plotly.min.js`), send, data.reply));
}
"""


def mount(module: str, key: str, reply: Any = None) -> None:
    """Its `mount` gets the `reply`. What it sends becomes `st.session_state[key]["request"]`."""
    base = "/".join(
        ["", *filter(None, st.get_option("server.baseUrlPath").split("/")), "component/"]
    )
    # Declaring a folder as a component is how Streamlit serves files from a package. Browsers
    # cache them for good, so the names change with the content.
    web = declare_component(f"web-{_fingerprint()}", path=WEB).name
    plotly = declare_component(f"plotly-{version('plotly')}", path=plotly_folder()).name
    component = st.components.v2.component("polycode", js=_LOADER, isolate_styles=False)
    data = {"base": base, "web": web, "plotly": plotly, "module": module, "reply": reply}
    component(key=key, data=data, on_request_change=lambda: None)


@cache
def _fingerprint() -> str:
    content = b"".join(path.read_bytes() for path in sorted(WEB.glob("*.*")))
    return hashlib.sha256(content).hexdigest()[:12]
