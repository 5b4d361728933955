"""A code to be measured, with the model that it came from if there is one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polycode.arrays import Floats, Ints
from polycode.codes.measures import CodeMeasures
from polycode.data.code_table import NamedCode
from polycode.solver.model import Model


@dataclass(frozen=True, eq=False)
class HeldOutRows:
    """Rows that a model has not seen."""

    X: Floats
    labels: Ints


@dataclass(frozen=True, eq=False)
class InspectedCode:
    """A code, and if it was fitted, its model with rows to try it on."""

    code: NamedCode
    styles: Sequence[int]
    distance: str = "dot"
    model: Model | None = None
    held_out: HeldOutRows | None = None

    @classmethod
    def bare(cls, code: NamedCode) -> InspectedCode:
        return cls(code, range(len(code.names)))

    @cached_property
    def measures(self) -> CodeMeasures:
        return CodeMeasures(self.code.words)

    @cached_property
    def embedded(self) -> tuple[Floats, Ints]:
        """f of its rows, with their labels. With no model: made-up points around the words."""
        if self.model is not None and self.held_out is not None:
            return self.model.embed(self.held_out.X), self.held_out.labels
        words = self.code.words
        labels = np.arange(max(120, 10 * len(words))) % len(words)
        noise = np.random.default_rng(0).standard_normal((len(labels), words.shape[1]))
        spread = 0.25 * self.measures.smallest_distance / words.shape[1] ** 0.5
        return words[labels] + spread * noise, labels

    def confusion(self) -> Floats | None:
        """None if there is no model, or it says nothing yet."""
        if self.model is None or not self.embedded[0].any():
            return None
        (embedded, labels), k = self.embedded, len(self.code.names)
        predicted = self.model.distance.scores(embedded, self.model.code).argmax(axis=1)
        return np.bincount(labels * k + predicted, minlength=k * k).reshape(k, k).astype(float)
