"""Choosing a code on the Code geometry page: a design, a matrix, or a step of a fit."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import streamlit as st

from polycode.app.code_geometry.histories import History, history_of_outcome, history_of_stage
from polycode.app.shell.widgets import new_upload, plain
from polycode.arrays import Floats, frozen
from polycode.codes.designs import DESIGNS, design_code
from polycode.data.code_table import MAX_LENGTH, MAX_WORDS, NamedCode, read_code
from polycode.data.errors import DataError
from polycode.evaluation.inspected_code import InspectedCode

DESIGN, MATRIX = "A design", "A matrix of your own"
_EXAMPLE = "+ + + + +\n+ - - - +\n- + - - -\n- - + + -"


@lru_cache(maxsize=256)
def designed(kind: str, n_classes: int, length: int, seed: int = 0) -> Floats:
    return frozen(design_code(kind, n_classes, length, seed))


def histories() -> dict[str, History]:
    """The fits that this tab has on other pages."""
    state, found = st.session_state, {}
    for key, title in [
        ("playground", "The Playground's run"),
        ("missing", "The Missing class run"),
    ]:
        if key in state:
            found[title] = history_of_stage(state[key])
    if "workbench" in state and state.workbench.outcome:
        found["The fit on Your data"] = history_of_outcome(state.workbench.outcome)
    return found


def open_in_geometry(tab: str, design: tuple[str, int] | None = None) -> None:
    """Go to that tab, with a kind of design for so many classes."""
    st.session_state["geometry-tab"] = tab
    if design:
        st.session_state.update(
            {"code-source": DESIGN, "code-kind": design[0], "code-k": design[1]}
        )
    st.switch_page("pages/code_geometry.py")


class Picker:
    """`like` is the first code, when a second is chosen to be set against it."""

    def __init__(self, prefix: str, like: InspectedCode | None = None) -> None:
        self._prefix, self._like = prefix, like

    def keep(self, code: NamedCode) -> None:
        """For a callback: make this the matrix on show."""
        st.session_state[f"{self._prefix}-matrix"] = code
        st.session_state[f"{self._prefix}-source"] = MATRIX

    def pick(self, label: str) -> InspectedCode | None:
        fits, key = histories(), f"{self._prefix}-source"
        if self._like is not None:
            # A fit is best set against its own start.
            first = st.session_state.get("code-source")
            key += f"-for-{first}"
            st.session_state.setdefault(key, first if first in fits else DESIGN)
        help = "Runs and fits are offered once you have made them on their pages."
        source = st.selectbox(
            label, [DESIGN, MATRIX, *fits], help=help, key=key, persist_state="session"
        )
        try:
            if source in fits:
                return self._step(source, fits[source])
            return self._matrix() if source == MATRIX else self._design()
        except DataError as error:
            st.error(plain(error))
            return None

    def _kept(self, name: str) -> dict[str, Any]:
        return {"key": f"{self._prefix}-{name}", "persist_state": "session"}

    def _design(self) -> InspectedCode:
        kinds = sorted(
            DESIGNS, key=lambda kind: kind != ("packing" if self._like is None else "random")
        )
        kind = st.selectbox(
            "Design",
            kinds,
            format_func=lambda kind: DESIGNS[kind].title,
            help="The first four have unit words. The rest hold +1, −1 and perhaps 0.",
            **self._kept("kind"),
        )
        if self._like is None:
            k = st.number_input(
                "Classes (k)", 2, MAX_WORDS, 8, help="One word each.", **self._kept("k")
            )
        else:
            k = len(self._like.code.names)
        design = DESIGNS[kind]
        possible = design.lengths(k)
        is_real = kind in ("simplex", "packing", "random")
        lengths = [
            length
            for length in range(1, (MAX_WORDS if is_real else MAX_LENGTH) + 1)
            if length in possible
        ]
        if not lengths:
            raise DataError(
                f"For {k} classes this code has length {design.usual_length(k):,}, and the page "
                f"shows at most {MAX_LENGTH:,}. Take fewer classes, or a random code."
            )
        liked = 3 if self._like is None else self._like.code.words.shape[1]
        usual = (
            liked if kind in ("packing", "random") and liked in lengths else design.usual_length(k)
        )
        length = st.selectbox(
            "Code length (l)",
            lengths,
            lengths.index(usual),
            disabled=len(lengths) == 1,
            help="Only the lengths that this design can have.",
            **self._kept(f"length-{kind}-{k}"),
        )
        seed = 0
        if design.is_searched or kind == "random":
            seed = st.number_input(
                "Seed",
                0,
                999_999,
                help="Draws the code, or starts the search.",
                **self._kept("seed"),
            )
        return InspectedCode.bare(NamedCode.lettered(designed(kind, k, length, seed)))

    def _matrix(self) -> InspectedCode:
        key = f"{self._prefix}-matrix"
        help = "A line for each word, perhaps after its name. Numbers, or + and − and 0."
        text = st.text_area("Type a matrix", _EXAMPLE, height=120, help=help, **self._kept("text"))
        given = (
            text.replace("−", "-").encode(errors="replace")
            if st.button("Use this matrix", key=f"{key}-use", width="stretch")
            else None
        )
        if file := new_upload(
            "Or upload one", f"{key}-file", "CSV or xlsx, such as a downloaded code book."
        ):
            given = file[1]
        st.session_state.setdefault(key, read_code(_EXAMPLE.encode()))
        if given is not None:
            try:
                st.session_state[key] = read_code(given)
            except DataError as error:
                st.error(f"{plain(error)} The last matrix is still on show.")
        return InspectedCode.bare(st.session_state[key])

    def _step(self, source: str, history: History) -> InspectedCode:
        last = len(history.titles) - 1
        step = 0
        if last:
            help = "The steps that have been solved so far, on the branch last shown."
            step = st.slider(
                "Step",
                0,
                last,
                last if self._like is None else 0,
                help=help,
                **self._kept(f"step-{source}-{last}"),
            )
        which = " This is the first fold's model." if "Your data" in source else ""
        st.caption(f"Step {step}: {history.titles[step]}.{which}")
        return history.at(step)
