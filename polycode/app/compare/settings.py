"""The left of the Compare page: the data, the folds, and the settings of our own classifier."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import streamlit as st

from polycode.app.shell.controls import fit_control
from polycode.app.shell.widgets import new_upload, plain
from polycode.app.your_data.workbench import Upload, workbench_of
from polycode.data.dataset import Dataset
from polycode.data.read import read_dataset
from polycode.data.targets import Task
from polycode.datasets.samples import BUNDLED, sample_path
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.splits import Splits

_OWN = "own"
_ROWS = {1000: "1,000", 5000: "5,000", 20_000: "20,000", 10**7: "All"}


@cache
def _bundled(name: str) -> Dataset:
    return read_dataset(sample_path(name))


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"compare-{name}", "persist_state": "session"}


@dataclass(frozen=True)
class Setup:
    """What a comparison is run on. The `recipe` is that of our own classifier."""

    name: str
    data: Dataset
    n_folds: int
    most_rows: int
    recipe: Recipe

    def splits(self) -> Splits:
        return Splits.of_a_sample(self.data, self.n_folds, self.recipe.seed, self.most_rows)

    def summary(self, varied: str = "") -> str:
        """Without the setting that is `varied`."""
        recipe, n_rows = self.recipe, len(self.data.X)
        rows = f"{self.most_rows:,} of its {n_rows:,}" if n_rows > self.most_rows else f"{n_rows:,}"
        ours = [recipe.learner]
        if varied != "ν":
            ours.append(f"{recipe.distance} scores")
        if varied not in ("C", "ν"):
            ours.append(f"C = {recipe.C:g}")
        if varied != "code length":
            length = recipe.code_length or min(len(self.data.class_counts) - 1, 64)
            ours.append(f"code length {length}")
        return (
            f"{self.name}, {rows} rows, {self.n_folds} folds, seed {recipe.seed}. "
            f"Ours: {', '.join(ours)}."
        )


def chosen_setup() -> Setup | None:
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
    learner = fit_control("learner", "compare", "trees")
    first, second = st.columns(2, gap="xsmall")
    with first:
        length = fit_control("length", "compare", placeholder="k − 1")
    with second:
        C = fit_control("C", "compare", 1.0)
    distance, seed = fit_control("distance", "compare", "dot"), fit_control("seed", "compare", 0)
    if data is None:
        return None
    return Setup(name, data, n_folds, most_rows, Recipe(learner, C, length, distance, seed=seed))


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
