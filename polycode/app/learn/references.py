"""The glossary, and the map of the paper."""

from __future__ import annotations

import streamlit as st

from polycode.lessons.glossary import TERMS
from polycode.lessons.paper_map import PAPER_PARTS


def glossary() -> None:
    entries = [
        f"**{term}**  \n{meaning} *See\u00a0lesson\u00a0{lesson}.*"
        for term, (meaning, lesson) in TERMS.items()
    ]
    st.container(key="glossary").markdown("\n\n".join(entries))


def paper_map() -> None:
    st.markdown(
        "G. Rätsch, A. J. Smola and S. Mika, “Adapting Codes and Embeddings for Polychotomies”, "
        "*Advances in Neural Information Processing Systems* 15 (NIPS 2002), pages 529–536. Our "
        "copy had lost its formulas, so these are rebuilt from its prose, in our notation."
    )
    lines = ["| In the paper | What it says | In the app | In `polycode/` |", "|---|---|---|---|"]
    for entry in PAPER_PARTS:
        file, name = entry.code.split()
        lines.append(f"| **{entry.part}** | {entry.says} | {entry.app} | `{name}` in {file} |")
    st.markdown("\n".join(lines))
