"""A column with many categories as a few numbers: the mean target of each category's rows.

scikit-learn's TargetEncoder takes neither grades nor folds of our choosing at the versions that
are supported, and it would give a thousand features for a thousand classes.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polycode.arrays import Floats, Ints
from polycode.tables import as_pandas

_MOST_TARGETS = 24


def targets_of(y: Any, n_rows: int) -> Floats:
    """A column for each class, or beyond 24 classes, random mixtures of those columns."""
    y = as_pandas(y)
    table = pd.DataFrame(y.toarray() if sparse.issparse(y) else y)
    if len(table) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but y has {len(table)}.")
    first = table.iloc[:, 0]
    is_measured = first.dtype.kind == "f" and not np.all(first.dropna() % 1 == 0)
    if table.shape[1] > 1 or is_measured:
        values = table.astype(float).fillna(table.mean()).fillna(0).to_numpy()
        return values @ _mixtures(values.shape[1])
    labels, classes = pd.factorize(first.astype(str), sort=True)
    return _mixtures(len(classes))[labels, int(len(classes) == 2) :]


def _mixtures(count: int) -> Floats:
    if count <= _MOST_TARGETS:
        return np.eye(count)
    return np.random.default_rng(0).standard_normal((count, _MOST_TARGETS))


def category_means(codes: Ints, n_categories: int, targets: Floats, middle: Floats) -> Floats:
    """A row for each category, and a last one for a gap or a new category, whose code is -1.

    Means are drawn towards the `middle`, the more so the less the categories differ.
    """
    known = np.flatnonzero(codes >= 0)
    members = sparse.csr_array(
        (np.ones(len(known)), (codes[known], known)), shape=(n_categories + 1, len(codes))
    )
    counts, sums = members.sum(axis=1)[:, None], members @ (targets - middle)
    n_seen, total = np.count_nonzero(counts), np.sum((targets[known] - middle) ** 2)
    explained = np.sum(sums**2 / np.maximum(counts, 1))
    within = (total - explained) / max(len(known) - n_seen, 1)
    between = (explained - n_seen * within) / max(len(known), 1)
    return middle + sums / (counts + np.clip(within / max(between, 1e-12), 0.5, 1000))


def cross_fitted(codes: Ints, n_categories: int, targets: Floats, folds: Ints) -> Floats:
    """Each row's means from the other folds, so that its own target cannot leak into them."""
    # A fold's own middle would tell a model which targets that fold lacks.
    encoded, middle = np.empty(targets.shape), targets.mean(axis=0)
    for fold in np.unique(folds):
        own = folds == fold
        encoded[own] = category_means(codes[~own], n_categories, targets[~own], middle)[codes[own]]
    return encoded
