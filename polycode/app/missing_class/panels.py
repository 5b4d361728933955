"""The experiments under the Missing class page's stage."""

from __future__ import annotations

from functools import partial

import streamlit as st

from polycode.app.shell.address import linked, linked_number, linked_set
from polycode.app.shell.visitor import visitors_work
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
from polycode.storage.work_folder import digest
from polycode.workers.pool import State

_N_SPLITS = 5
# Letter has more rows than `load_sample` can hold.
_TABLES = ["wine", *(name for name in NUMERIC if name not in ("wine", "letter"))]
_QUICKEST_FIRST = sorted(LEARNER_TITLES, key=lambda name: (name != "linear", name != "rbf"))
_SEED_COUNTS = [3, 5, 10, 20]
_WHY = """
**If the radius is too small,** no point is near the missing class. Nothing ever asks for its score
to be high, so it gets a region only by luck.

**If the radius is too large,** every point is near it. The grades then no longer say *where* it
lies.

**The learner must reach beyond its points.** No training point ever puts the missing class first.
The grades only make its score rise towards its centre, and it wins where that rise carries on.

- **Linear** functions keep rising, and **ridges** do so for a while.
- **Stumps** are flat beyond the points, but they add up. “Left” and “high” are learned from
  different points, and meet in the empty corner.
- **Bumps** die away from the points that they sit on, so out there $f$ falls back to a constant.
- **Trees** carry a leaf's value out to the edge, and that leaf was fitted to points of a seen
  class. Shallow ones add up a little, as stumps do.
"""
_GIVEN = """
**The model is told where the hidden class's centre is.** That centre is the mean of half of the
class's rows. Those rows are used for nothing else, and the other half is scored.

Each training row gives grade 2 to its own class. It gives grade 1 to another class if it is among
the rows nearest to that class's centre, measured on standardised features.

**Nearest centre** is given the same centres, and uses them directly. Where you know a centre, it is
hard to beat. Grades are for when all you know is how the rows relate to the class. If you know how
the *classes* relate, choose **Real data** at the top of the page.

Real data are harder than the toy. Expect a poor recall where the classes lie along one line, as the
irises do, and for a class that lies among others, as most kinds of glass do.
"""


def sweep_panel(scene: Scene) -> None:
    from polycode.plot.recall import sweep_figure

    left, right = st.columns([2.1, 1], gap="large")
    right.markdown(_WHY)
    with left:
        if not scene.settings.missing:
            st.info("No class is missing. Tick one beside the figure.")
            return
        usual = ["linear", "rbf", "trees"]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            learners = st.pills(
                "Learners",
                _QUICKEST_FIRST,
                selection_mode="multi",
                default=usual,
                format_func=LEARNER_TITLES.__getitem__,
                help="Each learner gets a curve.",
                **linked_set("learners", "sweep-learners", _QUICKEST_FIRST, usual),
            )
            n_seeds = st.selectbox(
                "Seeds",
                _SEED_COUNTS,
                help="Each seed draws new points.",
                width=100,
                **linked("seeds", "sweep-seeds", _SEED_COUNTS, _SEED_COUNTS[0]),
            )
            again = st.button("Sweep the scene above", type="primary", disabled=not learners)
        if not learners:
            st.info("Choose at least one learner.")
            return
        names, job = [LEARNER_TITLES[name] for name in learners], st.session_state.get("sweep")
        if again or job is None or job.about[1:] != (names, n_seeds):
            rankers = {LEARNER_TITLES[name]: ranker_settings(scene, name) for name in learners}
            job = st.session_state.sweep = visitors_work().job_for(
                digest("sweep", str((scene.settings, names, n_seeds))),
                "The sweep of the radius",
                partial(sweep, missing_toy(scene.settings), rankers, n_seeds),
                (scene, names, n_seeds),
                replaces=job,
            )
        swept = job.about[0]
        if _swept_settings(swept) != _swept_settings(scene):
            st.warning(
                "The scene has changed since this sweep. Sweep it again to bring the chart up to "
                "date."
            )
        bayes = Recall.mean([bayes_recall(missing_toy(swept.settings), seed) for seed in range(10)])
        follow(job, "sweep", lambda points: chart(sweep_figure(points, names, bayes), "sweep"))
        st.caption(
            f"Each line is the mean of {n_seeds} seeds, and its band runs from the worst seed to "
            "the best. Every fit is by joint descent, and is scored on 1,000 new points a class."
        )


def _swept_settings(scene: Scene) -> dict[str, object]:
    varied = ("radius", "learner", "seed", "solver")
    return {name: value for name, value in scene.settings.in_use().items() if name not in varied}


def grades_panel() -> None:
    from polycode.plot.recall import recall_bars

    left, right = st.columns([2.1, 1], gap="large")
    right.markdown(_GIVEN)
    with left:
        first, second, third, fourth = st.columns(4)
        name = first.selectbox(
            "Data",
            _TABLES,
            format_func=str.title,
            help="These are bundled data sets whose features are all numbers.",
            **linked("table", "real-data", _TABLES, "wine"),
        )
        rows = load_sample(name)
        hidden = second.selectbox(
            "Class to hide",
            range(rows.n_classes),
            format_func=rows.class_names.__getitem__,
            help="The model is trained on none of this class's rows.",
            **linked("hidden", f"real-class-{name}", range(rows.n_classes), 0),
        )
        learner = third.selectbox(
            "Learner for real data",
            _QUICKEST_FIRST,
            format_func=LEARNER_TITLES.__getitem__,
            help="The other settings are the library's defaults.",
            **linked("table_learner", "real-learner", list(LEARNER_TITLES), "linear"),
        )
        percent = fourth.slider(
            "Rows that are “near”",
            min_value=5,
            max_value=80,
            value=30,
            step=5,
            format="%d%%",
            help="In Figure 2, about 30% of the rows are near the missing class.",
            **linked_number("near", "real-share", 5, 80, 30),
        )
        about = (name, hidden, learner, percent)
        if "real" not in st.session_state or st.session_state.real.about != about:
            settings = {"learner": learner}
            split = partial(hidden_class_recalls, rows, hidden, percent / 100, settings)
            st.session_state.real = visitors_work().job_for(
                digest("grades", str(about)),
                "The fit with grades on real rows",
                lambda: [partial(split, seed) for seed in range(_N_SPLITS)],
                about,
                replaces=st.session_state.get("real"),
            )
        job = st.session_state.real
        follow(job, "real", lambda splits: chart(recall_bars(splits), "real"), "splits")
        if job.state in (State.CANCELLED, State.FAILED):
            st.button("Start again", on_click=st.session_state.pop, args=("real",), type="primary")
        scored = int((rows.labels == hidden).sum()) // 2
        st.caption(
            f"Each bar is the mean of {_N_SPLITS} random splits, and its whisker runs from the "
            "worst to "
            f"the best. Each split scores {scored} rows of the hidden class."
        )
