"""What the relations say of each pair of classes, beside what the data say."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from polycode.codes.class_map import ClassMap
from polycode.codes.likeness import squared_distances
from polycode.relations.class_relations import ClassRelations
from polycode.relations.prior import CodePrior

# Two ranks, from 0 to 1, disagree if they differ by this much.
_DISAGREEMENT = 0.3
_LEAST_MISTAKES = 2


@dataclass(frozen=True)
class PairBelief:
    """`believed` and `found` are ranks among the pairs, from 0 for the least alike to 1."""

    names: tuple[str, str]
    believed: float
    found: float
    mistakes: int

    @property
    def is_confused_though_far(self) -> bool:
        return self.found - self.believed >= _DISAGREEMENT and self.mistakes >= _LEAST_MISTAKES

    @property
    def is_apart_though_alike(self) -> bool:
        is_alike = self.believed > 0.5
        return is_alike and self.believed - self.found >= _DISAGREEMENT and self.mistakes == 0


def pair_beliefs(relations: ClassRelations, names: list[str], chart: ClassMap) -> list[PairBelief]:
    """Of the described classes on the map. The greatest disagreements come first."""
    prior = CodePrior(relations, names)
    mentioned = {name for table in relations.descriptions for name in table.names}
    described = np.flatnonzero([name in mentioned for name in names])
    if len(described) < 3 or not prior.parts:
        return []
    a, b = (described[side] for side in np.triu_indices(len(described), 1))
    vectors = prior.vectors()
    believed, found = (
        (scipy.stats.rankdata(values) - 1) / (len(a) - 1)
        for values in (-squared_distances(vectors, vectors)[a, b].round(4), chart.likeness[a, b])
    )
    pairs = [
        PairBelief((names[first], names[second]), belief, finding, round(mistakes))
        for first, second, belief, finding, mistakes in zip(
            a, b, believed.tolist(), found.tolist(), chart.mistakes[a, b].tolist(), strict=True
        )
    ]
    return sorted(pairs, key=lambda pair: -abs(pair.believed - pair.found))
