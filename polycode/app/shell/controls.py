"""The table of settings as Streamlit widgets."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from polycode.app.host.held_values import showing
from polycode.app.shell.address import linked, linked_number
from polycode.app.shell.presenting import presentation
from polycode.scenes.settings import SETTINGS, Between, Setting
from polycode.stage.session import StageSession

# Shown in place of a choice that the user's own edits have overtaken.
_OWN = "overtaken"
# A choice of data that opens a dialog, and the key of the session state that asks for that.
UPLOAD = "upload"


def close_upload() -> None:
    st.session_state.pop(UPLOAD, None)


def fit_control(name: str, page: str, default: Any = None, placeholder: str | None = None) -> Any:
    """A setting for a fit that has no stage. Its value is part of the page's address."""
    setting, key = SETTINGS[name], f"{page}-{name}"
    if not isinstance(setting.allowed, Between):
        values = list(setting.allowed)
        common = linked(name, key, values, default)
        return st.selectbox(
            setting.label,
            values,
            values.index(default),
            setting.allowed.__getitem__,
            help=setting.help,
            **common,
        )
    limits = setting.off_stage or setting.allowed
    common = linked_number(name, key, limits.low, limits.high, default)
    if isinstance(setting.default, float):
        common |= {"step": 1.0, "format": "%g"}
    return st.number_input(
        setting.label,
        limits.low,
        limits.high,
        default,
        placeholder=placeholder,
        help=setting.help,
        **common,
    )


class Controls:
    """The widgets of a page with a stage. The scene holds the values, and they only show them."""

    def __init__(self, session: StageSession) -> None:
        self._session = session
        self._scene = session.playground.scene
        self._settings = self._scene.settings

    def control(self, name: str, titles: Mapping[Any, str] | None = None, own: str = "") -> None:
        """`titles` narrows the choices, and `own` names an edit that has overtaken them."""
        setting, value = SETTINGS[name], getattr(self._settings, name)

        def apply(chosen: Any) -> None:
            if chosen == UPLOAD:
                st.session_state[UPLOAD] = True
            elif chosen not in (_OWN, None):
                self._session.change_settings({name: chosen})

        if titles := titles or _titles(setting, value):
            titles = {_OWN: own, **titles} if own else titles
            value = value if value in titles and not own else next(iter(titles))
        common = {"help": setting.help, **showing(f"{self._session.layout}-{name}", value, apply)}
        if isinstance(value, bool):
            st.toggle(setting.label, **common)
        elif titles:
            st.selectbox(setting.label, list(titles), format_func=titles.__getitem__, **common)
        else:
            limits = setting.limits
            widget: Any = st.slider if limits.step else st.number_input
            widget(setting.label, limits.low, limits.high, step=limits.step, **common)

    def _row(self, *cells: tuple[str | Callable[[], None], float]) -> None:
        """Each cell is a setting's name or a way to draw it, with its width."""
        row = st.container(key="controls")
        if presentation().hides("settings"):
            return
        columns = row.columns([width for _, width in cells], vertical_alignment="bottom")
        for column, (cell, _) in zip(columns, cells, strict=True):
            with column:
                if isinstance(cell, str):
                    self.control(cell)
                else:
                    cell()

    def _learner_settings(self) -> None:
        if own := {"rbf": "width", "trees": "depth"}.get(self._settings.learner):
            self.control(own)


def _titles(setting: Setting, value: Any) -> Mapping[Any, str]:
    if not isinstance(setting.allowed, Between):
        return setting.allowed
    return {one: f"{one:g}" for one in sorted({*setting.offered, value})} if setting.offered else {}
