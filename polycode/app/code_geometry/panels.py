"""Headline figures, and titled charts that stand two to a line."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from polycode.app.shell.widgets import chart

Panel = tuple[str, Callable[[], None]]


def chart_panel(title: str, figure: Any, key: str, caption: str = "") -> Panel:
    def draw() -> None:
        chart(figure, key)
        if caption:
            st.caption(caption)

    return title, draw


def in_pairs(panels: Sequence[Panel]) -> None:
    for first in range(0, len(panels), 2):
        for column, (title, draw) in zip(st.columns(2, gap="medium"), panels[first:], strict=False):
            with column:
                st.markdown(f"**{title}**")
                draw()


def metrics(figures: Sequence[tuple[str, Any, str]]) -> None:
    """Each has a label, a value and its help. They wrap where there is no room."""
    with st.container(horizontal=True, gap="medium"):
        for label, value, help in figures:
            st.metric(label, value, help=help, width="content")
