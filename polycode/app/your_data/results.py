"""The Results tab."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.slides import show_map
from polycode.app.shell.text import plain
from polycode.app.shell.widgets import chart
from polycode.app.your_data.outcome import FirstLook
from polycode.app.your_data.use import current_outcome
from polycode.app.your_data.workbench import Workbench
from polycode.data.targets import Task
from polycode.evaluation.inspection.importance import MOST_COLUMNS
from polycode.evaluation.measures import loss_of
from polycode.evaluation.peers.forest import FOREST_ROWS, forest_size
from polycode.evaluation.reports import breakdown
from polycode.evaluation.reports.evaluation import Evaluation
from polycode.plot.results import (
    MOST_BARS,
    calibration_figure,
    importance_figure,
)


def results(bench: Workbench) -> None:
    look = bench.first_look
    # These keep their places, so that the map stays as it is while it sharpens.
    above, picture, below = st.container(), st.container(), st.container()
    with above:
        outcome = None if look else current_outcome(bench)
        if look:
            st.markdown(_provisional(look, bench))
        elif outcome:
            st.markdown(_headline(outcome.evaluation))
            if outcome.warnings:
                st.warning("\n".join(f"- {plain(warning)}" for warning in outcome.warnings))
    if shown := look or outcome:
        with picture:
            show_map("class-map", shown.class_map, with_tables=True)
    if outcome:
        with below:
            _details(outcome.evaluation)


def _provisional(look: FirstLook, bench: Workbench) -> str:
    whose = "" if look.reading.id == bench.attempt.id else f" at {plain(look.reading.file.name)}"
    told = (
        f"**This is a provisional look{whose}.** The {look.measure.noun} on held-out rows "
        f"is about **{look.measure.show_interval(look.estimate)}**."
    )
    if bench.job is None or not bench.job.busy:
        return f"{told} The fit was stopped, so it will not sharpen."
    if look.n_final == look.n_folds:
        return f"{told} The forest and the final model are still being fitted."
    waiting = (
        ""
        if look.n_folds == 1
        else f" in {look.n_folds - look.n_final} of the {look.n_folds} folds"
    )
    return f"{told} Quick trees still stand in for your model{waiting}."


def _headline(evaluation: Evaluation) -> str:
    one = evaluation.comparisons[0]
    ours = one.measure.show(one.polycode.mean)
    told = plain(evaluation.headline()).replace(plain(ours), f"**{plain(ours)}**", 1)
    verdict = one.verdict if one.difference.is_clear else f"there is {one.verdict}"
    forest = f"A random forest has {one.measure.show(one.forest.mean)}, so {verdict}."
    return f"{told} {forest} {plain(evaluation.on_shuffling())}"


def _details(evaluation: Evaluation) -> None:
    with (
        folded := st.expander(
            "Each class, and which features matter", key="by-class", on_change="rerun"
        )
    ):
        if folded.open:
            left, right = st.columns(2, gap="medium")
            table = breakdown.per_class(evaluation).round(3)
            left.dataframe(table, hide_index=True, row_height=27, placeholder="–")
            with right:
                _importance(evaluation)
    with (
        folded := st.expander("The comparison with the forest", key="by-measure", on_change="rerun")
    ):
        if folded.open:
            _measures(evaluation)
            if evaluation.task is Task.CLASSES:
                _calibration(evaluation)


def _measures(evaluation: Evaluation) -> None:
    splits = evaluation.splits
    for column, one in zip(
        st.columns(len(evaluation.comparisons)), evaluation.comparisons, strict=True
    ):
        measure, box = one.measure, column.container(border=True, gap=None)
        box.metric(measure.name, measure.show_interval(one.polycode), help=measure.meaning)
        box.markdown(f"Forest: {measure.show_interval(one.forest)}  \nVerdict: **{one.verdict}**")
    headline, n_rows = evaluation.comparisons[0], len(splits.data.X)
    caption = f"These figures come from {plain(splits.description)}. In brackets are 95% intervals."
    if len(splits) > 1:
        least, most = (headline.measure.show(of(headline.by_fold)) for of in (min, max))
        caption += f" {headline.measure.name} ran from {least} to {most} between folds."
    grown = f", each grown on at most {FOREST_ROWS:,} rows," if n_rows > FOREST_ROWS else ""
    st.caption(
        f"{caption} The random forest has {forest_size(n_rows)} trees{grown} and the same splits. "
        "A difference is clear if its own interval misses zero. The model is "
        f"`{evaluation.recipe.describe(splits.data)}`."
    )


def _importance(evaluation: Evaluation) -> None:
    rises, n_columns = breakdown.importance(evaluation), evaluation.splits.data.X.shape[1]
    st.markdown("**Which features matter**")
    chart(importance_figure(rises, loss_of(evaluation.task).name.lower()), "importance")
    caption = (
        "A feature matters if shuffling it makes the predictions for held-out rows worse. Two "
        "features that can stand in for each other both look unimportant."
    )
    if len(evaluation.splits) > 1:
        caption += " The whiskers run from the lowest fold to the highest."
    if len(rises) > MOST_BARS:
        caption += f" The top {MOST_BARS} are shown."
    if n_columns > MOST_COLUMNS:
        caption += f" Only the {MOST_COLUMNS} that a small forest used most were tried."
    st.caption(caption)


def _calibration(evaluation: Evaluation) -> None:
    sides = {"polycode": evaluation.ours, "forest": evaluation.forest}
    curves = {name: breakdown.calibration(evaluation.targets, side) for name, side in sides.items()}
    st.markdown("**Calibration: can the probabilities be trusted?**")
    chart(calibration_figure(curves), "calibration")
    st.caption("Each dot is a group of held-out rows. Below the dotted line, a model is too sure.")
