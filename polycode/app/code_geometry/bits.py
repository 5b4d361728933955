"""Flipping the bits of a binary code, and watching Hamming decoding correct them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from polycode.app.code_geometry.sources import designed
from polycode.app.host.component import show_view
from polycode.app.host.tabs import this_tab
from polycode.app.shell.widgets import chart
from polycode.codes.decoding import survival
from polycode.codes.transmission import Transmission
from polycode.data.code_table import NamedCode
from polycode.data.errors import counted
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.lessons.bit_board import MOST_IN_TABLE, board_message
from polycode.plot.code_charts import received_figure, survival_figure
from polycode.stage.course_messages import BoardMessage

_DRAWS = 2000


def correcting_errors(inspected: InspectedCode) -> None:
    if not inspected.measures.is_binary:
        k = len(inspected.code.names)
        st.info(
            "The chosen code is not made of +1 and −1, so this tab uses a dense random code for "
            "its classes."
        )
        words = designed("dense-random", k, min(2 ** (k - 1) - 1, 15))
        inspected = InspectedCode(NamedCode(inspected.code.names, words), inspected.styles)
    code, names, measures = inspected.measures.signs, inspected.code.names, inspected.measures
    assert code is not None
    if measures.errors_corrected is None:
        st.warning(
            "Two words of this code are equal, so it cannot tell their classes apart at all."
        )
        return
    length, guaranteed = code.shape[1], measures.errors_corrected
    st.markdown(
        f"Any two words differ in at least {counted(measures.smallest_hamming or 0, 'bit')}, "
        f"so decoding is sure to survive **{counted(guaranteed, 'wrong bit')}**."
    )
    if guaranteed == 0:
        st.caption(
            "To correct an error, words must differ in 3 bits. The Hadamard design for 8 classes "
            "does."
        )
    transmission = st.session_state.get("transmission")
    if transmission is None or not np.array_equal(transmission.code, code):
        st.session_state.transmission = transmission = Transmission(code)
    _flipping(transmission, names)
    _bit_board(transmission, inspected)

    left, right = st.columns(2, gap="medium")
    with left:
        shares = survival(code, min(length, max(length // 2 + 2, 3)), _DRAWS, seed=0)
        chart(survival_figure(shares, guaranteed, len(transmission.flipped)), "survival")
        st.caption(
            f"Each bar is the share of {_DRAWS:,} random patterns of errors that decoding "
            "survives, where a tie counts as wrong. The coloured bars are guaranteed. Real "
            "learners tend to make the same mistakes, so they fare worse."
        )
    if length > MOST_IN_TABLE:
        with right:
            figure = received_figure(transmission.distances, names, inspected.styles, length)
            chart(figure, "received")


def _bit_board(transmission: Transmission, inspected: InspectedCode) -> None:
    tab = this_tab()

    def answer(bit: int | None) -> BoardMessage:
        # A click can come just after the code has become shorter.
        if bit is not None and bit in range(transmission.code.shape[1]):
            transmission.toggle(bit)
            tab.rerun()
        return board_message(transmission, inspected)

    show_view("bits", "bits", answer=answer)


def _flipping(transmission: Transmission, names: Sequence[str]) -> None:
    def send() -> None:
        transmission.sent = st.session_state.sent
        transmission.restore()

    st.session_state.sent = transmission.sent
    with st.container(horizontal=True, vertical_alignment="bottom"):
        help = "Perfect learners would answer with this class's word."
        st.selectbox(
            "True class",
            range(len(names)),
            format_func=names.__getitem__,
            key="sent",
            help=help,
            on_change=send,
            width=200,
        )
        flip = partial(st.button, disabled=not transmission.intact)
        help = "This flips any bit that is still right."
        flip("Flip a random bit", help=help, on_click=transmission.flip_any)
        help = "This flips a bit that brings the answers closer to the nearest wrong word."
        flip("Flip the worst bit", help=help, on_click=transmission.flip_the_worst)
        help, is_whole = "This makes every learner right again.", not transmission.flipped
        st.button("Restore all", help=help, on_click=transmission.restore, disabled=is_whole)
