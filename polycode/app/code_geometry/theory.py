"""Two of the paper's arguments: how good random codes are, and Lemma 1."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
import streamlit as st

from polycode.app.code_geometry.sources import designed
from polycode.app.host.component import show_view
from polycode.app.shell.address import linked, linked_number
from polycode.app.shell.widgets import chart
from polycode.codes.chance import median_of_bound, smallest_angles
from polycode.codes.measures import CodeMeasures
from polycode.plot.decoding import chance_figure, trend_figure

_DRAWS = 2000
_SIZES = {"classes (k)": (3, 5, 8, 16, 32, 64), "code length (l)": (2, 3, 5, 8, 16, 32)}


@lru_cache(maxsize=1024)
def _angles(k: int, length: int) -> tuple[float, float, float]:
    packed = CodeMeasures(designed("packing", k, length)).smallest_angle
    return (
        float(np.median(smallest_angles(k, length, _DRAWS, seed=0))),
        median_of_bound(k, length),
        packed,
    )


def random_codes() -> None:
    first, second, third = st.columns(3, gap="medium")
    k = first.slider(
        "Random words (k)",
        2,
        64,
        10,
        help="Each word is drawn evenly from the surface of the unit sphere.",
        **linked_number("words", "chance-k", 2, 64, 10),
    )
    length = second.slider(
        "Their length (l)",
        2,
        32,
        5,
        help="This is how many numbers each word has.",
        **linked_number("dimensions", "chance-l", 2, 32, 5),
    )
    varied = third.radio(
        "In the second chart, vary the",
        list(_SIZES),
        horizontal=True,
        help="The other one stays at the value of its slider.",
        **linked("vary", "chance-varied", dict(zip("kl", _SIZES, strict=True)), "classes (k)"),
    )
    with st.spinner("Searching for packings…"):
        typical, bound, packed = _angles(k, length)
        st.markdown(
            f"Among {k} random words of length {length}, the two nearest are typically "
            f"**{typical:.1f}°** "
            f"apart. The union bound promises at least **{bound:.1f}°** half of the time. "
            f"Placed with care, they can be **{packed:.1f}°** apart."
        )
        left, right = st.columns(2, gap="medium")
        with left:
            chart(chance_figure(k, length, _DRAWS, packed), "chance")
        sizes = _SIZES[varied]
        angles = [
            _angles(size, length) if varied == "classes (k)" else _angles(k, size) for size in sizes
        ]
    with right:
        chart(trend_figure(sizes, np.array(angles), varied), "trend")
    st.caption(
        rf"The charts come from {_DRAWS:,} random codes. Unit words at an angle $a$ are $2 "
        r"\sin(a/2)$ apart. The bound adds up the chances of all $k(k - 1)/2$ pairs. It is tight "
        r"for small angles, where the simulation can cross it by chance."
    )


def lemma() -> None:
    st.markdown(
        "A point should be nearer to its own word $t$ than to a rival word $t'$, so the "
        "difference $g(f) = d(t, f) - d(t', f)$ should be low. The search for $f$ has no false "
        "minima only if $g$ is convex, and Lemma 1 says that only quadratic distances manage "
        "that. Drag the two words, and try each distance."
    )
    show_view("lemma", "lemma")
