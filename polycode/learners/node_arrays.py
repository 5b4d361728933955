"""Regression trees as plain arrays, as a model file holds them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from polycode.arrays import Floats, Ints, row_blocks
from polycode.learners.protocol import storable

# Walks are made in groups that fit the processor's cache, and ended ones are dropped now and then.
_WALKS_AT_ONCE = 30_000
_LEVELS_AT_ONCE = 4


@storable("trees")
@dataclass(frozen=True, eq=False)
class NodeArrays:
    """The nodes of several trees in a row. Children count from their tree's root; a leaf has -1.

    scikit-learn has no public way to build a tree from its nodes, so NumPy walks these.
    """

    sizes: Ints
    left: Ints
    right: Ints
    feature: Ints
    threshold: Floats

    @classmethod
    def of(cls, trees: Sequence[Any]) -> NodeArrays:
        def joined(name: str, dtype: type) -> Any:
            return np.concatenate([getattr(tree, name) for tree in trees]).astype(dtype)

        return cls(
            np.array([tree.node_count for tree in trees]),
            joined("children_left", np.int32),
            joined("children_right", np.int32),
            joined("feature", np.int32),
            joined("threshold", np.float64),
        )

    def __len__(self) -> int:
        return len(self.sizes)

    def check(self, n_features: int) -> None:
        """Raise ValueError unless every walk ends in a leaf of its own tree."""
        indices, n_nodes = (self.sizes, self.left, self.right, self.feature), len(self.left)
        shapes = {part.shape for part in (self.left, self.right, self.feature, self.threshold)}
        whole = all(part.dtype.kind == "i" for part in indices) and shapes == {(n_nodes,)}
        if not whole or self.sizes.min() < 1 or sum(self.sizes.tolist()) != n_nodes:
            raise ValueError("Its trees do not match their nodes.")
        inner = np.flatnonzero(self.left != -1)
        children, tested = self._children[inner], self.feature[inner]
        ends = np.repeat(np.cumsum(self.sizes), self.sizes)[inner, None]
        below = np.all((inner[:, None] < children) & (children < ends))
        if not (below and np.all((tested >= 0) & (tested < n_features))):
            raise ValueError("A tree's node points outside it.")

    def leaves(self, Z: Floats) -> Ints:
        """The node at which each row ends in each tree, (m, n_trees), counted through all trees."""
        found = np.empty((len(Z), len(self)), dtype=np.intp)
        for trees in row_blocks(len(self), _WALKS_AT_ONCE // max(len(Z), 1) + 1):
            found[:, trees] = self._walked(Z, self._roots[trees]).T
        return found

    def _walked(self, Z: Floats, roots: Ints) -> Ints:
        values, children = Z.ravel(), self._children.ravel()
        node = np.repeat(roots, len(Z))
        first_value = np.tile(np.arange(len(Z)) * Z.shape[1], len(roots))
        ends = np.empty_like(node)
        walking: Ints = np.arange(len(node))
        while len(node):
            for _ in range(_LEVELS_AT_ONCE):
                tested = values.take(first_value + self._tested.take(node))
                node = children.take(2 * node + (tested > self.threshold.take(node)))
            ends[walking] = node
            goes_on = np.flatnonzero(self.left.take(node) != -1)
            node, first_value, walking = node[goes_on], first_value[goes_on], walking[goes_on]
        return ends.reshape(len(roots), len(Z))

    @cached_property
    def _roots(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def _tested(self) -> Ints:
        return np.where(self.left == -1, 0, self.feature).astype(np.intp)

    @cached_property
    def _children(self) -> Ints:
        """Counted through all trees, (n_nodes, 2). Both children of a leaf are the leaf itself."""
        below = np.c_[self.left, self.right] + np.repeat(self._roots, self.sizes)[:, None]
        return np.where(self.left[:, None] == -1, np.arange(len(below))[:, None], below)
