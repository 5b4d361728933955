"""Ways to overrule how a file was read, and how its columns were matched to another's."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from polycode.app.shell.text import plain
from polycode.app.your_data.readings import MatchedFile, SecondFile, changed_form
from polycode.data.matching import needed_columns
from polycode.data.reading.delimited import SEPARATORS
from polycode.data.reading.encoding import ENCODINGS
from polycode.data.reading.table import Format, Table


def format_controls(
    form: Format, table: Table | None, id: str, change: Callable[..., None], *, has_failed: bool
) -> None:
    """`table` offers the sheets and members. `change` gets the new setting as a keyword."""

    def select(column: Any, name: str, label: str, titles: Mapping[Any, str], help: str) -> None:
        titles, key = {"": "Automatic", **titles}, f"format-{name}-{id}"
        given = getattr(form, name)
        titles |= {} if given is None or given in titles else {given: given}

        def apply() -> None:
            chosen = None if st.session_state[key] == "" else st.session_state[key]
            # Streamlit can report a change as the widget leaves the page.
            if chosen != given:
                change(**{name: chosen})

        place = 0 if given is None else list(titles).index(given)
        column.selectbox(
            label, list(titles), place, titles.get, key=key, help=help, on_change=apply
        )

    offers = {"sheet": table.sheets if table else (), "member": table.members if table else ()}
    has_choice = any(len(names) > 1 for names in offers.values())
    with st.expander("Read the file in another way", expanded=has_choice or has_failed):
        line = st.container(horizontal=True)
        for name, label in [("member", "File in the archive"), ("sheet", "Sheet")]:
            if len(offers[name]) > 1:
                select(
                    line,
                    name,
                    label,
                    {one: one for one in sorted(offers[name])},
                    "The file holds several tables. Choose the one to read.",
                )
        select(
            line,
            "separator",
            "Separator",
            {sign: name.capitalize() for sign, name in SEPARATORS.items()},
            "This is the sign that stands between the cells of a text file.",
        )
        select(
            line,
            "header",
            "Header",
            {True: "Yes", False: "None"},
            "Choose Yes if the first row holds the names of the columns.",
        )
        select(
            line,
            "decimal",
            "Decimal mark",
            {".": "Point: 1.5", ",": "Comma: 1,5"},
            "This mark parts a number from its decimals. The other one is taken to group "
            "thousands.",
        )
        select(
            line,
            "encoding",
            "Encoding",
            {one: one for one in ENCODINGS},
            "Change this if accented letters look wrong.",
        )


def second_file_controls(second: MatchedFile, take: Callable[[SecondFile], None]) -> None:
    given, table = second.given, second.table
    if second.data is not None:
        for warning in second.data.warnings:
            st.warning(plain(warning))
        st.caption(plain(" ".join(note.text for note in second.data.notes if not note.doubt)))

    def change(**changes: Any) -> None:
        take(given.changed(form=changed_form(given.form, changes), match={}))

    format_controls(given.form, table, given.id, change, has_failed=table is None)
    if table is not None:
        is_plain = second.data and all(old == new for old, new in second.data.match.items())
        with st.expander("Which column is which", expanded=not is_plain or bool(given.match)):
            _match_controls(second, table, take)


def _match_controls(second: MatchedFile, table: Table, take: Callable[[SecondFile], None]) -> None:
    given, (features, labels) = second.given, needed_columns(second.like)
    needed = [*features, *labels]
    found = (
        second.data.match
        if second.data
        else {name: name for name in table.names} | dict(given.match)
    )
    firsts = {column.name: column.cell(0) for column in table.columns}
    lines = [(name, found.get(name), firsts.get(found.get(name, ""))) for name in needed]
    st.dataframe(
        pd.DataFrame(lines, columns=["in training", "in this file", "its first value"]),
        hide_index=True,
        row_height=27,
        height=min(27 * len(lines) + 38, 254),
        placeholder="–",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lacking = next((place for place, name in enumerate(features) if name not in found), 0)
        trained = st.selectbox(
            "For the training column",
            needed,
            lacking,
            key=f"for-{given.id}",
            help="The model knows the column by this name.",
        )
        own = st.selectbox(
            "take",
            table.names,
            None,
            key=f"take-{given.id}",
            help="This is a column of this file. If it was in use, the two swap places.",
        )
        # Two columns that were mixed up are put right with one change.
        swap = {
            name: found[trained] for name in needed if found.get(name) == own and trained in found
        }
        kept = {name: column for name, column in given.match.items() if column != own}
        changed = given.changed(match=kept | swap | {trained: own})
        st.button(
            "Match them", f"match-{given.id}", disabled=own is None, on_click=take, args=(changed,)
        )
        if given.match:
            st.button("Undo", f"unmatch-{given.id}", on_click=take, args=(given.changed(match={}),))
