"""What any model's predictions say about its classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from polycode.arrays import Bools, Floats, Ints, Matrix
from polycode.codes.layout import MANY_CLASSES
from polycode.codes.likeness import heaviest_pairs

# Of a row's probabilities only this many are kept, so that memory does not grow with the classes.
MOST_KEPT = 10


@dataclass(frozen=True, eq=False)
class Predictions:
    """For each row: its label, its `top` classes from the best down, and their `chances`.

    `own` is the label's probability. If a model gave only its best class, that has a chance of 1.
    """

    n_classes: int
    labels: Ints
    top: Ints
    chances: Floats
    own: Floats

    @property
    def has_chances(self) -> bool:
        return self.top.shape[1] > 1

    @property
    def winners(self) -> Ints:
        return self.top[:, 0]

    @property
    def confusion(self) -> Floats:
        """Counts, with the labels down."""
        return self.by_pair(np.eye(1, self.top.shape[1]) + 0 * self.chances).toarray()

    def rivalry(self, weights: Floats | float = 1.0) -> Matrix:
        """How much each class's rows lean to each other class. A runner-up counts too."""
        others = np.where(self.top == self.labels[:, None], 0, self.chances)
        lost = np.maximum(others.sum(axis=1), 1e-12)
        return self.by_pair(others * (weights / np.sqrt(lost))[:, None])

    def by_pair(self, values: Floats) -> Matrix:
        """The sums of a value for each of `top`, with the labels down."""
        places = np.repeat(self.labels, self.top.shape[1]), self.top.ravel()
        return scipy.sparse.csr_array((values.ravel(), places), (self.n_classes,) * 2)


def direct_likeness(rivalry: Matrix, counts: Ints) -> Floats:
    """The logarithm of how much two classes' rows lean to each other."""
    shares = rivalry.multiply(1 / np.maximum(counts, 1)[:, None]).astype(np.float32)
    table = (shares + shares.T).toarray()
    return np.log(table / 2 + np.float32(0.2 / max(counts.max(), 1)), out=table)


def likeness_of(rivalry: Matrix, counts: Ints) -> Floats:
    """Among many classes most pairs have no mistake, so shared rivals count too."""
    if len(counts) <= MANY_CLASSES:
        return direct_likeness(rivalry, counts).astype(float)
    steps = rivalry + rivalry.T
    steps = steps.multiply(1 / np.maximum(steps.sum(axis=1), 1e-12)[:, None]).astype(np.float32)
    stay = scipy.sparse.eye_array(len(counts), dtype=np.float32)
    reach = np.sqrt((stay + 2 * steps + steps @ steps).toarray())
    reach /= np.linalg.norm(reach, axis=1, keepdims=True)
    return np.log(reach @ reach.T + 1e-4).astype(float)


def inseparable_pairs(confusion: Floats) -> list[tuple[int, int]]:
    """Pairs between which the model hardly beats a coin, the most confused first."""
    met = np.diag(confusion)[:, None] + confusion
    rates, mistakes = confusion / np.maximum(met, 1), confusion + confusion.T
    is_blurred = (rates + rates.T > 2 / 3) & (mistakes >= 10) & (np.minimum(met, met.T) >= 5)
    return heaviest_pairs(is_blurred, mistakes)


@dataclass(frozen=True, eq=False)
class Changes:
    """From one model to another on the same rows: for each pair, the mistakes mended and made.

    A pair `is_clear` if chance would hardly give it so uneven a count, among so many pairs.
    """

    mended: Floats
    made: Floats
    is_clear: Bools

    @property
    def clear_pairs(self) -> list[tuple[int, int]]:
        """The greatest change first."""
        return heaviest_pairs(self.is_clear, abs(self.mended - self.made))

    @classmethod
    def between(cls, both: Sequence[Predictions], groups: Ints | None = None) -> Changes:
        """By McNemar's exact test. The same change within one group counts once for it."""
        k, labels = both[0].n_classes, both[0].labels
        groups = np.arange(len(labels)) if groups is None else groups
        counts, trials = np.zeros((2, 2, k, k))
        for side, (one, other) in enumerate([both, both[::-1]]):
            rows = (one.winners != labels) & (one.winners != other.winners)
            cases = np.c_[labels, one.winners, groups][rows]
            np.add.at(counts[side], (cases[:, 0], cases[:, 1]), 1)
            np.add.at(trials[side], tuple(np.unique(cases, axis=0).T[:2]), 1)
        counts, trials = counts + counts.transpose(0, 2, 1), trials + trials.transpose(0, 2, 1)
        # Pairs with fewer changes could never pass, and so need not be allowed for.
        tested = np.triu(trials.sum(axis=0) >= 6, 1)
        chances = 2 * scipy.stats.binom.cdf(
            trials.min(axis=0)[tested], trials.sum(axis=0)[tested], 0.5
        )
        is_clear = np.zeros((k, k), dtype=bool)
        is_clear[tested] = scipy.stats.false_discovery_control(np.minimum(chances, 1)) < 0.05
        return cls(counts[0], counts[1], is_clear | is_clear.T)
