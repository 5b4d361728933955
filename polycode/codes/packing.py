"""Unit words as far apart as they can be: a packing of the sphere, found by search.

The largest cosine is smoothed to log(sum exp(beta cos)) / beta. Many starts descend it at once
while beta rises, and the best few are then polished. The effort depends on the size alone.
"""

from __future__ import annotations

import numpy as np
import scipy

from polycode.arrays import Floats

_EFFORT = 250_000
_STEPS = 500
_POLISHED = 4


def searched_packing(n_classes: int, length: int, rng: np.random.Generator) -> Floats:
    n_starts = int(np.clip(_EFFORT / (n_classes * (n_classes + 3 * length)), 1, 300))
    words = _unit(rng.standard_normal((n_starts, n_classes, length)).astype(np.float32))
    # Many of the best packings hold each word's opposite too, and descent keeps that symmetry.
    half = n_classes // 2
    words[1::5, half : 2 * half] = -words[1::5, :half]
    n_steps = int(np.clip(5e8 / (n_classes**2 * (1 + length / 50)), 60, _STEPS))
    words = _annealed(words, n_steps, rng).astype(float)
    best = words[np.argsort(_top_cosines(words))[: _POLISHED if n_classes <= 60 else 1]]
    if n_classes <= 300:
        best = np.array([_polished(start) for start in best])
    return _unit(best[_top_cosines(best).argmin()])


def _annealed(words: Floats, n_steps: int, rng: np.random.Generator) -> Floats:
    _, k, length = words.shape
    # About 1 - cos of the angle that can be reached, which sets the scale of beta and of a step.
    gap = float(min(1.0, 3.0 * k ** (-2 / (length - 1))))
    # A soft start favours smooth energies' minima and a hard one the packings', so both are tried.
    first = np.exp(rng.uniform(np.log(2), np.log(40), (len(words), 1, 1))).astype(np.float32)
    velocity = np.zeros_like(words)
    for progress in np.linspace(0, 1, n_steps).tolist():
        beta = first ** (1 - progress**2) * 300 ** (progress**2) / gap
        push = _along_sphere(_smoothed(words, beta)[1], words)
        velocity = 0.9 * velocity - push * np.minimum(0.8 * k / beta, 0.2 * k * gap)
        # Among many words the whole push can fall on one pair, and would throw it across others.
        speed = np.sqrt(np.einsum("...i,...i", velocity, velocity))[..., None]
        velocity /= np.maximum(speed / (0.5 * (1.1 - progress) * gap**0.5), 1)
        words = _unit(words + velocity)
    return words


def _polished(words: Floats) -> Floats:
    def objective(flat: Floats, beta: float) -> tuple[float, Floats]:
        points = flat.reshape(words.shape)
        sizes = np.linalg.norm(points, axis=1, keepdims=True)
        value, gradient = _smoothed(points / sizes, beta)
        return float(value.item()), (_along_sphere(gradient, points / sizes) / sizes).ravel()

    for beta in (1e3, 1e4, 1e5):
        options = {"maxiter": 120, "ftol": 1e-12, "gtol": 1e-9}
        found = scipy.optimize.minimize(
            objective, words.ravel(), (beta,), "L-BFGS-B", True, options=options
        )
        words = _unit(found.x.reshape(words.shape))
    return words


def _smoothed(words: Floats, beta: Floats | float) -> tuple[Floats, Floats]:
    terms = _cosines(words)
    top = terms.max(axis=(-2, -1), keepdims=True)
    terms -= top
    terms *= beta
    # The floor keeps clear of subnormal numbers, which are slow.
    np.exp(np.maximum(terms, -40, out=terms), out=terms)
    sums = terms.sum(axis=(-2, -1), keepdims=True)
    return top + np.log(sums) / beta, 2 * (terms @ words) / sums


def _cosines(words: Floats) -> Floats:
    cosines = words @ np.ascontiguousarray(words.swapaxes(-1, -2))
    np.einsum("...ii->...i", cosines)[...] = -1e3
    return cosines


def _top_cosines(words: Floats) -> Floats:
    return _cosines(words).max(axis=(-2, -1))


def _along_sphere(gradient: Floats, words: Floats) -> Floats:
    return gradient - words * np.einsum("...i,...i", gradient, words)[..., None]


def _unit(words: Floats) -> Floats:
    return words / np.sqrt(np.einsum("...i,...i", words, words))[..., None]
