"""Words for classes that f was not fitted to. Each is a mixture of the words that it knows."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import scipy

from polycode.arrays import Bools, Floats, Ints
from polycode.learners.protocol import Hypotheses
from polycode.solver.distances import Mahalanobis
from polycode.solver.model import Model


@dataclass(frozen=True)
class WordRule:
    """How a mixture of the seen classes becomes a score. With all at 0, it is the mixed centre's.

    A mixture lies nearer to the middle than a real class does, and many lie in the same crowd. So
    `turn` moves its score towards one that goes by its direction alone, `stretch` lengthens that,
    and `crowding` lowers it among many like classes. That and the `offset` are in units of scores.
    """

    turn: float = 0.0
    stretch: float = 0.0
    crowding: float = 0.0
    offset: float = 0.0

    def for_scores(self, unit: float) -> WordRule:
        """For scores that are `unit` times as large."""
        return replace(self, crowding=self.crowding * unit, offset=self.offset * unit)

    def shares(self, table: Floats, mixtures: Floats) -> tuple[Floats, Floats]:
        """A new class's score is shares of the others' scores, adding up to 1, and a bonus."""
        shares, bonuses = word_terms(table, mixtures)
        factors = np.array([1, self.turn, self.stretch, self.crowding, self.offset])
        return np.tensordot(factors, shares, 1), factors @ bonuses


def spread_of(table: Floats) -> float:
    """The size of a model's scores, from those at the centres. Fits can differ twofold in it."""
    return float((table - table.mean(axis=1, keepdims=True)).std()) or 1.0


def word_terms(table: Floats, mixtures: Floats) -> tuple[Floats, Floats]:
    """The shares and bonuses of the mixed centre, and of each part of a `WordRule`.

    `table` has each class's scores at each one's centre, with the centres down. With dot scores a
    mixture never beats all its parts, so its bonus lets it win halfway from their centres.
    """
    k, middle = len(table), table.mean(axis=0)
    gram = table - middle
    gram -= gram.mean(axis=1, keepdims=True)
    gram = (gram + gram.T) / 2
    usual = max(float(np.trace(gram)) / k, 1e-12)
    squares = np.maximum(np.sum(mixtures @ gram * mixtures, axis=1), 1e-12)
    mixed = (mixtures @ np.diag(gram) - squares) / 2
    # A class in the very middle has no direction.
    direction = (mixtures - 1 / k) * np.sqrt(usual / np.maximum(squares, 0.1 * usual))[:, None]
    lengths = np.sqrt(np.maximum(np.diag(gram), 1e-3 * usual))

    def crowd(products: Floats, own: Floats) -> Floats:
        return np.sum(np.clip(products / lengths / own[:, None], 0, 1) ** 3, axis=1)

    crowds = crowd(mixtures @ gram, squares**0.5) - crowd(gram, lengths).mean()
    none, aimed = np.zeros_like(mixtures), -direction @ middle
    shares = mixtures, 1 / k + direction - mixtures, direction, none, none
    return np.array(shares), np.array([mixed, aimed - mixed, aimed, -crowds, np.ones(len(mixed))])


def mixed_words(model: Model, shares: Floats, bonuses: Floats) -> tuple[Floats, Floats]:
    """The words and offsets that score these shares of the model's scores, plus the bonuses."""
    words, constants = shares @ model.code, model.distance.affine(model.code)[1]
    constants = constants if model.offsets is None else constants + model.offsets
    return words, shares @ constants + bonuses - model.distance.affine(words)[1]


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


def with_own_axes(model: Model, batch: Hypotheses, of_f: Floats, classes: Bools) -> Model:
    """Each of these classes gains a score, batch(x) + f(x) `of_f`, along a new axis of the code."""
    size, count = float(np.sqrt(np.mean(np.sum(model.code**2, axis=1)))) or 1.0, len(batch)
    code, distance = np.c_[model.code, size * np.eye(len(classes))[:, classes]], model.distance
    if isinstance(distance, Mahalanobis):
        distance = Mahalanobis(scipy.linalg.block_diag(distance.matrix, np.eye(count)))
    slopes, constants = distance.affine(code)
    unit = slopes[classes][0, model.code.shape[1]]
    weights = np.block(
        [
            [model.weights, model.weights @ of_f / unit],
            [np.zeros((count, len(of_f))), np.eye(count) / unit],
        ]
    )
    offsets = model.distance.affine(model.code)[1] - constants
    offsets += 0 if model.offsets is None else model.offsets
    return Model(code, (*model.batches, batch), weights, model.norm, distance, offsets)


def merging_order(is_unseen: Bools) -> Ints:
    """Puts the seen classes, followed by the unseen ones, back in their common order."""
    return np.argsort(np.r_[np.flatnonzero(~is_unseen), np.flatnonzero(is_unseen)])
