"""The received bits as buttons, over the code's words, and what decoding makes of them."""

from __future__ import annotations

import html

import streamlit as st

from polycode.app.shell.text import plain
from polycode.codes.transmission import Transmission
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.lessons.bit_board import ABOUT_BITS, ABOUT_WORDS, decoding_of
from polycode.plot.palette import class_style

MOST_IN_TABLE = 15
_MOST_BUTTONS = 64


def bit_board(transmission: Transmission, inspected: InspectedCode) -> None:
    length = transmission.code.shape[1]
    tone, decoded = decoding_of(transmission, inspected)
    {"right": st.success, "tie": st.warning, "wrong": st.error}[tone](plain(decoded))
    if length <= _MOST_BUTTONS:
        st.caption(f"{ABOUT_BITS} {ABOUT_WORDS}" if length <= MOST_IN_TABLE else ABOUT_BITS)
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
