"""A layout of many classes that gives up the far distances, to keep each beside those like it."""

from __future__ import annotations

import numpy as np
import scipy

from polycode.arrays import Floats, Matrix

_NEIGHBOURS, _STEPS = 15, 400
# A neighbour's pull falls by a factor of e over this many ranks.
_DECAY = 3


def neighbour_graph(likeness: Floats) -> Matrix:
    """Symmetric weights that add up to 1. They go by rank, so any scale of likeness will do."""
    k = len(likeness)
    count, others = min(_NEIGHBOURS, k - 1), np.where(np.eye(k, dtype=bool), np.inf, -likeness)
    nearest = np.argpartition(others, count - 1, axis=1)[:, :count]
    values = np.take_along_axis(others, nearest, axis=1)
    # Classes that tie share the worse rank. Those that tie with the farthest say nothing.
    ranks = np.sum(values[:, None] <= values[:, :, None], axis=2)
    weights = np.exp(-ranks / _DECAY) * (values < -likeness.min(axis=1, keepdims=True)) + 1e-6
    graph = scipy.sparse.csr_array(
        (weights.ravel(), nearest.ravel(), np.arange(k + 1) * count), (k, k)
    )
    return (graph + graph.T) / (2 * weights.sum())


def keeping_neighbours(likeness: Floats) -> Floats:
    """t-SNE (van der Maaten and Hinton 2008), with exact gradients, from a spectral start."""
    graph, k = neighbour_graph(likeness).astype(np.float32), len(likeness)
    first, second = graph.tocoo().coords
    words, ones = _spectral_start(graph), np.ones((k, 1), dtype=np.float32)
    step, gains, pulls = np.zeros_like(words), np.ones_like(words), graph.copy()
    for number in range(_STEPS):
        exaggeration = 1 + 7 * max(1 - number / (0.4 * _STEPS), 0)
        squares, padded = np.sum(words**2, axis=1, keepdims=True), np.c_[words, ones]
        near = np.c_[words, squares + 1, ones] @ np.c_[-2 * words, ones, squares].T
        total = np.reciprocal(near, out=near).sum() - k
        pulls.data = exaggeration * graph.data * near[first, second]
        sums = pulls @ padded - np.square(near, out=near) @ padded / total
        gradient = sums[:, 2:] * words - sums[:, :2]
        gains = np.where(gradient * step < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
        step = 0.8 * step - k / exaggeration / 2 * gains * gradient
        words = words + step
    return words.astype(float) - words.mean(axis=0)


def _spectral_start(graph: Matrix) -> Floats:
    k, scale = graph.shape[0], 1 / np.sqrt(graph.sum(axis=1) + 0.01 / graph.shape[0])
    # The constant joins parts of the graph that have no link.
    walk = (graph.toarray() + 0.01 / k**2) * scale * scale[:, None]
    axes = scipy.linalg.eigh(walk, subset_by_index=(k - 3, k - 2))[1] * scale[:, None]
    jitter = 1e-4 * np.random.default_rng(0).standard_normal((k, 2))
    return (0.01 * axes / axes.std(axis=0) + jitter).astype(np.float32)
