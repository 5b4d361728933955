"""Ways to overrule how a file was read, and how its columns were matched to another's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from polycode.app.shell.text import plain
from polycode.app.your_data.readings import SecondFile
from polycode.data.matching import needed_columns
from polycode.data.reading.delimited import SEPARATORS
from polycode.data.reading.encoding import ENCODINGS
from polycode.data.reading.table import Format, Table

_SEVERAL = "The file holds several tables. Choose the one to read."
# By its field of `Format`: each control's label, its choices with their titles, and its help.
_CONTROLS: dict[str, tuple[str, dict[Any, str], str]] = {
    "member": ("File in the archive", {}, _SEVERAL),
    "sheet": ("Sheet", {}, _SEVERAL),
    "separator": (
        "Separator",
        {sign: name.capitalize() for sign, name in SEPARATORS.items()},
        "This is the sign that stands between the cells of a text file.",
    ),
    "header": (
        "Header",
        {True: "Yes", False: "None"},
        "Choose Yes if the first row holds the names of the columns.",
    ),
    "decimal": (
        "Decimal mark",
        {".": "Point: 1.5", ",": "Comma: 1,5"},
        "This mark parts a number from its decimals. The other one is taken to group thousands.",
    ),
    "encoding": (
        "Encoding",
        {one: one for one in ENCODINGS},
        "Change this if accented letters look wrong.",
    ),
}


def on_choice(key: str, shown: Any, change: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's arguments. `change` gets any choice other than the one that is `shown`."""

    def on_change() -> None:
        # Streamlit can report a change as the widget leaves the page.
        if st.session_state[key] != shown:
            change(st.session_state[key])

    return {"key": key, "on_change": on_change}


def format_controls(
    form: Format, table: Table | None, id: str, change: Callable[..., None], *, has_failed: bool
) -> None:
    """`table` offers the sheets and members. `change` gets the new settings as keywords."""

    def choose(name: str, chosen: Any) -> None:
        # Another file of an archive has other sheets.
        others = {"sheet": None} if name == "member" else {}
        change(**{name: None if chosen == "" else chosen}, **others)

    held = {"sheet": table.sheets, "member": table.members} if table else {}
    offers = {name: {one: one for one in sorted(of)} for name, of in held.items() if len(of) > 1}
    expander = st.expander("Read the file in another way", expanded=bool(offers) or has_failed)
    line = expander.container(horizontal=True)
    for name, (label, usual, help) in _CONTROLS.items():
        if choices := offers.get(name, usual):
            given = "" if getattr(form, name) is None else getattr(form, name)
            titles = {"": "Automatic", **choices}
            titles.setdefault(given, given)
            common = on_choice(f"format-{name}-{id}", given, partial(choose, name))
            place = [*titles].index(given)
            line.selectbox(label, [*titles], place, titles.__getitem__, help=help, **common)


def second_file_controls(second: SecondFile, take: Callable[[SecondFile], None]) -> None:
    if second.data is not None:
        for warning in second.data.warnings:
            st.warning(plain(warning))
        st.caption(plain(" ".join(note.text for note in second.data.notes if not note.doubt)))

    def change(**changes: Any) -> None:
        take(SecondFile(second.file, replace(second.form, **changes)))

    format_controls(second.form, second.table, second.id, change, has_failed=second.table is None)
    if second.table is not None:
        is_plain = second.data and all(old == new for old, new in second.data.match.items())
        with st.expander("Which column is which", expanded=not is_plain or bool(second.match)):
            _match_controls(second, second.table, take)


def _match_controls(second: SecondFile, table: Table, take: Callable[[SecondFile], None]) -> None:
    def match(columns: dict[str, Any]) -> None:
        take(SecondFile(second.file, second.form, columns))

    features, labels = needed_columns(second.like)
    needed, same = [*features, *labels], {name: name for name in table.names}
    found = second.data.match if second.data else {**same, **second.match}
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
            key=f"for-{second.id}",
            help="The model knows the column by this name.",
        )
        own = st.selectbox(
            "take",
            table.names,
            None,
            key=f"take-{second.id}",
            help="This is a column of this file. If it was in use, the two swap places.",
        )
        # Two columns that were mixed up are put right with one change.
        swap = {
            name: found[trained] for name in needed if found.get(name) == own and trained in found
        }
        kept = {name: column for name, column in second.match.items() if column != own}
        changed = kept | swap | {trained: own}
        st.button(
            "Match them",
            f"match-{second.id}",
            disabled=own is None,
            on_click=match,
            args=(changed,),
        )
        if second.match:
            st.button("Undo", f"unmatch-{second.id}", on_click=match, args=({},))
