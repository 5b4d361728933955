"""Preferences: the one form in which any task reaches the solver."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from polycode.arrays import Bools, Floats, Ints, score_blocks


@dataclass(frozen=True, eq=False)
class Preferences:
    """Preference p asks for s_better(x_row) - s_worse(x_row) >= margin - xi_group.

    The first five arrays have one entry per preference, sorted by group. Every group has at
    least one preference, and `cost` is the price of each group's slack xi.
    """

    row: Ints
    better: Ints
    worse: Ints
    margin: Floats
    group: Ints
    cost: Floats
    n_rows: int
    n_classes: int

    def __post_init__(self) -> None:
        in_order = bool(np.all(np.diff(self.group) >= 0))
        if not (in_order and np.array_equal(self.group[self.starts], np.arange(len(self.cost)))):
            raise ValueError("Preferences must be sorted by group, with no group left empty.")

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def starts(self) -> Ints:
        """The first preference of each group."""
        return np.flatnonzero(np.diff(self.group, prepend=-1))

    def of_groups(self, kept: Bools) -> Preferences:
        """The preferences of the groups that are marked."""
        if kept.all():
            return self
        inside = kept[self.group]
        return replace(
            self,
            row=self.row[inside],
            better=self.better[inside],
            worse=self.worse[inside],
            margin=self.margin[inside],
            group=(np.cumsum(kept) - 1)[self.group[inside]],
            cost=self.cost[kept],
        )

    @property
    def blocks(self) -> list[tuple[slice, Preferences]]:
        """Runs of rows with their own preferences, so that few scores are held at once."""
        return [(slice(None), self)]

    def shortfalls(self, scores: Floats) -> Floats:
        """How far each preference falls short of its margin, given (m, k) scores."""
        return self.margin - scores[self.row, self.better] + scores[self.row, self.worse]

    def slacks(self, scores: Floats) -> Floats:
        """The least xi of each group that meets all its preferences."""
        return np.maximum(np.maximum.reduceat(self.shortfalls(scores), self.starts), 0)

    def best_margin(self, scores: Floats) -> tuple[float, float]:
        """The r with the most r - sum cost xi, if r stood for each margin of 1; and that sum."""
        leads = 1 - np.maximum.reduceat(self.shortfalls(scores), self.starts)
        order = np.argsort(leads)
        reached = int(np.searchsorted(np.cumsum(self.cost[order]), 1 - 1e-12))
        r = float(leads[order[min(reached, len(order) - 1)]])
        return r, float(self.cost @ np.maximum(r - leads, 0))

    def cost_of_errors(self, scores: Floats) -> float:
        """The cost of the groups in which some better class fails to beat the worse."""
        wrong = self.shortfalls(scores) >= self.margin
        return float(self.cost @ np.logical_or.reduceat(wrong, self.starts))

    def class_pull(self, duals: Floats) -> Floats:
        """The (m, k) derivative of sum_p duals_p (s_better - s_worse) by the scores."""
        size, first = self.n_rows * self.n_classes, self.row * self.n_classes
        up = np.bincount(first + self.better, duals, size)
        down = np.bincount(first + self.worse, duals, size)
        return np.subtract(up, down, dtype=float).reshape(self.n_rows, self.n_classes)


class LabelPreferences(Preferences):
    """Each row prefers its own class to every other by 1, with one slack at `cost[row]`.

    Their m (k - 1) entries are written out only if something asks.
    """

    labels: Ints

    def __init__(self, labels: Ints, n_classes: int, cost: Floats) -> None:
        vars(self).update(labels=labels, cost=cost, n_rows=len(labels), n_classes=n_classes)

    def __len__(self) -> int:
        return self.n_rows * (self.n_classes - 1)

    def __getattr__(self, name: str) -> Any:
        if name not in ("row", "better", "worse", "margin", "group"):
            raise AttributeError(name)
        row, worse = np.nonzero(self.labels[:, None] != np.arange(self.n_classes))
        vars(self).update(
            row=row, better=self.labels[row], worse=worse, margin=np.ones(len(row)), group=row
        )
        return vars(self)[name]

    @property
    def blocks(self) -> list[tuple[slice, Preferences]]:
        return [
            (rows, LabelPreferences(self.labels[rows], self.n_classes, self.cost[rows]))
            for rows in score_blocks(self.n_rows, self.n_classes)
        ]

    def slacks(self, scores: Floats) -> Floats:
        own, rival = self._own_and_rival(scores)
        return np.maximum(1 - own + rival, 0)

    def cost_of_errors(self, scores: Floats) -> float:
        own, rival = self._own_and_rival(scores)
        return float(self.cost @ (1 - own + rival >= 1))

    def _own_and_rival(self, scores: Floats) -> tuple[Floats, Floats]:
        places, others = (np.arange(self.n_rows), self.labels), scores.copy()
        others[places] = -np.inf
        return scores[places].astype(float), others.max(axis=1)
