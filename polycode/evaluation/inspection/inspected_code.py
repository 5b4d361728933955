"""A code to be measured, with the model that it came from if there is one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from polycode.arrays import Bools, Floats
from polycode.codes.class_map import confusion_of
from polycode.codes.measures import CodeMeasures, align_codes
from polycode.data.code_table import NamedCode
from polycode.solver.model import Model


@dataclass(frozen=True, eq=False)
class HeldOutRows:
    """Rows that a model has not seen. Each has one or more classes of its `own`, (m, k)."""

    X: Floats
    own: Bools


@dataclass(frozen=True, eq=False)
class InspectedCode:
    """A code, and if it was fitted, its model, rows to try it on, and the words at its start."""

    code: NamedCode
    styles: Sequence[int]
    model: Model | None = None
    held_out: HeldOutRows | None = None
    start: Floats | None = None

    @classmethod
    def bare(cls, code: NamedCode) -> InspectedCode:
        return cls(code, range(len(code.names)))

    @property
    def distance(self) -> str:
        return self.code.distance

    @property
    def moved(self) -> float | None:
        """The Procrustes distance from its start."""
        return None if self.start is None else align_codes(self.start, self.code.words).distance

    @cached_property
    def measures(self) -> CodeMeasures:
        return CodeMeasures(self.code.words)

    def confusion(self) -> Floats | None:
        """None if there is no model, or it says nothing yet."""
        if self.model is None or self.held_out is None:
            return None
        if not (embedded := self.model.embed(self.held_out.X)).any():
            return None
        own = self.held_out.own
        return confusion_of(own, self.model.distance.scores(embedded, self.model.code))
