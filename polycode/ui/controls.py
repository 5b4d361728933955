"""The Playground's settings as Streamlit widgets. The scene is the truth; widgets only show it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from polycode.codes.designs import DESIGNS
from polycode.data.samples import SAMPLES
from polycode.data.toys import TOYS
from polycode.storage.options import ALLOWED, Between
from polycode.ui.session import StageSession

# Shown in place of a choice that the user's own edits have overtaken.
_OWN = "own"
_CODES = {
    "data": "From the data",
    "simplex": "Simplex",
    "one-vs-rest": "One-vs-rest",
    "circle": "Circle",
    "random": "Random",
}
_LEARNERS = {
    "stumps": "Stumps",
    "trees": "Trees",
    "linear": "Linear",
    "rbf": "Bumps (RBF)",
    "ridges": "Ridges",
}
_PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)


def lesson(session: StageSession) -> str:
    data = session.playground.scene.options.data
    return TOYS[data].lesson if data in TOYS else SAMPLES[data]


class Controls:
    def __init__(self, session: StageSession) -> None:
        self._session = session
        self._scene = session.playground.scene
        self._options = self._scene.options

    def draw(self) -> None:
        columns = st.columns([1.5, 1.3, 1.25, 1.05, 1.25, 1.4, 1.1], vertical_alignment="bottom")
        parts = (self._data, self._data_settings, self._code, self._length, self._learner)
        for column, part in zip(columns, (*parts, self._penalty, self._settings), strict=True):
            with column:
                part()

    def _data(self) -> None:
        titles = {
            name: TOYS[name].title if name in TOYS else f"{name.title()} (real)"
            for name in (*TOYS, *SAMPLES)
        }
        own = f"{titles[self._options.data]}, edited" if self._scene.edited else None
        self._select("data", "Data", titles, "Toys that you can paint on, and real data sets.", own)

    def _data_settings(self) -> None:
        with st.popover("Adjust data", width="stretch"):
            if self._options.data in TOYS:
                self._slider("rows", "Rows", 10, "A quarter of them are held out from training.")
                self._slider("classes", "Classes (k)", 1, "Each class gets one code word.")
                self._slider(
                    "noise", "Noise", 0.05, "How far rows scatter from their class's shape."
                )
            seed_help = (
                "Draws the rows, the held-out quarter, and all that is random in the solver."
            )
            self._bound(st.number_input, "seed", "Seed", seed_help, **_limits("seed"))
            features = self._scene.rows.feature_names
            if len(features) > 2:
                names = dict(enumerate(["Principal axis", *features]))
                slice_help = "The plane through input space that is drawn. The run is not affected."
                self._select("across", "Input space, across", names, slice_help)
                self._select("up", "Input space, up", names, slice_help)
            if self._scene.edited:
                st.caption("Sliders replace your edits; Undo restores them.")

    def _code(self) -> None:
        self._select(
            "code",
            "Starting code",
            {name: _CODES.get(name, name) for name in _choices("code")},
            "Where the code words start. “From the data” gives similar classes neighbouring words. "
            "Simplex, one-vs-rest and circle each set the code length that they need.",
            "Placed by you" if self._scene.words is not None else None,
        )

    def _length(self) -> None:
        k, design = self._scene.rows.n_classes, DESIGNS.get(self._options.code)
        least = design.least_length(k) if design else 1
        most = least if design and not design.may_be_longer else max(k, 3)
        lengths = sorted({*range(least, most + 1), self._options.length})
        self._select(
            "length",
            "Code length (l)",
            {length: str(length) for length in lengths},
            "The dimension of code space. Lengths 1 to 3 are drawn as they are. Only the lengths "
            "that the starting code can have are offered.",
        )

    def _learner(self) -> None:
        self._select(
            "learner",
            "Learner",
            {name: _LEARNERS.get(name, name) for name in _choices("learner")},
            "The family of simple functions h(x) that the embedding f is summed from.",
        )

    def _penalty(self) -> None:
        self._select(
            "C",
            "Penalty for errors (C)",
            {value: f"{value:g}" for value in sorted({*_PENALTIES, self._options.C})},
            "The price of a row that misses its margin. A large C fits the training rows closely; "
            "a small C keeps f simple.",
        )

    def _settings(self) -> None:
        with st.popover("Settings", width="stretch"):
            self._select(
                "distance",
                "Score of a class",
                {"dot": "Dot product, t · f", "euclidean": "Euclidean, −‖t − f‖²"},
                "Dot products make cells that are cones; Euclidean scores make Voronoi cells.",
            )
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
            self._select(
                "solver",
                "Solver",
                {
                    "auto": "Automatic",
                    "alternating": "Alternation (the paper's)",
                    "joint": "Joint descent",
                },
                "Automatic is the paper's alternation, except where that would keep you waiting: "
                "large scenes, and solving again after a drag with stumps or trees. Joint descent "
                "needs q = 2.",
            )
            if self._options.learner == "rbf":
                self._slider("width", "Width of bumps", 0.05, "In standard deviations, times √d.")
            if self._options.learner == "trees":
                self._slider("depth", "Depth of trees", 1, "The most splits from root to leaf.")
            self._bound(
                st.toggle, "learn_code", "Learn the code", "Off: the words stay where they are."
            )
            self._bound(
                st.toggle,
                "rescale",
                "Rescale after each code step",
                "Trade the size of the words against that of f. It is not in the paper, and needs "
                "dot scores and no pinned words.",
            )

    def _select(
        self, name: str, label: str, titles: Mapping[Any, str], help: str, own: str | None = None
    ) -> None:
        titles = {_OWN: own, **titles} if own else titles
        shown = _OWN if own else getattr(self._options, name)
        shown = shown if shown in titles else next(iter(titles))
        self._bound(
            st.selectbox, name, label, help, shown, options=list(titles), format_func=titles.get
        )

    def _slider(self, name: str, label: str, step: float, help: str) -> None:
        self._bound(st.slider, name, label, help, step=step, **_limits(name))

    def _bound(
        self,
        widget: Callable[..., Any],
        name: str,
        label: str,
        help: str,
        shown: Any = None,
        **more: Any,
    ) -> None:
        key, session = f"option-{name}", self._session

        def apply() -> None:
            if st.session_state[key] not in (_OWN, None):
                session.set_options({name: st.session_state[key]})

        st.session_state[key] = getattr(self._options, name) if shown is None else shown
        widget(label, key=key, help=help, on_change=apply, **more)


def _limits(name: str) -> dict[str, float]:
    allowed = ALLOWED[name]
    assert isinstance(allowed, Between)
    return {"min_value": allowed.low, "max_value": allowed.high}


def _choices(name: str) -> list[str]:
    allowed = ALLOWED[name]
    assert not isinstance(allowed, Between)
    return list(allowed)
