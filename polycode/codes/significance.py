"""Which pairs of classes are closer than chance would make them.

A model's scores cannot tell, since a quirk of its training rows shows in every row that it scores.
So the tests use what is drawn anew with each row: its features, and whether it was mistaken.
"""

from __future__ import annotations

import numpy as np
import scipy

from polycode.arrays import Bools, Floats, Ints, Matrix, Standardiser
from polycode.codes.likeness import squared_distances

# The chance of finding any pair among classes that are equally far apart. Once one is found, the
# share of the others that may be false (Benjamini and Hochberg 1995).
_FALSE_ALARM, _FALSE_DISCOVERIES = 0.01, 0.1
# Of the usual distance. A smaller gap could come from how the features were scaled.
_CLEARLY = 0.95
_RESAMPLES = 100
_MOST_FEATURES = 256


def beyond_chance(*tests: Floats) -> Bools:
    """From tables of p-values, the pairs that some test passes, allowing for how many there are."""
    chances = len(tests) * np.min(tests, axis=0)
    pairs = np.triu_indices(len(chances), 1)
    found, chances = np.zeros(chances.shape, dtype=bool), chances[pairs].clip(0, 1)
    if chances.min() * len(chances) < _FALSE_ALARM:
        found[pairs] = scipy.stats.false_discovery_control(chances) < _FALSE_DISCOVERIES
    return found | found.T


def chance_of_nearness(X: Floats, membership: Matrix, groups: Ints) -> Floats:
    """For each pair: that one's mean would lie so much nearer to the other's than the rest do."""
    (n_rows, k), rng, n_groups = membership.shape, np.random.default_rng(0), groups.max() + 1
    Z, ones = Standardiser.fit(X, np.ones(n_rows))(X).clip(-10, 10), np.ones(n_rows)

    def means(counts: Floats) -> Floats:
        counted = membership.multiply(counts[:, None])
        return counted.T @ Z / np.maximum(counted.sum(axis=0), 1e-300)[:, None]

    def class_centres() -> Floats:
        return membership @ means(ones) / np.maximum(membership.sum(axis=1), 1e-300)[:, None]

    # In units of the spread within a class, and with mislabelled rows drawn in towards their class.
    for _ in range(4):
        own = class_centres()
        spread = np.maximum((Z - own).std(axis=0), 0.02 * Z.std(axis=0) + 1e-12)
        Z = own / spread + ((Z - own) / spread).clip(-2.5, 2.5)
    if Z.shape[1] > _MOST_FEATURES:
        Z = Z @ rng.standard_normal((Z.shape[1], _MOST_FEATURES))
    residuals = (Z - class_centres()) ** 2 + 0.25

    def leads(counts: Floats) -> Floats:
        # Those units are estimates too. The floor steadies those of nearly constant features.
        centres = means(counts) * np.sqrt(
            residuals.mean(axis=0) * counts.sum() / (counts @ residuals)
        )
        distances = np.sqrt(squared_distances(centres, centres))
        others = (distances.sum(axis=1, keepdims=True) - distances) / max(k - 2, 1)
        return _CLEARLY * others - distances

    found, total, squares = leads(ones), np.zeros((k, k)), np.zeros((k, k))
    for _ in range(_RESAMPLES):
        change = leads(rng.exponential(size=n_groups)[groups]) - found
        total, squares = total + change, squares + change**2
    # Noise puts the mean of a small class far from all others. Resampling adds as much again.
    bias = total / _RESAMPLES
    noise = np.sqrt(np.maximum(squares / _RESAMPLES - bias**2, 0)) + 1e-6
    in_groups = scipy.sparse.csr_array((ones, (groups, np.arange(n_rows)))) @ membership
    sizes = (in_groups > 0).sum(axis=0)
    freedom = np.clip(np.minimum(sizes[:, None] + sizes - 2, n_groups - 1), 1, _RESAMPLES)
    chances = scipy.stats.t.sf((found - bias) / noise, freedom)
    return 2 * np.minimum(chances, chances.T)


def chance_of_mistakes(own: Matrix, winners: Ints, groups: Ints) -> Floats:
    """For each pair: of so many mistakes, if each class's went to the others by their sizes.

    The same mistake within one group counts once.
    """
    own = scipy.sparse.csr_array(own)
    k, wrong = own.shape[1], np.flatnonzero(own[np.arange(len(winners)), winners] == 0)
    rows, labels = own[wrong].nonzero()
    kinds = np.unique(np.c_[labels, winners[wrong[rows]], groups[wrong[rows]]], axis=0)
    counts = np.zeros((k, k))
    np.add.at(counts, (kinds[:, 0], kinds[:, 1]), 1)

    def shares(sizes: Ints) -> Floats:
        return sizes / np.maximum(sizes.sum() - sizes, 1)[:, None]

    # A model that is in doubt favours large classes, and a careless labeller may favour none.
    drawn = np.maximum(shares(np.bincount(winners, minlength=k)), 1 / (k - 1))
    expected = counts.sum(axis=1, keepdims=True) * np.maximum(drawn, shares(own.sum(axis=0)))
    counts, chances = counts + counts.T, np.ones((k, k))
    met = counts > 0
    chances[met] = scipy.stats.poisson.sf(counts[met] - 1, (expected + expected.T)[met])
    return chances


def chance_of_angles(cosines: Floats, length: int) -> Floats:
    """For each pair: that two random words of that length would point so much the same way."""
    chances, is_acute = np.ones(cosines.shape), cosines > 0.5 / length**0.5
    sines = 1 - np.minimum(cosines[is_acute], 1) ** 2
    chances[is_acute] = scipy.special.betainc(max(length - 1, 1) / 2, 0.5, sines) / 2
    return chances
