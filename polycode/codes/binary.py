"""Codes of +1 and -1, and of +1, -1 and 0. Each column splits the classes in a way of its own."""

from __future__ import annotations

import numpy as np

from polycode.arrays import Floats, Ints

# Random codes are the best of up to this many draws (Allwein, Schapire and Singer, 2000).
_MOST_DRAWS = 300
_EFFORT = 2e7


def one_vs_rest(n_classes: int) -> Floats:
    # With two classes, the second column would mirror the first.
    return (2 * np.eye(n_classes) - 1)[:, : 1 if n_classes == 2 else None]


def all_pairs(n_classes: int) -> Floats:
    first, second = np.triu_indices(n_classes, 1)
    code = np.zeros((n_classes, len(first)))
    code[first, range(len(first))], code[second, range(len(first))] = 1, -1
    return code


def ordinal(n_classes: int) -> Floats:
    """Column j asks whether a class comes after class j."""
    return np.where(np.arange(n_classes)[:, None] > np.arange(n_classes - 1), 1.0, -1.0)


def exhaustive(n_classes: int) -> Floats:
    return 1.0 - 2 * _bits(np.arange(1, 2 ** (n_classes - 1)), n_classes).T[::-1]


def hadamard(n_classes: int, length: int) -> Floats:
    """Rows of Sylvester's matrix, without its constant column.

    Row 0 and the powers of two come first, since they alone tell all columns apart.
    """
    n_bits = length.bit_length()
    basis = [0, *(1 << np.arange(n_bits))]
    rows = np.sort(np.r_[basis, np.setdiff1d(np.arange(length + 1), basis)][:n_classes])
    return 1.0 - 2 * (np.bitwise_count(rows[:, None] & np.arange(1, length + 1)) % 2)


def least_bits(n_classes: int) -> int:
    return (n_classes - 1).bit_length()


def n_splits(n_classes: int, *, ternary: bool) -> int:
    """How many different columns there are, counting a column and its mirror image as one."""
    k = min(n_classes, 64)
    return (3**k + 1) // 2 - 2**k if ternary else 2 ** (k - 1) - 1


def random_splits(
    n_classes: int, length: int, rng: np.random.Generator, *, ternary: bool
) -> Floats:
    """The draw whose two nearest words are opposed in the most columns. Ternary is half zeros."""
    n_draws = int(np.clip(_EFFORT / (n_classes * length * (n_classes + 50)), 1, _MOST_DRAWS))
    none = np.zeros((0, n_classes), dtype=np.int8)
    best = max((_filled(none, length, rng, ternary) for _ in range(n_draws)), key=_separation)
    if _separation(best) == 0:
        # A short code seldom parts every pair by chance. Numbering the classes in binary does.
        numbering = 1 - 2 * _bits(rng.permutation(n_classes), least_bits(n_classes)).T
        best = _filled(numbering.astype(np.int8), length, rng, ternary)
    return (best * rng.choice([-1.0, 1.0], (length, 1))).T + 0.0


def _filled(columns: Ints, length: int, rng: np.random.Generator, ternary: bool) -> Ints:
    """These columns, held as rows, and random ones up to `length`."""
    k = columns.shape[1]
    # When most columns are needed, the rare ones would take too long to turn up by chance.
    if n_splits(k, ternary=ternary) <= 2 * length:
        signs = np.array([-1, 0, 1] if ternary else [-1, 1], dtype=np.int8)
        every = signs[np.indices([len(signs)] * k, dtype=np.int8).reshape(k, -1).T]
        columns = np.vstack([columns, rng.permutation(every)])
    while len(columns := _distinct(columns)) < length:
        drawn = rng.choice(np.array([-1, 1, 0, 0][: 4 if ternary else 2], np.int8), (2 * length, k))
        columns = np.vstack([columns, drawn])
    return columns[:length]


def _distinct(columns: Ints) -> Ints:
    """The first of each split, with both signs in it, turned to begin with +1."""
    columns = columns[(columns > 0).any(axis=1) & (columns < 0).any(axis=1)]
    columns = columns * columns[np.arange(len(columns)), (columns != 0).argmax(axis=1), None]
    whole = np.ascontiguousarray(columns).view(f"V{columns.shape[1]}").ravel()
    return columns[np.sort(np.unique(whole, return_index=True)[1])]


def _separation(columns: Ints) -> float:
    opposed = opposed_counts(columns.T.astype(np.float32))
    np.fill_diagonal(opposed, np.inf)
    return float(opposed.min())


def opposed_counts(code: Floats) -> Floats:
    """For each two words, the columns in which one is +1 and the other -1."""
    return (np.abs(code) @ np.abs(code).T - code @ code.T) / 2


def _bits(numbers: Ints, count: int) -> Ints:
    return numbers[:, None] >> np.arange(count) & 1
