"""The Code geometry page's first tab: one code from every side, and ways to edit and keep it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import scipy
import streamlit as st

from polycode.app.code_geometry.own_code import HeldCode, OwnCode
from polycode.app.code_geometry.panels import Panels, metric
from polycode.app.code_geometry.sources import LONGEST, MOST_WORDS
from polycode.app.shell.slides import show_map
from polycode.app.shell.state import open_in_playground
from polycode.app.shell.text import plain
from polycode.app.shell.visitor import visitors_work
from polycode.app.shell.widgets import chart, csv_button, follow
from polycode.arrays import Floats
from polycode.checks import listed
from polycode.data.code_table import BIAS_COLUMN, NAME_COLUMN, NamedCode
from polycode.data.errors import DataError
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.evaluation.reports.code_shape import amount, nearest_words, on_dimensions, on_simplex
from polycode.names import quoted
from polycode.plot import code_charts as charts
from polycode.plot.code_words import sphere_figure, words_figure
from polycode.plot.projection import project_code
from polycode.scenes.from_code import scene_with_code
from polycode.stage.map_messages import MapMessage
from polycode.stage.map_wire import words_map_message
from polycode.storage.saved_code import SavedCode

_MOST_EDITED = 100
# Two unrelated codes are at a Procrustes distance of about 1.
_NEAR_ITS_START = 0.4
# More take seconds to lay out, so a worker does it.
_MOST_MAPPED_AT_ONCE = 100
_MAPS: WeakKeyDictionary[NamedCode, MapMessage] = WeakKeyDictionary()


def code_actions(code: NamedCode) -> None:
    def table() -> pd.DataFrame:
        bias = {} if code.bias is None else {BIAS_COLUMN: code.bias}
        return _table(code).assign(**bias).reset_index()

    help = "It is saved as CSV, which this page can open again."
    csv_button("Download the code", table, "code", help, width="stretch")
    help = (
        "The Playground starts from these words. It keeps its data if their classes fit the words, "
        "and otherwise draws blobs."
    )
    can_go = is_small(code) and code.bias is None
    if can_go and st.button("Send to the Playground", help=help, width="stretch"):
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
    is_mapped = is_own and (k > MOST_WORDS or (is_long and code.distance == "dot"))
    # The containers keep what follows in its place, whatever they hold.
    with st.container():
        if class_map:
            _map_and_code(inspected, class_map)
        elif is_mapped:
            _word_map(inspected)
    with st.container(), st.spinner("Measuring the code."):
        _headlines(inspected)
    if is_mapped:
        _nearest_words(inspected)
    if is_small(code):
        _in_full(inspected, with_words=not (class_map or is_mapped))


def is_small(code: NamedCode) -> bool:
    return len(code.words) <= MOST_WORDS and code.words.shape[1] <= LONGEST


def _in_full(inspected: InspectedCode, *, with_words: bool) -> None:
    measures, (names, words) = inspected.measures, (inspected.code.names, inspected.code.words)
    panels, distances = Panels(), measures.distances
    panels.chart("The code book", charts.signed_figure(words, names, "column"), "matrix")
    _editor(inspected.code)
    if with_words:
        with panels.titled("Its words"):
            _words(inspected)
    figure = charts.apartness_figure(distances, names, 2)
    panels.chart("Distances between words", figure, "distances")
    if _has_angles(inspected):
        figure = charts.apartness_figure(measures.angles, names, 0)
        panels.chart("Angles between words at the origin, in degrees", figure, "angles")
    apart = distances[np.triu_indices(len(names), 1)]
    # A tree of words that are all about as far apart would show groups that are not there.
    if apart.std() > 0.1 * apart.mean() and not _is_near_its_start(inspected):
        figure = charts.dendrogram_figure(distances, names)
        panels.chart("Which words lie together", figure, "dendrogram")
    if (counts := inspected.confusion()) is not None and len(names) > 2:
        with panels.titled("Do confused classes have close words?"):
            _confusion(apart, counts, names)
    # Any other code can be turned freely, so its columns mean nothing on their own.
    if measures.smallest_hamming is not None and inspected.held_out is None:
        figure = charts.balance_figure(measures.column_balance)
        told = "A column at 0 has as much above zero as below. One at ±1 lies on one side only."
        panels.chart("Balance of columns", figure, "balance", told)
        figure = charts.signed_figure(measures.column_correlation[:100, :100], [], "column")
        told = "The learners of similar columns tend to make the same mistakes."
        told += " Only the first 100 columns are shown." if words.shape[1] > 100 else ""
        panels.chart("Correlation of columns", figure, "correlation", told)


def _has_angles(inspected: InspectedCode) -> bool:
    """Euclidean scores do not depend on where the origin is."""
    return inspected.code.distance == "dot" and inspected.code.words.shape[1] > 1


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
        _words(inspected)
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


def _word_map(inspected: InspectedCode) -> None:
    """Of a code that has come without its model."""
    code, state = inspected.code, st.session_state
    if code not in _MAPS and len(code.names) <= _MOST_MAPPED_AT_ONCE:
        _MAPS[code] = words_map_message(code)
    if code not in _MAPS:
        name, job = f"code-map-{inspected.id}", state.get("code-map-job")
        is_stopped = job and job.about == name and not job.busy and not job.results
        if not job or job.about != name or (is_stopped and st.button("Draw the map")):
            tasks = [partial(words_map_message, code)]
            job = visitors_work().job_for(name, "The map of a code", lambda: tasks, name, job)
            state["code-map-job"] = job
        if not job.results:
            st.markdown(f"**The map of the {len(code.names):,} words**")
            follow(job, "code-map", unit="maps")
            return
        _MAPS[code] = job.results[0]
    show_map("word-map", _MAPS[code])


def _nearest_words(inspected: InspectedCode) -> None:
    table, number = nearest_words(inspected.code, inspected.shape), st.column_config.NumberColumn
    st.markdown("**Each word's nearest**")
    columns = {name: number("angle", format="%.0f°") for name in table if name.startswith("angle")}
    columns |= dict.fromkeys(("size", "bias"), number(format="%.3f"))
    height = min(38 + 27 * len(table), 340)
    st.dataframe(table, hide_index=True, column_config=columns, row_height=27, height=height)
    st.caption("Sizes and angles are seen from the words' mean. Press a heading to sort by it.")
    help = "This table is saved as CSV."
    csv_button("Download the nearest words", lambda: table, "nearest-words", help)


def _words(inspected: InspectedCode) -> None:
    names, words = inspected.code.names, inspected.code.words
    if words.shape[1] == 3:
        chart(sphere_figure(words, names, inspected.styles), "words")
        st.caption("Drag to turn it. The sphere passes through the longest word.")
        return
    projection = project_code(words)
    chart(words_figure(projection(words), names, inspected.styles), "words")
    if note := projection.note():
        st.caption(f"{note} Point at a word that has no room for its name.")
    else:
        st.caption("The words are drawn just as they are.")


def _headlines(inspected: InspectedCode) -> None:
    code, measures, shape = inspected.code, inspected.measures, inspected.shape
    (k, length), angle = code.words.shape, measures.smallest_angle
    with st.container(horizontal=True, gap="medium"):
        metric("Words × length", f"{k:,} × {length:,}", "There is one word for each class.")
        metric("Dimensions used", amount(shape.spread.dimensions), on_dimensions(shape))
        metric("From a simplex", f"{shape.spread.from_simplex:.2f}", on_simplex(shape))
        help = "This is the Euclidean distance between the two nearest words."
        metric("Least distance", f"{measures.smallest_distance:.3g}", help)
        if _has_angles(inspected) and not np.isnan(angle):
            help = (
                "This is the smallest angle between two words, seen from the origin. The map and "
                "“Its shape” see the words from their mean, so their angles can differ."
            )
            metric("Least angle", f"{angle:.1f}°", help)
        if measures.smallest_hamming is not None:
            help = "Any two words have opposite signs in at least this many columns."
            metric("Least Hamming", measures.smallest_hamming, help)
        if measures.errors_corrected is not None:
            help = "Decoding always survives this many wrong bits."
            metric("Errors corrected", measures.errors_corrected, help)
    if lost := listed(quoted(code.names[c]) for c in inspected.never_win):
        why = "equal words always tie"
        if code.distance == "dot":
            why = "with dot scores, a word must lie outside the convex hull of the others"
            why += "" if code.bias is None else ", or make up for it with its bias"
        st.warning(plain(f"{lost} can never win: {why}."))


def _confusion(apart: Floats, counts: Floats, names: Sequence[str]) -> None:
    """For each two classes: how far `apart` they are, and how often taken for each other."""
    sizes, pairs = counts.sum(axis=1), np.triu_indices(len(counts), 1)
    confused = ((counts + counts.T) / np.maximum(sizes[:, None] + sizes, 1))[pairs]
    chart(charts.confusion_figure(apart, confused, names), "confused")
    told = (
        f"Each dot is a pair of classes. Mistakes are counted on {sizes.sum():,.0f} held-out rows."
    )
    if len(apart) > 5 and np.ptp(apart.round(9)) and np.ptp(confused):
        rho = scipy.stats.spearmanr(apart.round(9), confused).statistic
        clear = "lie close" if rho < 0 else "were pushed apart"
        trend = clear if abs(rho) > 0.3 else "lie neither close nor far"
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
        own, edited = OwnCode(), replace(code, words=table.to_numpy())
        if st.session_state["code-source"] == "matrix":
            own.edit(edited)
        else:
            own.keep(HeldCode.of(SavedCode(edited)))
        st.session_state["code-source"] = "matrix"

    with st.expander("Edit the numbers"):
        st.caption("An edit makes this a matrix of your own. A run or a fit is not changed.")
        st.data_editor(
            table.iloc[:, :_MOST_EDITED],
            key=key,
            on_change=apply,
            disabled=["_index"],
            row_height=27,
        )
