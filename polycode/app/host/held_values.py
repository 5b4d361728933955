"""Widgets that only show a value which the server holds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st


def showing(name: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's arguments. `change` gets what the visitor chooses in place of `value`.

    Every request carries the values of all widgets, so one that was under way when the server
    changed this value would change it back. The widget is therefore replaced by a new one.
    """
    state = st.session_state
    replaced = state.setdefault("replaced-widgets", {})
    if state.get(f"{name}-{replaced.setdefault(name, 0)}", value) != value:
        replaced[name] += 1
    number = replaced[name]
    key = f"{name}-{number}"
    state[key] = value

    def on_change() -> None:
        # Streamlit still calls this for a widget that has left the page.
        if replaced[name] == number:
            change(state[key])

    return {"key": key, "on_change": on_change}
