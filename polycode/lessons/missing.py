"""Lesson 6: a class with no examples."""

from __future__ import annotations

import numpy as np

from polycode.evaluation.reports.claims import Claims
from polycode.lessons.exercise import TIE, Chapter, StageExercise, VowelExercise, percent, price_of
from polycode.scenes.link import read_link
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2
from polycode.solver.steps import Step

# The radii that count as “about 1”.
_LEAST, _MOST = 0.9, 1.1


class NoExamples(StageExercise):
    title = "The paper's Figure 2"
    link = "radius=0"
    parts = ("errors",)
    without = ("warnings",)
    control = "radius"
    opens_solved = True
    setting = (
        "Class A, at the upper left, has no training points, so it wins no region. Now let each "
        "point give **grades**: 2 to its own class, and 1 to any class whose centre is near. A "
        "class with a grade should beat those without one, and grade 2 should beat grade 1."
    )
    question = "No point ever ranks A first. How many of A's hidden test points can it win?"
    choices = ("Still none", "About a quarter, as by chance", "Most of them")
    right_choice = 2
    task = "Widen the radius to about **1**."
    formula = r"(t_\text{better} - t_\text{worse}) \cdot f \ge \text{margin} - \xi"

    def _scene_of(self, link: dict[str, str]) -> Scene:
        return read_link(link, FIGURE_2)[0]

    def finding(self) -> str:
        scene = self.playground.scene
        if not (self.has_stopped and _LEAST <= scene.settings.radius <= _MOST):
            return ""
        grades = scene.task.targets
        return (
            f"A now wins {percent(self._recall(self.step))} of its test points, against "
            f"{percent(self._recall(self.opening.step))} before. {self._price()} Of the "
            f"{len(grades)} training points, {np.count_nonzero(grades[:, 0])} put A second, which "
            "places its word between those of its neighbours B and C. A linear $f$ carries on past "
            "the training points, and so reaches A's corner. The grades were made from A's centre, "
            "so the model was told something about A, though it was never shown one of its points."
        )

    def advice(self) -> str:
        radius, grades = self.playground.scene.settings.radius, self.playground.scene.task.targets
        if not self.has_stopped or radius == 0:
            return ""
        return (
            f"At a radius of {radius:g}, A is near to {np.count_nonzero(grades[:, 0])} of the "
            f"{len(grades)} training points, and it wins {percent(self._recall(self.step))} of "
            f"its test points. {self._price()} "
            f"{'Widen' if radius < 1 else 'Narrow'} the radius to about 1."
        )

    def _recall(self, step: Step) -> float:
        rows = self.playground.scene.rows
        own = self.margins(step, held_out=True)[rows.labels[rows.held_out] == 0]
        return float(np.mean(own > TIE))

    def _price(self) -> str:
        rows = self.playground.scene.rows
        test, names = rows.keeping(rows.held_out), np.array(rows.class_names)
        answers = names[self.step.model.scores(test.X).argmax(axis=1)]
        return price_of(Claims.of(names[0], answers, names[test.labels], np.arange(len(answers))))

    def demonstrate(self) -> None:
        self.session.change_settings({"radius": 1.0})


class UnheardVowel(VowelExercise):
    title = "A vowel that it has never heard"
    hidden = "hood"
    setting = (
        "This model has learned ten English vowels from eight speakers. It has never heard the "
        "vowel of “hood”, and that word is in the wrong place for now. The small markers come from "
        "seven other speakers. Phoneticians say that “hood” lies between “who'd”, “hoard” and "
        "“heard”."
    )
    question = "With its word in the right place, how much of “hood” will the model recognise?"
    choices = ("None, without examples", "About a tenth, as by chance", "More than half")
    right_choice = 2
    task = "Drag the ringed word to where it belongs, **among those three**."
    formula = r"t_\text{new} = \sum_c a_c\, t_c"

    def __init__(self) -> None:
        super().__init__()
        self._described = self.session.result
        self.session.move(self._among("hid", "head", "had"))
        self._opening = self.session.result

    def _among(self, *names: str) -> tuple[float, float]:
        result = self._described
        x, y = result.chart.words[[*map(result.names.index, names)]].mean(axis=0).tolist()
        return x, y

    def finding(self) -> str:
        result = self.session.result
        if result.recall.missing <= 0.5:
            return ""
        return (
            f"“Hood” now wins {percent(result.recall.missing)} of its test rows, against "
            f"{percent(self._opening.recall.missing)} before. Its word is a mixture of its "
            "neighbours' words, and $f$ was not fitted again. This has a price: the other vowels' "
            f"recall falls from {percent(result.seen_recall_alone)} to "
            f"{percent(result.recall.seen)}. {price_of(result.claims())} A table of attributes can "
            "do the placing too, as the page Your data shows. Describing classes is our addition "
            "to the paper."
        )

    def advice(self) -> str:
        result = self.session.result
        if result is self._opening:
            return ""
        return (
            f"From there, “hood” wins {percent(result.recall.missing)} of its test rows. "
            f"{price_of(result.claims())} Look for the markers of its own colour and shape."
        )

    def demonstrate(self) -> None:
        self.session.move(self._among("who'd", "hoard", "heard"))


CHAPTER = Chapter("No examples", "A class with no examples", (NoExamples, UnheardVowel))
