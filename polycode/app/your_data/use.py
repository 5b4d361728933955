"""The tab for using a model: predicting another file, downloads, and the way to the Playground."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st

from polycode.app.shell.state import open_in_playground
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import empty_upload, is_showing_a_file, new_upload
from polycode.app.your_data.file_controls import second_file_controls
from polycode.app.your_data.fit_order import FitOrder
from polycode.app.your_data.outcome import Outcome
from polycode.app.your_data.readings import SecondFile, Upload
from polycode.app.your_data.workbench import Workbench
from polycode.checks import listed
from polycode.data.errors import DataError, counted
from polycode.evaluation.reports import breakdown
from polycode.scenes.from_table import MOST_ROWS, obstacle, scene_of_model
from polycode.scenes.scene import Scene
from polycode.stage.export import map_page
from polycode.storage.model_file import model_bytes
from polycode.storage.script import fit_script
from polycode.storage.sheets import csv_bytes

_SHOWN_ROWS = 1000


def current_outcome(bench: Workbench) -> Outcome | None:
    """The last fit, after a word on whether it is of the data on show."""
    outcome = bench.outcome
    if outcome is None and bench.job and bench.job.busy:
        st.info("The model is being fitted.")
    elif outcome is None and bench.order:
        st.info("The fit was cut short, so it has no result. Press **Fit** to run it again.")
    elif outcome is None:
        st.info("Nothing is fitted yet. Press **Fit**, which needs no settings.")
    elif outcome.reading.id != bench.attempt.id:
        name = plain(outcome.reading.file.name)
        earlier = ", as it was read before" if outcome.reading.file.id == bench.file.id else ""
        st.info(f"This is the fit to **{name}**{earlier}. It stays until the next fit ends.")
    elif changes := _changes_since(outcome.order, bench):
        st.warning(
            f"You have changed {listed(changes)} since this fit, which used "
            f"`{outcome.order.recipe.describe(bench.data)}`. Press **Fit** to bring it up to date."
        )
    return outcome


def _changes_since(order: FitOrder, bench: Workbench) -> list[str]:
    recipe, n_folds = bench.chosen or (order.recipe, order.n_folds)
    tests = [test and test.given.id for test in (order.test, bench.test)]
    changes = {
        "the model": recipe.learner != order.recipe.learner,
        "its settings": recipe.learner == order.recipe.learner and recipe != order.recipe,
        "the test file": tests[0] != tests[1],
        "how it is judged": n_folds != order.n_folds and not any(tests),
    }
    return [what for what, has_changed in changes.items() if has_changed]


def playground_button(
    label: str, scene: Callable[[], Scene], obstacle: str, more: str = ""
) -> None:
    help = obstacle or f"{more} Larger data are thinned to about {MOST_ROWS:,} rows."
    if st.button(label, disabled=bool(obstacle), help=help):
        try:
            open_in_playground(scene())
        except DataError as error:
            st.error(plain(error))


def use_panel(bench: Workbench) -> None:
    if (outcome := current_outcome(bench)) is None:
        return
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.markdown("**Predict another file**")
        predict_panel(bench)
    with right:
        _downloads(outcome)


def predict_panel(bench: Workbench) -> None:
    help = "Columns are matched by name, in any order. The file needs no label."
    if bench.new is None:
        empty_upload("new-file")
    if file := new_upload(
        "File to predict", "new-file", help, on_remove=lambda: bench.predict(None)
    ):
        with st.spinner("Reading…", show_time=True):
            bench.predict(SecondFile(Upload(*file)))
    if (new := bench.new) is None:
        return
    name = plain(new.file.name)
    if not is_showing_a_file("new-file"):
        st.button(f"Close {name}", "close-new", on_click=bench.predict, args=(None,))
    if new.data is None:
        st.error(f"**{name}** cannot be predicted. {plain(new.error)}")
    second_file_controls(new, bench.predict)
    if new.data is None:
        return
    with st.spinner("Predicting…", show_time=True):
        table = new.predictions.table
    if notes := new.predictions.notes:
        st.caption(plain(" ".join(notes)))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{name}: {counted(len(table), 'row')}", width="stretch")
        _csv_button(
            "Download these predictions",
            lambda: table,
            f"{_stem(new.file)}-predictions",
            "Each prediction comes with its row's line number and identifiers.",
        )
    st.dataframe(table.iloc[:_SHOWN_ROWS, :100], hide_index=True, row_height=27)


def _downloads(outcome: Outcome) -> None:
    model, evaluation, reading = outcome.model, outcome.evaluation, outcome.reading
    data, stem = evaluation.splits.data, _stem(reading.file)
    script = fit_script(data, evaluation.recipe, reading.file.name, reading.form)
    title = f"How the classes of {reading.file.name} relate"
    st.markdown("**Download**")
    with st.container(horizontal=True):
        _csv_button(
            "Held-out predictions",
            lambda: breakdown.held_out_predictions(evaluation),
            f"{stem}-held-out",
            "Each row is predicted by a model that had not seen it.",
        )
        _csv_button(
            "Embedding",
            lambda: breakdown.embedding(model, data),
            f"{stem}-embedding",
            "This is the place in code space, $f(x)$, of every row.",
        )
        _csv_button(
            "Code book",
            lambda: breakdown.code_book(model),
            f"{stem}-code-book",
            "This holds the code word of each class.",
        )
        help = (
            "This model was fitted to all rows. You can open it here again, or use it with "
            "`polycode.load_model` or `polycode predict`."
        )
        st.download_button(
            "Model", lambda: model_bytes(model), f"{stem}.polycode", help=help, on_click="ignore"
        )
        st.download_button(
            "Map",
            lambda: map_page(outcome.class_map, title, f"It has {data.size}.").encode(
                errors="replace"
            ),
            f"{stem}-map.html",
            help="This page works offline. It holds the values of the rows that it shows.",
            on_click="ignore",
        )
        st.download_button(
            "Python script",
            script,
            "repeat_fit.py",
            help="This script repeats the fit.",
            on_click="ignore",
        )
    playground_button(
        "Open the model in the Playground",
        lambda: scene_of_model(evaluation),
        obstacle(data),
        "It opens a model that was judged here, with the rows that were held out from it.",
    )
    st.expander("Read the script").code(script, wrap_lines=True)


def _csv_button(label: str, table: Callable[[], Any], stem: str, help: str) -> None:
    st.download_button(
        label,
        lambda: csv_bytes(table(), for_excel=True),
        f"{stem}.csv",
        "text/csv",
        help=help,
        on_click="ignore",
    )


def _stem(file: Upload) -> str:
    return (
        "".join(sign if sign.isalnum() else "-" for sign in PurePath(file.name).stem)[:60] or "data"
    )
