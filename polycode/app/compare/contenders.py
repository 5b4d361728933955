"""What Compare shows before anything has run: the codes that are about to compete."""

from __future__ import annotations

import numpy as np
import streamlit as st

from polycode.app.shell.widgets import chart
from polycode.codes.designs import design_code
from polycode.data.errors import counted
from polycode.plot.code_charts import unknown_code_figure, words_as_rows_figure

# More classes than this would make the code for all pairs too long to draw.
_MOST_CLASSES = 8
_CLASSIC = {
    "one-vs-rest": ("One-vs-rest", "Each learner tells one class from all the others."),
    "all-pairs": ("All pairs", "Each learner tells two classes apart, and ignores the rest."),
    "dense-random": ("Dense random code", "Each learner splits the classes at random."),
}


def contenders(names: list[str], length: int) -> None:
    shown = names[:_MOST_CLASSES]
    st.markdown(
        "A code gives each class a word, which is a row in these pictures. A classic code is fixed "
        "before it sees the data. Ours is learned from them."
        + (f" These are codes for the first {len(shown)} classes." if shown != names else "")
    )
    learned, *classic = (*st.columns(2, gap="large"), *st.columns(2, gap="large"))
    for column, (kind, (title, meaning)) in zip(classic, _CLASSIC.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            chart(words_as_rows_figure(np.sign(design_code(kind, len(shown))), shown), kind)
            st.caption(meaning)
    with learned:
        st.markdown("**Learned code**")
        chart(unknown_code_figure(shown, min(length, 12)), "learned")
        st.caption(f"Each word has {counted(length, 'number')}, and the fit chooses them.")
