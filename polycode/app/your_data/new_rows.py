"""Rows to predict: their file, their predictions, and the questions about them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import streamlit as st

from polycode.app.host.held_values import showing
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import empty_upload, is_showing_a_file, new_upload
from polycode.app.shell.widgets import csv_button
from polycode.app.your_data.file_controls import second_file_controls
from polycode.app.your_data.readings import SecondFile, Upload
from polycode.app.your_data.row_answers import Source
from polycode.app.your_data.workbench import Workbench
from polycode.arrays import is_sparse
from polycode.data.dataset import Dataset
from polycode.data.errors import counted
from polycode.evaluation.reports.predictions import PredictedRows
from polycode.names import name_of, quoted

_SHOWN_ROWS, _SHOWN_VALUES = 1000, 40


def file_to_predict(bench: Workbench, like: Any) -> SecondFile | None:
    """None unless one is open, and has the columns of that model or data set."""
    if bench.given is None:
        empty_upload("new-file")
    left, right = st.columns([1.3, 1], gap="medium", vertical_alignment="bottom")
    with left:
        help = "Columns are matched by name, in any order. The file needs no label."
        if file := new_upload(
            "File to predict", "new-file", help, on_remove=lambda: bench.predict(None)
        ):
            bench.predict(SecondFile(Upload(*file)))
    with st.spinner("Reading…", show_time=True):
        if (new := bench.rows_like(like)) is None:
            return None
    name = plain(new.file.name)
    if not is_showing_a_file("new-file"):
        right.button(f"Close {name}", "close-new", on_click=bench.predict, args=(None,))
    if new.data is None:
        st.error(f"**{name}** cannot be predicted. {plain(new.error)}")
    is_clear = new.data is not None and not (new.data.warnings or new.match)
    with right.popover("How it was read") if is_clear else st.container():
        second_file_controls(new, bench.predict)
    return new if new.data else None


def predictions_table(new: SecondFile, found: PredictedRows) -> None:
    table = found.table
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(new.file.name)}: {counted(len(table), 'row')}**", width="stretch")
        help = "Each prediction comes with its row's line number and identifiers."
        csv_button(
            "Download these predictions", lambda: table, f"{new.file.stem}-predictions", help
        )
    if found.notes:
        st.markdown(plain(" ".join(found.notes)))
    # The flags are a file's last columns, and would be out of sight there.
    shown = sorted(table, key=lambda name: name.startswith("probability "))[:100]
    st.dataframe(table[shown].head(_SHOWN_ROWS), hide_index=True, row_height=27)


def question_cards(
    bench: Workbench, source: Source, data: Dataset, questions: Sequence[tuple[int, Any]]
) -> None:
    """Each question is a row's place in `data`, and a class."""
    st.toggle(
        "Learn from the rows to be predicted",
        help="Without seeing their labels, the model estimates how common a class with no rows is, "
        "and moves its word towards the rows that it attracts.",
        **showing("adapts", bench.adapts, lambda on: setattr(bench, "adapts", on)),
    )
    given = bench.answers.given(source)
    if questions:
        st.markdown("**Your answer on these rows would help most**")
    for number, (row, label) in enumerate(questions, 1):
        line, name = str(data.ids.iloc[row, 0]), name_of(label)
        with st.container(border=True, gap="xsmall", key=f"question-{number}"):
            which = ", ".join(f"{column} {cell}" for column, cell in data.ids.iloc[row].items())
            known = "" if data.y is None else f" The file says {quoted(data.y.iloc[row])}."
            told = plain(f"{number}. Is {which} a row of {quoted(name)}?")
            st.markdown(f"{told} :gray[{plain(known)}]" if known else told)
            with st.container(horizontal=True, gap="xsmall"):
                for reply, is_one in [("Yes, that is one", True), ("No", False)]:
                    answers = bench.answers.with_given(source, [*given, (line, name, is_one)])
                    key = f"answer-{line}-{is_one}"
                    st.button(reply, key, on_click=bench.answer, args=(answers,))
                if not is_sparse(data.X):
                    cells = data.X.iloc[row, :_SHOWN_VALUES].astype(str).rename("value")
                    st.popover("Its values", type="tertiary").dataframe(cells, row_height=27)
    if given and bench.adapts:
        line, name, is_one = given[-1]
        said = f"{data.ids.columns[0]} {line} is{'' if is_one else ' not'} {quoted(name)}"
        st.button(
            "Take back the last answer",
            f"take-back-{len(given)}",
            plain(f"You said that {said}."),
            on_click=bench.answer,
            args=(bench.answers.with_given(source, given[:-1]),),
            type="tertiary",
        )
