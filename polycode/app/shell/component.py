"""Mounts one of the modules in `stage/web/hosts/` in a Streamlit page."""

from __future__ import annotations

import hashlib
from functools import cache
from importlib.metadata import version

import streamlit as st
from streamlit.components.v1 import declare_component

from polycode.stage.export import WEB, plotly_folder


def mount(module: str, key: str, reply: object = None) -> None:
    """Its `mount` gets the `reply`. What it sends becomes `st.session_state[key]["request"]`."""
    # Declaring a folder as a component is how Streamlit serves files from a package. Browsers
    # cache them for good, so the names change with the content.
    web = declare_component(f"web-{_fingerprint()}", path=WEB).name
    plotly = declare_component(f"plotly-{version('plotly')}", path=plotly_folder()).name
    component = st.components.v2.component("polycode", js=_loader(), isolate_styles=False)
    data = {"web": web, "plotly": plotly, "module": module, "reply": reply}
    component(key=key, data=data, on_request_change=lambda: None)


@cache
def _loader() -> str:
    return (WEB / "hosts" / "streamlit-loader.js").read_text(encoding="utf-8")


@cache
def _fingerprint() -> str:
    content = b"".join(path.read_bytes() for path in sorted(WEB.rglob("*.*")))
    return hashlib.sha256(content).hexdigest()[:12]
