"""Code books that need no data."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy

from polycode.arrays import Floats, Seed, generator
from polycode.checks import listed, require_choice, require_count
from polycode.codes import binary

MAX_ENTRIES = 10**7
# These designs compare every word with every other.
_MAX_SEARCHED = 2000


@dataclass(frozen=True)
class Design:
    """For k classes: how to build the code, the lengths that it can have, and the usual one."""

    title: str
    build: Callable[[int, int, np.random.Generator], Floats]
    possible: Callable[[int], Sequence[int]]
    usual: Callable[[int], int] | None = None
    is_searched: bool = False

    def lengths(self, n_classes: int) -> Sequence[int]:
        """Those that are possible and within the limit of entries. There may be none."""
        possible, most = self.possible(n_classes), MAX_ENTRIES // n_classes
        if isinstance(possible, range):
            return range(possible.start, min(possible.stop, most + 1))
        return [length for length in possible if length <= most]

    def usual_length(self, n_classes: int) -> int:
        possible = self.possible(n_classes)
        return min(self.usual(n_classes), possible[-1]) if self.usual else possible[0]


def _simplex(n_classes: int, length: int, rng: np.random.Generator) -> Floats:
    # Helmert's contrasts. SciPy has them, but loading it would delay the app's first picture.
    word, axis = np.ogrid[:n_classes, 1:n_classes]
    contrasts = ((word < axis) - axis * (word == axis)) / np.sqrt(axis * (axis + 1))
    corners = contrasts * np.sqrt(n_classes / (n_classes - 1))
    return np.pad(corners, ((0, 0), (0, length - n_classes + 1)))


def circle(n_classes: int) -> Floats:
    """Unit words in the plane, evenly spaced anticlockwise."""
    angles = 2 * np.pi * np.arange(n_classes) / n_classes
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _random(n_classes: int, length: int, rng: np.random.Generator) -> Floats:
    if length == 1:
        return rng.permutation([[-1.0], [1.0]])
    words = rng.standard_normal((n_classes, length))
    return words / np.linalg.norm(words, axis=1, keepdims=True)


def _packing(n_classes: int, length: int, rng: np.random.Generator) -> Floats:
    """Up to 2 l words, and in the plane, the best packing is proven (Rankin, 1955)."""
    from polycode.codes.packing import searched_packing

    if n_classes <= length + 1:
        return _simplex(n_classes, length, rng)
    if length == 2:
        return circle(n_classes)
    if n_classes <= 2 * length:
        # Simplices at right angles, so that unlike part of a cross they also surround the origin.
        sizes = [len(part) for part in np.array_split(range(n_classes), n_classes - length)]
        return scipy.linalg.block_diag(*(_simplex(size, size - 1, rng) for size in sizes))
    return searched_packing(n_classes, length, rng)


def _from(least: int) -> range:
    return range(least, MAX_ENTRIES + 1)


def _only(title: str, build: Callable[[int], Floats], length: Callable[[int], int]) -> Design:
    return Design(title, lambda k, *_: build(k), lambda k: [length(k)])


def _random_splits(title: str, per_bit: int, ternary: bool) -> Design:
    return Design(
        title,
        partial(binary.random_splits, ternary=ternary),
        lambda k: range(
            binary.least_bits(k), min(binary.n_splits(k, ternary=ternary), MAX_ENTRIES) + 1
        ),
        lambda k: math.ceil(per_bit * math.log2(k)),
        is_searched=True,
    )


DESIGNS = {
    "simplex": Design("Simplex", _simplex, lambda k: _from(k - 1)),
    "circle": _only("Circle", circle, lambda k: 2),
    "packing": Design(
        "Best packing", _packing, lambda k: _from(min(k - 1, 2)), lambda k: k - 1, True
    ),
    "random": Design("Random", _random, lambda k: _from(min(k - 1, 2)), lambda k: k - 1),
    "one-vs-rest": _only("One-vs-rest", binary.one_vs_rest, lambda k: k if k > 2 else 1),
    "all-pairs": _only("All pairs", binary.all_pairs, lambda k: k * (k - 1) // 2),
    "exhaustive": _only("Exhaustive", binary.exhaustive, partial(binary.n_splits, ternary=False)),
    "hadamard": Design(
        "Hadamard",
        lambda k, length, _: binary.hadamard(k, length),
        lambda k: [2**bits - 1 for bits in range(binary.least_bits(k), min(k, 64))],
    ),
    "dense-random": _random_splits("Dense random", 10, ternary=False),
    "sparse-random": _random_splits("Sparse random", 15, ternary=True),
    "ordinal": _only("Ordinal", binary.ordinal, lambda k: k - 1),
}


def design_code(
    kind: str, n_classes: int, length: int | None = None, random_state: Seed = None
) -> Floats:
    """Build a code book: one row, the code word, for each class.

    No two words are equal. In the codes of +1, -1 and 0, every column holds both signs, and none
    repeats or mirrors another.

    Parameters
    ----------
    kind : str
        Unit words:

        - "simplex": all equally far apart; length k - 1, or padded with zeros.
        - "circle": evenly spaced in the plane; length 2.
        - "packing": with the largest smallest angle that a search finds; any length from 2.
        - "random": uniform on the sphere; any length from 2.

        Words of +1 and -1:

        - "one-vs-rest": length k, or 1 for two classes.
        - "exhaustive": every split of the classes; length 2^(k - 1) - 1.
        - "hadamard": Sylvester's, of length 2^j - 1; any two words differ in (l + 1) / 2 places.
        - "dense-random": the best of many draws; by default of length 10 log2(k).
        - "ordinal": column j marks the classes after class j; length k - 1.

        With 0 for a class that a column leaves out:

        - "all-pairs": length k (k - 1) / 2.
        - "sparse-random": the best of many draws, half zeros; by default of length 15 log2(k).
    n_classes : int
        The number of words, k >= 2.
    length : int, optional
        The code length l. By default the design's own, which for "packing" and "random" is k - 1.
    random_state : int, Generator or RandomState, optional
        Seeds the random designs and the search for a packing.

    Returns
    -------
    ndarray of shape (n_classes, length)

    Examples
    --------
    >>> design_code("all-pairs", 3)
    array([[ 1.,  1.,  0.],
           [-1.,  0.,  1.],
           [ 0., -1., -1.]])
    """
    require_choice("kind", kind, DESIGNS)
    require_count("n_classes", n_classes, least=2)
    if length is not None:
        require_count("The code length", length)
    design, k = DESIGNS[kind], int(n_classes)
    if design.is_searched and k > _MAX_SEARCHED:
        raise ValueError(f"The {kind} design is limited to {_MAX_SEARCHED:,} classes; got {k:,}.")
    lengths = design.lengths(k)
    if not lengths:
        shorter = DESIGNS["dense-random" if k <= _MAX_SEARCHED else "random"]
        advice = (
            f" A {shorter.title.lower()} code can have a length {_told(shorter.lengths(k))}."
            if shorter.lengths(k)
            else ""
        )
        raise ValueError(
            f"The {kind} code for {k:,} classes is past the limit of {MAX_ENTRIES:,} "
            f"entries.{advice}"
        )
    length = design.usual_length(k) if length is None else int(length)
    if length not in lengths:
        raise ValueError(
            f"The {kind} code for {k:,} classes needs a code length {_told(lengths)}; got "
            f"{length:,}."
        )
    return design.build(k, length, generator(random_state))


def _told(lengths: Sequence[int]) -> str:
    if len(lengths) > 1 and isinstance(lengths, range):
        return f"from {lengths[0]:,} to {lengths[-1]:,}"
    return "of " + listed((f"{length}" for length in lengths), 30).replace(" and ", " or ")


def require_size(n_classes: int, length: int) -> None:
    require_count("The code length", length)
    if int(n_classes) * int(length) > MAX_ENTRIES:
        raise ValueError(
            f"A code of {n_classes} words of length {length} is past the limit of "
            f"{MAX_ENTRIES:,} entries."
        )
