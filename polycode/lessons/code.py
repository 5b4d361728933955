"""Lesson 4: learning the code."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import pdist

from polycode.arrays import Floats
from polycode.lessons.exercise import Chapter, StageExercise
from polycode.solver.steps import StepKind


class MovingWords(StageExercise):
    title = "The words move"
    link = "data=neighbours&rows=100"
    parts = (
        "reset",
        "play",
        "run",
        "turns",
        "embeddingStep",
        "codeStep",
        "curve",
        "errors",
        "story",
    )
    pace = "half-step"
    setting = (
        "Now the words are learned too, in two steps that take turns. One finds the best "
        "embedding $f$ for the words, and the other moves the words to suit $f$. Here $f$ is "
        "linear, and the nearest word wins. Class E lies amid the others, but its word starts on "
        "their ring."
    )
    question = "Where will the word of E end up?"
    choices = ("On the ring, where it is", "Amid the other words", "Far outside the ring")
    right_choice = 1
    task = (
        "Press **Learn the embedding** and **Move the code words** in turn a few times. Then "
        "press **Play**."
    )
    formula = r"\min_T \; \sum_c \lVert t_c \rVert^2 + C \sum_i \xi_i \quad (f \text{ fixed})"

    def finding(self) -> str:
        if not self.has_stopped:
            return ""
        steps = [node.step for node in self.playground.node.path()]
        first = next((step for step in steps if step.kind is StepKind.EMBEDDING), steps[0])
        start, end = steps[0].model.code, self.step.model.code
        rows = self.playground.scene.rows
        centres = [rows.X[rows.labels == c].mean(axis=0) for c in range(rows.n_classes)]
        likeness = [np.corrcoef(pdist(code), pdist(centres))[0, 1] for code in (start, end)]
        return (
            f"E's word is now only {_off_centre(end):.0%} as far from the middle as the others "
            f"are. Once the words could move, the cost fell from {first.objective.total:.1f} to "
            f"{self.step.objective.total:.1f}. Here the code has become a map of the classes. The "
            "correlation between the distances of the words and those of the classes rose from "
            f"{likeness[0]:.2f} to {likeness[1]:.2f}. A simple $f$ keeps neighbours together, so "
            "words that do the same are cheap to reach. Lesson 8 shows that a flexible $f$ does "
            "not do this."
        )


def _off_centre(code: Floats) -> float:
    """The last word's distance from the middle of the others, as a share of theirs."""
    distances = np.linalg.norm(code - code[:-1].mean(axis=0), axis=1)
    return float(distances[-1] / distances[:-1].mean())


CHAPTER = Chapter("Code", "Learning the code", (MovingWords,))
