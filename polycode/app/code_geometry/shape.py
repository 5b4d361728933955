"""The tab on a code's shape: its angles, sizes and dimensions."""

from __future__ import annotations

import numpy as np
import streamlit as st

from polycode.app.code_geometry.panels import Panels
from polycode.app.shell.text import plain
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.evaluation.reports.code_shape import on_dimensions, on_neighbours, on_simplex
from polycode.names import quoted
from polycode.plot.code_shape import angles_figure, ranked_figure, simplex_figure, spread_figure


def shape_of_code(inspected: InspectedCode) -> None:
    shape, names = inspected.shape, inspected.code.names
    st.caption(
        "Moving all the words together need change no prediction, so here they are seen from their "
        "mean. In a **simplex**, every word is equally far from every other. The random words are "
        "as many and as long as these."
    )
    sizes = shape.lengths
    extremes = (
        f"The largest word is that of {quoted(names[sizes.argmax()])}, at {sizes.max():.3g}, and "
        f"the smallest that of {quoted(names[sizes.argmin()])}, at {sizes.min():.3g}."
        if np.ptp(sizes) > 0.005 * sizes.max()
        else "All the words are equally far from their mean, as in a simplex."
    )
    ranked, panel = ranked_figure(sizes, names, inspected.styles, "size"), Panels().chart
    panel(
        "Do some words point the same way?",
        angles_figure(shape),
        "pair-angles",
        on_neighbours(shape),
    )
    panel("How many dimensions do they use?", spread_figure(shape), "spread", on_dimensions(shape))
    panel("How near is it to a simplex?", simplex_figure(shape), "simplex", on_simplex(shape))
    panel("How far is each word from the mean?", ranked, "sizes", plain(extremes))
