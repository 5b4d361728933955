"""The received bits as buttons, over the code's words, and what decoding makes of them."""

from __future__ import annotations

import html

import streamlit as st

from polycode.app.shell.text import plain
from polycode.checks import listed
from polycode.codes.transmission import Transmission
from polycode.data.errors import counted, quoted
from polycode.evaluation.inspected_code import InspectedCode
from polycode.plot.palette import class_style

MOST_IN_TABLE = 15
_MOST_BUTTONS = 64


def bit_board(transmission: Transmission, inspected: InspectedCode) -> None:
    length = transmission.code.shape[1]
    _verdict(transmission, inspected)
    if length <= _MOST_BUTTONS:
        caption = "Each bit is one learner's answer. Click one to make it wrong, or right again."
        if length <= MOST_IN_TABLE:
            caption += " A word is yellow where it differs from the answers."
        st.caption(caption)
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
                st.html(_words(transmission, inspected))


def _signed(sign: float) -> str:
    return "+1" if sign > 0 else "−1"


def _words(transmission: Transmission, inspected: InspectedCode) -> str:
    received, nearest, lines = transmission.received, transmission.nearest, []
    for c, (word, count) in enumerate(zip(transmission.code, transmission.distances, strict=True)):
        colour = class_style(inspected.styles[c])["colour"]
        name = html.escape(inspected.code.names[c])
        if c == transmission.sent:
            name += " (true)"
        cells = "".join(
            f'<td class="{"" if own == got else "pc-differs"}">{_signed(own)}</td>'
            for own, got in zip(word, received, strict=True)
        )
        bar = f'<i style="width: {45 * count / len(word):.0f}%; background: {colour}"></i>'
        total = f'{count:.0f}<span class="pc-long"> {"differs" if count == 1 else "differ"}</span>'
        if c in nearest:
            total = f'<b>{total} ◀<span class="pc-long"> nearest</span></b>'
        lines.append(f'<tr><th scope="row">{name}</th>{cells}<td>{bar}{total}</td></tr>')
    return f'<table class="pc-words" aria-label="The code words">{"".join(lines)}</table>'


def _verdict(transmission: Transmission, inspected: InspectedCode) -> None:
    count = len(transmission.flipped)
    wrong = counted(count, "wrong bit")
    winners = listed(quoted(inspected.code.names[c]) for c in transmission.nearest)
    if transmission.is_decoded:
        is_sure = count <= (inspected.measures.errors_corrected or 0)
        luck = " That is within the guarantee." if is_sure else " That is luck, past the guarantee."
        verdict = f"With {wrong}, decoding gives {winners}, which is right."
        st.success(plain(verdict + luck if count else verdict))
    elif transmission.sent in transmission.nearest:
        rule = "Only something else, such as how sure the learners are, can decide."
        st.warning(plain(f"With {wrong}, {winners} tie. {rule}"))
    else:
        st.error(
            plain(
                f"With {wrong}, decoding gives {winners}, which is wrong. That is past the "
                "guarantee."
            )
        )
