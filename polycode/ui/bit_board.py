"""The received bits as buttons, over the code's words, and what decoding makes of them."""

from __future__ import annotations

import html

import streamlit as st

from polycode.checks import listed
from polycode.data.errors import counted, quoted
from polycode.figures.palette import class_style
from polycode.ui.specimens import Specimen
from polycode.ui.transmission import Transmission
from polycode.ui.widgets import plain

MOST_IN_TABLE = 15
_MOST_BUTTONS = 64


def bit_board(transmission: Transmission, specimen: Specimen) -> None:
    length = transmission.code.shape[1]
    _verdict(transmission, specimen)
    if length <= _MOST_BUTTONS:
        st.caption(
            "Each bit is one learner's answer. Click one to flip it; a filled one is wrong."
            + " Yellow: where a word differs from the answers." * (length <= MOST_IN_TABLE)
        )
        with st.container(key="board", gap="xsmall"):
            with st.container(horizontal=True, key="bits"):
                st.html('<div class="pc-received">Received</div>', width="content")
                for bit, sign in enumerate(transmission.received):
                    st.button(
                        _signed(sign),
                        f"bit-{bit}",
                        on_click=transmission.toggle,
                        args=(bit,),
                        type="primary" if bit in transmission.flipped else "secondary",
                    )
            if length <= MOST_IN_TABLE:
                st.html(_words(transmission, specimen))


def _signed(sign: float) -> str:
    return "+1" if sign > 0 else "−1"


def _words(transmission: Transmission, specimen: Specimen) -> str:
    received, nearest, lines = transmission.received, transmission.nearest, []
    for c, (word, count) in enumerate(zip(transmission.code, transmission.distances, strict=True)):
        colour = class_style(specimen.styles[c])["colour"]
        name = html.escape(specimen.code.names[c]) + " (true)" * (c == transmission.sent)
        cells = "".join(
            f'<td class="{"pc-differs" * bool(own != got)}">{_signed(own)}</td>'
            for own, got in zip(word, received, strict=True)
        )
        bar = f'<i style="width: {45 * count / len(word):.0f}%; background: {colour}"></i>'
        total = f"{count:.0f} differ" + "s" * bool(count == 1)
        total = f"<b>{total} ◀ nearest</b>" if c in nearest else total
        lines.append(f'<tr><th scope="row">{name}</th>{cells}<td>{bar}{total}</td></tr>')
    return f'<table class="pc-words" aria-label="The code words">{"".join(lines)}</table>'


def _verdict(transmission: Transmission, specimen: Specimen) -> None:
    count = len(transmission.flipped)
    wrong = counted(count, "wrong bit")
    winners = listed(quoted(specimen.code.names[c]) for c in transmission.nearest)
    if transmission.is_decoded:
        is_sure = count <= (specimen.measures.errors_corrected or 0)
        luck = "within the guarantee" if is_sure else "past the guarantee, by luck"
        st.success(
            plain(f"With {wrong}, decoding gives {winners}: right{f', {luck}' * bool(count)}.")
        )
    elif transmission.sent in transmission.nearest:
        rule = "Only something else, such as how sure the learners are, can decide."
        st.warning(plain(f"With {wrong}, {winners} tie. {rule}"))
    else:
        st.error(
            plain(f"With {wrong}, decoding gives {winners}: wrong. That is past the guarantee.")
        )
