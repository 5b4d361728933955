"""Two codes side by side, and one code turned together with its embedding."""

from __future__ import annotations

import numpy as np
import streamlit as st

from polycode.codes.measures import align_codes
from polycode.figures.code_words import plane_for, words_figure
from polycode.solver.distances import Distance
from polycode.solver.model import margins
from polycode.ui.geometry_sources import Picker
from polycode.ui.specimens import Specimen
from polycode.ui.widgets import chart


def two_codes(first: Specimen) -> None:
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
    axes, note = plane_for(both.reference)
    own, other = both.reference @ axes.T, both.aligned @ axes.T
    reach = 1.25 * float(np.abs([own, other]).max())
    with pictures:
        help = (
            "After both are centred and given unit size, and one is turned and mirrored to fit. 0 "
            "for the same shape, and at most 1.41."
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
            "Moving, scaling or turning a code along with f changes no prediction, so only shapes "
            f"are compared. {note}"
        )


def turning(specimen: Specimen) -> None:
    words, (embedded, labels) = specimen.code.words, specimen.embedded
    if words.shape[1] == 1 or not embedded.any():
        st.info("This needs a code of length 2 or more, and for a run, a step at which f is not 0.")
        return
    controls, picture = st.columns([1, 2], gap="medium")
    degrees = controls.slider(
        "Turn by",
        -180,
        180,
        40,
        5,
        "%d°",
        key="turn",
        help="In the plane that is drawn.",
        persist_state="session",
    )
    together = controls.toggle(
        "Turn f along with the code",
        True,
        key="turn-f",
        help="Off: only the words turn.",
        persist_state="session",
    )
    axes, note = plane_for(words)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    change = axes.T @ np.array([[cos - 1, sin], [-sin, cos - 1]])

    turned_words = words + words @ change @ axes
    turned_rows = embedded + embedded @ change @ axes if together else embedded
    scores = Distance(specimen.distance).scores
    before, after = (
        margins(scores(embedded, words), labels),
        margins(scores(turned_rows, turned_words), labels),
    )
    controls.metric(
        "Largest change of a margin",
        f"{np.abs(after - before).max():.3f}",
        help="Over all the rows.",
    )
    controls.metric(
        "Rows that are wrong",
        f"{np.mean(before <= 0):.0%} → {np.mean(after <= 0):.0%}",
        help="Before and after the turn.",
    )
    controls.markdown(
        "A score depends only on t · f, ‖t‖ and ‖f‖, which a turn of both leaves alone. So every "
        "solution has endless equals, and only the shape of a code has a meaning."
    )
    with picture:
        sizes = np.linalg.norm(np.vstack([words, embedded]) @ axes.T, axis=1)
        reach = 1.1 * max(sizes[: len(words)].max(), np.quantile(sizes, 0.99))
        # Dot scores only ask which way the words point, and a fitted f reaches far past them.
        longest = sizes[: len(words)].max() or reach
        stretch = round(0.6 * reach / longest) if specimen.distance == "dot" else 1
        note += f" The words are drawn {stretch} times as long as they are." * (stretch > 1)
        rows = turned_rows @ axes.T, labels
        chart(
            words_figure(
                max(stretch, 1) * turned_words @ axes.T,
                specimen.code.names,
                specimen.styles,
                reach=reach,
                rows=rows,
            ).update_layout(height=520),
            "turned",
        )
        which = (
            "held-out rows"
            if specimen.model
            else "made up, around the words, since this code has no model"
        )
        st.caption(f"Small markers are {which}. {note}")
