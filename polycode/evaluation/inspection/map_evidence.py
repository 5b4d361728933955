"""Held-out rows with their scores and explanations: all that the interactive map is made from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from polycode.arrays import Bools, Floats, Ints, is_sparse
from polycode.codes.likeness import best_classes, representative_rows
from polycode.data.dataset import Dataset
from polycode.data.sparse_features import cells_of, telling_features, with_cells
from polycode.datasets.labelled_rows import LabelledRows
from polycode.evaluation.inspection.explanations import Explanations, explain
from polycode.evaluation.splits import Splits
from polycode.solver.graded import membership
from polycode.solver.model import Model

# The page holds every value of each row that it draws.
_MOST_DRAWN, _LEAST_DRAWN, _MOST_CELLS = 2500, 300, 400_000
_MOST_WRONG = 400
# No square, which could be taken for the pixels of a picture.
_SHOWN_FEATURES = 90


@dataclass(frozen=True, eq=False)
class FoldEvidence:
    """`scores` are log odds for all the fold's `rows`. Those at `shown` have explanations.

    The `drawn` ones among them are a fair sample. The others are further wrong rows.
    """

    rows: Ints
    scores: Floats
    shown: Ints
    drawn: Bools
    explanations: Explanations


@dataclass(frozen=True, eq=False)
class TableRows:
    """Rows as the user knows them, with how much each belongs to each class.

    The columns named in `times` hold seconds.
    """

    cells: pd.DataFrame
    ids: pd.DataFrame
    membership: Floats
    groups: Ints
    times: Sequence[str] = ()
    is_graded: bool = False


@dataclass(frozen=True, eq=False)
class MapEvidence:
    """`encode` turns cells into features, of which each column has `sizes`."""

    names: list[str]
    styles: Sequence[int]
    tested: TableRows
    training: TableRows
    encode: Callable[[pd.DataFrame], Floats]
    feature_names: list[str]
    sizes: list[int]
    folds: list[FoldEvidence]

    @classmethod
    def of_folds(cls, splits: Splits, folds: Sequence[FoldEvidence]) -> MapEvidence:
        names = list(splits.data.class_counts.index)
        tested, training = _table_rows(splits, names)
        encoder = splits.data.encoder().fit(training.cells, splits.data.y)
        features = list(encoder.get_feature_names_out())
        coding = encoder.transform, features, encoder.sizes()
        return cls(names, range(len(names)), tested, training, *coding, list(folds))

    @classmethod
    def of_model(cls, model: Model, rows: LabelledRows) -> MapEvidence:
        """For a step on the stage, with its scene's test points."""
        grades = np.eye(rows.n_classes)[rows.labels] if rows.grades is None else rows.grades
        ids = pd.DataFrame({"point": np.arange(len(rows.X)) + 1})
        cells, is_graded = pd.DataFrame(rows.X, columns=rows.feature_names), rows.grades is not None
        table = TableRows(cells, ids, membership(grades), np.arange(len(ids)), (), is_graded)
        own, sizes = best_classes(table.membership), [1] * rows.X.shape[1]
        held, rest = np.flatnonzero(rows.held_out), np.flatnonzero(~rows.held_out)

        def score(_: Ints, X: Floats) -> Floats:
            # A lead of 1 is what the solver aims for, so it is drawn as fairly sure.
            return 4 * model.scores(X)

        fold = _evidence(score, (rows.X[rest], own[rest]), (rows.X[held], own[held]), sizes, 1)
        coding = pd.DataFrame.to_numpy, list(rows.feature_names), sizes
        folds = [_numbered(fold, held, rest)]
        return cls(list(rows.class_names), rows.styles, table, table, *coding, folds)

    def joined(self) -> tuple[FoldEvidence, Ints]:
        """All folds as one, and each row's fold."""
        counts = [len(fold.rows) for fold in self.folds]
        starts = np.cumsum(counts) - counts
        explanations = Explanations(
            *(
                np.concatenate([getattr(fold.explanations, part.name) for fold in self.folds])
                for part in fields(Explanations)
            )
        )
        whole = FoldEvidence(
            np.concatenate([fold.rows for fold in self.folds]),
            np.vstack([fold.scores for fold in self.folds]),
            np.concatenate([f.shown + start for f, start in zip(self.folds, starts, strict=True)]),
            np.concatenate([fold.drawn for fold in self.folds]),
            explanations,
        )
        return whole, np.repeat(range(len(counts)), counts)


def fold_evidence(pipeline: Any, splits: Splits, fold: int) -> FoldEvidence:
    """For the pipeline of that fold. Rows of a class that it does not know are left out."""
    encoder, names = pipeline[0], list(splits.data.class_counts.index)
    tested, training = _table_rows(splits, names)
    held, rest = splits.held_out[fold], splits.training(fold)
    held = held[tested.membership[held].any(axis=1)]
    rest = rest[representative_rows(training.membership[rest], 20_000)]
    if len(held) == 0:
        raise ValueError("No held-out row has a class that the model knows.")
    score = partial(_log_odds, pipeline[-1], names)
    shown = None
    if is_sparse(splits.data.X):
        encoder, shown = splits.data.encoder().fit(training.cells), _shown_features(splits.data)
    sides = [
        (encoder.transform(table.cells.iloc[rows]), best_classes(table.membership[rows]))
        for table, rows in ((training, rest), (tested, held))
    ]

    def score_of(rows: Ints, X: Floats) -> Floats:
        return score(X if shown is None else with_cells(splits.tested.X[held[rows]], shown, X))

    fold_found = _evidence(score_of, sides[0], sides[1], encoder.sizes(), len(splits))
    return _numbered(fold_found, held, rest)


def membership_of(data: Dataset, names: list[str]) -> Floats:
    if data.y.ndim == 2:
        return membership(data.y[names].to_numpy(dtype=float))
    return 1.0 * (pd.Index(names).get_indexer(data.y)[:, None] == np.arange(len(names)))


def _table_rows(splits: Splits, names: list[str]) -> list[TableRows]:
    """Those that are tested, and those that are trained on."""
    return [
        TableRows(
            cells_of(one.X, _shown_features(splits.data), splits.data.origin.first_index or 0)
            if is_sparse(one.X)
            else one.X,
            one.ids,
            membership_of(one, names),
            splits.groups_in(one),
            one.times,
            one.y.ndim > 1,
        )
        for one in (splits.tested, splits.data)
    ]


def _shown_features(data: Dataset) -> Ints:
    """Of sparse rows, the map shows and explains only the most telling features."""
    belonging = membership_of(data, list(data.class_counts.index))
    return telling_features(data.X, belonging, _SHOWN_FEATURES)


def _log_odds(estimator: Any, names: list[str], X: Floats) -> Floats:
    # A ranker has no temperature. It aims for leads of 1, which are drawn as fairly sure.
    scores = estimator.model_.scores(X) / getattr(estimator, "temperature_", 0.25)
    places = pd.Index(estimator.classes_).get_indexer(names)
    return np.where(places < 0, scores.min(axis=1, keepdims=True) - 1, scores[:, places])


def _evidence(
    score: Callable[[Ints, Floats], Floats],
    training: tuple[Floats, Bools],
    tested: tuple[Floats, Bools],
    sizes: list[int],
    n_folds: int,
) -> FoldEvidence:
    """`score` is for those of the tested rows, if they had these features."""
    X, own = tested
    scores = score(np.arange(len(X)), X)
    most = int(np.clip(_MOST_CELLS // len(sizes), _LEAST_DRAWN, _MOST_DRAWN)) // n_folds
    drawn = np.random.default_rng(0).permutation(len(X))[:most]
    misses = scores.max(axis=1) - np.where(own, scores, -np.inf).max(axis=1)
    worst = np.argsort(-misses, kind="stable")[: min(_MOST_WRONG // n_folds, np.sum(misses > 0))]
    shown = np.union1d(drawn, worst)
    explanations = explain(partial(score, shown), training, (X[shown], own[shown]), sizes)
    return FoldEvidence(np.arange(len(X)), scores, shown, np.isin(shown, drawn), explanations)


def _numbered(fold: FoldEvidence, held: Ints, training: Ints) -> FoldEvidence:
    """With rows numbered as in their tables."""
    explanations = replace(fold.explanations, nearest=training[fold.explanations.nearest])
    return replace(fold, rows=held, explanations=explanations)
