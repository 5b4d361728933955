"""Presenter mode. It is part of every page's address."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import streamlit as st

from polycode.app.host.held_values import showing
from polycode.stage.display_mode import STAGE_GROUPS, DisplayMode

HIDEABLE = ("pages", "intro", "settings", *STAGE_GROUPS)
_USUALLY_HIDDEN = frozenset({"intro", "settings", "files", "editing", "margins"})


@dataclass(frozen=True)
class Presentation:
    on: bool = False
    hide: frozenset[str] = _USUALLY_HIDDEN

    def hides(self, group: str) -> bool:
        return self.on and group in self.hide

    def link(self) -> dict[str, str]:
        hidden = "_".join(group for group in HIDEABLE if group in self.hide) or "none"
        chosen = {} if self.hide == _USUALLY_HIDDEN else {"hide": hidden}
        return {"present": "true", **chosen} if self.on else {}

    def stage_mode(self) -> DisplayMode:
        groups = [parts for group, parts in STAGE_GROUPS.items() if self.hides(group)]
        return DisplayMode(frozenset().union(*groups), presenting=self.on)


def presentation() -> Presentation:
    return st.session_state.get("presentation", Presentation())


def follow_presentation(link: dict[str, str]) -> None:
    on = link.get("present", "false").lower() not in ("false", "0", "no", "off")
    asked = {*re.findall("[a-z]+", link.get("hide", " ".join(_USUALLY_HIDDEN)).lower())}
    if asked - {"none", *HIDEABLE}:
        st.toast(f"Part of this link was ignored. “hide” takes {', '.join(HIDEABLE)}.")
    st.session_state.presentation = Presentation(on, frozenset(HIDEABLE) & asked)


def presenter_switch() -> None:
    def switch(on: bool) -> None:
        st.session_state.presentation = replace(presentation(), on=on)

    st.toggle("Present", **showing("present", presentation().on, switch))
