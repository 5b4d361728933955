"""Using a model, whether it was fitted here or opened from its file."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st

from polycode.app.shell.page import open_tab
from polycode.app.shell.slides import show_map
from polycode.app.shell.stage import unseen_map
from polycode.app.shell.state import open_in_playground
from polycode.app.shell.text import plain
from polycode.app.shell.widgets import chart, csv_button
from polycode.app.your_data.add_class import added_class_model
from polycode.app.your_data.new_rows import file_to_predict, predictions_table, question_cards
from polycode.app.your_data.outcome import Outcome
from polycode.app.your_data.results import current_outcome
from polycode.app.your_data.workbench import Workbench
from polycode.checks import listed
from polycode.data.errors import DataError, counted
from polycode.data.matching import needed_columns
from polycode.evaluation.answers import can_adapt, final_step
from polycode.evaluation.reports import breakdown
from polycode.evaluation.reports.predictions import PredictedRows
from polycode.names import quoted
from polycode.plot.code_charts import signed_figure
from polycode.scenes.from_table import MOST_ROWS, obstacle, scene_of_model
from polycode.scenes.scene import Scene
from polycode.stage.export import map_page
from polycode.stage.map_messages import MapMessage, UnseenMessage
from polycode.stage.unseen_session import predictions_map
from polycode.storage.script import fit_script

_MODEL_TABS = {"map": "The map", "code": "The code", "predict": "Predict a file"}
_MOST_WORDS = 64
_MAPS: WeakKeyDictionary[PredictedRows, UnseenMessage] = WeakKeyDictionary()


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
    top, below = st.container(), st.container()
    with top:
        if not bench.study.adds_a_class:
            _predict(bench, outcome.model, outcome.class_map)
        elif new := file_to_predict(bench, bench.data):
            name = plain(quoted(bench.study.target))
            st.caption(
                f"These predictions are by the model of **Add a class**, which knows {name}."
            )
            if model := added_class_model(bench):
                predictions_table(new, bench.predictions(new, model))
    with below:
        _downloads(outcome)


def model_panel(bench: Workbench) -> None:
    opened = bench.opened
    assert opened is not None
    name = plain(opened.file.name)
    if opened.model is None:
        st.error(f"**{name}** cannot be opened. {plain(opened.error)}")
        return
    estimator, (features, _) = final_step(opened.model), needed_columns(opened.model)
    names = [str(name) for name in estimator.classes_]
    st.markdown(f"##### {name}: a model of {counted(len(names), 'class')}", anchors=False)
    st.caption(plain(f"It predicts them from {listed(map(quoted, features), 12)}."))
    with open_tab(_MODEL_TABS, "model-tab", "view") as tab:
        if tab == "predict":
            _predict(bench, opened.model, opened.class_map)
        elif tab == "map":
            show_map("model-map", opened.class_map)
        else:
            words = estimator.code_book_[:_MOST_WORDS]
            chart(signed_figure(words, names[:_MOST_WORDS], "coordinate"), "model-code")
            some = f" The first {_MOST_WORDS} are shown." if len(names) > _MOST_WORDS else ""
            st.caption(f"Each row is the code word of one class.{some}")


def _predict(bench: Workbench, model: Any, chart: MapMessage) -> None:
    if (new := file_to_predict(bench, model)) is None or (data := new.data) is None:
        return
    with st.spinner("Predicting…", show_time=True):
        found = bench.predictions(new, model)
    if not hasattr(found.model, "predict_proba"):
        predictions_table(new, found)
        return

    def on_map(_: object) -> UnseenMessage:
        if found not in _MAPS:
            asked = [row for row, _ in found.questions]
            _MAPS[found] = predictions_map(chart, found.model, data.X, asked)
        return _MAPS[found]

    left, right = st.columns([1.3, 1], gap="medium")
    with left:
        unseen_map(on_map, "predictions-map")
    with right:
        predictions_table(new, found)
        if can_adapt(model):
            question_cards(bench, new, data, found.questions)


def _downloads(outcome: Outcome) -> None:
    model, evaluation, reading = outcome.model, outcome.evaluation, outcome.order.reading
    data, stem = evaluation.splits.data, reading.file.stem
    script = fit_script(data, evaluation.recipe, reading.file.name, reading.form)
    title = f"How the classes of {reading.file.name} relate"
    st.markdown("**Take the fit with you**")
    with st.container(horizontal=True):
        csv_button(
            "Held-out predictions",
            lambda: breakdown.held_out_predictions(evaluation),
            f"{stem}-held-out",
            "Each row is predicted by a model that had not seen it.",
        )
        csv_button(
            "Embedding",
            lambda: breakdown.embedding(model, data),
            f"{stem}-embedding",
            "This is the place in code space, $f(x)$, of every row.",
        )
        csv_button(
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
            "Model", outcome.model_file, f"{stem}.polycode", help=help, on_click="ignore"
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
