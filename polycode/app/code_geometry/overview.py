"""The Code geometry page's first tab: one code from every side, and ways to edit and keep it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from polycode.app.code_geometry.panels import Panel, chart_panel, in_pairs, metrics
from polycode.app.code_geometry.shape import nearest_words
from polycode.app.code_geometry.sources import LONGEST, MOST_WORDS, Picker
from polycode.app.code_geometry.word_map import word_map
from polycode.app.shell.slides import show_map
from polycode.app.shell.state import open_in_playground
from polycode.app.shell.text import plain
from polycode.app.shell.widgets import chart
from polycode.arrays import Floats
from polycode.checks import listed
from polycode.data.code_table import BIAS_COLUMN, NAME_COLUMN, NamedCode
from polycode.data.errors import DataError
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.evaluation.reports.code_shape import amount, on_dimensions, on_simplex
from polycode.names import quoted
from polycode.plot import code_charts, plot_code_space
from polycode.plot.code_words import sphere_figure
from polycode.plot.frame import untitled
from polycode.scenes.from_code import scene_with_code
from polycode.stage.messages import MapMessage
from polycode.storage.sheets import csv_bytes

_MOST_EDITED = 100
# Two unrelated codes are at a Procrustes distance of about 1.
_NEAR_ITS_START = 0.4


def code_actions(inspected: InspectedCode) -> None:
    code = inspected.code
    bias = {} if code.bias is None else {BIAS_COLUMN: code.bias}
    st.download_button(
        "Download the code",
        lambda: csv_bytes(_table(code).assign(**bias).reset_index(), for_excel=True),
        "code.csv",
        "text/csv",
        help="It is saved as CSV, which this page can open again.",
        on_click="ignore",
        width="stretch",
    )
    help = (
        "The Playground starts from these words. It keeps its data if their classes fit the words, "
        "and otherwise draws blobs."
    )
    if (
        is_small(code)
        and code.bias is None
        and st.button("Send to the Playground", help=help, width="stretch")
    ):
        session = st.session_state.get("playground")
        try:
            open_in_playground(scene_with_code(code, session and session.playground.scene))
        except DataError as error:
            st.error(plain(error))


def overview(inspected: InspectedCode, class_map: MapMessage | None) -> None:
    """A network's layer leads with its map. A code that is small enough is also shown in full."""
    code, (k, length) = inspected.code, inspected.code.words.shape
    is_long = length > 3 and k > 3 and inspected.measures.signs is None
    is_own = st.session_state["code-source"] in ("network", "matrix")
    is_mapped = is_own and (k > MOST_WORDS or (is_long and inspected.distance == "dot"))
    # The containers keep what follows in its place, whatever they hold.
    with st.container():
        if class_map:
            _map_and_code(inspected, class_map)
        elif is_mapped:
            word_map(inspected)
    with st.container(), st.spinner("Measuring the code."):
        _headlines(inspected)
    if is_mapped:
        nearest_words(inspected)
    if is_small(code):
        _in_full(inspected, with_words=not (class_map or is_mapped))


def is_small(code: NamedCode) -> bool:
    return len(code.words) <= MOST_WORDS and code.words.shape[1] <= LONGEST


def _in_full(inspected: InspectedCode, *, with_words: bool) -> None:
    measures, (names, words) = inspected.measures, (inspected.code.names, inspected.code.words)
    panels: list[Panel] = []

    def add(title: str, figure: Any, key: str, caption: str = "") -> None:
        panels.append(chart_panel(title, figure, key, caption))

    add("The code book", code_charts.signed_figure(words, names, "column"), "matrix")
    if with_words:
        panels.append(("Its words", lambda: words_chart(inspected, "words")))
    add(
        "Distances between words",
        code_charts.apartness_figure(measures.distances, names, 2),
        "distances",
    )
    if _has_angles(inspected):
        add(
            "Angles between words at the origin, in degrees",
            code_charts.apartness_figure(measures.angles, names, 0),
            "angles",
        )
    apart = measures.distances[np.triu_indices(len(names), 1)]
    # A tree of words that are all about as far apart would show groups that are not there.
    if apart.std() > 0.1 * apart.mean() and not _is_near_its_start(inspected):
        add(
            "Which words lie together",
            code_charts.dendrogram_figure(measures.distances, names),
            "dendrogram",
        )
    if (counts := inspected.confusion()) is not None and len(names) > 2:
        panels.append(
            ("Do confused classes have close words?", lambda: _confusion(inspected, counts))
        )
    # Any other code can be turned freely, so its columns mean nothing on their own.
    if measures.smallest_hamming is not None and inspected.model is None:
        add(
            "Balance of columns",
            code_charts.bars_figure(measures.column_balance, "column", "balance", (-1, 1)),
            "balance",
            "A column at 0 has as much above zero as below. One at ±1 lies on one side only.",
        )
        part = " Only the first 100 columns are shown." if words.shape[1] > 100 else ""
        add(
            "Correlation of columns",
            code_charts.signed_figure(measures.column_correlation[:100, :100], [], "column", 240),
            "correlation",
            f"The learners of similar columns tend to make the same mistakes.{part}",
        )
    in_pairs(panels[:2])
    _editor(inspected.code)
    in_pairs(panels[2:])


def _has_angles(inspected: InspectedCode) -> bool:
    """Euclidean scores do not depend on where the origin is."""
    return inspected.distance == "dot" and inspected.code.words.shape[1] > 1


def _is_near_its_start(inspected: InspectedCode) -> bool:
    return inspected.moved is not None and inspected.moved < _NEAR_ITS_START


def _map_and_code(inspected: InspectedCode, class_map: MapMessage) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.markdown(
            "**The map shows how the classes relate.** It is drawn from the model's scores on "
            "held-out rows, and from how near the classes' rows lie."
        )
        show_map("fitted-map", class_map)
    with right:
        st.markdown(
            "**The code book is what the model predicts with.** Its words need not show how the "
            "classes relate."
        )
        words_chart(inspected, "words")
        if _is_near_its_start(inspected):
            st.info(
                "This code is still close to its start. Their shapes differ by "
                f"{inspected.moved:.2f}, where unrelated codes differ by about 1. So it mostly "
                "shows where the words began, and says little about the classes."
            )
        st.caption(
            "A flexible embedding can bend to any code. A class that is hard to tell from the "
            "others often gets a longer word, so confused classes can even end up far apart."
        )


def words_chart(inspected: InspectedCode, key: str) -> None:
    names, words = inspected.code.names, inspected.code.words
    if words.shape[1] == 3:
        chart(sphere_figure(words, names, inspected.styles), key)
        st.caption("Drag to turn it. The sphere passes through the longest word.")
        return
    figure = plot_code_space(pd.DataFrame(words, names), styles=inspected.styles)
    note = figure.layout.meta["note"]
    chart(untitled(figure, 380), key)
    st.caption(
        f"{note} Point at a word that has no room for its name."
        if note
        else "The words are drawn just as they are."
    )


def _headlines(inspected: InspectedCode) -> None:
    measures, (k, length) = inspected.measures, inspected.code.words.shape
    angle, shape = measures.smallest_angle, inspected.shape
    figures = [
        ("Words × length", f"{k:,} × {length:,}", "There is one word for each class."),
        ("Dimensions used", amount(shape.spread.dimensions), on_dimensions(shape)),
        ("From a simplex", f"{shape.spread.from_simplex:.2f}", on_simplex(shape)),
        (
            "Least distance",
            f"{measures.smallest_distance:.3g}",
            "This is the Euclidean distance between the two nearest words.",
        ),
        (
            "Least angle",
            f"{angle:.1f}°" if _has_angles(inspected) and not np.isnan(angle) else None,
            "This is the smallest angle between two words, seen from the origin. The map and "
            "“Its shape” see the words from their mean, so their angles can differ.",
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
    metrics([figure for figure in figures if figure[1] is not None])
    if len(lost := inspected.never_win):
        why = (
            "with dot scores, a word must lie outside the convex hull of the others"
            + ("" if inspected.code.bias is None else ", or make up for it with its bias")
            if inspected.distance == "dot"
            else "equal words always tie"
        )
        st.warning(
            plain(f"{listed(quoted(inspected.code.names[c]) for c in lost)} can never win: {why}.")
        )


def _confusion(inspected: InspectedCode, counts: Floats) -> None:
    from scipy.stats import spearmanr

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
    return pd.DataFrame(code.words, pd.Index(code.names, name=NAME_COLUMN[code.distance]), columns)


def _editor(code: NamedCode) -> None:
    table, key = _table(code), f"editor-{hash(code.words.tobytes())}"

    def apply() -> None:
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, value in cells.items():
                table.iloc[int(row), table.columns.get_loc(column)] = np.clip(value or 0, -1e9, 1e9)
        Picker("code").keep(replace(code, words=table.to_numpy()))

    with st.expander("Edit the numbers"):
        st.caption("An edit makes this a matrix of your own. A run or a fit is not changed.")
        st.data_editor(
            table.iloc[:, :_MOST_EDITED],
            key=key,
            on_change=apply,
            disabled=["_index"],
            row_height=27,
        )
