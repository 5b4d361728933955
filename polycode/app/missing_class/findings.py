"""What a fit with an unseen class shows: its recalls, the rows that it claims, and surprises."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st
from sklearn.pipeline import make_pipeline

from polycode.app.shell.address import kept
from polycode.app.shell.text import plain
from polycode.app.shell.widgets import chart
from polycode.checks import listed
from polycode.data.errors import counted
from polycode.estimators.unseen.report import VERDICTS
from polycode.evaluation.experiments.figure_2 import Recall
from polycode.evaluation.experiments.unseen_class import UnseenResult
from polycode.evaluation.inspection.beliefs import PairBelief, pair_beliefs
from polycode.names import quoted
from polycode.plot.unseen import belief_figure, trade_figure
from polycode.relations.evidence import Verdict
from polycode.stage.unseen_session import UnseenSession
from polycode.storage.model_file import model_bytes
from polycode.storage.sheets import csv_bytes

_MOST_LISTED, _MOST_ROWS = 5, 500
_PEERS = (
    "The two peers get the same description. One guesses where the class's centre lies, and ESZSL "
    "learns a linear map from rows to descriptions."
)


def recall_panel(session: UnseenSession, slider: str) -> None:
    result = session.result
    report, is_described = result.model.relations_report_, result.task.is_described
    for warning in result.fit.warnings:
        if is_described or warning not in VERDICTS.values():
            st.warning(plain(warning))
    if (trade := result.trade) is not None:
        in_trials = Recall(report.unseen_recall, report.seen_recall)
        ours, peers = (result.recall, result.fit.peers) if result.is_hidden else (in_trials, {})
        chart(trade_figure(trade, ours, peers), "trade")
        if peers:
            lines = [
                f"| {name} | {one.missing:.0%} | {one.seen:.0%} |"
                for name, one in {"**polycode**": ours, **peers}.items()
            ]
            st.markdown("\n".join(["| Recall | New class | Others |", "|---|--:|--:|", *lines]))
            st.caption(_PEERS)
    st.slider(
        "How eagerly the new class is chosen",
        -1.0,
        1.0,
        0.0,
        0.05,
        help="At 0, the offset on its score is the one that did best when other classes were "
        "hidden in turn. More eagerness wins more of its rows, and takes more from the others.",
        **kept(slider),
    )
    if result.place is not None:
        label = "Put the word back" + (" by its description" if is_described else "")
        st.button(label, on_click=session.move, args=(None,))
    if result.is_hidden and (result.place is not None or result.eagerness):
        st.caption("You steered with the test rows in view, so this recall flatters the model.")
    elif not is_described:
        st.caption(
            "With no description, it takes any row that fits no other class. That can suit a class "
            "that is unlike all the rest. Drag its word, or describe it in the table below."
        )
    elif report.trade is None or report.verdict is Verdict.UNTESTED:
        st.caption(report.summary())
    else:
        source = "Before the test" if result.is_hidden else "The curve comes from trials. In them"
        st.caption(
            f"{source}, the model hid {report.n_hidden} other classes in turn. From that it "
            f"expects a recall of about {report.unseen_recall:.0%}, on rows like its training rows."
        )


def claims_panel(result: UnseenResult) -> None:
    table, name = result.claimed(), quoted(result.task.target)
    if table.empty:
        st.markdown(plain(f"{name} wins none of the test rows."))
    else:
        counts = table.iloc[:, result.task.test.ids.shape[1]].value_counts()
        sources = listed(f"{n:,} as {quoted(own)}" for own, n in counts.items() if n)
        told = f"{name} wins {counted(len(table), 'test row')}. The file labels {sources}."
        st.markdown(plain(f"{told} The surest come first."))
        st.dataframe(table.head(_MOST_ROWS), hide_index=True, height=280)
    with st.container(horizontal=True):
        st.download_button(
            "Download these rows",
            lambda: csv_bytes(table),
            "claimed-rows.csv",
            disabled=table.empty,
            on_click="ignore",
        )
        st.download_button(
            "Download the model",
            lambda: model_bytes(make_pipeline(result.fit.pipeline[0], result.model)),
            "with-new-class.polycode",
            help="It is the model on show, which was fitted without the test rows.",
            on_click="ignore",
        )


def belief_panel(result: UnseenResult) -> None:
    relations, model = result.task.relations, result.fit.model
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
            st.markdown(VERDICTS[model.relations_report_.verdict])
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
