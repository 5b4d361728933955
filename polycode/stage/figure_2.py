"""What is said about Figure 2, on its page and in the file that reproduces it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from polycode.evaluation.experiments.figure_2 import (
    FIGURE_2_RANKER,
    Recall,
    bayes_recall,
    toy_recall,
)
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2
from polycode.scenes.sources import TEST_ROWS
from polycode.stage.missing_session import MissingSession

SOURCES = f"""
<div style="display: flex; flex-wrap: wrap; gap: 0 40px">
<div style="flex: 1 360px"><b>From the paper</b> (Rätsch, Smola and Mika, NIPS 2002, section 4.2)
<ul>
<li>Its problem (9) asks that each point's relevant classes beat its irrelevant ones by a margin,
and come in the order of their grades.</li>
<li>Its toy lies in the plane, and the upper-left class has no training points.</li>
<li>A point gives grade 2 to its own class, and 1 to any other whose centre is nearer than 1.</li>
<li>Its figure shows the decision boundary, and the confidence in the missing class.</li>
</ul>
<p>The grades are made from the missing class's centre. So the model is told something about that
class, although it never sees one of its points.</p></div>
<div style="flex: 1 360px"><b>Ours</b>
<ul>
<li>We put four centres on a unit square, with Gaussian noise of 0.25 and 40 points in each seen
class.</li>
<li>We chose the linear learner, a code of length 2, a penalty of 1, and a margin of 0.5 between
grades. They were not tuned on the missing class's points, which serve only for scoring.</li>
<li>We rebuilt the exact slacks and costs of (9) from the paper's prose.</li>
<li>We take “confidence” to mean the margin, which is the class's score less the best other
score.</li>
<li>The paper gives no numbers for its toy. We added the recall on {TEST_ROWS} test points a class,
the fit without grades, the best possible boundary, the grid, the sweep and the real data.</li>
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
    toy, seeds = FIGURE_2.missing_toy(), range(n_seeds)
    ungraded = replace(toy, radius=0.0)
    return {
        "With grades": [toy_recall(toy, seed, FIGURE_2_RANKER) for seed in seeds],
        "Without grades": [toy_recall(ungraded, seed, FIGURE_2_RANKER) for seed in seeds],
        "Bayes": [bayes_recall(toy, seed) for seed in seeds],
    }


def recall_table(recalls: dict[str, list[Recall]]) -> list[list[str]]:
    """A header, then a line for each model."""
    table = [["Recall", "missing, mean", "missing, worst", "seen, mean", "seen, worst"]]
    table[0] += ["rows claimed", "precision", "who pays most"]
    classes = Scene.preset(FIGURE_2).rows.class_names
    for name, runs in recalls.items():
        sides = [run.missing for run in runs], [run.seen for run in runs]
        table.append([name, *(f"{of(side):.3f}" for side in sides for of in (np.mean, np.min))])
        mean = Recall.mean(runs)
        payer = f"{classes[np.argmax(mean.taken)]}, {max(mean.taken):.1f} rows"
        table[-1] += [f"{mean.claimed:.1f}", f"{mean.precision:.3f}" if mean.claimed else "–"]
        table[-1].append(payer if any(mean.taken) else "nobody")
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
        "classifier knows all four classes. The last three columns are about the rows that the "
        f"missing class claims in the mean seed.</p><table>{lines}</table>"
    )
    title = "Figure 2: a class with no training rows"
    return session.page(title, f"{numbers}<h2>Sources</h2>{SOURCES}")
