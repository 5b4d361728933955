"""A learner for pairs of rows: each of its functions is h(first) - h(second)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from polycode.arrays import Floats, Ints, Matrix
from polycode.learners.protocol import (
    Constant,
    ExhaustiveSearch,
    Hypotheses,
    Learner,
    LinearSearch,
    PartitionSearch,
    Rows,
    Search,
)


@dataclass(frozen=True, eq=False)
class OnPairs:
    """The solver's rows are pairs of places in `X`, (p, 2)."""

    learner: Learner
    X: Floats

    def prepare(self, rows: Rows) -> Search:
        signs = _signs(rows.X, self.X.shape[0])
        search = self.learner.prepare(Rows(self.X, np.ones(self.X.shape[0]), rows.rng))
        if isinstance(search, ExhaustiveSearch):
            return _Exhaustive(search, self.X, signs)
        if isinstance(search, LinearSearch):
            return _Linear(search, self.X, signs)
        kind = _Partition if isinstance(search, PartitionSearch) else _Greedy
        return kind(search, self.X, signs)


@dataclass(frozen=True, eq=False)
class Differences:
    inner: Hypotheses
    X: Floats

    def __len__(self) -> int:
        return len(self.inner)

    def values(self, X: Floats) -> Matrix:
        used, places = np.unique(X.astype(int), return_inverse=True)
        return _signs(places.reshape(X.shape), len(used)) @ self.inner.values(self.X[used])

    def take(self, indices: Ints) -> Differences:
        return Differences(self.inner.take(indices), self.X)

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return self.inner.describe(index, feature_names)


def _signs(pairs: Floats | Ints, n_rows: int) -> Matrix:
    """(p, m): +1 at each pair's first row, and -1 at its second."""
    entries = np.tile(np.array([1, -1], np.float32), len(pairs))
    places, starts = pairs.astype(int).ravel(), np.arange(0, pairs.size + 1, 2)
    return scipy.sparse.csr_array((entries, places, starts), (len(pairs), n_rows))


class _Exhaustive:
    def __init__(self, search: ExhaustiveSearch, X: Floats, signs: Matrix) -> None:
        self._search, self._signs = search, signs
        self.hypotheses = Differences(search.hypotheses, X)

    def correlations(self, pull: Floats) -> Floats:
        return self._search.correlations(self._signs.T @ pull)


class _Greedy:
    def __init__(self, search: Any, X: Floats, signs: Matrix) -> None:
        self._search, self._X, self._signs = search, X, signs

    def train(self, targets: Floats) -> Hypotheses:
        on_rows = self._signs.T @ targets
        if not on_rows.min() < 0 < on_rows.max():
            return Constant()
        return Differences(self._search.train(on_rows / np.abs(on_rows).max()), self._X)


class _Linear(_Greedy):
    @property
    def width(self) -> int:
        return int(self._search.width)

    def along(self, vectors: Floats) -> Hypotheses:
        return Differences(self._search.along(vectors), self._X)

    def product(self, vectors: Floats) -> Floats:
        return self._signs @ self._search.product(vectors)

    def correlations(self, pull: Floats) -> Floats:
        return self._search.correlations(self._signs.T @ pull)

    def squares(self, mass: Floats) -> Floats:
        return self._search.squares(abs(self._signs).T @ mass)


class _Partition(_Greedy):
    def partition(self, pull: Floats, mass: Floats) -> tuple[Hypotheses, Matrix]:
        leaves, table = self._search.partition(self._signs.T @ pull, abs(self._signs).T @ mass)
        return Differences(leaves, self._X), self._signs @ table

    def join(self, batches: Sequence[Any]) -> Hypotheses:
        return Differences(self._search.join([batch.inner for batch in batches]), self._X)
