"""The Playground's settings."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.controls import UPLOAD, Controls
from polycode.datasets.samples import SAMPLES
from polycode.datasets.toys import TOYS
from polycode.scenes.sources import OWN_DATA, SOURCES
from polycode.stage.setting_controls import offered_lengths


class PlaygroundControls(Controls):
    def draw(self) -> None:
        self._row((self._data, 1.3), ("learner", 1.1), (self._length, 0.9), (self._more, 0.6))
        # The wish outlasts this run, which another can cut short before the dialog is drawn.
        if st.session_state.get(UPLOAD):
            # The first picture should not wait for the libraries that read files.
            from polycode.app.playground.upload import upload_dialog

            upload_dialog(self._session)

    def _data(self) -> None:
        own = f"{self._scene.source.title}, edited" if self._scene.edited else ""
        if self._settings.data == OWN_DATA:
            own = self._scene.source.title
        toys, samples = ({name: SOURCES[name].title for name in names} for names in (TOYS, SAMPLES))
        self.control("data", {UPLOAD: "Upload a file…", **toys, **samples}, own)

    def _data_settings(self) -> None:
        is_toy, features = self._settings.data in TOYS, self._scene.rows.feature_names
        for name in ("rows", "classes", "noise", "seed") if is_toy else ("seed",):
            self.control(name)
        if len(features) > 2:
            for name in ("across", "up"):
                self.control(name, dict(enumerate(["Chosen automatically", *features])))
        if self._scene.edited and is_toy:
            st.caption("These draw new points in place of yours. Undo brings yours back.")

    def _code(self) -> None:
        self.control("code", own="" if self._scene.words is None else "Placed by you")

    def _length(self) -> None:
        self.control("length", {length: str(length) for length in offered_lengths(self._scene)})

    def _more(self) -> None:
        with st.popover("More", width="stretch"):
            data, model = st.container(key="more").columns(2, gap="large")
        with data:
            self._data_settings()
            self.control("solver")
        with model:
            self._code()
            for name in ("C", "distance", "norm"):
                self.control(name)
            self._learner_settings()
            if self._scene.rows.grades is not None:
                self.control("rho")
            for name in ("learn_code", "rescale"):
                self.control(name)
