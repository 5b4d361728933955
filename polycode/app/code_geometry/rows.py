"""The tab on a code's rows: how they gather at their words, and the code step on them."""

from __future__ import annotations

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from polycode.app.code_geometry.own_code import OwnCode
from polycode.app.code_geometry.panels import Panels, metric
from polycode.app.shell.address import linked
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import new_upload
from polycode.app.shell.visitor import visitors_work
from polycode.app.shell.widgets import chart, csv_button, follow
from polycode.data.embedded_rows import read_embedded_rows
from polycode.data.errors import DataError, counted
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.evaluation.inspection.last_layer import USUAL_C, CodeStepTrial, LayerOnRows, Refit
from polycode.names import quoted
from polycode.plot.code_shape import pair_figure, ranked_figure, refits_figure
from polycode.splitting.grouping import Tie

_MOST_DRAWN = 400
_PENALTIES = (0.1, 1.0, USUAL_C, 100.0)
_TIES = {
    Tie.COPIES: " Copies of a row are held out together.",
    Tie.RUNS: " Neighbouring rows are alike, so whole stretches of the file are held out.",
}


def rows_of_code(inspected: InspectedCode) -> None:
    if st.session_state["code-source"] == "matrix":
        _uploads(inspected)
    elif inspected.layer is None:
        st.info(
            "This tab needs rows that have one class each, with their embeddings. The network that "
            "reads letters has them, and you can add them to a matrix of your own."
        )
    if (layer := inspected.layer) is not None:
        _gathering(inspected, layer)
        _code_step(inspected, layer)


def _uploads(inspected: InspectedCode) -> None:
    length, state, is_new = inspected.code.words.shape[1], st.session_state, False
    helps = {
        "embeddings": "Give a table as .npy, .npz, safetensors or CSV. It may hold the labels too.",
        "labels": "Give each row's class, by its name or by its word's number from 0.",
    }
    with st.expander("Add rows", expanded=inspected.rows is None):
        st.markdown(
            f"A row's **embedding** is the {counted(length, 'number')} that the network passes to "
            "this layer. Take rows that it was not trained on."
        )
        for column, (part, help) in zip(st.columns(2), helps.items(), strict=True):
            given = f"code-{part}-given"
            with column:
                forget = partial(state.pop, given, None)
                if file := new_upload(f"The rows' {part}", f"code-{part}", help, on_remove=forget):
                    state[given], is_new = file[1], True
        if is_new and "code-embeddings-given" in state:
            files = [state[key] for part in helps if (key := f"code-{part}-given") in state]
            try:
                OwnCode().add_rows(read_embedded_rows(files, inspected.code))
                st.rerun()
            except DataError as error:
                st.error(plain(error))


def _interval(error: Estimate) -> str:
    return f"{error.mean:.1%} [{error.low:.1%}, {error.high:.1%}]"


def _gathering(inspected: InspectedCode, layer: LayerOnRows) -> None:
    names, styles, tightness = inspected.code.names, inspected.styles, layer.tightness
    with st.container(horizontal=True, gap="medium"):
        help = plain(layer.rows.note or "The model was not fitted to these.")
        metric("Rows", f"{len(layer.labels):,}", help)
        help = f"With its 95% interval: {_interval(layer.error)}."
        metric("Error", f"{layer.error.mean:.1%}", help)
        help = (
            "This is the mean cosine between a row and its own word, each seen from their mean. It "
            "is 1 if every row points just as its word does, and 0 by chance."
        )
        metric("Tightness", f"{tightness.mean:z.2f}", help)
        help = (
            "This share of the embeddings' variance lies between the classes, beyond chance. It is "
            "100% when each class has collapsed to a point."
        )
        explained = "–" if np.isnan(layer.collapse) else f"{layer.collapse:z.0%}"
        metric("Explained by class", explained, help)
    if layer.is_no_better_than_chance:
        st.warning(
            "On these rows the code does no better than chance. Check that the labels follow the "
            "order of the words, and that the embeddings are what this layer is given."
        )
    by_class = layer.by_class(layer.cosines)
    loosest, tightest = int(np.nanargmin(by_class)), int(np.nanargmax(by_class))
    told = (
        f"The rows of {quoted(names[tightest])} gather most tightly, and those of "
        f"{quoted(names[loosest])} least. The dashed line is the mean."
        if tightness.low > 0
        else "The rows point no more towards their own words than chance would have it."
    )
    panels, figure = Panels(), ranked_figure(by_class, names, styles, "tightness", tightness.mean)
    with panels.titled("A class at its word, beside its rival"):
        _pair(inspected, layer, loosest)
    figure.update_layout(height=448)
    panels.chart("How tightly does each class gather?", figure, "tightness", plain(told))
    table = pd.DataFrame({"class": names, "rows": layer.counts, "tightness": by_class})
    table["error"] = layer.by_class(layer.is_wrong)
    help = "Each class's rows, tightness and error are saved as CSV."
    csv_button("Download the classes' figures", lambda: table, "tightness", help)


def _pair(inspected: InspectedCode, layer: LayerOnRows, usual: int) -> None:
    names, classes = inspected.code.names, np.flatnonzero(layer.counts).tolist()
    chosen = st.selectbox(
        "Class",
        classes,
        classes.index(usual),
        names.__getitem__,
        help="Its rival is the class that takes most of its rows, or else the nearest word.",
        **linked("class", f"gathered-{inspected.id}", classes, usual),
    )
    plane = layer.plane_of(pair := (chosen, layer.rival_of(chosen)), _MOST_DRAWN)
    chart(pair_figure(plane, [names[c] for c in pair], [inspected.styles[c] for c in pair]), "pair")
    st.caption(
        f"This plane passes through the two words, and keeps {plane.keeps:.0%} of their rows' "
        "spread. The words are drawn to the rows' scale. On the dashed line their scores tie."
    )


def _code_step(inspected: InspectedCode, layer: LayerOnRows) -> None:
    st.markdown(
        "**Would another code do as well?** The paper's code step keeps the embedding fixed, and "
        "learns new words for it. Shorter words see only the directions in which the classes "
        "differ most."
    )
    try:
        trial = CodeStepTrial(layer)
    except DataError as error:
        st.info(plain(error))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        C = st.selectbox(
            "Penalty for errors (C)",
            _PENALTIES,
            _PENALTIES.index(USUAL_C),
            "{:g}".format,
            help="A larger penalty fits the training rows more closely.",
            width=180,
            **linked("C", "code-step-C", _PENALTIES, USUAL_C),
        )
        name, jobs = f"code-step-{inspected.id}-{C}", st.session_state.setdefault("code-steps", {})
        job = visitors_work().job(name)
        is_wanted = st.button(
            "Learn new codes",
            type="primary",
            help="A code is learned at each of several lengths, and tried on held-out rows.",
            disabled=job is not None and (job.busy or len(job.results) == job.total),
        )
    if is_wanted:
        tasks = [partial(trial.at, length, C) for length in trial.lengths]
        last = next(reversed(jobs.values()), None)
        jobs[name] = visitors_work().job_for(name, "The code step", lambda: tasks, None, last)
        st.rerun()
    if job is not None:
        # After a reload, this tab must hold the job for it to go on.
        jobs[name] = job
        follow(job, "code-step", partial(_refits, layer, trial), "lengths")


def _refits(layer: LayerOnRows, trial: CodeStepTrial, refits: list[Refit]) -> None:
    def verdict(change: Estimate) -> str:
        clear = "better" if change.mean < 0 else "worse"
        return clear if change.is_clear else "no clear difference"

    lines = [("the original", trial.full, _interval(trial.original), "")]
    lines += [("new", one.length, _interval(one.error), verdict(one.change)) for one in refits]
    left, right = st.columns(2, gap="medium")
    with left:
        chart(refits_figure(refits, trial.original, trial.lengths), "refits")
    columns = ["code", "length", "held-out error", "beside the original"]
    right.table(pd.DataFrame(lines, columns=columns), hide_index=True)
    flattered = " If the original was trained on these rows, its error here is too low."
    st.caption(
        f"All are judged on the same {trial.tested.sum():,} rows, with 95% intervals in brackets. "
        f"Each new code has a bias, and was fitted to about {trial.n_training_rows:,} other rows."
        + _TIES.get(layer.grouping.tie, "")
        + (flattered if st.session_state["code-source"] == "matrix" else "")
    )
