"""The Playground's settings."""

from __future__ import annotations

import streamlit as st

from polycode.codes.designs import DESIGNS
from polycode.data.samples import SAMPLES
from polycode.data.toys import TOYS
from polycode.storage.options import OWN_DATA, STARTING_CODES
from polycode.ui.controls import Controls
from polycode.ui.session import StageSession

_CODES = {
    name: DESIGNS[name].title if name in DESIGNS else "From the data" for name in STARTING_CODES
}


def caption(session: StageSession) -> str:
    data = session.playground.scene.options.data
    if data == OWN_DATA:
        return "These are the rows from Your data."
    return TOYS[data].lesson if data in TOYS else SAMPLES[data]


class PlaygroundControls(Controls):
    def draw(self) -> None:
        self._row(
            {
                self._data: 1.5,
                self._data_settings: 1.3,
                self._code: 1.25,
                self._length: 1.05,
                self._learner: 1.25,
                self._penalty: 1.4,
                self._settings: 1.1,
            }
        )

    def _data(self) -> None:
        titles = {
            name: TOYS[name].title if name in TOYS else f"{name.title()} (real)"
            for name in (*TOYS, *SAMPLES)
        }
        data = self._options.data
        own = "Your data" if data == OWN_DATA else f"{titles[data]}, edited" * self._scene.edited
        self._select("data", "Data", titles, "Toys that you can paint on, and real data sets.", own)

    def _data_settings(self) -> None:
        with st.popover("Adjust data", width="stretch"):
            if self._options.data in TOYS:
                self._slider("rows", "Rows", 10, "A quarter of them are held out from training.")
                self._slider("classes", "Classes (k)", 1, "Each class gets one code word.")
                self._slider(
                    "noise", "Noise", 0.05, "How far rows scatter from their class's shape."
                )
            self._seed(
                "Draws the rows, the held-out quarter, and all that is random in the solver."
            )
            features = self._scene.rows.feature_names
            if len(features) > 2:
                names = dict(enumerate(["Principal axis", *features]))
                slice_help = "The plane through input space that is drawn. The run is not affected."
                self._select("across", "Input space, across", names, slice_help)
                self._select("up", "Input space, up", names, slice_help)
            if self._scene.edited and self._options.data in TOYS:
                st.caption("Sliders replace your edits; Undo restores them.")

    def _code(self) -> None:
        self._select(
            "code",
            "Starting code",
            _CODES,
            "Where the code words start. “From the data” gives similar classes neighbouring words. "
            "Some designs set the code length that they need.",
            "Placed by you" if self._scene.words is not None else None,
        )

    def _length(self) -> None:
        k, design = self._scene.rows.n_classes, DESIGNS.get(self._options.code)
        offered = range(1, max(k, 3) + 1)
        possible = design.lengths(k) if design else offered
        lengths = sorted(
            {*(length for length in offered if length in possible), self._options.length}
        )
        self._select(
            "length",
            "Code length (l)",
            {length: str(length) for length in lengths},
            "The dimension of code space. Lengths 1 to 3 are drawn as they are. Only the lengths "
            "that the starting code can have are offered.",
        )

    def _settings(self) -> None:
        with st.popover("Settings", width="stretch"):
            self._distance()
            self._select(
                "norm",
                "Norm of directions (q)",
                {
                    "1": "1: along one axis",
                    "2": "2: any direction",
                    "inf": "∞: signs, as in the paper",
                },
                "Each hypothesis pushes f in a direction u of length 1 in this norm.",
            )
            self._solver(
                "large scenes, and solving again after a drag with stumps or trees. Joint "
                "descent needs q = 2."
            )
            self._learner_settings()
            self.learn_code()
            self._bound(
                st.toggle,
                "rescale",
                "Rescale after each code step",
                "Trade the size of the words against that of f. It is not in the paper, and needs "
                "dot scores and no pinned words.",
            )
