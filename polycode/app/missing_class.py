"""The Missing class page's settings, and the experiment under its stage."""

from __future__ import annotations

from functools import partial

import streamlit as st

from polycode.app.shell.address import linked, linked_set
from polycode.app.shell.controls import Controls
from polycode.app.shell.visitor import visitors_work
from polycode.app.shell.widgets import chart, follow
from polycode.evaluation.experiments.figure_2 import Recall, bayes_recall, sweep
from polycode.scenes.scene import Scene
from polycode.scenes.settings import LEARNER_TITLES, SceneSettings
from polycode.scenes.sources import LAYOUTS
from polycode.stage.figure_2 import ranker_settings
from polycode.storage.work_folder import digest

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


def missing_settings(control: Controls, settings: SceneSettings) -> None:
    if not (columns := control.row(1.4, 1.25, 1.2, 1.4, 0.8, 2.6)):
        return
    toy, usual = settings.missing_toy(), settings.suggested().missing_toy()
    is_edited = (toy.centres, toy.missing) != (usual.centres, usual.missing)
    with columns[0]:
        control("layout", own=f"{LAYOUTS[settings.layout].title}, edited" if is_edited else "")
    for column, name in zip(columns[1:4], ("radius", "learner", "C"), strict=True):
        with column:
            control(name)
    with columns[4].popover("More", width="stretch"):
        control.each("spread", "rho", "class_rows", "seed")
        control("length", {one: str(one) for one in sorted({1, 2, 3, settings.length})})
        control.each("distance", "solver")
        control.of_learner()


def sweep_panel(scene: Scene) -> None:
    from polycode.plot.comparison import sweep_figure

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
                partial(sweep, scene.settings.missing_toy(), rankers, n_seeds),
                (scene, names, n_seeds),
                replaces=job,
            )
        swept = job.about[0]
        if _swept_settings(swept) != _swept_settings(scene):
            st.warning(
                "The scene has changed since this sweep. Sweep it again to bring the chart up to "
                "date."
            )
        bayes = Recall.mean(
            [bayes_recall(swept.settings.missing_toy(), seed) for seed in range(10)]
        )
        follow(job, "sweep", lambda points: chart(sweep_figure(points, names, bayes), "sweep"))
        st.caption(
            f"Each line is the mean of {n_seeds} seeds, and its band runs from the worst seed to "
            "the best. Every fit is by joint descent, and is scored on 1,000 new points a class."
        )


def _swept_settings(scene: Scene) -> dict[str, object]:
    varied = ("radius", "learner", "seed", "solver")
    return {name: value for name, value in scene.settings.in_use().items() if name not in varied}
