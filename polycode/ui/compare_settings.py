"""The left of the Compare page: the data, the folds, and the settings of our own classifier."""

from __future__ import annotations

from functools import cache
from typing import Any

import streamlit as st

from polycode.data.dataset import Dataset
from polycode.data.read import read_dataset
from polycode.data.samples import BUNDLED, sample_path
from polycode.data.targets import Task
from polycode.evaluation.contenders import PENALTIES, Setup
from polycode.evaluation.race import Course
from polycode.ui.compare_panels import Entry
from polycode.ui.controls import LEARNER_TITLES
from polycode.ui.widgets import new_upload, plain
from polycode.ui.workbench import Upload, workbench_of

_OWN = "own"
_ROWS = {1000: "1,000", 5000: "5,000", 20_000: "20,000", 10**7: "All"}


@cache
def _bundled(name: str) -> Dataset:
    return read_dataset(sample_path(name))


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"compare-{name}", "persist_state": "session"}


def chosen_entry() -> Entry | None:
    titles = {name: name.title() for name in BUNDLED} | {_OWN: "Your own file"}
    source = st.selectbox(
        "Data",
        list(titles),
        format_func=titles.__getitem__,
        help="Your own file is the one that is open on the Your data page.",
        **_kept("data"),
    )
    name, data = _own_data() if source == _OWN else (titles[source], _bundled(source))
    if data is not None:
        st.caption(f"{plain(name)}: {data.size}.")
    first, second = st.columns(2, gap="xsmall")
    n_folds = first.selectbox(
        "Folds", [2, 3, 5, 10], 2, help="Every method gets the same ones.", **_kept("folds")
    )
    most_rows = second.selectbox(
        "Most rows",
        list(_ROWS),
        1,
        _ROWS.__getitem__,
        help="Larger data are thinned at random. SVMs are slow on many rows.",
        **_kept("rows"),
    )
    learner = st.selectbox(
        "Our learner",
        sorted(LEARNER_TITLES, key=lambda name: name != "trees"),
        format_func=LEARNER_TITLES.__getitem__,
        help="For the learned and the fixed code.",
        **_kept("learner"),
    )
    first, second = st.columns(2, gap="xsmall")
    length = first.number_input(
        "Length (l)",
        1,
        64,
        None,
        placeholder="k − 1",
        help="Of our code. By default one less than the classes, up to 64.",
        **_kept("length"),
    )
    C = second.selectbox(
        "Penalty (C)",
        PENALTIES,
        PENALTIES.index(1),
        "{:g}".format,
        help="Our price of an error.",
        **_kept("C"),
    )
    euclidean = st.toggle("Euclidean scores", help="Otherwise dot products.", **_kept("euclidean"))
    seed = st.number_input(
        "Seed", 0, 999_999, help="Draws the folds, and seeds every method.", **_kept("seed")
    )
    if data is None:
        return None
    setup = Setup(learner, length, C, "euclidean" if euclidean else "dot", seed)
    return Entry(name, Course(data, n_folds, seed, most_rows), setup)


def _own_data() -> tuple[str, Dataset | None]:
    bench = workbench_of(st.session_state)
    if file := new_upload("Data file", "compare-file", "", labelled=False):
        with st.spinner("Reading…", show_time=True):
            bench.open(Upload(*file))
    reading = bench.attempt
    st.page_link("pages/your_data.py", label="Check how it is read", icon="🔎")
    if reading.data is None:
        st.error(
            f"**{plain(reading.file.name)}** cannot be used as it is read. {plain(reading.error)}"
        )
    elif reading.data.task is not Task.CLASSES:
        st.error(
            "These methods need one label for each row. Your data judges label sets and rankings."
        )
    else:
        for warning in reading.data.warnings:
            st.warning(plain(warning))
        return reading.file.name, reading.data
    return "", None
