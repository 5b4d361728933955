"""The search (8) for columns whose edge exceeds 1, in the paper's order."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from polycode.arrays import Floats, dense, frozen
from polycode.learners.protocol import Constant, ExhaustiveSearch, GreedySearch, Hypotheses
from polycode.solver.model import NORMS
from polycode.solver.problem import Problem
from polycode.solver.steps import Column, Source

_RANDOM_STARTS = 3
_MAX_ALTERNATIONS = 5


class Pricer:
    """Finds columns, and keeps the hypotheses in use with their values on the rows."""

    def __init__(self, problem: Problem, norm: float) -> None:
        self._rows = problem.rows()
        self._search = problem.learner.prepare(self._rows)
        self._norm = norm
        self.exhaustive = isinstance(self._search, ExhaustiveSearch)
        self.values: dict[Hypotheses, Floats] = {}
        self._by_values: dict[bytes, Hypotheses] = {}
        self.remember(Constant())

    def remember(self, hypothesis: Hypotheses) -> None:
        """Count a single hypothesis as in use."""
        if hypothesis not in self.values:
            values = dense(hypothesis.values(self._rows.X))[:, 0]
            self.values[hypothesis] = values
            self._by_values.setdefault(values.tobytes(), hypothesis)

    def price(self, pull: Floats, threshold: float) -> tuple[Column, list[Column]]:
        """Return the best column found, and the other columns in use with an edge above threshold.

        1. Give every hypothesis in use its best direction.
        2. For the best of those directions, train the two-class learner.
        3. Only if neither reaches the threshold, alternate u and h from several starts.
        An exhaustive search settles 2 and 3 at once.
        """
        known = list(self.values)
        correlations = np.array(list(self.values.values())) @ pull
        known_edges = _edges(correlations, self._norm)
        order = np.argsort(-known_edges, kind="stable")
        order = order[: max(1, np.count_nonzero(known_edges > threshold))]
        leader, *others = (self._column(known[j], correlations[j], Source.KNOWN) for j in order)

        if isinstance(self._search, ExhaustiveSearch):
            found = self._best_of_all(self._search, pull) or leader
        else:
            found = self._train(self._search, pull, leader.direction, Source.DIRECTION)
            if max(found.edge, leader.edge) <= threshold:
                found = self._restart(self._search, pull, threshold, found)

        if found.source is Source.KNOWN or found.edge <= min(threshold, leader.edge):
            return leader, others
        if leader.edge <= threshold:
            return found, []
        return (found, [leader, *others]) if found.edge > threshold else (leader, others)

    def _best_of_all(self, search: ExhaustiveSearch, pull: Floats) -> Column | None:
        if len(search.hypotheses) == 0:
            return None
        best = _edges(search.correlations(pull), self._norm).argmax(axis=0, keepdims=True)
        return self._evaluate(search.hypotheses.take(best), pull, Source.EXHAUSTIVE)

    def _train(self, search: GreedySearch, pull: Floats, asked: Floats, source: Source) -> Column:
        targets = pull @ asked
        # Rounding noise would otherwise reach the learner as labels.
        targets[np.abs(targets) < 1e-12 * np.abs(pull).max()] = 0
        hypothesis = search.train(targets) if targets.min() < 0 < targets.max() else Constant()
        return replace(self._evaluate(hypothesis, pull, source), asked=frozen(asked))

    def _restart(
        self, search: GreedySearch, pull: Floats, threshold: float, best: Column
    ) -> Column:
        for direction in self._starts(pull):
            edge = 0.0
            for _ in range(_MAX_ALTERNATIONS):
                column = self._train(search, pull, direction, Source.RESTARTS)
                if column.edge <= edge:
                    break
                edge, direction = column.edge, column.direction
                best = max(best, column, key=lambda candidate: candidate.edge)
            if best.edge > threshold:
                break
        return best

    def _starts(self, pull: Floats) -> Iterator[Floats]:
        """The directions in which the rows are pulled most, then random ones."""
        principal = np.linalg.svd(pull, full_matrices=False)[2][:3]
        random = self._rows.rng.standard_normal((_RANDOM_STARTS, pull.shape[1]))
        return (_best_direction(start, self._norm) for start in (*principal, *random))

    def _evaluate(self, hypothesis: Hypotheses, pull: Floats, source: Source) -> Column:
        values = dense(hypothesis.values(self._rows.X))[:, 0]
        # On the training rows it may be a hypothesis in use, or its mirror image.
        for signed in (values, -values):
            if (twin := self._by_values.get(signed.tobytes())) is not None:
                return self._column(twin, signed @ pull, Source.KNOWN)
        return self._column(hypothesis, values @ pull, source)

    def _column(self, hypothesis: Hypotheses, correlation: Floats, source: Source) -> Column:
        direction = frozen(_best_direction(correlation, self._norm))
        return Column(hypothesis, direction, float(direction @ correlation), source, direction)


def _edges(correlations: Floats, norm: float) -> Floats:
    """max u . g over ||u||_q = 1, for each row g: the dual norm of g."""
    return np.linalg.norm(correlations, NORMS[norm], axis=1)


def _best_direction(correlation: Floats, norm: float) -> Floats:
    """The u that attains the edge of g."""
    signs = np.where(correlation < 0, -1.0, 1.0)
    if norm == math.inf:
        return signs
    if norm == 2 and correlation.any():
        return correlation / np.linalg.norm(correlation)
    return signs * (np.arange(len(signs)) == np.abs(correlation).argmax())
