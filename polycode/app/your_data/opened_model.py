"""A model that was opened from its file: its map, its code, and its predictions."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.page import open_tab
from polycode.app.shell.slides import show_map
from polycode.app.shell.text import plain
from polycode.app.shell.widgets import chart
from polycode.app.your_data.use import predict_panel
from polycode.app.your_data.workbench import Workbench
from polycode.checks import listed
from polycode.data.errors import counted
from polycode.data.matching import needed_columns
from polycode.evaluation.answers import final_step
from polycode.names import quoted
from polycode.plot.code_charts import signed_figure

_TABS = {"map": "The map", "code": "The code", "predict": "Predict a file"}
_MOST_WORDS = 64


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
    with open_tab(_TABS, "model-tab", "view") as tab:
        if tab == "predict":
            predict_panel(bench, opened.model, opened.class_map)
        elif tab == "map":
            show_map("model-map", opened.class_map)
        else:
            words = estimator.code_book_[:_MOST_WORDS]
            chart(signed_figure(words, names[:_MOST_WORDS], "coordinate"), "model-code")
            some = f" The first {_MOST_WORDS} are shown." if len(names) > _MOST_WORDS else ""
            st.caption(f"Each row is the code word of one class.{some}")
