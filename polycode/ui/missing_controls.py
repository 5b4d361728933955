"""The Missing class page's settings."""

from __future__ import annotations

import streamlit as st

from polycode.storage.missing_scene import LAYOUTS, MissingScene
from polycode.ui.controls import Controls

_MARGINS = (0.1, 0.25, 0.5, 1.0, 2.0)


class MissingControls(Controls):
    _scene: MissingScene

    def draw(self) -> None:
        self._row(
            {
                self._layout: 1.4,
                self.radius: 1.25,
                self._noise: 1.1,
                self._learner: 1.2,
                self._penalty: 1.4,
                self._rho: 1.5,
                self._settings: 1.05,
            }
        )

    def _layout(self) -> None:
        toy, layout = self._scene.toy, LAYOUTS[self._scene.layout]
        edited = (toy.centres, toy.missing) != (layout.toy.centres, layout.toy.missing)
        self._select(
            "layout",
            "Classes",
            {name: layout.title for name, layout in LAYOUTS.items()},
            "Where the centres start, and which classes are missing. The grid takes Euclidean "
            "scores: with dot scores, a word in the middle of the others could never win.",
            f"{layout.title}, edited" if edited else None,
        )

    def radius(self) -> None:
        help = "A row gets grade 1 for each other class whose centre is nearer than this."
        self._slider("radius", "Radius of “near”", 0.05, help)

    def _noise(self) -> None:
        self._slider("noise", "Noise", 0.05, "The standard deviation of rows around their centre.")

    def _rho(self) -> None:
        self._select(
            "rho",
            "Margin of grades (ρ)",
            {value: f"{value:g}" for value in sorted({*_MARGINS, self._scene.rho})},
            "How far a row's own class should beat a class that is only near. Both should beat "
            "the remaining classes by 1.",
        )

    def _settings(self) -> None:
        with st.popover("More", width="stretch"):
            self._slider("rows", "Training rows of each seen class", 5, "A missing class has none.")
            self._seed("Draws the rows, and all that is random in the solver.")
            self._select(
                "length",
                "Code length (l)",
                {length: str(length) for length in sorted({1, 2, 3, self._options.length})},
                "The dimension of code space.",
            )
            self._distance()
            self._solver(
                "with many rows, Euclidean scores, or any learner but the linear one. The fit "
                "without grades is always by joint descent."
            )
            self._learner_settings()
