"""Two codes side by side, and one code turned together with its embedding."""

from __future__ import annotations

import numpy as np
import streamlit as st

from polycode.app.code_geometry.sources import Picker
from polycode.app.shell.address import linked, linked_number
from polycode.app.shell.widgets import chart
from polycode.codes.measures import align_codes
from polycode.evaluation.inspection.inspected_code import InspectedCode, own_margins
from polycode.plot.code_words import words_figure
from polycode.plot.projection import project_code
from polycode.solver.distances import Distance


def two_codes(first: InspectedCode) -> None:
    controls, pictures = st.columns([1, 3], gap="medium")
    with controls:
        second = Picker("other", like=first).pick("Set it against")
    if second is None:
        return
    names, others = first.code.names, second.code.names
    if len(others) != len(names):
        pictures.info(
            f"The codes must have as many words. They have {len(names)} and {len(others)}."
        )
        return
    order = (
        [others.index(name) for name in names] if set(others) == set(names) else range(len(names))
    )
    both = align_codes(first.code.words, second.code.words[order])
    projection = project_code(both.reference)
    own, other = projection(both.reference), projection(both.aligned)
    reach = 1.25 * float(np.abs([own, other]).max())
    with pictures:
        help = (
            "Both codes are centred and given the same size, and one is turned and mirrored to "
            "fit the other. What is left is 0 for the same shape, and at most 1.41."
        )
        st.metric("Procrustes distance", f"{both.distance:.3f}", help=help)
        left, right = st.columns(2)
        with left:
            st.markdown("**The other code, aligned**")
            chart(words_figure(other, names, first.styles, reach=reach), "other")
        with right:
            st.markdown("**This code, with the other one hollow**")
            chart(words_figure(own, names, first.styles, reach=reach, before=other), "aligned")
        st.caption(
            "Moving, scaling or turning a code along with $f$ changes no prediction, so only "
            "shapes "
            f"are compared. {projection.note()}"
        )


def turning(inspected: InspectedCode) -> None:
    words, (embedded, own) = inspected.code.words, inspected.embedded
    if words.shape[1] == 1 or not embedded.any():
        st.info(
            "This needs a code of length 2 or more, and for a run, a step at which something has "
            "been learned."
        )
        return
    controls, picture = st.columns([1, 2], gap="medium")
    degrees = controls.slider(
        "Turn by",
        -180,
        180,
        40,
        5,
        "%d°",
        help="The words turn within the plane that is drawn.",
        **linked_number("turn", "turn", -180, 180, 40),
    )
    together = controls.toggle(
        "Turn the points along with the words",
        True,
        help="With this off, the words turn and the embedding stays as it is.",
        **linked("together", "turn-f", {"true": True, "false": False}, True),
    )
    projection = project_code(words)
    axes, note = projection.axes, projection.note()
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    change = axes.T @ np.array([[cos - 1, sin], [-sin, cos - 1]])

    turned_words = words + words @ change @ axes
    turned_rows = embedded + embedded @ change @ axes if together else embedded
    scores = Distance(inspected.distance).scores
    # A row that has every label cannot be wrong, and has no margin.
    judged = ~own.all(axis=1)
    before, after = (
        own_margins(scores(embedded, words), own),
        own_margins(scores(turned_rows, turned_words), own),
    )
    controls.metric(
        "Largest change of a margin",
        f"{np.abs(after[judged] - before[judged]).max(initial=0):.3f}",
        help="This is the largest change over all the points.",
    )
    controls.metric(
        "Points that are wrong",
        f"{np.mean(before <= 0):.0%} → {np.mean(after <= 0):.0%}",
        help="A point is wrong if its top class is none of its own. The first share is before the "
        "turn, and the second is after it.",
    )
    controls.markdown(
        "A score depends only on the lengths of a word and of $f(x)$, and on the angle between "
        "them. Turning both changes none of these. So every solution has endless equals, and only "
        "the shape of a code has a meaning."
    )
    with picture:
        sizes = np.linalg.norm(np.vstack([words, embedded]) @ axes.T, axis=1)
        reach = 1.1 * max(sizes[: len(words)].max(), np.quantile(sizes, 0.99))
        # Dot scores only ask which way the words point, and a fitted f reaches far past them.
        longest = sizes[: len(words)].max() or reach
        stretch = round(0.6 * reach / longest) if inspected.distance == "dot" else 1
        if stretch > 1:
            note += f" The words are drawn {stretch} times as long as they are."
        rows = turned_rows @ axes.T, own.argmax(axis=1)
        chart(
            words_figure(
                max(stretch, 1) * turned_words @ axes.T,
                inspected.code.names,
                inspected.styles,
                reach=reach,
                rows=rows,
            ).update_layout(height=520),
            "turned",
        )
        which = (
            "held-out points"
            if inspected.model
            else "made up, around the words, since this code has no model"
        )
        st.caption(f"The small markers are {which}. {note}")
