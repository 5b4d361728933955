"""Code words whose distances follow how alike their classes are."""

from __future__ import annotations

import numpy as np
import scipy

from polycode.arrays import Floats, Matrix
from polycode.codes.likeness import (
    log_likeness,
    nearness_scores,
    representative_rows,
    soft_votes,
    squared_distances,
)

# Another arrangement must lower the stress by this share to replace the preferred one.
_CLEARLY_BETTER = 0.15
# No word is nearer to another than this share of the usual gap, so each has a cell to draw in.
_LEAST_GAP = 0.75
# With more classes, a fit to all distances leaves most words beside unrelated ones.
MANY_CLASSES = 50
_NEIGHBOURS, _STEPS = 15, 400
# A neighbour's pull falls by a factor of e over this many ranks.
_DECAY = 3


def map_code(X: Floats, membership: Floats, length: int) -> Floats:
    """From the rows' nearness alone, so it needs no model and no seed."""
    rows = representative_rows(membership)
    votes = soft_votes(nearness_scores(X[rows], membership[rows]))
    return spaced(lay_out(log_likeness(votes, membership[rows]), length))


def lay_out(
    likeness: Floats, length: int, preferred: Floats | None = None, many: int = MANY_CLASSES
) -> Floats:
    """Multidimensional scaling by SMACOF, from several starts, of a log likeness, (k, k).

    Several arrangements often fit about equally well. The one that `preferred` leads to is then
    kept, and the result is turned to match it, so that a little noise does not redraw the map.
    Above `many` classes, a plane keeps only the neighbours.
    """
    if len(likeness) > many and length == 2:
        words = _keeping_neighbours(likeness)
    else:
        words = _scaled(likeness, length, preferred)
    if preferred is None:
        return _upright(words)
    left, _, right = np.linalg.svd(words.T @ preferred)
    return words @ left @ right


def _scaled(likeness: Floats, length: int, preferred: Floats | None) -> Floats:
    target, rng = _dissimilarity(likeness), np.random.default_rng(0)
    axes = _principal_coordinates(target, 2 * length + 2)
    first = axes[:, :length] if preferred is None else preferred
    n_others = int(np.clip(1500 // len(target), 1, 15))
    others = [axes @ rng.standard_normal((axes.shape[1], length)) for _ in range(n_others)]
    layouts, stresses = zip(*(_smacof(target, start) for start in (first, *others)), strict=True)
    handicaps = np.r_[1 - (0 if preferred is None else _CLEARLY_BETTER), np.ones(n_others)]
    return layouts[int(np.argmin(np.round(handicaps * stresses, 9)))]


def spaced(words: Floats) -> Floats:
    """With crowded words moved apart, and a mean square length of 1."""
    words = words + 1e-6 * np.random.default_rng(0).standard_normal(words.shape)
    least = _LEAST_GAP * max(usual_gap(words), words.std() / len(words) ** 0.5)
    for _ in range(50):
        first, second = scipy.spatial.KDTree(words).query_pairs(least, output_type="ndarray").T
        ways = words[first] - words[second]
        push = (least / np.linalg.norm(ways, axis=1, keepdims=True) - 1) / 2
        if push.max(initial=0) < 0.01:
            break
        np.add.at(words, first, push * ways)
        np.add.at(words, second, -push * ways)
    words = words - words.mean(axis=0)
    return words / np.sqrt(np.mean(np.sum(words**2, axis=1)))


def clear_of(words: Floats, wanted: Floats) -> Floats:
    """The place nearest to the wanted one that leaves a new word a cell to draw in."""
    least = 0.6 * _LEAST_GAP * usual_gap(words)
    turns = np.arange(600)
    # A sunflower spiral, which goes outwards evenly.
    spiral = np.sqrt(turns)[:, None] * np.c_[np.cos(2.4 * turns), np.sin(2.4 * turns)]
    places = wanted + 0.12 * least * spiral
    room = np.minimum(squared_distances(places, words).min(axis=1), least**2)
    return places[room.argmax()]


def usual_gap(words: Floats) -> float:
    """From a word to the nearest other."""
    return float(np.median(scipy.spatial.KDTree(words).query(words, 2)[0][:, 1]))


def _dissimilarity(likeness: Floats) -> Floats:
    """Half by size, and half by rank, which keeps the many unlike pairs in order too.

    Where all pairs are about equally alike, ranks would turn noise into structure, so they fade.
    """
    pairs = np.triu_indices(len(likeness), 1)
    logs = likeness[pairs]
    by_size = np.sqrt(np.maximum(-logs, 1e-6))
    by_size -= 0.9 * by_size.min()
    by_rank = (np.searchsorted(np.sort(-logs), -logs, side="right") / len(logs) + 0.02) ** 0.6
    share = 0.5 * min(logs.std() / 0.5, 1) ** 2
    target = np.zeros(likeness.shape)
    target[pairs] = (1 - share) * by_size / by_size.mean() + share * by_rank / by_rank.mean()
    return target + target.T


def _principal_coordinates(target: Floats, count: int) -> Floats:
    centred = target**2 - np.mean(target**2, axis=0)
    values, vectors = np.linalg.eigh((centred.mean(axis=1)[:, None] - centred) / 2)
    axes = (vectors * np.sqrt(np.maximum(values, 1e-12)))[:, ::-1][:, :count]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])])
    return np.pad(axes, [(0, 0), (0, count - axes.shape[1])])


def _smacof(target: Floats, words: Floats) -> tuple[Floats, float]:
    """Each Guttman transform lowers the stress, the squared misfit of the distances."""
    stress = np.inf
    for _ in range(300):
        distances = np.sqrt(squared_distances(words, words))
        before, stress = stress, float(np.sum((distances - target) ** 2))
        if stress > (1 - 1e-5) * before:
            break
        ratios = target / np.maximum(distances, 1e-9)
        words = (ratios.sum(axis=1)[:, None] * words - ratios @ words) / len(words)
    return words, stress


def _upright(words: Floats) -> Floats:
    """Turned to its principal axes, with the first class towards the upper left."""
    turned = words @ np.linalg.svd(words, full_matrices=len(words) < words.shape[1])[2].T
    return turned * np.where((turned[0] > 0) == (np.arange(words.shape[1]) > 0), 1, -1)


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


def _keeping_neighbours(likeness: Floats) -> Floats:
    """t-SNE (van der Maaten and Hinton 2008), with exact gradients, from a spectral start.

    It gives up the far distances, to keep each class beside those like it.
    """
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
