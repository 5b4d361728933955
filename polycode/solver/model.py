"""A model: the code book T, the embedding f, and the scores that compare them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from polycode.arrays import (
    Floats,
    Ints,
    Matrix,
    dense,
    frozen,
    is_frozen,
    is_sparse,
    row_blocks,
    score_blocks,
)
from polycode.learners.leaves import Leaves
from polycode.learners.linear import Projections
from polycode.learners.protocol import Constant, Hypotheses
from polycode.learners.rbf import Bumps
from polycode.solver.distances import Distance, Mahalanobis, Scoring

# Each q that a direction's norm can have, with its dual.
NORMS: dict[float, float] = {1: math.inf, 2: 2, math.inf: 1}


@dataclass(frozen=True, eq=False)
class Model:
    """f(x) = sum_j w_j h_j(x), where w_j = alpha_j u_j and ||u_j||_q = 1.

    `code` is T, (k, l). `weights` is (n, l), with one row for each function in `batches`.
    `offsets`, (k,), are added to the scores. Only classes that were added after solving have any.
    """

    code: Floats
    batches: tuple[Hypotheses, ...]
    weights: Floats
    norm: float
    distance: Scoring
    offsets: Floats | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", frozen(self.code))
        # Models that differ only in their code share one array, by which the stage knows their f.
        if not is_frozen(self.weights):
            object.__setattr__(self, "weights", frozen(self.weights))

    @classmethod
    def start(cls, code: Floats, norm: float = 2, distance: str | Mahalanobis = "dot") -> Model:
        """The model with this code and f = 0."""
        scoring = Distance(distance) if isinstance(distance, str) else distance
        return cls(code, (), np.zeros((0, code.shape[1])), norm, scoring)

    @property
    def alpha(self) -> Floats:
        return np.linalg.norm(self.weights, self.norm, axis=1)

    @property
    def takes_sparse(self) -> bool:
        """Other models spell sparse rows out, a few at a time."""
        return all(isinstance(batch, Constant | Projections) for batch in self.batches)

    def terms(self) -> Iterator[tuple[Hypotheses, Floats]]:
        """Each batch with its rows of `weights`."""
        first = 0
        for batch in self.batches:
            yield batch, self.weights[first : first + len(batch)]
            first += len(batch)

    def embed(self, X: Floats) -> Floats:
        """f(x) of each row, (m, l)."""
        embedded = np.zeros((X.shape[0], self.code.shape[1]))
        takes_sparse = not is_sparse(X) or self.takes_sparse
        for block in row_blocks(X.shape[0], 4096 if takes_sparse else 2**22 // X.shape[1] + 1):
            tables = _values_in_turn(self.batches, X[block] if takes_sparse else dense(X[block]))
            for table, (_, weights) in zip(tables, self.terms(), strict=True):
                embedded[block] += table @ weights
        return embedded

    def scores(self, X: Floats) -> Floats:
        """s_c(x) of each row and class, (m, k)."""
        return self.scores_at(self.embed(X))

    def scores_at(self, embedded: Floats) -> Floats:
        scores = self.distance.scores(embedded, self.code)
        return scores if self.offsets is None else scores + self.offsets

    def with_code(self, code: Floats) -> Model:
        return replace(self, code=code)

    def merged(self) -> Model:
        """Add up the terms that share a batch: f stays the same, and sum alpha cannot rise."""
        sums: dict[Hypotheses, Floats] = {}
        for batch, weights in self.terms():
            sums[batch] = sums.get(batch, 0) + weights
        weights = np.vstack([self.weights[:0], *sums.values()])
        return replace(self, batches=tuple(sums), weights=weights)


def is_collapsed(model: Model, embedded: Floats) -> bool:
    """Whether all rows get the same differences of scores, to a thousandth of the unit margin."""
    slopes = model.distance.weighted(model.code - model.code[0])
    return all(
        np.ptp(embedded @ slopes[classes].T, axis=0).max() < 1e-3
        for classes in score_blocks(len(slopes), len(embedded))
    )


def margins(scores: Floats, labels: Ints) -> Floats:
    """The paper's margin (2): each row's own score less the best other score."""
    own = labels[:, None] == np.arange(scores.shape[1])
    return scores[own] - np.where(own, -np.inf, scores).max(axis=1)


def _values_in_turn(batches: tuple[Hypotheses, ...], X: Floats) -> Iterator[Matrix]:
    """Each batch's values. Leaves and bumps come in many batches, which share their scaled rows."""
    scaled: dict[int, Floats] = {}

    def once(owner: object, scale: Callable[[Floats], Floats]) -> Floats:
        if id(owner) not in scaled:
            scaled[id(owner)] = scale(X)
        return scaled[id(owner)]

    for batch in batches:
        if isinstance(batch, Leaves):
            yield batch.of_squashed(once(batch.squash.median, batch.squash))
        elif isinstance(batch, Bumps):
            yield batch.of_standardised(once(batch.standardise, batch.standardise.with_flags))
        else:
            yield batch.values(X)
