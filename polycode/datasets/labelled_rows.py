"""An immutable table of labelled rows, some held out from training."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from polycode.arrays import Bools, Floats, Ints, frozen
from polycode.data.errors import DataError
from polycode.names import letter_name
from polycode.splitting.splitter import Splitter

MAX_SCENE_ROWS = 10_000
MAX_SCENE_CLASSES = 26
MAX_NAME_LENGTH = 40
HELD_OUT_EVERY = 4


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """`labels` index `class_names`. `styles` gives each class its lasting colour and marker.

    `grades`, (m, k), say how relevant each class is to each row. With them, a label is the best.
    `canvas` has the two corners of the picture, if painting must leave it where it is.
    """

    X: Floats
    labels: Ints
    held_out: Bools
    feature_names: tuple[str, ...]
    class_names: tuple[str, ...]
    styles: tuple[int, ...]
    grades: Floats | None = None
    canvas: Floats | None = None

    def __post_init__(self) -> None:
        for name, dtype in (("X", float), ("labels", np.intp), ("held_out", bool)):
            object.__setattr__(self, name, frozen(getattr(self, name), dtype))
        if len(self.X) > MAX_SCENE_ROWS:
            raise DataError(f"A scene holds at most {MAX_SCENE_ROWS:,} rows.")
        if not 2 <= len(self.class_names) <= MAX_SCENE_CLASSES:
            raise DataError(f"A scene needs from 2 to {MAX_SCENE_CLASSES} classes.")
        for place, name in enumerate(self.class_names):
            if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
                raise DataError(f"A class name needs 1 to {MAX_NAME_LENGTH} printable characters.")
            if name in self.class_names[:place]:
                raise DataError(f"There is already a class called “{name}”.")

    @classmethod
    def split(
        cls,
        X: Floats,
        labels: Ints,
        feature_names: Sequence[str],
        class_names: Sequence[str],
        rng: np.random.Generator,
    ) -> LabelledRows:
        """Hold out a random quarter of each class."""
        order = rng.permutation(len(X))
        held_out = np.empty(len(X), dtype=bool)
        held_out[order] = every_fourth(labels[order])
        styles = tuple(range(len(class_names)))
        return cls(X, labels, held_out, tuple(feature_names), tuple(class_names), styles)

    @property
    def n_classes(self) -> int:
        return len(self.class_names)

    @property
    def can_be_painted(self) -> bool:
        return self.X.shape[1] == 2 and self.grades is None

    def keeping(self, kept: Bools) -> LabelledRows:
        grades = None if self.grades is None else self.grades[kept]
        return replace(
            self,
            X=self.X[kept],
            labels=self.labels[kept],
            held_out=self.held_out[kept],
            grades=grades,
        )

    def with_rows(self, X: Floats, label: int) -> LabelledRows:
        """Add rows of one class, of which every fourth is held out."""
        labels = np.r_[self.labels, np.full(len(X), label)]
        held_out = np.r_[self.held_out, every_fourth(labels)[len(self.X) :]]
        return replace(self, X=np.vstack([self.X, X]), labels=labels, held_out=held_out)

    def with_new_class(self) -> LabelledRows:
        if not self.can_be_painted:
            raise DataError("A class can be added only to data that can be painted on.")
        name = next(name for name in map(letter_name, count()) if name not in self.class_names)
        style = next(style for style in count() if style not in self.styles)
        return replace(self, class_names=(*self.class_names, name), styles=(*self.styles, style))

    def without_class(self, label: int) -> LabelledRows:
        if self.grades is not None:
            raise DataError("A class cannot be removed from data with grades or several labels.")
        rest = self.keeping(self.labels != label)
        return replace(
            rest,
            labels=rest.labels - (rest.labels > label),
            class_names=self.class_names[:label] + self.class_names[label + 1 :],
            styles=self.styles[:label] + self.styles[label + 1 :],
        )

    def with_name(self, label: int, name: str) -> LabelledRows:
        names = (*self.class_names[:label], name.strip(), *self.class_names[label + 1 :])
        return replace(self, class_names=names)


def every_fourth(labels: Ints) -> Bools:
    return Splitter(HELD_OUT_EVERY, shuffle=False).holdout(labels)
