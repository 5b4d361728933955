"""What a fit with an unseen class shows: its figures, the rows that it claims, and surprises."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st
from sklearn.pipeline import make_pipeline

from polycode.app.shell.text import plain
from polycode.app.shell.widgets import chart, csv_button
from polycode.app.your_data.study import Study
from polycode.checks import listed
from polycode.data.errors import counted
from polycode.evaluation.experiments.unseen_class import UnseenResult
from polycode.evaluation.inspection.beliefs import PairBelief, pair_beliefs
from polycode.evaluation.measures import ERROR
from polycode.evaluation.reports.claims import Claims
from polycode.names import quoted
from polycode.plot.unseen import belief_figure, similarity_figure
from polycode.storage.model_file import model_bytes

_MOST_LISTED, _MOST_ROWS, _MOST_PICTURED = 5, 500, 30


def figures_panel(result: UnseenResult) -> None:
    """For a hidden class."""
    stages = {"polycode, before it met these rows": replace(result, adapts=False, told=())}
    if result.has_adapted:
        stages["after learning from them"] = replace(result, told=()) if result.told else result
    if result.told:
        stages["with your answers too"] = result
    lines = {name: one.claims() for name, one in stages.items()}
    lines |= {name: result.claims(peer) for name, peer in result.fit.peers.items()}
    st.table(pd.DataFrame(map(_cells, lines.values()), [*lines]), border="horizontal")
    told = [
        "Recall is the share of its own rows that the class wins, and precision is the share of "
        "its claims that are right. In brackets are 95% intervals. With no such class on offer, "
        f"the others' recall is {result.seen_recall_alone:.1%}."
    ]
    right = [np.mean(one.predicted == one.fit.labels) for one in stages.values()]
    if right[-1] < right[0]:
        st.markdown(
            "Here, learning from the rows did harm: the share of all rows that are right fell from "
            f"{right[0]:.1%} to {right[-1]:.1%}."
        )
    if result.told:
        told.append("A row that you answered counts as it was predicted before any answer.")
    if result.place is not None:
        told.append("You steered with the test rows in view, which flatters the model.")
    if result.fit.peers:
        told.append(
            "The two peers get only the description. One guesses where the class's centre lies, "
            "and ESZSL learns a linear map from rows to descriptions."
        )
    st.caption(" ".join(told))


def _cells(claims: Claims) -> dict[str, str]:
    payer = f"{plain(claims.payer)}, {claims.paid:,} of {claims.n_payers:,} rows"
    return {
        "recall": ERROR.show_interval(claims.recall),
        "precision": ERROR.show_interval(claims.precision),
        "rows claimed": f"{claims.count:,}",
        "who pays most": payer if claims.paid else "nobody",
        "the others' recall": ERROR.show(claims.others),
    }


def claims_panel(result: UnseenResult) -> None:
    table, name = result.claimed(), quoted(result.task.target)
    with st.container(horizontal=True, vertical_alignment="center"):
        told = f"{name} claims {counted(len(table), 'row')}. The surest come first."
        st.markdown(plain(told), width="stretch")
        csv_button("Download these rows", lambda: table, "claimed-rows")
        rows = "all rows" if result.task.is_new else "the rows that are not held out"
        st.download_button(
            "Download the model",
            lambda: model_bytes(make_pipeline(result.fit.pipeline[0], result.model)),
            "with-new-class.polycode",
            help=f"It is the model on show, which was fitted to {rows}.",
            on_click="ignore",
        )
    st.dataframe(table.head(_MOST_ROWS), hide_index=True, height=280, row_height=27)


def understanding_panel(study: Study) -> None:
    try:
        relations = study.relations
        similarity = relations.similarity() if relations else None
    except ValueError as error:
        st.error(plain(error))
        return
    if relations is None or similarity is None or len(similarity) < 2:
        st.info("Describe some classes, to see which of them the model takes to be alike.")
        return
    kinds = listed(dict.fromkeys(one.kind for one in relations.descriptions))
    told = [f"The description was read as {kinds} of {counted(len(similarity), 'class')}."]
    for start, names in [
        ("The table has no rows of", [one for one in similarity if one not in study.classes]),
        ("Nothing is said of", [one for one in study.classes if one not in similarity]),
    ]:
        told += [f"{start} {listed(map(quoted, names), 8)}."] if names else []
    st.markdown(plain(" ".join(told)))
    left, right = st.columns([1.3, 1], gap="large")
    centre = study.target if study.target in similarity else similarity.index[0]
    near = similarity[centre].nlargest(_MOST_PICTURED).index
    with left:
        chart(similarity_figure(similarity.loc[near, near]), "similarity")
        if len(near) < len(similarity):
            st.caption(plain(f"These are the {len(near)} classes most like {quoted(centre)}."))
    order = [centre, *similarity.index.drop(centre)]
    nearest = [", ".join(similarity[name].drop(name).nlargest(3).index) for name in order]
    table = pd.DataFrame({"class": order, "is most like": nearest})
    right.dataframe(table, hide_index=True, row_height=27)


def belief_panel(result: UnseenResult) -> None:
    relations, model = result.task.relations, result.fit.model
    if result.task.is_new:
        st.info("This needs held-out rows. Close the file to predict, or hide one of the classes.")
        return
    seen = model.classes_[~model.is_unseen_].tolist()
    pairs = pair_beliefs(relations, seen, result.fit.chart) if relations else []
    if not pairs:
        st.info("Describe at least three classes that have rows, to compare that with the data.")
        return
    left, right = st.columns([1.3, 1], gap="large")
    with left:
        chart(belief_figure(pairs), "beliefs")
        st.caption(
            "Each marker is a pair of classes, ranked from the least alike to the most. Where the "
            "description agrees with the test rows, it lies on the dotted line."
        )
    with right:
        if result.task.is_described:
            st.markdown(model.relations_report_.summary())
        st.markdown("**Confused, although they were described as far apart**")
        st.markdown(_listing([pair for pair in pairs if pair.is_confused_though_far]))
        st.markdown("**Never confused, although they were described as alike**")
        st.markdown(_listing([pair for pair in pairs if pair.is_apart_though_alike]))


def _listing(pairs: Sequence[PairBelief]) -> str:
    lines = [
        f"- {plain(' and '.join(map(quoted, pair.names)))}"
        + (f", in {counted(pair.mistakes, 'row')}" if pair.mistakes else "")
        for pair in pairs[:_MOST_LISTED]
    ]
    if len(pairs) > _MOST_LISTED:
        lines.append(f"- {len(pairs) - _MOST_LISTED:,} more")
    return "\n".join(lines) or "There is no such pair."
