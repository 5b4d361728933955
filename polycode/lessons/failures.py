"""Lesson 7: where the alternation fails, and what joint descent does about it."""

from __future__ import annotations

from polycode.lessons.exercise import PLAYING, Chapter, StageExercise
from polycode.solver.steps import Step, StopReason

_BLOBS = "data=blobs&rows=120&learner=linear"
# A square and a pentagon, each with its corners dealt out in the wrong order.
_SWAPPED = f"{_BLOBS}&classes=4&words=1_0_-1_0_0_1_0_-1"
_STAR = f"{_BLOBS}&classes=5&words=1_0_-0.81_0.59_0.31_-0.95_0.31_0.95_-0.81_-0.59"


class BadStart(StageExercise):
    title = "A bad start, and the stall"
    link = _SWAPPED
    parts = PLAYING
    pace = "half-step"
    setting = (
        "The classes go round in the order A, B, C, D, but their words in the order A, C, B, D. "
        "The paper's solver **alternates**. It finds the best $f$ for the words, and then the "
        "best words for $f$."
    )
    question = "Neither step can raise the cost. Will they repair the order?"
    choices = ("Yes, given enough rounds", "No, they get stuck")
    right_choice = 1
    task = "Press **Play**."
    formula = r"J = \min_\text{words} J = \min_f J"

    def finding(self) -> str:
        if self.step.reason is not StopReason.STALLED:
            return ""
        return (
            f"After {self.playground.node.round} rounds it has **stalled**, at a cost of "
            f"{self.step.objective.total:.1f}, with {self.error(self.step)} of the training points "
            "wrong. No other $f$ is better for these words, and no other words are better for this "
            "$f$. Each step is a convex problem, but the whole is not, so the start matters."
        )


class Jointly(StageExercise):
    title = "Moving both at once"
    link = _SWAPPED
    parts = ("refine", "curve", "errors", "story")
    opens_solved = True
    setting = (
        "This is the stalled run. Slack has a sharp corner at margin 1, and the alternation gets "
        "stuck on it. **Joint descent**, which is not in the paper, rounds that corner off, "
        "and moves the words and $f$ together."
    )
    question = "Neither step can lower the cost alone. Can both together?"
    choices = ("No, this is the least cost", "By a few per cent", "By more than half")
    right_choice = 2
    task = "Press **Move both at once**, and follow the words' trails."
    formula = r"\xi \approx \mu \log\big(1 + \textstyle\sum_c e^{\text{shortfall}_c / \mu}\big)"

    def before_refining(self) -> Step | None:
        """Where joint descent took over, once it has ended."""
        forks = [node for node in self.playground.node.path() if node.edit == "refine"]
        return forks[0].parent.step if forks and forks[0].parent and self.has_stopped else None

    def demonstrate(self) -> None:
        first = self.playground.tree.branches[0]
        # Until the alternation has ended, that is the thing to show.
        if first.steps is not None:
            return super().demonstrate()
        if self.playground.branch is first:
            with self.session.acting() as playground:
                playground.visit(first.id, first.tip.id)
                playground.refine()
        return self.session.play("column")

    def finding(self) -> str:
        if (stalled := self.before_refining()) is None:
            return ""
        return (
            f"The cost went from {stalled.objective.total:.1f} to "
            f"{self.step.objective.total:.1f}, and the training error from {self.error(stalled)} "
            f"to {self.error(self.step)}. The words are now in their classes' order. A stall only "
            "means that neither step helps on its own, and the way down needed both to move. Joint "
            "descent proves nothing either, and from a good start it gains far less."
        )


class Collapse(StageExercise):
    title = "The collapse"
    link = _STAR
    parts = (*PLAYING, "embeddingStep")
    without = ("warnings",)
    pace = "half-step"
    setting = (
        "This start is worse. The words of five classes are dealt out like the points of a star, "
        "so that no two neighbours have neighbouring words."
    )
    question = "What does the best linear $f$ for these words learn?"
    choices = ("Nothing at all", "About half of the classes", "Every class, but slowly")
    right_choice = 0
    task = "Press **Learn the embedding**."
    formula = r"f = 0 \;\Rightarrow\; \text{every slack } \xi_i = 1"

    def collapse(self) -> Step | None:
        steps = (node.step for node in self.playground.node.path())
        return next((step for step in steps if step.reason is StopReason.COLLAPSED), None)

    def advice(self) -> str:
        if self.step.reason is not StopReason.COLLAPSED:
            return ""
        return "That is the best $f$, and not one point has moved. Now press **Play**."

    def finding(self) -> str:
        if (collapsed := self.collapse()) is None or not self.has_stopped:
            return ""
        return (
            "The embedding **collapsed**. With these words, no linear $f$ saves as much slack as "
            "it costs. So $f$ stays 0, every point ties, and the cost is "
            f"{collapsed.objective.total:.1f}. The paper's code step cannot help, because $f$ "
            "tells the words nothing. Joint descent's rounded slack still has a slope there, so "
            "it took that turn, and the alternation went on to a cost of "
            f"{self.step.objective.total:.1f}, with {self.error(self.step)} of the training "
            "points wrong."
        )


CHAPTER = Chapter("Failures", "Where the method fails", (BadStart, Jointly, Collapse))
