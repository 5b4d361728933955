"""A starting code in which classes that lie close in the data get close words."""

from __future__ import annotations

import numpy as np

from polycode.arrays import Floats, Ints, Matrix, Standardiser, dense_view
from polycode.codes.designs import circle, design_code, require_size


def code_from_data(
    X: Floats, grades: Matrix, weights: Floats, length: int, rng: np.random.Generator
) -> Floats:
    """Lay the classes out along the leading axes of their mean standardised features.

    `grades` is (m, k) and says how much each row belongs to each class, so this serves any task.
    The words are then spaced evenly, because crowded words invite a collapse.
    From length k - 1 on, the result is a regular simplex.
    """
    n_classes = grades.shape[1]
    require_size(n_classes, length)
    if length >= n_classes - 1:
        return design_code("simplex", n_classes, length)

    X, membership = dense_view(X), grades * weights[:, None]
    mass = membership.sum(axis=0)
    means = membership.T @ Standardiser.fit(X, weights)(X) / np.where(mass > 0, mass, 1)[:, None]
    rank = np.linalg.matrix_rank(means - means.mean(axis=0), tol=1e-8)
    # Faint noise fills the axes that the data lack, and parts classes with equal means.
    means = np.c_[means, np.zeros((n_classes, length))]
    means += 1e-6 * rng.standard_normal(means.shape)
    axes = np.linalg.svd(means - means.mean(axis=0), full_matrices=False)[0][:, :length]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(length)])

    if length == 1:
        return np.linspace(-1, 1, n_classes)[_ranks(axes[:, 0]), None]
    if length == 2:
        return around_circle(axes)
    axes += 0.05 * axes.std() * rng.standard_normal(axes.shape)
    if 3 <= rank < length:
        # Spread as one, the arbitrary axes would bend the data's own, which a simple f needs.
        extra = axes[:, rank:] / np.linalg.norm(axes[:, rank:], axis=1, keepdims=True)
        return np.c_[_spread(axes[:, :rank]), extra] / np.sqrt(2)
    return _spread(axes)


def wrapped_on_sphere(points: Floats) -> Floats:
    """Unit words with one more coordinate, by the inverse of the stereographic projection."""
    squares = np.sum(points**2, axis=1, keepdims=True)
    return _spread(np.c_[2 * points, 1 - squares] / (1 + squares))


def _spread(points: Floats) -> Floats:
    """Unit words, each nudged away from its nearest neighbours until they are evenly spaced."""
    words = points / np.linalg.norm(points, axis=1, keepdims=True)
    for stride in np.geomspace(0.2, 0.01, 60):
        squared = np.maximum(2 - 2 * words @ words.T, 1e-12)
        np.fill_diagonal(squared, np.inf)
        forces = (squared.min(axis=1, keepdims=True) / squared) ** 3
        push = -forces @ words
        push -= words * np.sum(push * words, axis=1, keepdims=True)
        words += stride * push / np.maximum(np.linalg.norm(push, axis=1, keepdims=True), 1e-12)
        words /= np.linalg.norm(words, axis=1, keepdims=True)
    return words


def around_circle(points: Floats) -> Floats:
    """Evenly spaced unit words, in the order in which these 2-D points circle the origin."""
    return circle(len(points))[_ranks(np.arctan2(points[:, 1], points[:, 0]))]


def _ranks(values: Floats) -> Ints:
    return values.argsort(kind="stable").argsort()
