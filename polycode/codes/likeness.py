"""How alike each pair of classes is, going by scores that rows got for classes not their own."""

from __future__ import annotations

import numpy as np

from polycode.arrays import Bools, Floats, Ints, Matrix, Standardiser, row_blocks, tamed

# Nearness is measured among about this many rows, so its cost does not grow with the data.
_MOST_ROWS, _LEAST_OF_A_CLASS = 4000, 6
_NEAREST = 3


def best_classes(grades: Floats) -> Bools:
    """Each row's own classes, (m, k): its label, all of its labels, or its first places."""
    known = np.nan_to_num(grades)
    return (known == known.max(axis=1, keepdims=True)) & (known > 0)


def soft_votes(scores: Floats) -> Floats:
    """Each row's share for each class. It is far softer than a probability, so runners-up count."""
    centred = tamed(scores - scores.mean(axis=1, keepdims=True))
    centred /= 0.5 * centred.std() or 1.0
    votes = np.exp(centred - centred.max(axis=1, keepdims=True))
    return votes / votes.sum(axis=1, keepdims=True)


def log_likeness(votes: Floats, membership: Matrix) -> Floats:
    """The logarithm of the mean vote of each class's rows for each other class, made symmetric."""
    mass = membership.sum(axis=0)[:, None]
    means, known = membership.T @ votes / np.maximum(mass, 1e-300), 1.0 * (mass > 0)
    return np.log((means + means.T) / np.maximum(known + known.T, 1) + 1e-12)


def heaviest_pairs(chosen: Bools, weights: Floats) -> list[tuple[int, int]]:
    """The pairs that a symmetric table has `chosen`, in falling order of their `weights`."""
    pairs = np.argwhere(np.triu(chosen, 1))
    return [(a, b) for a, b in pairs[np.argsort(-weights[*pairs.T], kind="stable")].tolist()]


def comparable(X: Floats, standardise: Standardiser) -> Floats:
    """Features on one scale, on which an outlier or a rare flag cannot decide a distance alone."""
    return np.arcsinh(standardise(X))


def squared_distances(rows: Floats, others: Floats) -> Floats:
    squares = np.einsum("ij,ij->i", rows, rows)[:, None] + np.einsum("ij,ij->i", others, others)
    return np.maximum(squares - 2 * rows @ others.T, 0)


def representative_rows(membership: Floats, most: int = _MOST_ROWS) -> Ints:
    """About `most` rows, with a few of every class. They do not depend on any seed."""
    order = np.random.default_rng(0).permutation(len(membership))
    rare = [order[own][:_LEAST_OF_A_CLASS] for own in _members(membership[order]).T]
    return np.unique(np.concatenate([order[:most], *rare]))


def nearness_scores(X: Floats, membership: Floats) -> Floats:
    """Minus each row's mean distance to the nearest few other rows of each class, (m, k)."""
    Z = comparable(X, Standardiser.fit(X, np.ones(len(X))))
    members, scores = _members(membership), np.full(membership.shape, np.nan)
    for block in row_blocks(len(Z), 512):
        distances = np.sqrt(squared_distances(Z[block], Z))
        own = np.arange(len(Z))[block]
        distances[own - own[0], own] = np.inf
        for c in np.flatnonzero(members.any(axis=0)):
            nearest = np.sort(distances[:, members[:, c]], axis=1)[:, :_NEAREST]
            found = np.isfinite(nearest)
            # A class's only row is as near to its class as can be.
            scores[block, c] = -np.sum(nearest, 1, where=found) / np.maximum(found.sum(axis=1), 1)
    return np.where(np.isnan(scores), np.nanmin(scores, axis=1, keepdims=True), scores)


def _members(membership: Floats) -> Bools:
    """The rows that belong to each class the most. A class that is never first has some too."""
    return (membership == membership.max(axis=0)) & (membership > 0)
