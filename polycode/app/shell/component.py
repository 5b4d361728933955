"""Mounts one of the modules in `stage/web/hosts/` in a Streamlit page."""

from __future__ import annotations

import hashlib
import json
import threading
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.components.v1 import declare_component

from polycode.stage.bundle import WEB, bundle

_SCRIPTS = TemporaryDirectory(prefix="polycode-", ignore_cleanup_errors=True)


def mount(module: str, key: str, reply: object = None, preload: str = "", cookie: str = "") -> None:
    """Its `mount` gets the `reply`. What it sends becomes `st.session_state[key]["request"]`.

    `preload` names another module, which the browser then fetches before it is needed. It also
    sets the `cookie`.
    """
    component = st.components.v2.component("polycode", js=_loader(), isolate_styles=False)
    data = {"module": _served(module), "reply": reply, "preload": preload and _served(preload)}
    if cookie:
        data["cookie"] = cookie
    # Streamlit would load pandas to search anything but bytes for data frames.
    component(key=key, data=json.dumps(data).encode(), on_request_change=lambda: None)


def _served(module: str) -> str:
    """Declaring a folder as a component is how Streamlit serves files."""
    name, script = _bundled(module)
    path = Path(_SCRIPTS.name, name)
    # The system may clear its temporary files while the server runs.
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        (draft := path.with_suffix(f".{threading.get_ident()}")).write_bytes(script)
        draft.replace(path)
    return f"{declare_component('web', path=path.parent).name}/{name}"


@cache
def _bundled(module: str) -> tuple[str, bytes]:
    """Browsers cache these files for good, so a name changes with its content."""
    script = bundle(module).encode()
    return f"{hashlib.sha256(script).hexdigest()[:12]}-{module}", script


@cache
def _loader() -> str:
    return (WEB / "hosts" / "streamlit-loader.js").read_text(encoding="utf-8")
