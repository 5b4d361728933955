"""The tabs of the Compare page. Each starts a job, and draws its results as they arrive."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from polycode.app.compare.contenders import contenders
from polycode.app.compare.runs import CompareRun, find_run, start_run
from polycode.app.compare.settings import Setup
from polycode.app.shell.address import arrival, linked, linked_set
from polycode.app.shell.text import plain
from polycode.app.shell.visitor import visitors_work
from polycode.app.shell.widgets import chart, follow
from polycode.data.errors import DataError
from polycode.evaluation.cross_validation import CrossValidation, FoldFit, Method
from polycode.evaluation.experiments import section_4_1
from polycode.evaluation.peers import methods
from polycode.evaluation.peers.methods import DESCRIPTIONS
from polycode.evaluation.reports.comparison import comparison_fits, fit_table, method_table
from polycode.plot.comparison import curves_figure, method_figure
from polycode.scenes.settings import SETTINGS
from polycode.storage.sheets import csv_bytes

_SLOW = ("Tuned blend", "Gradient boosting")


def methods_panel(setup: Setup) -> None:
    usual = [name for name in DESCRIPTIONS if name != "Tuned blend"]
    chosen = st.pills(
        "Methods to compare",
        list(DESCRIPTIONS),
        selection_mode="multi",
        default=usual,
        help="\n".join(f"- **{name}.** {text}" for name, text in DESCRIPTIONS.items()),
        **linked_set("methods", "compare-methods", list(DESCRIPTIONS), usual),
    )

    def chosen_methods() -> list[Method]:
        data = setup.data
        known = methods.all_methods(setup.recipe, sum(data.encoder().fit(data.X, data.y).sizes()))
        return [
            known[name] for name in sorted(DESCRIPTIONS, key=_SLOW.__contains__) if name in chosen
        ]

    setup = replace(setup, methods=frozenset(chosen))
    if not _comparison(
        "methods", "Compare", setup, chosen_methods, _draw_methods, disabled=not chosen
    ):
        names = [str(name) for name in setup.data.class_counts.index]
        contenders(names, setup.code_length)


def _draw_methods(results: CrossValidation, place: str) -> None:
    against, _ = next(iter(results.fits))
    table = method_table(results, against)
    table = table.sort_values("error", kind="stable")
    left, right = st.columns(2, gap="medium")
    with left:
        chart(method_figure(table, "error", "standard error", "held-out error", against), "errors")
    with right:
        title = f"error less that of “{against}”"
        doubled = table.assign(clear=2 * table["its standard error"])
        chart(method_figure(doubled, "difference", "clear", title, against), "differences")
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
        "On the left is each method's error, with its standard error over rows (±). On the right, "
        "each method is set against the first, row by row. A difference is clear if its whiskers, "
        "which are two standard errors long, miss zero. Among many methods, one can seem clear by "
        "chance. The time is for one fold, with any tuning, and grows when the server is busy. The "
        "size is that of the model as a pickle."
    )


def _with_spread(shares: pd.Series, spreads: pd.Series) -> pd.Series:
    return (100 * shares).map("{:z.1f} ± ".format) + (100 * spreads).map("{:.1f}".format)


def length_panel(setup: Setup) -> None:
    st.markdown(
        "A short code is cheap, because $f$ has one output for each number in a word. This fits "
        "learned and fixed codes of several lengths, to show where learning the code helps. A "
        "classic code joins in once it has enough bits to give each class its own word."
    )
    k = len(setup.data.class_counts)
    _comparison(
        "lengths",
        "Try the lengths",
        setup,
        partial(methods.by_length, setup.recipe, k),
        _draw_curves,
        "code length",
    )


def path_panel(setup: Setup) -> None:
    st.markdown(
        "Too low a penalty for errors learns nothing, and too high a one learns the noise. This "
        "fits the model over a range of values, and shows its training and held-out errors."
    )
    forms = {"C": "The penalty for errors ($C$)", "ν": r"The share that may fall short ($\nu$)"}
    form = st.radio(
        "Vary",
        list(forms),
        format_func=forms.__getitem__,
        horizontal=True,
        help="The second form says what share of the rows may fall short of the margin, and "
        "lets the margin adapt.",
        **linked("vary", "compare-path", {"C": "C", "nu": "ν"}, "C"),
    )
    if form == "ν":
        st.caption(
            "This form needs the paper's solver, which is slow. So it gets dot scores, at most 300 "
            "rows, trees of depth 3, and three rounds of 100 weak learners. If the share is below "
            "that of the rows that cannot be fitted, nothing is learned."
        )
        setup = replace(setup, most_rows=300)
        path = partial(methods.by_nu, setup.recipe)
    else:
        path = partial(methods.by_penalty, setup.recipe, SETTINGS["C"].offered)
    key = "path-C" if form == "C" else "path-nu"
    _comparison(key, "Try the values", setup, path, _draw_curves, form)


def _draw_curves(results: CrossValidation, place: str) -> None:
    table, with_training = method_table(results), place != "code length"
    chart(curves_figure(table, place, is_log=place != "ν", with_training=with_training), "curves")
    st.caption(
        "The whiskers are standard errors over rows. The lowest error flatters, since it is "
        "picked on "
        "the rows that measure it. Where the error is that of a blind guess, the embedding has "
        "collapsed."
    )


def _comparison(
    key: str,
    label: str,
    setup: Setup,
    chosen_methods: Callable[[], Sequence[Method]],
    draw: Callable[[CrossValidation, str], None],
    place: str = "",
    disabled: bool = False,
) -> bool:
    """Return whether it has been started."""

    def start() -> CompareRun:
        return start_run(
            visitors_work(), key, setup, lambda on: comparison_fits(on, chosen_methods())
        )

    def table(run: CompareRun) -> pd.DataFrame:
        assert run.setup is not None
        assert run.splits is not None
        return fit_table(run.splits, run.results, place).assign(**run.setup.columns(place))

    if (run := _run(key, label, start, table, disabled)) is None:
        st.caption(f"Nothing has run yet. Press “{label}”, and results appear as each fit ends.")
        return False
    ran, splits = run.setup, run.splits
    assert ran is not None
    assert splits is not None

    def show(fits: list[FoldFit]) -> None:
        failures = (f"{fit.method[0]} failed: {fit.failure}" for fit in fits if fit.failure)
        for failure in dict.fromkeys(failures):
            st.warning(plain(failure))
        if (results := CrossValidation(splits, fits)).fits:
            draw(results, place)

    if not ran.asks_the_same(setup, place):
        st.warning(
            f"These results are for earlier settings. Press “{label}” to run the present ones."
        )
    st.caption(plain(ran.summary(place)))
    _follow(run, show)
    return True


def paper_panel() -> None:
    st.markdown(
        "Section 4.1 of the paper tests its method on the glass and iris data, against a decision "
        "tree and an SVM. This repeats that experiment, and checks each of the paper's claims."
    )

    def start() -> CompareRun:
        return start_run(visitors_work(), "paper", None, lambda _: section_4_1.fits())

    def show(found: list[section_4_1.NamedFit]) -> None:
        for header, *lines in (section_4_1.error_table(found), section_4_1.claim_table(found)):
            st.table(pd.DataFrame(lines, columns=header), border="horizontal", hide_index=True)
        st.caption(
            "The number after ± is the standard error over rows. A lead is measured row by row, "
            "and is clear if it is more than twice its own standard error."
        )
        st.expander("How it is done").markdown(section_4_1.METHOD)

    st.caption(
        "It does not use this page's settings. It takes several minutes, nearly all of them for "
        "glass."
    )
    if run := _run(
        "paper", "Run the paper's experiment", start, lambda run: section_4_1.all_fits(run.results)
    ):
        _follow(run, show, "runs")
    else:
        show([])


def tabs_runs() -> dict[str, CompareRun]:
    """This browser tab's latest run for each of the page's, with those that its address names."""
    runs: dict[str, CompareRun] = st.session_state.setdefault("comparisons", {})
    for id in (arrival() or {}).get("runs", "").split("_")[:10]:
        if id and id not in [run.id for run in runs.values()]:
            if (run := find_run(visitors_work(), id)) is None:
                st.toast("The results that this address names are not here. Run them again.")
            elif not (run.key in runs and (job := runs[run.key].job) and job.busy):
                runs[run.key] = run
    return runs


def _follow(run: CompareRun, show: Callable[[list[Any]], None], unit: str = "fits") -> None:
    if run.job:
        follow(run.job, run.key, show, unit)
    else:
        show(run.results)


def _run(
    key: str,
    label: str,
    start: Callable[[], CompareRun],
    table: Callable[[CompareRun], pd.DataFrame],
    disabled: bool = False,
) -> CompareRun | None:
    """The button that starts it, and the one that downloads what it has so far."""
    line, runs = st.container(horizontal=True), st.session_state.comparisons
    if line.button(label, type="primary", disabled=disabled):
        if key in runs:
            visitors_work().cancel(runs[key].id)
        try:
            runs[key] = start()
            # The latest comes last.
            runs[key] = runs.pop(key)
        except DataError as error:
            st.error(plain(error))
    if run := runs.get(key):
        # Streamlit keeps the callback, and a job that is never forgotten is never cancelled.
        held: Any = weakref.proxy(run)
        line.download_button(
            "Download as CSV",
            lambda: csv_bytes(table(held), for_excel=True),
            f"polycode-{key}.csv",
            "text/csv",
            help="The file has a line for each fit that has ended, with the data and settings.",
            on_click="ignore",
        )
    return run
