"""The row of controls on Your data: where the data come from, what to predict, and the fit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from polycode.app.host.held_values import showing
from polycode.app.shell.address import linked
from polycode.app.shell.controls import fit_control
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import empty_upload, new_upload
from polycode.app.shell.widgets import follow
from polycode.app.your_data.file_controls import on_choice
from polycode.app.your_data.readings import SecondFile, Upload, new_id
from polycode.app.your_data.workbench import Workbench
from polycode.data.reading.table import distinct_names
from polycode.data.targets import Task
from polycode.datasets.samples import EXAMPLE, TABLES
from polycode.evaluation.recipe import Recipe, is_small
from polycode.scenes.from_table import obstacle
from polycode.scenes.settings import LEARNER_TITLES

_PASTE, _TABS = "pasting", "data-tabs"
_MODELS = {"auto": "Automatic", "tuned": "Tuned blend", **LEARNER_TITLES}
_JUDGING = {
    0: "Automatic",
    **{count: f"{count}-fold cross-validation" for count in (2, 3, 5, 10)},
    1: "A held-out fifth",
}
_FORMATS = (
    "Your file can be CSV or other delimited text, a workbook, Parquet, ARFF or libsvm, also "
    "packed with gzip or zip. It may hold any model's predictions, or be a model that you "
    "downloaded. It stays on the computer that serves this page, under “Your work”."
)


def controls(bench: Workbench) -> Callable[[], None]:
    """Returns what draws Fit and its progress, for when the page has started any fit of its own."""
    row = st.container(key="controls").container(key="data-controls")
    source, upload, label, model, more, fit, progress = row.columns(
        [1.5, 0.85, 1.3, 1.1, 0.7, 0.6, 2.4], vertical_alignment="bottom"
    )
    with source:
        _source(bench)
    with upload:
        empty_upload("data-file")
        if file := new_upload("Data file", "data-file", "", labelled=False, takes=["model"]):
            _open(bench, Upload(*file))
    if bench.opened or bench.attempt.predictions:
        return lambda: None
    automatic = "the tuned blend" if is_small(bench.data) else "trees"
    learner = model.selectbox(
        "Model",
        list(_MODELS),
        format_func=_MODELS.__getitem__,
        help="Automatic takes the tuned blend of all learners for small data, and otherwise trees. "
        f"Here it takes {automatic}. Choose one learner to set the penalty or the code length.",
        **linked("model", "data-learner", list(_MODELS), "auto"),
    )
    menu = more.popover("More", width="stretch").container(key="more")
    left, right = menu.columns(2, gap="medium")
    with left:
        bench.chosen = _settings(bench, learner)
    with right:
        _test_file(bench)
    with label:
        _label(bench, right)
    return lambda: _fit(bench, fit, progress)


def tabs_key() -> str:
    """An uploaded file gets new tabs, which open on its map."""
    return st.session_state.get(_TABS, "data-tab")


def _source(bench: Workbench) -> None:
    files = {file.id: file for file in bench.own_files}
    # The worked example is the vowels with better names.
    titles = {name: name.title() for name in TABLES if name != "vowel" or bench.file.id == name}
    titles = {_PASTE: "Paste a table…"} | titles | {EXAMPLE: "Vowels (example)"}
    # Streamlit knows a choice by its title, so no two may share one.
    names = distinct_names([*titles.values(), *(file.name for file in files.values())])
    titles = dict(zip(files, names[len(titles) :], strict=True)) | titles

    def choose(id: str) -> None:
        if id == _PASTE:
            st.session_state[_PASTE] = True
        elif id != bench.file.id:
            bench.open(files.get(id) or Upload.bundled(id))

    st.selectbox(
        "Data",
        list(titles),
        format_func=titles.__getitem__,
        help=f"{TABLES.get(bench.file.sample, '')} {_FORMATS}",
        **showing("data-source", bench.file.id, choose),
    )
    if st.session_state.get(_PASTE):
        _paste(bench)


@st.dialog("Paste a table", on_dismiss=lambda: st.session_state.pop(_PASTE, None))
def _paste(bench: Workbench) -> None:
    with st.form("paste", border=False):
        text = st.text_area("Cells from a spreadsheet, or lines of a file", height=240)
        if st.form_submit_button("Read the pasted table", type="primary"):
            st.session_state.pop(_PASTE, None)
            _open(bench, Upload("pasted.txt", text.encode(errors="replace")))


def _open(bench: Workbench, file: Upload) -> None:
    # A request that is under way would put the old tabs back where they were.
    st.session_state[_TABS] = f"data-tab-{new_id()}"
    with st.spinner("Reading…"):
        bench.open(file)
    st.rerun()


def _label(bench: Workbench, menu: Any) -> None:
    reading = bench.attempt
    if reading.table is None:
        return
    data, key = reading.data, f"data-label-{reading.id}"
    given: Any = reading.choices.label
    chosen = data.label_columns if data else given or []
    several = st.session_state.setdefault(f"several-{reading.id}", len(chosen) > 1)

    def choose(picked: list[str]) -> None:
        # One column is only half of a choice of several.
        if bench.attempt is reading and all(picked) and len(picked) >= (2 if several else 1):
            bench.choose(label=picked, task=None, merge={}, no_label=None)

    names = reading.table.names
    if several:
        help = "Choose one column for each class. They can hold 0 and 1, grades, or ranks."
        common = on_choice(f"{key}s", chosen, choose)
        st.multiselect("Columns to predict", names, chosen, help=help, **common)
    else:
        help = "This column holds each row's class. “The table” says why it was chosen."
        place = names.index(chosen[0]) if len(chosen) == 1 else None
        common = on_choice(key, None if place is None else names[place], lambda one: choose([one]))
        st.selectbox("Column to predict", names, place, help=help, **common)
    menu.toggle(
        "Several label columns",
        key=f"several-{reading.id}",
        help="Turn this on if a row can have several classes, or gives each class a grade or a "
        "rank.",
    )
    if data and several != (len(chosen) > 1):
        menu.caption(f"Until you choose, the data stay as {data.task.description}.")
    if several and len(chosen) > 1:
        tasks = [task for task in Task if task is not Task.CLASSES]

        def choose_task(task: Task) -> None:
            if bench.attempt is reading:
                bench.choose(label=chosen, task=task)

        menu.selectbox(
            "They hold",
            tasks,
            [*map(str, tasks)].index(data.task) if data else None,
            format_func=lambda task: task.description.capitalize(),
            help="Each of these is learned by the ranker, which solves the paper's problem (9).",
            **on_choice(f"task-{reading.id}", data and data.task, choose_task),
        )


def _fit(bench: Workbench, button: Any, progress: Any) -> None:
    is_under_way = bench.fits.is_busy_with(bench.setup)
    is_due = bench.changes_since(bench.outcome.order) if bench.outcome else not bench.wants_fit
    kind, is_off = "primary" if is_due else "secondary", is_under_way or bench.is_blocked
    # A callback would come before the settings that were changed with the same click.
    if button.button("Fit", type=kind, width="stretch", disabled=is_off):
        bench.fit()
        st.rerun()
    with progress, st.container(horizontal=True, vertical_alignment="bottom", key="progress"):
        if bench.fits.job:
            follow(bench.fits.job, "fit", has_news=bench.fits.has_news)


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


def _test_file(bench: Workbench) -> None:
    if bench.test is None:
        empty_upload("test-file")
    help = "The model is then fitted to all rows, and judged on this file. It needs the label too."
    if file := new_upload("Test file", "test-file", help, on_remove=lambda: bench.set_test(None)):
        bench.set_test(SecondFile(Upload(*file)))
    if bench.test:
        st.button(f"Close {plain(bench.test.file.name)}", on_click=bench.set_test, args=(None,))


def notices(bench: Workbench) -> None:
    """Of why a file came here, and of what stands in a fit's way."""
    if bench.file is st.session_state.get("sent-from-playground"):
        back = "Once the file is read as you meant it, **The table** can open it in the Playground."
        st.info(obstacle(bench.data) or back)
    if bench.fits.error:
        st.error(plain(bench.fits.error))
    if (order := bench.fits.order) and not bench.fits.job:
        st.warning(
            f"The fit to {plain(order.reading.file.name)} did not end, because the server "
            "stopped or the fit was given up. Press Fit to run it again."
        )
    if (test := bench.test) and (test.data is None or test.data.warnings):
        state = "needs a look" if test.data else "cannot be used"
        st.warning(f"The test file {plain(test.file.name)} {state}. **The table** says why.")
