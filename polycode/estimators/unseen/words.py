"""Words for classes that f was not fitted to. Each is a mixture of the words that it knows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from polycode.arrays import Bools, Floats, Ints
from polycode.solver.model import Model


def described_words(model: Model, centres: Floats, mixtures: Floats) -> tuple[Floats, Floats]:
    """The words and their offsets. `centres` has the mean of f in each of the model's classes.

    With dot scores a mixture of words never beats all its parts. The offset lets it win halfway
    from their centres to the same mixture of them. For Euclidean scores, with each centre at its
    word, that offset is 0.
    """
    words = mixtures @ model.code
    slopes, constants = model.distance.affine(model.code)
    new_slopes, new_constants = model.distance.affine(words)
    at_own_centres = mixtures @ np.sum(centres * slopes, axis=1)
    bonus = (at_own_centres - np.sum((mixtures @ centres) * new_slopes, axis=1)) / 2
    constants = constants if model.offsets is None else constants + model.offsets
    return words, mixtures @ constants + bonus - new_constants


def mixture_at(model: Model, centres: Floats, embedded: Floats) -> Floats:
    """The shares of the centres, adding up to 1, whose scores are those of these rows' mean."""
    slopes = model.distance.affine(model.code - model.code.mean(axis=0))[0]
    middle = centres.mean(axis=0)
    table, wanted = (centres - middle) @ slopes.T, (embedded.mean(axis=0) - middle) @ slopes.T
    gram = table @ table.T
    ridge = (1e-4 * np.trace(gram) / len(gram) or 1.0) * np.eye(len(gram))
    return np.linalg.solve(gram + ridge, table @ wanted) + 1 / len(gram)


def with_words(model: Model, words: Floats, offsets: Floats, order: Ints) -> Model:
    """`order` picks from the model's classes followed by the new ones."""
    before = np.zeros(len(model.code)) if model.offsets is None else model.offsets
    code = np.vstack([model.code, words])[order]
    return replace(model, code=code, offsets=np.r_[before, offsets][order])


def merging_order(is_unseen: Bools) -> Ints:
    """Puts the seen classes, followed by the unseen ones, back in their common order."""
    return np.argsort(np.r_[np.flatnonzero(~is_unseen), np.flatnonzero(is_unseen)])
