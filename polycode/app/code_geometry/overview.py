"""The Code geometry page's first tab: one code from every side, and ways to edit and keep it."""

from __future__ import annotations

import numpy as np
import pandas as pd
import streamlit as st

from polycode.app.code_geometry.sources import Picker
from polycode.app.shell.state import open_in_playground
from polycode.app.shell.widgets import chart, plain
from polycode.checks import listed
from polycode.data.code_table import NamedCode
from polycode.data.errors import DataError, quoted
from polycode.evaluation.inspected_code import InspectedCode
from polycode.plot import code_charts
from polycode.plot.code_words import sphere_figure, words_figure
from polycode.plot.projection import project_code
from polycode.scenes.from_code import scene_with_code
from polycode.storage.sheets import csv_bytes

_MOST_EDITED = 100


def code_actions(inspected: InspectedCode) -> None:
    code = inspected.code
    table = _table(code).reset_index()
    st.download_button(
        "Download the code",
        lambda: csv_bytes(table, for_excel=True),
        "code.csv",
        "text/csv",
        help="It is saved as CSV, which this page can open again.",
        on_click="ignore",
        width="stretch",
    )
    help = (
        "The Playground starts from these words. It keeps its data if they have as many classes, "
        "and otherwise draws blobs."
    )
    if st.button("Send to the Playground", help=help, width="stretch"):
        session = st.session_state.get("playground")
        try:
            open_in_playground(
                scene_with_code(code, inspected.distance, session and session.playground.scene)
            )
        except DataError as error:
            st.error(plain(error))


def overview(inspected: InspectedCode) -> None:
    measures, (names, words) = inspected.measures, (inspected.code.names, inspected.code.words)
    _headlines(inspected)
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("**The code book**")
        chart(code_charts.signed_figure(words, names, "column"), "matrix")
    with right:
        st.markdown("**Its words**")
        words_chart(inspected, "words")
    _editor(inspected.code)

    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("**Distances between words**")
        chart(code_charts.apartness_figure(measures.distances, names, 2), "distances")
        st.markdown("**Which words lie together**")
        chart(code_charts.dendrogram_figure(measures.distances, names), "dendrogram")
    with right:
        st.markdown("**Angles between words, in degrees**")
        chart(code_charts.apartness_figure(measures.angles, names, 0), "angles")
        st.markdown("**Do confused classes lie close?**")
        _confusion(inspected)

    first, second, third = st.columns(3, gap="medium")
    with first:
        st.markdown("**Singular values**")
        chart(code_charts.bars_figure(measures.singular_values, "direction", "size"), "singular")
        st.caption("A bar near 0 is a dimension that the code does not use.")
    with second:
        st.markdown("**Balance of columns**")
        chart(
            code_charts.bars_figure(measures.column_balance, "column", "balance", (-1, 1)),
            "balance",
        )
        st.caption(
            "A column at 0 has as much above zero as below. One at ±1 lies on one side only."
        )
    with third:
        st.markdown("**Correlation of columns**")
        chart(
            code_charts.signed_figure(measures.column_correlation[:100, :100], [], "column", 240),
            "correlation",
        )
        part = " Only the first 100 columns are shown." if words.shape[1] > 100 else ""
        st.caption(f"The learners of similar columns tend to make the same mistakes.{part}")


def words_chart(inspected: InspectedCode, key: str) -> None:
    names, words = inspected.code.names, inspected.code.words
    if words.shape[1] == 3:
        chart(sphere_figure(words, names, inspected.styles), key)
        st.caption("Drag to turn it. The sphere passes through the longest word.")
        return
    projection = project_code(words)
    note = projection.note()
    chart(words_figure(projection(words), names, inspected.styles), key)
    st.caption(
        f"{note} Point at a word that has no room for its name."
        if note
        else "The words are drawn just as they are."
    )


def _headlines(inspected: InspectedCode) -> None:
    measures, (k, length) = inspected.measures, inspected.code.words.shape
    angle = measures.smallest_angle
    figures = [
        ("Words × length", f"{k} × {length}", "There is one word for each class."),
        (
            "Least distance",
            f"{measures.smallest_distance:.3g}",
            "This is the Euclidean distance between the two nearest words.",
        ),
        (
            "Least angle",
            "–" if np.isnan(angle) else f"{angle:.1f}°",
            "This is the smallest angle between two words, seen from the origin.",
        ),
        (
            "Least Hamming",
            measures.smallest_hamming,
            "Any two words have opposite signs in at least this many columns.",
        ),
        (
            "Errors corrected",
            measures.errors_corrected,
            "Decoding always survives this many wrong bits.",
        ),
    ]
    for column, (label, value, help) in zip(st.columns(len(figures)), figures, strict=True):
        if value is not None:
            column.metric(label, value, help=help)
    if len(lost := measures.never_win(inspected.distance)):
        why = (
            "with dot scores, a word must lie outside the convex hull of the others"
            if inspected.distance == "dot"
            else "equal words always tie"
        )
        st.warning(
            plain(f"{listed(quoted(inspected.code.names[c]) for c in lost)} can never win: {why}.")
        )


def _confusion(inspected: InspectedCode) -> None:
    from scipy.stats import spearmanr

    if (counts := inspected.confusion()) is None:
        st.info(
            "This needs a fitted model. Solve a scene or fit your data, then choose it as the code."
        )
        return
    distances, pairs = inspected.measures.distances, np.triu_indices(len(counts), 1)
    chart(
        code_charts.confusion_against_distance(distances, counts, inspected.code.names), "confused"
    )
    apart, confused = distances[pairs].round(9), code_charts.confused_shares(counts)[pairs]
    told = (
        f"Each dot is a pair of classes. Mistakes are counted on {counts.sum():,.0f} held-out rows."
    )
    if len(apart) > 5 and np.ptp(apart) and np.ptp(confused):
        rho = spearmanr(apart, confused).statistic
        trend = (
            "lie close"
            if rho < -0.3
            else "were pushed apart"
            if rho > 0.3
            else "lie neither close nor far"
        )
        told += f" The rank correlation is {rho:z.2f}: here, confused classes {trend}."
    st.caption(told)


def _table(code: NamedCode) -> pd.DataFrame:
    columns = [f"t{axis + 1}" for axis in range(code.words.shape[1])]
    return pd.DataFrame(code.words, pd.Index(code.names, name="class"), columns)


def _editor(code: NamedCode) -> None:
    table, key = _table(code), f"editor-{hash(code.words.tobytes())}"

    def apply() -> None:
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, value in cells.items():
                table.iloc[int(row), table.columns.get_loc(column)] = np.clip(value or 0, -1e9, 1e9)
        Picker("code").keep(NamedCode(code.names, table.to_numpy()))

    with st.expander("Edit the numbers"):
        st.caption("An edit makes this a matrix of your own. A run or a fit is not changed.")
        st.data_editor(
            table.iloc[:, :_MOST_EDITED],
            key=key,
            on_change=apply,
            disabled=["class"],
            row_height=27,
        )
