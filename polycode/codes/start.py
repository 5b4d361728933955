"""From a user's choice of code to the code book that a run starts with."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from polycode.arrays import Floats, Matrix, dense, dense_view
from polycode.checks import require_choice
from polycode.codes.designs import DESIGNS, design_code, require_size
from polycode.codes.from_data import around_circle, code_from_data, wrapped_on_sphere
from polycode.codes.layout import map_code

STARTS = ("data", "map", "identity", *DESIGNS)
# With hundreds of classes, a longer code costs time and lets them share less.
LONGEST_USUAL = 64
# A margin of 1 is hard to reach between closer words, and f is slow to reach farther ones.
_MAP_RADIUS = 1.8


def starting_code(
    code: str | ArrayLike,
    length: int | None,
    X: Floats,
    grades: Matrix,
    weights: Floats,
    seed: int,
    is_dot: bool = True,
) -> Floats:
    """`code` is "data", "map", "identity", a design's name, or a (k, l) array."""
    n_classes = grades.shape[1]
    if not isinstance(code, str):
        return checked_code(code, n_classes, length)
    require_choice("code", code, STARTS)
    rng = np.random.default_rng(seed)
    if code == "data":
        usual = min(n_classes - 1, LONGEST_USUAL)
        return code_from_data(X, grades, weights, usual if length is None else length, rng)
    if code == "map":
        X, grades = dense_view(X), dense(grades)
        require_size(n_classes, length := 2 if length is None else length)
        if not is_dot or length == 1:
            return _MAP_RADIUS * map_code(X, grades**4, length)
        # With dot scores, a word that lies among the others could never win.
        words = map_code(X, grades**4, max(length - 1, 2))
        return around_circle(words) if length == 2 else wrapped_on_sphere(words)
    if code == "identity":
        require_size(n_classes, n_classes)
        return checked_code(np.eye(n_classes), n_classes, length)
    return design_code(code, n_classes, length, rng)


def checked_code(code: ArrayLike, n_classes: int, length: int | None = None) -> Floats:
    try:
        words = np.array(code, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            "code must be a design's name or a rectangular array of numbers."
        ) from error
    if words.ndim != 2 or len(words) != n_classes or words.shape[1] == 0:
        raise ValueError(
            f"code must have shape ({n_classes}, code length), one word for each of the "
            f"{n_classes} classes; got shape {words.shape}."
        )
    if length not in (None, words.shape[1]):
        raise ValueError(f"code has shape {words.shape}, but code_length is {length}.")
    if not np.isfinite(words).all():
        raise ValueError("code contains NaN or infinity.")
    _, first, inverse = np.unique(words, axis=0, return_index=True, return_inverse=True)
    for row, twin in enumerate(first[inverse]):
        if row != twin:
            raise ValueError(
                f"Code words {twin} and {row} are equal, so their classes cannot be told apart."
            )
    return words
