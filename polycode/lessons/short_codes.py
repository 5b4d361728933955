"""Lesson 5: where a learned code beats a fixed one."""

from __future__ import annotations

from polycode.lessons.exercise import Chapter, StageExercise
from polycode.lessons.random_codes import RandomWords

_TWELVE = "data=twelve&rows=360&learner=linear&distance=euclidean&solver=joint&learn_code=false"


class _FixedThenLearned(StageExercise):
    parts = ("errors",)
    control = "learn_code"
    opens_solved = True
    choices = ("It falls by more than half", "It hardly changes", "It more than doubles")
    task = "Turn on **Learn the code**."

    @property
    def is_learned(self) -> bool:
        return self.has_stopped and self.playground.scene.settings.learn_code

    def errors(self) -> str:
        before, after = (self.error(step, held_out=True) for step in (self.opening.step, self.step))
        return f"stayed at {after}" if before == after else f"went from {before} to {after}"

    def demonstrate(self) -> None:
        self.session.change_settings({"learn_code": True})


class Short(_FixedThenLearned):
    title = "Twelve classes, two numbers"
    link = _TWELVE
    setting = (
        "A short code is cheap, because $f$ needs one output for each number in a word. These "
        "twelve words have two numbers each. They are fixed on a circle, in an order that suits "
        "the data, and a linear $f$ has been fitted to them. The hollow points were **held out** "
        "from that fit, to test it."
    )
    question = "Let the words move. What happens to the test error?"
    right_choice = 0
    formula = r"f(x) \in \mathbb{R}^l, \qquad l = 2 \ll k = 12"

    def finding(self) -> str:
        if not self.is_learned:
            return ""
        return (
            f"The test error {self.errors()}. On a circle a word has two neighbours, "
            "but these classes have up to four, and a linear $f$ cannot bend a grid into a ring. "
            "The learned words take the shape of the grid, so $f$ has almost nothing left to do."
        )


class Long(_FixedThenLearned):
    title = "Twelve classes, eleven numbers"
    link = f"{_TWELVE}&code=simplex&length=11"
    without = ("codeSpace",)
    setting = (
        "Here the same points have a long fixed code. It is a **simplex**, whose words are all "
        "equally far apart. Code space now has eleven dimensions, too many to draw."
    )
    question = "Let these words move too. What happens to the test error?"
    right_choice = 1
    formula = r"l \ge k - 1 \;\Rightarrow\; \text{any score differences}"

    def finding(self) -> str:
        if not self.is_learned:
            return ""
        return (
            f"It {self.errors()}. With one number fewer than there are classes, $f$ can give the "
            "classes any differences of scores that it likes, even with fixed words. Learning them "
            f"still lowers the cost, from {self.opening.step.objective.total:.0f} to "
            f"{self.step.objective.total:.0f}, but hardly changes the answers. Learning the code "
            "pays when the code is short."
        )


CHAPTER = Chapter("Short codes", "Short codes and many classes", (Short, Long, RandomWords))
