"""The Missing class page's scene, and its URL."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from polycode.arrays import Floats
from polycode.data.errors import DataError
from polycode.data.missing import MissingToy
from polycode.solver.graded import graded_preferences, membership
from polycode.solver.preferences import Preferences
from polycode.storage.link import Complaints, link_text, link_value, with_linked_words, words_link
from polycode.storage.options import ALLOWED, Between, Options, checked_value
from polycode.storage.scene import Scene

TEST_ROWS = 200
CENTRE_RANGE = Between(-2.0, 6.0)


@dataclass(frozen=True)
class Layout:
    title: str
    toy: MissingToy
    distance: str


LAYOUTS = {
    "square": Layout("Paper's Figure 2", MissingToy(), "dot"),
    # With dot scores, a word in the middle of the others could never win.
    "grid": Layout(
        "3 × 3 grid",
        MissingToy(tuple((x, y) for y in (3.0, 2.0, 1.0) for x in (1.0, 2.0, 3.0)), (0, 4, 5)),
        "euclidean",
    ),
}
_TOY = {"radius": Between(0.0, 2.5), "noise": Between(0.05, 0.6), "rows": Between(5, 100)}
_OWN: dict[str, Any] = {"layout": tuple(LAYOUTS), "rho": Between(0.01, 4.0)}
_SOLVING = ("seed", "learner", "C", "length", "distance", "solver", "width", "depth")


@dataclass(frozen=True, eq=False)
class MissingScene(Scene):
    """`rows` follow from the toy. Of the `options`, only those of the solver apply."""

    allowed: ClassVar = _OWN | _TOY | {name: ALLOWED[name] for name in _SOLVING}
    opens_solved: ClassVar = True

    layout: str = "square"
    toy: MissingToy = field(default_factory=MissingToy)
    rho: float = 0.5

    @classmethod
    def figure_2(cls) -> MissingScene:
        toy = MissingToy()
        return cls(Options(learner="linear"), toy.draw(0, TEST_ROWS), toy=toy)

    def value(self, name: str) -> Any:
        return getattr(self if name in _OWN else self.toy if name in _TOY else self.options, name)

    def changed(self, values: Mapping[str, Any]) -> MissingScene:
        scene = replace(self, words=None, pins=())
        for name, given in values.items():
            value = checked_value(name, given, self.allowed[name], type(self.value(name)))
            if name == "layout":
                layout = LAYOUTS[value]
                toy = replace(scene.toy, centres=layout.toy.centres, missing=layout.toy.missing)
                options = scene.options.changed({"distance": layout.distance})
                scene = replace(scene, layout=value, toy=toy, options=options)
            elif name in _OWN:
                scene = replace(scene, **{name: value})
            elif name in _TOY:
                scene = replace(scene, toy=replace(scene.toy, **{name: value}))
            else:
                scene = replace(scene, options=scene.options.changed({name: value}))
        return scene._with_toy(scene.toy)

    def with_centres(self, centres: list[list[Any]]) -> MissingScene:
        k = len(self.toy.centres)
        if [len(centre) for centre in centres] != [2] * k:
            raise DataError(f"This layout needs {k} centres of two numbers each.")
        checked = tuple(
            tuple(checked_value("centres", value, CENTRE_RANGE, float) for value in centre)
            for centre in centres
        )
        return self._with_toy(replace(self.toy, centres=checked))

    def with_missing(self, missing: list[Any]) -> MissingScene:
        classes = range(len(self.toy.centres))
        if any(label not in classes for label in missing):
            raise DataError(f"Missing classes must be numbers from 0 to {classes[-1]}.")
        if len(classes) - len(set(missing)) < 2:
            raise DataError("At least two classes must keep their training rows.")
        return self._with_toy(replace(self.toy, missing=tuple(c for c in classes if c in missing)))

    def without_grades(self) -> MissingScene:
        """The same rows, each with its own label and nothing more."""
        return replace(self, toy=replace(self.toy, radius=0.0), words=None, pins=())

    def grades(self) -> Floats:
        training = self.rows.keeping(~self.rows.held_out)
        return self.toy.grades(training.X, training.labels)

    def membership(self) -> Floats:
        return membership(self.grades())

    def preferences(self) -> Preferences:
        grades = self.grades()
        return graded_preferences(grades, np.full(len(grades), self.options.C), self.rho)

    def ranker_settings(self, learner: str) -> dict[str, Any]:
        """What `PolycodeRanker` needs to pose this scene's problem, with any of the learners."""
        options = self.options.changed({"learner": learner})
        return {
            "C": options.C,
            "rho": self.rho,
            "code_length": options.length,
            "distance": options.distance,
            "learner": replace(self, options=options).learner(),
        }

    def summary(self) -> str:
        names = ("radius", "noise", "rows", "seed", "learner", "C", "rho", "length", "distance")
        return ", ".join(f"{name}: {self.value(name)}" for name in names)

    def link(self) -> dict[str, str]:
        first = MissingScene.figure_2()
        usual = first.changed({"layout": self.layout})
        link = {
            name: link_text(self.value(name))
            for name in self.allowed
            if self.value(name) != (first if name == "layout" else usual).value(name)
        }
        if self.toy.centres != usual.toy.centres:
            link["centres"] = "_".join(
                repr(value) for centre in self.toy.centres for value in centre
            )
        if self.toy.missing != usual.toy.missing:
            link["missing"] = "_".join(map(str, self.toy.missing)) or "none"
        return link | words_link(self)

    def _with_toy(self, toy: MissingToy) -> MissingScene:
        rows = toy.draw(self.options.seed, TEST_ROWS)
        return replace(self, toy=toy, rows=rows, words=None, pins=())


def read_missing_link(link: Mapping[str, str]) -> tuple[MissingScene, list[str]]:
    """Return the scene, and a complaint for each parameter that had to be ignored."""
    scene, complaints = MissingScene.figure_2(), Complaints()
    for name in scene.allowed:
        if name in link:
            with complaints.collecting():
                scene = scene.changed({name: link_value(link[name])})
    if "centres" in link:
        numbers = [link_value(part) for part in link["centres"].split("_")]
        with complaints.collecting():
            scene = scene.with_centres([numbers[i : i + 2] for i in range(0, len(numbers), 2)])
    if "missing" in link:
        parts = [] if link["missing"] == "none" else link["missing"].split("_")
        with complaints.collecting():
            scene = scene.with_missing([link_value(part) for part in parts])
    return with_linked_words(scene, link, complaints), complaints
