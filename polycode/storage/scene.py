"""A scene: everything that a Playground run starts from."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from polycode.arrays import Floats, frozen
from polycode.codes.designs import DESIGNS
from polycode.codes.start import starting_code
from polycode.data.dataset import DataError, LabelledRows
from polycode.data.samples import load_sample
from polycode.data.toys import TOYS, make_toy
from polycode.learners import LEARNERS, RBF, Trees
from polycode.solver.model import Model
from polycode.solver.preferences import multiclass_preferences
from polycode.solver.problem import Problem, Settings
from polycode.storage.options import Options

MAX_COORDINATE = 1000


@dataclass(frozen=True, eq=False)
class Scene:
    """`words`, if given, replace the starting code. `edited` rows no longer follow the options."""

    options: Options
    rows: LabelledRows
    words: Floats | None = None
    pins: tuple[int, ...] = ()
    edited: bool = False

    @classmethod
    def preset(cls, options: Options) -> Scene:
        if options.data in TOYS:
            rows = make_toy(
                options.data, options.rows, options.classes, options.noise, options.seed
            )
        else:
            rows = load_sample(options.data, options.seed)
        return cls(options, rows).with_possible_length()

    def with_possible_length(self) -> Scene:
        """Move the code length to the nearest that the starting code can have."""
        length = self.options.length
        if self.words is not None:
            length = self.words.shape[1]
        elif design := DESIGNS.get(self.options.code):
            least = design.least_length(self.rows.n_classes)
            length = max(length, least) if design.may_be_longer else least
        return replace(self, options=self.options.changed({"length": length}))

    def with_words(self, words: ArrayLike) -> Scene:
        shape = (self.rows.n_classes, self.options.length)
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

    def with_pins(self, pins: object) -> Scene:
        classes = range(self.rows.n_classes)
        if not isinstance(pins, list | tuple) or any(pin not in classes for pin in pins):
            raise DataError(f"Pins must be class numbers from 0 to {classes[-1]}.")
        return replace(self, pins=tuple(label for label in classes if label in pins))

    def start(self) -> Model:
        options, code = self.options, self.words
        if code is None:
            X, labels = self.rows.X[~self.rows.held_out], self.rows.labels[~self.rows.held_out]
            if len(X) == 0:
                X, labels = np.zeros((1, self.rows.X.shape[1])), np.zeros(1, dtype=int)
            grades = np.eye(self.rows.n_classes)[labels]
            code = starting_code(
                options.code, options.length, X, grades, np.ones(len(X)), options.seed
            )
        return Model.start(code, float(options.norm), options.distance)

    def problem(self) -> Problem:
        options, training = self.options, self.rows.keeping(~self.rows.held_out)
        weights = np.ones(len(training.X))
        preferences = multiclass_preferences(
            training.labels, training.n_classes, options.C * weights
        )
        learners = {**LEARNERS, "rbf": RBF(options.width), "trees": Trees(options.depth)}
        return Problem(training.X, preferences, learners[options.learner], weights, options.seed)

    def settings(self) -> Settings:
        return Settings(self.options.learn_code, self.pins, self.options.rescale)
