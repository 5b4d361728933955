"""Headline figures, and titled charts that stand two to a line."""

from __future__ import annotations

from typing import Any

import streamlit as st

from polycode.app.shell.widgets import chart


class Panels:
    """A line is set on the page with its first panel, so what comes next is drawn below it."""

    def __init__(self) -> None:
        self._free: list[Any] = []

    def titled(self, title: str) -> Any:
        """The next one, to draw into."""
        self._free = self._free or [*st.columns(2, gap="medium")]
        self._free[0].markdown(f"**{title}**")
        return self._free.pop(0)

    def chart(self, title: str, figure: Any, key: str, caption: str = "") -> None:
        with self.titled(title):
            chart(figure, key)
            if caption:
                st.caption(caption)


def metric(label: str, value: Any, help: str) -> None:
    """In a horizontal container, such figures wrap where there is no room."""
    st.metric(label, value, help=help, width="content")
