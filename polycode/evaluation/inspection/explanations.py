"""Why a row got its answer, and what sets a class apart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from polycode.arrays import Bools, Floats, Ints, Standardiser, row_blocks
from polycode.codes.likeness import comparable, representative_rows, squared_distances
from polycode.data.reading.dates import written_time

_NEAREST, _TRIED, _TOLD = 3, 12, 4
_MOST_TRAINING_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Explanations:
    """For each row: its rival class, its nearest training rows, and the columns that tipped it.

    A column's share is how much of the winner's lead is lost if it takes the rival's usual value.
    """

    rivals: Ints
    nearest: Ints
    columns: Ints
    shares: Floats


def explain(
    score: Callable[[Floats], Floats],
    training: tuple[Floats, Bools],
    tested: tuple[Floats, Bools],
    sizes: Sequence[int],
) -> Explanations:
    """Rows come with their own classes. A column of the file has `sizes` features in turn."""
    (X, own), known = tested, representative_rows(1.0 * training[1], _MOST_TRAINING_ROWS)
    seen, seen_own = training[0][known], training[1][known]
    scores, each = score(X), np.arange(len(X))
    winners = scores.argmax(axis=1)
    # A wrong row's rival is the class that it should have got.
    others = np.where(own[each, winners][:, None] | own, scores, -np.inf)
    others[each, winners] = -np.inf
    rivals = others.argmax(axis=1)
    lead = np.maximum(scores[each, winners] - scores[each, rivals], 1e-9)

    standardise = Standardiser.fit(seen, np.ones(len(seen)))
    Z, seen_Z = comparable(X, standardise), comparable(seen, standardise)
    nearest = np.vstack(
        [
            np.argsort(squared_distances(Z[block], seen_Z), axis=1, kind="stable")[:, :_NEAREST]
            for block in row_blocks(len(Z), 256)
        ]
    )

    usual = usual_values(seen, seen_own, sizes)
    means = seen_own.T @ seen_Z / np.maximum(seen_own.sum(axis=0), 1)[:, None]
    # Only the columns in which the row stands out from the rival, as the winner does, are tried.
    promise = np.abs(Z - comparable(usual, standardise)[rivals])
    promise *= np.abs(means[winners] - means[rivals]) + 0.1
    by_column = np.add.reduceat(promise, np.cumsum(sizes) - sizes, axis=1)
    tried = np.argsort(-by_column, axis=1, kind="stable")[:, :_TRIED]
    column_of, shares = np.repeat(range(len(sizes)), sizes), np.zeros(tried.shape)
    for place, columns in enumerate(tried.T):
        changed = score(np.where(column_of == columns[:, None], usual[rivals], X))
        shares[:, place] = 1 - (changed[each, winners] - changed[each, rivals]) / lead
    told = np.argsort(-shares, axis=1, kind="stable")[:, :_TOLD]
    tipped = np.take_along_axis(tried, told, axis=1)
    return Explanations(rivals, known[nearest], tipped, np.take_along_axis(shares, told, axis=1))


def usual_values(X: Floats, own: Bools, sizes: Sequence[int]) -> Floats:
    """Each class's medians, and for a column of categories its commonest one, (k, d)."""
    usual = np.zeros((own.shape[1], X.shape[1]))
    for c, members in enumerate(own.T):
        rows = X[members] if members.any() else X
        usual[c] = np.quantile(rows, 0.5, axis=0, method="lower")
        for end, size in zip(np.cumsum(sizes), sizes, strict=True):
            if size > 1 and np.isin(rows[:, end - size : end], (0, 1)).all():
                usual[c, end - size : end] = (
                    np.arange(size) == rows[:, end - size : end].sum(0).argmax()
                )
    return usual


def traits(
    X: Floats, own: Bools, names: Sequence[str], times: Sequence[str] = ()
) -> list[list[str]]:
    """For each class, sentences on the features that best tell its rows from all the others."""
    ranks, is_flag = rankdata(X, axis=0), np.all((X == 0) | (X == 1), axis=0)
    found: list[list[str]] = []
    for members in own.T:
        inside, outside = int(members.sum()), int((~members).sum())
        if not inside or not outside:
            found.append([])
            continue
        # How much likelier one of its rows is to lie above another row than below it.
        lead = (2 * ranks[members].mean(axis=0) - len(X) - 1) / outside
        # Chance alone gives about this much, where a class has few rows.
        clear = max(0.2, 1.5 * (1 / inside + 1 / outside) ** 0.5)
        top = [j for j in np.argsort(-np.abs(lead))[:_TOLD] if abs(lead[j]) >= min(clear, 0.95)]
        found.append(
            [
                _time_trait(names[j], X[:, j], members, lead[j])
                if names[j] in times
                else _trait(names[j], X[:, j], members, is_flag[j], lead[j])
                for j in top
            ]
        )
    return found


def _time_trait(name: str, values: Floats, members: Bools, lead: float) -> str:
    sides = values[members], values[~members]
    ours, theirs = (written_time(np.sort(side)[len(side) // 2]) for side in sides)
    return f"“{name}” is {'later' if lead > 0 else 'earlier'}, about {ours} against {theirs}."


def _trait(name: str, values: Floats, members: Bools, is_flag: bool, lead: float) -> str:
    sides = values[members], values[~members]
    if is_flag:
        return (
            f"“{name}” holds for {sides[0].mean():.0%} of its rows, and {sides[1].mean():.0%} of "
            "the rest."
        )
    middle = np.median if np.median(sides[0]) != np.median(sides[1]) else np.mean
    digits = next((n for n in range(3, 9) if len({f"{middle(s):.{n}g}" for s in sides}) == 2), 3)
    ours, theirs = (f"{float(f'{middle(side):.{digits}g}'):,.9g}" for side in sides)
    return f"“{name}” is {'higher' if lead > 0 else 'lower'}, about {ours} against {theirs}."


def image_side(X: Floats) -> int:
    """The side of the square image whose pixels these features are, or 0.

    Pixels resemble those beside them and below them, and much less those half a line away.
    """
    side = round(X.shape[1] ** 0.5)
    if side**2 != X.shape[1] or not 6 <= side <= 64:
        return 0
    Z = Standardiser.fit(X, np.ones(len(X)))(X)
    beside, below, far = (np.mean(Z[:, gap:] * Z[:, :-gap]) for gap in (1, side, side // 2))
    return side if min(beside, below) > far + 0.15 else 0
