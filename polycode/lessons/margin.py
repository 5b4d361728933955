"""Lesson 2: the margin, and why the distance must be quadratic."""

from __future__ import annotations

import numpy as np

from polycode.lessons.activity import feedback_of
from polycode.lessons.exercise import TIE, Chapter, Exercise, StageExercise
from polycode.solver.steps import Step
from polycode.stage.course_messages import LemmaScene

_UNSQUARED = {
    "l2": "the plain distance",
    "l1": "the city-block distance",
    "linf": "the largest difference",
}


class Band(StageExercise):
    title = "The margin"
    link = "data=blobs&classes=3&rows=120&noise=0.3&learner=linear&code=circle&learn_code=false"
    parts = ("word", "histogram", "errors")
    opens_solved = True
    resolves = False
    setting = (
        "The embedding $f$ carries each point from the left picture into code space, on the "
        "right. There each class has a code word, the large marker, and scores more the further a "
        "point lies in that word's direction. A point's **margin** is its own class's score less "
        "the best other score. In the faint bands the margin is below 1, and the point pays for "
        "the shortfall, which is called its **slack**."
    )
    question = (
        "The points stay put, and the words of A and B move closer. "
        "What happens to the band between their cells?"
    )
    choices = ("It gets narrower", "It stays as wide", "It gets wider")
    right_choice = 2
    task = "In code space, drag the word **A** at least half way to **B**."
    formula = r"\text{margin} = t_y \cdot f(x) - \max_{c \ne y}\, t_c \cdot f(x)"

    # In an exported course, web/course/band.js measures the drag and fills these in.
    finding_text = (
        "The words went from {first_gap} to {gap} apart, and the band between them from "
        "{first_width} to {width} wide. Its width is always 2 divided by their distance. Close "
        "words score alike, so a point must lie far out before one of them leads by 1. Before, "
        "{first_short} training points paid slack, and now {short} do."
    )
    advice_text = "A and B are {gap} apart. Bring them within {goal}, but not onto each other."

    def finding(self) -> str:
        is_done = 0 < _gap(self.step) <= _gap(self.opening.step) / 2
        return self.finding_text.format(**self._measures()) if is_done else ""

    def advice(self) -> str:
        return "" if self.step is self.opening.step else self.advice_text.format(**self._measures())

    def _measures(self) -> dict[str, object]:
        measures: dict[str, object] = {"goal": f"{_gap(self.opening.step) / 2:.2f}"}
        for prefix, step in [("first_", self.opening.step), ("", self.step)]:
            gap = _gap(step)
            measures[f"{prefix}gap"] = f"{gap:.2f}"
            measures[f"{prefix}width"] = f"{2 / gap:.2f}" if gap else ""
            measures[f"{prefix}short"] = np.count_nonzero(self.margins(step) < 1 - TIE)
        return measures

    def demonstrate(self) -> None:
        words = self.opening.step.model.code.copy()
        words[0] += 0.6 * (words[1] - words[0])
        with self.session.acting() as playground:
            # The reader may have moved a word already.
            playground.visit(playground.tree.branches[0].id, self.opening.id)
            playground.move_words(words.round(3), "Moved A")


def _gap(step: Step) -> float:
    return float(np.linalg.norm(step.model.code[0] - step.model.code[1]))


class Quadratic(Exercise):
    title = "Why the distance is quadratic"
    setting = (
        "A point should be nearer to its own word $t$ than to a rival word $t'$, so the "
        "difference $g = d(t, f) - d(t', f)$ should be low. The search for $f$ has no false "
        "minima if $g$ is **convex**, which means that it never rises above the straight line "
        "between two of its points. With squared distances, $g$ is straight, so it passes."
    )
    question = (
        r"Take the plain distance, with no square, or the city-block distance. Each of them is "
        r"convex. Is $g$ convex too?"
    )
    choices = ("Yes, for both", "Only with the plain distance", "For neither")
    right_choice = 2
    task = "Set **Distance** to “Plain” or to “City-block”. You can drag the words too."
    formula = r"g = 2\,(t' - t) \cdot f + \lVert t \rVert^2 - \lVert t' \rVert^2"

    def scene(self) -> LemmaScene:
        """The browser finds the chords, and fills in the `excess`."""
        finding = (
            "$g$ rises {excess} above the dashed line on the right, so it is not convex. The other "
            "unsquared distances fail too, because a difference of convex functions need not be "
            "convex. In a squared distance the curved term is the same for both words, and "
            "cancels, which leaves the formula below. The paper's Lemma 1 says that only such "
            "quadratic distances work. You can now also test the **set** of places that meet the "
            "margin."
        )
        feedback = {key: feedback_of(f"With {name}, {finding}") for key, name in _UNSQUARED.items()}
        return {"kind": "lemma", "feedback": feedback, "demonstration": "l1"}


CHAPTER = Chapter("Margin", "The margin in code space", (Band, Quadratic))
