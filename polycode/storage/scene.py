"""A scene: everything that a Playground run starts from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from polycode.arrays import Floats, frozen
from polycode.codes.designs import DESIGNS
from polycode.codes.start import starting_code
from polycode.data.errors import DataError
from polycode.data.labelled_rows import LabelledRows
from polycode.data.samples import SAMPLES, load_sample
from polycode.data.toys import TOYS, make_toy
from polycode.learners import LEARNERS, RBF, Learner, Trees
from polycode.solver.model import Model
from polycode.solver.preferences import Preferences, multiclass_preferences
from polycode.solver.problem import Problem, Settings
from polycode.storage.options import ALLOWED, Between, Options

MAX_COORDINATE = 1000
_DATA_OPTIONS = {"data", "rows", "classes", "noise"}
_CODE_OPTIONS = {"code", "length"}


@dataclass(frozen=True, eq=False)
class Scene:
    """`words`, if given, replace the starting code. `edited` rows no longer follow the options.

    A run starts from the `fitted` model, if there is one, until the rows or the options change.
    """

    allowed: ClassVar[Mapping[str, Between | Sequence[Any]]] = ALLOWED
    opens_solved: ClassVar[bool] = False

    options: Options
    rows: LabelledRows
    words: Floats | None = None
    pins: tuple[int, ...] = ()
    edited: bool = False
    fitted: Model | None = None

    @classmethod
    def preset(cls, options: Options) -> Scene:
        if options.data not in SAMPLES:
            # A link cannot carry a user's own rows, so it starts with none.
            toy = options.data if options.data in TOYS else "blank"
            rows = make_toy(toy, options.rows, options.classes, options.noise, options.seed)
        else:
            rows = load_sample(options.data, options.seed)
        return cls(options, rows).with_possible_length()

    def value(self, name: str) -> Any:
        return getattr(self.options, name)

    def changed(self, values: Mapping[str, Any]) -> Scene:
        """Apply controls. Placed words and painted rows stay unless a control replaces them."""
        options = self.options.changed(values)
        if "data" in values:
            options = self.options.with_data(options.data).changed(values)
        scene = replace(self, options=options, fitted=None)
        if values.keys() & _DATA_OPTIONS or ("seed" in values and not self.edited):
            scene = Scene.preset(options)
            if not values.keys() & {"data", "classes"} and scene.rows.styles == self.rows.styles:
                scene = replace(scene, words=self.words, pins=self.pins)
        if values.keys() & _CODE_OPTIONS:
            scene = replace(scene, words=None, pins=())
        return scene.with_possible_length()

    def with_possible_length(self) -> Self:
        """Move the code length to the nearest that the starting code can have."""
        length = self.options.length
        if self.words is not None:
            length = self.words.shape[1]
        elif design := DESIGNS.get(self.options.code):
            possible = design.lengths(self.rows.n_classes)
            length = length if length in possible else possible[0]
        return replace(self, options=self.options.changed({"length": length}))

    def with_words(self, words: ArrayLike) -> Self:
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

    def with_pins(self, pins: object) -> Self:
        classes = range(self.rows.n_classes)
        if not isinstance(pins, list | tuple) or any(pin not in classes for pin in pins):
            raise DataError(f"Pins must be class numbers from 0 to {classes[-1]}.")
        return replace(self, pins=tuple(label for label in classes if label in pins))

    def membership(self) -> Floats:
        """How much each training row belongs to each class."""
        return np.eye(self.rows.n_classes)[self.rows.labels[~self.rows.held_out]]

    def preferences(self) -> Preferences:
        labels = self.rows.labels[~self.rows.held_out]
        cost = np.full(len(labels), self.options.C)
        return multiclass_preferences(labels, self.rows.n_classes, cost)

    def learner(self) -> Learner:
        options = self.options
        learners = {**LEARNERS, "rbf": RBF(options.width), "trees": Trees(options.depth)}
        return learners[options.learner]

    def start(self) -> Model:
        options, code = self.options, self.words
        if self.fitted is not None:
            return self.fitted if code is None else self.fitted.with_code(code)
        if code is None:
            X, grades = self.rows.X[~self.rows.held_out], self.membership()
            if len(X) == 0:
                X, grades = np.zeros((1, X.shape[1])), np.eye(1, self.rows.n_classes)
            code = starting_code(
                options.code, options.length, X, grades, np.ones(len(X)), options.seed
            )
        return Model.start(code, float(options.norm), options.distance)

    def problem(self) -> Problem:
        X = self.rows.X[~self.rows.held_out]
        return Problem(X, self.preferences(), self.learner(), np.ones(len(X)), self.options.seed)

    def summary(self) -> str:
        names = ("data", "seed", "learner", "C", "length", "distance", "norm")
        return ", ".join(f"{name}: {self.value(name)}" for name in names)

    def settings(self) -> Settings:
        return Settings(self.options.learn_code, self.pins, self.options.rescale)
