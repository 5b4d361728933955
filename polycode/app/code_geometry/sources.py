"""Choosing a code on the Code geometry page: a network, a design, a matrix, or a step of a fit."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any

import streamlit as st

from polycode.app.code_geometry.histories import FitSteps, histories
from polycode.app.code_geometry.own_code import GONE, OwnCode, letter_network
from polycode.app.host.held_values import showing
from polycode.app.shell.address import arrival, linked, linked_number
from polycode.app.shell.presenting import presentation
from polycode.app.shell.text import plain
from polycode.arrays import Floats, frozen
from polycode.codes.designs import DESIGNS, design_code
from polycode.data.code_table import NamedCode
from polycode.data.errors import DataError
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.stage.map_messages import MapMessage

_SOURCES = {
    "network": "A network that reads letters",
    "design": "A design",
    "matrix": "A matrix of your own",
    "playground": "The Playground's run",
    "missing": "The Missing class run",
    "fit": "The fit on Your data",
}
# Designs are searched for, and drawn word by word, only up to this size.
MOST_WORDS, LONGEST = 64, 1023


@lru_cache(maxsize=256)
def designed(kind: str, n_classes: int, length: int, seed: int = 0) -> Floats:
    return frozen(design_code(kind, n_classes, length, seed))


class Picker:
    """`like` is the first code, when a second is chosen to be set against it."""

    def __init__(self, like: InspectedCode | None = None) -> None:
        self._prefix, self._like = "other" if like else "code", like
        # The way to the map of the classes, if what was picked has a model.
        self.class_map: Callable[[], MapMessage | None] = lambda: None

    def pick(self, label: str) -> InspectedCode | None:
        fits, key = histories(), f"{self._prefix}-source"
        if self._like:
            # A fit is best set against its own start.
            first, sources = st.session_state["code-source"], ["design", "matrix", *fits]
            key, usual = f"{key}-for-{first}", first if first in fits else "design"
        else:
            # A link that names no source is for a design, unless it names nothing at all.
            named = (arrival() or {}).keys() - presentation().link().keys()
            sources = ["network", "design", "matrix", *fits]
            usual = "design" if named else "network"
        linked(self._parameter("source"), key, sources, usual, GONE)
        if (source := st.session_state.get(key)) not in sources:
            source = st.session_state[key] = usual
        # An upload or an edit changes it too.
        st.selectbox(
            label,
            sources,
            format_func=_SOURCES.__getitem__,
            help="Runs and fits are offered here once you have made them on their own pages.",
            **showing(f"{key}-list", source, partial(st.session_state.__setitem__, key)),
        )
        own = OwnCode(self._prefix, partial(st.session_state.__setitem__, key, "matrix"))
        if arrival() is not None:
            # This must not undo an upload that cuts the first run short.
            own.follow()
        if source == "network":
            st.caption(
                "A network's last layer is a code: it has a row of weights for each class. This "
                "one tells the 26 capital letters apart."
            )
        if source in ("network", "matrix"):
            own.upload()
        if st.session_state[key] != source:
            st.rerun()
        try:
            if source == "network":
                own.show_any_refusal()
                return letter_network()
            if source in fits:
                return self._step(source, fits[source]())
            return own.controls() if source == "matrix" else self._design()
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
        first = "random" if self._like else "packing"
        kinds = sorted(DESIGNS, key=lambda kind: kind != first)
        kind = st.selectbox(
            "Design",
            kinds,
            format_func=lambda kind: DESIGNS[kind].title,
            help="In the first four designs, every word has length 1. The others are made of +1, "
            "−1 and perhaps 0.",
            **linked(self._parameter("design"), f"{self._prefix}-kind", kinds, kinds[0]),
        )
        if self._like:
            k, liked = self._like.code.words.shape
        else:
            help, number = "Each class gets one word.", self._number("classes", 2, MOST_WORDS, 8)
            k, liked = st.number_input("Number of classes (k)", help=help, **number), 3
        design = DESIGNS[kind]
        longest = MOST_WORDS if kind in ("simplex", "packing", "random") else LONGEST
        lengths = [*takewhile(lambda length: length <= longest, design.lengths(k))]
        if not lengths:
            raise DataError(
                f"For {k} classes this code has length {design.usual_length(k):,}, and the page "
                f"shows at most {LONGEST:,}. Take fewer classes, or a random code."
            )
        is_free = kind in ("packing", "random") and liked in lengths
        usual = liked if is_free else design.usual_length(k)
        key = f"{self._prefix}-length-{kind}-{k}"
        length = st.selectbox(
            "Code length (l)",
            lengths,
            lengths.index(usual),
            disabled=len(lengths) == 1,
            help="This is how many numbers a word has. Only the lengths that this design can have "
            "are offered.",
            **linked(self._parameter("length"), key, lengths, usual),
        )
        seed = 0
        if design.is_searched or kind == "random":
            help = "The same seed always draws, or finds, the same code."
            seed = st.number_input("Seed", help=help, **self._number("seed", 0, 999_999, 0))
        return InspectedCode.bare(NamedCode.lettered(designed(kind, k, length, seed)))

    def _step(self, source: str, history: FitSteps) -> InspectedCode:
        last = len(history.models) - 1
        help = "These are the steps that have been solved so far, on the branch that you last saw."
        usual, of = 0 if self._like else last, f"-{source}-{last}"
        step = 0
        if last:
            step = st.slider("Step", help=help, **self._number("step", 0, last, usual, of))
        which = " This is the first fold's model." if source == "fit" else ""
        st.caption(f"{history.title(step)}{which}")
        self.class_map = partial(history.map_of, history.models[step])
        return history.at(step)
