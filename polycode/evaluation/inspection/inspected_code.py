"""A code to be measured, with the model that it came from if there is one."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polycode.arrays import Bools, Floats, Ints
from polycode.codes.class_map import confusion_of
from polycode.codes.measures import CodeMeasures, align_codes
from polycode.codes.shape import CodeShape
from polycode.data.code_table import NamedCode
from polycode.data.embedded_rows import EmbeddedRows
from polycode.evaluation.inspection.last_layer import LayerOnRows
from polycode.solver.model import Model


@dataclass(frozen=True, eq=False)
class HeldOutRows:
    """Rows that the `model` has not seen. Each has one or more classes of its `own`, (m, k)."""

    model: Model
    X: Floats
    own: Bools


@dataclass(frozen=True, eq=False)
class InspectedCode:
    """A code, and if it was fitted, its model's held-out rows and the words at its start."""

    code: NamedCode
    styles: Sequence[int]
    held_out: HeldOutRows | None = None
    start: Floats | None = None
    rows: EmbeddedRows | None = None

    @classmethod
    def bare(cls, code: NamedCode) -> InspectedCode:
        return cls(code, range(len(code.names)))

    @property
    def moved(self) -> float | None:
        """The Procrustes distance from its start."""
        return None if self.start is None else align_codes(self.start, self.code.words).distance

    @cached_property
    def measures(self) -> CodeMeasures:
        return CodeMeasures(self.code.words)

    @cached_property
    def shape(self) -> CodeShape:
        return CodeShape(self.code.words)

    @cached_property
    def never_win(self) -> Ints:
        return self.measures.never_win(self.code.distance, self.code.bias)

    @cached_property
    def layer(self) -> LayerOnRows | None:
        """On its own `rows`, or on its model's held-out ones if each of those has one class."""
        if self.rows is not None:
            return LayerOnRows(self.code, self.rows)
        if (held := self.held_out) is None:
            return None
        own, embedded = held.own, held.model.embed(held.X)
        if (own.sum(axis=1) != 1).any() or own.any(axis=0).sum() < 2 or not embedded.any():
            return None
        return LayerOnRows(self.code, EmbeddedRows(embedded.astype(np.float32), own.argmax(axis=1)))

    @cached_property
    def id(self) -> str:
        """The same for the same code and rows, as after a reload."""
        code = self.code
        found = hashlib.blake2b(ascii((code.names, code.distance)).encode(), digest_size=8)
        rows = [self.layer.rows.embeddings, self.layer.labels] if self.layer else []
        for part in filter(lambda one: one is not None, [code.words, code.bias, *rows]):
            found.update(np.ascontiguousarray(part).data)
        return found.hexdigest()

    def confusion(self) -> Floats | None:
        """None if there is no model, or it says nothing yet."""
        if (held := self.held_out) is None or not (embedded := held.model.embed(held.X)).any():
            return None
        return confusion_of(held.own, held.model.scores_at(embedded))
