"""The left of the Your data page: where the data come from, what to predict, and the fit."""

from __future__ import annotations

from typing import Any

import streamlit as st

from polycode.app.shell.address import kept, linked
from polycode.app.shell.controls import fit_control
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import empty_upload, is_showing_a_file, new_upload
from polycode.app.shell.widgets import follow
from polycode.app.your_data.readings import SecondFile, Upload
from polycode.app.your_data.workbench import Workbench
from polycode.data.targets import Task
from polycode.datasets.samples import BUNDLED
from polycode.evaluation.recipe import Recipe, is_small
from polycode.scenes.settings import LEARNER_TITLES

_MODELS = {"auto": "Automatic", "tuned": "Tuned blend of learners", **LEARNER_TITLES}
_JUDGING = {
    0: "Automatic",
    5: "5-fold cross-validation",
    10: "10-fold cross-validation",
    1: "A held-out fifth",
}
_FORMATS = (
    "A file can be CSV or other delimited text, a workbook, Parquet, ARFF or libsvm. It may be "
    "packed with gzip or zip. You can also open a model that you downloaded."
)


def source_panel(bench: Workbench) -> bool:
    """Return whether another file was opened."""
    before, state = bench.file, st.session_state
    way = st.segmented_control(
        "Data",
        ["Upload", "Paste", "Bundled"],
        default="Upload",
        required=True,
        width="stretch",
        help=_FORMATS,
        **kept("data-way"),
    )
    if state.get("uploaded") != before.id:
        empty_upload("data-file")
    if way == "Upload" and (
        file := new_upload(
            "Data file",
            "data-file",
            _FORMATS,
            labelled=False,
            takes=["model"],
            on_remove=bench.close,
        )
    ):
        with st.spinner("Reading…", show_time=True):
            bench.open(Upload(*file))
        state.uploaded = bench.file.id
    if way == "Paste":
        text = st.text_area(
            "Table",
            placeholder="Paste cells from a spreadsheet, or lines of a file",
            label_visibility="collapsed",
            **kept("data-text"),
        )
        if st.button("Read the pasted table", width="stretch"):
            bench.open(Upload("pasted.txt", text.encode(errors="replace")))
    if way == "Bundled":
        current = before.sample
        name = st.selectbox(
            "Bundled data",
            list(BUNDLED),
            list(BUNDLED).index(current) if current in BUNDLED else None,
            format_func=str.title,
            label_visibility="collapsed",
            key=f"data-sample-{bench.attempt.id}",
            on_change=_open_sample,
            args=(bench,),
        )
        st.caption(BUNDLED.get(name or "", ""))
    if not (bench.file.sample or (way == "Upload" and is_showing_a_file("data-file"))):
        help = "It stays under “Your work”, with its fit."
        st.button(f"Close {plain(bench.file.name)}", help=help, on_click=bench.close)
    if not bench.opened:
        _label(bench)
    return bench.file is not before


def _open_sample(bench: Workbench) -> None:
    if name := st.session_state.get(f"data-sample-{bench.attempt.id}"):
        bench.open_sample(name)
        st.session_state["data-tab"] = "Data"


def _label(bench: Workbench) -> None:
    reading = bench.attempt
    if reading.table is None:
        return
    data, key = reading.data, f"data-label-{reading.id}"
    given: Any = reading.choices.label
    chosen = data.label_columns if data else given or []
    several = st.session_state.setdefault(f"several-{reading.id}", len(chosen) > 1)

    def choose() -> None:
        picked = st.session_state[f"{key}s" if several else key]
        # Streamlit can report a change as the widget leaves the page.
        if bench.attempt is not reading or (picked if several else [picked]) == chosen:
            return
        # One column is only half of a choice of several.
        if picked and (not several or len(picked) > 1):
            bench.choose(label=picked if several else [picked], task=None, merge={}, no_label=None)

    names = reading.table.names
    if several:
        help = "Choose one column for each class. They can hold 0 and 1, grades, or ranks."
        st.multiselect(
            "Columns to predict", names, chosen, help=help, key=key + "s", on_change=choose
        )
    else:
        place = names.index(chosen[0]) if len(chosen) == 1 else None
        st.selectbox(
            "Column to predict",
            names,
            place,
            help="This column holds each row's class. The table of columns says why it was chosen.",
            key=key,
            on_change=choose,
        )
    st.toggle(
        "Several label columns",
        key=f"several-{reading.id}",
        help="Turn this on if a row can have several classes, or gives each class a grade or a "
        "rank.",
    )
    if data and several != (len(chosen) > 1):
        st.caption(f"Until you choose, the data stay as {data.task.description}.")
    if several and len(chosen) > 1:
        tasks, task_key = [task for task in Task if task is not Task.CLASSES], f"task-{reading.id}"

        def choose_task() -> None:
            task = st.session_state[task_key]
            if bench.attempt is reading and task != (data and data.task):
                bench.choose(label=chosen, task=task)

        st.selectbox(
            "They hold",
            tasks,
            [*map(str, tasks)].index(data.task) if data else None,
            format_func=lambda task: task.description.capitalize(),
            help="Each of these is learned by the ranker, which solves the paper's problem (9).",
            key=task_key,
            on_change=choose_task,
        )


def fit_panel(bench: Workbench) -> None:
    automatic = "the tuned blend" if is_small(bench.data) else "trees"
    learner = st.selectbox(
        "Model",
        list(_MODELS),
        format_func=_MODELS.__getitem__,
        help="Automatic takes the tuned blend for small data, and otherwise trees. "
        f"Here it takes {automatic}. Choose one learner to set the penalty or the code length.",
        **linked("model", "data-learner", list(_MODELS), "auto"),
    )
    first, second = st.columns(2, gap="xsmall")
    with first.popover("Settings", width="stretch"):
        recipe, n_folds = bench.chosen = _settings(bench, learner)
    with second.popover("Test file", width="stretch"):
        st.caption("With a test file, the model is fitted to all rows and judged on that file.")
        if bench.test is None:
            empty_upload("test-file")
        help = "It needs the same columns as the data, with the label."
        if file := new_upload(
            "Test file", "test-file", help, on_remove=lambda: bench.set_test(None)
        ):
            bench.set_test(SecondFile(Upload(*file)))
            st.session_state["data-tab"] = "Data"
    _test_status(bench)

    busy = bench.job is not None and bench.job.busy
    blocked = busy or bool(bench.attempt.error) or bool(bench.test and bench.test.error)
    if st.button("Fit", type="primary", width="stretch", disabled=blocked):
        try:
            bench.fit(recipe, n_folds)
            st.rerun()
        except ValueError as error:
            st.error(plain(error))
    if bench.job:
        follow(bench.job, "fit", has_news=bench.has_news)
    elif bench.order:
        st.warning(
            f"The fit to {plain(bench.order.reading.file.name)} did not end, because the server "
            "stopped or the fit was given up. Press Fit to run it again."
        )


def _settings(bench: Workbench, learner: str) -> tuple[Recipe, int | None]:
    own: dict[str, Any] = {}
    if learner in LEARNER_TITLES:
        own["C"] = fit_control("C", "data", placeholder="1")
        own["code_length"] = fit_control("length", "data", placeholder="classes − 1, up to 64")
        if fit_control("distance", "data", "dot") == "euclidean":
            own["distance"] = "euclidean"
    else:
        st.caption("To set the penalty or the code length, choose one learner as the model.")
    one_label = bench.data.task is Task.CLASSES
    balanced = st.toggle(
        "Balance the classes",
        disabled=not one_label,
        help="This gives each class the same total weight, so that rare ones count.",
        **linked("balanced", "data-balanced", {"true": True, "false": False}, False),
    )
    n_folds = st.selectbox(
        "Judge by",
        list(_JUDGING),
        format_func=_JUDGING.__getitem__,
        disabled=bench.test is not None,
        help="The model is always judged on rows that it has not seen. Automatic follows the "
        "file's own split, or else uses 5 folds, or above 5,000 rows holds out a fifth. A test "
        "file takes the place of any of these.",
        **linked("folds", "data-folds", list(_JUDGING), 0),
    )
    seed = fit_control("seed", "data", 0)
    return Recipe(learner, balanced=balanced and one_label, seed=seed, **own), n_folds or None


def _test_status(bench: Workbench) -> None:
    if (test := bench.test) is None:
        return
    name = plain(test.file.name)
    if test.data is None:
        st.error(f"The test file {name} cannot be used. The Data tab says why.")
    else:
        st.caption(f"The next fit is judged on the {len(test.data.X):,} rows of {name}.")
        if test.data.warnings:
            st.warning("The test file needs a look. The Data tab says why.")
    st.button("Remove the test file", on_click=setattr, args=(bench, "test", None))
