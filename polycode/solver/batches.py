"""How joint descent adds many columns at once, for each kind of search."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polycode.arrays import Bools, Floats, Ints, Matrix
from polycode.learners.protocol import (
    Constant,
    ExhaustiveSearch,
    GreedySearch,
    Hypotheses,
    PartitionSearch,
    Rows,
    Search,
)
from polycode.solver.iterate import Iterate
from polycode.solver.smooth_objective import stiffness

_DICTIONARY_BATCH = 100
# The dense table of columns in use stays below this many entries: 1 GB in float32.
_MAX_TABLE = 2.5e8
_TRAINED_BATCH = 8


class TreePass(NamedTuple):
    """Each tree takes the `shrinkage` of its Newton step, so that many trees share the work."""

    n_trees: int
    shrinkage: float = 0.25


class Adder:
    def add(self, iterate: Iterate, mu: float, room: int) -> float:
        """Add columns whose edge exceeds 1, from at most `room` hypotheses. Return the top edge."""
        raise NotImplementedError

    def keep(self, kept: Bools) -> None:
        """Hear which columns have survived."""


def adder_for(search: Search, rows: Rows, iterate: Iterate, passes: Iterator[TreePass]) -> Adder:
    if isinstance(search, ExhaustiveSearch):
        return BestOfDictionary(search, rows, iterate)
    if isinstance(search, PartitionSearch):
        return StagewiseTrees(search, passes)
    return TrainedInTurn(search, rows.rng)


class BestOfDictionary(Adder):
    def __init__(self, search: ExhaustiveSearch, rows: Rows, iterate: Iterate) -> None:
        self._search = search
        # Inherited columns are recognised in the dictionary by their sums against random rows.
        probe = rows.rng.standard_normal((len(rows.X), 1))
        sums = search.correlations(probe)[:, 0].tolist()
        place = {round(mark, 7): j for j, mark in enumerate(sums)}
        marks = np.concatenate([batch.values(rows.X).T @ probe[:, 0] for batch in iterate.batches])
        self._in_use: Ints = np.array([place.get(round(mark, 7), -1) for mark in marks.tolist()])

    def add(self, iterate: Iterate, mu: float, room: int) -> float:
        _, pull, mass = iterate.pulls(mu)
        correlations = self._search.correlations(pull)
        edges = np.linalg.norm(correlations, axis=1)
        top = float(edges.max(initial=0))
        wanted = edges > 1
        if len(edges) > _DICTIONARY_BATCH:
            # Neighbouring stumps are near copies, so only the peaks are worth adding together.
            wanted &= (edges >= np.r_[0, edges[:-1]]) & (edges > np.r_[edges[1:], 0])
        wanted[self._in_use[self._in_use >= 0]] = False
        room = min(room, _DICTIONARY_BATCH, int(_MAX_TABLE / len(pull)) - len(self._in_use))
        new = np.flatnonzero(wanted)
        new = new[np.argsort(-edges[new], kind="stable")[: max(room, 0)]]
        if len(new):
            batch = self._search.hypotheses.take(new)
            table = iterate.table_of(batch)
            # These columns overlap, so they share one step. L-BFGS soon sorts them out.
            weights = _newton_step(iterate, table, correlations[new], mass, mu) / len(new) ** 0.5
            iterate.embedded += table @ weights
            iterate.add(batch, weights, table)
            self._in_use = np.r_[self._in_use, new]
        return top

    def keep(self, kept: Bools) -> None:
        self._in_use = self._in_use[kept]


class StagewiseTrees(Adder):
    """Each tree is grown on the pull that the last one left, as in gradient boosting."""

    def __init__(self, search: PartitionSearch, passes: Iterator[TreePass]) -> None:
        self._search, self._passes = search, passes

    def add(self, iterate: Iterate, mu: float, room: int) -> float:
        batches: list[Hypotheses] = []
        steps, top = [], 0.0
        n_trees, shrinkage = next(self._passes)
        for _ in range(n_trees):
            _, pull, mass = iterate.pulls(mu)
            leaves, table = self._search.partition(pull, mass)
            correlations = table.T @ pull
            edges = np.linalg.norm(correlations, axis=1)
            top = max(top, float(edges.max()))
            if len(worthwhile := np.flatnonzero(edges > 1)):
                weights = shrinkage * _newton_step(iterate, table, correlations, mass, mu)
                iterate.embedded += table @ weights
                batches.append(leaves.take(worthwhile))
                steps.append(weights[worthwhile])
            if iterate.is_out_of_time:
                break
        if batches:
            iterate.add(self._search.join(batches), np.vstack(steps))
        return top


class TrainedInTurn(Adder):
    """Each two-class problem looks along a random direction, drawn to follow the pull."""

    def __init__(self, search: GreedySearch, rng: np.random.Generator) -> None:
        self._search, self._rng = search, rng

    def add(self, iterate: Iterate, mu: float, room: int) -> float:
        top = 0.0
        for n_tried in range(_TRAINED_BATCH):
            _, pull, mass = iterate.pulls(mu)
            direction = pull.T @ (pull @ self._rng.standard_normal(pull.shape[1]))
            targets = pull @ direction
            two_sided = targets.min() < 0 < targets.max()
            hypothesis = (
                self._search.train(targets / np.abs(targets).max()) if two_sided else Constant()
            )
            table = iterate.table_of(hypothesis)
            correlations = table.T @ pull
            edge = float(np.linalg.norm(correlations))
            top = max(top, edge)
            if n_tried >= room:
                break
            if edge > 1 and two_sided:
                weights = _newton_step(iterate, table, correlations, mass, mu) / 2
                iterate.embedded += table @ weights
                iterate.add(hypothesis, weights, table)
            if iterate.is_out_of_time:
                break
        return top


def _newton_step(
    iterate: Iterate, table: Matrix, correlations: Floats, mass: Floats, mu: float
) -> Floats:
    """For each column alone: u = g / ||g||, and alpha = (edge - 1) / curvature, or 0."""
    edges = np.maximum(np.linalg.norm(correlations, axis=1), 1)
    lengths = (1 - 1 / edges) / stiffness(table, mass, iterate.code, iterate.distance, mu)
    return (correlations * lengths[:, None]).astype(iterate.dtype)
