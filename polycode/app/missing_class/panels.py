"""The experiments under the Missing class page's stage."""

from __future__ import annotations

from functools import partial

import streamlit as st

from polycode.app.shell.widgets import chart, follow
from polycode.datasets.samples import NUMERIC, load_sample
from polycode.evaluation.missing_class import (
    Recall,
    bayes_recall,
    hidden_class_recalls,
    sweep,
)
from polycode.scenes.scene import Scene
from polycode.scenes.settings import LEARNER_TITLES
from polycode.scenes.sources import missing_toy
from polycode.stage.figure_2 import ranker_settings
from polycode.workers.jobs import Job

_N_SPLITS = 5
_WHY = """
**Too small a radius,** and no row is near the missing class. Nothing ever asks for its score to be
high, so it gets no region.

**Too large a radius,** and every row is near it. The grades then no longer say *where* it lies.

**The learner must extrapolate.** No training row ever puts the missing class first. The grades only
make its score rise towards its centre, and it wins where that rise carries on beyond the rows.

- **Linear** functions keep rising, and **ridges** do so for a while.
- **Stumps** are flat beyond the rows, but they add up: “left” and “high” are learned from different
  rows, and meet in the empty corner.
- **Bumps** die away from the rows that they sit on, so out there f falls back to a constant.
- **Trees** carry a leaf's value out to the edge, and that leaf was fitted to rows of a seen class.
  Shallow ones add up a little, as stumps do.
"""
_GIVEN = """
**The hidden class's centre is information given to the model.** It is the mean of half of that
class's rows. Those rows are used for nothing else, and the other half is scored.

Each training row gets grade 2 for its own class. For every class, the share of other rows nearest
to its centre get grade 1. Distances are between standardised features.

**Nearest centre** is given the same centres, and uses them directly. Where you know a centre, it is
hard to beat. Problem (9) is for when all you have is how rows relate to the class.

Real data are harder than the toy. Expect a poor recall where the classes lie along one line, as the
irises do, and for a class that lies among others, as most kinds of glass do.
"""


def sweep_panel(scene: Scene) -> None:
    from polycode.plot.recall import sweep_figure

    left, right = st.columns([2.1, 1], gap="large")
    right.markdown(_WHY)
    with left:
        if not scene.settings.missing:
            st.info("No class is missing. Tick one above the pictures.")
            return
        with st.container(horizontal=True, vertical_alignment="bottom"):
            learners = st.pills(
                "Learners",
                list(LEARNER_TITLES),
                selection_mode="multi",
                default=["linear", "rbf", "trees"],
                format_func=LEARNER_TITLES.__getitem__,
                help="Each gets a curve.",
                key="sweep-learners",
                persist_state="session",
            )
            n_seeds = st.selectbox(
                "Seeds",
                [3, 5, 10, 20],
                help="Each seed draws new rows.",
                width=100,
                key="sweep-seeds",
                persist_state="session",
            )
            again = st.button("Sweep the scene above", type="primary", disabled=not learners)
        if again or ("sweep" not in st.session_state and learners):
            rankers = {LEARNER_TITLES[name]: ranker_settings(scene, name) for name in learners}
            fits = sweep(missing_toy(scene.settings), rankers, n_seeds)
            st.session_state.sweep = Job(fits, (scene, list(rankers)))
        if job := st.session_state.get("sweep"):
            swept, names = job.about
            toy = missing_toy(swept.settings)
            bayes = Recall.mean([bayes_recall(toy, seed) for seed in range(10)])
            follow(job, "sweep", lambda points: chart(sweep_figure(points, names, bayes), "sweep"))
            caption = (
                "Lines are means over seeds, and bands run from the worst seed to the best. Each "
                "fit is by joint descent, and is scored on 1,000 new rows a class."
            )
            if _swept_settings(swept) != _swept_settings(scene):
                caption = f"**The scene has changed since this sweep.** {caption}"
            st.caption(caption)


def _swept_settings(scene: Scene) -> dict[str, object]:
    varied = ("radius", "learner", "seed", "solver")
    return {name: value for name, value in scene.settings.in_use().items() if name not in varied}


def real_data_panel() -> None:
    from polycode.plot.recall import recall_bars

    left, right = st.columns([2.1, 1], gap="large")
    right.markdown(_GIVEN)
    with left:
        first, second, third, fourth = st.columns(4)
        name = first.selectbox(
            "Data",
            sorted(NUMERIC, key=lambda name: name != "wine"),
            format_func=str.title,
            help="The bundled data sets whose features are all numbers.",
            key="real-data",
            persist_state="session",
        )
        rows = load_sample(name)
        hidden = second.selectbox(
            "Class to hide",
            range(rows.n_classes),
            format_func=rows.class_names.__getitem__,
            help="None of its rows is trained on.",
            key=f"real-class-{name}",
            persist_state="session",
        )
        learner = third.selectbox(
            "Learner for real data",
            sorted(LEARNER_TITLES, key=lambda name: name != "linear"),
            format_func=LEARNER_TITLES.__getitem__,
            help="The other settings are the library's defaults.",
            key="real-learner",
            persist_state="session",
        )
        percent = fourth.slider(
            "Rows that are “near”",
            min_value=5,
            max_value=80,
            value=30,
            step=5,
            format="%d%%",
            help="In Figure 2, about 30% of the rows are near the missing class.",
            key="real-share",
            persist_state="session",
        )
        about = (name, hidden, learner, percent)
        if "real" not in st.session_state or st.session_state.real.about != about:
            settings = {"learner": learner}
            split = partial(hidden_class_recalls, rows, hidden, percent / 100, settings)
            st.session_state.real = Job([partial(split, seed) for seed in range(_N_SPLITS)], about)
        job = st.session_state.real
        follow(job, "real", lambda splits: chart(recall_bars(splits), "real"), "splits")
        scored = int((rows.labels == hidden).sum()) // 2
        st.caption(
            f"Bars are means over {_N_SPLITS} random splits, and whiskers run from the worst to "
            f"the best. Each split scores {scored} rows of the hidden class."
        )
