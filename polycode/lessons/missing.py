"""Lesson 6: a class with no examples."""

from __future__ import annotations

import numpy as np

from polycode.lessons.exercise import TIE, Lesson, StageExercise, percent
from polycode.scenes.link import read_link
from polycode.scenes.settings import FIGURE_2
from polycode.solver.steps import Step
from polycode.stage.missing_session import MissingSession

_MOST = 2 / 3


class NoExamples(StageExercise):
    title = "The paper's Figure 2"
    link = "radius=0"
    parts = ("errors",)
    without = ("ungradedSpace", "warnings")
    control = "radius"
    opens_solved = True
    setting = (
        "Class A, at the upper left, has no training rows, so it wins no region. Now give rows "
        "**grades**: 2 for their own class, and 1 for any class whose centre is near. Every graded "
        "class should beat the ungraded ones, and grade 2 should beat grade 1."
    )
    question = "No row ever ranks A first. How many of its unseen test rows can it win?"
    choices = ("Still none", "About a quarter, as by chance", "Most of them")
    answer = 2
    task = "Widen the radius to about **1**."
    formula = r"(t_\text{better} - t_\text{worse}) \cdot f \ge \text{margin} - \xi"

    def _session(self, link: dict[str, str]) -> MissingSession:
        return MissingSession(read_link(link, FIGURE_2)[0])

    def finding(self) -> str:
        scene = self.playground.scene
        if not (self.has_stopped and self._recall(self.step) > _MOST):
            return ""
        grades = scene.task.targets
        return (
            f"A now wins {percent(self._recall(self.step))} of its test rows, against "
            f"{percent(self._recall(self.opening.step))} before. {np.count_nonzero(grades[:, 0])} "
            f"of the {len(grades)} rows put A second, which places its word between those of its "
            "neighbours B and C. A linear f carries on past the training rows, and takes A's "
            "corner there. The grades were made from A's centre, so the model was told something "
            "about A, though never shown a row."
        )

    def advice(self) -> str:
        radius = self.playground.scene.settings.radius
        if not self.has_stopped or radius == 0:
            return ""
        too = "few" if radius < 1 else "many"
        return f"At {radius:g}, too {too} rows are near A to say where it is."

    def _recall(self, step: Step) -> float:
        rows = self.playground.scene.rows
        own = self.margins(step, held_out=True)[rows.labels[rows.held_out] == 0]
        return float(np.mean(own > TIE))

    def demonstrate(self) -> None:
        self.session.change_settings({"radius": 1.0})


LESSON = Lesson("No examples", "A class with no examples", (NoExamples,))
