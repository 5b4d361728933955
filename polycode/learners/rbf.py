"""Radial bumps: h(x) = exp(-||z - z_i||^2 / (2 w^2)) around a standardised training row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from polycode.arrays import Floats, Ints, Standardiser
from polycode.checks import require_count, require_positive
from polycode.learners.dictionary import DictionarySearch, sample_rows
from polycode.learners.protocol import Hypotheses, Rows, storable


@dataclass(frozen=True)
class RBF:
    """Bumps, h(x) = exp(-||z - z_i||^2 / (2 w^2)), around standardised training rows z_i.

    Parameters
    ----------
    width : float, default=0.6
        The bumps' width w is this times sqrt(d), for d features that vary.
    max_centres : int, default=1000
        At most this many training rows become centres.
    """

    width: float = 0.6
    max_centres: int = 1000

    def prepare(self, rows: Rows) -> DictionarySearch:
        """Choose the centres, and return a search through their bumps.

        Parameters
        ----------
        rows : Rows
            The training rows, with their weights and a random generator.
        """
        require_positive("width", self.width)
        require_count("max_centres", self.max_centres)
        standardise = Standardiser.fit(rows.X, rows.weights)
        centres = standardise.with_flags(rows.X[sample_rows(rows, self.max_centres)])
        width = self.width * max(standardise.n_varying, 1) ** 0.5
        return DictionarySearch(Bumps(standardise, centres, width), rows)


@storable("bumps")
@dataclass(frozen=True, eq=False)
class Bumps:
    standardise: Standardiser
    centres: Floats
    width: float

    def __len__(self) -> int:
        return len(self.centres)

    @property
    def shape(self) -> tuple[Standardiser, int, float]:
        """All that defines these bumps, but for their centres."""
        return self.standardise, self.centres.shape[1], self.width

    def values(self, X: Floats) -> Floats:
        return self.of_standardised(self.standardise.with_flags(X))

    def of_standardised(self, Z: Floats) -> Floats:
        Z = Z[:, : self.centres.shape[1]]
        exponent = Z @ self.centres.T
        exponent -= np.einsum("ij,ij->i", Z, Z)[:, None] / 2
        exponent -= np.einsum("ij,ij->i", self.centres, self.centres) / 2
        exponent /= self.width**2
        return np.exp(exponent, out=exponent)

    def take(self, indices: Ints) -> Bumps:
        return Bumps(self.standardise, self.centres[indices], self.width)

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return "a round bump"


def joined_bumps(batches: Sequence[Hypotheses]) -> tuple[Hypotheses, ...]:
    """The same functions in the same order, with like bumps in one batch, which is much quicker."""
    joined: list[Hypotheses] = []
    for batch in batches:
        last = joined[-1] if joined else None
        if isinstance(last, Bumps) and isinstance(batch, Bumps) and last.shape == batch.shape:
            joined[-1] = replace(last, centres=np.vstack([last.centres, batch.centres]))
        else:
            joined.append(batch)
    return tuple(joined)
