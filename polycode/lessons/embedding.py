"""Lesson 3: learning the embedding."""

from __future__ import annotations

import numpy as np

from polycode.data.errors import counted
from polycode.lessons.exercise import TIE, Chapter, StageExercise
from polycode.solver.problem import Settings
from polycode.solver.steps import StepKind

_RINGS = "data=rings&rows=120&code=circle&learn_code=false"
_COLUMNS = 8


class WhichPointsMatter(StageExercise):
    title = "Which points matter"
    link = _RINGS
    parts = ("reset", "back", "next", "view", "errors", "story", "learnerSpace")
    last_column = _COLUMNS
    setting = (
        "The words are fixed, and the embedding $f$ starts at zero. It grows by one **weak "
        "learner** at a time. That is a simple function $h$, here a round bump, which pushes the "
        "points under it in one direction $u$. To choose the next one, the solver gives each "
        "point a **dual weight**, which is drawn as its size."
    )
    question = "After a few weak learners, which points have any weight?"
    choices = (
        "All points, equally",
        "Points that are safely right",
        "Points with a margin of 1 or less",
    )
    right_choice = 2
    task = f"Press **Next** (▷) until you reach step {_COLUMNS}, and watch the sizes of the points."
    formula = r"\text{edge}(h, u) = \sum_i h(x_i)\; M_i \cdot u"

    def finding(self) -> str:
        node = self.playground.node
        if node.column < _COLUMNS or node.parent is None or node.step.duals is None:
            return ""
        preferences = self.playground.tree.problem.preferences
        weighty = np.bincount(preferences.row, node.step.duals.gamma) > TIE
        # The duals that chose a column are those of the model before it.
        largest = self.margins(node.parent.step)[weighty].max()
        return (
            f"When weak learner {node.column} was chosen, only {weighty.sum()} of the "
            f"{len(weighty)} training points had any weight, and their largest margin was "
            f"{largest:.2f}. Each of them pulls $f$ its own way, $M_i$. A weak learner's **edge** "
            "says how well it follows those pulls. Along one direction they form a weighted "
            "two-class problem, so any two-class learner can look for $h$. To see that problem, "
            "open **View** and colour the data by it."
        )


class Stopping(StageExercise):
    title = "When to stop"
    link = _RINGS
    parts = ("reset", "back", "play", "next", "run", "curve", "errors", "learnerSpace", "evidence")
    setting = (
        r"The solver lowers one **cost**, $J$. It adds up the weights $\alpha$ of the weak "
        r"learners, the sizes of the words, and the slack times a penalty, which is 1 here. Each "
        r"unit of a weak learner's weight costs 1, and saves as much slack as its edge."
    )
    question = "When does the solver stop adding weak learners?"
    choices = (
        "As soon as the training error stops falling",
        "When no weak learner has an edge above 1",
        "When every point has a margin of 1",
    )
    right_choice = 1
    task = "Press **Play**, and watch the edge under the pictures."
    formula = r"\text{edge}(h, u) \le 1 \quad \text{for every } h \text{ and } u"

    def finding(self) -> str:
        path = self.playground.node.path()
        solved = next((node for node in path if node.step.kind is StepKind.EMBEDDING), None)
        if solved is None or solved.step.column is None:
            return ""
        wrong = [np.count_nonzero(self.margins(node.step) <= TIE) for node in path]
        enough = next(node for node, count in zip(path, wrong, strict=True) if count <= wrong[-1])
        short = np.count_nonzero(self.margins(solved.step) < 1 - TIE)
        return (
            f"The training error was down to its final {self.error(solved.step)} after "
            f"{enough.column} weak learners, but the solver went on to try {solved.column}. It "
            f"still left {counted(int(short), 'point')} short of margin 1. It stopped when the "
            f"best edge was {solved.step.column.edge:.3f}. That counts as 1, within its tolerance "
            f"of {Settings.tol:.1%}. Every bump was tried, so with these words no "
            f"$f$ gets the cost below {solved.step.bound:.2f}. This one costs "
            f"{solved.step.objective.total:.2f}."
        )


CHAPTER = Chapter("Embedding", "Learning the embedding", (WhichPointsMatter, Stopping))
