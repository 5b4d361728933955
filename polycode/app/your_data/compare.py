"""The tab “Compare methods”. Each comparison starts a job, and draws its results as they arrive."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from polycode.app.shell.address import linked, linked_set
from polycode.app.shell.page import open_tab
from polycode.app.shell.text import plain
from polycode.app.shell.widgets import chart, csv_button, follow
from polycode.app.your_data.comparisons import VARIED, CompareRun
from polycode.app.your_data.readings import new_id
from polycode.app.your_data.results import current_outcome, headline
from polycode.app.your_data.workbench import Workbench
from polycode.data.targets import Task
from polycode.evaluation.cross_validation import CrossValidation, FoldFit
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.experiments import section_4_1
from polycode.evaluation.measures import ERROR
from polycode.evaluation.peers import methods
from polycode.evaluation.peers.forest import FOREST_ROWS, forest_size
from polycode.evaluation.peers.methods import DESCRIPTIONS
from polycode.evaluation.reports import breakdown
from polycode.evaluation.reports.comparison import method_table
from polycode.evaluation.reports.evaluation import FOREST, OURS
from polycode.plot.comparison import curves_figure, method_figure
from polycode.plot.results import calibration_figure

_DETAILS = {
    "measures": "Other measures",
    "length": "Code length",
    "path": "Penalty",
    "paper": "The paper's experiment",
}
_ROWS = {1000: "1,000", 5000: "5,000", 20_000: "20,000", 10**7: "All"}
_YOURS, _ROWS_FOR_NU = "Your model", 300


def compare_panel(bench: Workbench) -> None:
    if bench.data.task is not Task.CLASSES:
        _measures(bench)
        st.caption("The other methods need one label for each row.")
        return
    if bench.outcome and not bench.changes_since(bench.outcome.order):
        st.markdown(headline(bench.outcome.evaluation))
    left, right = st.columns([2.6, 1], gap="large")
    with right:
        usual = [name for name in DESCRIPTIONS if name != "Tuned blend"]
        chosen = st.pills(
            "Methods to compare, on the same folds",
            list(DESCRIPTIONS),
            selection_mode="multi",
            default=usual,
            wrap=True,
            help="\n".join(f"- **{name}.** {text}" for name, text in DESCRIPTIONS.items()),
            **linked_set("methods", "compare-methods", list(DESCRIPTIONS), usual),
        )
        most_rows = st.selectbox(
            "Most rows to train on",
            list(_ROWS),
            1,
            _ROWS.__getitem__,
            help="Larger data are thinned at random, because SVMs are slow on many rows.",
            **linked("rows", "compare-rows", list(_ROWS), 5000),
        )
    wanted = CompareRun("methods", bench.setup, bench.splits.thinned(most_rows), most_rows)
    _comparison(bench, replace(wanted, methods=frozenset(chosen)), "Compare", right, left)
    with open_tab(_DETAILS, "compare-tab", "view") as tab:
        if tab == "measures":
            _measures(bench)
        elif tab == "paper":
            _paper(bench)
        else:
            (_lengths if tab == "length" else _penalties)(bench, wanted)


def _lengths(bench: Workbench, wanted: CompareRun) -> None:
    st.markdown(
        "A short code is cheap, because $f$ has one output for each number in a word. This fits "
        "learned and fixed codes of several lengths, to show where learning the code helps. A "
        "classic code joins in once it has enough bits to give each class its own word."
    )
    _comparison(bench, replace(wanted, key="lengths"), "Try the lengths")


def _penalties(bench: Workbench, wanted: CompareRun) -> None:
    st.markdown(
        "Too low a penalty for errors learns nothing, and too high a one learns the noise. This "
        "fits the model over a range of values, and shows its training and held-out errors."
    )
    forms = {"C": "The penalty for errors ($C$)", "nu": r"The share that may fall short ($\nu$)"}
    form = st.radio(
        "Vary",
        list(forms),
        format_func=forms.__getitem__,
        horizontal=True,
        help="The second form says what share of the rows may fall short of the margin, and "
        "lets the margin adapt.",
        **linked("vary", "compare-path", list(forms), "C"),
    )
    if form == "nu":
        st.caption(
            "This form needs the paper's solver, which is slow. So it gets dot scores, at most "
            f"{_ROWS_FOR_NU} rows, trees of depth 3, and three rounds of 100 weak learners. If the "
            "share is below that of the rows that cannot be fitted, nothing is learned."
        )
        wanted = replace(wanted, splits=bench.splits.thinned(_ROWS_FOR_NU), most_rows=_ROWS_FOR_NU)
    _comparison(bench, replace(wanted, key=f"path-{form}"), "Try the values")


def _comparison(
    bench: Workbench, wanted: CompareRun, label: str, buttons: Any = None, picture: Any = None
) -> None:
    varied = VARIED.get(wanted.key, "")

    def draw(fits: list[FoldFit]) -> None:
        failures = (f"{fit.method[0]} failed: {fit.failure}" for fit in fits if fit.failure)
        for failure in dict.fromkeys(failures):
            st.warning(plain(failure))
        assert run.splits is not None
        known = [] if varied else _fits_of_the_map(bench, run, fits)
        if (results := CrossValidation(run.splits, [*known, *fits])).fits:
            (partial(_draw_curves, varied=varied) if varied else _draw_methods)(results)
        else:
            st.caption(f"Once you have pressed “{label}”, each method appears here as it ends.")

    with buttons or st.container():
        run = _run(bench, wanted, label, disabled=not (varied or wanted.methods))
    with picture or st.container():
        if not run.asks_the_same(wanted):
            st.warning(
                f"These results are for earlier settings. Press “{label}” to run the present ones."
            )
        _follow(run, draw)
        if run is not wanted:
            st.caption(plain(run.summary()))


def _fits_of_the_map(bench: Workbench, run: CompareRun, fits: list[FoldFit]) -> list[FoldFit]:
    """The page's own model and its forest, if they had the very same rows."""
    outcome = bench.outcome
    if not (outcome and run.order and run.splits and run.splits.is_like(outcome.evaluation.splits)):
        return []
    if run.order.files_key != outcome.order.files_key:
        return []
    has_forest = any(fit.method[0] == methods.FOREST for fit in fits)
    names = {OURS: _YOURS} | ({} if has_forest else {FOREST: methods.FOREST})
    return [
        replace(fit, method=(name, None), seconds=fit.seconds if key == OURS else float("nan"))
        for key, name in names.items()
        for fit in outcome.evaluation.fits[key]
    ]


def _draw_methods(results: CrossValidation) -> None:
    def verdict(gap: Estimate) -> str:
        return ("worse" if gap.mean > 0 else "better") if gap.is_clear else "not clear"

    against, _ = next(iter(results.fits))
    table = method_table(results, against)
    table = table.sort_values("error", key=lambda errors: errors.map(lambda one: one.mean))
    is_first = table["method"] == against
    table.loc[is_first, "difference"] = Estimate(0, 0, 0, 0)
    left, right = st.columns(2, gap="medium")
    with left:
        chart(method_figure(table, "error", "held-out error", against), "errors")
    with right:
        title = f"error less that of “{against}”"
        chart(method_figure(table, "difference", title, against), "differences")
    shown = {
        "method": table["method"],
        "error": table["error"].map(ERROR.show_interval),
        "difference": table["difference"].map(ERROR.show_interval).mask(is_first, ""),
        "verdict": table["difference"].map(verdict).mask(is_first, ""),
        "fit, s": table["seconds"].map("{:.2f}".format, "ignore"),
        "size, kB": table["kilobytes"].map("{:,.0f}".format, "ignore"),
    }
    st.table(pd.DataFrame(shown).fillna("–"), border="horizontal", hide_index=True)
    st.caption(
        f"The whiskers and brackets are 95% intervals. Each method is set against “{against}” row "
        "by row, and a difference is clear if its interval misses zero. Among many methods, one "
        "can seem clear by chance. The time is for one fold, with any tuning, and grows when the "
        "server is busy. The size is that of the model as a pickle."
    )


def _draw_curves(results: CrossValidation, varied: str) -> None:
    table, with_training = method_table(results), varied != "code length"
    chart(curves_figure(table, varied, is_log=varied != "ν", with_training=with_training), "curves")
    st.caption(
        "The whiskers are 95% intervals. The lowest error flatters, since it is picked on the rows "
        "that measure it. Where the error is that of a blind guess, the embedding has collapsed."
    )


def _measures(bench: Workbench) -> None:
    if (outcome := current_outcome(bench)) is None:
        return
    evaluation, splits = outcome.evaluation, outcome.evaluation.splits
    columns = st.columns(len(evaluation.comparisons))
    for column, one in zip(columns, evaluation.comparisons, strict=True):
        measure, box = one.measure, column.container(border=True, gap=None)
        box.metric(measure.name, measure.show_interval(one.polycode), help=measure.meaning)
        box.markdown(f"Forest: {measure.show_interval(one.forest)}  \nVerdict: **{one.verdict}**")
    first, n_rows = evaluation.comparisons[0], len(splits.data.X)
    caption = f"These figures come from {plain(splits.description)}. In brackets are 95% intervals."
    if len(splits) > 1:
        least, most = (first.measure.show(of(first.by_fold)) for of in (min, max))
        caption += f" {first.measure.name} ran from {least} to {most} between folds."
    grown = f", each grown on at most {FOREST_ROWS:,} rows," if n_rows > FOREST_ROWS else ""
    st.caption(
        f"{caption} The random forest has {forest_size(n_rows)} trees{grown} and the same splits. "
        f"Your model is `{evaluation.recipe.describe(splits.data)}`."
    )
    if evaluation.task is Task.CLASSES:
        sides = {"polycode": evaluation.ours, "forest": evaluation.forest}
        curves = {name: breakdown.calibration(evaluation.targets, of) for name, of in sides.items()}
        with st.container(width=720):
            st.markdown("**Calibration: can the probabilities be trusted?**")
            chart(calibration_figure(curves), "calibration")
            st.caption("Each dot is a group of held-out rows. Below the line, a model is too sure.")


def _paper(bench: Workbench) -> None:
    st.markdown(
        "Section 4.1 of the paper tests its method on the glass and iris data, against a decision "
        "tree and an SVM. This repeats that experiment, and checks each of the paper's claims. It "
        "uses neither your data nor your settings, and takes several minutes."
    )

    def draw(found: list[section_4_1.NamedFit]) -> None:
        for header, *lines in (section_4_1.error_table(found), section_4_1.claim_table(found)):
            st.table(pd.DataFrame(lines, columns=header), border="horizontal", hide_index=True)
        st.caption(f"{section_4_1.INTERVALS} {section_4_1.METHOD}")

    run = _run(bench, CompareRun("paper", bench.setup), "Run the paper's experiment")
    _follow(run, draw, "runs")


def _follow(run: CompareRun, draw: Callable[[list[Any]], None], unit: str = "fits") -> None:
    if run.job:
        follow(run.job, run.key, draw, unit)
    else:
        draw(run.results)


def _run(bench: Workbench, wanted: CompareRun, label: str, disabled: bool = False) -> CompareRun:
    """With the buttons that start it and download it. Returns the `wanted` one if none has run."""
    with st.container(horizontal=True):
        if st.button(label, type="primary", disabled=disabled):
            if before := bench.runs.pop(wanted.key, None):
                before.give_up(bench.work)
            bench.runs[wanted.key] = started = replace(wanted, id=new_id())
            started.start(bench.work)
        if run := bench.runs.get(wanted.key):
            # Streamlit keeps the callback, and a job that is never forgotten is never cancelled.
            held = partial(CompareRun.table, weakref.proxy(run))
            help = "The file has a line for each fit that has ended, with the data and settings."
            csv_button("Download as CSV", held, f"polycode-{run.key}", help)
    if run and not (run.job or run.saved):
        st.warning(f"This comparison did not end. Press “{label}” to run it again.")
    return run or wanted
