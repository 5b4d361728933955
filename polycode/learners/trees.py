"""Two-class decision trees, as in the paper: h(x) is the tree's answer, +1 or -1."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polycode.arrays import Floats, Ints
from polycode.checks import require_count
from polycode.learners.leaves import LeafGrower
from polycode.learners.protocol import Rows, SingleHypothesis, storable
from polycode.learners.squashing import Squasher


@dataclass(frozen=True)
class Trees:
    """Two-class CART trees, whose answer h(x) is +1 or -1.

    Parameters
    ----------
    max_depth : int, optional
        The most levels of a tree. Without it, the alternation takes 3, and joint descent grows
        larger trees with a vector in each leaf.
    """

    max_depth: int | None = None

    def prepare(self, rows: Rows) -> TreeSearch:
        """Return a search that grows trees on these rows.

        Parameters
        ----------
        rows : Rows
            The training rows, with their weights and a random generator.
        """
        if self.max_depth is None:
            return TreeOrLeafSearch(rows)
        require_count("max_depth", self.max_depth)
        return TreeSearch(self.max_depth, rows)


@storable("tree")
@dataclass(frozen=True, eq=False)
class Tree(SingleHypothesis):
    """A tree as plain arrays, by node. Both children of a leaf are the leaf itself."""

    squash: Squasher
    feature: Ints
    threshold: Floats
    children: Ints
    answer: Floats
    depth: int

    def values(self, X: Floats) -> Floats:
        Z, row = self.squash(X), np.arange(len(X))
        node: Ints = np.zeros(len(X), dtype=np.intp)
        for _ in range(self.depth):
            goes_right = Z[row, self.feature[node]] > self.threshold[node]
            node = self.children[node, goes_right.astype(np.intp)]
        return self.answer[node, None]

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return f"a tree with {(len(self.feature) + 1) // 2} leaves"


class TreeSearch:
    def __init__(self, max_depth: int, rows: Rows) -> None:
        self._max_depth = max_depth
        self._rng = rows.rng
        self._squash = Squasher.fit(rows.X, rows.weights)
        self._Z = self._squash(rows.X)

    def train(self, targets: Floats) -> Tree:
        from sklearn.tree import DecisionTreeClassifier

        seed = int(self._rng.integers(2**31))
        learner = DecisionTreeClassifier(max_depth=self._max_depth, random_state=seed)
        tree = learner.fit(self._Z, targets > 0, sample_weight=np.abs(targets)).tree_
        children = np.column_stack([tree.children_left, tree.children_right])
        return Tree(
            self._squash,
            feature=np.maximum(tree.feature, 0),
            threshold=tree.threshold.copy(),
            children=np.where(children < 0, np.arange(tree.node_count)[:, None], children),
            answer=2.0 * tree.value[:, 0].argmax(axis=1) - 1,
            depth=tree.max_depth,
        )


class TreeOrLeafSearch(TreeSearch, LeafGrower):
    def __init__(self, rows: Rows) -> None:
        TreeSearch.__init__(self, 3, rows)
        LeafGrower.__init__(self, self._squash, self._Z, rows.rng)
