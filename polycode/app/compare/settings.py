"""The left of the Compare page: the data, the folds, and the settings of our own classifier."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

import streamlit as st

from polycode.app.shell.address import linked
from polycode.app.shell.controls import fit_control
from polycode.app.shell.page import go_to
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import new_upload
from polycode.app.your_data.open_table import share_with_its_page, shared_workbench
from polycode.app.your_data.readings import Reading, Upload
from polycode.checks import listed
from polycode.data.dataset import Dataset
from polycode.data.reading.table import Format
from polycode.data.targets import Task
from polycode.datasets.samples import BUNDLED
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.splits import Splits
from polycode.scenes.settings import LEARNER_TITLES

_OWN = "own"
_FOLDS = [2, 3, 5, 10]
_ROWS = {1000: "1,000", 5000: "5,000", 20_000: "20,000", 10**7: "All"}


@cache
def bundled(name: str) -> Reading:
    return replace(Reading.of(Upload.bundled(name), Format()), id=name)


@dataclass(frozen=True)
class Setup:
    """What a comparison is run on. The `recipe` is that of our own classifier."""

    reading: Reading
    n_folds: int
    most_rows: int
    recipe: Recipe
    methods: frozenset[str] = frozenset()

    @property
    def data(self) -> Dataset:
        assert self.reading.data is not None
        return self.reading.data

    @property
    def name(self) -> str:
        return self.reading.file.sample.title() or self.reading.file.name

    @property
    def code_length(self) -> int:
        return self.recipe.code_length or min(len(self.data.class_counts) - 1, 64)

    def asks_the_same(self, other: Setup, varied: str) -> bool:
        is_same_run = self.summary(varied) == other.summary(varied)
        return is_same_run and self.reading.id == other.reading.id and self.methods == other.methods

    def columns(self, varied: str) -> dict[str, object]:
        """For a table of results, which should say what was run."""
        recipe = self.recipe
        columns = {
            "data": self.reading.file.name,
            "label": self.data.label_columns[0],
            "rows used": min(self.most_rows, len(self.data.X)),
            "features": self.data.X.shape[1],
            "folds": self.n_folds,
            "seed": recipe.seed,
            "our learner": recipe.learner,
            "our scores": "dot" if varied == "ν" else recipe.distance,
            "our C": None if varied in ("C", "ν") else recipe.C,
            "our code length": None if varied == "code length" else self.code_length,
        }
        return {name: value for name, value in columns.items() if value is not None}

    def splits(self, *, shuffled: bool = False) -> Splits:
        sizes = self.n_folds, self.recipe.seed, self.most_rows
        return Splits.of_a_sample(self.data, *sizes, shuffled=shuffled)

    def summary(self, varied: str = "") -> str:
        """Without the setting that is `varied`."""
        recipe, n_rows = self.recipe, len(self.data.X)
        rows = f"{self.most_rows:,} of its {n_rows:,}" if n_rows > self.most_rows else f"{n_rows:,}"
        ours = [f"the learner “{LEARNER_TITLES[recipe.learner]}”"]
        if varied != "ν":
            ours.append(f"{recipe.distance} scores")
        if varied not in ("C", "ν"):
            ours.append(f"C = {recipe.C:g}")
        if varied != "code length":
            ours.append(f"code length {self.code_length}")
        return (
            f"This ran on {rows} rows of {self.name}, in {self.n_folds} folds, with seed "
            f"{recipe.seed}. Our model used {listed(ours)}."
        )


def chosen_setup() -> Setup | None:
    titles = {name: name.title() for name in BUNDLED} | {_OWN: "Your own file"}
    source = st.selectbox(
        "Data",
        list(titles),
        format_func=titles.__getitem__,
        help="Your own file is the one that is open on the Your data page.",
        **linked("data", "compare-data", list(titles), next(iter(titles))),
    )
    reading = _own_reading() if source == _OWN else bundled(source)
    if reading and reading.data:
        st.caption(
            f"{plain(reading.file.sample.title() or reading.file.name)} has {reading.data.size}."
        )
    learner = fit_control("learner", "compare", "trees")
    length = fit_control("length", "compare", placeholder="classes − 1")
    C = fit_control("C", "compare", 1.0)
    with st.popover("More", width="stretch"):
        distance = fit_control("distance", "compare", "dot")
        n_folds = st.selectbox(
            "Folds",
            _FOLDS,
            _FOLDS.index(5),
            help="The rows are dealt into this many parts. Each part is predicted from the others.",
            **linked("folds", "compare-folds", _FOLDS, 5),
        )
        most_rows = st.selectbox(
            "Most rows",
            list(_ROWS),
            1,
            _ROWS.__getitem__,
            help="Larger data are thinned at random, because SVMs are slow on many rows.",
            **linked("rows", "compare-rows", list(_ROWS), 5000),
        )
        seed = fit_control("seed", "compare", 0)
    if reading is None:
        return None
    return Setup(reading, n_folds, most_rows, Recipe(learner, C, length, distance, seed=seed))


def link_of(setup: Setup | None) -> dict[str, str]:
    return {"open": setup.reading.id} if setup and setup.reading.id not in BUNDLED else {}


def _own_reading() -> Reading | None:
    bench, is_found = shared_workbench()
    if not is_found:
        st.toast("The file that this address names is not here. A link never carries a file.")

    def close() -> None:
        bench.close()
        share_with_its_page(bench)

    if file := new_upload("Data file", "compare-file", "", labelled=False, on_remove=close):
        with st.spinner("Reading…", show_time=True):
            bench.open(Upload(*file))
        share_with_its_page(bench)
    reading = bench.attempt
    if reading.id in BUNDLED:
        st.caption("No file of yours is open. Upload one here, or on the Your data page.")
        return None
    if st.button("Check how it is read", type="tertiary"):
        go_to("Your data", bench.link())
    if reading.data is None:
        st.error(
            f"**{plain(reading.file.name)}** cannot be used as it is read. {plain(reading.error)}"
        )
    elif reading.data.task is not Task.CLASSES:
        st.error(
            "These methods need one label for each row. For label sets and rankings, use the Your "
            "data page."
        )
    else:
        for warning in reading.data.warnings:
            st.warning(plain(warning))
        return reading
    return None
