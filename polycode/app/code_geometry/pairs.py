"""Two codes side by side."""

from __future__ import annotations

import numpy as np
import streamlit as st

from polycode.app.code_geometry.sources import Picker
from polycode.app.shell.widgets import chart
from polycode.codes.measures import align_codes
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.plot.code_words import words_figure
from polycode.plot.projection import project_code


def two_codes(first: InspectedCode) -> None:
    controls, pictures = st.columns([1, 3], gap="medium")
    with controls:
        second = Picker(like=first).pick("Set it against")
    if second is None:
        return
    names, others = first.code.names, second.code.names
    if len(others) != len(names):
        pictures.info(
            f"The codes must have as many words. They have {len(names)} and {len(others)}."
        )
        return
    order = [*map(others.index, names)] if {*others} == {*names} else range(len(names))
    both = align_codes(first.code.words, second.code.words[order])
    projection = project_code(both.reference)
    own, other = projection(both.reference), projection(both.aligned)
    reach = 1.25 * float(np.abs([own, other]).max())
    with pictures:
        help = (
            "Both codes are centred and given the same size, and one is turned and mirrored to "
            "fit the other. What is left is 0 for the same shape, and at most 1.41."
        )
        st.metric("Procrustes distance", f"{both.distance:.3f}", help=help)
        left, right = st.columns(2)
        with left:
            st.markdown("**The other code, aligned**")
            chart(words_figure(other, names, first.styles, reach), "other")
        with right:
            st.markdown("**This code, with the other one hollow**")
            chart(words_figure(own, names, first.styles, reach, before=other), "aligned")
        st.caption(
            "Moving, scaling or turning a code along with $f$ changes no prediction, so only "
            f"shapes are compared. {projection.note()}"
        )
