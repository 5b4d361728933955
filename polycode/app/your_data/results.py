"""The Results tab."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.widgets import chart, plain
from polycode.app.your_data.use import current_outcome
from polycode.app.your_data.workbench import Workbench
from polycode.data.targets import Task
from polycode.evaluation import breakdown
from polycode.evaluation.forest import FOREST_ROWS, forest_size
from polycode.evaluation.importance import MOST_COLUMNS
from polycode.evaluation.judging import Judgement
from polycode.evaluation.measures import loss_of
from polycode.plot.code_map import code_map_figure
from polycode.plot.results import (
    MOST_BARS,
    MOST_CLASSES,
    calibration_figure,
    confusion_figure,
    importance_figure,
)


def results(bench: Workbench) -> None:
    if (outcome := current_outcome(bench)) is None:
        return
    judgement = outcome.judgement
    if outcome.warnings:
        st.warning("\n".join(f"- {plain(warning)}" for warning in outcome.warnings))
    _measures(judgement)

    one_label = judgement.task is Task.CLASSES
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("**Code space: how the classes relate**")
        chart(code_map_figure(outcome.code_map), "code-space")
        st.caption(outcome.code_map.caption)
    with right:
        if one_label or judgement.task is Task.RANKS:
            _confusion(judgement)
        else:
            _importance(judgement)
    if one_label or judgement.task is Task.RANKS:
        left, right = st.columns(2, gap="medium")
        with left:
            _importance(judgement)
        if one_label:
            with right:
                _calibration(judgement)

    st.markdown("**Each class**")
    st.dataframe(
        breakdown.per_class(judgement).round(3), hide_index=True, row_height=27, placeholder="–"
    )
    st.markdown("**The hardest rows.** A wrong label in the file often shows up here.")
    st.dataframe(breakdown.hardest_rows(judgement), hide_index=True, row_height=27, placeholder="–")


def _measures(judgement: Judgement) -> None:
    splits = judgement.splits
    for column, one in zip(
        st.columns(len(judgement.comparisons)), judgement.comparisons, strict=True
    ):
        measure, box = one.measure, column.container(border=True, gap=None)
        box.metric(measure.name, measure.show_spread(one.polycode), help=measure.meaning)
        box.markdown(f"Forest: {measure.show_spread(one.forest)}  \nVerdict: **{one.verdict}**")
    headline, n_rows = judgement.comparisons[0], len(splits.data.X)
    caption = (
        f"These figures come from {splits.description}. The number after ± is the standard error "
        "over rows."
    )
    if headline.polycode.standard_error == 0:
        caption += " It is 0 only because all rows agree: with few rows, that proves little."
    if len(splits) > 1:
        least, most = (headline.measure.show(of(headline.by_fold)) for of in (min, max))
        caption += f" {headline.measure.name} ran from {least} to {most} between folds."
    grown = f", each grown on at most {FOREST_ROWS:,} rows," if n_rows > FOREST_ROWS else ""
    st.caption(
        f"{caption} The random forest has {forest_size(n_rows)} trees{grown} and the same splits. "
        "A difference is clear if it is more than twice its own standard error. The model is "
        f"`{judgement.recipe.describe(splits.data)}`."
    )


def _confusion(judgement: Judgement) -> None:
    counts = breakdown.confusion(judgement)
    st.markdown(
        "**Confusion**" if judgement.task is Task.CLASSES else "**Confusion of first places**"
    )
    chart(confusion_figure(counts), "confusion")
    caption = "Each cell counts held-out rows. A darker cell holds more of its true class."
    if len(counts) > MOST_CLASSES:
        caption += f" Only the {MOST_CLASSES} classes with the most errors are shown."
    st.caption(caption)


def _importance(judgement: Judgement) -> None:
    rises, n_columns = breakdown.importance(judgement), judgement.splits.data.X.shape[1]
    st.markdown("**Which features matter**")
    chart(importance_figure(rises, loss_of(judgement.task).name.lower()), "importance")
    caption = (
        "A feature matters if shuffling it makes the predictions for held-out rows worse. Two "
        "features that can stand in for each other both look unimportant."
    )
    if len(judgement.splits) > 1:
        caption += " The whiskers run from the lowest fold to the highest."
    if len(rises) > MOST_BARS:
        caption += f" The top {MOST_BARS} are shown."
    if n_columns > MOST_COLUMNS:
        caption += f" Only the {MOST_COLUMNS} that a small forest used most were tried."
    st.caption(caption)


def _calibration(judgement: Judgement) -> None:
    sides = {"polycode": judgement.ours, "forest": judgement.forest}
    curves = {name: breakdown.calibration(judgement.targets, side) for name, side in sides.items()}
    st.markdown("**Calibration: can the probabilities be trusted?**")
    chart(calibration_figure(curves), "calibration")
    st.caption("Each dot is a group of held-out rows. Below the dotted line, a model is too sure.")
