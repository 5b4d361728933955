"""Lesson 8: whether a learned code shows how the classes relate."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import pdist

from polycode.arrays import Floats
from polycode.datasets.vowel_chart import VOWEL_CHART
from polycode.lessons.exercise import Chapter, StageExercise
from polycode.scenes.link import read_link
from polycode.scenes.scene import Scene

_RANDOM = "data=vowel&code=random&solver=joint"


def _agreement(words: Floats, others: Floats) -> float:
    return float(np.corrcoef(pdist(words), pdist(others))[0, 1])


class _Vowels(StageExercise):
    """Each has the name and the colour that it has in lesson 6."""

    def _scene_of(self, link: dict[str, str]) -> Scene:
        scene = read_link(link)[0]
        names = tuple(VOWEL_CHART[name][0] for name in scene.rows.class_names)
        rows = replace(scene.rows, class_names=names, styles=tuple(map(sorted(names).index, names)))
        return replace(scene, rows=rows)

    def chart(self) -> Floats:
        places = {word: (back, opening) for word, back, opening, *_ in VOWEL_CHART.values()}
        return np.array([places[name] for name in self.playground.scene.rows.class_names])


class RandomStart(_Vowels):
    title = "A flexible embedding bends to any code"
    link = f"{_RANDOM}&distance=dot&width=0.25"
    parts = ("play", "run", "curve", "errors", "story")
    without = ("inputSpace", "warnings")
    setting = (
        "These are eleven English vowels, spoken in words such as “heed”, “had” and “hoard”. "
        "Their code words start at random. In lesson 4, a linear $f$ pulled the words into the "
        "pattern of the classes. Here $f$ is made of narrow bumps, which can follow almost any "
        "shape."
    )
    question = "Both the words and $f$ are learned. What will the words' pattern show in the end?"
    choices = ("Which vowels sound alike", "Mostly where they started")
    right_choice = 1
    task = "Press **Play**, and watch the words."
    formula = r"\text{a low } J \;\not\Rightarrow\; \text{similar classes have close words}"

    def finding(self) -> str:
        if not self.has_stopped:
            return ""
        start, end = self.opening.step.model.code, self.step.model.code
        return (
            f"The model gets {self.error(self.step)} of its training points wrong. The test error "
            f"is {self.error(self.step, held_out=True)}, because those points come from speakers "
            "that it has never heard. The words changed in "
            "length, but their distances still largely follow the random start, with a "
            f"correlation of {_agreement(end, start):.2f}. With the vowels' real likeness, the "
            f"correlation is only {_agreement(end, self.chart()):z.2f}. A flexible $f$ can carry "
            "each class to wherever its word is, so the words have little reason to change "
            "places. A learned code is not by itself a map of the classes."
        )


class VowelChart(_Vowels):
    title = "The vowels fall into their chart"
    link = f"{_RANDOM}&distance=euclidean&width=0.4&learn_code=false"
    parts = ("errors",)
    without = ("inputSpace", "warnings")
    control = "code"
    opens_solved = True
    setting = (
        "To see how classes relate, ask the data directly. The **map** measures how near each "
        "class's points lie to those of every other class, and lays the words out to match. It is "
        "told nothing about speech. Phoneticians have their own chart of vowels, by where the "
        "tongue is in the mouth."
    )
    question = "How much of the phoneticians' chart can the map find, from the sounds alone?"
    choices = ("None of it", "Only the closest pairs", "Most of its shape")
    right_choice = 2
    task = "Set **Starting code** to “Map of the classes”."
    formula = r"\min_T \sum_{a < b} \big(\lVert t_a - t_b \rVert - d_{ab}\big)^2"

    def finding(self) -> str:
        if self.playground.scene.settings.code != "map" or not self.has_stopped:
            return ""
        before, after = (
            _agreement(s.model.code, self.chart()) for s in (self.opening.step, self.step)
        )
        return (
            "The correlation between the words' distances and those on the chart rose from "
            f"{before:z.2f} to {after:.2f}. Follow the rim. It runs through the front vowels of "
            "“heed”, “head” and “had”, and returns by the back vowels of "
            "“hard”, “hoard” and “who'd”. The places on the chart are "
            "model-labelled. The map is our addition to the paper, and Your data draws one for "
            "any table."
        )

    def demonstrate(self) -> None:
        self.session.change_settings({"code": "map"})


CHAPTER = Chapter("Relations", "Does a code show how classes relate?", (RandomStart, VowelChart))
