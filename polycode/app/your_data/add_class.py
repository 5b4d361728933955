"""The tab “Add a class”: a class with no rows, which is new, or is hidden as a trial."""

from __future__ import annotations

from typing import Any

import streamlit as st

from polycode.app.host.held_values import showing
from polycode.app.shell.page import open_tab
from polycode.app.shell.slides import unseen_slide_button
from polycode.app.shell.stage import unseen_map
from polycode.app.shell.text import plain
from polycode.app.shell.visitor import TOLD
from polycode.app.shell.widgets import follow
from polycode.app.your_data.editor import description_panel
from polycode.app.your_data.findings import (
    belief_panel,
    claims_panel,
    figures_panel,
    understanding_panel,
)
from polycode.app.your_data.new_rows import file_to_predict, predictions_table, question_cards
from polycode.app.your_data.results import waiting
from polycode.app.your_data.study import Study
from polycode.app.your_data.workbench import Workbench
from polycode.data.targets import Task
from polycode.estimators.unseen.report import VERDICTS
from polycode.evaluation.reports.predictions import on_adapting
from polycode.names import name_of, quoted, same_but_for_case
from polycode.stage.unseen_session import UnseenSession
from polycode.workers.pool import State

_TABS = {
    "description": "The description",
    "understood": "How it was understood",
    "claims": "The rows that it claims",
    "beliefs": "Belief against data",
}


def add_class_panel(bench: Workbench) -> None:
    if bench.data.task is not Task.CLASSES:
        st.info("A class can be added only to a table with one label for each row.")
        return
    study = bench.study
    first, second = st.columns([1, 4], gap="medium", vertical_alignment="center")
    with first:
        _choose_target(study)
    # These keep their places, so that the map stays as it is while the rest changes.
    upload, picture = st.container(), st.container()
    with upload:
        new = file_to_predict(bench, bench.data) if study.adds_a_class else None
    session = bench.unseen_session()
    with second:
        if session:
            note = " This is a provisional result." if session.result.fit.is_quick else ""
            given = f"The model was trained on no row of {quoted(study.target)}."
            st.markdown(f"**{plain(given)}** {plain(session.headline())}{note}")
        _progress(study)
    with picture:
        if session:
            _result(bench, session)
        elif study.job and study.job.busy:
            waiting("The map appears here as soon as the first fit has ended.")
    with open_tab(_TABS, "unseen-tab", "view") as tab:
        if tab == "description":
            description_panel(study)
        elif tab == "understood":
            understanding_panel(study)
        elif session is None:
            st.info("This appears when the fit has ended.")
        elif tab == "beliefs":
            belief_panel(session.result)
        else:
            claims_panel(session.result)
            if new:
                predictions_table(new, bench.predictions(new, session.result.pipeline))


def added_class_model(bench: Workbench) -> Any:
    """None, with its progress, until it has been fitted to all rows."""
    session = bench.unseen_session()
    _progress(bench.study)
    return session.result.pipeline if session and not session.result.fit.is_quick else None


def _choose_target(study: Study) -> None:
    def choose(typed: str | None) -> None:
        typed = name_of(typed or "")[:80] or study.target
        if typed not in study.targets and (meant := same_but_for_case(typed, study.classes)):
            st.session_state[TOLD] = (
                f"There is a class {quoted(meant)} already, so that one was chosen."
            )
            typed = meant
        study.choose(typed)

    st.selectbox(
        "Class with no rows",
        study.targets,
        accept_new_options=True,
        help="Type a name to add a new class. Or choose one of the table's, to hide its rows from "
        "the model and see how well a description can stand in for them.",
        **showing("unseen-class", study.target, choose),
    )


def _progress(study: Study) -> None:
    if study.error:
        st.error(plain(study.error))
    elif study.job:
        with st.container(horizontal=True, vertical_alignment="bottom", key="unseen-progress"):
            follow(study.job, "unseen", has_news=study.has_news)
            if study.job.state in (State.CANCELLED, State.FAILED):
                st.button("Fit again", on_click=study.stop)


def _result(bench: Workbench, session: UnseenSession) -> None:
    result, task = session.result, session.result.task
    questions = result.questions
    session.asked = [row for row, _ in questions]
    left, right = st.columns([1.9, 1], gap="medium")
    with left:
        unseen_map(session.answer, "unseen-map")
    with right:
        for warning in result.fit.warnings:
            if task.is_described or warning not in VERDICTS.values():
                st.warning(plain(warning))
        if task.is_new or result.is_hidden:
            asked = [(int(task.tested[row]), name) for row, name in questions]
            question_cards(bench, bench.source_of(task), task.test, asked)
        else:
            st.markdown("Upload a file to predict, and the model will look for the class in it.")
        if result.has_adapted:
            st.caption(plain(on_adapting(result.model)))
        if task.is_described and not result.is_hidden:
            st.caption(result.model.relations_report_.summary())
        if not (task.is_described or result.place):
            st.caption(
                "With no description, it takes any row that fits no other class. Drag its word, or "
                "describe it in the table below."
            )
        with st.container(horizontal=True):
            if result.place is not None:
                label = "Put the word back" + (" by its description" if task.is_described else "")
                st.button(label, on_click=session.move, args=(None,))
            unseen_slide_button(session)
    if result.is_hidden:
        figures_panel(result)
