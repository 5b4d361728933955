"""Flipping the bits of a binary code, and watching Hamming decoding correct them."""

from __future__ import annotations

import numpy as np
import streamlit as st

from polycode.arrays import Floats
from polycode.checks import listed
from polycode.codes.decoding import survival, word_losses
from polycode.data.code_table import NamedCode
from polycode.data.errors import counted, quoted
from polycode.figures.decoding import distances_to_words, survival_figure
from polycode.ui.geometry_sources import designed
from polycode.ui.specimens import Specimen
from polycode.ui.widgets import chart, plain

_MOST_BUTTONS = 64
_DRAWS = 2000


def correcting_errors(specimen: Specimen) -> None:
    if not specimen.measures.is_binary:
        k = len(specimen.code.names)
        st.info(
            "The code on the left is not binary, so this tab takes a dense random code for its "
            "classes."
        )
        words = designed("dense-random", k, min(2 ** (k - 1) - 1, 15))
        specimen = Specimen(NamedCode(specimen.code.names, words), specimen.styles)
    code, names, measures = specimen.measures.signs, specimen.code.names, specimen.measures
    assert code is not None
    if measures.errors_corrected is None:
        st.warning(
            "Two words of this code are equal, so it cannot tell their classes apart at all."
        )
        return
    length, guaranteed = code.shape[1], measures.errors_corrected
    st.markdown(
        "Each bit is one learner's answer. Any two words differ in at least "
        f"{counted(measures.smallest_hamming or 0, 'bit')}, "
        f"so decoding is sure to survive **{counted(guaranteed, 'wrong bit')}**."
    )
    tag = f"{hash(code.tobytes())}"
    line = st.container(horizontal=True, vertical_alignment="bottom")
    sent = line.selectbox(
        "True class",
        range(len(names)),
        format_func=names.__getitem__,
        width=200,
        help="Its word is what perfect learners would answer.",
        key=f"sent-{tag}",
    )
    flipped = _flips(line, code, sent, f"flips-{tag}-{sent}")

    received = code[sent] * np.where(np.isin(range(length), flipped), -1, 1)
    distances = word_losses(code, received[None], "hamming")[0]
    nearest = np.flatnonzero(distances == distances.min())
    wrong, winners = counted(len(flipped), "wrong bit"), listed(quoted(names[c]) for c in nearest)
    if list(nearest) == [sent]:
        luck = (
            "within the guarantee" if len(flipped) <= guaranteed else "past the guarantee, by luck"
        )
        st.success(plain(f"With {wrong}, decoding gives {winners}: right, {luck}."))
    elif sent in nearest:
        st.warning(
            plain(
                f"With {wrong}, {winners} tie. The learners' confidence would decide, and then the "
                "prior."
            )
        )
    else:
        st.error(
            plain(f"With {wrong}, decoding gives {winners}: wrong. That is past the guarantee.")
        )

    left, right = st.columns(2, gap="medium")
    with left:
        chart(distances_to_words(distances, names, specimen.styles, length), "received")
    with right:
        shares = survival(code, min(length, max(length // 2 + 2, 3)), _DRAWS, seed=0)
        chart(survival_figure(shares, guaranteed, len(flipped)), "survival")
        st.caption(
            f"Of {_DRAWS:,} random patterns of errors; a tie counts as wrong. Coloured: "
            "guaranteed. Real learners tend to err together, so they fare worse."
        )


def _flips(line: st.delta_generator.DeltaGenerator, code: Floats, sent: int, key: str) -> list[int]:
    flipped: list[int] = st.session_state.setdefault(key, [])
    intact = [bit for bit in range(code.shape[1]) if bit not in flipped]

    def show(bits: list[int]) -> None:
        st.session_state[key] = bits

    def flip_the_worst() -> None:
        received = code[sent] * np.where(np.isin(range(code.shape[1]), flipped), -1, 1)
        rival = np.where(np.arange(len(code)) == sent, -np.inf, code @ received).argmax()
        show([*flipped, max(intact, key=lambda bit: code[rival, bit] != code[sent, bit])])

    line.button(
        "Flip a random bit",
        disabled=not intact,
        help="Any that is still right.",
        on_click=lambda: show([*flipped, int(np.random.default_rng().choice(intact))]),
    )
    line.button(
        "Flip the worst bit",
        disabled=not intact,
        help="One that moves towards the nearest other word.",
        on_click=flip_the_worst,
    )
    line.button(
        "Restore all",
        disabled=not flipped,
        help="Every learner is right again.",
        on_click=show,
        args=([],),
    )
    if code.shape[1] <= _MOST_BUTTONS:
        with st.container(horizontal=True, gap="xxsmall", key="bits"):
            for bit, sign in enumerate(code[sent]):
                is_wrong = bit in flipped
                text = "+1" if (sign > 0) != is_wrong else "−1"
                st.button(
                    text,
                    key=f"bit-{bit}",
                    type="primary" if is_wrong else "secondary",
                    on_click=show,
                    args=([*{*flipped} ^ {bit}],),
                )
        st.caption("The answers received. Click one to flip it; a filled one is wrong.")
    return flipped
