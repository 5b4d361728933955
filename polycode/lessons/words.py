"""Lesson 1: classes as code words."""

from __future__ import annotations

from polycode.data.errors import counted
from polycode.lessons.exercise import BitsExercise, Chapter


class OneAgainstTheRest(BitsExercise):
    title = "One against the rest"
    design = ("one-vs-rest", 8)
    setting = (
        "Each of eight learners answers one question: “Is it my class?” The answers that a class "
        "should get are its **code word**, which is a row of this table. The class whose word is "
        "nearest to the answers wins."
    )
    question = "The true class is A, and just one learner gets it wrong. What happens?"
    choices = ("A still wins", "A ties with another class", "Another class wins outright")
    right_choice = 1
    task = "Click any bit of **Received** to make that learner wrong."
    formula = r"\hat y = \arg\min_c \; d\big(t_c,\, f(x)\big)"

    def finding(self) -> str:
        if len(self.transmission.flipped) != 1:
            return ""
        tied = len(self.transmission.nearest)
        return (
            f"After one wrong answer, {tied} words are equally near. Any two of these words differ "
            f"in only {self.inspected.measures.smallest_hamming} bits, so one slip gets half "
            "way to another word. Still, the idea is general. Turn the input $x$ into a list of "
            "numbers $f(x)$, and answer with the class $c$ whose word $t_c$ is nearest."
        )


class CorrectingErrors(BitsExercise):
    title = "A code that corrects errors"
    design = ("hadamard", 8)
    setting = (
        "Here are the same eight classes, with one learner fewer. Each learner now tells four "
        "classes from the other four."
    )
    question = "How many wrong answers does this shorter code always survive?"
    choices = ("None: it has fewer learners", "One", "Three")
    right_choice = 1
    task = "Flip bits of **Received**, one at a time, until A no longer wins alone."
    formula = r"\text{errors corrected} = \left\lfloor \tfrac{d - 1}{2} \right\rfloor"

    def finding(self) -> str:
        measures, count = self.inspected.measures, len(self.transmission.flipped)
        # Bits that are flipped after the first tie are not what it took.
        if self.transmission.is_decoded or count > (measures.errors_corrected or 0) + 1:
            return ""
        return (
            f"It took {counted(count, 'wrong bit')} before A no longer "
            f"won alone. These words differ in $d = {measures.smallest_hamming}$ bits, so with up "
            f"to {counted(measures.errors_corrected or 0, 'wrong bit')} the true word is still "
            "the nearest. What protects a class is the distance between words, not their length. "
            "From here on, words and answers can hold any numbers, and not only +1 and −1."
        )


CHAPTER = Chapter("Code words", "Classes as code words", (OneAgainstTheRest, CorrectingErrors))
