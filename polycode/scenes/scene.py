"""A scene: everything that a run on the stage starts from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from polycode.arrays import Floats, frozen
from polycode.codes.designs import DESIGNS
from polycode.data.errors import DataError, counted
from polycode.datasets.labelled_rows import LabelledRows
from polycode.datasets.samples import SAMPLES
from polycode.estimators.fitting.training_set import GradedSet, LabelledSet, TrainingSet
from polycode.learners import LEARNERS, RBF, Learner, Trees
from polycode.scenes.settings import DISTANCE_TITLES, LEARNER_TITLES, SETTINGS, SceneSettings
from polycode.scenes.sources import DataSource
from polycode.solver.model import Model
from polycode.solver.problem import Problem, Settings

MAX_COORDINATE = 1000
# About the size at which learned words end, so that the view can hold still.
_RADIUS = 2.0
# The more places there are to choose from for each word, the more evenly the words lie.
_PLACES_PER_WORD = 8


@dataclass(frozen=True, eq=False)
class Scene:
    """Its `source` gives the rows, and its `task` says what is to be learned from them.

    `words`, if given, replace the starting code. `edited` rows no longer follow the settings. A run
    starts from the `fitted` model, if there is one, until the rows or the settings change.
    """

    settings: SceneSettings
    rows: LabelledRows
    words: Floats | None = None
    pins: tuple[int, ...] = ()
    edited: bool = False
    fitted: Model | None = None

    @classmethod
    def preset(cls, settings: SceneSettings) -> Scene:
        return cls(settings, settings.draw_rows()).with_possible_length()

    @property
    def source(self) -> DataSource:
        return self.settings.source

    @property
    def can_learn(self) -> bool:
        return len(np.unique(self.rows.labels[~self.rows.held_out])) > 1

    @property
    def is_as_fitted(self) -> bool:
        """Then its first step is worth seeing, and solving on would replace the user's model."""
        return self.fitted is not None and self.words is None

    @property
    def opens_learned(self) -> bool:
        """Whether its point is the code, so that it opens with f learned for the starting words."""
        is_about_words = self.words is not None or self.settings.code == "scrambled"
        return (is_about_words or self.settings.data in SAMPLES) and not self.is_as_fitted

    @property
    def is_renamed(self) -> bool:
        return not self.edited and self.rows.class_names != self.settings.class_names()

    @cached_property
    def task(self) -> TrainingSet:
        """The training rows, each with one label or with a grade for every class."""
        rows = self.rows.keeping(~self.rows.held_out)
        if rows.grades is None:
            return LabelledSet.of(rows.X, rows.labels, rows.n_classes)
        weights, copies = np.ones(len(rows.X)), np.ones(len(rows.X), dtype=int)
        return GradedSet(rows.X, rows.grades, weights, copies, self.settings.rho)

    def changed(self, values: Mapping[str, Any]) -> Scene:
        """Apply controls. Placed words and painted rows stay unless a control replaces them."""
        settings = self.settings.changed(values)
        affected = {SETTINGS[name].affects for name in values}
        scene = replace(self, settings=settings, fitted=None)
        if "rows" in affected or ("seed" in values and not self.edited):
            scene = Scene.preset(settings)
            if not values.keys() & {"data", "classes"} and scene.rows.styles == self.rows.styles:
                scene = replace(scene, words=self.words, pins=self.pins)
                scene = scene.with_names(self.rows.class_names)
        if "code" in affected or self.source.opens_solved:
            scene = replace(scene, words=None, pins=())
        return scene.with_possible_length()

    def with_rows(self, rows: LabelledRows) -> Scene:
        """After an edit. Placed words and pins stay with their classes, known by their styles."""
        scene = replace(self, rows=rows, edited=True, fitted=None)
        if rows.styles == self.rows.styles:
            return scene
        if self.words is None and not self.pins:
            return scene.with_possible_length()
        old = dict(zip(self.rows.styles, self.start().code, strict=True))
        kept = np.array([old[style] for style in rows.styles if style in old])
        words = [old[style] if style in old else _word_apart_from(kept) for style in rows.styles]
        pinned = {self.rows.styles[pin] for pin in self.pins}
        pins = [label for label, style in enumerate(rows.styles) if style in pinned]
        return scene.with_words(words).with_pins(pins)

    def with_possible_length(self) -> Self:
        """Move the code length to the nearest that the starting code can have."""
        length = self.settings.length
        if self.words is not None or self.fitted is not None:
            length = self.start().code.shape[1]
        elif design := DESIGNS.get(self.settings.code):
            possible = design.lengths(self.rows.n_classes)
            length = length if length in possible else possible[0]
        return replace(self, settings=self.settings.changed({"length": length}))

    def with_words(self, words: ArrayLike) -> Self:
        shape = (self.rows.n_classes, self.settings.length)
        try:
            placed = frozen(words)
        except (TypeError, ValueError, OverflowError):
            placed = np.zeros(0)
        if placed.shape != shape or not np.all(np.abs(placed) <= MAX_COORDINATE):
            raise DataError(
                f"The code must be {shape[0]} words of {shape[1]} numbers, "
                f"each within ±{MAX_COORDINATE}."
            )
        return replace(self, words=placed)

    def with_names(self, names: Sequence[str]) -> Self:
        if len(names) != self.rows.n_classes:
            raise DataError(f"There must be {self.rows.n_classes} names, one for each class.")
        return replace(self, rows=replace(self.rows, class_names=tuple(names)))

    def with_pins(self, pins: object) -> Self:
        classes = range(self.rows.n_classes)
        if not isinstance(pins, list | tuple) or any(pin not in classes for pin in pins):
            raise DataError(f"Pins must be class numbers from 0 to {classes[-1]}.")
        return replace(self, pins=tuple(label for label in classes if label in pins))

    def scrambled(self, rng: np.random.Generator) -> Self:
        """With new words for all classes that are not pinned."""
        words = _scrambled_words(self, rng)
        if pins := [*self.pins]:
            words[pins] = self.start().code[pins]
        return replace(self, fitted=None).with_words(words)

    def learner(self) -> Learner:
        settings = self.settings
        learners = {**LEARNERS, "rbf": RBF(settings.width), "trees": Trees(settings.depth)}
        return learners[settings.learner]

    def start(self) -> Model:
        settings, code, task = self.settings, self.words, self.task
        if self.fitted is not None:
            return self.fitted if code is None else self.fitted.with_code(code)
        if code is None and settings.code == "scrambled":
            code = _scrambled_words(self, np.random.default_rng(settings.seed))
        elif code is None:
            if len(task.X) == 0:
                # A code is laid out from rows, so a blank canvas borrows one at the origin.
                origin = np.zeros((1, task.X.shape[1]))
                task = LabelledSet.of(origin, np.zeros(1, dtype=int), self.rows.n_classes)
            code = task.starting_code(
                settings.code, settings.length, settings.seed, settings.distance
            )
        return Model.start(code, float(settings.norm), settings.distance)

    def problem(self) -> Problem:
        return self.task.problem(self.settings.C, self.learner(), self.settings.seed)

    def solver_settings(self) -> Settings:
        return Settings(self.settings.learn_code, self.pins, self.settings.rescale)

    def summary(self) -> str:
        """The data and the model, for the head of an exported page."""
        settings, rows = self.settings, self.rows
        origin = "" if self.edited else f" ({self.source.title.removesuffix(' (real)')})"
        scores = DISTANCE_TITLES[settings.distance].lower().replace("euclid", "Euclid")
        return (
            f"The model learns {rows.n_classes} classes from "
            f"{counted(int(np.sum(~rows.held_out)), 'point')}{origin}. Its learner is "
            f"“{LEARNER_TITLES[settings.learner]}”, its code has length {settings.length}, it "
            f"scores by the {scores}, and its penalty for errors is {settings.C:g}."
        )


def _word_apart_from(words: Floats) -> Floats:
    """A place for a new word, about as far out as the others and as far from them as can be."""
    directions = np.random.default_rng(0).standard_normal((500, words.shape[1]))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    radius = np.linalg.norm(words, axis=1).mean() or 1.0
    # A line has only two directions, so there the length must vary.
    lengths = np.linspace(0, 1.5, 500)[:, None] if words.shape[1] == 1 else 1.0
    places = np.clip(radius * lengths * directions, -MAX_COORDINATE, MAX_COORDINATE).round(3)
    return places[np.linalg.norm(places[:, None] - words, axis=2).min(axis=1).argmax()]


def _scrambled_words(scene: Scene, rng: np.random.Generator) -> Floats:
    """A start that knows nothing of the classes. They lie apart, so that each can be picked up."""
    rows, length = scene.rows, scene.settings.length
    places = rng.standard_normal((_PLACES_PER_WORD * rows.n_classes, length))
    places /= np.linalg.norm(places, axis=1, keepdims=True)
    # With dot scores, a word that lies among the others could never win.
    if scene.settings.distance != "dot" or length == 1:
        places *= _RADIUS * rng.random((len(places), 1)) ** (1 / length)
    words = places[:1]
    while len(words) < rows.n_classes:
        room = np.linalg.norm(places[:, None] - words, axis=2).min(axis=1)
        words = np.vstack([words, places[room.argmax()]])
    return _upright(rng.permutation(words), rows).round(3)


def _upright(words: Floats, rows: LabelledRows) -> Floats:
    """Turn the code as a whole, so that the shape that it learns tends to stand as the data do.

    That changes no distance between words, and with q = 2 no cost and no error.
    """
    training = rows.keeping(~rows.held_out)
    if training.X.shape[1] != words.shape[1] or len(training.X) == 0:
        return words
    centred = training.X - training.X.mean(axis=0)
    left, _, right = np.linalg.svd(words[training.labels].T @ centred)
    return words @ left @ right
