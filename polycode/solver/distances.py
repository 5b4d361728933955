"""How f(x) is scored against a code word. By the paper's Lemma 1, only such forms keep J convex."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from polycode.arrays import Floats, frozen


class _Quadratic:
    def weighted(self, vectors: Floats) -> Floats:
        """Each row times the matrix M."""
        return vectors

    def affine(self, code: Floats) -> tuple[Floats, Floats]:
        """Slopes (k, l) and offsets (k,) that give every difference of scores from f.

        -(t - f)' M (t - f) = 2 t' M f - t' M t - f' M f, and the last term is the same for all t.
        """
        if self is Distance.DOT:
            return code, np.zeros(len(code), code.dtype)
        weighted = self.weighted(code)
        return 2 * weighted, -np.sum(weighted * code, axis=1)

    def scores(self, embedded: Floats, code: Floats) -> Floats:
        slopes, offsets = self.affine(code)
        scores = embedded @ slopes.T + offsets
        if self is not Distance.DOT:
            scores -= np.sum(self.weighted(embedded) * embedded, axis=1, keepdims=True)
        return scores


class Distance(_Quadratic, StrEnum):
    """t . f, or -||t - f||^2."""

    DOT = "dot"
    EUCLIDEAN = "euclidean"


@dataclass(frozen=True, eq=False)
class Mahalanobis(_Quadratic):
    """-(t - f)' M (t - f)."""

    value: ClassVar[str] = "mahalanobis"
    matrix: Floats

    @classmethod
    def checked(cls, matrix: ArrayLike) -> Mahalanobis:
        wanted = "metric must be a symmetric, positive semidefinite matrix of shape (l, l)"
        try:
            given = np.array(matrix, dtype=float)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{wanted}.") from error
        if given.ndim != 2 or len(given) != given.shape[1] or not given.any():
            raise ValueError(f"{wanted}, and not zero; got shape {given.shape}.")
        if not np.abs(given - given.T).max() <= 1e-8 * np.abs(given).max() < np.inf:
            raise ValueError(f"{wanted}; it is not symmetric and finite.")
        if (least := np.linalg.eigvalsh(given)[0]) < -1e-10 * np.abs(given).max():
            raise ValueError(f"{wanted}; it has the eigenvalue {least:.3g}.")
        return cls(frozen((given + given.T) / 2))

    def weighted(self, vectors: Floats) -> Floats:
        return vectors @ self.matrix.astype(vectors.dtype, copy=False)


Scoring = Distance | Mahalanobis
