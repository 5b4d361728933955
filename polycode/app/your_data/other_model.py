"""A file of another model's predictions: its figures, its map, and a second model beside it."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from polycode.app.shell.page import open_tab
from polycode.app.shell.slides import show_map
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import empty_upload, new_upload
from polycode.app.your_data.controls import tabs_key
from polycode.app.your_data.file_controls import format_controls, on_choice
from polycode.app.your_data.preview import first_rows
from polycode.app.your_data.readings import Upload
from polycode.app.your_data.workbench import Workbench
from polycode.data.errors import DataError
from polycode.data.predictions_file import PredictionsFile
from polycode.evaluation.reports.other_model import OtherModelReport

_TABS = {"results": "The map", "compare": "Compare two models", "data": "The table"}


def other_model_panel(bench: Workbench) -> None:
    reading, file = bench.attempt, bench.attempt.predictions
    assert file is not None
    if file.question and reading.choices.predictions is None:
        return _question(bench, file.question)
    with open_tab(_TABS, f"{tabs_key()}-predictions") as tab:
        if tab == "data":
            return _table(bench, file)
        if tab == "compare":
            _second_model(bench, file)
        try:
            with st.spinner("Laying out the classes…", show_time=True):
                report, chart = reading.mapped
        except DataError as error:
            st.error(plain(error))
            return _ways_out(bench)
        st.markdown(plain(report.headline()))
        if warnings := report.file.warnings:
            st.warning("\n".join(f"- {plain(warning)}" for warning in warnings))
        if tab == "results":
            show_map("class-map", chart, with_tables=True)
        return _figures(report, is_open=tab == "compare")


def _question(bench: Workbench, question: str) -> None:
    with st.container(border=True, width=760):
        st.markdown(f"##### {plain(question)}", anchors=False)
        st.caption("Predictions are judged as they are. To features, polycode fits its own model.")
        with st.container(horizontal=True):
            for label, answer in [("They are predictions", True), ("They are features", False)]:
                st.button(label, on_click=bench.choose, kwargs={"predictions": answer})
    st.dataframe(first_rows(bench.attempt), height=320)


def _second_model(bench: Workbench, file: PredictionsFile) -> None:
    if against := bench.attempt.against:
        st.button(f"Close {plain(against.name)}", on_click=bench.compare_with, args=(None,))
    elif len(file.models) == 1:
        st.caption(
            "Add a second model's predictions for the same rows. The map then shows the "
            "confusions that it mends and makes."
        )
        empty_upload("against-file")
        help = "Its rows are paired by a column of ids, or else in their order."
        if second := new_upload("The second model's predictions", "against-file", help):
            bench.compare_with(Upload(*second))
            st.rerun()


def _figures(report: OtherModelReport, *, is_open: bool) -> None:
    place = st.container() if is_open else st.expander("The figures, and each class")
    with place:
        left, right = st.columns(2, gap="medium")
        header, *lines = report.summary()
        left.dataframe(pd.DataFrame(lines, columns=header), hide_index=True, row_height=27)
        left.caption(
            "In brackets are 95% intervals. They hold only if the rows were new to the model."
        )
        left.markdown("\n".join(f"- {plain(change)}" for change in report.on_changes()))
        right.dataframe(
            report.per_class().round(3), hide_index=True, row_height=27, placeholder="–"
        )
        if whose := report.on_classes():
            right.caption(plain(whose))


def _table(bench: Workbench, file: PredictionsFile) -> None:
    reading = bench.attempt
    st.caption(plain(" ".join(note.text for note in file.notes)))
    _ways_out(bench)
    format_controls(reading.form, reading.table, reading.id, bench.set_format, has_failed=False)
    st.dataframe(first_rows(reading), height=320)


def _ways_out(bench: Workbench) -> None:
    reading = bench.attempt
    assert reading.table is not None
    assert reading.predictions is not None
    names, label = reading.table.names, str(reading.predictions.y.name)

    def choose_label(name: str) -> None:
        if bench.attempt is reading:
            bench.choose(label=[name])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        help = "The predictions are judged by these."
        common = on_choice(f"true-labels-{reading.id}", label, choose_label)
        st.selectbox("True labels", names, names.index(label), help=help, width=240, **common)
        st.button(
            "Read them as features",
            help="polycode then fits a model of its own to these columns.",
            on_click=bench.choose,
            kwargs={"predictions": False},
        )
