"""A scene's settings as Streamlit widgets. The scene is the truth; widgets only show it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from polycode.learners import LEARNERS
from polycode.storage.options import Between
from polycode.ui.presenting import presentation
from polycode.ui.session import StageSession

# Shown in place of a choice that the user's own edits have overtaken.
_OWN = "overtaken"
LEARNER_TITLES = {name: name.capitalize() for name in LEARNERS} | {"rbf": "Bumps (RBF)"}
_PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)


class Controls:
    """The widgets that pages with a stage share."""

    def __init__(self, session: StageSession) -> None:
        self._session = session
        self._scene = session.playground.scene
        self._options = self._scene.options

    def _row(self, widths: Mapping[Callable[[], None], float]) -> None:
        row = st.container(key="controls")
        if presentation().hides("settings"):
            return
        columns = row.columns([*widths.values()], vertical_alignment="bottom")
        for column, draw in zip(columns, widths, strict=True):
            with column:
                draw()

    def learn_code(self) -> None:
        self._bound(
            st.toggle, "learn_code", "Learn the code", "Off: the words stay where they are."
        )

    def _learner(self) -> None:
        self._select(
            "learner",
            "Learner",
            LEARNER_TITLES,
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

    def _distance(self) -> None:
        self._select(
            "distance",
            "Score of a class",
            {"dot": "Dot product, t · f", "euclidean": "Euclidean, −‖t − f‖²"},
            "Dot products make cells that are cones; Euclidean scores make Voronoi cells.",
        )

    def _solver(self, exceptions: str) -> None:
        self._select(
            "solver",
            "Solver",
            {
                "auto": "Automatic",
                "alternating": "Alternation (the paper's)",
                "joint": "Joint descent",
            },
            "Automatic is the paper's alternation, except where that would keep you waiting: "
            + exceptions,
        )

    def _learner_settings(self) -> None:
        if self._options.learner == "rbf":
            self._slider("width", "Width of bumps", 0.05, "In standard deviations, times √d.")
        if self._options.learner == "trees":
            self._slider("depth", "Depth of trees", 1, "The most splits from root to leaf.")

    def _seed(self, help: str) -> None:
        self._bound(st.number_input, "seed", "Seed", help, **self._limits("seed"))

    def _select(
        self, name: str, label: str, titles: Mapping[Any, str], help: str, own: str | None = None
    ) -> None:
        titles = {_OWN: own, **titles} if own else titles
        shown = _OWN if own else self._scene.value(name)
        shown = shown if shown in titles else next(iter(titles))
        self._bound(
            st.selectbox, name, label, help, shown, options=list(titles), format_func=titles.get
        )

    def _slider(self, name: str, label: str, step: float, help: str) -> None:
        self._bound(st.slider, name, label, help, step=step, **self._limits(name))

    def _bound(
        self,
        widget: Callable[..., Any],
        name: str,
        label: str,
        help: str,
        shown: Any = None,
        **more: Any,
    ) -> None:
        key, session = f"{self._session.layout}-{name}", self._session

        def apply() -> None:
            if st.session_state[key] not in (_OWN, None):
                session.set_options({name: st.session_state[key]})

        st.session_state[key] = self._scene.value(name) if shown is None else shown
        widget(label, key=key, help=help, on_change=apply, **more)

    def _limits(self, name: str) -> dict[str, float]:
        allowed = self._scene.allowed[name]
        assert isinstance(allowed, Between)
        return {"min_value": allowed.low, "max_value": allowed.high}
