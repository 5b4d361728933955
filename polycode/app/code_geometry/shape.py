"""The tab on a code's shape: its angles, sizes and dimensions, and each word's nearest."""

from __future__ import annotations

import numpy as np
import streamlit as st

from polycode.app.code_geometry.panels import Panel, chart_panel, in_pairs
from polycode.app.shell.text import plain
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.evaluation.reports import code_shape
from polycode.names import quoted
from polycode.plot import code_shape as charts
from polycode.storage.sheets import csv_bytes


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
    panels: list[Panel] = [
        chart_panel(
            "Do some words point the same way?",
            charts.angles_figure(shape),
            "pair-angles",
            code_shape.on_neighbours(shape),
        ),
        chart_panel(
            "How many dimensions do they use?",
            charts.spread_figure(shape),
            "spread",
            code_shape.on_dimensions(shape),
        ),
        chart_panel(
            "How near is it to a simplex?",
            charts.simplex_figure(shape),
            "simplex",
            code_shape.on_simplex(shape),
        ),
        chart_panel(
            "How far is each word from the mean?",
            charts.ranked_figure(sizes, names, inspected.styles, "size"),
            "sizes",
            plain(extremes),
        ),
    ]
    in_pairs(panels)


def nearest_words(inspected: InspectedCode) -> None:
    table = code_shape.nearest_words(inspected.code, inspected.shape)
    st.markdown("**Each word's nearest**")
    columns = {
        name: st.column_config.NumberColumn("angle", format="%.0f°")
        for name in table
        if name.startswith("angle")
    } | dict.fromkeys(("size", "bias"), st.column_config.NumberColumn(format="%.3f"))
    height = min(38 + 27 * len(table), 340)
    st.dataframe(table, hide_index=True, column_config=columns, row_height=27, height=height)
    st.caption("Sizes and angles are seen from the words' mean. Press a heading to sort by it.")
    st.download_button(
        "Download the nearest words",
        lambda: csv_bytes(table, for_excel=True),
        "nearest-words.csv",
        "text/csv",
        help="This table is saved as CSV.",
        on_click="ignore",
    )
