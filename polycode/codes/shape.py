"""The shape of a code of any size, set against a simplex and against random words.

Adding one vector to every word changes no prediction, so everything is seen from the words' mean.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import scipy

from polycode.arrays import Floats, Ints

# A smaller difference from random words may be real, but it is of no account.
_LEAST_DIFFERENCE = 0.005
_N_ANGLES = 200_000


@dataclass(frozen=True, eq=False)
class Spread:
    """The `shares` of the words' variance along their principal directions, the largest first."""

    shares: Floats
    n_words: int

    @classmethod
    def of(cls, variances: Floats, n_words: int) -> Spread:
        variances = np.sort(variances)[::-1]
        # What is smaller is rounding.
        variances = np.where(variances > 1e-12 * variances[0], variances, 0)
        return cls(variances / (variances.sum() or 1), n_words)

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.shares))

    @property
    def dimensions(self) -> float:
        """The participation ratio: so many equal directions would be as evenly used."""
        return float(1 / (self.shares @ self.shares)) if self.rank else 0.0

    def holding(self, share: float) -> int:
        """How many directions hold that much of the variance."""
        return min(int(np.sum(self.shares.cumsum() < share - 1e-9)) + 1, self.rank)

    @property
    def from_simplex(self) -> float:
        """The Procrustes distance. A simplex looks alike from all sides, so no turn is needed."""
        overlap = np.sqrt(self.shares / (self.n_words - 1)).sum()
        return float(np.sqrt(max(2 - 2 * overlap, 0)))


@dataclass(frozen=True, eq=False)
class RandomShape:
    """What is usual for as many words, of the same length, with independent normal entries.

    99% of such codes lie `within` these distances of a simplex. `angles` are a sample, in degrees.
    """

    shares: Floats
    dimensions: float
    from_simplex: float
    within: tuple[float, float]
    angles: Floats


@lru_cache(maxsize=16)
def random_words(k: int, length: int) -> RandomShape:
    rng, (small, large) = np.random.default_rng(0), sorted((k - 1, length))

    def drawn() -> Spread:
        # A normal matrix has the singular values of this bidiagonal one (Silverstein 1985).
        main = rng.chisquare(large - np.arange(small))
        beside = rng.chisquare(small - np.arange(1, small))
        diagonals = main + np.r_[0, beside], np.sqrt(main[:-1] * beside)
        return Spread.of(scipy.linalg.eigvalsh_tridiagonal(*diagonals, lapack_driver="sterf"), k)

    # Large codes hardly differ from one draw to the next.
    spreads = [drawn() for _ in range(1000 if small <= 50 else 12)]
    distances = np.array([spread.from_simplex for spread in spreads])
    if small <= 50:
        low, high = np.quantile(distances, [0.005, 0.995])
    else:
        low, high = distances.mean() + np.array([-3.3, 3.3]) * distances.std(ddof=1)
    # Taking their mean away gives any two words this correlation.
    correlation, rest = -1 / (k - 1), np.sqrt(1 - 1 / (k - 1) ** 2)
    along = correlation * np.sqrt(rng.chisquare(length, _N_ANGLES))
    along += rest * rng.standard_normal(_N_ANGLES)
    across = rest * np.sqrt(rng.gamma((length - 1) / 2, 2, _N_ANGLES))
    return RandomShape(
        np.mean([spread.shares for spread in spreads], axis=0),
        float(np.mean([spread.dimensions for spread in spreads])),
        float(distances.mean()),
        (float(low), float(high)),
        np.degrees(np.arctan2(across, along)),
    )


class CodeShape:
    """Everything follows from the words' inner products, which take one matrix product."""

    def __init__(self, words: Floats) -> None:
        self.k, self.length = words.shape
        centred = words - words.mean(axis=0)
        self._products = centred @ centred.T
        self._smaller = centred.T @ centred if self.length < self.k else self._products
        lengths = np.sqrt(np.diag(self._products))
        self.lengths: Floats = np.where(lengths > 1e-12 * np.abs(words).max(), lengths, 0)

    @cached_property
    def angles(self) -> Floats:
        """In degrees, (k, k). NaN from a word to itself, and for one that lies at the mean."""
        lengths = np.where(self.lengths > 0, self.lengths, np.nan)
        angles = np.degrees(np.arccos(np.clip(self._products / lengths / lengths[:, None], -1, 1)))
        np.fill_diagonal(angles, np.nan)
        return angles

    @property
    def angles_of_pairs(self) -> Floats:
        angles = self.angles[np.tri(self.k, k=-1, dtype=bool)]
        return angles[~np.isnan(angles)]

    def nearest(self, count: int) -> Ints:
        """For each word, the others that point most nearly its way, (k, count) or fewer."""
        angles = np.nan_to_num(self.angles, nan=181).round(6) + 360 * np.eye(self.k)
        return np.argsort(angles, axis=1, kind="stable")[:, : min(count, self.k - 1)].copy()

    @cached_property
    def spread(self) -> Spread:
        variances = scipy.linalg.eigvalsh(self._smaller)[::-1][: self.k - 1]
        return Spread.of(variances * self.lengths.any(), self.k)

    @property
    def simplex_angle(self) -> float:
        return float(np.degrees(np.arccos(-1 / (self.k - 1))))

    @property
    def least_from_simplex(self) -> float:
        """Words shorter than k - 1 cannot be a simplex. They can come this near."""
        return Spread.of(np.ones(min(self.length, self.k - 1)), self.k).from_simplex

    @property
    def random(self) -> RandomShape:
        return random_words(self.k, self.length)

    @property
    def against_random(self) -> Literal["more even", "alike", "less even"]:
        """How its words are spread, beside random ones."""
        (low, high), own = self.random.within, self.spread.from_simplex
        if low <= own <= high or abs(own - self.random.from_simplex) < _LEAST_DIFFERENCE:
            return "alike"
        return "more even" if own < low else "less even"

    @property
    def chance_angle(self) -> float:
        """At most one random code in twenty has any pair of words at a smaller angle."""
        if self.length == 1:
            return 0.0
        share = 0.05 / (self.k * (self.k - 1) / 2)
        sine_squared = scipy.special.betaincinv((self.length - 1) / 2, 0.5, 2 * share)
        return float(np.degrees(np.arcsin(sine_squared**0.5)))

    @property
    def n_with_a_neighbour(self) -> int:
        """The words that have another nearer than `chance_angle`."""
        return int((self.angles < self.chance_angle).any(axis=1).sum())
