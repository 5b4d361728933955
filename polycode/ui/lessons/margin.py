"""Lesson 2: the margin, and why the distance must be quadratic."""

from __future__ import annotations

import numpy as np

from polycode.solver.steps import Step
from polycode.ui.lessons.exercise import TIE, LemmaExercise, Lesson, StageExercise

_UNSQUARED = {"l2": "plain ℓ₂", "l1": "ℓ₁", "linf": "ℓ∞"}


class Band(StageExercise):
    title = "The margin"
    link = "data=blobs&classes=3&rows=120&noise=0.3&learner=linear&code=circle&learn_code=false"
    parts = ("word", "histogram", "errors")
    opens_solved = True
    resolves = False
    setting = (
        "f carries each row from the left picture to the right one. There a class scores t · f, "
        "where t is its word, the large marker. A row's **margin** is its own score less the best "
        "other. In the pale bands it is below 1, and the row pays for the shortfall, its **slack**."
    )
    question = (
        "The rows stay put, and the words of A and B move closer. "
        "What happens to the band between their cells?"
    )
    choices = ("It gets narrower", "It stays as wide", "It gets wider")
    answer = 2
    task = "In code space, drag the word **A** at least half way to **B**."
    formula = r"\text{margin} = t_y \cdot f(x) - \max_{c \ne y}\, t_c \cdot f(x)"

    def finding(self) -> str:
        before, after = self.opening.step, self.step
        if not 0 < _gap(after) <= _gap(before) / 2:
            return ""
        short = [np.count_nonzero(self.margins(step) < 1 - TIE) for step in (before, after)]
        return (
            f"The words went from {_gap(before):.2f} to {_gap(after):.2f} apart, and the band "
            f"between them from {2 / _gap(before):.2f} to {2 / _gap(after):.2f} wide: always 2 "
            "over their distance. Close words score alike, so f must reach far out to part them "
            f"by 1. Before, {short[0]} training rows paid slack, and now {short[1]} do."
        )

    def demonstrate(self) -> None:
        words = self.opening.step.model.code.copy()
        words[0] += 0.6 * (words[1] - words[0])
        with self.session.acting() as playground:
            playground.move_words(words.round(3), "Moved A")


def _gap(step: Step) -> float:
    return float(np.linalg.norm(step.model.code[0] - step.model.code[1]))


class Quadratic(LemmaExercise):
    title = "Why the distance is quadratic"
    setting = (
        "With a distance d in place of a score, a row of class t wants g = d(t, f) − d(t′, f) to "
        "be low. The search for f is a convex problem if g is convex: if it never rises above a "
        "chord. With squared distances, g is a plane."
    )
    question = "Drop the square, or take ℓ₁. Every norm is convex. Is g?"
    choices = ("Yes, for both", "Only with plain ℓ₂", "For neither")
    answer = 2
    task = "Set **Distance d** to plain ℓ₂, ℓ₁ or ℓ∞. You can drag the words too."
    formula = r"\lVert t - f\rVert^2 - \lVert t' - f\rVert^2 = 2\,(t' - t) \cdot f + \text{const}"

    def finding(self) -> str:
        distance, excess = self.report.get("distance"), self.report.get("excess")
        is_current = self.report.get("order") == self.order["order"]
        if not (is_current and distance in _UNSQUARED and isinstance(excess, int | float)):
            return ""
        return (
            f"With {_UNSQUARED[str(distance)]}, g rises {excess:.2f} above the orange chord, so it "
            "is not convex. The other unsquared distances fail too: a difference of convex "
            "functions need not be convex. In a quadratic distance the curved term is the same "
            "for both words, and cancels. The paper's Lemma 1 says that nothing else works."
        )

    def demonstrate(self) -> None:
        self.choose("l1")


LESSON = Lesson("Margin", "The margin in code space", (Band, Quadratic))
