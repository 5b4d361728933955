"""Lesson 4: learning the code."""

from __future__ import annotations

from functools import cache

import numpy as np
from scipy.spatial.distance import pdist

from polycode.arrays import Floats
from polycode.datasets.labelled_rows import LabelledRows
from polycode.lessons.activity import feedback_of
from polycode.lessons.exercise import PLAYING, Chapter, Exercise, StageExercise, choice, slider
from polycode.solver.model import Model
from polycode.solver.steps import StepKind
from polycode.stage.course_messages import TurningScene
from polycode.stage.wire import styled

_LEAST_TURN = 45


class MovingWords(StageExercise):
    title = "The words move"
    link = "data=neighbours&rows=100"
    parts = (*PLAYING, "turns", "embeddingStep", "codeStep")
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


class Turning(Exercise):
    title = "Only the code's shape counts"
    setting = (
        "These are the words that were just learned, with each point where $f$ puts it. Another "
        "run may end with the same pattern at another angle. Adding a turn to $f$ would carry all "
        "the points round with the words."
    )
    question = "Turn the words, and the points along with them. What happens to the errors?"
    choices = (
        "Nothing, at any angle",
        "They rise with the angle",
        "They rise, but not at right angles",
    )
    right_choice = 0
    task = f"Set **Turn by** to {_LEAST_TURN}° or more. Then try it without the points."
    formula = r"\lVert R\,t_c - R\,f(x) \rVert = \lVert t_c - f(x) \rVert"

    # web/course/turning.js measures the turn and fills these in.
    finding_text = (
        "After a turn of {degrees}°, the largest change of any margin is {change}, and {after} of "
        "the points are wrong, as before. Turning only the words would make that {alone}. A score "
        "depends on the sizes of a word and of $f(x)$, and on the angle between them, and turning "
        "both changes none of these. So every solution has endless equals, and two codes must be "
        "aligned before they are compared, as Code geometry does."
    )
    advice_text = (
        "With only the words turned, the share of wrong points goes from {before} to {after}. Now "
        "turn the points along with them."
    )

    def scene(self) -> TurningScene:
        rows, model = _learned()
        turns, answers = range(-180, 181, 5), {False: "no", True: "yes"}
        without = "With this off, the words turn and the embedding stays as it is."
        return {
            "kind": "turning",
            "classes": [*map(styled, rows.class_names, rows.styles)],
            "words": model.code.tolist(),
            "points": model.embed(rows.X).tolist(),
            "labels": rows.labels.tolist(),
            "distance": model.distance.value,
            "controls": [
                slider("Turn by", "The words turn around the origin.", turns, 0, "°"),
                choice("Turn the points too", without, answers, True, "switch"),
            ],
            "least": _LEAST_TURN,
            "demonstration": [turns.index(90), 1],
            "feedback": feedback_of(self.finding_text, self.advice_text),
        }


@cache
def _learned() -> tuple[LabelledRows, Model]:
    exercise = MovingWords()
    exercise.solve("stopped")
    return exercise.playground.scene.rows, exercise.step.model


CHAPTER = Chapter("Code", "Learning the code", (MovingWords, Turning))
