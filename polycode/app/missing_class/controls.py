"""The Missing class page's settings."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.controls import Controls
from polycode.scenes.sources import LAYOUTS


class MissingControls(Controls):
    def draw(self) -> None:
        self._row(
            (self._layout, 1.4),
            ("radius", 1.25),
            ("learner", 1.2),
            ("C", 1.4),
            (self._more, 0.8),
            (lambda: None, 2.6),
        )

    def _layout(self) -> None:
        toy, usual = self._settings.missing_toy(), self._settings.suggested().missing_toy()
        edited = (toy.centres, toy.missing) != (usual.centres, usual.missing)
        self.control(
            "layout", own=f"{LAYOUTS[self._settings.layout].title}, edited" if edited else ""
        )

    def _more(self) -> None:
        lengths = sorted({1, 2, 3, self._settings.length})
        with st.popover("More", width="stretch"):
            self.control("spread")
            self.control("rho")
            self.control("class_rows")
            self.control("seed")
            self.control("length", {length: str(length) for length in lengths})
            self.control("distance")
            self.control("solver")
            self._learner_settings()
