"""The Results tab."""

from __future__ import annotations

import streamlit as st

from polycode.data.targets import Task
from polycode.evaluation import breakdown
from polycode.evaluation.answers import FOREST_ROWS, forest_size
from polycode.evaluation.assessment import Assessment
from polycode.evaluation.importance import MOST_COLUMNS
from polycode.evaluation.measures import loss_of
from polycode.figures.code_map import code_map_figure
from polycode.figures.results import (
    MOST_BARS,
    MOST_CLASSES,
    calibration_figure,
    confusion_figure,
    importance_figure,
)
from polycode.ui.data_use import current_outcome
from polycode.ui.widgets import chart, plain
from polycode.ui.workbench import Workbench


def results(bench: Workbench) -> None:
    if (outcome := current_outcome(bench)) is None:
        return
    assessment = outcome.assessment
    if outcome.warnings:
        st.warning("\n".join(f"- {plain(warning)}" for warning in outcome.warnings))
    _measures(assessment)

    one_label = assessment.task is Task.CLASSES
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("**Code space: how the classes relate**")
        chart(code_map_figure(outcome.code_map), "code-space")
        st.caption(outcome.code_map.caption)
    with right:
        if one_label or assessment.task is Task.RANKS:
            _confusion(assessment)
        else:
            _importance(assessment)
    if one_label or assessment.task is Task.RANKS:
        left, right = st.columns(2, gap="medium")
        with left:
            _importance(assessment)
        if one_label:
            with right:
                _calibration(assessment)

    st.markdown("**Each class**")
    st.dataframe(
        breakdown.per_class(assessment).round(3), hide_index=True, row_height=27, placeholder="–"
    )
    st.markdown("**The hardest rows.** A wrong label in the file often shows up here.")
    st.dataframe(
        breakdown.hardest_rows(assessment), hide_index=True, row_height=27, placeholder="–"
    )


def _measures(assessment: Assessment) -> None:
    trial = assessment.trial
    for column, one in zip(
        st.columns(len(assessment.comparisons)), assessment.comparisons, strict=True
    ):
        measure, box = one.measure, column.container(border=True, gap=None)
        box.metric(measure.name, measure.show_spread(one.polycode), help=measure.meaning)
        box.markdown(f"Forest: {measure.show_spread(one.forest)}  \nVerdict: **{one.verdict}**")
    headline, n_rows = assessment.comparisons[0], len(trial.data.X)
    least, most = (headline.measure.show(of(headline.by_fold)) for of in (min, max))
    folds = f" {headline.measure.name} ran from {least} to {most} between folds."
    st.caption(
        f"Measured on {trial.method}. ± is the standard error over rows."
        + " It is 0 only because all rows agree: with few rows, that proves little."
        * (headline.polycode.standard_error == 0)
        + folds * (len(headline.by_fold) > 1)
        + f" The random forest has {forest_size(n_rows)} trees"
        + f", each grown on at most {FOREST_ROWS:,} rows," * (n_rows > FOREST_ROWS)
        + " and the same splits. A difference is clear if it is more than twice its own standard "
        f"error. The model is `{trial.recipe.describe(trial.data)}`."
    )


def _confusion(assessment: Assessment) -> None:
    counts = breakdown.confusion(assessment)
    st.markdown(
        "**Confusion**" if assessment.task is Task.CLASSES else "**Confusion of first places**"
    )
    chart(confusion_figure(counts), "confusion")
    some = f" Only the {MOST_CLASSES} classes with the most errors are shown."
    st.caption(
        "Held-out rows, shaded by their share of the true class."
        + some * (len(counts) > MOST_CLASSES)
    )


def _importance(assessment: Assessment) -> None:
    rises, n_columns = breakdown.importance(assessment), assessment.trial.data.X.shape[1]
    st.markdown("**Which features matter**")
    chart(importance_figure(rises, loss_of(assessment.task).name.lower()), "importance")
    st.caption(
        "On held-out rows. Features that can stand in for each other both look unimportant."
        + " Whiskers span the folds." * (len(assessment.folds) > 1)
        + f" The top {MOST_BARS} are shown." * (len(rises) > MOST_BARS)
        + f" Only the {MOST_COLUMNS} that the forest used most were tried."
        * (n_columns > MOST_COLUMNS)
    )


def _calibration(assessment: Assessment) -> None:
    sides = {"polycode": assessment.ours, "forest": assessment.forest}
    curves = {name: breakdown.calibration(assessment.truth, side) for name, side in sides.items()}
    st.markdown("**Calibration: can the probabilities be trusted?**")
    chart(calibration_figure(curves), "calibration")
    st.caption("Held-out rows in groups of equal size. Below the dotted line, a model is too sure.")
