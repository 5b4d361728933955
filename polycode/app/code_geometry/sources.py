"""Choosing a code on the Code geometry page: a design, a matrix, or a step of a fit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import streamlit as st

from polycode.app.code_geometry.histories import History, history_of_outcome, history_of_stage
from polycode.app.shell.address import arrival, kept, linked, linked_number
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import new_upload
from polycode.app.shell.visitor import visitors_work
from polycode.arrays import Floats, frozen
from polycode.codes.designs import DESIGNS, design_code
from polycode.data.code_file import read_code
from polycode.data.code_table import NamedCode
from polycode.data.errors import DataError
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.scenes.settings import SETTINGS
from polycode.solver.distances import Distance
from polycode.stage.messages import MapMessage
from polycode.storage.work_folder import MATRICES, Blobs, digest

_SOURCES = {
    "design": "A design",
    "matrix": "A matrix of your own",
    "playground": "The Playground's run",
    "missing": "The Missing class run",
    "fit": "The fit on Your data",
}
_MATRICES_REMEMBERED = 20
MAX_WORDS, MAX_LENGTH = 64, 1023
_GONE = "The code that this address names is not here. A link never carries your own code or fit."
_EXAMPLE = "+ + + + +\n+ - - - +\n- + - - -\n- - + + -"


@lru_cache(maxsize=256)
def designed(kind: str, n_classes: int, length: int, seed: int = 0) -> Floats:
    return frozen(design_code(kind, n_classes, length, seed))


def histories() -> dict[str, History]:
    """The fits that this tab has on other pages."""
    state = st.session_state
    found = {key: history_of_stage(state[key]) for key in ("playground", "missing") if key in state}
    if "workbench" not in state and "fit" in visitors_work().latest_link("Your data"):
        # This loads scikit-learn, so it waits until there is a fit to show.
        from polycode.app.your_data.open_table import shared_workbench

        shared_workbench()
    if "workbench" in state and state.workbench.outcome:
        found["fit"] = history_of_outcome(state.workbench.outcome)
    return found


def _matrices() -> dict[str, NamedCode]:
    """The user's own, by the names that the address has for them."""
    if "matrices" not in st.session_state:
        st.session_state.matrices = {"example": read_code(_EXAMPLE.encode())}
    matrices = st.session_state.matrices
    for parameter, name in (arrival() or {}).items():
        is_wanted = parameter.endswith("matrix") and name not in matrices
        if is_wanted and (code := visitors_work().get("matrix", name, _restored)):
            matrices[name] = code
    return matrices


def _restored(content: Any, _: Blobs) -> NamedCode:
    words = np.array(content["words"], dtype=float)
    if len(content["names"]) != len(words):
        raise ValueError("Its names do not match its words.")
    return NamedCode(tuple(map(str, content["names"])), words, Distance(content["distance"]).value)


class Picker:
    """`like` is the first code, when a second is chosen to be set against it."""

    def __init__(self, prefix: str, like: InspectedCode | None = None) -> None:
        self._prefix, self._like = prefix, like
        # The way to the map of the classes, if what was picked has a model.
        self.class_map: Callable[[], MapMessage | None] = lambda: None

    def keep(self, code: NamedCode) -> None:
        """For a callback: make this the matrix on show."""
        self._take_matrix(code)
        st.session_state[f"{self._prefix}-source"] = "matrix"

    def pick(self, label: str) -> InspectedCode | None:
        fits, key, usual = histories(), f"{self._prefix}-source", "design"
        if self._like is not None:
            # A fit is best set against its own start.
            first = st.session_state["code-source"]
            key, usual = f"{key}-for-{first}", first if first in fits else usual
        sources = ["design", "matrix", *fits]
        source = st.selectbox(
            label,
            sources,
            sources.index(usual),
            _SOURCES.__getitem__,
            help="Runs and fits are offered here once you have made them on their own pages.",
            **linked(self._parameter("source"), key, sources, usual, _GONE),
        )
        try:
            if source in fits:
                return self._step(source, fits[source])
            return self._matrix() if source == "matrix" else self._design()
        except DataError as error:
            st.error(plain(error))
            return None

    def _parameter(self, name: str) -> str:
        return name if self._like is None else f"{self._prefix}_{name}"

    def _number(self, name: str, low: int, high: int, usual: int, of: str = "") -> dict[str, Any]:
        """A number that belongs to something else has a widget for each value that it is `of`."""
        key = f"{self._prefix}-{name}{of}"
        limits = {"min_value": low, "max_value": high, "value": usual}
        return limits | linked_number(self._parameter(name), key, low, high, usual)

    def _design(self) -> InspectedCode:
        kinds = sorted(
            DESIGNS, key=lambda kind: kind != ("packing" if self._like is None else "random")
        )
        kind = st.selectbox(
            "Design",
            kinds,
            format_func=lambda kind: DESIGNS[kind].title,
            help="In the first four designs, every word has length 1. The others are made of +1, "
            "−1 and perhaps 0.",
            **linked(self._parameter("design"), f"{self._prefix}-kind", kinds, kinds[0]),
        )
        if self._like is None:
            k = st.number_input(
                "Number of classes (k)",
                help="Each class gets one word.",
                **self._number("classes", 2, MAX_WORDS, 8),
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
            help="This is how many numbers a word has. Only the lengths that this design can have "
            "are offered.",
            **linked(
                self._parameter("length"), f"{self._prefix}-length-{kind}-{k}", lengths, usual
            ),
        )
        seed = 0
        if design.is_searched or kind == "random":
            seed = st.number_input(
                "Seed",
                help="The same seed always draws, or finds, the same code.",
                **self._number("seed", 0, 999_999, 0),
            )
        return InspectedCode.bare(NamedCode.lettered(designed(kind, k, length, seed)))

    def _matrix(self) -> InspectedCode:
        key = f"{self._prefix}-matrix"
        help = (
            "Write each word on a line, perhaps after its name. Use numbers, or the signs + and − "
            "and 0."
        )
        text = st.text_area("Type a matrix", _EXAMPLE, height=120, help=help, **kept(f"{key}-text"))
        given = (
            text.replace("−", "-").encode(errors="replace")
            if st.button("Use this matrix", key=f"{key}-use", width="stretch")
            else None
        )
        if file := new_upload(
            "Or upload one",
            f"{key}-file",
            "It can be CSV or xlsx, such as a code book that you downloaded.",
        ):
            given = file[1]
        if given is not None:
            try:
                self._take_matrix(read_code(given))
            except DataError as error:
                st.error(f"{plain(error)} The last matrix is still on show.")
        matrices = _matrices()
        linked(self._parameter("matrix"), key, list(matrices), "example", _GONE)
        code = matrices[st.session_state.get(key, "example")]
        setting, score_key = SETTINGS["distance"], f"{key}-score"
        assert isinstance(setting.allowed, dict)
        st.session_state[score_key] = code.distance
        st.selectbox(
            setting.label,
            list(setting.allowed),
            format_func=setting.allowed.__getitem__,
            help=setting.help,
            key=score_key,
            on_change=lambda: self._take_matrix(
                replace(code, distance=st.session_state[score_key])
            ),
        )
        return InspectedCode.bare(code)

    def _take_matrix(self, code: NamedCode) -> None:
        matrices, state = _matrices(), st.session_state
        content = {"names": code.names, "words": code.words.tolist(), "distance": code.distance}
        name = state[f"{self._prefix}-matrix"] = digest(str(content))[:10]
        matrices[name] = code
        visitors_work().put(MATRICES, "matrix", name, content)
        visitors_work().groups_in_use.add(MATRICES)
        on_show = {"example", state.get("code-matrix"), state.get("other-matrix")}
        for old in {*list(matrices)[:-_MATRICES_REMEMBERED]} - on_show:
            del matrices[old]

    def _step(self, source: str, history: History) -> InspectedCode:
        last = len(history.titles) - 1
        step = 0
        if last:
            help = (
                "These are the steps that have been solved so far, on the branch that you last saw."
            )
            step = st.slider(
                "Step",
                help=help,
                **self._number("step", 0, last, 0 if self._like else last, f"-{source}-{last}"),
            )
        which = " This is the first fold's model." if source == "fit" else ""
        st.caption(f"{history.titles[step]}{which}")
        self.class_map = lambda: history.map_at(step)
        return history.at(step)
