"""Trees with a vector in each leaf: the 0/1 indicator of a leaf is a column with its own u."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from polycode.arrays import Floats, Ints, Matrix
from polycode.learners.node_arrays import NodeArrays
from polycode.learners.protocol import storable
from polycode.learners.squashing import Squasher

# Splits are chosen on a few random mixtures of f's coordinates, and on a sample of the rows.
# The leaves' vectors are then set from all coordinates and all rows.
_SKETCH = 4
_SAMPLE = 4000
_ROWS_PER_LEAF = 16
_MAX_LEAVES = 512
# For a table with fewer entries, making it sparse takes longer than all the work on it.
_SMALL_TABLE = 60_000
# Of more features, each tree gets only this many. Those that follow the pull are drawn more often.
_MOST_FEATURES = 128
_TREES_PER_SCREENING = 3


@storable("leaves")
@dataclass(frozen=True, eq=False)
class Leaves:
    """Indicators of leaves of trees. `nodes` numbers them through all the trees.

    A fit keeps scikit-learn's own trees, which are quicker to walk than those from a model file.
    """

    squash: Squasher
    trees: tuple[Any, ...] | NodeArrays
    nodes: Ints

    def __len__(self) -> int:
        return len(self.nodes)

    def values(self, X: Floats) -> scipy.sparse.csr_array:
        return self.of_squashed(self.squash(X))

    def of_squashed(self, Z: Floats) -> scipy.sparse.csr_array:
        columns = self._columns_reached(Z)
        # A leaf that is not in use becomes a stored zero, which is cheaper than leaving it out.
        entries = (columns >= 0).astype(np.float32).ravel()
        starts = np.arange(len(Z) + 1, dtype=np.int32) * len(self.trees)
        places = np.maximum(columns, 0).ravel()
        return scipy.sparse.csr_array((entries, places, starts), (len(Z), len(self)))

    def take(self, indices: Ints) -> Leaves:
        return Leaves(self.squash, self.trees, self.nodes[indices])

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return "one leaf of a tree"

    def _columns_reached(self, Z: Floats) -> Ints:
        if isinstance(self.trees, NodeArrays):
            return self._column_of_node[self.trees.leaves(Z)]
        columns, root = np.empty((len(Z), len(self.trees)), dtype=np.int32), 0
        for place, tree in enumerate(self.trees):
            columns[:, place] = self._column_of_node[root:][tree.apply(Z)]
            root += tree.node_count
        return columns

    @cached_property
    def _column_of_node(self) -> Ints:
        """-1 for a node that is not in use."""
        trees = self.trees
        sizes = trees.sizes if isinstance(trees, NodeArrays) else [one.node_count for one in trees]
        columns = np.full(sum(sizes), -1, dtype=np.int32)
        columns[self.nodes] = np.arange(len(self))
        return columns


class _NarrowTree:
    """A scikit-learn tree that was grown on some of the features, and answers for all of them."""

    def __init__(self, tree: Any, features: Ints) -> None:
        self._tree, self._features = tree, features
        self.node_count, self.threshold = tree.node_count, tree.threshold
        self.children_left, self.children_right = tree.children_left, tree.children_right
        self.feature = features[np.maximum(tree.feature, 0)]

    def apply(self, Z: Floats) -> Ints:
        return self._tree.apply(Z.take(self._features, axis=1))


class LeafGrower:
    """Grows regression trees on the pull, with random thresholds and about 2 sqrt(m) leaves."""

    def __init__(self, squash: Squasher, Z: Floats, rng: np.random.Generator) -> None:
        self._squash, self._Z, self._rng = squash, Z, rng
        # Seeding a stream for each tree shows in the profile of a small fit.
        self._tree_seeds = np.random.RandomState(rng.integers(2**31))
        self._n_leaves = int(np.clip(2 * len(Z) ** 0.5, 8, _MAX_LEAVES))
        self._n_grown = 0

    def partition(self, pull: Floats, mass: Floats) -> tuple[Leaves, Matrix]:
        from sklearn import config_context
        from sklearn.tree import DecisionTreeRegressor

        rng, n_rows = self._rng, len(self._Z)
        # Rows far beyond their margin have almost no mass, and are seldom drawn.
        wanted = min(n_rows, max(_SAMPLE, _ROWS_PER_LEAF * self._n_leaves))
        chances = np.minimum(mass * (wanted / mass.sum()), 1)
        rows = np.flatnonzero(rng.random(n_rows) < chances)
        targets = pull[rows] / mass[rows, None]
        if targets.shape[1] > _SKETCH:
            targets = targets @ rng.standard_normal((targets.shape[1], _SKETCH))
        learner = DecisionTreeRegressor(
            splitter="random",
            max_features=0.5,
            max_leaf_nodes=self._n_leaves,
            random_state=self._tree_seeds,
        )
        weights = (mass[rows] / chances[rows]).astype(float)
        features = self._promising_features(rows, targets, weights)
        Z = self._Z if features is None else self._by_feature[features].T
        with config_context(skip_parameter_validation=True, assume_finite=True):
            tree = learner.fit(Z[rows], targets, weights, check_input=False).tree_
        leaves = Leaves(self._squash, (tree,), np.flatnonzero(tree.children_left < 0))
        if n_rows * len(leaves) > _SMALL_TABLE:
            table = leaves.of_squashed(Z)
        else:
            table = (tree.apply(Z)[:, None] == leaves.nodes).astype(np.float32)
        if features is not None:
            leaves = Leaves(self._squash, (_NarrowTree(tree, features),), leaves.nodes)
        return leaves, table

    def _promising_features(self, rows: Ints, targets: Floats, weights: Floats) -> Ints | None:
        if self._Z.shape[1] <= _MOST_FEATURES:
            return None
        if self._n_grown % _TREES_PER_SCREENING == 0:
            pull = np.zeros((len(self._Z), targets.shape[1]), dtype=np.float32)
            pull[rows] = (targets - np.average(targets, axis=0, weights=weights)) * weights[:, None]
            pull /= np.abs(pull).max() or 1
            gains = np.sum((pull.T @ self._Z) ** 2, axis=0) / self._variances
            # The last terms leave a chance to features that matter only together with others.
            chances = (gains / (gains.mean() or 1)) ** 2 + 0.5 * np.isfinite(self._variances) + 1e-9
            self._chances = chances / chances.sum()
        self._n_grown += 1
        return np.sort(self._rng.choice(len(self._chances), _MOST_FEATURES, False, self._chances))

    @cached_property
    def _by_feature(self) -> Floats:
        return np.ascontiguousarray(self._Z.T)

    @cached_property
    def _variances(self) -> Floats:
        variances = self._Z.var(axis=0).astype(float)
        return np.where(variances > 0, variances, np.inf)

    def join(self, batches: Sequence[Any]) -> Leaves:
        trees, nodes, first = [], [], 0
        for batch in batches:
            trees += batch.trees
            nodes.append(batch.nodes + first)
            first += sum(tree.node_count for tree in batch.trees)
        return Leaves(self._squash, tuple(trees), np.concatenate(nodes))
