"""Lesson 3: learning the embedding."""

from __future__ import annotations

import numpy as np

from polycode.data.errors import counted
from polycode.lessons.exercise import TIE, Lesson, StageExercise
from polycode.solver.steps import StepKind

_RINGS = "data=rings&rows=120&code=circle&learn_code=false"
_COLUMNS = 8


class WhichRowsMatter(StageExercise):
    title = "Which rows matter"
    link = _RINGS
    parts = ("reset", "back", "next", "show", "errors", "story", "histogram")
    setting = (
        "The words are fixed, and f starts at 0. It grows by **columns**: a simple function h(x), "
        "here a round bump, that pushes rows in a direction u. To choose the next one, the "
        "solver gives each row a **dual weight**, drawn as its size."
    )
    question = "After a few columns, which rows have any weight?"
    choices = ("All rows, equally", "Rows that are safely right", "Rows with a margin of 1 or less")
    answer = 2
    task = f"Press **Next column** until you reach column {_COLUMNS}, and watch the rows' sizes."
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
            f"When column {node.column} was chosen, only {weighty.sum()} of {len(weighty)} "
            f"training rows had weight, and their largest margin was {largest:.2f}. Each pulls f "
            "its own way, Mᵢ, and a column's **edge** is how much of those pulls it satisfies. "
            "Along one direction u they form a weighted two-class problem, so any two-class "
            "**weak learner** can look for h. To see it, change “Decision regions” to “Weak "
            "learner's problem”."
        )

    def demonstrate(self) -> None:
        self.session.play(self.pace, _COLUMNS)


class Stopping(StageExercise):
    title = "When to stop"
    link = _RINGS
    parts = ("reset", "back", "play", "next", "run", "curve", "errors", "story")
    setting = (
        "The solver lowers **J**, the sum of three costs: the columns' weights α, the words' "
        "sizes, and the slack times a penalty, here 1. Each unit of a column's α costs 1, and "
        "saves its edge in slack."
    )
    question = "When does it stop adding columns?"
    choices = (
        "As soon as the training error stops falling",
        "When no column has an edge above 1",
        "When every row has a margin of 1",
    )
    answer = 1
    task = "Press **Play** or **Run to end**, and watch the edge under the errors."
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
            f"The training error was down to its final {self.error(solved.step)} by column "
            f"{enough.column}, but the solver went on to column {solved.column}, and still left "
            f"{counted(int(short), 'row')} short of margin 1. It stopped when the best edge was "
            f"{solved.step.column.edge:.2f}, so that no column pays for itself. As every bump was "
            "tried, that proves that with these words no f gets J below "
            f"{solved.step.bound:.2f}. This one has {solved.step.objective.total:.2f}."
        )


LESSON = Lesson("Embedding", "Learning the embedding", (WhichRowsMatter, Stopping))
