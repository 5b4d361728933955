"""The geometry of a code, and of one code against another."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import nnls
from scipy.spatial.distance import cdist, pdist, squareform

from polycode.arrays import Floats, Ints
from polycode.checks import require_choice
from polycode.codes.binary import opposed_counts


class CodeMeasures:
    """Measures of a code book of k words of length l. Each is computed when first asked for.

    Parameters
    ----------
    code : array of shape (k, l)

    Examples
    --------
    >>> from polycode import design_code
    >>> measures = CodeMeasures(design_code("hadamard", 8))
    >>> measures.smallest_hamming, measures.errors_corrected, round(measures.smallest_angle, 1)
    (4, 1, 98.2)
    >>> CodeMeasures([[-1], [0.2], [1]]).never_win()
    array([1])
    """

    def __init__(self, code: ArrayLike) -> None:
        self.code = _words(code)

    def __repr__(self) -> str:
        (k, length), least = self.code.shape, self.smallest_distance
        return f"<CodeMeasures of {k} words of length {length}, at least {least:.3g} apart>"

    @cached_property
    def distances(self) -> Floats:
        """Euclidean, (k, k)."""
        return _distances(self.code)

    @cached_property
    def angles(self) -> Floats:
        """In degrees, (k, k). NaN for a word of length 0."""
        sizes = np.linalg.norm(self.code, axis=1, keepdims=True)
        unit = self.code / np.where(sizes > 0, sizes, np.nan)
        # Unlike the arccosine, this is accurate for words that nearly coincide.
        return np.degrees(2 * np.arcsin(np.minimum(_distances(unit) / 2, 1)))

    @cached_property
    def smallest_distance(self) -> float:
        return _least_between(self.distances)

    @cached_property
    def smallest_angle(self) -> float:
        return _least_between(self.angles)

    @cached_property
    def signs(self) -> Floats | None:
        """The code as +1, -1 and 0 if it is binary or ternary. Bits of 0 and 1 become -1 and +1."""
        if not np.isin(self.code[0], (-1, 0, 1)).all():
            return None
        if np.isin(self.code, (0, 1)).all():
            return 2 * self.code - 1
        return self.code if np.isin(self.code, (-1, 0, 1)).all() else None

    @property
    def is_binary(self) -> bool:
        return self.signs is not None and bool(self.signs.all())

    @cached_property
    def smallest_hamming(self) -> int | None:
        """The fewest columns in which two words have opposite signs. None for real-valued words."""
        return None if self.signs is None else int(_least_between(opposed_counts(self.signs)))

    @property
    def errors_corrected(self) -> int | None:
        """How many wrong bits Hamming decoding always survives.

        None unless the code is binary: where a word has 0, its learner can answer anything.
        """
        if not self.is_binary or not self.smallest_hamming:
            return None
        return (self.smallest_hamming - 1) // 2

    @property
    def column_balance(self) -> Floats:
        """Each column's sum over its sum of magnitudes, (l,): 0 is even, and +-1 is one-sided."""
        code = self.code if self.signs is None else self.signs
        sizes = np.abs(code).sum(axis=0)
        return code.sum(axis=0) / np.where(sizes > 0, sizes, np.nan)

    @cached_property
    def column_correlation(self) -> Floats:
        """Over the words, (l, l). NaN for a constant column."""
        centred = self.code - self.code.mean(axis=0)
        varies = np.ptp(self.code, axis=0) > 0
        unit = centred / np.where(varies, np.linalg.norm(centred, axis=0), np.nan)
        return np.clip(unit.T @ unit, -1, 1)

    @property
    def singular_values(self) -> Floats:
        """Of the code as it is, largest first. Those near 0 are dimensions that go unused."""
        return np.linalg.svd(self.code, compute_uv=False)

    def never_win(self, distance: str = "dot", bias: ArrayLike | None = None) -> Ints:
        """The words that no f gives the top score alone.

        With dot scores they lie in the convex hull of the others. With Euclidean ones, on another.

        Parameters
        ----------
        distance : {"dot", "euclidean", "mahalanobis"}, default="dot"
            The kind of score.
        bias : array of shape (k,), optional
            What is added to each dot score. A word inside the hull can win by a larger one.
        """
        require_choice("distance", distance, ("dot", "euclidean", "mahalanobis"))
        offsets = np.zeros(len(self.code)) if bias is None else np.asarray(bias, dtype=float)
        is_same = (self.distances == 0) & ~np.eye(len(offsets), dtype=bool)
        lost = (is_same & (offsets >= offsets[:, None])).any(axis=1)
        if distance != "dot" or not self.distances.any():
            return np.flatnonzero(lost)
        # The hull is the same after whitening, and then most words win when f points at them.
        code = _whitened(self.code)
        scores = code @ code.T
        doubtful = (scores >= np.diag(scores)[:, None] - 1e-9 * np.ptp(scores)).sum(axis=1) > 1
        lifted = np.c_[code / np.abs(code).max(), offsets / (np.ptp(offsets) or 1)]
        for word in np.flatnonzero(doubtful & ~lost):
            # Some mixture of the others has its word, and its bias or more.
            system = np.c_[np.delete(lifted, word, axis=0) - lifted[word], np.ones(len(code) - 1)]
            spare, wanted = np.eye(2, system.shape[1], system.shape[1] - 2)
            lost[word] = nnls(np.vstack([system, -spare]).T, wanted)[1] < 1e-9
        return np.flatnonzero(lost)


@dataclass(frozen=True, eq=False)
class Alignment:
    """Both codes, centred, of unit size and of one length, and the `distance` between them."""

    reference: Floats
    aligned: Floats
    distance: float


def align_codes(reference: ArrayLike, code: ArrayLike) -> Alignment:
    """Turn and mirror `code` to lie as near to `reference` as it can (Procrustes).

    Moving, scaling, turning or mirroring a code together with f changes no prediction, so all four
    are taken out. The distance is 0 for codes of the same shape, and at most sqrt(2).

    Parameters
    ----------
    reference : array of shape (k, l)
        The code that stays in place.
    code : array of shape (k, l')
        The same classes' words, in the same order. Its length may differ.

    Examples
    --------
    >>> from polycode import design_code
    >>> round(align_codes(design_code("simplex", 4), design_code("one-vs-rest", 4)).distance, 6)
    0.0
    """
    codes = [_words(reference), _words(code)]
    if len(codes[0]) != len(codes[1]):
        raise ValueError(
            f"The codes must have as many words; got {len(codes[0])} and {len(codes[1])}."
        )
    length = max(words.shape[1] for words in codes)
    first, second = (_standard(words, length) for words in codes)
    # Working within the span of the words keeps this quick for a long code.
    axes = np.linalg.qr(np.vstack([first, second]).T)[0]
    second = second @ axes @ orthogonal_procrustes(second @ axes, first @ axes)[0] @ axes.T
    return Alignment(first, second, float(np.linalg.norm(first - second)))


def _distances(words: Floats) -> Floats:
    if len(words) * words.size < 10**8:
        return squareform(pdist(words))
    # A matrix product is far quicker, but rounding spoils it for words that nearly coincide.
    centred = words - np.nan_to_num(words).mean(axis=0)
    squares = centred @ centred.T
    sizes = np.diag(squares) + np.diag(squares)[:, None]
    squares = sizes - 2 * squares
    for word, is_close in enumerate(squares <= 1e-6 * sizes):
        squares[word, is_close] = cdist(words[[word]], words[is_close], "sqeuclidean")[0]
    return np.sqrt(squares)


def _whitened(words: Floats) -> Floats:
    """Centred, in the directions that they span, with the same variance in each."""
    centred = words - words.mean(axis=0)
    if centred.size < 10**6:
        places, sizes, _ = np.linalg.svd(centred, full_matrices=False)
        return places[:, sizes > 1e-10 * sizes[0]]
    variances, places = np.linalg.eigh(centred @ centred.T)
    return places[:, variances > 1e-13 * variances[-1]]


def _standard(words: Floats, length: int) -> Floats:
    centred = np.pad(words - words.mean(axis=0), ((0, 0), (0, length - words.shape[1])))
    return centred / (np.linalg.norm(centred) or 1)


def _words(code: ArrayLike) -> Floats:
    wanted = "A code must be a table of finite numbers, with a row for each of two or more classes"
    try:
        words = np.array(code, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{wanted}.") from error
    if words.ndim != 2 or len(words) < 2 or words.size == 0:
        raise ValueError(f"{wanted}; got shape {words.shape}.")
    if not np.isfinite(words).all():
        raise ValueError(f"{wanted}; got NaN or infinity.")
    return words


def _least_between(matrix: Floats) -> float:
    return float(np.fmin.reduce(matrix[np.triu_indices(len(matrix), 1)]))
