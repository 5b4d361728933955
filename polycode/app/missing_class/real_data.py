"""The page's real part: a class with no rows, on the vowels or on the file of Your data."""

from __future__ import annotations

import html
from typing import Any

import streamlit as st

from polycode.app.missing_class.editor import description_panel
from polycode.app.missing_class.findings import belief_panel, claims_panel, recall_panel
from polycode.app.missing_class.study import Study
from polycode.app.shell.address import Link, arrival, linked
from polycode.app.shell.page import lead, open_tab
from polycode.app.shell.slides import unseen_slide_button
from polycode.app.shell.stage import unseen_map
from polycode.app.shell.text import plain
from polycode.app.shell.widgets import follow
from polycode.app.your_data.open_table import shared_workbench
from polycode.app.your_data.workbench import Workbench
from polycode.data.targets import Task
from polycode.names import name_of, quoted, same_but_for_case
from polycode.workers.pool import State

FIRST_VOWEL = "hood"
_TABS = {
    "description": "The description",
    "claims": "The rows that it claims",
    "beliefs": "Belief against data",
}


def real_data_part(heading: Any) -> tuple[Link, Study | None]:
    """Returns what the page's address needs beside its widgets, and the study on show."""
    bench, is_found = shared_workbench()
    if not is_found and (link := arrival()):
        # The address must not pass another table off as the visitor's.
        st.toast("The table that this address names is not here. A link never carries a file.")
        for name in ("table_from", "class", "described"):
            link.pop(name, None)
    sources = {"vowels": "Vowels (a worked example)", "file": f"Your data: {bench.good.file.name}"}
    first, second, third = st.columns([1, 1, 1.6], vertical_alignment="bottom")
    source = first.selectbox(
        "Data",
        list(sources),
        format_func=sources.__getitem__,
        help="The second choice is whichever table is open on the page Your data.",
        **linked("table_from", "unseen-source", list(sources), "vowels"),
    )
    with heading:
        if source == "vowels":
            lead(
                "The model is taught ten vowels, and must recognise one that it has never heard.",
                "It is told only their places on the vowel chart, and is tested on new speakers.",
            )
        else:
            lead(
                "Describe a class, and the model can predict it with no rows of its own.",
                "Hide one of your classes to see how well that works, or name a new one.",
            )
    if source == "file" and bench.data.task is not Task.CLASSES:
        st.info("This needs a table with one label for each row. Open one on Your data.")
        return {}, None
    study = _study(source, bench)
    with second:
        _choose_target(study, source)
    study.collect()
    with third:
        if study.job is not None:
            _progress(study)
    with st.container():
        if study.error:
            st.error(plain(study.error))
        elif study.session is not None:
            _result(study)
        elif study.job is not None and study.job.busy:
            with st.container(
                height=480, horizontal_alignment="center", vertical_alignment="center"
            ):
                st.caption(
                    "The map appears here as soon as the first fit has ended.", width="content"
                )
    with open_tab(_TABS, "unseen-tab", "view") as tab:
        if tab == "description":
            description_panel(study)
        elif study.session is None:
            st.info("This appears when the fit has ended.")
        else:
            (claims_panel if tab == "claims" else belief_panel)(study.session.result)
    own = {"open": bench.good.id} if source == "file" else {}
    described = study.save()
    return own | ({"described": described} if described else {}), study


def _study(source: str, bench: Workbench) -> Study:
    studies: dict[str, Study] = st.session_state.setdefault("studies", {})
    before, test = studies.get(source), bench.test.data if bench.test else None
    if source == "vowels":
        studies[source] = before or Study(bench.work)
    elif before is None or before.data is not bench.data or before.test is not test:
        data_id = f"{bench.good.id} {bench.test and bench.test.given.id}"
        studies[source] = study = Study(bench.work, bench.data, test, data_id)
        # The same classes, read in another way, keep what was typed about them.
        if before and before.is_edited and {*before.classes} & {*study.classes}:
            study.id, study.sheets, study.added = before.id, before.sheets, before.added
    study, wanted = studies[source], (arrival() or {}).get("described")
    if wanted and wanted != study.save() and not study.restore(wanted):
        st.toast("The description that this address names is not here. A link never carries one.")
    return study


def _choose_target(study: Study, source: str) -> None:
    key, targets = f"unseen-class-{source}", study.targets
    usual = FIRST_VOWEL if study.is_example else study.classes[0]
    if not study.target:
        st.session_state.pop(key, None)
    typed = name_of(st.session_state.get(key) or "")
    if typed and typed not in targets and (meant := same_but_for_case(typed, study.classes)):
        st.toast(plain(f"There is a class {quoted(meant)} already, so that one was chosen."))
        typed = meant
    named = name_of((arrival() or {}).get("class", ""))[:80]
    targets = [*dict.fromkeys(filter(None, [*targets, typed, named]))]
    st.session_state[key] = typed or usual
    target = st.selectbox(
        "Class with no rows",
        targets,
        accept_new_options=True,
        help="Choose a class to hide its rows from the model, or type a name to add a new class.",
        **linked("class", key, targets, usual),
    )
    study.choose(target or usual)


def _progress(study: Study) -> None:
    assert study.job is not None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        follow(study.job, "unseen", has_news=study.has_news)
        if study.job.state in (State.CANCELLED, State.FAILED):
            st.button("Fit again", on_click=study.start)


def _result(study: Study) -> None:
    session = study.session
    assert session is not None
    slider = f"eagerness-{study.attempt}"
    session.set_eagerness(st.session_state.get(slider, 0.0))
    note = "This is a provisional result." if session.result.fit.is_quick else ""
    told = html.escape(session.headline())
    st.html(f'<p class="pc-lead" role="status"><b>{told}</b> {note}</p>')
    left, right = st.columns([1.75, 1], gap="medium")
    with left:
        unseen_map(session, "unseen-map")
    with right:
        recall_panel(session, slider)
        unseen_slide_button(session)
