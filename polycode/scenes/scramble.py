"""Code words that are dealt at random: a start that knows nothing of how the classes relate."""

from __future__ import annotations

import numpy as np

from polycode.arrays import Floats
from polycode.datasets.labelled_rows import LabelledRows

# About the size at which learned words end, so that the view can hold still.
_RADIUS = 2.0
# The more places there are to choose from for each word, the more evenly the words lie.
_PLACES_PER_WORD = 8


def scrambled_words(
    rows: LabelledRows, length: int, is_dot: bool, rng: np.random.Generator
) -> Floats:
    """They lie apart, so that each can be seen and picked up."""
    places = rng.standard_normal((_PLACES_PER_WORD * rows.n_classes, length))
    places /= np.linalg.norm(places, axis=1, keepdims=True)
    # With dot scores, a word that lies among the others could never win.
    if not is_dot or length == 1:
        places *= _RADIUS * rng.random((len(places), 1)) ** (1 / length)
    words = places[:1]
    while len(words) < rows.n_classes:
        room = np.linalg.norm(places[:, None] - words, axis=2).min(axis=1)
        words = np.vstack([words, places[room.argmax()]])
    return _upright(rng.permutation(words), rows).round(3)


def _upright(words: Floats, rows: LabelledRows) -> Floats:
    """Turn the code as a whole, so that the shape that it learns tends to stand as the data do.

    That changes no distance between words, and with q = 2 no cost and no error.
    """
    training = rows.keeping(~rows.held_out)
    if training.X.shape[1] != words.shape[1] or len(training.X) == 0:
        return words
    left, _, right = np.linalg.svd(
        words[training.labels].T @ (training.X - training.X.mean(axis=0))
    )
    return words @ left @ right
