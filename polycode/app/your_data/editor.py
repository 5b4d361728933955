"""Uploading and editing what is known about the classes."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.text import plain
from polycode.app.shell.uploads import empty_upload, new_upload
from polycode.app.your_data.description import LIKE, RelationSheet
from polycode.app.your_data.study import Study
from polycode.data.errors import DataError
from polycode.relations.sources import KINDS
from polycode.storage.sheets import csv_bytes

_HOW_TO_READ = {
    "attributes": (
        "Each column is an attribute, in numbers or words, and any cell may stay empty. Under "
        f"“{LIKE}” you can simply list other classes."
    ),
    "similarities": "These are similarities: a larger number means more alike.",
    "distances": "These are distances: a smaller number means more alike.",
    "hierarchy": "This is a hierarchy: classes in the same group are alike.",
    "likes": "Each class is like those that are listed beside it.",
}
_GUESS = "whatever its content suggests"
# A browser's grid cannot be edited comfortably beyond this.
_MOST_CELLS = 30_000


def description_panel(study: Study) -> None:
    left, right = st.columns([2.1, 1], gap="large")
    with left:
        for sheet in study.sheets:
            _grid(sheet, study)
        edited = study.drafted
        is_changed = any(new is not old for new, old in zip(edited, study.sheets, strict=True))
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Fit with these changes", type="primary", disabled=not is_changed):
                study.describe(edited)
                st.rerun()
            _add_attribute(study, edited)
            if study.is_edited:
                st.button("Start the description again", on_click=study.reset, type="tertiary")
        if is_changed:
            st.caption("These changes have not been fitted yet.")
    with right:
        _upload(study)


def _grid(sheet: RelationSheet, study: Study) -> None:
    source = " This table is model-labelled." if study.is_example and not study.is_edited else ""
    st.caption(_HOW_TO_READ[sheet.kind] + source)
    if sheet.cells.size > _MOST_CELLS:
        rows, columns = sheet.cells.shape
        st.markdown(
            f"With {rows:,} rows and {columns - 1:,} columns, it is too large to edit here."
        )
        return
    # A grid forgets its edits when it leaves the page, so it then starts from the draft.
    key = f"sheet-{sheet.id}"
    if key not in st.session_state:
        study.bases[sheet.id] = study.drafts.get(sheet.id, sheet.cells)
    height = min(35 * (len(sheet.cells) + 1) + 30, 430)
    cells = st.data_editor(
        study.bases[sheet.id], key=key, hide_index=True, num_rows="dynamic", height=height
    )
    study.drafts[sheet.id] = cells.fillna("").reset_index(drop=True)


def _add_attribute(study: Study, sheets: list[RelationSheet]) -> None:
    # A new key closes it.
    popover = st.popover("Add an attribute", key=f"attribute-{study.attempt}")
    with popover, st.form(f"attribute-form-{study.attempt}", border=False):
        title = st.text_input("Its name", max_chars=60).strip()
        if st.form_submit_button("Add it") and title:
            own = next((sheet for sheet in sheets if sheet.kind == "attributes"), None)
            try:
                wider = (own or RelationSheet.blank(study.targets)).with_column(title)
            except DataError as error:
                st.error(plain(error))
                return
            study.describe([wider, *(sheet for sheet in sheets if sheet is not own)])
            st.rerun()


def _upload(study: Study) -> None:
    key = "relations"
    if study.file is None:
        empty_upload(key)
    file = new_upload(
        "Or upload a description",
        key,
        "It can be a table of attributes, similarities or distances, a hierarchy, or lines such as "
        "“zebra is like horse and tiger”. The names may come in a second file.",
    )
    if file is not None:
        st.session_state[f"{key}-kind"], st.session_state[f"{key}-adds"] = _GUESS, False
        study.open_file(file[1])
    if study.file is not None:

        def read_again() -> None:
            kind, adds = (st.session_state.get(f"{key}-{part}") for part in ("kind", "adds"))
            study.read_file(None if kind == _GUESS else kind, bool(adds))

        def take_names(content: bytes | None = None) -> None:
            study.names = content
            read_again()

        if study.names is None:
            empty_upload("class-names")
        help = "A hierarchy of numbers, or a matrix with no names, needs this. It has a line each."
        if names := new_upload("Its list of names", "class-names", help, on_remove=take_names):
            take_names(names[1])
            st.rerun()
        st.selectbox(
            "The file holds",
            [_GUESS, *KINDS],
            format_func=str.capitalize,
            key=f"{key}-kind",
            on_change=read_again,
            help="Choose here if the file was taken for the wrong kind.",
        )
        st.checkbox(
            "Combine it with the earlier description",
            key=f"{key}-adds",
            on_change=read_again,
            help="Otherwise it stands alone. The earlier one comes back if you tick this.",
        )
        if study.file_error:
            st.error(plain(study.file_error))
        st.button("Go back to the earlier description", on_click=study.close_file)
    for number, sheet in enumerate(study.drafted):
        st.download_button(
            f"Download the {sheet.kind}",
            csv_bytes(sheet.cells),
            f"{sheet.kind}.csv",
            key=f"download-sheet-{number}",
            on_click="ignore",
            type="tertiary",
        )
    if file is not None:
        st.rerun()
