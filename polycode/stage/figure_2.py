"""What is said about Figure 2, on its page and in the file that reproduces it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from polycode.evaluation.missing_class import FIGURE_2_RANKER, Recall, bayes_recall, toy_recall
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2
from polycode.scenes.sources import TEST_ROWS, missing_toy
from polycode.stage.missing_session import MissingSession

SOURCES = f"""
<div style="display: flex; flex-wrap: wrap; gap: 0 40px">
<div style="flex: 1 360px"><b>From the paper</b> (Rätsch, Smola and Mika, NIPS 2002, section 4.2)
<ul>
<li>Problem (9): each row's relevant classes beat its irrelevant ones by a margin, and come in the
order of their grades.</li>
<li>A toy in the plane whose upper-left class has no training rows.</li>
<li>Grade 2 for a row's own class, and 1 for each other class whose centre is nearer than 1.</li>
<li>A figure of the decision boundary, and of the confidence in the missing class.</li>
</ul>
<p>The grades are made from the missing class's centre. So the model is told something about that
class, although it never sees one of its rows.</p></div>
<div style="flex: 1 360px"><b>Ours</b>, where the paper is silent or our copy is unreadable
<ul>
<li>Four centres on a unit square, Gaussian noise of 0.25, and 40 rows in each seen class.</li>
<li>The linear learner, code length 2, C = 1 and ρ = 0.5. We did not tune them on the missing
class's rows, which serve only for scoring.</li>
<li>The exact slacks and costs of (9), rebuilt from the paper's prose.</li>
<li>“Confidence” as the margin: the class's score less the best other score.</li>
<li>The comparison without grades, the Bayes boundary, recall on {TEST_ROWS} test rows a class, the
grid, the sweep and the real data. The paper gives no numbers for its toy.</li>
</ul></div>
</div>"""


def ranker_settings(scene: Scene, learner: str) -> dict[str, Any]:
    """What `PolycodeRanker` needs to pose this scene's problem, with any of the learners."""
    settings = scene.settings
    return {
        "C": settings.C,
        "rho": settings.rho,
        "code_length": settings.length,
        "distance": settings.distance,
        "learner": scene.changed({"learner": learner}).learner(),
    }


def figure_2_recalls(n_seeds: int) -> dict[str, list[Recall]]:
    toy, seeds = missing_toy(FIGURE_2), range(n_seeds)
    ungraded = replace(toy, radius=0.0)
    return {
        "With grades": [toy_recall(toy, seed, FIGURE_2_RANKER) for seed in seeds],
        "Without grades": [toy_recall(ungraded, seed, FIGURE_2_RANKER) for seed in seeds],
        "Bayes": [bayes_recall(toy, seed) for seed in seeds],
    }


def recall_table(recalls: dict[str, list[Recall]]) -> list[list[str]]:
    """A header, then a line for each model."""
    table = [["Recall", "missing, mean", "missing, worst", "seen, mean", "seen, worst"]]
    for name, runs in recalls.items():
        sides = [run.missing for run in runs], [run.seen for run in runs]
        table.append([name, *(f"{of(side):.3f}" for side in sides for of in (np.mean, np.min))])
    return table


def figure_2_page(table: list[list[str]], n_seeds: int) -> str:
    session = MissingSession(Scene.preset(FIGURE_2))
    session.playground.branch.advance(np.inf)
    lines = "".join(
        "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in line) + "</tr>"
        for tag, line in zip(["th"] + ["td"] * (len(table) - 1), table, strict=True)
    )
    numbers = (
        f"<h2>Over {n_seeds} seeds</h2><p>The figure shows seed 0. Each seed below draws new "
        "training rows and 1,000 test rows a class, and is solved by joint descent. The Bayes "
        f"classifier knows all four classes.</p><table>{lines}</table>"
    )
    title = "Figure 2: a class with no training rows"
    return session.page(title, f"{numbers}<h2>Sources</h2>{SOURCES}")
