"""The tabs of the Compare page. Each starts a job, and draws its results as they arrive."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from polycode.data.errors import DataError
from polycode.evaluation import contenders, section_4_1
from polycode.evaluation.contenders import DESCRIPTIONS, Setup
from polycode.evaluation.race import Contender, Course, Run, run_table, standings
from polycode.figures.race import curves_figure, standings_figure
from polycode.storage.sheets import csv_bytes
from polycode.ui.jobs import Job
from polycode.ui.widgets import chart, follow, plain

_SLOW = ("Tuned blend", "Gradient boosting")


@dataclass(frozen=True)
class Entry:
    """What a comparison is run on."""

    name: str
    course: Course
    setup: Setup

    def summary(self, varied: str = "") -> str:
        """Without the setting that is `varied`."""
        course, setup = self.course, self.setup
        of_all = f" of its {len(course.data.X):,}" * (len(course.rows) < len(course.data.X))
        length = setup.code_length or min(len(course.data.class_counts) - 1, 64)
        ours = [setup.learner]
        ours += [f"{setup.distance} scores"] * (varied != "ν")
        ours += [f"C = {setup.C:g}"] * (varied not in ("C", "ν"))
        ours += [f"code length {length}"] * (varied != "code length")
        return (
            f"{self.name}, {len(course.rows):,}{of_all} rows, {len(course.folds)} folds, "
            f"seed {setup.seed}. Ours: {', '.join(ours)}."
        )


def methods_panel(entry: Entry) -> None:
    chosen = st.pills(
        "Methods",
        list(DESCRIPTIONS),
        selection_mode="multi",
        default=[name for name in DESCRIPTIONS if name != "Tuned blend"],
        help="\n".join(f"- **{name}**: {text}" for name, text in DESCRIPTIONS.items()),
        key="compare-methods",
        persist_state="session",
    )

    def runners() -> list[Contender]:
        data = entry.course.data
        known = contenders.methods(entry.setup, sum(data.encoder().fit(data.X).sizes()))
        return [
            known[name] for name in sorted(DESCRIPTIONS, key=_SLOW.__contains__) if name in chosen
        ]

    _race("methods", "Compare", entry, runners, _draw_methods, disabled=not chosen)


def _draw_methods(runs: list[Run], entry: Entry, place: str) -> None:
    against = runs[0].contender.name
    table = standings(runs, len(entry.course.folds), against)
    if table.empty:
        return
    table = table.sort_values("error", kind="stable")
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            standings_figure(table, "error", "standard error", "held-out error", against), "errors"
        )
    with right:
        title = f"error less that of “{against}”"
        doubled = table.assign(clear=2 * table["its standard error"])
        chart(standings_figure(doubled, "difference", "clear", title, against), "differences")
    gap, spread = table["difference"], table["its standard error"]
    verdicts = (
        pd.Series("no clear difference", table.index)
        .mask(gap > 2 * spread, "worse")
        .mask(gap < -2 * spread, "better")
    )
    shown = {
        "method": table["method"],
        "error, %": _with_spread(table["error"], table["standard error"]),
        "paired difference": _with_spread(gap, spread).mask(table["method"] == against, ""),
        f"against {against.lower()}": verdicts.mask(table["method"] == against, ""),
        "fit, s": table["seconds"].map("{:.2f}".format),
        "size, kB": table["kilobytes"].map("{:,.0f}".format),
    }
    st.table(pd.DataFrame(shown), border="horizontal", hide_index=True)
    st.caption(
        "± is the standard error over rows, as are the whiskers on the left. A paired difference "
        "is taken row by row, and is clear beyond twice its own, which the whiskers on the right "
        "show. Among many methods, one can seem clear by chance. Time is for one fold, with any "
        "tuning, and grows when the server is busy. Size is that of a pickle."
    )


def _with_spread(shares: pd.Series, spreads: pd.Series) -> pd.Series:
    return (100 * shares).map("{:z.1f} ± ".format) + (100 * spreads).map("{:.1f}".format)


def length_panel(entry: Entry) -> None:
    st.markdown(
        "Does learning the code help, and at which lengths? A classic code joins in from log₂ k."
    )
    k = len(entry.course.data.class_counts)
    _race(
        "lengths",
        "Try the lengths",
        entry,
        partial(contenders.by_length, entry.setup, k),
        _draw_curves,
        "code length",
    )


def path_panel(entry: Entry) -> None:
    help = (
        "C prices each error. ν is the share of rows that may fall short of the margin, which "
        "then adapts."
    )
    form = st.radio(
        "Vary", ["C", "ν"], horizontal=True, help=help, key="compare-path", persist_state="session"
    )
    if form == "ν":
        st.markdown(
            "The ν form needs the paper's solver, which is slow. It gets dot scores, at most 300 "
            "rows, and three rounds of 100 columns; trees have depth 3. If ν is below the share "
            "of rows that cannot be fitted, no margin is positive, and nothing is learned."
        )
        course = entry.course
        entry = Entry(
            entry.name, Course(course.data, course.n_folds, course.seed, 300), entry.setup
        )
    runners = partial(contenders.by_nu if form == "ν" else contenders.by_penalty, entry.setup)
    _race(
        f"path-{'C' if form == 'C' else 'nu'}",
        "Follow the path",
        entry,
        runners,
        _draw_curves,
        form,
    )


def _draw_curves(runs: list[Run], entry: Entry, place: str) -> None:
    if not (table := standings(runs, len(entry.course.folds))).empty:
        chart(
            curves_figure(table, place, is_log=place != "ν", with_training=place != "code length"),
            "curves",
        )
        st.caption(
            "Whiskers are standard errors over rows. The lowest point flatters, since it is "
            "picked on the rows that measure it. Where the error is that of a blind guess, the "
            "embedding has collapsed."
        )


def _race(
    key: str,
    label: str,
    entry: Entry,
    runners: Callable[[], Sequence[Contender]],
    draw: Callable[[list[Run], Entry, str], None],
    place: str = "",
    disabled: bool = False,
) -> None:
    def start() -> Job[Run]:
        field = runners()
        return Job(partial(entry.course.runs, field), len(field) * len(entry.course.folds), entry)

    def show(runs: list[Run], ran: Entry) -> None:
        for failure in dict.fromkeys(
            f"{run.contender.name} failed: {run.failure}" for run in runs if run.failure
        ):
            st.warning(plain(failure))
        draw(runs, ran, place)

    if job := _job(key, label, start, partial(run_table, place=place), disabled):
        summary = job.about.summary(place)
        if summary != entry.summary(place) or job.about.course.data is not entry.course.data:
            st.warning(f"These are results of earlier settings. “{label}” runs the present ones.")
        st.caption(plain(summary))
        follow(job, key, lambda runs: show(runs, job.about))
    else:
        st.caption(f"Nothing has run yet. After “{label}”, results appear here as each fit ends.")


def paper_panel() -> None:
    st.markdown(section_4_1.METHOD)

    def start() -> Job[section_4_1.Result]:
        return Job(section_4_1.results, section_4_1.N_RUNS)

    def show(found: list[section_4_1.Result]) -> None:
        for header, *lines in (section_4_1.error_table(found), section_4_1.claim_table(found)):
            st.table(pd.DataFrame(lines, columns=header), border="horizontal", hide_index=True)
        st.caption(
            "± is the standard error over rows. A lead is paired, and is clear beyond twice its "
            "own."
        )

    st.caption(
        "It ignores the settings on the left, and takes several minutes, nearly all for glass. "
        "`polycode reproduce uci` uses every core."
    )
    if job := _job("paper", "Run the paper's experiment", start, section_4_1.all_runs):
        follow(job, "paper", show, "runs")
    else:
        show([])


def _job(
    key: str,
    label: str,
    start: Callable[[], Job[Any]],
    table: Callable[[list[Any]], pd.DataFrame],
    disabled: bool = False,
) -> Job[Any] | None:
    """The button that starts it, and the one that downloads what it has so far."""
    line, state_key = st.container(horizontal=True), f"compare-job-{key}"
    if line.button(label, type="primary", disabled=disabled):
        try:
            st.session_state[state_key] = start()
        except DataError as error:
            st.error(plain(error))
    if job := st.session_state.get(state_key):
        # Not the job itself, which would then never be forgotten, and so never cancelled.
        results = job.progress.results
        line.download_button(
            "Download as CSV",
            lambda: csv_bytes(table(list(results)), for_excel=True),
            f"polycode-{key}.csv",
            "text/csv",
            help="A line for each fit that has ended.",
            on_click="ignore",
        )
    return job
