"""The tab “The map”, and what every tab says of a fit that is not that of the controls."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.slides import show_map
from polycode.app.shell.text import plain
from polycode.app.shell.widgets import chart
from polycode.app.your_data.outcome import FirstLook, Outcome
from polycode.app.your_data.workbench import Workbench
from polycode.checks import listed
from polycode.evaluation.inspection.importance import MOST_COLUMNS
from polycode.evaluation.measures import loss_of
from polycode.evaluation.reports import breakdown
from polycode.evaluation.reports.evaluation import Evaluation
from polycode.plot.results import MOST_BARS, importance_figure


def results(bench: Workbench) -> None:
    look = bench.fits.first_look
    # These keep their places, so that the map stays as it is while it sharpens.
    above, picture, below = st.container(), st.container(), st.container()
    with above:
        outcome = None if look else current_outcome(bench)
        if look:
            st.markdown(_provisional(look, bench))
        elif outcome:
            st.markdown(headline(outcome.evaluation))
        cautions = [note.text for note in bench.data.notes if note.caution]
        if warnings := [*cautions, *(outcome.warnings if outcome else ())]:
            st.warning("\n".join(f"- {plain(warning)}" for warning in warnings))
    if shown := look or outcome:
        with picture:
            show_map("class-map", shown.class_map, with_tables=True)
    if outcome:
        with below:
            _details(outcome.evaluation)


def current_outcome(bench: Workbench) -> Outcome | None:
    """The last fit, after a word on whether it is that of the controls."""
    outcome = bench.outcome
    if outcome is None and bench.fits.is_busy:
        waiting("The model is being fitted. Its map appears as soon as each fold has a first fit.")
    elif outcome is None:
        st.info("These data have no fit. Press **Fit**, which needs no settings.")
    elif changes := bench.changes_since(outcome.order):
        then = "It stays until the next one ends." if bench.fits.is_busy else "Press **Fit** again."
        model = outcome.order.recipe.describe(outcome.evaluation.splits.data)
        st.warning(f"You have changed {listed(changes)} since this fit, by `{model}`. {then}")
    return outcome


def waiting(told: str) -> None:
    """In the place of a picture that is to come."""
    with st.container(height=420, horizontal_alignment="center", vertical_alignment="center"):
        st.caption(told, width="content")


def _provisional(look: FirstLook, bench: Workbench) -> str:
    whose = "" if look.reading.key == bench.attempt.key else " at the file as it was read before"
    told = (
        f"**This is a provisional look{whose}.** The {look.measure.noun} on held-out rows "
        f"is about **{look.measure.show_interval(look.estimate)}**."
    )
    if not bench.fits.is_busy:
        return f"{told} The fit was stopped, so it will not sharpen."
    if look.n_final == look.n_folds:
        return f"{told} The forest and the final model are still being fitted."
    where = f" in {look.n_folds - look.n_final} of the {look.n_folds} folds" * (look.n_folds > 1)
    return f"{told} Quick trees still stand in for your model{where}."


def headline(evaluation: Evaluation) -> str:
    one = evaluation.comparisons[0]
    ours = one.measure.show(one.polycode.mean)
    told = plain(evaluation.headline()).replace(plain(ours), f"**{plain(ours)}**", 1)
    verdict = one.verdict if one.difference.is_clear else f"there is {one.verdict}"
    forest = f"A random forest has {one.measure.show(one.forest.mean)}, so {verdict}."
    return f"{told} {forest} {plain(evaluation.on_shuffling())}"


def _details(evaluation: Evaluation) -> None:
    folded = st.expander("Each class, and which features matter", key="by-class", on_change="rerun")
    if folded.open:
        left, right = folded.columns(2, gap="medium")
        table = breakdown.per_class(evaluation).round(3)
        left.dataframe(table, hide_index=True, row_height=27, placeholder="–")
        with right:
            _importance(evaluation)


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
