"""The table of settings as Streamlit widgets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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


def fit_control(name: str, page: str, default: Any = None, placeholder: str | None = None) -> Any:
    """A setting for a fit that has no stage. Its value is part of the page's address."""
    setting, key = SETTINGS[name], f"{page}-{name}"
    if not isinstance(setting.allowed, Between):
        values, titles = list(setting.allowed), setting.allowed.__getitem__
        common = {"help": setting.help, **linked(name, key, values, default)}
        return st.selectbox(setting.label, values, values.index(default), titles, **common)
    limits = setting.off_stage or setting.allowed
    common = linked_number(name, key, limits.low, limits.high, default)
    common |= {"help": setting.help, "placeholder": placeholder}
    if isinstance(setting.default, float):
        common |= {"step": 1.0, "format": "%g"}
    return st.number_input(setting.label, limits.low, limits.high, default, **common)


class Controls:
    """The widgets of a page with a stage. The scene holds the values, and they only show them."""

    def __init__(self, session: StageSession) -> None:
        self._session, self._settings = session, session.playground.scene.settings

    def __call__(self, name: str, titles: Mapping[Any, str] | None = None, own: str = "") -> None:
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

    def each(self, *names: str) -> None:
        for name in names:
            self(name)

    def of_learner(self) -> None:
        if own := {"rbf": "width", "trees": "depth"}.get(self._settings.learner):
            self(own)

    @staticmethod
    def row(*widths: float) -> Sequence[Any]:
        """Columns for the settings, or none if a presenter hides them."""
        row, is_hidden = st.container(key="controls"), presentation().hides("settings")
        return [] if is_hidden else row.columns(widths, vertical_alignment="bottom")


def _titles(setting: Setting, value: Any) -> Mapping[Any, str]:
    if not isinstance(setting.allowed, Between):
        return setting.allowed
    return {one: f"{one:g}" for one in sorted({*setting.offered, value})} if setting.offered else {}
