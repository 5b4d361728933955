"""The hypothesis h(x) = 1, which belongs to every family."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polycode.arrays import Floats
from polycode.learners.protocol import SingleHypothesis
from polycode.learners.storable import storable


@storable("constant")
@dataclass(frozen=True)
class Constant(SingleHypothesis):
    """h(x) = 1: it shifts all of f."""

    def values(self, X: Floats) -> Floats:
        return np.ones((X.shape[0], 1))

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return "a constant, which shifts all points alike"
