"""The tab “The table”: how the file was read, and ways to overrule each guess."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from polycode.app.host.held_values import showing
from polycode.app.shell.text import plain
from polycode.app.shell.widgets import chart
from polycode.app.your_data.file_controls import format_controls, on_choice, second_file_controls
from polycode.app.your_data.readings import Reading
from polycode.app.your_data.use import playground_button
from polycode.app.your_data.workbench import Workbench
from polycode.checks import listed
from polycode.data.dataset import Dataset
from polycode.data.errors import counted
from polycode.data.predictions_file import predictions_in
from polycode.data.roles import Role
from polycode.data.targets import Task
from polycode.names import in_natural_order, quoted
from polycode.plot.results import MOST_CLASSES, class_counts_figure
from polycode.scenes.from_table import obstacle, scene_of_data
from polycode.tables import count_gaps

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 50, 200


def question(bench: Workbench) -> None:
    """What stands between a doubtful file and its first map."""
    reading, data = bench.attempt, bench.data
    doubts = [note.text for note in data.notes if note.doubt and not note.caution]
    is_of_label = any(data.columns[name].doubt for name in data.label_columns)
    of_label = next((doubt for doubt in doubts if doubt.startswith("The label")), "")
    asked = f"Is {reading.file.name} read as you meant it?"
    if is_of_label:
        asked = f"Do you want to predict {listed(map(quoted, data.label_columns), 4)}?"
    elif data.lookalikes:
        asked = f"Are {listed(map(quoted, data.lookalikes[0]), 4)} different classes?"
    with st.container(border=True, width=760):
        st.markdown(f"##### {plain(asked)}", anchors=False)
        st.markdown("\n".join(f"- {plain(doubt)}" for doubt in doubts))
        with st.container(horizontal=True):
            st.button("Yes, go on", type="primary", on_click=bench.confirm)
            if not is_of_label:
                _merge_buttons(bench, data)
            for name in data.columns if is_of_label else ():
                if name not in data.label_columns and quoted(name) in of_label:
                    label = f"No, predict {plain(quoted(name))}"
                    st.button(label, on_click=bench.choose, kwargs={"label": [name]})
        otherwise = "choose another column to predict, above" if is_of_label else "see The table"
        st.caption(f"If not, {otherwise}.")
    st.dataframe(first_rows(reading), height=320)


def preview(bench: Workbench) -> None:
    reading = bench.attempt
    data, name = reading.data, plain(reading.file.name)
    if data is None or reading.table is None:
        st.error(f"**{name}** cannot be used as it is read. {plain(reading.error)}")
        same = reading.file is bench.good.file
        back = "Undo that change" if same else f"Go back to {plain(bench.good.file.name)}"
        st.button(back, on_click=bench.go_back, help="Nothing has been lost.")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"##### {name}: {data.size}", width="stretch", anchors=False)
            playground_button(
                "Open the data in the Playground", lambda: scene_of_data(data), obstacle(data)
            )
        if data.choices.predictions is False and predictions_in(reading.table, data.choices):
            st.button("Read it as predictions", on_click=bench.choose, kwargs={"predictions": True})
        if reading.forgot_choices:
            st.info(
                "The columns have changed, so your choices of label, roles and classes were reset."
            )
        if data.warnings:
            st.warning("\n".join(f"- {plain(warning)}" for warning in data.warnings))
        st.caption(plain(" ".join(note.text for note in data.notes if not note.doubt)))
    table = reading.table or (bench.good.table if bench.good.file is reading.file else None)
    format_controls(
        reading.form, table, reading.id, bench.set_format, has_failed=reading.table is None
    )
    if data is not None:
        _test_file(bench)
        left, right = st.columns([7, 4], gap="medium")
        with left:
            _columns(bench, data)
        with right:
            _classes(bench, data)
    elif reading.table is not None:
        _role_controls(bench, reading.table.names)
    if reading.table is not None:
        st.markdown("**The first rows, as they stand in the file**")
        st.dataframe(first_rows(reading), height=250)


def _test_file(bench: Workbench) -> None:
    if (test := bench.test) is None:
        return
    with st.container(border=True):
        size = f": {counted(len(test.data.X), 'row')}" if test.data else ""
        st.markdown(f"**The test file, {plain(test.file.name)}{size}**")
        if test.data is None:
            st.error(plain(test.error))
        second_file_controls(test, bench.set_test)


def _columns(bench: Workbench, data: Dataset) -> None:
    gaps = count_gaps(data.X)
    lines = [
        (name, guess.role.value, gaps.get(name, 0), guess.reason)
        for name, guess in data.columns.items()
    ]
    st.markdown("**Columns**")
    table = pd.DataFrame(lines, columns=["column", "role", "missing", "because"])
    st.dataframe(table, hide_index=True, row_height=27, height=min(27 * len(lines) + 38, 362))
    _role_controls(bench, [name for name in data.columns if name not in data.label_columns])
    st.toggle(
        "Hold out rows at random",
        help="By default, copies of a row, the rows of a group and runs of alike rows are held out "
        "together, and a column that names the split is followed. Turn this on only if new rows "
        "will be as close to these as these are to each other.",
        **showing("independent", data.choices.independent, lambda on: bench.choose(independent=on)),
    )


def _role_controls(bench: Workbench, names: list[str]) -> None:
    reading, roles = bench.attempt, [role.value for role in Role if role is not Role.LABEL]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect(
            "Change these columns",
            names,
            width=360,
            key=f"role-columns-{reading.id}",
            help="To change the label, use “Column to predict”.",
        )
        role = st.selectbox(
            "to",
            roles[::-1],
            width=150,
            key="role",
            help="The model learns only from numeric and categorical columns. An identifier is "
            "copied into the predictions. Rows are held out by a group, such as a patient, by the "
            "time, or as a split says.",
        )
        changes = {"roles": {**reading.choices.roles, **dict.fromkeys(chosen, role)}}
        st.button("Change", disabled=not chosen, on_click=bench.choose, kwargs=changes)


def _classes(bench: Workbench, data: Dataset) -> None:
    counts, choices = data.class_counts, data.choices
    titles = {Task.CLASSES: "Classes", Task.RANKS: "Rows in which a class is ranked first"}
    st.markdown(f"**{titles.get(data.task, 'Rows to which a class is relevant')}**")
    chart(class_counts_figure(counts), "classes")
    if len(counts) > MOST_CLASSES:
        st.caption(f"The chart shows the first {MOST_CLASSES} of {len(counts):,} classes.")
    if data.task is not Task.CLASSES:
        return
    _merge_buttons(bench, data)
    if choices.merge:
        st.button("Undo the merging", on_click=bench.choose, kwargs={"merge": {}})

    assert bench.attempt.table is not None
    table = bench.attempt.table
    label = table.columns[table.names.index(data.label_columns[0])]
    typed = in_natural_order({*label.text.categories} - {"", *choices.merge})
    left_out = [name for name in typed if name not in counts.index]
    st.multiselect(
        "Leave out the rows of",
        typed,
        left_out,
        placeholder="No class",
        help="Use this for a name that means “no label”, or for a class that is too rare to learn.",
        **on_choice(
            f"no-label-{bench.attempt.id}", left_out, lambda names: bench.choose(no_label=names)
        ),
    )


def _merge_buttons(bench: Workbench, data: Dataset) -> None:
    for number, (kept, *others) in enumerate(data.lookalikes[:8]):
        merge = {old: kept if new in others else new for old, new in data.choices.merge.items()}
        st.button(
            plain(f"Merge {', '.join(map(quoted, others))} into {quoted(kept)}"),
            f"merge-{number}",
            on_click=bench.choose,
            kwargs={"merge": merge | dict.fromkeys(others, kept)},
        )


def first_rows(reading: Reading) -> pd.DataFrame:
    table = reading.table
    assert table is not None
    rows = range(min(_PREVIEW_ROWS, len(table.lines)))
    cells = {one.name: [one.cell(row) for row in rows] for one in table.columns[:_PREVIEW_COLUMNS]}
    return pd.DataFrame(cells, table.lines[: len(rows)])
