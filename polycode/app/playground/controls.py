"""The Playground's settings."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.controls import Controls
from polycode.codes.designs import DESIGNS
from polycode.datasets.samples import SAMPLES
from polycode.datasets.toys import TOYS
from polycode.scenes.sources import OWN_DATA, SOURCES


class PlaygroundControls(Controls):
    def draw(self) -> None:
        self._row(
            (self._data, 1.5),
            (self._data_settings, 1.3),
            (self._code, 1.25),
            (self._length, 1.05),
            ("learner", 1.25),
            ("C", 1.4),
            (self._more, 1.1),
        )

    def _data(self) -> None:
        own = f"{self._scene.source.title}, edited" if self._scene.edited else ""
        if self._settings.data == OWN_DATA:
            own = self._scene.source.title
        self.control("data", {name: SOURCES[name].title for name in (*TOYS, *SAMPLES)}, own)

    def _data_settings(self) -> None:
        is_toy, features = self._settings.data in TOYS, self._scene.rows.feature_names
        with st.popover("Adjust data", width="stretch"):
            for name in ("rows", "classes", "noise", "seed") if is_toy else ("seed",):
                self.control(name)
            if len(features) > 2:
                for name in ("across", "up"):
                    self.control(name, dict(enumerate(["Principal axis", *features])))
            if self._scene.edited and is_toy:
                st.caption("Sliders replace your edits; Undo restores them.")

    def _code(self) -> None:
        self.control("code", own="" if self._scene.words is None else "Placed by you")

    def _length(self) -> None:
        k, design = self._scene.rows.n_classes, DESIGNS.get(self._settings.code)
        offered = range(1, max(k, 3) + 1)
        possible = design.lengths(k) if design else offered
        lengths = {length for length in offered if length in possible} | {self._settings.length}
        self.control("length", {length: str(length) for length in sorted(lengths)})

    def _more(self) -> None:
        with st.popover("Settings", width="stretch"):
            for name in ("distance", "norm", "solver"):
                self.control(name)
            self._learner_settings()
            for name in ("learn_code", "rescale"):
                self.control(name)
