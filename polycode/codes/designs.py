"""Code books that need no data."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import helmert

from polycode.arrays import Floats, Seed, generator
from polycode.checks import require_choice, require_count

MAX_ENTRIES = 10**7


@dataclass(frozen=True)
class Design:
    """For k classes: how to build the code, its usual length, and the least length that works."""

    build: Callable[[int, int, np.random.Generator], Floats]
    usual_length: Callable[[int], int]
    least_length: Callable[[int], int]
    may_be_longer: bool


def _simplex(n_classes: int, length: int, rng: np.random.Generator) -> Floats:
    corners = helmert(n_classes).T * np.sqrt(n_classes / (n_classes - 1))
    return np.pad(corners, ((0, 0), (0, length - n_classes + 1)))


def _one_vs_rest(n_classes: int, length: int, rng: np.random.Generator) -> Floats:
    return 2 * np.eye(n_classes) - 1


def circle(n_classes: int) -> Floats:
    """Unit words in the plane, evenly spaced anticlockwise."""
    angles = 2 * np.pi * np.arange(n_classes) / n_classes
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _random(n_classes: int, length: int, rng: np.random.Generator) -> Floats:
    if length == 1:
        return rng.permutation([[-1.0], [1.0]])
    words = rng.standard_normal((n_classes, length))
    return words / np.linalg.norm(words, axis=1, keepdims=True)


DESIGNS = {
    "simplex": Design(_simplex, lambda k: k - 1, lambda k: k - 1, may_be_longer=True),
    "one-vs-rest": Design(_one_vs_rest, lambda k: k, lambda k: k, may_be_longer=False),
    "circle": Design(lambda k, *_: circle(k), lambda k: 2, lambda k: 2, may_be_longer=False),
    "random": Design(_random, lambda k: k - 1, lambda k: min(k - 1, 2), may_be_longer=True),
}


def design_code(
    kind: str, n_classes: int, length: int | None = None, random_state: Seed = None
) -> Floats:
    """Build a code book: one row, the code word, for each class.

    Parameters
    ----------
    kind : {"simplex", "one-vs-rest", "circle", "random"}
        "simplex": unit words, all equally far apart; length k - 1, or padded with zeros.
        "one-vs-rest": +1 on the diagonal and -1 elsewhere; length k.
        "circle": unit words evenly spaced in the plane; length 2.
        "random": uniform on the unit sphere; length k - 1 unless given.
    n_classes : int
        The number of words, k >= 2.
    length : int, optional
        The code length l. By default, the design's own.
    random_state : int, Generator or RandomState, optional
        Seeds the random design.

    Returns
    -------
    ndarray of shape (n_classes, length)

    Examples
    --------
    >>> design_code("one-vs-rest", 3)
    array([[ 1., -1., -1.],
           [-1.,  1., -1.],
           [-1., -1.,  1.]])
    """
    require_choice("kind", kind, DESIGNS)
    require_count("n_classes", n_classes, least=2)
    design = DESIGNS[kind]
    if length is None:
        length = design.usual_length(n_classes)
    require_size(n_classes, length)
    least = design.least_length(n_classes)
    if length < least or (length > least and not design.may_be_longer):
        needed = f"at least {least}" if design.may_be_longer else str(least)
        raise ValueError(
            f"A {kind} code for {n_classes} classes needs a code length of {needed}; got {length}."
        )
    return design.build(n_classes, length, generator(random_state))


def require_size(n_classes: int, length: int) -> None:
    require_count("The code length", length)
    if int(n_classes) * int(length) > MAX_ENTRIES:
        raise ValueError(
            f"A code of {n_classes} words of length {length} is past the limit of "
            f"{MAX_ENTRIES:,} entries."
        )
